#include "sparse/starts.h"

#include <numeric>

namespace paralingam::sparse {
namespace {

Variables by_connection(const Sample& sample, ThreadPool& pool) {
  std::vector<float> keys(sample.variables());
  pool.run(keys.size(), 1, [&](std::size_t variable) {
    const double* row = sample.correlations(variable);
    const double squares = std::inner_product(row, row + sample.candidates().size(), row, 0.0);
    // The shape parts a lone pair. A float leaves duplicates tied, whatever their rounding.
    keys[variable] =
        static_cast<float>(squares + sample.negentropy_of(sample.column(variable), 1) / 16);
  });
  Variables variables(keys.size());
  std::iota(variables.begin(), variables.end(), 0);
  std::stable_sort(variables.begin(), variables.end(),
                   [&](Variable a, Variable b) { return keys[a] > keys[b]; });
  return variables;
}

// Of two columns that are the same but for their units, the later is the copy.
bool is_copy(const Sample& sample, const Constraints& constraints, Variable variable) {
  for (const Variable earlier : sample.candidates()) {
    if (earlier >= variable || constraints.is_given(variable)) break;
    const double correlation = sample.correlation(variable, earlier);
    if (1 - correlation * correlation < kLeastVariance && constraints.allows(earlier, variable) &&
        !constraints.must_precede(variable, earlier)) {
      return true;
    }
  }
  return false;
}

// Experiments guide the search well enough, unless a pilot costs under so many rows times pairs.
constexpr double kMostPilotEffort = 1e7;

RowNumbers unperturbed_rows(const Sample& sample) {
  std::vector<char> is_perturbed(sample.rows(), 0);
  for (const RowNumbers& rows : sample.experiments().perturbed) {
    for (const std::size_t row : rows) is_perturbed[row] = 1;
  }
  RowNumbers rows;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    if (is_perturbed[row] == 0) rows.push_back(row);
  }
  return rows;
}

// The pilot's graph of the candidates that vary in `rows`, and then the rest as in `variables`.
Graph pilot_graph(const Sample& sample, const Constraints& constraints, Variables variables,
                  const RowNumbers& rows, const PilotEstimator& estimate_pilot, ThreadPool& pool) {
  const auto rest = std::stable_partition(variables.begin(), variables.end(), [&](Variable v) {
    const double* column = sample.column(v);
    return !constraints.is_sink[v] && !constraints.is_given(v) &&
           std::any_of(rows.begin(), rows.end(),
                       [&](std::size_t row) { return column[row] != column[rows.front()]; });
  });
  const Variables ordered(variables.begin(), rest);
  std::vector<Variables> parents(variables.size());
  if (ordered.empty()) return {variables, parents};
  std::vector<double> values;
  values.reserve(ordered.size() * rows.size());
  for (const Variable variable : ordered) {
    for (const std::size_t row : rows) values.push_back(sample.column(variable)[row]);
  }
  const Table table = {values.data(), rows.size(), ordered.size()};
  const Graph pilot = estimate_pilot(table, sample.effective_rows() * rows.size() / sample.rows(),
                                     sample.kernels(), pool);
  for (std::size_t k = 0; k < ordered.size(); ++k) {
    variables[k] = ordered[pilot.order[k]];
    for (const Variable parent : pilot.parents[k]) parents[ordered[k]].push_back(ordered[parent]);
  }
  return {variables, parents};
}

}  // namespace

Starts find_starts(const Sample& sample, const Constraints& constraints,
                   const PilotEstimator& estimate_pilot, ThreadPool& pool) {
  Starts starts = {by_connection(sample, pool), std::vector<char>(sample.variables()),
                   std::nullopt};
  pool.run(sample.variables(), 16, [&](std::size_t variable) {
    starts.is_copy[variable] = static_cast<char>(is_copy(sample, constraints, variable));
  });
  const RowNumbers rows = unperturbed_rows(sample);
  const std::size_t candidates = sample.candidates().size() - constraints.given;
  const bool is_affordable =
      rows.size() == sample.rows() ||
      static_cast<double>(rows.size() * candidates * candidates) < kMostPilotEffort;
  if (is_affordable && sample.effective_rows() * rows.size() / sample.rows() > 2 * candidates) {
    starts.pilot = pilot_graph(sample, constraints, starts.order, rows, estimate_pilot, pool);
  }
  return starts;
}

bool has_shared_cause(const Sample& sample, const Constraints& constraints, ThreadPool& pool) {
  // Fewer take a moment at the usual pace.
  constexpr std::size_t kLeastCandidates = 500;
  // Beyond what chance gives.
  constexpr double kLeastMeanSquare = 0.05;
  const std::size_t count = sample.candidates().size() - constraints.given;
  if (count < kLeastCandidates || sample.effective_rows() > 2 * count) return false;
  std::vector<double> squares(count);
  pool.run(count, 16, [&](std::size_t k) {
    const double* row = sample.correlations(sample.candidates()[k]);
    squares[k] = std::inner_product(row, row + k, row, 0.0);
  });
  const double mean_square = std::accumulate(squares.begin(), squares.end(), 0.0) /
                             static_cast<double>(triangle_size(count));
  return mean_square > kLeastMeanSquare + 1 / static_cast<double>(sample.effective_rows());
}

}  // namespace paralingam::sparse
