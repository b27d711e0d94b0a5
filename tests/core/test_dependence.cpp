#include <random>

#include "checks/noise.h"
#include "harness.h"
#include "rcd/ancestors.h"
#include "simulate.h"

using namespace paralingam;
using namespace paralingam::testing;
using rcd::bit;
using rcd::Mask;

namespace {

Data uniform_noise(std::size_t rows, std::size_t columns) {
  Data data(rows, columns);
  std::mt19937_64 generator(1);
  for (double& value : data.values) value = static_cast<double>(generator() >> 11) * 0x1p-53;
  return data;
}

void add_column(Data& data, std::size_t from, std::size_t to) {
  for (std::size_t row = 0; row < data.rows; ++row) data.column(to)[row] += data.column(from)[row];
}

Data standardized(Data data) {
  for (std::size_t j = 0; j < data.columns; ++j) {
    Eigen::Map<Eigen::ArrayXd> column(data.column(j), data.rows);
    column -= column.mean();
    column /= std::sqrt(column.square().mean());
  }
  return data;
}

// Wilson and Hilferty's approximation.
double p_value(const DependenceTest& test) {
  const double variance = 2 / (9 * test.freedom);
  const double z = std::cbrt(test.statistic / test.freedom) - 1 + variance;
  return std::erfc(z / std::sqrt(2 * variance)) / 2;
}

// 0 -> 1 -> 2 and 3 -> 2. The last column is a cause of 4 and 5, and is hidden.
Data table_with_hidden_cause() {
  Data data = uniform_noise(3001, 7);
  for (const Pair edge : {Pair{0, 1}, Pair{1, 2}, Pair{3, 2}, Pair{6, 4}, Pair{6, 5}}) {
    add_column(data, edge.first, edge.second);
  }
  data.columns = 6;
  return standardized(data);
}

std::vector<DependenceTest> tests_of(const Data& data, const std::vector<Pair>& pairs,
                                     std::size_t threads = 1,
                                     const Kernels& kernels = find_kernels("")) {
  Monitor monitor;
  ThreadPool pool(threads, monitor);
  const CovariateBasis none({nullptr, data.rows, 0}, pool);
  return test_regressions(data.table(), pairs, {none, kernels, pool});
}

rcd::Ancestry ancestry_of(const Data& data, const Prior& prior, std::size_t threads,
                          const Kernels& kernels = find_kernels(""), Monitor monitor = {}) {
  ThreadPool pool(threads, monitor);
  const CovariateBasis none({nullptr, data.rows, 0}, pool);
  rcd::SetTester tester(data.table(), p_value, {none, kernels, pool});
  const double critical = 11.0 / static_cast<double>(data.rows);
  const rcd::Levels levels = {0.01, std::vector<double>(data.columns, critical), critical};
  return rcd::find_ancestors(data.columns, prior, levels, tester);
}

// The features of all rows at once, by the definition.
Eigen::MatrixXd plain_features(const Data& data, Variable column, PairSide side,
                               const CovariateBasis& covariates) {
  Eigen::ArrayXd z = Eigen::Map<const Eigen::ArrayXd>(data.table().column(column), data.rows);
  z -= z.mean();
  z /= std::sqrt(z.square().mean());
  const double excess = (z.pow(4).mean() - 3) / (4 * std::sqrt(static_cast<double>(data.rows)));
  const Eigen::ArrayXd weights = (-std::clamp(excess, 0.0, 0.125) * z.square()).exp().max(1e-4);
  const Eigen::ArrayXd centred = z - (weights * z).sum() / weights.sum();
  Eigen::MatrixXd features(data.rows, kWaves);
  for (std::size_t k = 0; k < kWaves; ++k) {
    const double frequency = kWaveFrequencies[k / 2];
    Eigen::ArrayXd wave = z.unaryExpr([&](double value) {
      return k % 2 == 0 ? std::cos(frequency * value) : std::sin(frequency * value);
    });
    if (side == PairSide::kLater) {
      wave -= wave.mean();
    } else {
      const double slope = (weights * centred * wave).sum() / (weights * centred.square()).sum();
      wave = weights * (wave - (weights * wave).sum() / weights.sum() - slope * centred);
      for (Eigen::Index j = 0; j < covariates.columns().cols(); ++j) {
        wave -=
            covariates.columns().col(j).dot(wave.matrix()) * covariates.columns().col(j).array();
      }
    }
    features.col(k) = std::exp(-0.08 * frequency * frequency) * wave;
  }
  return features;
}

Traces plain_traces(const Eigen::MatrixXd& f) {
  const Eigen::MatrixXd a = f.transpose().lazyProduct(f) / f.rows();
  const Eigen::ArrayXd squares = f.rowwise().squaredNorm();
  const Eigen::ArrayXd forms = f.lazyProduct(a).cwiseProduct(f).rowwise().sum();
  const double second = a.squaredNorm();
  const double third = a.lazyProduct(a).cwiseProduct(a).sum();
  return {a.trace(), second, third, squares.square().mean() - a.trace() * a.trace() - 2 * second,
          (squares * forms).mean() - a.trace() * second - 2 * third};
}

DependenceTest plain_test(const Data& data, Pair pair, const CovariateBasis& covariates) {
  const Eigen::MatrixXd earlier = plain_features(data, pair.first, PairSide::kEarlier, covariates);
  const Eigen::MatrixXd later = plain_features(data, pair.second, PairSide::kLater, covariates);
  const Traces f = plain_traces(earlier);
  const Traces g = plain_traces(later);
  const auto n = static_cast<double>(data.rows);
  const double raw = earlier.transpose().lazyProduct(later).squaredNorm() / n;
  const double variance = 2 * f.second * g.second + std::max(0.0, f.excess * g.excess) / n;
  const double skew =
      8 * f.third * g.third + std::max(0.0, 12 * f.weighted_excess * g.weighted_excess) / n;
  const double freedom = 8 * std::pow(variance, 3) / (skew * skew);
  const double z = (raw - f.first * g.first * n / (n - 1)) / std::sqrt(variance);
  return {std::max(0.0, freedom + z * std::sqrt(2 * freedom)), freedom,
          raw / n / std::sqrt(f.second * g.second)};
}

// Every other column has a heavy tail, and none is standardised.
Data mixed_noise(std::size_t rows, std::size_t columns) {
  Data data = uniform_noise(rows, columns);
  for (std::size_t j = 0; j < columns; j += 2) {
    for (std::size_t row = 0; row < rows; ++row) {
      data.column(j)[row] = std::pow(data.column(j)[row], -0.4);
    }
  }
  return data;
}

void check_against_plain_tests(const Data& data, const std::vector<Pair>& pairs, Table covariates) {
  Monitor monitor;
  ThreadPool alone(1, monitor);
  ThreadPool shared(3, monitor);
  const CovariateBasis basis(covariates, alone);
  std::vector<DependenceTest> expected;
  expected.reserve(pairs.size());
  for (const Pair pair : pairs) expected.push_back(plain_test(data, pair, basis));
  for (const Kernels* kernels : supported_kernels()) {
    in_case(kernels->name);
    const TestContext context = {basis, *kernels, alone};
    const auto tests = test_dependence(data.table(), pairs, context);
    const auto threaded = test_dependence(data.table(), pairs, {basis, *kernels, shared});
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      CHECK_NEAR(tests[k].statistic, expected[k].statistic, 1e-8);
      CHECK_NEAR(tests[k].freedom, expected[k].freedom, 1e-8);
      CHECK_NEAR(tests[k].squared_strength, expected[k].squared_strength, 1e-12);
      CHECK(threaded[k].statistic == tests[k].statistic);
    }
    const auto kept = [&](Variable column, PairSide side) {
      return ResidualFeatures(scaled_column(data.table().column(column), data.rows), side, context);
    };
    const DependenceTest first = kept(pairs[0].first, PairSide::kEarlier)
                                     .test_against(kept(pairs[0].second, PairSide::kLater));
    CHECK_NEAR(first.statistic, expected[0].statistic, 1e-8);
  }
}

}  // namespace

TEST(pairs_in_many_blocks_get_the_plain_test) {
  const Data data = mixed_noise(53, 70);
  std::vector<Pair> pairs;
  for (Variable k = 0; k < 200; ++k) pairs.push_back({k % 70, (k % 70 + 1 + k * k % 69) % 70});
  check_against_plain_tests(data, pairs, {nullptr, data.rows, 0});
}

TEST(rows_in_stripes_get_the_plain_test_with_and_without_covariates) {
  Data data = mixed_noise(16 * 1024 + 5, 5);
  data.columns = 3;
  for (const std::size_t covariates : {0, 2}) {
    check_against_plain_tests(data, {{0, 1}, {1, 2}}, {data.column(3), data.rows, covariates});
  }
}

TEST(noise_is_each_response_less_its_terms) {
  const Data data = uniform_noise(2049, 4);
  const Table table = data.table();
  Data noise(data.rows, 2);
  Monitor monitor;
  ThreadPool pool(2, monitor);
  write_noise(table, {{3, {{0, 2}, {2, -0.5}}}, {1, {}}}, noise.column(0), pool);
  for (std::size_t row = 0; row < data.rows; ++row) {
    CHECK_NEAR(noise.column(0)[row],
               table.column(3)[row] - 2 * table.column(0)[row] + 0.5 * table.column(2)[row], 1e-14);
    CHECK(noise.column(1)[row] == table.column(1)[row]);
  }
}

TEST(waves_are_cosines_and_sines_however_far_out) {
  constexpr std::size_t kRows = 1001;
  Columns<double> z(kRows, 1);
  z.clear_padding(0);
  for (std::size_t row = 0; row < kRows; ++row) z[0][row] = std::sinh(0.016 * row - 8);
  const Columns<double> storage(kRows, 2 * kWaveFrequencies.size());
  std::array<double*, 2 * kWaveFrequencies.size()> waves{};
  for (std::size_t k = 0; k < waves.size(); ++k) waves[k] = storage[k];
  for (const Kernels* kernels : supported_kernels()) {
    in_case(kernels->name);
    kernels->fill_waves(z[0], kRows, waves.data());
    for (std::size_t k = 0; k < kWaveFrequencies.size(); ++k) {
      for (std::size_t row = 0; row < kRows; ++row) {
        CHECK_NEAR(waves[2 * k][row], std::cos(kWaveFrequencies[k] * z[0][row]), 1e-11);
        CHECK_NEAR(waves[2 * k + 1][row], std::sin(kWaveFrequencies[k] * z[0][row]), 1e-11);
      }
    }
  }
}

TEST(a_regression_passes_only_the_right_way_round_on_any_kernels_and_threads) {
  const Data data = table_with_hidden_cause();
  const std::vector<Pair> pairs = {{0, 1}, {1, 0}, {4, 5}, {5, 4}};
  const std::vector<DependenceTest> expected = tests_of(data, pairs);
  CHECK(p_value(expected[0]) > 0.01);
  for (std::size_t k = 1; k < expected.size(); ++k) CHECK(p_value(expected[k]) < 0.01);
  for (const Kernels* kernels : supported_kernels()) {
    const std::vector<DependenceTest> tests = tests_of(data, pairs, 3, *kernels);
    for (std::size_t k = 0; k < tests.size(); ++k) {
      CHECK_NEAR(tests[k].statistic / expected[k].statistic, 1, 1e-9);
    }
  }
}

TEST(a_cause_with_two_values_or_an_exact_effect_is_not_tested) {
  Data data = uniform_noise(100, 3);
  for (std::size_t row = 0; row < data.rows; ++row) {
    data.column(0)[row] = data.column(0)[row] > 0.3;
    data.column(2)[row] = data.column(1)[row];
  }
  for (const DependenceTest& test : tests_of(standardized(data), {{0, 1}, {1, 2}})) {
    CHECK(test.freedom == 0);
  }
}

TEST(rcd_finds_the_ancestors_and_none_across_a_hidden_cause) {
  const Data data = table_with_hidden_cause();
  const std::vector<Mask> expected = {0, bit(0), bit(0) | bit(1) | bit(3), 0, 0, 0};
  for (const Kernels* kernels : supported_kernels()) {
    for (const std::size_t threads : {1, 3}) {
      CHECK(ancestry_of(data, {}, threads, *kernels).ancestors == expected);
    }
  }
}

TEST(rcd_keeps_to_a_prior_that_the_data_oppose) {
  const Data data = table_with_hidden_cause();
  std::vector<std::uint8_t> flags(data.columns * data.columns);
  flags[0 * data.columns + 1] = Prior::kPrecedes;
  flags[5 * data.columns + 4] = Prior::kPrecedes | Prior::kRequired;
  const rcd::Ancestry found = ancestry_of(data, Prior(flags.data(), data.columns), 1);
  CHECK(found.ancestors[1] == 0);
  CHECK(found.ancestors[5] == bit(4));
  for (Variable variable = 0; variable < data.columns; ++variable) {
    CHECK((found.earlier[variable] & bit(variable)) == 0);
  }
}

// Under AddressSanitizer this also shows that nothing leaks.
TEST(rcd_can_be_interrupted) {
  struct Interrupt {};
  const auto stop = [](Stage, double) { throw Interrupt{}; };
  CHECK_THROWS(ancestry_of(table_with_hidden_cause(), {}, 2, find_kernels(""), Monitor(stop, {})),
               Interrupt);
}
