#include "glue.h"

#include <algorithm>
#include <map>

namespace glue {

using namespace paralingam;

namespace {

template <typename Choice>
Choice choose(const Rcpp::List& options, const char* name,
              const std::map<std::string, Choice>& choices) {
  return choices.at(Rcpp::as<std::string>(options[name]));
}

}  // namespace

Gpu& gpu() {
  static Gpu instance;
  return instance;
}

Table as_table(SEXP matrix) {
  return {REAL_RO(matrix), static_cast<std::size_t>(Rf_nrows(matrix)),
          static_cast<std::size_t>(Rf_ncols(matrix))};
}

Tables as_tables(const Rcpp::List& matrices) {
  Tables tables;
  for (const SEXP matrix : matrices) tables.push_back(as_table(matrix));
  return tables;
}

FitOptions as_options(const Rcpp::List& options) {
  FitOptions result;
  result.backend = choose<BackendChoice>(options, "backend",
                                         {{"auto", BackendChoice::kAuto},
                                          {"cpu", BackendChoice::kCpu},
                                          {"cuda", BackendChoice::kCuda}});
  result.search = choose<SearchKind>(options, "search",
                                     {{"best_first", SearchKind::kBestFirst},
                                      {"threshold", SearchKind::kThreshold},
                                      {"exhaustive", SearchKind::kExhaustive}});
  result.edges = choose<EdgeMethod>(options, "edges",
                                    {{"adaptive_lasso", EdgeMethod::kAdaptiveLasso},
                                     {"ols", EdgeMethod::kLeastSquares},
                                     {"none", EdgeMethod::kNone}});
  result.penalty = Rcpp::as<double>(options["penalty"]);
  result.threads = Rcpp::as<std::size_t>(options["threads"]);
  result.simd = Rcpp::as<std::string>(options["simd"]);
  result.effective_rows = Rcpp::as<std::vector<std::size_t>>(options["effective_rows"]);
  const SEXP flags = options["flags"];
  if (flags != R_NilValue) result.prior = Prior(RAW(flags), Rf_nrows(flags));
  return result;
}

Monitor as_monitor(const Rcpp::Nullable<Rcpp::Function>& progress) {
  return Monitor([progress](Stage stage, double fraction_done) {
    // Rcpp's own check would turn the error of setTimeLimit() into an interrupt.
    Rcpp::unwindProtect([] {
      R_CheckUserInterrupt();
      return R_NilValue;
    });
    if (progress.isNull()) return;
    const Rcpp::Function report(progress.get());
    report(stage == Stage::kOrder ? "order" : "edges", fraction_done);
  });
}

SEXP new_record(SEXP names) {
  const Rcpp::Shield<SEXP> record(Rf_allocVector(VECSXP, Rf_xlength(names)));
  Rf_setAttrib(record, R_NamesSymbol, names);
  return record;
}

SEXP new_indices(const Variables& variables) {
  const SEXP indices = Rf_allocVector(INTSXP, static_cast<R_xlen_t>(variables.size()));
  std::transform(variables.begin(), variables.end(), INTEGER(indices),
                 [](Variable variable) { return static_cast<int>(variable + 1); });
  return indices;
}

SEXP EdgeLists::new_list(const std::vector<Edge>& edges) const {
  const Rcpp::Shield<SEXP> list(new_record(names_));
  const auto count = static_cast<R_xlen_t>(edges.size());
  int* from = INTEGER(SET_VECTOR_ELT(list, 0, Rf_allocVector(INTSXP, count)));
  int* to = INTEGER(SET_VECTOR_ELT(list, 1, Rf_allocVector(INTSXP, count)));
  double* estimate = REAL(SET_VECTOR_ELT(list, 2, Rf_allocVector(REALSXP, count)));
  double* standardized = REAL(SET_VECTOR_ELT(list, 3, Rf_allocVector(REALSXP, count)));
  for (R_xlen_t k = 0; k < count; ++k) {
    from[k] = static_cast<int>(edges[k].from + 1);
    to[k] = static_cast<int>(edges[k].to + 1);
    estimate[k] = edges[k].estimate;
    standardized[k] = edges[k].coefficient;
  }
  return list;
}

Rcpp::IntegerVector wrap(const Variables& variables) { return new_indices(variables); }

Rcpp::List wrap(const std::vector<Edge>& edges) { return EdgeLists().new_list(edges); }

Rcpp::RObject wrap(const std::optional<DeviceError>& error) {
  return error ? Rcpp::RObject(failure(*error)) : Rcpp::RObject();
}

Rcpp::List failure(const std::string& cause, const std::string& detail) {
  return Rcpp::List::create(Rcpp::Named("failure") = cause, Rcpp::Named("detail") = detail);
}

Rcpp::List failure(const DeviceError& error) { return failure(error.cause(), error.what()); }

}  // namespace glue
