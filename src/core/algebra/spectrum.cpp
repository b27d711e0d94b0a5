#include "algebra/spectrum.h"

#include <cmath>

namespace paralingam {
namespace {

// Divides by the greatest magnitude, which it returns. What then has a square too small for a
// double becomes zero, because arithmetic on subnormal numbers is very slow.
double normalize_entries(Matrix& matrix, Processor processor) {
  const std::size_t rows = matrix.rows();
  std::vector<double> greatest(matrix.columns());
  processor.pool.run(matrix.columns(), 64, [&](std::size_t k) {
    double most = 0;
    for (std::size_t row = 0; row < rows; ++row) most = std::max(most, std::fabs(matrix[k][row]));
    greatest[k] = most;
  });
  const double size = *std::max_element(greatest.begin(), greatest.end());
  if (size == 0) return 0;
  processor.pool.run(matrix.columns(), 64, [&](std::size_t k) {
    double* column = matrix[k];
    for (std::size_t row = 0; row < rows; ++row) {
      const double entry = column[row] / size;
      column[row] = std::fabs(entry) < 1e-150 ? 0 : entry;
    }
  });
  return size;
}

// The greatest sum of magnitudes in a column of matrix - shift * I, which bounds its eigenvalues.
double column_norm(const Matrix& matrix, double shift) {
  double norm = 0;
  for (std::size_t k = 0; k < matrix.columns(); ++k) {
    const double* column = matrix[k];
    double sum = std::fabs(column[k] - shift);
    for (std::size_t row = 0; row < k; ++row) sum += std::fabs(column[row]);
    for (std::size_t row = k + 1; row < matrix.rows(); ++row) sum += std::fabs(column[row]);
    if (!(sum <= norm)) norm = sum;
  }
  return norm;
}

}  // namespace

// The radius is the limit of the k-th root of the size of the k-th power (Gelfand's formula). The
// last squaring counts twice, which cancels the powers' constant factor.
double spectral_radius(Matrix matrix, Processor processor) {
  constexpr int kSquarings = 30;
  double logarithm = 0;
  for (int squarings = 0;; ++squarings) {
    const double size = normalize_entries(matrix, processor);
    if (size == 0) return 0;
    const double term = std::ldexp(std::log(size), -squarings);
    if (squarings == kSquarings) return std::exp(logarithm + 2 * term);
    logarithm += term;
    matrix = product(matrix, matrix, processor);
  }
}

// Newton-Schulz steps take each singular value s to s (3 - s^2) / 2, and keep the singular vectors.
// Scaling s first, so that the ends of [least, 1] meet, lifts the small ones by 2.6 and not by 1.5.
// `least` is a guess: a value below it only takes more steps.
std::optional<Matrix> nearest_orthogonal(Matrix matrix, Processor processor) {
  constexpr int kMostSteps = 100;
  // A step squares the error.
  constexpr double kLastError = 1e-7;
  double least = 0.003;
  for (int step = 0; step < kMostSteps; ++step) {
    Matrix squares = cross_product(matrix, matrix, processor);
    const bool is_last = step > 0 && column_norm(squares, 1) < kLastError;
    const double stretch = is_last ? 1 : std::sqrt(3 / (1 + least + least * least));
    const double gain = step == 0 ? stretch / std::sqrt(column_norm(squares, 0)) : stretch;
    if (!std::isfinite(gain)) break;
    squares.scale(-0.5 * gain * gain * gain);
    for (std::size_t k = 0; k < squares.columns(); ++k) squares[k][k] += 1.5 * gain;
    matrix = product(matrix, squares, processor);
    if (is_last) return matrix;
    least *= stretch * (3 - stretch * stretch * least * least) / 2;
  }
  return std::nullopt;
}

}  // namespace paralingam
