#include "algebra/matrix.h"

namespace paralingam {
namespace {

// A task's part of a product. Both are multiples of the kernels' tiles.
constexpr std::size_t kTaskColumns = 48;
constexpr std::size_t kTaskRows = 512;

// Calls work(first, last, rows) for parts of `result`, whose rows are those with the padding.
template <typename Work>
void for_each_part(const Matrix& result, Processor processor, const Work& work) {
  const std::size_t across = divide_up(result.columns(), kTaskColumns);
  const std::size_t rows = result.padded_rows().end;
  processor.pool.run(across * divide_up(rows, kTaskRows), 1, [&](std::size_t task) {
    const std::size_t first = task % across * kTaskColumns;
    const std::size_t row = task / across * kTaskRows;
    work(first, std::min(first + kTaskColumns, result.columns()),
         RowRange{row, std::min(row + kTaskRows, rows)});
  });
}

// So many columns are worth handing to another thread.
std::size_t columns_to_fill(std::size_t rows) { return divide_up(65536, rows + 1); }

}  // namespace

Matrix::Matrix(std::size_t rows, std::size_t columns)
    : rows_(rows), storage_(rows, std::max<std::size_t>(columns, 1)), starts_(columns) {
  for (std::size_t column = 0; column < columns; ++column) starts_[column] = storage_[column];
}

Matrix::Matrix(std::size_t rows, std::size_t columns, Processor processor) : Matrix(rows, columns) {
  processor.share(0, columns, columns_to_fill(rows), [&](std::size_t first, std::size_t last) {
    std::fill(storage_[first], storage_[last], 0.0);
  });
}

Matrix::Matrix(Table table, Processor processor) : Matrix(table.rows, table.columns) {
  processor.pool.run(table.columns, columns_to_fill(rows_), [&](std::size_t column) {
    std::copy_n(table.column(column), rows_, storage_[column]);
    storage_.clear_padding(column);
  });
}

void Matrix::scale(double factor) {
  for (double* column : starts_) {
    for (std::size_t row = 0; row < rows_; ++row) column[row] *= factor;
  }
}

Matrix identity(std::size_t size, Processor processor) {
  Matrix result(size, size, processor);
  for (std::size_t k = 0; k < size; ++k) result[k][k] = 1;
  return result;
}

Matrix transposed(const Matrix& matrix, Processor processor) {
  Matrix result(matrix.columns(), matrix.rows(), processor);
  for_each_part(result, processor, [&](std::size_t first, std::size_t last, RowRange rows) {
    for (std::size_t row = rows.begin; row < std::min(rows.end, result.rows()); ++row) {
      for (std::size_t k = first; k < last; ++k) result[k][row] = matrix[row][k];
    }
  });
  return result;
}

Matrix cross_product(const Matrix& left, const Matrix& right, Processor processor) {
  Matrix result(left.columns(), right.columns(), processor);
  for_each_part(result, processor, [&](std::size_t first, std::size_t last, RowRange rows) {
    const ColumnList others = left.list(rows.begin, std::min(rows.end, result.rows()));
    processor.in_spans(left.padded_rows(), [&](RowRange span) {
      processor.kernels.add_cross_products(right.list(first, last), others, span,
                                           result[first] + rows.begin, result.stride());
    });
  });
  return result;
}

Matrix product(const Matrix& left, const Matrix& right, Processor processor) {
  Matrix result(left.rows(), right.columns(), processor);
  for_each_part(result, processor, [&](std::size_t first, std::size_t last, RowRange rows) {
    processor.kernels.subtract_products(result.targets(first), last - first, left.list(),
                                        right[first], right.stride(), rows);
    for (std::size_t k = first; k < last; ++k) {
      double* column = result[k];
      for (std::size_t row = rows.begin; row < rows.end; ++row) column[row] = 0 - column[row];
    }
  });
  return result;
}

double squared_length(const Matrix& matrix, std::size_t column, const Kernels& kernels) {
  const ColumnList alone = matrix.list(column, column + 1);
  double sum = 0;
  kernels.add_cross_products(alone, alone, matrix.padded_rows(), &sum, 1);
  return sum;
}

}  // namespace paralingam
