#include "order/scoreboard.h"

#include <algorithm>
#include <utility>

namespace paralingam {

Scoreboard::Scoreboard(Residuals& residuals, Monitor& monitor)
    : residuals_(residuals),
      monitor_(monitor),
      is_candidate_(residuals.units().size()),
      scores_(is_candidate_.size()),
      requests_(scores_.size()),
      requested_(scores_.size() * scores_.size()) {
  for (Variable variable = 0; variable < scores_.size(); ++variable) {
    mark({variable, variable}, true);
  }
}

void Scoreboard::begin(const Variables& remaining, const Variables& candidates) {
  for (const Result& result : results_) mark(result.pair, false);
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
  is_candidate_.assign(is_candidate_.size(), false);
  candidates_ = candidates;
  for (const Variable variable : candidates) is_candidate_[variable] = true;
}

void Scoreboard::mark(Pair pair, bool requested) {
  requested_[pair.first * scores_.size() + pair.second] = requested;
  requested_[pair.second * scores_.size() + pair.first] = requested;
}

bool Scoreboard::request(Variable i, Variable j) {
  if (is_requested(i, j)) return false;
  mark({i, j}, true);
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
  score.lower += harm.lower;
  score.upper += harm.upper;
  if (++score.tests + 1 == remaining_.size() && is_candidate_[variable]) {
    leader_.offer(variable, score.upper);
  }
}

void Scoreboard::run_pending() {
  if (pending_.empty()) return;
  residuals_.test(pending_, statistics_);
  for (std::size_t k = 0; k < pending_.size(); ++k) {
    const PartialScore first = harm_to_first(statistics_[k]);
    const PartialScore second = harm_to_second(statistics_[k]);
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
  for (const double statistic : residuals_.settle(may_hurt)) score += harm(statistic);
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
