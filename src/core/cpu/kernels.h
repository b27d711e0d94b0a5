#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "common/entropy.h"
#include "common/regression.h"

// On Windows, configure.win defines this where it is safe.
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

// One build, for one instruction set, of the kernels that any folder may call.
struct Kernels {
  const char* name;
  std::size_t vector_bytes;

  // Of (x - slope y) / deviation.
  Moments (*exact_moments)(const double* x, const double* y, std::size_t rows, Line line);
  ResidualSums (*residual_sums)(const double* x, const double* y, std::size_t rows, Line line);

  // sums[a * stride + b] += left[a]' right[b]. A sum's bits do not depend on the other columns.
  void (*add_cross_products)(ColumnList left, ColumnList right, RowRange rows, double* sums,
                             std::size_t stride);
  // targets[j] -= the sum over k of weights[j * stride + k] * sources[k], likewise.
  void (*subtract_products)(double* const* targets, std::size_t count, ColumnList sources,
                            const double* weights, std::size_t stride, RowRange rows);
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
  // As that, but it adds to the target.
  void (*add_float_columns)(double* target, const float* const* sources, const double* weights,
                            std::size_t count, std::size_t rows);
  // The variance that each of kRowStep candidates from `first` on would explain if it were added.
  // Returns the greatest.
  double (*scan_candidates)(const PartialScan& scan, std::size_t first, double* explained);

  // `margins` are the log odds of the values that were observed. Gives each row's weight times its
  // chance of the other value, and times its variance. Returns the deviance.
  double (*logistic_terms)(const double* margins, const double* weights, std::size_t rows,
                           double* misses, double* variances);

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
const Kernels& find_kernels(std::string_view name);

}  // namespace paralingam
