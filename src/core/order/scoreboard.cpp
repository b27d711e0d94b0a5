#include "order/scoreboard.h"

#include <algorithm>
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
    results_.push_back(
        {pending_[k], static_cast<float>(first.upper), static_cast<float>(second.upper)});
  }
  pair_tests_ += pending_.size();
  pending_.clear();
  monitor_.poll();
}

double Scoreboard::exact_score(Variable variable) {
  std::vector<Pair> may_hurt;
  for (const auto& [pair, to_first, to_second] : results_) {
    if (pair.first == variable && to_first > 0) may_hurt.push_back(pair);
    if (pair.second == variable && to_second > 0) may_hurt.push_back({variable, pair.first});
  }
  // The sum must not depend on the order in which a search happened to test.
  std::sort(may_hurt.begin(), may_hurt.end(), [](Pair a, Pair b) { return a.second < b.second; });
  double score = 0;
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    for (const double statistic : groups_[g].settle(may_hurt))
      score += weights_[g] * harm(statistic);
  }
  monitor_.poll();
  return score;
}

Variable Scoreboard::root() {
  std::vector<std::pair<double, Variable>> contenders;
  for (const Variable variable : candidates_) {
    if (leader_.can_lose_to(variable, lower(variable))) {
      contenders.emplace_back(counted(lower(variable)), variable);
    }
  }
  if (contenders.size() == 1) return contenders.front().second;

  std::sort(contenders.begin(), contenders.end());
  Leader settled;
  for (auto& [score, variable] : contenders) {
    if (!settled.can_lose_to(variable, score)) continue;
    score = exact_score(variable);
    settled.offer(variable, score);
  }
  Variable first = kNoVariable;
  for (const auto& [score, variable] : contenders) {
    if (settled.can_lose_to(variable, score)) first = std::min(first, variable);
  }
  return first;
}

}  // namespace paralingam
