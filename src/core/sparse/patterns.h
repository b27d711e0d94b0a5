// The rows of two-valued columns, counted by the pattern of their values.
#pragma once

#include <cstdint>
#include <vector>

namespace paralingam::sparse {

// Which of its two values a column has in each row.
struct Sides {
  // It is empty if the column has more values.
  static Sides of(const double* column, std::size_t rows);

  // 1 for the greater, and padded.
  std::vector<std::uint8_t> by_row;
  double values[2] = {0, 0};
  std::size_t rows = 0;
};

// So many rows have the same sides. Bit k is the side of column k.
struct Pattern {
  std::uint32_t sides;
  std::uint32_t count;
};

constexpr std::size_t kMostPatternColumns = 16;

// Those that occur outside the rows `left_out`, which ascend.
std::vector<Pattern> patterns_of(const std::vector<const Sides*>& columns,
                                 const std::vector<std::size_t>& left_out);

}  // namespace paralingam::sparse
