// The passes over all predictors at each knot of a lasso path. Kernels says what each does.
#pragma once

#include "cpu/linear_kernels.h"

namespace paralingam {
namespace {

PARALINGAM_TARGET inline void take_row(const double* source, double* row, std::size_t length,
                                       RowStep step, double* products, double* slopes) {
  for (std::size_t j = 0; j < length; j += kDoubles) {
    const Doubles scaled = load(source + j) * step.gain;
    store(row + j, scaled);
    store(products + j, load(products + j) - step.response * scaled);
    store(slopes + j, load(slopes + j) + step.penalty * scaled);
  }
}

template <std::size_t Bytes, typename Packed>
PARALINGAM_INLINE double greatest_lane(Packed vector) {
  if constexpr (Bytes == 2 * sizeof(double)) {
    return vector[0] > vector[1] ? vector[0] : vector[1];
  } else {
    typename Simd<double, Bytes / 2>::Vector halves[2];
    std::memcpy(halves, &vector, Bytes);
    return greatest_lane<Bytes / 2>(halves[0] > halves[1] ? halves[0] : halves[1]);
  }
}

PARALINGAM_TARGET inline std::size_t find_entry(const double* products, const double* slopes,
                                                const double* weights, std::size_t count,
                                                double* lambdas) {
  const Doubles zero = {};
  Doubles greatest = {};
  // Places are negated, so that the first is the greatest.
  constexpr double kFirstPlaces[] = {0, -1, -2, -3, -4, -5, -6, -7};
  Doubles places = load(kFirstPlaces);
  Doubles best_places = places;
  for (std::size_t j = 0; j < count; j += kDoubles, places -= double{kDoubles}) {
    const Doubles product = load(products + j);
    const Doubles size = magnitude<double>(product);
    const Bits<double> sign = to_bits<double>(product) ^ to_bits<double>(size);
    const Doubles room =
        load(weights + j) - from_bits<double>(to_bits<double>(load(slopes + j)) ^ sign);
    const Doubles lambda = room > zero ? size / room : zero;
    store(lambdas + j, lambda);
    best_places = lambda > greatest ? places : best_places;
    greatest = lambda > greatest ? lambda : greatest;
  }
  const Doubles most = broadcast(greatest_lane<kVectorBytes>(greatest));
  return static_cast<std::size_t>(
      -greatest_lane<kVectorBytes>(greatest == most ? best_places : places));
}

}  // namespace
}  // namespace paralingam
