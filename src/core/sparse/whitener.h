// Small symmetric systems, which the search solves by the million. Eigen would allocate for each.
#pragma once

#include <numeric>
#include <vector>

#include "common/table.h"

namespace paralingam::sparse {

// The inverse of a Cholesky factor, which grows by one column at a time. Row i makes column i, less
// its regression on those before it, of unit variance. It is zero if those determine the column.
class Whitener {
 public:
  std::size_t size() const { return size_; }
  const double* row(std::size_t i) const { return rows_.data() + triangle_size(i + 1); }

  void truncate(std::size_t size) {
    size_ = size;
    rows_.resize(triangle_size(size + 1));
  }

  // `products` are those with each column so far, and last with itself. Returns the variance that
  // they leave.
  double add(const double* products, double least_variance) {
    const std::size_t last = size_++;
    rows_.resize(triangle_size(size_ + 1), 0);
    double* added = rows_.data() + triangle_size(size_);
    double variance = products[last];
    for (std::size_t i = 0; i < last; ++i) {
      const double weight = loading(i, products);
      for (std::size_t j = 0; j <= i; ++j) added[j] -= weight * row(i)[j];
      variance -= weight * weight;
    }
    added[last] = 1;
    const double factor = variance > least_variance ? 1 / std::sqrt(variance) : 0;
    for (std::size_t j = 0; j <= last; ++j) added[j] *= factor;
    return variance;
  }

  double loading(std::size_t i, const double* products) const {
    return std::inner_product(row(i), row(i) + i + 1, products, 0.0);
  }

  // The regression on the first `count` columns of something that has these products with them.
  std::vector<double> solve(const double* products, std::size_t count) const {
    std::vector<double> solution(count, 0);
    for (std::size_t i = 0; i < count; ++i) {
      const double weight = loading(i, products);
      for (std::size_t j = 0; j <= i; ++j) solution[j] += weight * row(i)[j];
    }
    return solution;
  }

  // What the rows from `begin` to `end` add to a cell of the inverse of the products.
  double inverse(std::size_t a, std::size_t b, std::size_t begin, std::size_t end) const {
    double sum = 0;
    for (std::size_t i = std::max({a, b, begin}); i < end; ++i) sum += row(i)[a] * row(i)[b];
    return sum;
  }

 private:
  std::vector<double> rows_;
  std::size_t size_ = 0;
};

// Takes column `pivot` out of the later ones, in the lower triangle of a square matrix.
inline void eliminate(double* matrix, std::size_t side, std::size_t pivot) {
  for (std::size_t a = pivot + 1; a < side; ++a) {
    const double factor = matrix[a * side + pivot] / matrix[pivot * side + pivot];
    for (std::size_t b = pivot + 1; b <= a; ++b) {
      matrix[a * side + b] -= factor * matrix[b * side + pivot];
    }
  }
}

}  // namespace paralingam::sparse
