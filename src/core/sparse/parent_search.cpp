#include "sparse/parent_search.h"

namespace paralingam::sparse {

double ParentSearch::score(Family& family) {
  if (scoring_.is_quick) return quick_score(family);
  return scoring_.families.misfit(family, last_fits_) + price_of_all(family);
}

Family& ParentSearch::pruned(Family& start) {
  Family* family = &start;
  while (family->weakest.parent != kNoVariable) {
    if (edges_of(*family) <= scoring_.constraints.most_parents &&
        family->weakest.loss >= scoring_.price * family->last_factor) {
      break;
    }
    family = &without(*family, family->weakest.parent);
  }
  return *family;
}

// On the quick score. At the limit on parents, an offer may replace one.
Family& ParentSearch::stepwise(Family& start, const Predecessors& predecessors) {
  for (Family* family = &pruned(start);;) {
    const Variable offered = best_offer(*family, predecessors, price_of_next(*family));
    if (offered == kNoVariable) return *family;
    Family& next = pruned(with(*family, offered));
    if (quick_score(next) > quick_score(*family) - kLeastImprovement) return *family;
    family = &next;
  }
}

Family& ParentSearch::improve(Family& start, const Predecessors& predecessors) {
  Family* best = &stepwise(start, predecessors);
  if (scoring_.is_quick) return *best;
  const auto takes = [&](Family& other) {
    if (score(other) > score(*best) - kLeastImprovement) return false;
    best = &other;
    return true;
  };
  const bool is_start_allowed = edges_of(start) <= scoring_.constraints.most_parents;
  if (is_start_allowed && score(start) < score(*best) + kLeastImprovement) best = &start;
  // Steps that the quick score calls close are put to the whole score.
  for (;;) {
    if (best->weakest.loss < 2 * scoring_.price && takes(without(*best, best->weakest.parent))) {
      continue;
    }
    if (edges_of(*best) >= scoring_.constraints.most_parents) return *best;
    const Variable offered = best_offer(*best, predecessors, kTriedShare * price_of_next(*best));
    if (offered == kNoVariable || !takes(with(*best, offered))) return *best;
  }
}

Family& ParentSearch::exchange(Family& start, const Predecessors& predecessors) {
  Family* best = &start;
  // By position, since the order of the columns must not matter.
  Variables parents = start.parents;
  std::sort(parents.begin(), parents.end(), [&](Variable a, Variable b) {
    return predecessors.order.position(a) > predecessors.order.position(b);
  });
  for (const Variable parent : parents) {
    if (!Constraints::holds(best->parents, parent) ||
        Constraints::holds(scoring_.constraints.required[start.target], parent)) {
      continue;
    }
    Predecessors others = predecessors;
    others.removed = parent;
    Family& other = improve(without(*best, parent), others);
    if (score(other) < score(*best) - kLeastImprovement) best = &improve(other, predecessors);
  }
  return *best;
}

}  // namespace paralingam::sparse
