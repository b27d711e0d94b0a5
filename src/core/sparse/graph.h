#pragma once

#include <vector>

#include "common/table.h"

namespace paralingam::sparse {

// An order, and each variable's parents among those before it.
struct Graph {
  Variables order;
  std::vector<Variables> parents;

  std::size_t edges() const {
    std::size_t count = 0;
    for (const Variables& set : parents) count += set.size();
    return count;
  }
};

}  // namespace paralingam::sparse
