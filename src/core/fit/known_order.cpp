#include "fit/known_order.h"

#include <algorithm>
#include <numeric>

#include "cpu_backend/cpu_backend.h"
#include "order/find_order.h"

namespace paralingam {

CausalOrder regress_in_order(Table table, const Variables& order, const Kernels& kernels,
                             ThreadPool& pool) {
  const std::unique_ptr<Backend> backend = make_cpu_backend(table, kernels, pool, Copies::kNone);
  Residuals residuals(*backend, table.rows);
  CausalOrder result;
  result.order = order;
  Variables later(order.size());
  std::iota(later.begin(), later.end(), 0);
  for (const Variable root : order) {
    pool.checkpoint();
    if (residuals.is_determined(root)) continue;
    result.free.push_back(root);
    const auto is_done = [&](Variable variable) {
      return variable == root || residuals.is_determined(variable);
    };
    later.erase(std::remove_if(later.begin(), later.end(), is_done), later.end());
    residuals.regress_out(root, later);
  }
  describe_residuals(residuals, result);
  return result;
}

}  // namespace paralingam
