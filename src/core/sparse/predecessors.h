#pragma once

#include <algorithm>

#include "sparse/keys.h"

namespace paralingam::sparse {

// An order of the variables, with the key of each set of possible parents that it starts with.
class Ordering {
 public:
  // It borrows both, and changes `order`.
  Ordering(Variables& order, const std::vector<char>& is_determined)
      : order_(order),
        is_determined_(is_determined),
        positions_(order.size()),
        keys_before_(order.size() + 1, 0) {
    index(0, order.size());
  }

  std::size_t size() const { return order_.size(); }
  Variable at(std::size_t position) const { return order_[position]; }
  std::size_t position(Variable variable) const { return positions_[variable]; }
  bool can_be_parent(Variable variable) const { return is_determined_[variable] == 0; }
  Key key(Variable variable) const { return can_be_parent(variable) ? key_of(variable) : 0; }
  Key key_before(std::size_t position) const { return keys_before_[position]; }

  void place(Variable variable, std::size_t target) {
    const std::size_t start = positions_[variable];
    const std::ptrdiff_t step = target > start ? 1 : -1;
    for (std::size_t at = start; at != target; at += step) order_[at] = order_[at + step];
    order_[target] = variable;
    index(std::min(start, target), std::max(start, target) + 1);
  }

 private:
  void index(std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      positions_[order_[at]] = static_cast<Variable>(at);
      keys_before_[at + 1] = keys_before_[at] + key(order_[at]);
    }
  }

  Variables& order_;
  const std::vector<char>& is_determined_;
  Variables positions_;
  std::vector<Key> keys_before_;
};

// The possible parents that come before `limit`, but with `added` and without `removed`.
struct Predecessors {
  const Ordering& order;
  std::size_t limit;
  // It does not come before the limit.
  Variable added = kNoVariable;
  Variable removed = kNoVariable;

  bool holds(Variable variable) const {
    return (variable == added || (order.position(variable) < limit && variable != removed)) &&
           order.can_be_parent(variable);
  }

  Key key() const {
    const bool has_removed = removed != kNoVariable && order.position(removed) < limit;
    return order.key_before(limit) + (added != kNoVariable ? order.key(added) : 0) -
           (has_removed ? order.key(removed) : 0);
  }

  template <typename Use>
  void for_each(const Use& use) const {
    for (std::size_t at = 0; at < limit; ++at) {
      if (order.at(at) != removed && order.can_be_parent(order.at(at))) use(order.at(at));
    }
    if (added != kNoVariable && order.can_be_parent(added)) use(added);
  }
};

}  // namespace paralingam::sparse
