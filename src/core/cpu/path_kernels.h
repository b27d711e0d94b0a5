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

PARALINGAM_TARGET inline std::size_t find_entry(const double* products, const double* slopes,
                                                const double* weights, std::size_t count,
                                                double* lambdas) {
  const Doubles zero = {};
  Doubles greatest = {};
  Doubles first_rows = {};
  Doubles rows = {};
  for (std::size_t j = 0; j < count; j += kDoubles, rows += double{kDoubles}) {
    const Doubles product = load(products + j);
    const Doubles size = magnitude<double>(product);
    const Bits<double> sign = to_bits<double>(product) ^ to_bits<double>(size);
    const Doubles room =
        load(weights + j) - from_bits<double>(to_bits<double>(load(slopes + j)) ^ sign);
    const Doubles lambda = room > zero ? size / room : zero;
    store(lambdas + j, lambda);
    first_rows = lambda > greatest ? rows : first_rows;
    greatest = lambda > greatest ? lambda : greatest;
  }
  double most = 0;
  PARALINGAM_UNROLL
  for (std::size_t lane = 0; lane < kDoubles; ++lane) {
    most = greatest[lane] > most ? greatest[lane] : most;
  }
  Doubles lanes = {};
  PARALINGAM_UNROLL
  for (std::size_t lane = 0; lane < kDoubles; ++lane) lanes[lane] = static_cast<double>(lane);
  auto first = static_cast<double>(count);
  const Doubles places = greatest == most ? first_rows + lanes : broadcast(first);
  PARALINGAM_UNROLL
  for (std::size_t lane = 0; lane < kDoubles; ++lane) {
    first = places[lane] < first ? places[lane] : first;
  }
  return static_cast<std::size_t>(first);
}

}  // namespace
}  // namespace paralingam
