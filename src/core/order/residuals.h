#pragma once

#include <optional>
#include <vector>

#include "order/backend.h"
#include "order/screening.h"

namespace paralingam {

// A wider bound on I would dismiss so little that settling at once is cheaper.
constexpr double kWidestUsefulError = 1e-3;

// A back end plus the numerical rules that are the same on all of them: when a screen is too
// rough to use, when a variable is determined, and when correlations have drifted.
class Residuals {
 public:
  Residuals(Backend& backend, std::size_t rows);

  Backend& backend() const { return backend_; }
  std::size_t rows() const { return rows_; }
  const std::vector<Units>& units() const { return units_; }

  // What is left of the variable's original deviation.
  double share(Variable variable) const { return share_[variable]; }
  // As in ColumnSummary.
  double headroom(Variable variable) const { return share_[variable] / least_share_[variable]; }
  bool is_determined(Variable variable) const { return share_[variable] < least_share_[variable]; }

  // I(first, second) for each pair, with a finite error.
  void test(const std::vector<Pair>& pairs, std::vector<Estimate>& statistics);

  // I(first, second) for each pair, in double.
  std::vector<double> settle(const std::vector<Pair>& pairs);

  void regress_out(Variable root, const Variables& others);

 private:
  void measure_drifted(const Variables& remaining);

  Backend& backend_;
  std::size_t rows_;
  std::vector<Units> units_;
  std::vector<double> share_;
  std::vector<double> least_share_;
  // The correlation of i and j is off by at most about sqrt(drift_[i] * drift_[j]).
  std::vector<double> drift_;
  double fresh_drift_;
  double most_drift_;
  std::vector<std::optional<double>> negentropy_;
};

}  // namespace paralingam
