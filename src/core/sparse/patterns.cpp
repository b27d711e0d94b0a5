#include "sparse/patterns.h"

#include <algorithm>
#include <array>

#include "common/table.h"

namespace paralingam::sparse {
namespace {

// Loops of a fixed length are vectorised at R's usual flags.
constexpr std::size_t kCodedRows = 64;

}  // namespace

Sides Sides::of(const double* column, std::size_t rows) {
  double other = column[0];
  for (std::size_t row = 0; row < rows; ++row) {
    if (other == column[0]) other = column[row];
    if (column[row] != column[0] && column[row] != other) return {};
  }
  Sides sides = {std::vector<std::uint8_t>(round_up(rows, kCodedRows), 0),
                 {std::min(column[0], other), std::max(column[0], other)},
                 rows};
  for (std::size_t row = 0; row < rows; ++row) {
    sides.by_row[row] = static_cast<std::uint8_t>(column[row] > sides.values[0]);
  }
  return sides;
}

std::vector<Pattern> patterns_of(const std::vector<const Sides*>& columns,
                                 const std::vector<std::size_t>& left_out) {
  const std::size_t rows = columns.front()->rows;
  std::vector<std::uint32_t> counts(std::size_t{1} << columns.size(), 0);
  auto next_left_out = left_out.begin();
  for (std::size_t first = 0; first < rows; first += kCodedRows) {
    std::array<std::uint16_t, kCodedRows> codes{};
    for (std::size_t k = columns.size(); k-- > 0;) {
      const std::uint8_t* sides = &columns[k]->by_row[first];
      for (std::size_t row = 0; row < kCodedRows; ++row) codes[row] = 2 * codes[row] + sides[row];
    }
    const std::size_t count = std::min(kCodedRows, rows - first);
    for (std::size_t row = 0; row < count; ++row) ++counts[codes[row]];
    for (; next_left_out != left_out.end() && *next_left_out < first + count; ++next_left_out) {
      --counts[codes[*next_left_out - first]];
    }
  }
  std::vector<Pattern> patterns;
  for (std::uint32_t sides = 0; sides < counts.size(); ++sides) {
    if (counts[sides] > 0) patterns.push_back({sides, counts[sides]});
  }
  return patterns;
}

}  // namespace paralingam::sparse
