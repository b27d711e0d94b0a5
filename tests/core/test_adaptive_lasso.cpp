#include <algorithm>
#include <numeric>
#include <random>

#include "edges/adaptive_lasso.h"
#include "edges/reflected_set.h"
#include "fit/known_order.h"
#include "harness.h"
#include "subjects.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

// Compares the default path with one under `other` options, and returns the regressions tried.
int compare_paths(const LassoOptions& other) {
  Monitor silent;
  ThreadPool pool(1, silent);
  const Kernels& kernels = find_kernels("");
  int regressions = 0;
  for (std::uint64_t seed = 0; seed < (runs_large_cases() ? 48 : 4); ++seed) {
    const Data data = simulate(seed % 3 ? 400 : 70, 50, static_cast<Graph>(seed % 4), seed);
    const CausalOrder order = order_on(subjects().front(), data);
    const Factor factor(order, kernels, pool);
    AdaptiveLasso usual_lasso(data.rows, {}, kernels);
    AdaptiveLasso other_lasso(data.rows, other, kernels);
    for (const Variable target : order.free) {
      in_case(text("seed ", seed, ", variable ", target));
      const Regression regression(factor, order, target, earlier_positions(order, target));
      const Equation usual = usual_lasso.fit(regression, {});
      const Equation expected = other_lasso.fit(regression, {});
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

// The columns' own order is not the causal one, so the paths are long and members often leave.
CausalOrder listed_order(const Data& data, ThreadPool& pool) {
  Variables columns(data.columns);
  std::iota(columns.begin(), columns.end(), 0);
  return regress_in_order(data.table(), columns, find_kernels(""), pool);
}

// What an active set must hold, solved from nothing.
void check_against_normal_equations(const ActiveSet& active, const Regression& regression,
                                    const std::vector<double>& signed_weights) {
  const Eigen::MatrixXd all = regression.triangle();
  Eigen::MatrixXd chosen(all.rows(), active.size());
  for (Index k = 0; k < active.size(); ++k) chosen.col(k) = all.col(active.members()[k]);
  const Eigen::LLT<Eigen::MatrixXd> gram(chosen.transpose() * chosen);
  const Eigen::VectorXd coefficients = gram.solve(chosen.transpose() * regression.response());
  const Eigen::VectorXd shrinkage =
      gram.solve(Eigen::VectorXd(Eigen::VectorXd::Map(signed_weights.data(), active.size())));
  const Eigen::VectorXd residual = regression.response() - chosen * coefficients;
  const Eigen::VectorXd drift = chosen * shrinkage;
  for (Index k = 0; k < active.size(); ++k) {
    CHECK_NEAR(active.coefficient(k), coefficients(k), 1e-10);
    CHECK_NEAR(active.shrinkage(k), shrinkage(k), 1e-9);
  }
  for (Index k = 0; k < regression.size(); ++k) {
    CHECK_NEAR(active.products()[k], all.col(k).dot(residual), 1e-10);
    CHECK_NEAR(active.product_slopes()[k], all.col(k).dot(drift), 1e-9);
  }
  CHECK_NEAR(active.rss_at(0.1), regression.rss() + (residual + 0.1 * drift).squaredNorm(), 1e-9);
}

// Adds all the predictors, with removals between. So many of the entries are as forecast.
void walk_at_random(ActiveSet& active, const Regression& regression, double share_forecast) {
  std::mt19937_64 random(3);
  std::uniform_real_distribution<double> uniform(0.1, 1);
  std::vector<double> lambdas(regression.size());
  for (double& lambda : lambdas) lambda = uniform(random);
  std::vector<double> signed_weights;
  for (int step = 1; active.size() < regression.size(); ++step) {
    if (step % 5 == 0) {
      const auto member = static_cast<Index>(random() % active.size());
      lambdas[active.members()[member]] = uniform(random);
      signed_weights.erase(signed_weights.begin() + member);
      active.remove(member);
    } else {
      Index entrant = std::max_element(lambdas.begin(), lambdas.end()) - lambdas.begin();
      if (uniform(random) > share_forecast) {
        entrant = static_cast<Index>(random() % lambdas.size());
        while (lambdas[entrant] == 0) entrant = (entrant + 1) % regression.size();
      }
      signed_weights.push_back(uniform(random) - 0.5);
      active.add(entrant, signed_weights.back(), {lambdas.data(), regression.size()});
      lambdas[entrant] = 0;
    }
    if (step % 64 == 0) check_against_normal_equations(active, regression, signed_weights);
  }
  check_against_normal_equations(active, regression, signed_weights);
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

TEST(the_factor_has_its_inverse_and_products_at_any_size) {
  Monitor silent;
  ThreadPool pool(2, silent);
  for (const Index size : {1, 8, 31, 32, 33, 75}) {
    const CausalOrder order = listed_order(simulate(200, size, Graph::kSparse, 2), pool);
    for (const Kernels* kernels : supported_kernels()) {
      in_case(text(size, " variables, ", kernels->name));
      const Factor factor(order, *kernels, pool);
      const Eigen::MatrixXd triangle = factor.triangle.topRows(size);
      const Eigen::MatrixXd inverse = factor.inverse.topRows(size);
      CHECK_NEAR((triangle * inverse - Eigen::MatrixXd::Identity(size, size)).norm(), 0, 1e-12);
      CHECK_NEAR((triangle.transpose() * triangle - factor.correlations).norm(), 0, 1e-12);
      CHECK_NEAR(factor.inflation(size - 1), inverse.squaredNorm(), 1e-10);
    }
  }
}

TEST(active_sets_solve_the_normal_equations_whatever_the_forecast) {
  Monitor silent;
  ThreadPool pool(1, silent);
  const CausalOrder order = listed_order(simulate(400, 132, Graph::kSparse, 2), pool);
  const Factor factor(order, find_kernels(""), pool);
  const Variable target = order.free.back();
  const Regression full(factor, order, target, earlier_positions(order, target));
  Positions some;
  for (Index k = 0; k < full.size(); ++k) {
    if (k % 4 != 1) some.push_back(k);
  }
  const Regression with_bans(factor, order, target, some);
  for (const Kernels* kernels : supported_kernels()) {
    in_case(kernels->name);
    CholeskySet active(*kernels);
    active.start(with_bans);
    walk_at_random(active, with_bans, 0.3);
    active.start(full);
    walk_at_random(active, full, 0.95);
  }
  in_case("reflections");
  ReflectedSet reflected(with_bans, find_kernels(""));
  walk_at_random(reflected, with_bans, 1);
}

TEST(long_paths_are_the_same_at_every_simd_level_and_after_any_other) {
  Monitor silent;
  ThreadPool pool(1, silent);
  const Data data = simulate(3000, 150, Graph::kDense, 4);
  const CausalOrder order = listed_order(data, pool);
  const Factor factor(order, find_kernels(""), pool);
  LassoOptions reflecting;
  reflecting.penalty = 0.3;
  reflecting.largest_inflation = 0;
  std::vector<Index> many(60);
  std::iota(many.begin(), many.end(), 20);
  for (const std::vector<Index>& required : {std::vector<Index>{}, many}) {
    const Regression earlier(factor, order, 120, earlier_positions(order, 120));
    const Regression regression(factor, order, 149, earlier_positions(order, 149));
    const Equation expected =
        AdaptiveLasso(data.rows, reflecting, find_kernels("")).fit(regression, required);
    CHECK(expected.parents.size() > 64);
    for (const Kernels* kernels : supported_kernels()) {
      in_case(text(required.size(), " required, ", kernels->name));
      AdaptiveLasso lasso(data.rows, {reflecting.penalty}, *kernels);
      const Equation first = lasso.fit(regression, required);
      CHECK(first.parents == expected.parents);
      for (std::size_t k = 0; k < first.parents.size(); ++k) {
        CHECK_NEAR(first.coefficients[k], expected.coefficients[k], 1e-10);
      }
      lasso.fit(earlier, {});
      CHECK(lasso.fit(regression, required).coefficients == first.coefficients);
    }
  }
}

TEST(the_first_of_tied_entrants_is_found) {
  constexpr std::size_t kCount = 3 * kProductStep;
  for (const Kernels* kernels : supported_kernels()) {
    for (std::size_t first = 2; first < kCount; ++first) {
      in_case(text(kernels->name, ", place ", first));
      std::vector<double> products(kCount, 1), slopes(kCount, 0), weights(kCount, 2);
      std::fill(products.begin() + first, products.end(), -3);
      std::fill(slopes.begin() + first, slopes.end(), 1);
      // One cannot enter, and the other falls away faster than its bound.
      weights[0] = kUnbounded;
      slopes[1] = 2;
      std::vector<double> lambdas(kCount);
      CHECK(kernels->find_entry(products.data(), slopes.data(), weights.data(), kCount,
                                lambdas.data()) == first);
      for (std::size_t k = 0; k < kCount; ++k)
        CHECK(lambdas[k] == (k < 2 ? 0 : k < first ? 0.5 : 1));
    }
  }
}

TEST(the_factor_looks_for_interrupts_within_its_panels) {
  Monitor silent;
  ThreadPool quiet(1, silent);
  const CausalOrder order = listed_order(simulate(300, 256, Graph::kRandom, 2), quiet);
  int looks = 0;
  Monitor counting([&](Stage /*stage*/, double /*fraction_done*/) { ++looks; }, {});
  ThreadPool pool(1, counting);
  const Factor factor(order, find_kernels(""), pool);
  CHECK(looks > 8 * 7);
}
