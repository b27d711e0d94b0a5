#include <algorithm>

#include "algebra/factors.h"
#include "algebra/spectrum.h"
#include "effects/slopes.h"
#include "harness.h"
#include "ica/fast_ica.h"
#include "simulate.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

template <typename Work>
auto on_threads(std::size_t threads, const Work& work) {
  Monitor silent;
  ThreadPool pool(threads, silent);
  return work({find_kernels(""), pool});
}

double greatest_difference(const Matrix& first, const Matrix& second) {
  double greatest = 0;
  for (std::size_t k = 0; k < first.columns(); ++k) {
    for (std::size_t row = 0; row < first.rows(); ++row) {
      const double difference = std::fabs(first[k][row] - second[k][row]);
      if (!(difference <= greatest)) greatest = difference;
    }
  }
  return greatest;
}

Data noise(std::size_t rows, std::size_t columns) {
  return simulate(rows, columns, Graph::kIndependentGaussian, 1);
}

struct Interrupt {};

}  // namespace

TEST(tanh_is_within_a_few_roundings_and_keeps_the_padding) {
  constexpr std::size_t kRows = 1001;
  for (const Kernels* kernels : supported_kernels()) {
    in_case(kernels->name);
    const auto argument = [](std::size_t row) { return std::pow((row - 500.0) / 70, 5); };
    Columns<double> values(kRows, 1);
    values.clear_padding(0);
    for (std::size_t row = 0; row < kRows; ++row) values[0][row] = argument(row);
    double squares = kernels->replace_by_tanh(values[0], kRows);
    for (std::size_t row = 0; row < kRows; ++row) {
      CHECK_NEAR(values[0][row], std::tanh(argument(row)), 1e-15);
      squares -= values[0][row] * values[0][row];
    }
    CHECK_NEAR(squares, 0, 1e-10);
    CHECK(std::all_of(values[0] + kRows, values[1], [](double value) { return value == 0; }));
  }
}

TEST(factors_multiply_back_and_do_not_depend_on_the_threads) {
  const Data data = noise(203, 101);
  const auto inverse_products = [&](Processor processor) {
    const Matrix original(data.table(), processor);
    Matrix basis(data.table(), processor);
    const Matrix triangle = orthogonalize(basis, data.columns, 0, processor);
    CHECK_NEAR(greatest_difference(product(basis, triangle, processor), original), 0, 1e-13);
    const Matrix products = cross_product(original, original, processor);
    const Matrix factor = cholesky(transposed(products, processor), processor).value();
    CHECK_NEAR(greatest_difference(factor, triangle), 0, 1e-12);
    Matrix inverse = inverse_from_factor(factor, processor);
    const Matrix unit = identity(data.columns, processor);
    CHECK_NEAR(greatest_difference(product(products, inverse, processor), unit), 0, 1e-13);
    return inverse;
  };
  CHECK(greatest_difference(on_threads(1, inverse_products), on_threads(3, inverse_products)) == 0);
}

TEST(the_nearest_orthogonal_matrix_drops_the_singular_values) {
  on_threads(1, [](Processor processor) {
    Matrix rotation(noise(30, 30).table(), processor);
    orthogonalize(rotation, 30, 0, processor);
    for (const double least : {1.0, 1e-2, 1e-8}) {
      in_case(text("down to ", least));
      Matrix lengths = identity(30, processor);
      for (std::size_t k = 0; k < 30; ++k) lengths[k][k] = 50 * std::pow(least, k / 29.0);
      const Matrix nearest =
          nearest_orthogonal(product(rotation, lengths, processor), processor).value();
      CHECK_NEAR(greatest_difference(nearest, rotation), 0, 1e-10);
      CHECK_NEAR(spectral_radius(std::move(lengths), processor), 50, 1e-7);
    }
    Matrix singular(3, 3, processor);
    CHECK(!nearest_orthogonal(transposed(singular, processor), processor));
    singular[0][0] = 1;
    CHECK(!nearest_orthogonal(std::move(singular), processor));
  });
}

TEST(independent_components_do_not_depend_on_the_threads) {
  const Data data = simulate(300, 19, Graph::kSparse, 1);
  const Data start = noise(19, 19);
  const auto mixing = [&](Processor processor) {
    return independent_components(data.table(), start.table(), processor).mixing;
  };
  CHECK(greatest_difference(on_threads(1, mixing), on_threads(3, mixing)) == 0);
}

TEST(a_repeated_predictor_changes_no_slope_and_has_none_of_its_own) {
  const Data data = noise(100, 4);
  const std::vector<LastSlopes> slopes = on_threads(1, [&](Processor processor) {
    return last_slopes(data.table(), {{{0, 1}, {2, 3}}, {{0, 0, 1}, {3}}, {{0, 0}, {3}}},
                       processor);
  });
  CHECK_NEAR(slopes[1].estimates[0], slopes[0].estimates[1], 1e-14);
  CHECK_NEAR(slopes[1].spreads[0], slopes[0].spreads[1], 1e-14);
  CHECK(slopes[2].share == 0);
}

TEST(the_algebra_can_be_interrupted) {
  const Data data = noise(200, 60);
  const Data start = noise(60, 60);
  for (const int allowed : {0, 30, 300, 1000}) {
    int polls = 0;
    const auto interrupt = [&](Stage, double) {
      if (polls++ == allowed) throw Interrupt{};
    };
    Monitor monitor(interrupt, {});
    ThreadPool pool(3, monitor);
    CHECK_THROWS(independent_components(data.table(), start.table(), {find_kernels(""), pool}),
                 Interrupt);
  }
}
