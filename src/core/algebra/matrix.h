// Dense matrices for the product kernels. All of this folder can be interrupted, and its results
// do not depend on the number of threads.
#pragma once

#include <vector>

#include "cpu/columns.h"
#include "cpu/thread_pool.h"

namespace paralingam {

// A function that takes one shares out its own work, so it cannot be called from a pool's task.
struct Processor {
  const Kernels& kernels;
  ThreadPool& pool;

  // Calls work(first, last) on any thread, for parts of [begin, end) that are at most `step` long.
  template <typename Work>
  void share(std::size_t begin, std::size_t end, std::size_t step, const Work& work) const {
    pool.run(divide_up(end - begin, step), 1, [&](std::size_t task) {
      const std::size_t first = begin + task * step;
      work(first, std::min(first + step, end));
    });
  }

  // Calls work(span) in turn for parts of `rows`, and can be interrupted between them.
  template <typename Work>
  void in_spans(RowRange rows, const Work& work) const {
    constexpr std::size_t kSpan = 16384;
    for (std::size_t row = rows.begin; row < rows.end; row += kSpan) {
      if (row > rows.begin) pool.checkpoint();
      work(RowRange{row, std::min(row + kSpan, rows.end)});
    }
  }
};

// Column-major, and padded with rows of zeros.
class Matrix {
 public:
  // Of zeros.
  Matrix(std::size_t rows, std::size_t columns, Processor processor);
  // The table's columns may be constant.
  Matrix(Table table, Processor processor);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return starts_.size(); }
  std::size_t stride() const { return storage_[1] - storage_[0]; }
  RowRange padded_rows() const { return {0, round_up(rows_, kProductStep)}; }

  double* operator[](std::size_t column) { return starts_[column]; }
  const double* operator[](std::size_t column) const { return starts_[column]; }
  ColumnList list(std::size_t first, std::size_t last) const {
    return {starts_.data() + first, last - first};
  }
  ColumnList list() const { return list(0, columns()); }
  double* const* targets(std::size_t first) { return starts_.data() + first; }

  void scale(double factor);

 private:
  Matrix(std::size_t rows, std::size_t columns);

  std::size_t rows_;
  Columns<double> storage_;
  std::vector<double*> starts_;
};

Matrix identity(std::size_t size, Processor processor);
Matrix transposed(const Matrix& matrix, Processor processor);

// left' right
Matrix cross_product(const Matrix& left, const Matrix& right, Processor processor);
// left right
Matrix product(const Matrix& left, const Matrix& right, Processor processor);

double squared_length(const Matrix& matrix, std::size_t column, const Kernels& kernels);

}  // namespace paralingam
