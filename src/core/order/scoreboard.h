#pragma once

#include <vector>

#include "common/monitor.h"
#include "order/residuals.h"
#include "order/run_off.h"

namespace paralingam {

// One iteration's pair tests, and the bounds on the scores that follow from them.
// A search requests tests until no candidate is open; root() then names the winner.
class Scoreboard {
 public:
  struct Bounds {
    double lower;
    double upper;
  };

  // What one test added to each variable's score.
  struct Result {
    Pair pair;
    Bounds harm_to_first;
    Bounds harm_to_second;
  };

  // A score is the sum of the groups' scores, weighted by their shares of the rows.
  Scoreboard(std::vector<Residuals>& groups, Monitor& monitor);

  // Candidates may be the root, and are scored against all of `remaining`. Both ascend.
  void begin(const Variables& remaining, const Variables& candidates);
  void keep_only(const Variables& candidates);

  const Variables& remaining() const { return remaining_; }
  const Variables& candidates() const { return candidates_; }
  const std::vector<Result>& results() const { return results_; }
  std::size_t pending() const { return pending_.size(); }
  Batching batching() const { return groups_.front().backend().batching(remaining_.size()); }
  double lower(Variable variable) const { return scores_[variable].lower; }

  // No score above this can be the root's.
  double cutoff() const { return leader_.cutoff(); }
  bool is_remaining(Variable variable) const { return roles_[variable] != Role::kGone; }

  // Partners of `variable` that no test has been requested with.
  std::size_t unrequested(Variable variable) const {
    return remaining_.size() - 1 - requests_[variable];
  }

  // It could still be the root, and has partners left.
  bool is_open(Variable variable) const {
    return unrequested(variable) > 0 && leader_.can_lose_to(variable, lower(variable));
  }

  // Queues a test, which will serve both variables. False if it was requested before.
  bool request(Variable i, Variable j);
  void request_all(Variable variable);
  void run_pending();

  Variable root();

  // For tests that a back end's own workers ran.
  void count_tests(std::size_t count) { pair_tests_ += count; }
  std::size_t pair_tests() const { return pair_tests_; }

 private:
  enum class Role : std::uint8_t { kGone, kPartner, kCandidate };

  void add(Variable variable, PartialScore harm);
  std::vector<Harm> screened_harms(Variable variable) const;
  std::vector<double> settled_harms(const std::vector<Pair>& pairs);

  std::vector<Residuals>& groups_;
  std::vector<double> weights_;
  Monitor& monitor_;
  Variables remaining_;
  Variables candidates_;
  std::vector<Role> roles_;
  std::vector<PartialScore> scores_;
  std::vector<unsigned> requests_;
  // By triangle_index().
  std::vector<bool> requested_;
  std::vector<Pair> pending_;
  std::vector<std::vector<Estimate>> statistics_;
  std::vector<Result> results_;
  Leader leader_;
  std::size_t pair_tests_ = 0;
};

}  // namespace paralingam
