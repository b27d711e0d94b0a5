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
    if (earlier >= variable) break;
    const double correlation = sample.correlation(variable, earlier);
    if (1 - correlation * correlation < kLeastVariance && constraints.allows(earlier, variable) &&
        !constraints.must_precede(variable, earlier)) {
      return true;
    }
  }
  return false;
}

// The pilot's graph of the candidates that vary, and then the rest as in `variables`.
Graph pilot_graph(const Sample& sample, const Constraints& constraints, Variables variables,
                  const PilotEstimator& estimate_pilot, ThreadPool& pool) {
  const auto rest = std::stable_partition(variables.begin(), variables.end(), [&](Variable v) {
    return !constraints.is_sink[v] && !sample.is_constant(v);
  });
  const Variables ordered(variables.begin(), rest);
  std::vector<Variables> parents(variables.size());
  if (ordered.empty()) return {variables, parents};
  std::vector<double> values;
  values.reserve(ordered.size() * sample.rows());
  for (const Variable variable : ordered) {
    values.insert(values.end(), sample.column(variable), sample.column(variable) + sample.rows());
  }
  const Table table = {values.data(), sample.rows(), ordered.size()};
  const Graph pilot = estimate_pilot(table, sample.effective_rows(), sample.kernels(), pool);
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
  if (sample.effective_rows() > 2 * sample.candidates().size()) {
    starts.pilot = pilot_graph(sample, constraints, starts.order, estimate_pilot, pool);
  }
  return starts;
}

}  // namespace paralingam::sparse
