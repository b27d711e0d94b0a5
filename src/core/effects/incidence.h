// Cumulative incidences of competing causes, from their hazards.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace paralingam {

// Matrices are by column, and have one for each cause.
struct HazardSteps {
  const double* hazards;  // what each step adds to the cumulative baseline hazards
  std::size_t steps;
  std::size_t causes;
  std::vector<int> ends;  // for each time, in order, the number of steps up to it
};

// (1 - exp(-hazard)) / hazard. Most steps are small, and there the series is exact to rounding.
inline double leaving_per_hazard(double hazard) {
  if (hazard > 1.0 / 32) return -std::expm1(-hazard) / hazard;
  const double square = hazard * hazard;
  return (1 - hazard * (1.0 / 2)) + square * (1.0 / 6 - hazard * (1.0 / 24)) +
         square * square *
             ((1.0 / 120 - hazard * (1.0 / 720)) + square * (1.0 / 5040 - hazard * (1.0 / 40320)));
}

constexpr std::size_t kIncidenceRows = 64;

// Fills up to `kIncidenceRows` rows of `risks`, which is rows x times x causes, from the `first`.
// `ratios` are the rows' hazard ratios. Within a step, the causes' hazards keep their proportions.
inline void fill_incidences(const HazardSteps& baseline, const double* ratios, std::size_t rows,
                            std::size_t first, double* risks) {
  using Column = std::array<double, kIncidenceRows>;
  const std::size_t count = std::min(kIncidenceRows, rows - first);
  std::vector<Column> own(baseline.causes, Column{});
  std::vector<Column> sums(baseline.causes, Column{});
  for (std::size_t cause = 0; cause < baseline.causes; ++cause) {
    std::copy_n(ratios + cause * rows + first, count, own[cause].begin());
  }
  Column surviving;
  surviving.fill(1);
  std::size_t step = 0;
  for (std::size_t time = 0; time < baseline.ends.size(); ++time) {
    for (; step < static_cast<std::size_t>(baseline.ends[time]); ++step) {
      Column total{};
      Column leaving{};
      for (std::size_t cause = 0; cause < baseline.causes; ++cause) {
        const double hazard = baseline.hazards[cause * baseline.steps + step];
        for (std::size_t k = 0; k < kIncidenceRows; ++k) total[k] += hazard * own[cause][k];
      }
      for (std::size_t k = 0; k < count; ++k) {
        leaving[k] = surviving[k] * leaving_per_hazard(total[k]);
        surviving[k] = std::max(surviving[k] - leaving[k] * total[k], 0.0);
      }
      for (std::size_t cause = 0; cause < baseline.causes; ++cause) {
        const double hazard = baseline.hazards[cause * baseline.steps + step];
        for (std::size_t k = 0; k < kIncidenceRows; ++k) sums[cause][k] += hazard * leaving[k];
      }
    }
    for (std::size_t cause = 0; cause < baseline.causes; ++cause) {
      double* column = risks + (cause * baseline.ends.size() + time) * rows + first;
      for (std::size_t k = 0; k < count; ++k) {
        column[k] = std::min(sums[cause][k] * own[cause][k], 1.0);
      }
    }
  }
}

}  // namespace paralingam
