#include <numeric>

#include "checks/edge_tests.h"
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

double p_value_of_term(const TermTest& test) {
  if (test.columns == 0 || std::isnan(test.ratio)) return NA_REAL;
  // The F test is misled by a changing spread, and the robust score test by skewed noise, so both
  // must agree.
  return std::max(R::pf(test.ratio, test.columns, test.freedom, 0, 0),
                  R::pchisq(test.robust, test.columns, 0, 0));
}

// From a list of integer vectors, which count from 1.
std::vector<Variables> as_column_sets(SEXP sets) {
  std::vector<Variables> columns(Rf_xlength(sets));
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const SEXP set = VECTOR_ELT(sets, static_cast<R_xlen_t>(k));
    for (R_xlen_t j = 0; j < Rf_xlength(set); ++j) columns[k].push_back(INTEGER_ELT(set, j) - 1);
  }
  return columns;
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

// Each of `sets` has a response, and then its predictors.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_regression_residuals(SEXP design, SEXP sets, const Rcpp::List& options) {
  const Table table = glue::as_table(design);
  return glue::with_processor(table, options, [&](Processor processor) {
    const std::vector<Variables> columns = as_column_sets(sets);
    Rcpp::NumericMatrix residuals = glue::new_matrix(table.rows, columns.size());
    double* const values = residuals.begin();
    share_problems(columns.size(), processor, [&](std::size_t k, Processor alone) {
      const Variables predictors(columns[k].begin() + 1, columns[k].end());
      const Matrix left = regressed_columns(table, predictors, {columns[k][0]}, alone);
      std::copy_n(left[predictors.size()], table.rows, values + k * table.rows);
    });
    return Rcpp::List::create(Named("value") = residuals);
  });
}

// `causes` and `further` are lists of matrices, one for each column of `responses`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_test_shapes(SEXP responses, SEXP causes, SEXP further, double freedom,
                            const Rcpp::List& options) {
  const Table table = glue::as_table(responses);
  return glue::with_processor(table, options, [&](Processor processor) {
    const Tables lines = glue::as_tables(causes);
    const Tables others = glue::as_tables(further);
    Rcpp::NumericMatrix residuals = glue::new_matrix(table.rows, table.columns);
    double* const values = residuals.begin();
    std::vector<ShapeTests> tests(table.columns);
    share_problems(table.columns, processor, [&](std::size_t k, Processor alone) {
      tests[k] = test_shapes({table.column(k), lines[k], others[k], freedom},
                             values + k * table.rows, alone);
    });
    std::vector<double> curvature;
    std::vector<double> spread;
    for (const ShapeTests& own : tests) {
      for (const TermTest& test : own.curvature) curvature.push_back(p_value_of_term(test));
      for (const TermTest& test : own.spread) spread.push_back(p_value_of_term(test));
    }
    return Rcpp::List::create(Named("curvature") = curvature, Named("spread") = spread,
                              Named("residuals") = residuals);
  });
}

// Each of `sets` has a cause, its effect, and then the columns to hold fixed. The result has a
// column for each, with the fields of a Reversal.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_test_reversals(SEXP design, SEXP sets, double least_left,
                               const Rcpp::List& options) {
  const Table table = glue::as_table(design);
  return glue::with_processor(table, options, [&](Processor processor) {
    const std::vector<Variables> columns = as_column_sets(sets);
    Rcpp::NumericMatrix tests = glue::new_matrix(4, columns.size());
    double* const values = tests.begin();
    share_problems(columns.size(), processor, [&](std::size_t k, Processor alone) {
      const Variables& set = columns[k];
      const Reversal test =
          test_reversal(table, {set[0], set[1]}, {set.begin() + 2, set.end()}, least_left, alone);
      const double fields[] = {test.log_ratio, test.score, test.cause_score, test.effect_score};
      std::copy_n(fields, 4, values + 4 * k);
    });
    return Rcpp::List::create(Named("value") = tests);
  });
}

// Of these `columns` of `values`, which are a table, or else its products.
// [[Rcpp::export(rng = false)]]
double core_collider_contrast(SEXP values, const std::vector<int>& columns, bool are_products) {
  const Table table = glue::as_table(values);
  const std::size_t count = columns.size();
  Monitor monitor = glue::as_monitor(R_NilValue);
  std::vector<double> products(count * count);
  for (std::size_t j = 0; j < count; ++j) {
    monitor.poll();
    const double* column = table.column(columns[j] - 1);
    for (std::size_t i = 0; i <= j; ++i) {
      products[j * count + i] = are_products
                                    ? column[columns[i] - 1]
                                    : std::transform_reduce(column, column + table.rows,
                                                            table.column(columns[i] - 1), 0.0);
    }
  }
  return collider_contrast(products, count);
}
