#include "fit/direct_pilot.h"

#include "cpu_backend/cpu_backend.h"
#include "edges/edges.h"
#include "order/find_order.h"

namespace paralingam {

sparse::Graph direct_pilot(Table table, std::size_t effective_rows, const Kernels& kernels,
                           ThreadPool& pool) {
  Monitor monitor([&](Stage stage, double done) { pool.report(stage, done); });
  const CausalOrder direct = find_order(*make_cpu_backend(table, kernels, pool), table.rows,
                                        SearchKind::kBestFirst, {}, monitor);
  sparse::Graph graph = {direct.order, std::vector<Variables>(table.columns)};
  for (const Edge edge : estimate_edges(direct, effective_rows, {}, kernels, pool).kept) {
    graph.parents[edge.to].push_back(edge.from);
  }
  return graph;
}

}  // namespace paralingam
