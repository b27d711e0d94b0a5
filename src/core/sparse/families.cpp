#include "sparse/families.h"

#include "sparse/logistic.h"
#include "sparse/score.h"

namespace paralingam::sparse {
namespace {

constexpr std::size_t kMostBytes = std::size_t{128} << 20;
// With the map's node and the allocator's records.
constexpr std::size_t kFamilyBytes = 200;

}  // namespace

// A logistic fit can hold a shelf for seconds, and the thread that waits may be the one that must
// answer interrupts.
std::unique_lock<std::mutex> Families::locked(Variable target) {
  std::unique_lock<std::mutex> lock(shelves_[target].mutex, std::defer_lock);
  while (!lock.try_lock()) {
    sample_.checkpoint();
    std::this_thread::yield();
  }
  return lock;
}

const LeastSquares& Families::regression_of(const Family& family, Scratch& scratch) const {
  if (scratch.family != &family || !scratch.regression) {
    scratch.family = &family;
    return scratch.regression.emplace(sample_, family.target, *family.parents);
  }
  return *scratch.regression;
}

Family& Families::find(Variable target, const Variables& parents, Scratch& scratch) {
  Shelf& shelf = shelves_[target];
  const auto lock = locked(target);
  const auto [entry, is_new] = shelf.families.try_emplace(parents);
  Family& family = entry->second;
  if (!is_new) return family;
  family = {target, &entry->first, 0, kNoVariable, HUGE_VAL, std::nullopt, std::nullopt};
  const LeastSquares& regression = regression_of(family, scratch);
  family.gaussian_misfit =
      static_cast<double>(sample_.effective_rows()) * std::log(regression.variance());
  const std::vector<double> rises = regression.rises();
  double least_rise = HUGE_VAL;
  for (std::size_t k = 0; k < parents.size(); ++k) {
    if (rises[k] < least_rise && !Constraints::holds(constraints_.required[target], parents[k])) {
      family.weakest = parents[k];
      least_rise = rises[k];
    }
  }
  family.weakest_loss = regression.loss(least_rise);
  bytes_ += kFamilyBytes + parents.size() * sizeof(Variable);
  return family;
}

double Families::misfit(Family& family, Scratch& scratch) {
  const auto lock = locked(family.target);
  if (family.misfit) return *family.misfit;
  const auto n = static_cast<double>(sample_.effective_rows());
  const bool is_exact = family.gaussian_misfit <= n * std::log(kLeastVariance);
  if (is_exact || sample_.is_constant(family.target)) {
    return family.misfit.emplace(family.gaussian_misfit);
  }
  if (sample_.is_two_valued(family.target)) {
    const double deviance = fit_logistic(sample_, family.target, *family.parents).deviance;
    return family.misfit.emplace(deviance * (n / static_cast<double>(sample_.rows())));
  }
  const LeastSquares& regression = regression_of(family, scratch);
  const double negentropy =
      sample_.negentropy_of(regression.residual().data(), std::sqrt(regression.variance()));
  return family.misfit.emplace(family.gaussian_misfit - counted_evidence(2 * n * negentropy));
}

Variable Families::best_offer(const Family& family, double least_gain,
                              const std::function<bool(Variable)>& is_open,
                              Scratch& scratch) const {
  const std::vector<Offer> offers =
      regression_of(family, scratch).offers(least_gain, 1, [&](Variable candidate) {
        return is_open(candidate) && constraints_.allows(candidate, family.target);
      });
  return offers.empty() ? kNoVariable : offers.front().candidate;
}

const std::vector<Offer>& Families::offers(Family& family, Scratch& scratch) {
  const auto lock = locked(family.target);
  if (family.offers) return *family.offers;
  const auto is_allowed = [&](Variable candidate) {
    return constraints_.allows(candidate, family.target);
  };
  const std::vector<Offer>& offers = family.offers.emplace(
      regression_of(family, scratch).offers(least_gain_, kMostOffers, is_allowed));
  bytes_ += offers.size() * sizeof(Offer);
  return offers;
}

void Families::need_offers_from(double gain) {
  if (gain >= least_gain_) return;
  // The price tends to fall a little further.
  least_gain_ = 0.85 * gain;
  for (Shelf& shelf : shelves_) {
    for (auto& [parents, family] : shelf.families) family.offers.reset();
  }
}

void Families::forget(const std::vector<Family*>& kept) {
  if (bytes_ < kMostBytes) return;
  bytes_ = 0;
  for (const Family* family : kept) {
    std::map<Variables, Family>& families = shelves_[family->target].families;
    auto node = families.extract(*family->parents);
    families.clear();
    families.insert(std::move(node));
  }
}

}  // namespace paralingam::sparse
