#include "edges/known_order.h"

#include <algorithm>
#include <numeric>

namespace paralingam {

CausalOrder regress_in_order(Backend& backend, const Variables& order) {
  CausalOrder result;
  result.order = order;
  result.units = backend.standardize();
  result.share.assign(order.size(), 1);
  result.loadings.resize(order.size());
  Variables later(order.size());
  std::iota(later.begin(), later.end(), 0);
  for (const Variable root : order) {
    if (result.is_determined(root)) continue;
    result.free.push_back(root);
    const auto is_done = [&](Variable variable) {
      return variable == root || result.is_determined(variable);
    };
    later.erase(std::remove_if(later.begin(), later.end(), is_done), later.end());
    const std::vector<Line> lines = backend.regress_out(root, later);
    for (std::size_t k = 0; k < later.size(); ++k) {
      result.loadings[later[k]].push_back(result.share[later[k]] * lines[k].slope);
      result.share[later[k]] *= lines[k].deviation;
    }
  }
  result.shapes = backend.shapes();
  return result;
}

}  // namespace paralingam
