#include <algorithm>

#include "edges/adaptive_lasso.h"
#include "harness.h"
#include "subjects.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

// Compares the default path with one under `other` options, and returns the regressions tried.
int compare_paths(const LassoOptions& other) {
  Monitor silent;
  ThreadPool pool(1, silent);
  int regressions = 0;
  for (std::uint64_t seed = 0; seed < (runs_large_cases() ? 48 : 4); ++seed) {
    const Data data = simulate(seed % 3 ? 400 : 70, 50, static_cast<Graph>(seed % 4), seed);
    const CausalOrder order = order_on(subjects().front(), data);
    const Factor factor(order, pool);
    for (const Variable target : order.free) {
      in_case(text("seed ", seed, ", variable ", target));
      const Regression regression(factor, order, target, earlier_positions(order, target));
      const Equation usual = adaptive_lasso(regression, {}, data.rows, {}, find_kernels(""), [] {});
      const Equation expected =
          adaptive_lasso(regression, {}, data.rows, other, find_kernels(""), [] {});
      CHECK(usual.parents == expected.parents);
      for (std::size_t k = 0; k < usual.parents.size(); ++k) {
        CHECK_NEAR(usual.coefficients[k], expected.coefficients[k], 1e-9);
      }
      Positions sorted = usual.parents;
      std::sort(sorted.begin(), sorted.end());
      CHECK_NEAR(usual.rss, Regression(factor, order, target, sorted).rss(), 1e-10);
      ++regressions;
    }
  }
  return regressions;
}

}  // namespace

TEST(stopping_early_gives_the_knot_of_the_full_path) {
  LassoOptions full;
  full.shrink_margin = kUnbounded;
  CHECK(compare_paths(full) >= 200);
}

TEST(reflections_and_correlations_give_the_same_path) {
  LassoOptions reflecting;
  reflecting.largest_inflation = 0;
  CHECK(compare_paths(reflecting) >= 200);
}
