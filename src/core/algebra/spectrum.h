// What would otherwise need a square matrix's eigenvalues or singular values, from products alone.
#pragma once

#include <optional>

#include "algebra/matrix.h"

namespace paralingam {

// The greatest modulus of the eigenvalues, to about nine digits unless that one is defective.
double spectral_radius(Matrix matrix, Processor processor);

// The nearest orthogonal matrix, M (M'M)^(-1/2), or nothing if M is singular.
std::optional<Matrix> nearest_orthogonal(Matrix matrix, Processor processor);

}  // namespace paralingam
