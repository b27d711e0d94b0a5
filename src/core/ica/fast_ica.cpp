#include "ica/fast_ica.h"

#include <cmath>
#include <numeric>

#include "algebra/factors.h"
#include "algebra/spectrum.h"

namespace paralingam {
namespace {

constexpr int kMostIcaSteps = 500;
// Of 1 - |cosine| between a direction and its next: where to stop, and what counts as converged
// once the steps have run out.
constexpr double kStoppingTurn = 1e-8;
constexpr double kSettledTurn = 1e-4;

// A task holds so many rows of so many components, which stay in the first-level cache.
constexpr std::size_t kHeldRows = 256;
constexpr std::size_t kHeldComponents = 18;
static_assert(kHeldRows % kRowStep == 0);

// For each direction w, the sum over the rows z of z tanh(w'z) - w tanh'(w'z), with its sign
// reversed, which makes no difference to a direction. `basis` is z / sqrt(n).
Matrix fixed_point_step(const Matrix& basis, const Matrix& directions, Processor processor) {
  const Kernels& kernels = processor.kernels;
  const std::size_t count = directions.columns();
  const auto n = static_cast<double>(basis.rows());
  const double root = std::sqrt(n);
  Matrix next(count, count, processor);
  processor.share(0, count, kHeldComponents, [&](std::size_t first, std::size_t last) {
    const std::size_t held = last - first;
    std::vector<double> weights(held * count);
    Columns<double> values(kHeldRows, held);
    std::vector<double*> targets(held);
    for (std::size_t k = 0; k < held; ++k) {
      targets[k] = values[k];
      for (std::size_t j = 0; j < count; ++j) {
        weights[k * count + j] = root * directions[first + k][j];
      }
    }
    std::vector<double> slopes(held, n);
    std::vector<const double*> sources(count);
    for (std::size_t row = 0; row < basis.rows(); row += kHeldRows) {
      processor.pool.checkpoint();
      const RowRange rows = {0, std::min(kHeldRows, basis.padded_rows().end - row)};
      for (std::size_t j = 0; j < count; ++j) sources[j] = basis[j] + row;
      for (double* target : targets) std::fill_n(target, round_up(rows.end, kRowStep), 0.0);
      kernels.subtract_products(targets.data(), held, {sources.data(), count}, weights.data(),
                                count, rows);
      for (std::size_t k = 0; k < held; ++k) {
        slopes[k] -= kernels.replace_by_tanh(targets[k], rows.end);
      }
      kernels.add_cross_products({targets.data(), held}, {sources.data(), count}, rows, next[first],
                                 next.stride());
    }
    for (std::size_t k = first; k < last; ++k) {
      for (std::size_t j = 0; j < count; ++j) {
        next[k][j] = root * next[k][j] + slopes[k - first] * directions[k][j];
      }
    }
  });
  return next;
}

double greatest_turn(const Matrix& before, const Matrix& after) {
  double turn = 0;
  for (std::size_t k = 0; k < before.columns(); ++k) {
    const double cosine = std::inner_product(before[k], before[k] + before.rows(), after[k], 0.0);
    turn = std::max(turn, 1 - std::fabs(cosine));
  }
  return turn;
}

}  // namespace

Components independent_components(Table table, Table start, Processor processor) {
  Matrix basis(table, processor);
  Matrix triangle = orthogonalize(basis, table.columns, 0, processor);
  if (table.columns == 1) return {std::move(triangle), true};
  std::optional<Matrix> first =
      nearest_orthogonal(transposed(Matrix(start, processor), processor), processor);
  Matrix directions = first ? std::move(*first) : identity(table.columns, processor);
  double turn = 1;
  for (int step = 0; step < kMostIcaSteps && turn > kStoppingTurn; ++step) {
    processor.pool.report(Stage::kOrder, static_cast<double>(step) / kMostIcaSteps);
    std::optional<Matrix> next =
        nearest_orthogonal(fixed_point_step(basis, directions, processor), processor);
    if (!next) break;
    turn = greatest_turn(directions, *next);
    directions = std::move(*next);
  }
  return {cross_product(directions, triangle, processor), turn < kSettledTurn};
}

}  // namespace paralingam
