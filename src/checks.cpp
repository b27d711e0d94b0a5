#include "checks/dependence_test.h"
#include "glue.h"

using glue::field_of;
using Rcpp::Named;
using namespace paralingam;

// [[Rcpp::export(rng = false)]]
Rcpp::List core_test_dependence(SEXP residuals, const Rcpp::IntegerVector& first,
                                const Rcpp::IntegerVector& second, const std::string& simd,
                                int threads) {
  return glue::catching_failures([&] {
    const Table table = glue::as_table(residuals);
    Monitor monitor = glue::as_monitor(R_NilValue);
    ThreadPool pool(threads_worth_starting({table}, threads), monitor);
    std::vector<Pair> pairs;
    pairs.reserve(first.size());
    for (R_xlen_t k = 0; k < first.size(); ++k) {
      pairs.push_back({static_cast<Variable>(first[k] - 1), static_cast<Variable>(second[k] - 1)});
    }
    const std::vector<DependenceTest> tests =
        test_dependence(table, pairs, find_kernels(simd), pool);
    return Rcpp::List::create(
        Named("statistic") = field_of(tests, &DependenceTest::statistic),
        Named("squared_strength") = field_of(tests, &DependenceTest::squared_strength),
        Named("mean") = field_of(tests, &DependenceTest::mean),
        Named("variance") = field_of(tests, &DependenceTest::variance),
        Named("third_cumulant") = field_of(tests, &DependenceTest::third_cumulant));
  });
}
