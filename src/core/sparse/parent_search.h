#pragma once

#include "cpu/thread_pool.h"
#include "sparse/family_cache.h"

namespace paralingam::sparse {

// What a graph is scored by, during one climb.
struct Scoring {
  FamilyCache& families;
  const Constraints& constraints;
  ThreadPool& pool;
  // By variable: it is a combination of others, and so no parent.
  const std::vector<char>& is_determined;
  // Of an edge.
  double price;
  // Judge by the quick misfits alone?
  bool is_quick;
};

// Chooses one variable's parents by forward and backward steps. Each thread needs its own.
class ParentSearch {
 public:
  explicit ParentSearch(const Scoring& scoring) : scoring_(scoring) {}

  double score(Family& family);

  Family& with(const Family& family, Variable parent) {
    return scoring_.families.with(family, parent, last_fits_);
  }
  Family& without(const Family& family, Variable parent) {
    return scoring_.families.without(family, parent, last_fits_);
  }

  // A family within `predecessors` that is at least as good as `start`, which must be within it.
  Family& improve(Family& start, const Predecessors& predecessors);

  // Likewise, but it gives up each parent in turn for whatever would then take its place.
  // `predecessors` have none removed.
  Family& exchange(Family& start, const Predecessors& predecessors);

  // Calls `use(candidate)` for those that would pay their price at once, wherever they stand.
  template <typename Use>
  void for_each_wanted(Family& family, const Use& use) {
    const double price = price_of_next(family);
    for (const Offer offer : scoring_.families.offers(family, last_fits_)) {
      if (offer.gain <= price) return;
      if (!scoring_.is_determined[offer.candidate]) use(offer.candidate);
    }
  }

  // Is it one of those?
  bool wants(Family& family, Variable candidate) {
    for (const Offer offer : scoring_.families.offers(family, last_fits_)) {
      if (offer.candidate != candidate) continue;
      return offer.gain > price_of_next(family) && !scoring_.is_determined[candidate];
    }
    return false;
  }

 private:
  double price_of_next(const Family& family) const { return scoring_.price * family.next_factor; }
  double price_of_all(const Family& family) const { return scoring_.price * family.all_factors; }
  double quick_score(const Family& family) const {
    return family.quick_misfit + price_of_all(family);
  }
  std::size_t edges_of(const Family& family) const {
    return scoring_.constraints.edges_from(family.parents);
  }
  Variable best_offer(Family& family, const Predecessors& predecessors, double least_gain) {
    return scoring_.families.best_offer(family, predecessors, least_gain, last_fits_);
  }
  Family& pruned(Family& start);
  Family& stepwise(Family& start, const Predecessors& predecessors);

  const Scoring& scoring_;
  FamilyCache::LastFits last_fits_;
};

// Scores closer than this tie, so that rounding decides nothing.
constexpr double kLeastImprovement = 1e-4;
// Offers down to this share of the price are tried, since the full misfit may favour them.
constexpr double kTriedShare = 0.8;

}  // namespace paralingam::sparse
