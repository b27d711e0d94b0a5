#pragma once

#include <array>
#include <atomic>
#include <mutex>

#include "cpu/thread_pool.h"
#include "sparse/constraints.h"
#include "sparse/local_score.h"
#include "sparse/predecessors.h"

namespace paralingam::sparse {

// A variable with one set of parents.
struct Family {
  Variable target = kNoVariable;
  // FamilyCache fills in those two when they are first asked for.
  std::atomic<bool> has_misfit{false};
  std::atomic<bool> has_offers{false};
  // Of the parents, which ascend.
  Key key = 0;
  Variables parents;
  double quick_misfit = 0;
  double misfit = 0;
  // The sum of its parents' small-sample factors, and the factors of its last parent and of a next.
  double all_factors = 0;
  double last_factor = 0;
  double next_factor = 0;
  // The parent that it would miss least, unless all are required.
  Removal weakest = {kNoVariable, kUnbounded};
  std::vector<Offer> offers;
};

// Remembers every family that has been asked for, since a search returns to the same few again and
// again. Unless a function says otherwise, several threads may call it at once, and what is
// remembered once they have all finished does not depend on which came first.
class FamilyCache {
 public:
  // So many of a family's best offers are remembered.
  static constexpr std::size_t kMostOffers = 48;

  FamilyCache(const LocalScores& scores, const Constraints& constraints, ThreadPool& pool)
      : scores_(scores), constraints_(constraints), pool_(pool), buckets_(scores.size()) {}

  // Keeps the last few fits of one thread, which are usually wanted again at once.
  struct LastFits {
    static constexpr std::size_t kCount = 4;
    std::array<const Family*, kCount> families = {};
    std::array<std::unique_ptr<FamilyFit>, kCount> fits;
    std::size_t oldest = 0;
  };

  Family& find(Variable target, const Variables& parents, LastFits& last_fits);
  Family& with(const Family& family, Variable parent, LastFits& last_fits);
  Family& without(const Family& family, Variable parent, LastFits& last_fits);

  double misfit(Family& family, LastFits& last_fits) {
    if (!family.has_misfit.load(std::memory_order_acquire)) fill_misfit(family, last_fits);
    return family.misfit;
  }

  // The best that the prior allows, best first.
  const std::vector<Offer>& offers(Family& family, LastFits& last_fits) {
    if (!family.has_offers.load(std::memory_order_acquire)) fill_offers(family, last_fits);
    return family.offers;
  }

  // The best among `predecessors` if it gains more than `least_gain`, or else kNoVariable.
  Variable best_offer(Family& family, const Predecessors& predecessors, double least_gain,
                      LastFits& last_fits);

  // It is not remembered.
  std::unique_ptr<FamilyFit> fit(Variable target, const Variables& parents) const {
    return score_of(target).fit(parents);
  }

  // Its variable's next families will be near this one. No other thread may be at that variable,
  // nor any of its fits be kept.
  void anchor_at(const Family& family);

  // The rest are for one thread.

  // Decides up to how many parents an anchor is affordable, from a family for each variable.
  void plan_anchors(const std::vector<Family*>& families);
  // Offers will be complete down to this gain.
  void need_offers_from(double gain);
  // If it has grown large, drops all but `kept`, which has a family for each variable.
  void forget(const std::vector<Family*>& kept);

 private:
  // The families of one variable.
  struct Bucket {
    std::mutex mutex;
    KeyTable<std::unique_ptr<Family>> families;
    // By family and predecessors.
    KeyTable<Offer> best_offers;
    std::unique_ptr<LocalScore> anchored;
    Key anchor = 0;
  };

  const LocalScore& score_of(Variable target) const {
    return buckets_[target].anchored ? *buckets_[target].anchored : *scores_[target];
  }
  std::unique_lock<std::mutex> locked(Variable target);
  const FamilyFit& fit_of(const Family& family, LastFits& last_fits) const;
  template <typename MakeParents>
  Family& find(Variable target, Key key, const MakeParents& make_parents, LastFits& last_fits);
  void describe(Family& family, LastFits& last_fits) const;
  void fill_misfit(Family& family, LastFits& last_fits);
  void fill_offers(Family& family, LastFits& last_fits);
  Offer best_among(const Family& family, const Predecessors& predecessors, bool are_few,
                   LastFits& last_fits);

  const LocalScores& scores_;
  const Constraints& constraints_;
  ThreadPool& pool_;
  std::vector<Bucket> buckets_;
  double least_gain_ = HUGE_VAL;
  std::size_t most_anchored_ = 0;
  std::atomic<std::size_t> bytes_{0};
};

}  // namespace paralingam::sparse
