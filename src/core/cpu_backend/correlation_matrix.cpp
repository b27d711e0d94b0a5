#include "cpu_backend/correlation_matrix.h"

#include <algorithm>

namespace paralingam {

CorrelationMatrix::CorrelationMatrix(std::size_t variables, std::size_t most_deferred,
                                     const BackendKernels& kernels, ThreadPool& pool)
    : most_deferred_(most_deferred),
      kernels_(kernels),
      pool_(pool),
      triangle_(triangle_size(variables)),
      loadings_(variables * most_deferred),
      gains_(variables, 1),
      growth_(variables, 1) {}

Correlations CorrelationMatrix::view() const {
  return {triangle_.data(), deferred_, loadings_.data(), most_deferred_, gains_.data()};
}

void CorrelationMatrix::measure(const Columns<double>& columns, std::size_t rows,
                                const Variables& variables, std::size_t stale) {
  // Summing in parts keeps the rounding of a tall table small.
  constexpr std::size_t kRowsInPart = 1 << 14;
  std::vector<const double*> listed(variables.size());
  for (std::size_t k = 0; k < variables.size(); ++k) listed[k] = columns[variables[k]];
  // Wide panels read the table less often, and narrow ones share the work more evenly.
  const std::size_t width = std::min<std::size_t>(round_up(divide_up(listed.size(), 4), 12), 96);
  const std::size_t panels = divide_up(listed.size(), width);
  const std::size_t padded_rows = round_up(rows, kProductStep);
  pool_.run(divide_up(stale, width) * panels, 1, [&](std::size_t task) {
    const std::size_t top = task / panels * width;
    const std::size_t side = task % panels * width;
    if (side < top) return;
    const ColumnList left = {&listed[top], std::min(width, stale - top)};
    const ColumnList right = {&listed[side], std::min(width, listed.size() - side)};
    std::vector<double> sums(left.count * right.count, 0);
    std::vector<double> part(sums.size());
    for (std::size_t row = 0; row < padded_rows; row += kRowsInPart) {
      if (row > 0) pool_.checkpoint();
      std::fill(part.begin(), part.end(), 0);
      kernels_.add_cross_products(left, right, {row, std::min(row + kRowsInPart, padded_rows)},
                                  part.data(), right.count);
      for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += part[k];
    }
    for (std::size_t a = 0; a < left.count; ++a) {
      for (std::size_t b = top == side ? a + 1 : 0; b < right.count; ++b) {
        triangle_[triangle_index(variables[top + a], variables[side + b])] =
            sums[a * right.count + b] / static_cast<double>(rows);
      }
    }
  });
}

void CorrelationMatrix::find_lines(Variable root, const Variables& others,
                                   std::vector<Line>& lines) const {
  const Correlations correlation = view();
  lines.resize(others.size());
  for (const Variable variable : others) {
    __builtin_prefetch(&triangle_[triangle_index(variable, root)], 0, 2);
  }
  for (std::size_t k = 0; k < others.size(); ++k) {
    const double slope = correlation(others[k], root);
    lines[k] = {slope, 0, std::sqrt(std::max(1 - slope * slope, 0.0))};
  }
}

void CorrelationMatrix::defer(Variable root, const Variables& others,
                              const std::vector<Line>& lines) {
  for (std::size_t k = 0; k < others.size(); ++k) {
    const Variable variable = others[k];
    const double gain = 1 / lines[k].deviation;
    loadings_[variable * most_deferred_ + deferred_] = lines[k].slope / gains_[variable];
    gains_[variable] *= gain;
    growth_[variable] = grown(root, variable, lines[k]) * gain;
  }
  ++deferred_;
}

void CorrelationMatrix::update(const Variables& others, const std::vector<double>& slopes,
                               std::size_t count, const std::vector<double>& gains) {
  constexpr std::size_t kProductsPerClaim = 1 << 15;
  pool_.run(others.size(), divide_up(kProductsPerClaim, slopes.size()), [&](std::size_t k) {
    const Variable i = others[k];
    kernels_.update_correlations(triangle_.data() + triangle_size(i), i, slopes.data(),
                                 gains.size(), count, gains.data());
  });
  deferred_ = 0;
  std::fill(gains_.begin(), gains_.end(), 1);
  std::fill(growth_.begin(), growth_.end(), 1);
}

}  // namespace paralingam
