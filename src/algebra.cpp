#include "algebra/factors.h"
#include "algebra/spectrum.h"
#include "ica/fast_ica.h"
#include "panel/responses.h"
#include "processor.h"

using Rcpp::Named;
using namespace paralingam;

Rcpp::NumericMatrix glue::new_matrix(std::size_t rows, std::size_t columns) {
  return Rcpp::unwindProtect(
      [&] { return Rf_allocMatrix(REALSXP, static_cast<int>(rows), static_cast<int>(columns)); });
}

Rcpp::NumericMatrix glue::wrap(const Matrix& matrix, Processor processor, std::size_t first) {
  Rcpp::NumericMatrix result = new_matrix(matrix.rows(), matrix.columns() - first);
  double* values = result.begin();
  processor.pool.run(matrix.columns() - first, 4, [&](std::size_t k) {
    std::copy_n(matrix[first + k], matrix.rows(), values + k * matrix.rows());
  });
  return result;
}

namespace {

Rcpp::List as_value(const Matrix& matrix, Processor processor) {
  return Rcpp::List::create(Named("value") = glue::wrap(matrix, processor));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_product(const Rcpp::NumericMatrix& left, const Rcpp::NumericMatrix& right,
                        bool is_crossed, const Rcpp::List& options) {
  if ((is_crossed ? left.nrow() : left.ncol()) != right.nrow()) Rcpp::stop("non-conformable");
  return glue::with_processor(glue::as_table(left), options, [&](Processor processor) {
    const auto multiply = is_crossed ? cross_product : product;
    const Matrix first(glue::as_table(left), processor);
    if (SEXP(left) == SEXP(right)) return as_value(multiply(first, first, processor), processor);
    return as_value(multiply(first, Matrix(glue::as_table(right), processor), processor),
                    processor);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_least_squares(const Rcpp::NumericMatrix& predictors,
                              const Rcpp::NumericMatrix& responses, double tolerance,
                              const Rcpp::List& options) {
  if (predictors.nrow() != responses.nrow()) Rcpp::stop("non-conformable");
  const Table x = glue::as_table(predictors);
  const Table y = glue::as_table(responses);
  return glue::with_processor(x, options, [&](Processor processor) {
    Matrix columns(x.rows, x.columns + y.columns, processor);
    processor.pool.run(columns.columns(), 4, [&](std::size_t k) {
      std::copy_n(k < x.columns ? x.column(k) : y.column(k - x.columns), x.rows, columns[k]);
    });
    Matrix factor = orthogonalize(columns, x.columns, tolerance, processor);
    const Rcpp::NumericMatrix loadings = glue::wrap(factor, processor);
    back_substitute(factor, factor, x.columns, processor);
    const Rcpp::NumericMatrix coefficients = glue::wrap(factor, processor, x.columns);
    const Rcpp::NumericMatrix residuals = glue::wrap(columns, processor, x.columns);
    return Rcpp::List::create(Named("factor") = loadings, Named("coefficients") = coefficients,
                              Named("residuals") = residuals);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_positive_inverse(const Rcpp::NumericMatrix& symmetric, const Rcpp::List& options) {
  const Table table = glue::as_table(symmetric);
  return glue::with_processor(table, options, [&](Processor processor) {
    const std::optional<Matrix> factor = cholesky(Matrix(table, processor), processor);
    return factor ? as_value(inverse_from_factor(*factor, processor), processor) : Rcpp::List();
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_mixed_responses(SEXP at_once, SEXP carried, SEXP mixtures,
                                const Rcpp::List& options) {
  const Table table = glue::as_table(at_once);
  return glue::with_processor(table, options, [&](Processor processor) {
    Rcpp::NumericMatrix sums = glue::new_matrix(table.rows * table.rows, Rf_ncols(mixtures));
    write_mixed_responses(table, glue::as_table(carried), glue::as_table(mixtures), sums.begin(),
                          processor);
    return Rcpp::List::create(Named("value") = sums);
  });
}

// The inverse of the information in the edges' weights, times `scores` unless that is NULL. The
// list is empty unless the information is positive definite.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_solve_information(SEXP products, const std::vector<double>& variances,
                                  double freedom, SEXP responses, SEXP sums,
                                  const std::vector<int>& from, const std::vector<int>& to,
                                  const std::vector<double>& bias, SEXP scores,
                                  const Rcpp::List& options) {
  const std::size_t count = from.size();
  return glue::with_processor({nullptr, count, count}, options, [&](Processor processor) {
    std::vector<PanelEdge> edges(count);
    for (std::size_t k = 0; k < count; ++k) {
      edges[k] = {static_cast<std::size_t>(from[k] - 1), static_cast<std::size_t>(to[k] - 1),
                  bias[k]};
    }
    const Table right = Rf_isNull(scores) ? Table{nullptr, count, 0} : glue::as_table(scores);
    Matrix system(count, count + right.columns, processor);
    processor.pool.run(right.columns, 16, [&](std::size_t k) {
      std::copy_n(right.column(k), count, system[count + k]);
    });
    write_information({glue::as_table(products), variances, freedom, glue::as_table(responses),
                       glue::as_table(sums)},
                      edges, system, processor.pool);
    std::optional<Matrix> factor = cholesky(std::move(system), processor);
    if (!factor) return Rcpp::List();
    if (Rf_isNull(scores)) return as_value(inverse_from_factor(*factor, processor), processor);
    back_substitute(*factor, *factor, count, processor);
    return Rcpp::List::create(Named("value") = glue::wrap(*factor, processor, count));
  });
}

// For each group of rows, the products of the columns `first` of `left` with the columns `second`
// of `right`. All count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_grouped_products(SEXP left, const std::vector<int>& first, SEXP right,
                                          const std::vector<int>& second,
                                          const std::vector<int>& groups) {
  const std::size_t count = *std::max_element(groups.begin(), groups.end());
  Monitor monitor = glue::as_monitor(R_NilValue);
  Rcpp::NumericMatrix result = glue::new_matrix(count, first.size());
  for (std::size_t k = 0; k < first.size(); ++k) {
    monitor.poll();
    const double* x = glue::as_table(left).column(first[k] - 1);
    const double* y = glue::as_table(right).column(second[k] - 1);
    double* sums = result.begin() + k * count;
    std::fill_n(sums, count, 0.0);
    for (std::size_t row = 0; row < groups.size(); ++row) sums[groups[row] - 1] += x[row] * y[row];
  }
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_spectral_radius(const Rcpp::NumericMatrix& square, const Rcpp::List& options) {
  const Table table = glue::as_table(square);
  return glue::with_processor(table, options, [&](Processor processor) {
    return Rcpp::List::create(Named("value") =
                                  spectral_radius(Matrix(table, processor), processor));
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_ica(const Rcpp::NumericMatrix& values, const Rcpp::NumericMatrix& start,
                    const Rcpp::List& options, const Rcpp::Nullable<Rcpp::Function>& progress) {
  if (start.nrow() != values.ncol() || start.ncol() != values.ncol()) Rcpp::stop("non-conformable");
  const Table table = glue::as_table(values);
  const auto unmix = [&](Processor processor) {
    const Components found = independent_components(table, glue::as_table(start), processor);
    return Rcpp::List::create(Named("mixing") = glue::wrap(found.mixing, processor),
                              Named("converged") = found.has_converged);
  };
  return glue::with_processor(table, options, unmix, progress);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_standardized(const Rcpp::NumericMatrix& values,
                                      const Rcpp::NumericVector& center,
                                      const Rcpp::NumericVector& scale) {
  const Table table = glue::as_table(values);
  if (center.size() != values.ncol() || scale.size() != values.ncol())
    Rcpp::stop("non-conformable");
  Monitor monitor = glue::as_monitor(R_NilValue);
  Rcpp::NumericMatrix result = glue::new_matrix(table.rows, table.columns);
  result.attr("dimnames") = values.attr("dimnames");
  for (std::size_t k = 0; k < table.columns; ++k) {
    monitor.poll();
    std::transform(table.column(k), table.column(k + 1), result.begin() + k * table.rows,
                   [mean = center[k], unit = scale[k]](double x) { return (x - mean) / unit; });
  }
  return result;
}
