#include "effects/incidence.h"
#include "effects/slopes.h"
#include "effects/summary.h"
#include "processor.h"

using glue::field_of;
using Rcpp::Named;
using namespace paralingam;

// Regression k has the columns `predictors[[k]]`. There is a slope for each of `responses`, from
// the regression that `regressions` gives it.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_last_slopes(const Rcpp::NumericMatrix& values, const Rcpp::List& predictors,
                            const std::vector<int>& regressions, const std::vector<int>& responses,
                            const Rcpp::List& options) {
  const Table table = glue::as_table(values);
  return glue::with_processor(table, options, [&](Processor processor) {
    std::vector<SlopeQuery> queries(predictors.size());
    for (std::size_t k = 0; k < queries.size(); ++k) {
      for (const int column : Rcpp::IntegerVector(predictors[k])) {
        queries[k].predictors.push_back(column - 1);
      }
    }
    for (std::size_t k = 0; k < responses.size(); ++k) {
      queries[regressions[k] - 1].responses.push_back(responses[k] - 1);
    }
    const std::vector<LastSlopes> slopes = last_slopes(table, queries, processor);
    std::vector<std::size_t> taken(queries.size());
    std::vector<double> estimates(responses.size());
    std::vector<double> spreads(responses.size());
    for (std::size_t k = 0; k < responses.size(); ++k) {
      const std::size_t query = regressions[k] - 1;
      estimates[k] = slopes[query].estimates[taken[query]];
      spreads[k] = slopes[query].spreads[taken[query]++];
    }
    return Rcpp::List::create(Named("estimate") = estimates, Named("spread") = spreads,
                              Named("share") = field_of(slopes, &LastSlopes::share));
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_propagate(const Rcpp::NumericMatrix& inputs, const std::vector<int>& from,
                                   const std::vector<int>& to, const std::vector<double>& weights,
                                   const std::vector<int>& order) {
  Monitor monitor = glue::as_monitor(R_NilValue);
  Rcpp::NumericMatrix values = Rcpp::clone(inputs);
  const std::size_t rows = values.nrow();
  const auto column = [&](int node) { return values.begin() + (node - 1) * rows; };
  std::vector<std::vector<std::size_t>> into(values.ncol());
  for (std::size_t edge = 0; edge < to.size(); ++edge) into.at(to[edge] - 1).push_back(edge);
  std::vector<double> sums(rows);
  for (const int node : order) {
    if (into.at(node - 1).empty()) continue;
    monitor.poll();
    std::fill(sums.begin(), sums.end(), 0);
    for (const std::size_t edge : into[node - 1]) {
      if (from.at(edge) < 1 || from[edge] > values.ncol()) Rcpp::stop("no such node");
      const double* parent = column(from[edge]);
      const double weight = weights.at(edge);
      for (std::size_t row = 0; row < rows; ++row) sums[row] += weight * parent[row];
    }
    std::transform(sums.begin(), sums.end(), column(node), column(node), std::plus<>());
  }
  return values;
}

// Each of `replicates` has a value or NA for each of `units`. The quantiles of those are in rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_summarize_effects(const Rcpp::List& replicates, const Rcpp::NumericVector& units,
                                  const std::vector<double>& probabilities) {
  Monitor monitor = glue::as_monitor(R_NilValue);
  const auto count = static_cast<int>(units.size());
  std::vector<const double*> effects;
  effects.reserve(replicates.size());
  for (const SEXP replicate : replicates) effects.push_back(REAL_RO(replicate));
  Rcpp::NumericMatrix quantiles(count, static_cast<int>(probabilities.size()));
  Rcpp::NumericVector deviations(count);
  Rcpp::IntegerVector sizes(count);
  std::vector<double> values;
  for (int pair = 0; pair < count; ++pair) {
    monitor.poll();
    values.clear();
    for (const double* replicate : effects) {
      if (!std::isnan(replicate[pair])) values.push_back(replicate[pair]);
    }
    sizes[pair] = static_cast<int>(values.size());
    deviations[pair] = deviation_of(values, units[pair]);
    for (std::size_t k = 0; k < probabilities.size(); ++k) {
      quantiles(pair, k) = quantile_of(values, probabilities[k]);
    }
  }
  return Rcpp::List::create(Named("quantiles") = quantiles, Named("deviation") = deviations,
                            Named("size") = sizes);
}

// Rows x times x causes, as `fill_incidences()` describes them.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_incidences(const Rcpp::NumericMatrix& ratios,
                                    const Rcpp::NumericMatrix& hazards,
                                    const std::vector<int>& ends) {
  const auto is_outside = [&](int end) { return end < 0 || end > hazards.nrow(); };
  if (ratios.ncol() != hazards.ncol() || std::any_of(ends.begin(), ends.end(), is_outside)) {
    Rcpp::stop("no such step");
  }
  Monitor monitor = glue::as_monitor(R_NilValue);
  const HazardSteps baseline{hazards.begin(), static_cast<std::size_t>(hazards.nrow()),
                             static_cast<std::size_t>(hazards.ncol()), ends};
  const std::size_t rows = ratios.nrow();
  Rcpp::NumericVector risks(static_cast<R_xlen_t>(rows * ends.size() * baseline.causes));
  for (std::size_t first = 0; first < rows; first += kIncidenceRows) {
    monitor.poll();
    fill_incidences(baseline, ratios.begin(), rows, first, risks.begin());
  }
  return risks;
}
