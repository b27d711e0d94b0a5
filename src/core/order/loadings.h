#pragma once

#include <vector>

#include "common/regression.h"

namespace paralingam {

// What regressing out has done to each variable. CausalOrder describes the fields.
struct Loadings {
  explicit Loadings(std::size_t variables) : on_roots(variables), share(variables, 1) {}

  // `slopes` are those of the variable's residual so far on the residuals of `count` more roots.
  void add(Variable variable, const double* slopes, std::size_t count, double deviation) {
    std::vector<double>& own = on_roots[variable];
    const std::size_t known = own.size();
    own.insert(own.end(), slopes, slopes + count);
    for (std::size_t k = known; k < own.size(); ++k) own[k] *= share[variable];
    share[variable] *= deviation;
  }

  std::vector<std::vector<double>> on_roots;
  std::vector<double> share;
  std::vector<Shape> shapes;
};

}  // namespace paralingam
