#include "algebra/factors.h"

#include <cmath>
#include <numeric>

namespace paralingam {
namespace {

// Columns that are applied together, and those that one task applies them to.
constexpr std::size_t kPanelWidth = 48;
constexpr std::size_t kTaskWidth = 24;
static_assert(kPanelWidth % kProductStep == 0);

// The square of a shorter length may have underflowed.
constexpr double kLeastLength = 1e-140;

class GramSchmidt {
 public:
  GramSchmidt(Matrix& columns, std::size_t predictors, double tolerance, Processor processor)
      : columns_(columns),
        factor_(predictors, columns.columns(), processor),
        tolerance_(tolerance),
        processor_(processor) {}

  Matrix run() && {
    for (std::size_t first = 0; first < factor_.rows(); first += kPanelWidth) {
      const std::size_t last = std::min(first + kPanelWidth, factor_.rows());
      finish(first, last);
      project(first, last, columns_.columns());
    }
    return std::move(factor_);
  }

 private:
  // Makes these columns orthonormal. The earlier ones are already out of them.
  void finish(std::size_t first, std::size_t last) {
    if (last - first == 1) return normalize(first);
    const std::size_t middle = (first + last) / 2;
    finish(first, middle);
    project(first, middle, last);
    finish(middle, last);
  }

  void normalize(std::size_t index) {
    double* loadings = factor_[index];
    const double square = squared_length(columns_, index, processor_.kernels);
    const double whole = std::inner_product(loadings, loadings + index, loadings, square);
    const double length = std::sqrt(square);
    const bool is_aliased = length <= std::max(tolerance_ * std::sqrt(whole), kLeastLength);
    loadings[index] = is_aliased ? 0 : length;
    const double gain = is_aliased ? 0 : 1 / length;
    double* column = columns_[index];
    for (std::size_t row = 0, rows = columns_.rows(); row < rows; ++row) column[row] *= gain;
  }

  // Takes the columns [first, middle) out of [middle, last). Their own products with each other,
  // which are rounding errors, turn the loadings into those of taking them out one by one.
  void project(std::size_t first, std::size_t middle, std::size_t last) {
    if (middle == last) return;
    const Kernels& kernels = processor_.kernels;
    const ColumnList basis = columns_.list(first, middle);
    const RowRange rows = columns_.padded_rows();
    overlaps_.assign(basis.count * basis.count, 0);
    processor_.in_spans(rows, [&](RowRange span) {
      kernels.add_cross_products({basis.columns, basis.count - 1}, basis.from(1), span,
                                 overlaps_.data() + 1, basis.count);
    });
    processor_.share(middle, last, kTaskWidth, [&](std::size_t begin, std::size_t end) {
      double* loadings = factor_[begin] + first;
      processor_.in_spans(rows, [&](RowRange span) {
        kernels.add_cross_products(columns_.list(begin, end), basis, span, loadings,
                                   factor_.stride());
      });
      for (std::size_t target = begin; target < end; ++target) {
        allow_for_overlaps(factor_[target] + first, basis.count);
      }
      processor_.in_spans(rows, [&](RowRange span) {
        kernels.subtract_products(columns_.targets(begin), end - begin, basis, loadings,
                                  factor_.stride(), span);
      });
    });
  }

  void allow_for_overlaps(double* loadings, std::size_t count) const {
    for (std::size_t k = 0; k < count; ++k) {
      const double loading = loadings[k];
      const double* overlaps = overlaps_.data() + k * count;
      for (std::size_t later = k + 1; later < count; ++later) {
        loadings[later] -= overlaps[later] * loading;
      }
    }
  }

  Matrix& columns_;
  Matrix factor_;
  std::vector<double> overlaps_;
  double tolerance_;
  Processor processor_;
};

// Solves the rows [first, last) of triangle' x = column, from which the earlier rows are out.
void forward_rows(const Matrix& triangle, double* column, std::size_t first, std::size_t last) {
  for (std::size_t k = first; k < last; ++k) {
    column[k] -= std::inner_product(column + first, column + k, triangle[k] + first, 0.0);
    column[k] /= triangle[k][k];
  }
}

// Likewise for triangle x = column, and the later rows.
void backward_rows(const Matrix& triangle, double* column, std::size_t first, std::size_t last) {
  for (std::size_t k = last; k-- > first;) {
    const double* above = triangle[k];
    const double solved = column[k] = above[k] == 0 ? 0 : column[k] / above[k];
    for (std::size_t row = first; row < k; ++row) column[row] -= solved * above[row];
  }
}

// Takes what the factor's earlier rows explain out of its rows [first, last).
void subtract_earlier_rows(Matrix& factor, std::size_t first, std::size_t last,
                           Processor processor) {
  processor.share(first, factor.columns(), kTaskWidth, [&](std::size_t begin, std::size_t end) {
    double sums[kTaskWidth * kPanelWidth] = {};
    processor.kernels.add_cross_products(factor.list(begin, end), factor.list(first, last),
                                         {0, first}, sums, kPanelWidth);
    for (std::size_t k = begin; k < end; ++k) {
      for (std::size_t row = first; row < last; ++row) {
        factor[k][row] -= sums[(k - begin) * kPanelWidth + row - first];
      }
    }
  });
}

}  // namespace

Matrix orthogonalize(Matrix& columns, std::size_t predictors, double tolerance,
                     Processor processor) {
  return GramSchmidt(columns, predictors, tolerance, processor).run();
}

std::optional<Matrix> cholesky(Matrix symmetric, Processor processor) {
  const std::size_t size = symmetric.rows();
  for (std::size_t first = 0; first < size; first += kPanelWidth) {
    const std::size_t last = std::min(first + kPanelWidth, size);
    subtract_earlier_rows(symmetric, first, last, processor);
    for (std::size_t k = first; k < last; ++k) {
      double* column = symmetric[k];
      forward_rows(symmetric, column, first, k);
      column[k] -= std::inner_product(column + first, column + k, column + first, 0.0);
      if (!(column[k] > 0)) return std::nullopt;
      column[k] = std::sqrt(column[k]);
      std::fill(column + k + 1, column + size, 0.0);
    }
    processor.pool.run(symmetric.columns() - last, kTaskWidth, [&](std::size_t later) {
      forward_rows(symmetric, symmetric[last + later], first, last);
    });
  }
  return symmetric;
}

void back_substitute(const Matrix& triangle, Matrix& columns, std::size_t first,
                     Processor processor) {
  processor.share(first, columns.columns(), kTaskWidth, [&](std::size_t begin, std::size_t end) {
    for (std::size_t last = triangle.rows(); last > 0;) {
      processor.pool.checkpoint();
      const std::size_t top = (last - 1) / kPanelWidth * kPanelWidth;
      for (std::size_t k = begin; k < end; ++k) backward_rows(triangle, columns[k], top, last);
      processor.kernels.subtract_products(columns.targets(begin), end - begin,
                                          triangle.list(top, last), columns[begin] + top,
                                          columns.stride(), {0, top});
      last = top;
    }
  });
}

Matrix inverse_from_factor(const Matrix& triangle, Processor processor) {
  Matrix inverse = identity(triangle.rows(), processor);
  back_substitute(triangle, inverse, 0, processor);
  inverse = transposed(inverse, processor);
  return cross_product(inverse, inverse, processor);
}

}  // namespace paralingam
