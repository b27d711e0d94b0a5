#include "cases.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness.h"
#include "random.h"
#include "reference.h"

namespace paralingam::testing {
namespace {

template <typename Value>
Data with_column(Data data, std::size_t column, Value value) {
  for (std::size_t row = 0; row < data.rows; ++row) data.column(column)[row] = value(data, row);
  return data;
}

Data heavy_tails(std::size_t n, std::size_t p, std::uint64_t seed) {
  Random random(seed);
  Data data(n, p);
  for (std::size_t k = 0; k < data.values.size(); ++k) {
    data.values[k] = random.cauchy() + (k >= n ? 0.3 * data.values[k - n] : 0);
  }
  return data;
}

// Every combination of three levels: all correlations and all scores are zero.
Data balanced_design(std::size_t p) {
  Data data(static_cast<std::size_t>(std::pow(3, p)), p);
  for (std::size_t row = 0; row < data.rows; ++row) {
    for (std::size_t k = 0, rest = row; k < p; ++k, rest /= 3) {
      data.column(k)[row] = 0.1 * std::pow(rest % 3, 1 + k);
    }
  }
  return data;
}

// Each row comes again with its columns rotated, so all scores are equal until `nudge` parts them.
Data near_tie(std::size_t n, double nudge, std::uint64_t seed) {
  const Data base = simulate(n, 3, Graph::kDense, seed);
  Data data(3 * n, 3);
  for (std::size_t k = 0; k < 3; ++k) {
    for (std::size_t row = 0; row < data.rows; ++row) {
      data.column(k)[row] = base.table().column((k + row / n) % 3)[row % n];
    }
  }
  data.column(seed % 3)[0] += nudge;
  return data;
}

Data nearly_equal_columns(std::size_t n, double gap, std::uint64_t seed) {
  return with_column(simulate(n, 4, Graph::kSparse, seed), 1, [=](Data& data, std::size_t row) {
    return data.column(3)[row] + gap * data.column(1)[row];
  });
}

Data dependent_columns(std::size_t n) {
  Data data = with_column(simulate(n, 6, Graph::kSparse, 9), 0, [](Data& d, std::size_t row) {
    return d.column(2)[row] - 3 * d.column(5)[row];
  });
  return with_column(data, 3, [](Data& d, std::size_t row) { return -2 * d.column(1)[row]; });
}

Data one_outlier(std::size_t n) {
  Data data = simulate(n, 3, Graph::kSparse, 4);
  data.column(1)[0] = 1e6;
  return data;
}

Data two_valued(std::size_t n) {
  return with_column(simulate(n, 3, Graph::kSparse, 5), 2,
                     [](Data& data, std::size_t row) { return data.column(2)[row] > 0.7; });
}

}  // namespace

Data fluxes(std::size_t n, std::size_t p, double rounding, double tolerance, std::uint64_t seed) {
  Random random(seed);
  const auto weight = [&] {
    const double size = random.below(4) == 0 ? 1e-3 : 1;
    const double sign = random.sign();
    return size * sign * random.uniform(0.5, 1.5);
  };
  const std::size_t free = (p + 2) / 3;
  Data exact = simulate(n, free, static_cast<Graph>(seed % 3), seed);
  exact.values.resize(n * p);
  for (std::size_t k = free; k < p; ++k) {
    const double* x = exact.column(random.below(k));
    const double* y = exact.column(random.below(k));
    const double a = weight();
    const double b = random.below(2) == 0 ? 0 : weight();
    for (std::size_t row = 0; row < n; ++row) exact.column(k)[row] = a * x[row] + b * y[row];
  }
  Variables sources(p);
  std::iota(sources.begin(), sources.end(), 0);
  random.shuffle(sources);
  Data data(n, 0);
  data.tolerance = tolerance;
  for (const Variable source : sources) {
    Column x(exact.column(source), exact.column(source) + n);
    for (double& value : x) value += rounding * random.uniform(-1, 1);
    if (Column copy = x; standardise(copy) <= 2 * tolerance) continue;
    data.values.insert(data.values.end(), x.begin(), x.end());
    ++data.columns;
  }
  return data;
}

std::vector<Case> large_cases() {
  std::vector<Case> cases;
  for (std::uint64_t seed = 1; seed <= 24; ++seed) {
    cases.push_back({text("seed ", seed), simulate(40 + 53 * seed, 2 + seed * 7 % 19,
                                                   static_cast<Graph>(seed % 4), seed)});
    cases.push_back({text("near tie ", seed), near_tie(200, std::pow(0.4, seed), seed)});
  }
  cases.push_back({"the literal generator", simulate(300, 100, Graph::kSparse, 1, false)});
  cases.push_back({"the literal generator, dense", simulate(200, 100, Graph::kDense, 2, false)});
  cases.push_back({"many exogenous", simulate(6000, 30, Graph::kRandom, 3)});
  cases.push_back({"cosh would overflow", one_outlier(600000)});
  cases.push_back({"wide heavy tails", heavy_tails(1001, 20, 6)});
  cases.push_back({"large balanced design", balanced_design(7)});
  return cases;
}

std::vector<Case> small_cases() {
  return {{"one column", simulate(9, 1, Graph::kSparse, 1)},
          {"two columns, five rows", simulate(5, 2, Graph::kSparse, 1)},
          {"rows just past two segments", simulate(2051, 3, Graph::kSparse, 2)},
          {"sparse", simulate(129, 7, Graph::kSparse, 3)},
          {"barely correlated", simulate(900, 4, Graph::kIndependentGaussian, 8)},
          {"Gaussian", simulate(63, 5, Graph::kIndependentGaussian, 4)},
          {"heavy tails", heavy_tails(257, 4, 5)},
          {"two-valued", two_valued(130)},
          {"outlier", one_outlier(500)},
          {"balanced design", balanced_design(4)},
          {"tie", near_tie(50, 0, 1)},
          {"near tie", near_tie(50, 1e-4, 2)},
          {"correlation within 1e-12 of 1", nearly_equal_columns(200, 1e-6, 6)},
          {"correlation within 1e-4 of 1", nearly_equal_columns(200, 1e-2, 7)},
          {"dependent columns", dependent_columns(100)}};
}

}  // namespace paralingam::testing
