#include "additive/noise_shape.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace paralingam::additive {
namespace {

// The kernel's deviation, and how far it reaches, in bins.
constexpr double kKernelBins = 2.5;
constexpr std::size_t kKernelReach = 10;
// Censored noise is given room for so many deviations.
constexpr double kLeastReach = 5;
// Each turn shares out the spans by the density of the last.
constexpr int kTurns = 3;
constexpr double kLeastMass = 1e-12;
constexpr double kLogRootTwoPi = 0.9189385332046727;

using Kernel = std::array<double, 2 * kKernelReach + 1>;

Kernel gaussian_kernel() {
  Kernel kernel;
  for (std::size_t k = 0; k < kernel.size(); ++k) {
    kernel[k] = std::exp(-std::pow((static_cast<double>(k) - kKernelReach) / kKernelBins, 2) / 2);
  }
  const double sum = std::accumulate(kernel.begin(), kernel.end(), 0.0);
  for (double& weight : kernel) weight /= sum;
  return kernel;
}

bool is_censored(Cell cell) { return std::isinf(cell.below + cell.above); }

}  // namespace

NoiseShape::NoiseShape(const Residuals& residuals)
    : width_(0.9 * std::pow(static_cast<double>(residuals.effective), -0.2) / kKernelBins) {
  lay_out_bins(residuals);
  sort_rows(residuals);
  std::vector<double> counts = points_;
  if (!spans_.empty()) {
    for (std::size_t bin = 0; bin < masses_.size(); ++bin) {
      const double z = first_ + static_cast<double>(bin) * width_;
      masses_[bin] = std::max(kLeastMass, width_ * std::exp(-z * z / 2 - kLogRootTwoPi));
    }
    gaussian_ += share_out(counts);
  }
  smooth(counts);
  for (int turn = 1; turn <= kTurns && !spans_.empty(); ++turn) {
    counts = points_;
    const double likelihood = share_out(counts);
    if (turn == kTurns) {
      estimated_ += likelihood;
    } else {
      smooth(counts);
    }
  }
  for (std::size_t bin = 0; bin < masses_.size(); ++bin) {
    if (points_[bin] > 0) estimated_ += points_[bin] * std::log(masses_[bin] / width_);
  }
}

// One bin is centred on zero, so that nothing depends on the residuals' sign.
void NoiseShape::lay_out_bins(const Residuals& residuals) {
  double least = 0;
  double greatest = 0;
  for (std::size_t row = 0; row < residuals.count; ++row) {
    if (!residuals.cells.empty() && is_censored(residuals.cells[row])) continue;
    least = std::min(least, residuals.values[row]);
    greatest = std::max(greatest, residuals.values[row]);
  }
  const double reach = residuals.cells.empty() ? 0 : kLeastReach;
  const auto bins_to = [&](double distance) {
    return std::ceil(std::max(distance / residuals.deviation, reach) / width_) + kKernelReach + 1;
  };
  first_ = -bins_to(-least) * width_;
  masses_.resize(static_cast<std::size_t>(bins_to(-least) + bins_to(greatest)) + 1);
  points_.resize(masses_.size());
}

void NoiseShape::sort_rows(const Residuals& residuals) {
  const double to_bins = 1 / (residuals.deviation * width_);
  const double origin = std::round(-first_ / width_);
  const auto bins = static_cast<double>(masses_.size());
  double squares = 0;
  double points = 0;
  double log_widths = 0;
  for (std::size_t row = 0; row < residuals.count; ++row) {
    const double offset = residuals.values[row] * to_bins;
    const double at = origin + offset;
    if (!residuals.cells.empty()) {
      const Cell cell = residuals.cells[row];
      const double width = cell.below + cell.above;
      if (width * to_bins > kKernelBins) {
        spans_.push_back({std::clamp(at + 0.5 - cell.below * to_bins, 0.0, bins - 1),
                          std::clamp(at + 0.5 + cell.above * to_bins, 1.0, bins)});
        if (!is_censored(cell)) log_widths += std::log(width);
        continue;
      }
    }
    const auto bin = static_cast<std::size_t>(at);
    const double share = at - static_cast<double>(bin);
    points_[bin] += 1 - share;
    points_[bin + 1] += share;
    squares += offset * offset;
    ++points;
  }
  estimated_ = -points * std::log(residuals.deviation) - log_widths;
  gaussian_ = estimated_ - points * kLogRootTwoPi - squares * width_ * width_ / 2;
}

double NoiseShape::share_out(std::vector<double>& counts) const {
  const std::size_t bins = masses_.size();
  std::vector<double> before(bins + 1, 0);
  std::partial_sum(masses_.begin(), masses_.end(), before.begin() + 1);
  // Each span adds to a run of bins, so only its ends are noted.
  std::vector<double> changes(bins + 1, 0);
  const auto bin_of = [&](double at) { return std::min(static_cast<std::size_t>(at), bins - 1); };
  const auto mass_before = [&](double at) {
    return before[bin_of(at)] + (at - static_cast<double>(bin_of(at))) * masses_[bin_of(at)];
  };
  const auto note = [&](double at, double change) {
    const double share = at - static_cast<double>(bin_of(at));
    changes[bin_of(at)] += change * (1 - share);
    changes[bin_of(at) + 1] += change * share;
  };
  double likelihood = 0;
  for (const Span span : spans_) {
    const double mass = std::max(mass_before(span.to) - mass_before(span.from), kLeastMass);
    likelihood += std::log(mass);
    note(span.from, 1 / mass);
    note(span.to, -1 / mass);
  }
  double weight = 0;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    weight += changes[bin];
    counts[bin] += std::max(weight, 0.0) * masses_[bin];
  }
  return likelihood;
}

void NoiseShape::smooth(const std::vector<double>& counts) {
  static const Kernel kKernel = gaussian_kernel();
  std::vector<double> sums(counts.size() + 2 * kKernelReach, 0);
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    if (counts[bin] == 0) continue;
    for (std::size_t k = 0; k < kKernel.size(); ++k) sums[bin + k] += counts[bin] * kKernel[k];
  }
  const double total = std::accumulate(sums.begin() + kKernelReach, sums.end() - kKernelReach, 0.0);
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    masses_[bin] = std::max(kLeastMass, sums[bin + kKernelReach] / total);
  }
}

}  // namespace paralingam::additive
