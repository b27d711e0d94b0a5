#include "order/scoreboard.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace paralingam {

Scoreboard::Scoreboard(std::vector<Residuals>& groups, bool groups_multiples, Monitor& monitor)
    : groups_(groups),
      monitor_(monitor),
      groups_multiples_(groups_multiples && groups.size() == 1 &&
                        groups.front().backend().batching(0).is_local),
      multiples_(groups.front()),
      is_entrant_(groups.front().units().size()),
      first_entrants_(is_entrant_.size()),
      roles_(is_entrant_.size()),
      scores_(roles_.size()),
      requests_(roles_.size()),
      members_(roles_.size()),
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
  if (groups_multiples_) multiples_.regroup(remaining);
  remaining_.clear();
  for (const Variable variable : remaining) {
    if (multiples_.head(variable) == variable) remaining_.push_back(variable);
    scores_[variable] = {};
    requests_[variable] = 0;
    members_[variable] = static_cast<unsigned>(multiples_.size(variable));
  }
  leader_ = {};
  keep_only(candidates);
}

void Scoreboard::keep_only(const Variables& candidates) {
  std::fill(roles_.begin(), roles_.end(), Role::kGone);
  for (const Variable variable : remaining_) roles_[variable] = Role::kPartner;
  std::fill(is_entrant_.begin(), is_entrant_.end(), false);
  entrants_ = candidates.size();
  candidates_.clear();
  for (const Variable variable : candidates) {
    is_entrant_[variable] = true;
    const Variable head = multiples_.head(variable);
    if (std::exchange(roles_[head], Role::kCandidate) == Role::kCandidate) continue;
    first_entrants_[head] = variable;
    candidates_.push_back(head);
  }
}

bool Scoreboard::request(Variable i, Variable j) {
  if (i == j || is_requested(i, j)) return false;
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
    leader_.offer(first_entrants_[variable], score.upper);
  }
}

void Scoreboard::run_pending() {
  if (pending_.empty()) return;
  for (std::size_t g = 0; g < groups_.size(); ++g) groups_[g].test(pending_, statistics_[g]);
  for (std::size_t k = 0; k < pending_.size(); ++k) {
    PartialScore first{};
    PartialScore second{};
    const auto [i, j] = pending_[k];
    const bool has_sets = members_of(i) > 1 || members_of(j) > 1;
    for (std::size_t g = 0; g < groups_.size(); ++g) {
      const Estimate statistic =
          has_sets ? multiples_.cover({i, j}, statistics_[g][k]) : statistics_[g][k];
      add_weighted(first, harm_to_first(statistic),
                   weights_[g] * static_cast<double>(members_of(j)));
      add_weighted(second, harm_to_second(statistic),
                   weights_[g] * static_cast<double>(members_of(i)));
    }
    add(i, first);
    add(j, second);
    results_.push_back({pending_[k], {first.lower, first.upper}, {second.lower, second.upper}});
  }
  pair_tests_ += pending_.size();
  pending_.clear();
  monitor_.poll();
}

std::vector<Harm> Scoreboard::harms_to_set(Variable head) const {
  std::vector<Harm> harms;
  for (const auto& [pair, to_first, to_second] : results_) {
    if (pair.first == head && to_first.upper > 0) {
      harms.push_back({pair.second, to_first.lower, to_first.upper});
    }
    if (pair.second == head && to_second.upper > 0) {
      harms.push_back({pair.first, to_second.lower, to_second.upper});
    }
  }
  return harms;
}

std::vector<std::vector<double>> Scoreboard::settle(const std::vector<Pair>& pairs) {
  std::vector<std::vector<double>> statistics;
  statistics.reserve(groups_.size());
  for (Residuals& group : groups_) statistics.push_back(group.settle(pairs));
  monitor_.poll();
  return statistics;
}

Variable Scoreboard::root() {
  if (!is_contested()) return first_entrants_[candidates_.front()];
  std::vector<Finalist> finalists;
  for (const Variable head : candidates_) {
    if (can_win(head)) {
      finalists.push_back({head, first_entrants_[head], lower(head), scores_[head].upper});
    }
  }
  if (finalists.size() == 1 && members_of(finalists.front().variable) == 1) {
    return finalists.front().variable;
  }
  for (const Finalist& finalist : finalists) {
    if (is_open(finalist.variable)) throw std::logic_error("the search left a contender untested");
  }
  return hold_finals(finalists, multiples_,
                     {[&](Variable head) { return harms_to_set(head); },
                      [&](const std::vector<Pair>& pairs) { return settle(pairs); }, weights_,
                      is_entrant_, groups_.front().rows() > kManyRows ? 2U : 8U});
}

}  // namespace paralingam
