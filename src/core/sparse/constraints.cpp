#include "sparse/constraints.h"

#include <queue>
#include <stdexcept>

namespace paralingam::sparse {

Constraints Constraints::with_given(std::size_t count) const {
  Constraints wider = *this;
  const std::size_t variables = tier.size() + count;
  wider.tier.resize(variables, 0);
  wider.is_exogenous.resize(variables, 0);
  wider.is_sink.resize(variables, 0);
  wider.banned.resize(variables);
  wider.required.resize(variables);
  for (Arc& arc : wider.precedences) {
    if (arc.from >= tier.size()) arc.from += count;
    if (arc.to >= tier.size()) arc.to += count;
  }
  wider.given += count;
  return wider;
}

Variables Constraints::nearest_order(const Variables& preferred) const {
  std::size_t nodes = preferred.size();
  for (const Arc arc : precedences) {
    nodes = std::max<std::size_t>({nodes, arc.from + 1, arc.to + 1});
  }
  std::vector<Variables> waiting(nodes);
  std::vector<std::size_t> awaited(nodes, 0);
  for (const Arc arc : precedences) {
    waiting[arc.from].push_back(arc.to);
    ++awaited[arc.to];
  }
  // Junctions pass as soon as they can.
  std::vector<std::size_t> rank(nodes, 0);
  for (std::size_t k = 0; k < preferred.size(); ++k) rank[preferred[k]] = k + 1;
  const auto is_later = [&](Variable a, Variable b) { return rank[a] > rank[b]; };
  std::priority_queue<Variable, Variables, decltype(is_later)> ready(is_later);
  for (Variable node = 0; node < nodes; ++node) {
    if (awaited[node] == 0) ready.push(node);
  }
  Variables order;
  while (!ready.empty()) {
    const Variable node = ready.top();
    ready.pop();
    if (node < preferred.size()) order.push_back(node);
    for (const Variable next : waiting[node]) {
      if (--awaited[next] == 0) ready.push(next);
    }
  }
  if (order.size() < preferred.size()) throw std::invalid_argument("the prior has a cycle");
  std::stable_partition(order.begin(), order.end(), [&](Variable v) { return is_given(v); });
  return order;
}

}  // namespace paralingam::sparse
