#include "checks/noise.h"
#include "processor.h"
#include "rcd/ancestors.h"

using glue::field_of;
using Rcpp::Named;
using namespace paralingam;

namespace {

double p_value_of(const DependenceTest& test) {
  return test.freedom > 0 ? R::pchisq(test.statistic, test.freedom, 0, 0) : NA_REAL;
}

// [from, to]
Rcpp::LogicalMatrix as_matrix(const std::vector<rcd::Mask>& sources) {
  Rcpp::LogicalMatrix matrix(sources.size(), sources.size());
  for (std::size_t to = 0; to < sources.size(); ++to) {
    for (const Variable from : rcd::variables_in(sources[to])) matrix(from, to) = TRUE;
  }
  return matrix;
}

// Millions of them take seconds.
std::vector<double> p_values_of(const std::vector<DependenceTest>& tests, Monitor& monitor) {
  std::vector<double> p_values(tests.size());
  for (std::size_t k = 0; k < tests.size(); ++k) {
    if (k % 4096 == 0) monitor.poll();
    p_values[k] = p_value_of(tests[k]);
  }
  return p_values;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
void core_allow_interrupt() {
  Rcpp::unwindProtect([] {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
}

// `slot` is the column of the result that each edge leads to.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_residuals(SEXP design, const Rcpp::IntegerVector& nodes,
                          const Rcpp::IntegerVector& from, const Rcpp::IntegerVector& slot,
                          const Rcpp::NumericVector& weight, int threads) {
  return glue::catching_failures([&] {
    const Table table = glue::as_table(design);
    std::vector<LinearEquation> equations(nodes.size());
    for (R_xlen_t k = 0; k < nodes.size(); ++k) equations[k].response = nodes[k] - 1;
    for (R_xlen_t k = 0; k < from.size(); ++k) {
      equations[slot[k] - 1].terms.push_back({static_cast<Variable>(from[k] - 1), weight[k]});
    }
    Rcpp::NumericMatrix residuals = glue::new_matrix(table.rows, equations.size());
    Monitor monitor = glue::as_monitor(R_NilValue);
    ThreadPool pool(threads_worth_starting({table}, threads), monitor);
    write_noise(table, equations, residuals.begin(), pool);
    return Rcpp::List::create(Named("residuals") = residuals);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_test_dependence(SEXP residuals, SEXP covariates, const Rcpp::IntegerVector& first,
                                const Rcpp::IntegerVector& second, bool regress,
                                const std::string& simd, int threads) {
  return glue::catching_failures([&] {
    const Table table = glue::as_table(residuals);
    Monitor monitor = glue::as_monitor(R_NilValue);
    ThreadPool pool(threads_worth_starting({table}, threads), monitor);
    const CovariateBasis basis(glue::as_table(covariates), pool);
    std::vector<Pair> pairs;
    pairs.reserve(first.size());
    for (R_xlen_t k = 0; k < first.size(); ++k) {
      pairs.push_back({static_cast<Variable>(first[k] - 1), static_cast<Variable>(second[k] - 1)});
    }
    const std::vector<DependenceTest> tests = (regress ? test_regressions : test_dependence)(
        table, pairs, {basis, find_kernels(simd), pool});
    return Rcpp::List::create(
        Named("statistic") = field_of(tests, &DependenceTest::statistic),
        Named("df") = field_of(tests, &DependenceTest::freedom),
        Named("strength") =
            field_of(tests, [](const auto& test) { return std::sqrt(test.squared_strength); }),
        Named("p.value") = p_values_of(tests, monitor));
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_rcd_ancestors(SEXP scaled, SEXP covariates, const Rcpp::RawMatrix& flags,
                              const Rcpp::List& options,
                              const Rcpp::Nullable<Rcpp::Function>& progress) {
  return glue::catching_failures([&] {
    const Table table = glue::as_table(scaled);
    Monitor monitor = glue::as_monitor(progress);
    ThreadPool pool(threads_worth_starting({table}, Rcpp::as<std::size_t>(options["threads"])),
                    monitor);
    const CovariateBasis basis(glue::as_table(covariates), pool);
    const Kernels& kernels = find_kernels(Rcpp::as<std::string>(options["simd"]));
    rcd::SetTester tester(table, p_value_of, {basis, kernels, pool});
    const rcd::Levels levels = {Rcpp::as<double>(options["alpha"]),
                                Rcpp::as<std::vector<double>>(options["critical"]),
                                Rcpp::as<double>(options["last_critical"])};
    const rcd::Ancestry found =
        rcd::find_ancestors(table.columns, Prior(flags.begin(), table.columns), levels, tester);
    return Rcpp::List::create(Named("is_ancestor") = as_matrix(found.ancestors),
                              Named("is_earlier") = as_matrix(found.earlier));
  });
}
