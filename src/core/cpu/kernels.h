#pragma once

#include <array>
#include <string>
#include <vector>

#include "order/loadings.h"
#include "order/screening.h"

// MinGW misaligns the stack slots of wider vectors.
#if defined(__x86_64__) && !defined(_WIN32)
#define PARALINGAM_WIDE_X86
#endif

namespace paralingam {

// Columns are aligned to kColumnAlignment bytes, and padded with zeros to a multiple of kRowStep.
constexpr std::size_t kColumnAlignment = 64;
constexpr std::size_t kRowStep = 64;

constexpr std::array<double, 4> kWaveFrequencies = {0.5, 1.2, 2, 3};
constexpr std::size_t kWaves = 2 * kWaveFrequencies.size();

// A wave of z becomes gain * (wave - intercept - slope * z).
struct WaveLevel {
  double intercept;
  double slope;
  double gain;
};

struct ColumnList {
  const double* const* columns;
  std::size_t count;

  ColumnList from(std::size_t first) const { return {columns + first, count - first}; }
};

// The products take any range whose length is a multiple of kProductStep, aligned or not.
constexpr std::size_t kProductStep = 8;

struct RowRange {
  std::size_t begin;
  std::size_t end;
};

struct RowStep {
  double gain;
  double response;
  double penalty;
};

struct FloatPair {
  const float* x;
  const float* y;

  __attribute__((always_inline)) void fetch(std::size_t row, std::size_t count) const {
    for (std::size_t k = 0; k < count; k += kColumnAlignment / sizeof(float)) {
      __builtin_prefetch(x + row + k, 0, 2);
      __builtin_prefetch(y + row + k, 0, 2);
    }
  }
};

// A column of either precision that will be needed next.
class Upcoming {
 public:
  template <typename Real>
  explicit Upcoming(const Real* column)
      : start_(reinterpret_cast<const char*>(column)), row_bytes_(sizeof(Real)) {}

  __attribute__((always_inline)) void fetch(std::size_t row, std::size_t count) const {
    for (std::size_t byte = 0; byte < count * row_bytes_; byte += kColumnAlignment) {
      __builtin_prefetch(start_ + row * row_bytes_ + byte, 0, 2);
    }
  }

 private:
  const char* start_;
  std::size_t row_bytes_;
};

// A regression on `count` parents, in terms of rows of the correlation matrix.
struct PartialScan {
  // The parents' rows, and then the target's.
  const double* const* rows;
  std::size_t count;
  // The inverse of the parents' Cholesky factor: its lower triangle, row after row.
  const double* whitener;
  // On `rows`: minus the coefficients, and then 1.
  const double* weights;
  // A candidate of which the parents leave less variance than this explains nothing.
  double least_variance;
};

// One build of the kernels for one instruction set.
struct Kernels {
  const char* name;
  KernelError error;
  KernelError rough_error;

  // Each gives what its screen measures for x on y, then for y on x. Meanwhile it draws as many
  // rows of `upcoming` into the cache.
  using PairScreen = std::array<Moments, 2>(FloatPair pair, std::size_t rows, double c,
                                            FloatPair upcoming);
  PairScreen* screen_directly;
  PairScreen* screen_differences;
  // The difference screen with `rough_error`, which may give up the odd moment's digits for speed.
  PairScreen* screen_roughly;
  // Meanwhile draws the column `upcoming` into the cache.
  ColumnSummary (*summarize_column)(const float* x, std::size_t rows, double headroom,
                                    Upcoming upcoming);
  // x += stretch x - slope y. Gives the new mean of |x|^5.
  double (*take_step)(float* x, const float* y, std::size_t rows, Step step, Upcoming upcoming);
  // Of (x - slope y) / deviation.
  Moments (*exact_moments)(const double* x, const double* y, std::size_t rows, Line line);

  double (*largest_magnitude)(const double* x, std::size_t rows);
  // target = source * factor - origin
  void (*scale_and_shift)(const double* source, double* target, std::size_t rows, double factor,
                          double origin);
  // Of a standardised column.
  Shape (*measure_shape)(const double* x, std::size_t rows);
  ResidualSums (*residual_sums)(const double* x, const double* y, std::size_t rows, Line line);
  // Overwrites x, and its float32 copy unless that is null, with the standardised residual.
  void (*replace_by_residual)(double* x, float* copy, const double* y, std::size_t rows, Line line);

  // sums[a * stride + b] += left[a]' right[b]. A sum's bits do not depend on the other columns.
  void (*add_cross_products)(ColumnList left, ColumnList right, RowRange rows, double* sums,
                             std::size_t stride);
  // targets[j] -= the sum over k of weights[j * stride + k] * sources[k], likewise.
  void (*subtract_products)(double* const* targets, std::size_t count, ColumnList sources,
                            const double* weights, std::size_t stride, RowRange rows);
  // For j < i: row[j] = (row[j] - the sum of slopes[i] * slopes[j]) * gains[i] * gains[j], where
  // the sum is over `count` rows of slopes, `stride` apart.
  void (*update_correlations)(double* row, std::size_t i, const double* slopes, std::size_t stride,
                              std::size_t count, const double* gains);
  // row = gain * source; products -= response * row; slopes += penalty * row. Here and in the next,
  // the length is a multiple of kProductStep.
  void (*take_row)(const double* source, double* row, std::size_t length, RowStep step,
                   double* products, double* slopes);
  // lambdas[j] solves |products[j] + lambda * slopes[j]| = lambda * weights[j] with the product's
  // sign, or is zero. Returns the first place of the greatest.
  std::size_t (*find_entry)(const double* products, const double* slopes, const double* weights,
                            std::size_t count, double* lambdas);

  // target = the sum over i of weights[i] * sources[i], with the padding.
  void (*combine_columns)(double* target, const double* const* sources, const double* weights,
                          std::size_t count, std::size_t rows);
  // The variance that each of kRowStep candidates from `first` on would explain if it were added.
  // Returns the greatest.
  double (*scan_candidates)(const PartialScan& scan, std::size_t first, double* explained);

  // The cosine and then the sine of z times each of kWaveFrequencies. It writes into the padding.
  void (*fill_waves)(const double* z, std::size_t rows, double* const* waves);
  // max(exp(-decay * z^2), least). This and the next two take rows in multiples of kProductStep.
  void (*weigh_tails)(const double* z, std::size_t rows, double decay, double least,
                      double* weights);
  // Levels each wave, and multiplies each row by its weight.
  void (*level_waves)(const double* z, const double* weights, std::size_t rows,
                      const WaveLevel* levels, double* const* waves);
  // With f for a row of the waves, adds ff' to `plain` and |f|^2 ff' to `weighted`.
  void (*add_wave_moments)(const double* const* waves, std::size_t rows, double* plain,
                           double* weighted);

  // Returns the sum of their squares. It reads and writes the padding, which stays zero.
  double (*replace_by_tanh)(double* values, std::size_t rows);
};

const Kernels& kernels_128();
const Kernels& kernels_avx2();
const Kernels& kernels_avx512();

// Those that this processor can run, widest first.
std::vector<const Kernels*> supported_kernels();

// The widest if `name` is empty. Throws std::invalid_argument if this processor lacks it.
const Kernels& find_kernels(const std::string& name);

}  // namespace paralingam
