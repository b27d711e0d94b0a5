#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "cpu/thread_pool.h"
#include "sparse/constraints.h"
#include "sparse/local_score.h"

namespace paralingam::sparse {

// A variable with one set of parents. The optional parts are filled in by FamilyCache.
struct Family {
  Variable target = kNoVariable;
  // Ascending.
  const Variables* parents = nullptr;
  double quick_misfit = 0;
  // The sum of its parents' small-sample factors, and the factors of its last parent and of a next.
  double all_factors = 0;
  double last_factor = 0;
  double next_factor = 0;
  // The parent that it would miss least, unless all are required.
  Removal weakest = {kNoVariable, kUnbounded};
  std::optional<double> misfit;
  std::optional<std::vector<Offer>> offers;
};

// Remembers every family that has been asked for, since a search returns to the same few again and
// again. What it remembers changes no answer. All but forget() may be called from several threads.
class FamilyCache {
 public:
  // So many of a family's best offers are remembered.
  static constexpr std::size_t kMostOffers = 48;

  FamilyCache(const LocalScores& scores, const Constraints& constraints, ThreadPool& pool)
      : scores_(scores), constraints_(constraints), pool_(pool), buckets_(scores.size()) {}

  // Keeps the last fit of one thread, which is usually wanted again at once.
  struct LastFit {
    const Family* family = nullptr;
    std::unique_ptr<FamilyFit> fit;
  };

  Family& find(Variable target, const Variables& parents, LastFit& last_fit);

  double misfit(Family& family, LastFit& last_fit);

  // The best that the prior allows, best first.
  const std::vector<Offer>& offers(Family& family, LastFit& last_fit);
  // The best of all that are open, or kNoVariable. It is not remembered.
  Variable best_offer(const Family& family, double least_gain, const IsOpen& is_open,
                      LastFit& last_fit) const;

  // Offers will be complete down to this gain.
  void need_offers_from(double gain);

  // If it has grown large, drops all but `kept`, which has a family for each variable.
  void forget(const std::vector<Family*>& kept);

 private:
  // The families of one variable.
  struct Bucket {
    std::mutex mutex;
    std::map<Variables, Family> families;
  };

  std::unique_lock<std::mutex> locked(Variable target);
  const FamilyFit& fit_of(const Family& family, LastFit& last_fit) const;

  const LocalScores& scores_;
  const Constraints& constraints_;
  ThreadPool& pool_;
  std::vector<Bucket> buckets_;
  double least_gain_ = HUGE_VAL;
  std::atomic<std::size_t> bytes_{0};
};

}  // namespace paralingam::sparse
