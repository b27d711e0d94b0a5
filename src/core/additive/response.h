#pragma once

#include "additive/coding.h"
#include "additive/links.h"

namespace paralingam::additive {

// A variable as a child.
struct Response {
  bool is_at_limit(std::size_t row) const {
    return is_censored && std::isinf(cells[row].below + cells[row].above);
  }

  // How many sets of coefficients its equation has.
  std::size_t signals() const {
    return measurement == Measurement::kNominal ? levels.sizes.size() - 1 : 1;
  }

  // By the regression that suits it.
  LinkFit fit(const LinkProblem& problem) const {
    if (measurement == Measurement::kOrdered) return fit_ordered_logit(problem, levels);
    if (measurement == Measurement::kNominal) return fit_multinomial_logit(problem, levels);
    if (is_censored) return fit_censored(problem, values, cells);
    return fit_weighted(problem, values, problem.rows.ones());
  }

  Response in_rows(const std::vector<std::size_t>& chosen, const Rows& fewer) const {
    Response part = {measurement, fewer.zeros(), {}, {}, is_censored};
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      part.values[k] = values[chosen[k]];
      if (!cells.empty()) part.cells.push_back(cells[chosen[k]]);
    }
    if (measurement != Measurement::kContinuous) {
      part.levels = levels_of(part.values.data(), fewer.count);
    }
    return part;
  }

  Measurement measurement;
  // Standardised.
  Column values = {};
  // Unless it is continuous.
  Levels levels = {};
  // If it was rounded or censored.
  std::vector<Cell> cells = {};
  bool is_censored = false;
};

}  // namespace paralingam::additive
