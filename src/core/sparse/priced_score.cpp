#include "sparse/priced_score.h"

namespace paralingam::sparse {
namespace {

// A condition's shift costs this much more than an edge. Where the edge from its target explains a
// shift too, the two differ by chance alone, and the edge must win.
constexpr double kShiftSurcharge = 6;

struct Prices {
  const Discount* discount_of(Variable parent) const {
    const auto found =
        std::lower_bound(discounts.begin(), discounts.end(), parent,
                         [](Discount discount, Variable other) { return discount.parent < other; });
    return found != discounts.end() && found->parent == parent ? &*found : nullptr;
  }

  // Beyond the price of an edge.
  double extra(Variable parent) const {
    if (constraints.is_given(parent)) return kShiftSurcharge;
    const Discount* discount = discount_of(parent);
    return (surcharges.empty() ? 0 : surcharges[parent]) -
           (discount != nullptr ? discount->amount : 0);
  }

  const Constraints& constraints;
  const std::vector<double>& surcharges;
  // How many variables have a surcharge.
  std::size_t dearer;
  std::vector<Discount> discounts;
};

class PricedFit final : public FamilyFit {
 public:
  PricedFit(std::unique_ptr<FamilyFit> fit, const Prices& prices, const Variables& parents)
      : fit_(std::move(fit)), prices_(prices) {
    for (const Variable parent : parents) extras_ += prices.extra(parent);
  }

  double quick_misfit() const override { return fit_->quick_misfit() + extras_; }
  double misfit() const override { return fit_->misfit() + extras_; }
  bool is_exact() const override { return fit_->is_exact(); }

  std::vector<Removal> removals() const override {
    std::vector<Removal> removals = fit_->removals();
    for (Removal& removal : removals) removal.loss -= prices_.extra(removal.parent);
    std::stable_sort(removals.begin(), removals.end(),
                     [](Removal a, Removal b) { return a.loss < b.loss; });
    for (Removal& removal : removals) removal.loss = std::max(removal.loss, 0.0);
    return removals;
  }

  std::vector<Offer> offers(double least_gain, std::size_t most,
                            const IsOpen& is_open) const override {
    const auto offers_if = [&](bool is_discounted, double least, std::size_t count) {
      return fit_->offers(least, count, [&](Variable candidate) {
        return (prices_.discount_of(candidate) != nullptr) == is_discounted && is_open(candidate);
      });
    };
    // Any of the best may fall behind.
    std::vector<Offer> offers = offers_if(false, least_gain, most + prices_.dearer);
    if (!prices_.discounts.empty()) {
      const std::vector<Offer> more = offers_if(true, 0, prices_.discounts.size());
      offers.insert(offers.end(), more.begin(), more.end());
    }
    for (Offer& offer : offers) offer.gain -= static_cast<float>(prices_.extra(offer.candidate));
    std::stable_sort(offers.begin(), offers.end(),
                     [](Offer a, Offer b) { return a.gain > b.gain; });
    while (!offers.empty() && (offers.size() > most || offers.back().gain <= least_gain)) {
      offers.pop_back();
    }
    return offers;
  }

 private:
  std::unique_ptr<FamilyFit> fit_;
  const Prices& prices_;
  double extras_ = 0;
};

class PricedScore final : public LocalScore {
 public:
  PricedScore(const LocalScore& score, Prices prices) : score_(score), prices_(std::move(prices)) {}

  std::size_t effective_rows() const override { return score_.effective_rows(); }

  std::unique_ptr<FamilyFit> fit(const Variables& parents) const override {
    return std::make_unique<PricedFit>(score_.fit(parents), prices_, parents);
  }

 private:
  const LocalScore& score_;
  Prices prices_;
};

}  // namespace

ScoredGraph search_priced_graph(SearchProblem problem, const Starts& starts,
                                const Experiments& experiments, ThreadPool& pool) {
  if (experiments.perturbed.empty()) return search_graph(problem, starts, pool);
  const std::size_t dearer =
      problem.constraints.given + std::count_if(experiments.surcharges.begin(),
                                                experiments.surcharges.end(),
                                                [](double amount) { return amount > 0; });
  std::vector<PricedScore> priced;
  priced.reserve(problem.scores.size());
  for (Variable target = 0; target < problem.scores.size(); ++target) {
    Prices prices = {problem.constraints, experiments.surcharges, dearer, {}};
    if (target < experiments.discounts.size()) prices.discounts = experiments.discounts[target];
    problem.scores[target] = &priced.emplace_back(*problem.scores[target], std::move(prices));
  }
  return search_graph(problem, starts, pool);
}

}  // namespace paralingam::sparse
