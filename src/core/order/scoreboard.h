#pragma once

#include <vector>

#include "common/monitor.h"
#include "order/finals.h"

namespace paralingam {

// One iteration's pair tests, and the bounds on the scores that follow from them.
// A search requests tests until no candidate is open; root() then names the winner.
//
// A search sees each set of multiples as one variable, its head. The head's bounds hold for every
// member, and the harm that it does counts once for each.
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
  // Only one group, on a local back end, can have its multiples grouped.
  Scoreboard(std::vector<Residuals>& groups, bool groups_multiples, Monitor& monitor);

  // Candidates may be the root, and are scored against all of `remaining`. Both ascend.
  void begin(const Variables& remaining, const Variables& candidates);
  void keep_only(const Variables& candidates);

  // Whether root() needs a search first.
  bool is_contested() const { return entrants_ > 1 && remaining_.size() > 1; }
  std::size_t members_of(Variable variable) const { return members_[variable]; }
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
  bool is_open(Variable variable) const { return unrequested(variable) > 0 && can_win(variable); }

  bool is_requested(Variable i, Variable j) const { return requested_[triangle_index(i, j)]; }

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

  bool can_win(Variable variable) const {
    return leader_.can_lose_to(first_entrants_[variable], lower(variable));
  }
  void add(Variable variable, PartialScore harm);
  std::vector<Harm> harms_to_set(Variable head) const;
  std::vector<std::vector<double>> settle(const std::vector<Pair>& pairs);

  std::vector<Residuals>& groups_;
  std::vector<double> weights_;
  Monitor& monitor_;
  bool groups_multiples_;
  Multiples multiples_;
  // Entrants are the variables that may be the root, and candidates are the heads of their sets.
  std::size_t entrants_ = 0;
  std::vector<bool> is_entrant_;
  // By head. Ties go by it.
  Variables first_entrants_;
  Variables remaining_;
  Variables candidates_;
  std::vector<Role> roles_;
  std::vector<PartialScore> scores_;
  std::vector<unsigned> requests_;
  // The sizes of the sets, which every test reads, in few cache lines.
  std::vector<unsigned> members_;
  // By triangle_index().
  std::vector<bool> requested_;
  std::vector<Pair> pending_;
  std::vector<std::vector<Estimate>> statistics_;
  std::vector<Result> results_;
  Leader leader_;
  std::size_t pair_tests_ = 0;
};

}  // namespace paralingam
