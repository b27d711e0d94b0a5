#include "checks/noise.h"

#include <algorithm>

#include "edges/eigen.h"

namespace paralingam {

void write_noise(Table table, const std::vector<LinearEquation>& equations, double* noise,
                 ThreadPool& pool) {
  // So many rows of a sum stay in the first-level cache.
  constexpr std::size_t kSummedRows = 1024;
  const std::size_t chunks = divide_up(table.rows, kSummedRows);
  pool.run(chunks * equations.size(), 16, [&](std::size_t task) {
    const std::size_t number = task % equations.size();
    const std::size_t first = task / equations.size() * kSummedRows;
    const std::size_t count = std::min(kSummedRows, table.rows - first);
    const auto column = [&](Variable variable) {
      return Eigen::Map<const Eigen::ArrayXd>(table.column(variable) + first, count);
    };
    Eigen::Map<Eigen::ArrayXd> sum(noise + number * table.rows + first, count);
    sum.setZero();
    for (const auto& [parent, weight] : equations[number].terms) sum += weight * column(parent);
    sum = column(equations[number].response) - sum;
  });
}

}  // namespace paralingam
