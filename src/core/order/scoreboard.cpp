#include "order/scoreboard.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace paralingam {
namespace {

void add_weighted(PartialScore& sum, PartialScore harm, double weight) {
  sum.lower += weight * harm.lower;
  sum.upper += weight * harm.upper;
}

}  // namespace

Scoreboard::Scoreboard(std::vector<Residuals>& groups, Monitor& monitor)
    : groups_(groups),
      monitor_(monitor),
      roles_(groups.front().units().size()),
      scores_(roles_.size()),
      requests_(roles_.size()),
      requested_(triangle_size(roles_.size())),
      statistics_(groups.size()) {
  pending_.reserve(roles_.size());
  results_.reserve(4 * roles_.size());
  double rows = 0;
  for (const Residuals& group : groups) rows += static_cast<double>(group.rows());
  for (const Residuals& group : groups)
    weights_.push_back(static_cast<double>(group.rows()) / rows);
}

void Scoreboard::begin(const Variables& remaining, const Variables& candidates) {
  for (const Result& result : results_)
    requested_[triangle_index(result.pair.first, result.pair.second)] = false;
  results_.clear();
  remaining_ = remaining;
  for (const Variable variable : remaining) {
    scores_[variable] = {};
    requests_[variable] = 0;
  }
  leader_ = {};
  keep_only(candidates);
}

void Scoreboard::keep_only(const Variables& candidates) {
  std::fill(roles_.begin(), roles_.end(), Role::kGone);
  for (const Variable variable : remaining_) roles_[variable] = Role::kPartner;
  for (const Variable variable : candidates) roles_[variable] = Role::kCandidate;
  candidates_ = candidates;
}

bool Scoreboard::request(Variable i, Variable j) {
  if (i == j || requested_[triangle_index(i, j)]) return false;
  requested_[triangle_index(i, j)] = true;
  ++requests_[i];
  ++requests_[j];
  pending_.push_back({i, j});
  return true;
}

void Scoreboard::request_all(Variable variable) {
  for (const Variable partner : remaining_) request(variable, partner);
}

void Scoreboard::add(Variable variable, PartialScore harm) {
  PartialScore& score = scores_[variable];
  add_weighted(score, harm, 1);
  if (++score.tests + 1 == remaining_.size() && roles_[variable] == Role::kCandidate) {
    leader_.offer(variable, score.upper);
  }
}

void Scoreboard::run_pending() {
  if (pending_.empty()) return;
  for (std::size_t g = 0; g < groups_.size(); ++g) groups_[g].test(pending_, statistics_[g]);
  for (std::size_t k = 0; k < pending_.size(); ++k) {
    PartialScore first{};
    PartialScore second{};
    for (std::size_t g = 0; g < groups_.size(); ++g) {
      add_weighted(first, harm_to_first(statistics_[g][k]), weights_[g]);
      add_weighted(second, harm_to_second(statistics_[g][k]), weights_[g]);
    }
    add(pending_[k].first, first);
    add(pending_[k].second, second);
    results_.push_back({pending_[k], {first.lower, first.upper}, {second.lower, second.upper}});
  }
  pair_tests_ += pending_.size();
  pending_.clear();
  monitor_.poll();
}

std::vector<Harm> Scoreboard::screened_harms(Variable variable) const {
  std::vector<Harm> harms;
  for (const auto& [pair, to_first, to_second] : results_) {
    if (pair.first == variable && to_first.upper > 0) {
      harms.push_back({pair.second, to_first.lower, to_first.upper});
    }
    if (pair.second == variable && to_second.upper > 0) {
      harms.push_back({pair.first, to_second.lower, to_second.upper});
    }
  }
  return harms;
}

std::vector<double> Scoreboard::settled_harms(const std::vector<Pair>& pairs) {
  std::vector<double> harms(pairs.size(), 0);
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    const std::vector<double> statistics = groups_[g].settle(pairs);
    for (std::size_t k = 0; k < pairs.size(); ++k) harms[k] += weights_[g] * harm(statistics[k]);
  }
  monitor_.poll();
  return harms;
}

Variable Scoreboard::root() {
  std::vector<Finalist> finalists;
  for (const Variable variable : candidates_) {
    if (leader_.can_lose_to(variable, lower(variable))) {
      finalists.push_back({variable, lower(variable), scores_[variable].upper});
    }
  }
  if (finalists.size() == 1) return finalists.front().variable;
  for (const Finalist& finalist : finalists) {
    if (is_open(finalist.variable)) throw std::logic_error("the search left a contender untested");
  }
  return run_off(finalists, {[&](Variable variable) { return screened_harms(variable); },
                             [&](const std::vector<Pair>& pairs) { return settled_harms(pairs); },
                             groups_.front().rows() > kManyRows ? 2U : 8U});
}

}  // namespace paralingam
