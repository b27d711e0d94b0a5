#include "additive/response.h"
#include "processor.h"
#include "survival/cox.h"

using Rcpp::Named;
using namespace paralingam;

namespace {

// `sides` are -1 at a floor, 1 at a ceiling, and otherwise 0.
std::vector<additive::Cell> as_cells(const Rcpp::IntegerVector& sides) {
  std::vector<additive::Cell> cells;
  cells.reserve(sides.size());
  for (const int side : sides) cells.push_back({side < 0 ? HUGE_VAL : 0, side > 0 ? HUGE_VAL : 0});
  return cells;
}

}  // namespace

// `link` is "ordered", "nominal" or "censored". additive/links.h describes the result.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_link(const std::string& link, SEXP predictors,
                         const Rcpp::NumericVector& values, const Rcpp::IntegerVector& sides,
                         double ridge, const std::string& simd) {
  using namespace additive;
  return glue::catching_failures([&] {
    const Table table = glue::as_table(predictors);
    Monitor monitor = glue::as_monitor(R_NilValue);
    ThreadPool pool(1, monitor);
    const Rows rows = {table.rows, table.rows, find_kernels(simd), pool};
    std::vector<Column> columns(table.columns);
    for (std::size_t k = 0; k < table.columns; ++k) {
      columns[k] = rows.column_of([&](std::size_t row) { return table.column(k)[row]; });
    }
    Response response = {Measurement::kContinuous,
                         rows.column_of([&](std::size_t row) { return values[row]; }),
                         {},
                         as_cells(sides),
                         link == "censored"};
    if (!response.is_censored) {
      response.measurement = link == "ordered" ? Measurement::kOrdered : Measurement::kNominal;
      response.levels = levels_of(response.values.data(), rows.count);
    }
    const LinkFit fit = response.fit({rows, pointers_to(columns), ridge, 1e-12});
    const std::size_t size = fit.coefficients.size();
    Rcpp::NumericMatrix covariance(static_cast<int>(size), static_cast<int>(size));
    for (std::size_t a = 0; a < size; ++a) {
      pool.checkpoint();
      for (std::size_t b = 0; b <= a; ++b) {
        covariance(a, b) = covariance(b, a) = fit.precision.inverse(a, b, 0, size);
      }
    }
    return Rcpp::List::create(Named("coefficients") = fit.coefficients,
                              Named("covariance") = covariance, Named("deviance") = fit.deviance);
  });
}

// The distribution function of noise with a deviation of 1, `at` some values.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_noise_shape(const Rcpp::NumericVector& residuals,
                            const Rcpp::IntegerVector& sides) {
  const std::vector<additive::Cell> cells = as_cells(sides);
  const additive::NoiseShape shape({residuals.begin(), cells.size(), cells, 1, cells.size()});
  std::vector<double> at(shape.masses().size());
  std::vector<double> shares(at.size());
  for (std::size_t bin = 0; bin < at.size(); ++bin) {
    at[bin] = shape.first() + (static_cast<double>(bin) + 0.5) * shape.width();
  }
  std::partial_sum(shape.masses().begin(), shape.masses().end(), shares.begin());
  return Rcpp::List::create(Named("at") = at, Named("shares") = shares);
}

// `times` has the exits and the statuses, after any entries. `offsets` and `strata` may be NULL.
// The list is empty where survival/cox.h gives nothing.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_cox(SEXP predictors, SEXP offsets, SEXP times, SEXP strata,
                        const Rcpp::List& options) {
  const Table table = glue::as_table(predictors);
  const Table columns = glue::as_table(times);
  const auto values_of = [](SEXP vector) { return Rf_isNull(vector) ? nullptr : REAL_RO(vector); };
  const SurvivalTimes observed = {
      columns.rows, values_of(strata), columns.columns == 3 ? columns.column(0) : nullptr,
      columns.column(columns.columns - 2), columns.column(columns.columns - 1)};
  return glue::with_processor(table, options, [&](Processor processor) {
    const std::optional<CoxFit> fit = fit_cox(table, values_of(offsets), observed, processor);
    if (!fit) return Rcpp::List();
    const Rcpp::NumericMatrix covariance = glue::wrap(fit->covariance, processor);
    return Rcpp::List::create(Named("coefficients") = fit->coefficients,
                              Named("steps") = fit->steps, Named("var") = covariance,
                              Named("loglik") = fit->log_likelihood,
                              Named("residuals") = fit->residuals);
  });
}
