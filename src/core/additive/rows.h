#pragma once

#include "cpu/kernels.h"
#include "cpu/thread_pool.h"

namespace paralingam::additive {

// A value for each row, and then zeros as the kernels need.
using Column = std::vector<double>;
using ColumnPointers = std::vector<const double*>;

// The rows of a table, and the means to work on them.
struct Rows {
  std::size_t count;
  // Those that the score counts.
  std::size_t effective;
  const Kernels& kernels;
  ThreadPool& pool;

  Column zeros() const { return Column(round_up(count, kRowStep), 0); }

  template <typename Make>
  Column column_of(const Make& make) const {
    pool.checkpoint();
    Column column = zeros();
    for (std::size_t row = 0; row < count; ++row) column[row] = make(row);
    return column;
  }

  Column ones() const {
    return column_of([](std::size_t) { return 1.0; });
  }

  // The rows `chosen` of a longer column, which are these rows.
  Column taken(const double* column, const std::vector<std::size_t>& chosen) const {
    return column_of([&](std::size_t row) { return column[chosen[row]]; });
  }

  // Takes a likelihood of all the rows to one of the effective rows.
  double worth() const { return static_cast<double>(effective) / static_cast<double>(count); }

  void combine(Column& target, const ColumnPointers& sources, const double* weights) const {
    pool.checkpoint();
    kernels.combine_columns(target.data(), sources.data(), weights, sources.size(), count);
  }

  // A row for each of `left`.
  std::vector<double> products(const ColumnPointers& left, const ColumnPointers& right) const {
    constexpr std::size_t kCheckedRows = 16384;
    std::vector<double> sums(left.size() * right.size(), 0);
    const std::size_t padded = round_up(count, kProductStep);
    for (std::size_t row = 0; row < padded; row += kCheckedRows) {
      pool.checkpoint();
      kernels.add_cross_products({left.data(), left.size()}, {right.data(), right.size()},
                                 {row, std::min(row + kCheckedRows, padded)}, sums.data(),
                                 right.size());
    }
    return sums;
  }
};

inline ColumnPointers pointers_to(const std::vector<Column>& columns) {
  ColumnPointers pointers;
  pointers.reserve(columns.size());
  for (const Column& column : columns) pointers.push_back(column.data());
  return pointers;
}

}  // namespace paralingam::additive
