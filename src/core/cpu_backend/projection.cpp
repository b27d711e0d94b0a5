#include "cpu_backend/projection.h"

#include <algorithm>
#include <utility>

namespace paralingam {
namespace {

// A task's share of the columns and the basis stay in the second-level cache.
constexpr std::size_t kProjectedAtOnce = 24;
constexpr std::size_t kSegmentRows = 2048;

}  // namespace

Projection::Projection(std::vector<double*> columns, std::size_t basis, std::size_t rows,
                       const BackendKernels& kernels, ThreadPool& pool)
    : columns_(std::move(columns)),
      basis_(basis),
      rows_(rows),
      kernels_(kernels),
      pool_(pool),
      loadings_(columns_.size() * basis),
      weights_(loadings_.size()),
      means_(basis),
      gains_(basis),
      lines_(columns_.size()) {
  const std::vector<double> sums = sum_products();
  for (std::size_t column = 0; column < basis_; ++column) {
    solve(column, &sums[column * (basis_ + 2)]);
  }
  pool_.run(columns_.size() - basis_, kProjectedAtOnce,
            [&](std::size_t k) { solve(basis_ + k, &sums[(basis_ + k) * (basis_ + 2)]); });
}

std::size_t Projection::segments() const { return divide_up(rows_, kSegmentRows); }

RowRange Projection::rows_of(std::size_t segment) const {
  const std::size_t begin = segment * kSegmentRows;
  return {begin, std::min(begin + kSegmentRows, round_up(rows_, kProductStep))};
}

std::vector<double> Projection::sum_products() const {
  const std::size_t stride = basis_ + 2;
  const std::size_t size = columns_.size() * stride;
  const std::size_t panels = divide_up(columns_.size(), kProjectedAtOnce);
  std::vector<double> sums(segments() * size, 0);
  pool_.run(segments() * panels, 1, [&](std::size_t task) {
    const RowRange rows = rows_of(task / panels);
    const std::size_t first = task % panels * kProjectedAtOnce;
    const std::size_t count = std::min(kProjectedAtOnce, columns_.size() - first);
    double* own = &sums[task / panels * size + first * stride];
    kernels_.add_cross_products({&columns_[first], count}, {columns_.data(), basis_}, rows, own,
                                stride);
    for (std::size_t k = 0; k < count; ++k) {
      const double* x = columns_[first + k] + rows.begin;
      const ResidualSums alone = kernels_.residual_sums(x, x, rows.end - rows.begin, {0, 0, 0});
      own[k * stride + basis_] = alone.plain;
      own[k * stride + basis_ + 1] = alone.squared;
    }
  });
  for (std::size_t segment = 1; segment < segments(); ++segment) {
    for (std::size_t k = 0; k < size; ++k) sums[k] += sums[segment * size + k];
  }
  return sums;
}

void Projection::solve(std::size_t column, const double* sums) {
  const double per_row = 1 / static_cast<double>(rows_);
  const std::size_t count = sources(column);
  double* own = &loadings_[column * basis_];
  double* weights = &weights_[column * basis_];
  double explained = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const double* source = loadings(k);
    double rest = sums[k] * per_row;
    for (std::size_t earlier = 0; earlier < k; ++earlier) rest -= own[earlier] * source[earlier];
    own[k] = weights[k] = rest * gains_[k];
    explained += own[k] * own[k];
  }
  double mean = sums[basis_] * per_row;
  if (column < basis_) means_[column] = mean;
  for (std::size_t k = count; k-- > 0;) {
    const double* source = loadings(k);
    const double weight = weights[k] *= gains_[k];
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      weights[earlier] -= weight * source[earlier];
    }
    mean -= weight * means_[k];
  }
  lines_[column] = {0, mean, std::sqrt(sums[basis_ + 1] * per_row - explained)};
  if (column < basis_) gains_[column] = inverse_deviation(lines_[column]);
}

void Projection::replace(std::size_t first, std::size_t count, std::size_t segment,
                         const std::vector<float*>& copies) const {
  const RowRange rows = rows_of(segment);
  kernels_.subtract_products(&columns_[first], count, {columns_.data(), sources(first)},
                             &weights_[first * basis_], basis_, rows);
  for (std::size_t column = first; column < first + count; ++column) {
    double* x = columns_[column] + rows.begin;
    float* copy =
        copies.empty() || copies[column] == nullptr ? nullptr : copies[column] + rows.begin;
    kernels_.replace_by_residual(x, copy, x, std::min(rows.end, rows_) - rows.begin,
                                 lines_[column]);
  }
}

void Projection::replace_others(const std::vector<float*>& copies) const {
  const std::size_t panels = divide_up(columns_.size() - basis_, kProjectedAtOnce);
  pool_.run(segments() * panels, 1, [&](std::size_t task) {
    const std::size_t first = basis_ + task % panels * kProjectedAtOnce;
    replace(first, std::min(kProjectedAtOnce, columns_.size() - first), task / panels, copies);
  });
}

void Projection::replace_basis() const {
  pool_.run(segments(), 1, [&](std::size_t segment) {
    for (std::size_t column = basis_; column-- > 1;) replace(column, 1, segment, {});
  });
}

}  // namespace paralingam
