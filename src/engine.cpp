#include "fit/bootstrap.h"
#include "glue.h"

using glue::field_of;
using Rcpp::Named;
using namespace paralingam;

namespace {

Tables tolerant_tables(const Rcpp::List& matrices, const Rcpp::List& options) {
  Tables tables = glue::as_tables(matrices);
  for (Table& table : tables) table.tolerance = Rcpp::as<double>(options["tolerance"]);
  return tables;
}

Rcpp::List wrap_group(const CausalOrder& order, const Edges& edges) {
  return Rcpp::List::create(Named("order") = glue::wrap(order.order),
                            Named("determined") = glue::wrap(order.determined()),
                            Named("center") = field_of(order.units, &Units::mean),
                            Named("scale") = field_of(order.units, &Units::deviation),
                            Named("skewness") = field_of(order.shapes, &Shape::skewness),
                            Named("kurtosis") = field_of(order.shapes, &Shape::kurtosis),
                            Named("edges") = glue::wrap(edges.kept),
                            Named("banned") = glue::wrap(edges.banned),
                            Named("dependences") = glue::wrap(edges.dependences),
                            Named("unexplained") = edges.unexplained, Named("share") = order.share);
}

Rcpp::List wrap_fit(const Fit& fit) {
  Rcpp::List groups;
  for (std::size_t g = 0; g < fit.edges.size(); ++g) {
    groups.push_back(wrap_group(fit.ordered.groups[g], fit.edges[g]));
  }
  const Rcpp::List stats = Rcpp::List::create(
      Named("backend") = fit.ordered.used_gpu ? "cuda" : "cpu", Named("simd") = fit.simd,
      Named("threads") = static_cast<int>(fit.threads),
      Named("pair_tests") = static_cast<double>(fit.ordered.groups.front().pair_tests),
      Named("order_seconds") = fit.order_seconds, Named("edge_seconds") = fit.edge_seconds);
  return Rcpp::List::create(Named("groups") = groups, Named("stats") = stats,
                            Named("fallback") = glue::wrap(fit.ordered.device_failure));
}

Rcpp::List wrap_replicates(const std::vector<Replicate>& replicates) {
  const Rcpp::CharacterVector names = {"order", "determined", "edges"};
  const glue::EdgeLists edge_lists;
  Rcpp::List results(replicates.size());
  for (R_xlen_t k = 0; k < results.size(); ++k) {
    const Replicate& replicate = replicates[k];
    if (replicate.refusal) {
      const bool is_constant = replicate.refusal == Refusal::kConstantColumn;
      results[k] = glue::failure(is_constant ? "constant_column" : "partly_determined", "");
      continue;
    }
    const SEXP result = SET_VECTOR_ELT(results, k, glue::new_record(names));
    SET_VECTOR_ELT(result, 0, glue::new_indices(replicate.order));
    SET_VECTOR_ELT(result, 1, glue::new_indices(replicate.determined));
    const auto groups = static_cast<R_xlen_t>(replicate.edges.size());
    const SEXP edges = SET_VECTOR_ELT(result, 2, Rf_allocVector(VECSXP, groups));
    for (R_xlen_t g = 0; g < groups; ++g) {
      SET_VECTOR_ELT(edges, g, edge_lists.new_list(replicate.edges[g]));
    }
  }
  return results;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit(const Rcpp::List& tables, const Rcpp::List& options,
                    const Rcpp::Nullable<Rcpp::Function>& progress) {
  return glue::catching_failures([&] {
    Monitor monitor = glue::as_monitor(progress);
    return wrap_fit(fit_tables(tolerant_tables(tables, options), glue::as_options(options),
                               glue::gpu(), monitor));
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_in_order(SEXP values, const Rcpp::IntegerVector& order, int given,
                             const Rcpp::List& options,
                             const Rcpp::Nullable<Rcpp::Function>& progress) {
  return glue::catching_failures([&] {
    Monitor monitor = glue::as_monitor(progress);
    Variables columns;
    for (const int column : order) columns.push_back(column - 1);
    return wrap_fit(
        fit_in_order(glue::as_table(values), columns, given, glue::as_options(options), monitor));
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_replicates(const Rcpp::List& tables, const Rcpp::IntegerVector& seeds,
                           const Rcpp::List& options,
                           const Rcpp::Nullable<Rcpp::Function>& progress) {
  return glue::catching_failures([&] {
    Monitor monitor = glue::as_monitor(progress);
    const std::vector<Replicate> replicates =
        run_replicates(tolerant_tables(tables, options), {seeds.begin(), seeds.end()},
                       glue::as_options(options), glue::gpu(), monitor);
    Rcpp::RObject fallback;
    for (const Replicate& replicate : replicates) {
      if (replicate.device_failure) fallback = glue::wrap(replicate.device_failure);
    }
    return Rcpp::List::create(Named("replicates") = wrap_replicates(replicates),
                              Named("fallback") = fallback);
  });
}

// lapply(lists, `[[`, name), without a call of R's for each of thousands of replicates.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_field_of_each(const Rcpp::List& lists, const std::string& name) {
  Rcpp::List fields(lists.size());
  for (R_xlen_t k = 0; k < fields.size(); ++k) {
    const SEXP list = VECTOR_ELT(lists, k);
    if (TYPEOF(list) != VECSXP) continue;
    const Rcpp::Shield<SEXP> names(Rf_getAttrib(list, R_NamesSymbol));
    for (R_xlen_t place = 0; place < Rf_xlength(names); ++place) {
      if (name != CHAR(STRING_ELT(names, place))) continue;
      SET_VECTOR_ELT(fields, k, VECTOR_ELT(list, place));
      break;
    }
  }
  return fields;
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_resample_rows(int seed, int group, int rows) {
  const std::vector<std::size_t> drawn = resample_rows(seed, group - 1, rows);
  return Rcpp::IntegerVector(drawn.begin(), drawn.end()) + 1;
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_resample_half(int seed, int rows) {
  const std::vector<std::size_t> drawn = resample_half(seed, rows);
  return Rcpp::IntegerVector(drawn.begin(), drawn.end()) + 1;
}

// [[Rcpp::export(rng = false)]]
bool core_wants_threads(const Rcpp::List& tables) {
  return threads_worth_starting(glue::as_tables(tables), 2) > 1;
}
