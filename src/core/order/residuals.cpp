#include "order/residuals.h"

#include <algorithm>
#include <numeric>

namespace paralingam {
namespace {

// A wider bound would dismiss so little that settling at once is cheaper.
constexpr double kWidestUsefulError = 1e-3;

double rounding_of_a_correlation(std::size_t rows) {
  return 0x1p-53 * (96 + static_cast<double>(rows) / 1024);
}

}  // namespace

Residuals::Residuals(Backend& backend, std::size_t rows)
    : backend_(backend),
      rows_(rows),
      units_(backend.standardize()),
      share_(units_.size(), 1),
      drift_(units_.size(), rounding_of_a_correlation(rows)),
      fresh_drift_(rounding_of_a_correlation(rows)),
      negentropy_(units_.size()) {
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
  std::vector<Pair> regressions;
  for (const Pair pair : pairs) {
    regressions.push_back(pair);
    regressions.push_back({pair.second, pair.first});
  }
  for (const Pair pair : pairs) {
    for (const Variable variable : {pair.first, pair.second}) {
      if (negentropy_[variable]) continue;
      negentropy_[variable] = 0;
      regressions.push_back({variable, kNoVariable});
    }
  }
  const std::vector<ExactResidual> exact = backend_.settle(regressions);
  for (std::size_t k = 2 * pairs.size(); k < regressions.size(); ++k) {
    negentropy_[regressions[k].first] = exact[k].negentropy;
  }

  std::vector<double> statistics(pairs.size(), 0);
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [i, j] = pairs[k];
    const ExactResidual ij = exact[2 * k];
    const ExactResidual ji = exact[2 * k + 1];
    if (std::min(share_[i] * ij.deviation, share_[j] * ji.deviation) < kDeterminedShare) continue;
    statistics[k] =
        pair_statistic(ij.negentropy - *negentropy_[i], ji.negentropy - *negentropy_[j]);
  }
  return statistics;
}

std::vector<double> Residuals::regress_out(Variable root, const Variables& others) {
  if (others.empty()) return {};
  const std::vector<Line> lines = backend_.regress_out(root, others);
  std::vector<double> coefficients(others.size());
  for (std::size_t k = 0; k < others.size(); ++k) {
    const Variable variable = others[k];
    const double gain = inverse_deviation(lines[k]);
    coefficients[k] = share_[variable] * lines[k].slope;
    share_[variable] *= lines[k].deviation;
    drift_[variable] = (drift_[variable] + fresh_drift_) * gain * gain;
    negentropy_[variable].reset();
  }
  measure_drifted(others);
  return coefficients;
}

// Each update divides the error so far by the variance that is left, so unguarded it diverges.
// The tolerance is reached when a variance has shrunk at most a million-fold.
void Residuals::measure_drifted(const Variables& remaining) {
  Variables drifted;
  Variables sound;
  for (const Variable variable : remaining) {
    if (is_determined(variable)) continue;
    (drift_[variable] > kCorrelationTolerance ? drifted : sound).push_back(variable);
  }
  const std::size_t stale = drifted.size();
  if (stale == 0) return;
  for (const Variable variable : drifted) drift_[variable] = fresh_drift_;
  for (const Variable variable : sound) drifted.push_back(variable);
  backend_.measure_correlations(drifted, stale);
}

}  // namespace paralingam
