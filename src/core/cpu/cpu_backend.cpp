#include "cpu/cpu_backend.h"

#include <algorithm>

#include "cpu/columns.h"

namespace paralingam {
namespace {

// Rows that a thread takes on at once. Fewer would not pay for claiming them.
constexpr std::size_t kRowsPerClaim = 8192;

// Two panels of columns, cut to kChunkRows, stay in the second-level cache.
constexpr std::size_t kPanel = 16;
constexpr std::size_t kChunkRows = 1024;

class CpuBackend final : public Backend {
 public:
  CpuBackend(Table table, const Kernels& kernels, ThreadPool& pool)
      : table_(table),
        rows_(table.rows),
        grain_(divide_up(kRowsPerClaim, table.rows)),
        kernels_(kernels),
        pool_(pool),
        exact_(table.rows, table.columns),
        rounded_(table.rows, table.columns),
        zeros_(round_up(table.rows, kRowStep), 0),
        summaries_(table.columns),
        correlations_(triangle_size(table.columns)) {}

  std::vector<Units> standardize() override {
    std::vector<Units> units(table_.columns);
    pool_.run(table_.columns, grain_, [&](std::size_t column) {
      const double* source = table_.column(column);
      double largest = 0;
      for (std::size_t row = 0; row < rows_; ++row) {
        largest = std::max(largest, std::fabs(source[row]));
      }
      const double factor = unit_factor(largest);
      const double origin = source[0] * factor;
      double* x = exact_[column];
      for (std::size_t row = 0; row < rows_; ++row) x[row] = source[row] * factor - origin;
      exact_.clear_padding(column);
      rounded_.clear_padding(column);
      const Line line = fit_line(x, zeros_.data());
      replace(column, zeros_.data(), line, 1, x);
      units[column] = original_units(line, factor, source[0]);
    });
    return units;
  }

  void measure_correlations(const Variables& variables, std::size_t stale) override {
    const std::size_t panels = divide_up(variables.size(), kPanel);
    pool_.run(divide_up(stale, kPanel) * panels, 1, [&](std::size_t task) {
      const std::size_t left = task / panels * kPanel;
      const std::size_t right = task % panels * kPanel;
      if (left <= right) measure_panels(variables, left, std::min(left + kPanel, stale), right);
    });
  }

  const std::vector<double>& correlations() override { return correlations_; }

  const std::vector<ColumnSummary>& summaries() override { return summaries_; }

  void screen(const std::vector<Pair>& pairs, std::vector<Estimate>& statistics) override {
    statistics.assign(pairs.size(), {0, kUnbounded});
    pool_.run(pairs.size(), grain_, [&](std::size_t k) {
      const auto [i, j] = pairs[k];
      const double c = correlations_[triangle_index(i, j)];
      const Screen screen = choose_screen(c, summaries_[i], summaries_[j]);
      if (screen == Screen::kNone) return;
      const auto kernel =
          screen == Screen::kDirect ? kernels_.screen_directly : kernels_.screen_differences;
      const auto [ij, ji] = kernel(rounded_[i], rounded_[j], rows_, c);
      statistics[k] = screened_pair(c, summaries_[i], summaries_[j], ij, ji, kCpuKernelError);
    });
  }

  std::vector<ExactResidual> settle(const std::vector<Pair>& regressions) override {
    std::vector<ExactResidual> results(regressions.size());
    pool_.run(regressions.size(), grain_, [&](std::size_t k) {
      const auto [target, regressor] = regressions[k];
      const double* x = exact_[target];
      const double* y = regressor == kNoVariable ? x : exact_[regressor];
      const Line line = regressor == kNoVariable ? Line{0, 0, 1} : fit_line(x, y);
      results[k] = {negentropy(kernels_.exact_moments(x, y, rows_, line)), line.deviation};
    });
    return results;
  }

  std::vector<Line> regress_out(Variable root, const Variables& others) override {
    std::vector<Line> lines(others.size());
    std::vector<double> slopes(table_.columns, 0);
    std::vector<double> gains(table_.columns, 0);
    // A thread that keeps to consecutive columns can fetch the next while it works on this one.
    const std::size_t run_length = std::min(others.size() / (8 * pool_.threads()), 16 * grain_);
    pool_.run(others.size(), std::max(grain_, run_length), [&](std::size_t k) {
      const Variable variable = others[k];
      lines[k] = fit_line(exact_[variable], exact_[root]);
      replace(variable, exact_[root], lines[k], summaries_[variable].share * lines[k].deviation,
              exact_[others[std::min(k + 1, others.size() - 1)]]);
      slopes[variable] = lines[k].slope;
      gains[variable] = inverse_deviation(lines[k]);
    });
    pool_.run(others.size(), divide_up(4 * kRowsPerClaim, table_.columns), [&](std::size_t k) {
      const Variable i = others[k];
      kernels_.update_correlations(correlations_.data() + triangle_size(i), i, slopes[i], gains[i],
                                   slopes.data(), gains.data());
    });
    return lines;
  }

  std::vector<Shape> shapes() override {
    std::vector<Shape> result(table_.columns);
    pool_.run(table_.columns, grain_, [&](std::size_t column) {
      const double* x = exact_[column];
      Shape sums = {0, 0};
      for (std::size_t row = 0; row < rows_; ++row) {
        const double square = x[row] * x[row];
        sums = {sums.skewness + square * x[row], sums.kurtosis + square * square};
      }
      const auto n = static_cast<double>(rows_);
      result[column] = {sums.skewness / n, sums.kurtosis / n};
    });
    return result;
  }

  Batching batching(std::size_t /*remaining*/) const override {
    const std::size_t threads = pool_.threads();
    return {threads == 1 ? 4 : 4 * threads * std::min<std::size_t>(divide_up(grain_, 2), 4), 0.25,
            true};
  }

 private:
  Line fit_line(const double* x, const double* y) const {
    Line line = {0, 0, 0};
    if (!refine(line, kernels_.residual_sums(x, y, rows_, line), rows_)) {
      refine(line, kernels_.residual_sums(x, y, rows_, line), rows_);
    }
    return line;
  }

  void replace(std::size_t column, const double* y, Line line, double share,
               const double* upcoming) {
    kernels_.replace_by_residual(exact_[column], rounded_[column], y, rows_, line);
    summaries_[column] = kernels_.summarize_column(rounded_[column], rows_, share, upcoming);
  }

  // Positions are in `variables`. The right panel is whole, or ends with them.
  void measure_panels(const Variables& variables, std::size_t left, std::size_t left_end,
                      std::size_t right) {
    const std::size_t right_end = std::min(right + kPanel, variables.size());
    std::array<const double*, kPanel> left_columns{};
    std::array<const double*, kPanel> right_columns{};
    for (std::size_t k = 0; k < kPanel; ++k) {
      left_columns[k] = exact_[variables[std::min(left + k, left_end - 1)]];
      right_columns[k] = exact_[variables[std::min(right + k, right_end - 1)]];
    }
    double tiles[kPanel / kTileRows][kPanel / kTileColumns][kTileRows * kTileColumns] = {};
    const std::size_t padded_rows = round_up(rows_, kRowStep);
    for (std::size_t row = 0; row < padded_rows; row += kChunkRows) {
      for (std::size_t a = 0; left + a < left_end; a += kTileRows) {
        for (std::size_t b = 0; right + b < right_end; b += kTileColumns) {
          kernels_.add_products(&left_columns[a], &right_columns[b], row,
                                std::min(row + kChunkRows, padded_rows),
                                tiles[a / kTileRows][b / kTileColumns]);
        }
      }
    }
    for (std::size_t a = 0; left + a < left_end; ++a) {
      for (std::size_t b = 0; right + b < right_end; ++b) {
        if (left + a >= right + b) continue;
        const double* tile = tiles[a / kTileRows][b / kTileColumns];
        correlations_[triangle_index(variables[left + a], variables[right + b])] =
            tile[a % kTileRows * kTileColumns + b % kTileColumns] / static_cast<double>(rows_);
      }
    }
  }

  Table table_;
  std::size_t rows_;
  std::size_t grain_;
  const Kernels& kernels_;
  ThreadPool& pool_;
  Columns<double> exact_;
  Columns<float> rounded_;
  std::vector<double> zeros_;
  std::vector<ColumnSummary> summaries_;
  std::vector<double> correlations_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(Table table, const Kernels& kernels, ThreadPool& pool) {
  return std::make_unique<CpuBackend>(table, kernels, pool);
}

}  // namespace paralingam
