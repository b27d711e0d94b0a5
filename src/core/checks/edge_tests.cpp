#include "checks/edge_tests.h"

#include <algorithm>
#include <numeric>

#include "algebra/factors.h"

namespace paralingam {
namespace {

constexpr double kAliasedPredictor = 1e-9;
constexpr double kAliasedTerm = 1e-6;
constexpr double kLeastTermFreedom = 5;
constexpr double kLeastBell = 1e-30;
// A smaller share of a sum of squares is the rounding of the products.
constexpr double kLeastShareLeft = 1e-13;

using Values = std::vector<double>;
using Borrowed = std::vector<const double*>;

Matrix gathered(const Borrowed& columns, std::size_t rows, Processor processor) {
  Matrix matrix(rows, columns.size(), processor);
  processor.pool.run(columns.size(), 16,
                     [&](std::size_t k) { std::copy_n(columns[k], rows, matrix[k]); });
  return matrix;
}

double mean_product(const double* x, const double* y, std::size_t rows) {
  return std::transform_reduce(x, x + rows, y, 0.0) / static_cast<double>(rows);
}

// For a centred column. One of zeros stays that.
Values unit_column(const double* x, std::size_t rows) {
  const double gain = 1 / std::max(std::sqrt(mean_product(x, x, rows)), 1e-300);
  Values z(x, x + rows);
  for (double& value : z) value *= gain;
  return z;
}

// `basis` is orthonormal, and the `residuals` are those with it in the regression.
TermTest test_basis(const Matrix& basis, const double* response, const double* residuals,
                    double freedom, Processor processor) {
  const std::size_t rows = basis.rows();
  const std::size_t width = basis.columns();
  const auto count = static_cast<double>(rows);
  Values without(residuals, residuals + rows);
  double explained = 0;
  for (std::size_t k = 0; k < width; ++k) {
    const double score = count * mean_product(basis[k], response, rows);
    explained += score * score;
    for (std::size_t row = 0; row < rows; ++row) without[row] += score * basis[k][row];
  }
  Matrix shares(rows, width + 1, processor);
  for (std::size_t k = 0; k < width; ++k) {
    std::transform(without.begin(), without.end(), basis[k], shares[k], std::multiplies<>());
  }
  std::fill_n(shares[width], rows, 1.0);
  orthogonalize(shares, width, kAliasedPredictor, processor);
  const double variance = count * mean_product(residuals, residuals, rows) / freedom;
  return {static_cast<double>(width), freedom, explained / static_cast<double>(width) / variance,
          count - squared_length(shares, width, processor.kernels)};
}

// The regression of a response on `fixed` columns and on `terms` of `width` columns each.
struct TermRegression {
  const double* response;
  std::size_t rows;
  Borrowed fixed;
  Borrowed terms;
  std::size_t width;
  double freedom;

  // Each term is tested given the others. `residuals` may be null.
  std::vector<TermTest> test_together(double* residuals, Processor processor) const {
    Borrowed columns = fixed;
    columns.insert(columns.end(), terms.begin(), terms.end());
    const std::size_t count = columns.size();
    columns.push_back(response);
    Matrix design = gathered(columns, rows, processor);
    const Matrix factor = orthogonalize(design, count, kAliasedTerm, processor);
    if (residuals) std::copy_n(design[count], rows, residuals);
    double left = freedom;
    for (std::size_t k = 0; k < count; ++k) left -= static_cast<double>(factor[k][k] != 0);
    std::vector<TermTest> tests(terms.size() / width);
    if (left < kLeastTermFreedom) return tests;
    // Q times a term's rows of R's inverse spans what the other columns leave of the term.
    Matrix inverse = identity(count, processor);
    back_substitute(factor, inverse, 0, processor);
    inverse = transposed(inverse, processor);
    for (std::size_t term = 0; term < tests.size(); ++term) {
      const std::size_t first = fixed.size() + term * width;
      std::vector<std::size_t> kept;
      for (std::size_t k = first; k < first + width; ++k) {
        if (factor[k][k] != 0) kept.push_back(k);
      }
      if (kept.empty()) continue;
      Matrix basis(rows, kept.size(), processor);
      for (std::size_t k = 0; k < kept.size(); ++k) {
        processor.pool.checkpoint();
        processor.kernels.subtract_products(basis.targets(k), 1, design.list(first, count),
                                            inverse[kept[k]] + first, 0, basis.padded_rows());
      }
      orthogonalize(basis, kept.size(), 0, processor);
      tests[term] = test_basis(basis, response, design[count], left, processor);
    }
    return tests;
  }

  // With few rows, each term is fitted without the others, and the residuals without any.
  std::vector<TermTest> test(double* residuals, Processor processor) const {
    if (terms.size() == width || static_cast<double>(fixed.size() + terms.size()) <= freedom / 4) {
      return test_together(residuals, processor);
    }
    std::vector<TermTest> tests;
    TermRegression alone = *this;
    for (std::size_t first = 0; first < terms.size(); first += width) {
      alone.terms.assign(&terms[first], &terms[first] + width);
      tests.push_back(alone.test_together(nullptr, processor)[0]);
    }
    if (residuals) {
      Borrowed columns = fixed;
      columns.push_back(response);
      Matrix design = gathered(columns, rows, processor);
      orthogonalize(design, fixed.size(), kAliasedPredictor, processor);
      std::copy_n(design[fixed.size()], rows, residuals);
    }
    return tests;
  }
};

// A smooth absolute value, since the error of a slope breaks the ties of discrete noise. Without
// its mean slope, it is not moved by that error to first order, even if the noise is skewed.
Values residual_sizes(const double* residuals, std::size_t rows) {
  const Values z = unit_column(residuals, rows);
  Values sizes(rows);
  double slope = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    sizes[row] = std::sqrt(1 + z[row] * z[row]);
    slope += z[row] / sizes[row] / static_cast<double>(rows);
  }
  for (std::size_t row = 0; row < rows; ++row) sizes[row] -= slope * z[row];
  return sizes;
}

// Adds `sign` times the negentropy of z, plus each row's influence on it. That includes the row's
// part in standardising z, and in the slope on any `regressor` that z is a residual of.
void add_negentropy(const Values& z, const Values* regressor, double sign, Values& sums,
                    const Kernels& kernels) {
  const std::size_t rows = z.size();
  const Columns<double> scratch(rows, 2);
  double* const values = scratch[0];
  double* const slopes = scratch[1];
  const auto add_moment = [&](double weight) {
    double mean = 0;
    double shift = 0;
    double stretch = 0;
    double tilt = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      mean += values[row];
      shift += slopes[row];
      stretch += slopes[row] * z[row];
      if (regressor) tilt += slopes[row] * (*regressor)[row];
    }
    const auto count = static_cast<double>(rows);
    mean /= count;
    shift /= count;
    stretch /= count;
    tilt /= count;
    for (std::size_t row = 0; row < rows; ++row) {
      const double u = z[row];
      const double influence = values[row] - mean - shift * u - stretch * (u * u - 1) / 2 -
                               (regressor ? tilt * u * (*regressor)[row] : 0);
      sums[row] += sign * weight * mean * (mean + 2 * influence);
    }
  };
  const auto copy_to_slopes = [&] {
    std::fill(std::copy(z.begin(), z.end(), slopes), slopes + round_up(rows, kRowStep), 0.0);
  };

  copy_to_slopes();
  kernels.replace_by_tanh(slopes, rows);
  for (std::size_t row = 0; row < rows; ++row) {
    values[row] = std::abs(z[row]) - std::log(1 + std::abs(slopes[row])) - kGaussianLogCosh;
  }
  add_moment(kLogCoshWeight);

  copy_to_slopes();
  kernels.weigh_tails(slopes, round_up(rows, kProductStep), 0.5, kLeastBell, values);
  for (std::size_t row = 0; row < rows; ++row) {
    slopes[row] = (1 - z[row] * z[row]) * values[row];
    values[row] *= z[row];
  }
  add_moment(kGaussWeight);
}

double standard_score(const Values& values) {
  const auto rows = static_cast<double>(values.size());
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  double squares = 0;
  for (const double value : values) squares += (value - sum / rows) * (value - sum / rows);
  return sum / std::sqrt(rows * squares / (rows - 1));
}

}  // namespace

Matrix regressed_columns(Table table, const Variables& predictors, const Variables& responses,
                         Processor processor) {
  Borrowed columns;
  for (const Variables* list : {&predictors, &responses}) {
    for (const Variable column : *list) columns.push_back(table.column(column));
  }
  Matrix design = gathered(columns, table.rows, processor);
  orthogonalize(design, predictors.size(), kAliasedPredictor, processor);
  return design;
}

ShapeTests test_shapes(const ShapeProblem& problem, double* residuals, Processor processor) {
  const std::size_t rows = problem.causes.rows;
  const Values ones(rows, 1);
  TermRegression curves = {problem.response, rows, {ones.data()}, {}, 3, problem.freedom};
  TermRegression spreads = {nullptr, rows, {ones.data()}, {}, 2, problem.freedom};
  // Each cause z, then z^2, t = tanh(z / 2) and t^2. The bounded terms keep a heavy tail from
  // deciding the test alone.
  Matrix terms(rows, 4 * problem.causes.columns, processor);
  for (std::size_t k = 0; k < problem.causes.columns; ++k) {
    processor.pool.checkpoint();
    double* const* own = terms.targets(4 * k);
    const Values z = unit_column(problem.causes.column(k), rows);
    for (std::size_t row = 0; row < rows; ++row) {
      own[0][row] = z[row];
      own[1][row] = z[row] * z[row];
      own[2][row] = z[row] / 2;
    }
    processor.kernels.replace_by_tanh(own[2], rows);
    std::transform(own[2], own[2] + rows, own[2], own[3], std::multiplies<>());
    curves.fixed.push_back(own[0]);
    curves.terms.insert(curves.terms.end(), own + 1, own + 4);
    spreads.terms.insert(spreads.terms.end(), own + 2, own + 4);
  }
  for (std::size_t k = 0; k < problem.further.columns; ++k) {
    curves.fixed.push_back(problem.further.column(k));
  }
  ShapeTests tests = {curves.test(residuals, processor), {}};
  const Values sizes = residual_sizes(residuals, rows);
  spreads.response = sizes.data();
  tests.spread = spreads.test(nullptr, processor);
  return tests;
}

Reversal test_reversal(Table table, Pair ends, const Variables& others, double least_left,
                       Processor processor) {
  const std::size_t rows = table.rows;
  const Matrix left = regressed_columns(table, others, {ends.first, ends.second}, processor);
  Values units[2];
  for (std::size_t end = 0; end < 2; ++end) {
    const double* column = left[others.size() + end];
    if (mean_product(column, column, rows) < least_left * least_left) return {};
    units[end] = unit_column(column, rows);
  }
  const double correlation = mean_product(units[0].data(), units[1].data(), rows);
  Values parts[2] = {Values(rows), Values(rows)};
  for (std::size_t end = 0; end < 2; ++end) {
    processor.pool.checkpoint();
    const Values& other = units[1 - end];
    Values noise = units[end];
    for (std::size_t row = 0; row < rows; ++row) noise[row] -= correlation * other[row];
    const double sign = end == 0 ? 1 : -1;
    add_negentropy(units[end], nullptr, sign, parts[end], processor.kernels);
    add_negentropy(unit_column(noise.data(), rows), &other, -sign, parts[end], processor.kernels);
  }
  Values both(rows);
  std::transform(parts[0].begin(), parts[0].end(), parts[1].begin(), both.begin(), std::plus<>());
  return {std::accumulate(both.begin(), both.end(), 0.0), standard_score(both),
          standard_score(parts[0]), standard_score(parts[1])};
}

double collider_contrast(std::vector<double>& products, std::size_t count) {
  const auto cell = [&](std::size_t row, std::size_t column) -> double& {
    return products[column * count + row];
  };
  Values floors(count);
  for (std::size_t k = 0; k < count; ++k) floors[k] = kLeastShareLeft * cell(k, k);
  const auto log_unshared = [&]() -> double {
    const double share = cell(0, 1) * cell(0, 1) / (cell(0, 0) * cell(1, 1));
    const auto is_left = [&](std::size_t k) { return cell(k, k) * (1 - share) > floors[k]; };
    return share < 1 && is_left(0) && is_left(1) ? std::log1p(-share) : NAN;
  };
  double without_middle = NAN;
  // Regresses out the last variable, in the upper triangle, until two are left.
  for (std::size_t last = count - 1; last >= 2; --last) {
    if (last == 2) without_middle = log_unshared();
    if (!(cell(last, last) > floors[last])) return NAN;
    for (std::size_t column = 0; column < last; ++column) {
      const double slope = cell(column, last) / cell(last, last);
      for (std::size_t row = 0; row <= column; ++row) cell(row, column) -= slope * cell(row, last);
    }
  }
  return without_middle - log_unshared();
}

}  // namespace paralingam
