#pragma once

#include <cstring>

#include "cpu/kernels.h"

namespace paralingam::sparse {

// Row by row, up to a multiple of kProductStep. R's usual flags would leave a plain loop scalar.
inline void multiply(const double* left, const double* right, double* products, std::size_t rows) {
  using Two = double __attribute__((vector_size(2 * sizeof(double))));
  for (std::size_t row = 0; row < round_up(rows, kProductStep); row += 2) {
    Two factors[2];
    std::memcpy(&factors[0], left + row, sizeof(Two));
    std::memcpy(&factors[1], right + row, sizeof(Two));
    factors[0] *= factors[1];
    std::memcpy(products + row, &factors[0], sizeof(Two));
  }
}

}  // namespace paralingam::sparse
