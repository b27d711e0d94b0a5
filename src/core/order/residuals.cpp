#include "order/residuals.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace paralingam {
namespace {

// Deferred roots magnify the error of a covariance, and of both variances, by the squared growth.
constexpr double kMostMagnified = 2 * kMostDeferredGrowth * kMostDeferredGrowth;

}  // namespace

Residuals::Residuals(Backend& backend, std::size_t rows)
    : backend_(backend),
      rows_(rows),
      units_(backend.standardize()),
      share_(units_.size(), 1),
      drift_(units_.size(), rounding_of_a_correlation(rows)),
      fresh_drift_(rounding_of_a_correlation(rows)),
      most_drift_(correlation_tolerance(rows) / kMostMagnified),
      negentropy_(units_.size()) {
  least_share_.reserve(units_.size());
  for (const Units& units : units_) least_share_.push_back(units.least_share());
  Variables all(units_.size());
  std::iota(all.begin(), all.end(), 0);
  backend_.measure_correlations(all, all.size());
}

void Residuals::test(const std::vector<Pair>& pairs, std::vector<Estimate>& statistics) {
  backend_.screen(pairs, statistics);
  const auto is_rough = [](Estimate statistic) { return statistic.error > kWidestUsefulError; };
  std::vector<Pair> rough;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    if (is_rough(statistics[k])) rough.push_back(pairs[k]);
  }
  const std::vector<double> exact = settle(rough);
  auto next = exact.begin();
  for (Estimate& statistic : statistics) {
    if (is_rough(statistic)) statistic = {*next++, 0};
  }
}

std::vector<double> Residuals::settle(const std::vector<Pair>& pairs) {
  if (pairs.empty()) return {};
  // A variable's regressions stand together, for a back end that must first bring it up to date.
  std::vector<Pair> regressions;
  std::vector<std::size_t> places;
  for (const Pair pair : pairs) {
    places.push_back(regressions.size());
    regressions.push_back(pair);
    regressions.push_back({pair.second, pair.first});
    for (const Variable variable : {pair.first, pair.second}) {
      if (negentropy_[variable]) continue;
      negentropy_[variable] = 0;
      regressions.push_back({variable, kNoVariable});
    }
  }
  const std::vector<ExactResidual> exact = backend_.settle(regressions);
  for (std::size_t k = 0; k < regressions.size(); ++k) {
    const auto [target, regressor] = regressions[k];
    if (regressor == kNoVariable) negentropy_[target] = exact[k].negentropy;
  }

  std::vector<double> statistics(pairs.size(), 0);
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [i, j] = pairs[k];
    const ExactResidual ij = exact[places[k]];
    const ExactResidual ji = exact[places[k] + 1];
    if (share_[i] * ij.deviation < least_share_[i] || share_[j] * ji.deviation < least_share_[j]) {
      continue;
    }
    statistics[k] =
        pair_statistic(ij.negentropy - *negentropy_[i], ji.negentropy - *negentropy_[j]);
  }
  return statistics;
}

void Residuals::regress_out(Variable root, const Variables& others) {
  if (others.empty()) return;
  const std::vector<double>& shares = backend_.regress_out(root, others);
  bool has_drifted = false;
  for (const Variable variable : others) {
    const double before = std::exchange(share_[variable], shares[variable]);
    negentropy_[variable].reset();
    if (is_determined(variable)) continue;
    const double gain = before / share_[variable];
    drift_[variable] = (drift_[variable] + fresh_drift_) * gain * gain;
    has_drifted = has_drifted || drift_[variable] > most_drift_;
  }
  if (has_drifted) measure_drifted(others);
}

// Each update divides the error so far by the variance that is left, so unguarded it diverges.
// Variables that would soon follow are measured in the same pass over the table.
void Residuals::measure_drifted(const Variables& remaining) {
  Variables drifted;
  Variables sound;
  for (const Variable variable : remaining) {
    if (is_determined(variable)) continue;
    (drift_[variable] > most_drift_ / 4 ? drifted : sound).push_back(variable);
  }
  const std::size_t stale = drifted.size();
  for (const Variable variable : drifted) drift_[variable] = fresh_drift_;
  for (const Variable variable : sound) drifted.push_back(variable);
  backend_.measure_correlations(drifted, stale);
}

}  // namespace paralingam
