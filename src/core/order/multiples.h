#pragma once

#include <utility>
#include <vector>

#include "order/residuals.h"

namespace paralingam {

// Sets of variables whose residuals are multiples of each other, up to rounding. They come and go
// as roots are regressed out: a sum and one of its two terms are multiples once the other is gone.
//
// I is 0 within a set. Between sets, one test of their heads stands for all pairs of members, with
// an error that covers how far those are from their heads. So no result rests on what is grouped.
class Multiples {
 public:
  // Until regroup() is called, each variable is a set of its own.
  explicit Multiples(Residuals& residuals);

  // Reads the back end's correlations and summaries, so they should be local.
  void regroup(const Variables& remaining);

  Variable head(Variable variable) const { return heads_[variable]; }
  std::size_t size(Variable head) const { return 1 + sets_[head].followers.size(); }
  double radius(Variable head) const { return sets_[head].radius; }
  Variables members(Variable head) const;

  // Widens I of two heads until it holds for every pair of their members.
  Estimate cover(Pair heads, Estimate statistic);

  // Bounds on the first derivative of I, and on the second in one variable of each, among the
  // members of two sets. Both are kUnbounded if I can jump there.
  struct Steepness {
    double slope;
    double bend;
  };
  Steepness steepness(Pair heads) const;

  // From the rows: how far each standardised variable is from the head, or from its negative.
  std::vector<double> measure_distances(const Variables& variables, Variable head);

 private:
  struct Set {
    Variables followers;
    // No standardised member is further from the head, or from its negative.
    double radius = 0;
    double least_headroom = 0;
    double most_headroom = 0;
  };

  double distance(Variable follower) const { return gaps_[follower] / residuals_.share(follower); }
  void release_strays(const Variables& remaining);
  std::vector<Variables> find_lookalikes(const Variables& remaining);
  Variables join_closest(const Variables& heads);
  void describe(Variable head);
  bool is_all_zero(Pair heads) const;
  Estimate test_members(Pair heads);

  Residuals& residuals_;
  Variables heads_;
  // By head.
  std::vector<Set> sets_;
  // By follower: what its head leaves of its original deviation. Further roots cannot raise that.
  std::vector<double> gaps_;
  // By variable: the call of regroup() from which it may try to join a set again.
  std::vector<std::size_t> next_tries_;
  std::size_t calls_ = 0;
  std::vector<std::pair<double, Variable>> by_shape_;
};

}  // namespace paralingam
