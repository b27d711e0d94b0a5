#pragma once

#include "cpu/thread_pool.h"
#include "sparse/families.h"
#include "sparse/score.h"

namespace paralingam::sparse {

// What a graph is scored by, during one climb.
struct Rules {
  Families& families;
  const Constraints& constraints;
  const Tariff& tariff;
  ThreadPool& pool;
  // By variable: it is a combination of others, and so no parent.
  const std::vector<char>& is_derived;
  double price;
  // Leave out the shape of the noise, which takes the rows to judge?
  bool is_gaussian;
};

// The variables that come before `limit` in an order, but with `added` and without `removed`.
struct Window {
  const std::vector<std::size_t>& positions;
  std::size_t limit;
  Variable added = kNoVariable;
  Variable removed = kNoVariable;

  bool holds(Variable variable) const {
    return variable == added || (positions[variable] < limit && variable != removed);
  }
};

// Chooses one variable's parents by forward and backward steps. Each thread needs its own.
class ParentSearch {
 public:
  explicit ParentSearch(const Rules& rules) : rules_(rules) {}

  double score(Family& family);

  Family& with(const Family& family, Variable parent);
  Family& without(const Family& family, Variable parent);

  // A family within `window` that is at least as good as `start`, which must be within it.
  Family& improve(Family& start, const Window& window);

  // Calls `use(candidate)` for those that would pay their price at once, wherever they stand.
  template <typename Use>
  void for_each_wanted(Family& family, const Use& use) {
    const double price = price_of_next(family);
    for (const Offer offer : rules_.families.offers(family, scratch_)) {
      if (offer.gain <= price) return;
      if (!rules_.is_derived[offer.candidate]) use(offer.candidate);
    }
  }

 private:
  double price_of_next(const Family& family) const {
    return rules_.price * rules_.tariff.surcharge(family.parents->size());
  }
  double price_of_all(const Family& family) const;
  double gaussian_score(const Family& family) const {
    return family.gaussian_misfit + price_of_all(family);
  }
  Variable best_offer(Family& family, const Window& window, double least_gain);
  Family& pruned(Family& start);
  Family& stepwise(Family& start, const Window& window);

  const Rules& rules_;
  Families::Scratch scratch_;
};

// Scores closer than this tie, so that rounding decides nothing.
constexpr double kLeastImprovement = 1e-4;
// Offers down to this share of the price are tried, since the rows may speak for them.
constexpr double kTriedShare = 0.8;

}  // namespace paralingam::sparse
