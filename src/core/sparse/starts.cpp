#include "sparse/starts.h"

#include <numeric>

#include "cpu/cpu_backend.h"
#include "edges/edges.h"

namespace paralingam::sparse {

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

Graph direct_graph(const Sample& sample, const Constraints& constraints, Variables variables,
                   ThreadPool& pool) {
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
  Monitor monitor([&](Stage stage, double done) { pool.report(stage, done); });
  const CausalOrder direct = find_order(*make_cpu_backend(table, sample.kernels(), pool),
                                        sample.rows(), SearchKind::kBestFirst, {}, monitor);
  for (std::size_t k = 0; k < ordered.size(); ++k) variables[k] = ordered[direct.order[k]];
  for (const Edge edge :
       estimate_edges(direct, sample.effective_rows(), {}, sample.kernels(), pool).kept) {
    parents[ordered[edge.to]].push_back(ordered[edge.from]);
  }
  return {variables, parents};
}

// Multiples of these two numbers cover the square of pairs evenly.
Variables shaken(Variables order, std::size_t turn) {
  constexpr std::size_t kExchanges = 4;
  constexpr double kSteps[2] = {0.7548776662466927, 0.5698402909980532};
  for (std::size_t k = turn * kExchanges + 1; k <= (turn + 1) * kExchanges; ++k) {
    const auto position = [&](double step) {
      return static_cast<std::size_t>(std::fmod(static_cast<double>(k) * step, 1) *
                                      static_cast<double>(order.size()));
    };
    std::swap(order[position(kSteps[0])], order[position(kSteps[1])]);
  }
  return order;
}

}  // namespace paralingam::sparse
