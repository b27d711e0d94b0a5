#include "panel/responses.h"

#include <numeric>

namespace paralingam {

void write_mixed_responses(Table at_once, Table carried, Table mixtures, double* sums,
                           Processor processor) {
  const std::size_t count = at_once.rows;
  // The kernel subtracts.
  Matrix weights(carried, processor);
  weights.scale(-1);
  Matrix storage(count, count + carried.rows, processor);
  // The columns of the present response, and then those of the earlier ones.
  std::vector<double*> recent(storage.targets(0), storage.targets(storage.columns()));
  for (std::size_t k = 0; k < count; ++k) std::copy_n(at_once.column(k), count, recent[k]);
  std::fill_n(sums, count * count * mixtures.columns, 0.0);
  for (std::size_t step = 0; step < mixtures.rows; ++step) {
    processor.pool.checkpoint();
    if (step > 0) {
      std::rotate(recent.rbegin(), recent.rbegin() + static_cast<std::ptrdiff_t>(count),
                  recent.rend());
      for (std::size_t k = 0; k < count; ++k)
        std::fill_n(recent[k], storage.padded_rows().end, 0.0);
      processor.kernels.subtract_products(recent.data(), count, {&recent[count], carried.rows},
                                          weights[0], weights.stride(), storage.padded_rows());
    }
    for (std::size_t mixture = 0; mixture < mixtures.columns; ++mixture) {
      const double share = mixtures.column(mixture)[step];
      for (std::size_t k = 0; share != 0 && k < count; ++k) {
        double* sum = sums + (mixture * count + k) * count;
        for (std::size_t row = 0; row < count; ++row) sum[row] += share * recent[k][row];
      }
    }
  }
}

void write_information(const PanelMoments& moments, const std::vector<PanelEdge>& edges,
                       Matrix& information, ThreadPool& pool) {
  const std::size_t count = moments.variances.size();
  std::vector<std::size_t> lags(edges.size());
  std::vector<std::size_t> sources(edges.size());
  for (std::size_t k = 0; k < edges.size(); ++k) {
    lags[k] = edges[k].from / count;
    sources[k] = count * (edges[k].from % count);
  }
  pool.run(edges.size(), 16, [&](std::size_t by) {
    const PanelEdge moved = edges[by];
    for (std::size_t k = 0; k <= by; ++k) {
      const PanelEdge edge = edges[k];
      const double* outward = moments.responses.column(edge.to + sources[by]);
      const double* back = moments.summed_responses.column(moved.to + sources[k]);
      information[by][k] = -std::inner_product(outward, outward + moments.responses.rows,
                                               back + lags[k] + lags[by], 0.0);
      if (edge.to != moved.to) continue;
      information[by][k] +=
          moments.products.column(moved.from)[edge.from] / moments.variances[edge.to] -
          2 * edge.bias * moved.bias / moments.freedom;
    }
  });
}

}  // namespace paralingam
