#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "sparse/least_squares.h"

namespace paralingam::sparse {

// A variable with one set of parents. The optional parts are filled in by Families.
struct Family {
  Variable target;
  // Ascending.
  const Variables* parents;
  // n log(variance)
  double gaussian_misfit;
  // The parent that it would miss least, unless all are required.
  Variable weakest;
  double weakest_loss;
  std::optional<double> misfit;
  std::optional<std::vector<Offer>> offers;
};

// Remembers every family that has been asked for, since a search returns to the same few again and
// again. What it remembers changes no answer. All but forget() may be called from several threads.
class Families {
 public:
  // So many of a family's best offers are remembered.
  static constexpr std::size_t kMostOffers = 48;

  Families(const Sample& sample, const Constraints& constraints)
      : sample_(sample), constraints_(constraints), shelves_(sample.variables()) {}

  // Keeps the last regression of one thread, which is usually wanted again at once.
  struct Scratch {
    const Family* family = nullptr;
    std::optional<LeastSquares> regression;
  };

  Family& find(Variable target, const Variables& parents, Scratch& scratch);

  // Twice the negative log likelihood, but for a constant, as the score counts it.
  double misfit(Family& family, Scratch& scratch);

  // The best that the prior allows, best first.
  const std::vector<Offer>& offers(Family& family, Scratch& scratch);
  // The best of all that are open, or kNoVariable. It is not remembered.
  Variable best_offer(const Family& family, double least_gain,
                      const std::function<bool(Variable)>& is_open, Scratch& scratch) const;

  // Offers will be complete down to this gain.
  void need_offers_from(double gain);

  // If it has grown large, drops all but `kept`, which has a family for each variable.
  void forget(const std::vector<Family*>& kept);

 private:
  struct Shelf {
    std::mutex mutex;
    std::map<Variables, Family> families;
  };

  std::unique_lock<std::mutex> locked(Variable target);
  const LeastSquares& regression_of(const Family& family, Scratch& scratch) const;

  const Sample& sample_;
  const Constraints& constraints_;
  std::vector<Shelf> shelves_;
  double least_gain_ = HUGE_VAL;
  std::atomic<std::size_t> bytes_{0};
};

}  // namespace paralingam::sparse
