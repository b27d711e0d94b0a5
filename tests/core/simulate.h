// Seeded tables for the tests and for tools/gpu-check, which has no R to make them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/table.h"

namespace paralingam::testing {

struct Data {
  std::size_t rows;
  std::size_t columns;
  std::vector<double> values;
  double tolerance = 0;

  Data(std::size_t n, std::size_t p) : rows(n), columns(p), values(n * p) {}
  double* column(std::size_t index) { return &values[index * rows]; }
  Table table() const { return {values.data(), rows, columns, tolerance}; }
};

enum class Graph { kSparse, kDense, kRandom, kIndependentGaussian };

Graph graph_named(const std::string& name);

// The ParaLiNGAM paper's generator, as simulate_lingam() has it.
Data simulate(std::size_t n, std::size_t p, Graph graph, std::uint64_t seed, bool rescale = true);

}  // namespace paralingam::testing
