// What every back end must do.
#include <algorithm>
#include <array>
#include <numeric>

#include "cases.h"
#include "harness.h"
#include "order/residuals.h"
#include "reference.h"
#include "subjects.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

constexpr SearchKind kSearches[] = {SearchKind::kBestFirst, SearchKind::kThreshold,
                                    SearchKind::kExhaustive};

Variables all_of(const Data& data) {
  Variables all(data.columns);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::vector<Pair> pairs_among(const Variables& variables) {
  std::vector<Pair> pairs;
  for (std::size_t a = 0; a < std::min<std::size_t>(variables.size(), 12); ++a) {
    for (std::size_t b = 0; b < a; ++b) pairs.push_back({variables[a], variables[b]});
  }
  return pairs;
}

template <typename Check>
void on_each_subject(const std::string& name, const Data& data, Check check) {
  for (const Subject& subject : subjects()) {
    in_case(text(name, " on ", subject.name));
    subject.with_backend(data.table(), check);
  }
}

void check_every_search(const std::vector<Case>& cases) {
  for (const auto& [name, data] : cases) {
    const Variables expected = reference_order(data);
    for (const Subject& subject : subjects()) {
      for (const SearchKind search : kSearches) {
        in_case(text(name, " on ", subject.name, ", search ", static_cast<int>(search)));
        CHECK(order_on(subject, data, search).order == expected);
      }
    }
  }
}

}  // namespace

// tools/gpu-check runs this one under compute-sanitizer.
TEST(small_hard_cases_get_the_reference_order) { check_every_search(small_cases()); }

TEST(large_hard_cases_get_the_reference_order) {
  check_every_search(runs_large_cases()
                         ? large_cases()
                         : std::vector<Case>{{"wide", simulate(300, 20, Graph::kRandom, 1)}});
}

// The best-first search has many paths, and a small table shows a wrong one only now and then.
TEST(best_first_agrees_with_the_exhaustive_search_on_many_tables) {
  for (std::uint64_t seed = 1; seed <= (runs_large_cases() ? 400 : 4); ++seed) {
    const Data data = simulate(300, 4 + seed % 13, static_cast<Graph>(seed % 3), seed);
    for (const Subject& subject : subjects()) {
      in_case(text("seed ", seed, " on ", subject.name));
      CHECK(order_on(subject, data).order ==
            order_on(subject, data, SearchKind::kExhaustive).order);
    }
  }
}

TEST(multiples_and_tolerances_get_the_reference_order) {
  const std::pair<double, double> roundings_and_tolerances[] = {
      {1e-12, 1e-9}, {1e-6, 1e-4}, {0, 0}, {1e-3, 1e-2}, {1e-8, 1e-6}, {1e-7, 0}, {1e-3, 1e-3}};
  const bool is_large = runs_large_cases();
  std::vector<Case> cases;
  for (std::uint64_t seed = 0; seed < (is_large ? 28 : 2); ++seed) {
    const auto [rounding, tolerance] = roundings_and_tolerances[seed % 7];
    cases.push_back({text("fluxes ", seed), fluxes(is_large ? 200 : 60, is_large ? 12 + seed : 8,
                                                   rounding, tolerance, seed)});
  }
  check_every_search(cases);
  Data trusting = cases[1].data;
  trusting.tolerance = 0;
  CHECK(reference_order(trusting) != reference_order(cases[1].data));
}

// The rounding takes sets of multiples from those that are exact to those that are barely sets.
TEST(best_first_agrees_with_the_exhaustive_search_on_many_tables_of_fluxes) {
  const Subject subject = subjects().back();
  for (std::uint64_t seed = 0; seed < (runs_large_cases() ? 360 : 2); ++seed) {
    const double rounding = std::pow(10.0, -14.0 + static_cast<double>(seed % 11));
    const double tolerance = rounding * std::array{0.0, 1e3, 10.0, 0.7}[seed % 4];
    const Data data = runs_large_cases() ? fluxes(150, 10 + seed % 61, rounding, tolerance, seed)
                                         : fluxes(50, 7, rounding, tolerance, seed);
    const std::size_t p = data.columns;
    std::vector<std::uint8_t> flags(p * p, 0);
    for (std::size_t k = 1; k < p && seed % 5 == 0; k += 2)
      flags[(k - 1) * p + k] = Prior::kPrecedes;
    in_case(text("seed ", seed));
    const CausalOrder order = order_on(subject, data, SearchKind::kBestFirst, {flags.data(), p});
    const CausalOrder all = order_on(subject, data, SearchKind::kExhaustive, {flags.data(), p});
    CHECK(order.order == all.order && order.loadings == all.loadings);
  }
}

TEST(screens_stay_within_their_bounds_and_settling_is_exact) {
  double closest = 0;
  std::vector<Case> cases = runs_large_cases() ? large_cases() : std::vector<Case>();
  for (const Case& hard : small_cases()) cases.push_back(hard);
  for (const Case& hard : cases) {
    const std::vector<Column> x = standardised_columns(hard.data);
    const std::vector<Pair> pairs = pairs_among(all_of(hard.data));
    std::vector<double> expected;
    for (const auto& [i, j] : pairs) expected.push_back(reference_statistic(x[i], x[j]));
    on_each_subject(hard.name, hard.data, [&](Backend& backend) {
      Residuals residuals(backend, hard.data.rows);
      std::vector<Estimate> screened;
      backend.screen(pairs, screened);
      const std::vector<double> settled = residuals.settle(pairs);
      for (std::size_t k = 0; k < pairs.size(); ++k) {
        const double c = correlation(x[pairs[k].first], x[pairs[k].second]);
        CHECK_NEAR(settled[k], expected[k], 2e-12 / std::sqrt(std::max(1 - c * c, 1e-16)));
        CHECK_NEAR(screened[k].value, expected[k], screened[k].error);
        if (std::fabs(c) < 0.9) CHECK(screened[k].error < 5e-4);
        if (std::fabs(c) < 0.01 && hard.name == "many exogenous") CHECK(screened[k].error < 2e-6);
        closest = std::max(closest, std::fabs(screened[k].value - expected[k]) / screened[k].error);
      }
    });
  }
  std::printf("  the largest float32 error was %.2f of its bound\n", closest);
  // A bound far too wide would be safe, and would send everything to double precision.
  CHECK(closest > 0.01);
}

// A back end may put off regressing out, so this goes on for more roots than it would put off. It
// may neglect columns that are not screened, so the pairs change now and then.
TEST(screens_and_settling_hold_after_each_root) {
  const std::size_t p = runs_large_cases() ? 56 : 5;
  const auto watched_pairs = [](Variables variables) {
    const std::size_t first = variables.size() / 7 * 13 % variables.size();
    std::rotate(variables.begin(), variables.begin() + first, variables.end());
    return pairs_among(variables);
  };
  for (const Graph graph : {Graph::kRandom, Graph::kDense}) {
    const Data data = simulate(runs_large_cases() ? 1500 : 130, p, graph, 17);
    // The roots come in the table's order, so children often come before their parents.
    std::vector<Column> x = standardised_columns(data);
    std::vector<std::vector<double>> expected(p);
    Variables remaining = all_of(data);
    for (Variable root = p - 1; root > 1; --root) {
      remaining.pop_back();
      for (const Variable variable : remaining) {
        x[variable] = residual(x[variable], x[root]);
        standardise(x[variable]);
      }
      for (const auto& [i, j] : watched_pairs(remaining)) {
        expected[root].push_back(reference_statistic(x[i], x[j]));
      }
    }
    on_each_subject(text("graph ", static_cast<int>(graph)), data, [&](Backend& backend) {
      Residuals residuals(backend, data.rows);
      remaining = all_of(data);
      for (Variable root = p - 1; root > 1; --root) {
        remaining.pop_back();
        residuals.regress_out(root, remaining);
        const std::vector<Pair> pairs = watched_pairs(remaining);
        std::vector<Estimate> screened;
        backend.screen(pairs, screened);
        const std::vector<double> settled = residuals.settle(pairs);
        for (std::size_t k = 0; k < pairs.size(); ++k) {
          CHECK_NEAR(settled[k], expected[root][k], 1e-11);
          CHECK_NEAR(screened[k].value, expected[root][k], screened[k].error);
          CHECK(screened[k].error < 1e-3);
        }
      }
    });
  }
}

TEST(updated_correlations_stay_within_their_tolerance) {
  // Unguarded, the update is off by more than 1e-2 on the larger table.
  const Data data = runs_large_cases() ? simulate(400, 200, Graph::kSparse, 1, false)
                                       : simulate(60, 34, Graph::kDense, 1, false);
  const std::size_t steps = runs_large_cases() ? 190 : 3;
  on_each_subject("the literal generator", data, [&](Backend& backend) {
    Residuals residuals(backend, data.rows);
    std::vector<Column> x = standardised_columns(data);
    Variables remaining = all_of(data);
    for (std::size_t step = 0; step < steps && remaining.size() > 1; ++step) {
      const Variable root = remaining.back();
      remaining.pop_back();
      residuals.regress_out(root, remaining);
      remaining.erase(std::remove_if(remaining.begin(), remaining.end(),
                                     [&](Variable v) { return residuals.share(v) < 1e-6; }),
                      remaining.end());
      for (const Variable variable : remaining) {
        x[variable] = residual(x[variable], x[root]);
        standardise(x[variable]);
      }
      const Correlations updated = backend.correlations();
      for (std::size_t a = 1; a < remaining.size(); ++a) {
        const Variable i = remaining[a], j = remaining[a / 2];
        CHECK_NEAR(updated(i, j), correlation(x[i], x[j]), correlation_tolerance(data.rows));
      }
    }
  });
}

TEST(loadings_reproduce_the_correlations_and_shapes_the_residuals) {
  const Data data = simulate(1100, runs_large_cases() ? 56 : 4, Graph::kSparse, 11);
  for (const Subject& subject : subjects()) {
    in_case(subject.name);
    const CausalOrder order = order_on(subject, data);
    std::vector<Column> x = standardised_columns(data);
    const std::vector<Column> original = x;
    for (std::size_t k = 0; k < order.free.size(); ++k) {
      const Column& own = x[order.free[k]];
      Column squares = own;
      for (double& value : squares) value *= value;
      CHECK_NEAR(order.shapes[order.free[k]].skewness, correlation(squares, own), 1e-12);
      CHECK_NEAR(order.shapes[order.free[k]].kurtosis, correlation(squares, squares), 1e-12);
      CHECK_NEAR(order.share[order.free[k]], correlation(original[order.free[k]], own), 1e-13);
      for (std::size_t later = k + 1; later < order.free.size(); ++later) {
        const Variable variable = order.free[later];
        CHECK_NEAR(order.loadings[variable][k], correlation(original[variable], own), 1e-13);
        x[variable] = residual(x[variable], own);
        standardise(x[variable]);
      }
    }
  }
}

TEST(units_and_offsets_leave_the_order) {
  const Data clean = simulate(150, 5, Graph::kSparse, 12);
  Data odd = clean;
  const double factors[] = {1e-170, 1e160, -1e307 / 20, 1e-310, 1};
  for (std::size_t k = 0; k < odd.values.size(); ++k) odd.values[k] *= factors[k / odd.rows];
  for (std::size_t row = 0; row < odd.rows; ++row) odd.column(4)[row] += 1e9;
  for (const Subject& subject : subjects()) {
    in_case(subject.name);
    const CausalOrder expected = order_on(subject, clean);
    const CausalOrder order = order_on(subject, odd);
    CHECK(order.order == expected.order);
    for (std::size_t k = 0; k < 4; ++k) {
      CHECK_NEAR(order.units[k].mean / factors[k], expected.units[k].mean, 1e-12);
      CHECK_NEAR(order.units[k].deviation / std::fabs(factors[k]), expected.units[k].deviation,
                 1e-12);
    }
    CHECK_NEAR(order.units[4].mean, 1e9 + expected.units[4].mean, 1e-6);
  }
}

TEST(runs_repeat_bit_for_bit) {
  const Data data = runs_large_cases() ? simulate(5000, 60, Graph::kRandom, 13)
                                       : simulate(1030, 4, Graph::kRandom, 13);
  for (const Subject& subject : subjects()) {
    in_case(subject.name);
    const CausalOrder first = order_on(subject, data);
    const CausalOrder again = order_on(subject, data, SearchKind::kThreshold);
    CHECK(first.order == again.order && first.loadings == again.loadings);
  }
}

TEST(only_variables_that_wait_for_none_can_be_the_root) {
  const Data data = simulate(200, 6, Graph::kSparse, 14);
  const Variables unconstrained = reference_order(data);
  std::vector<std::uint8_t> flags(36, 0);
  flags[unconstrained[1] * 6 + unconstrained[4]] = Prior::kPrecedes;
  for (const Subject& subject : subjects()) {
    const Variables expected =
        order_on(subject, data, SearchKind::kExhaustive, {flags.data(), 6}).order;
    const auto place = [&](Variable v) { return std::find(expected.begin(), expected.end(), v); };
    CHECK(expected[0] == unconstrained[0]);
    CHECK(place(unconstrained[4]) < place(unconstrained[1]));
    for (const SearchKind search : kSearches) {
      in_case(text(subject.name, ", search ", static_cast<int>(search)));
      CHECK(order_on(subject, data, search, {flags.data(), 6}).order == expected);
    }
  }
}

TEST(groups_share_the_order_of_their_weighted_scores) {
  const std::vector<Data> groups = {simulate(200, 6, Graph::kSparse, 15),
                                    simulate(70, 6, Graph::kDense, 16)};
  const Variables expected = reference_order(groups);
  CHECK(expected != reference_order(groups[0]) && expected != reference_order(groups[1]));
  for (const Subject& subject : subjects()) {
    for (const SearchKind search : kSearches) {
      in_case(text(subject.name, ", search ", static_cast<int>(search)));
      subject.with_backend(groups[0].table(), [&](Backend& first) {
        subject.with_backend(groups[1].table(), [&](Backend& second) {
          Monitor silent;
          CHECK(find_shared_order({{first, 200}, {second, 70}}, search, {}, silent)[1].order ==
                expected);
        });
      });
    }
  }
}
