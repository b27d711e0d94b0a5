// The features of a residual: its cosine and sine at four frequencies. Features of ranks would not
// do, since the error of a fitted slope breaks the ties of a discrete residual in the order of its
// parent.
#pragma once

#include <vector>

#include "cpu/columns.h"
#include "cpu/thread_pool.h"
#include "edges/adjustment.h"

namespace paralingam {

// Features are made for at most so many rows at a time.
constexpr std::size_t kFeatureRows = 512;

using Features = std::array<double*, kWaves>;
using FeatureProducts = Eigen::Matrix<double, kWaves, kWaves, Eigen::RowMajor>;

Features features_in(const Columns<double>& columns, std::size_t first_row = 0);

// The rows of a chunk of features, with the zeros that pad it.
inline RowRange padded_chunk(RowRange rows) {
  return {0, round_up(rows.end - rows.begin, kProductStep)};
}

// What the tests of one table share. The `covariates` were regressed out of it, and may be none.
struct TestContext {
  const CovariateBasis& covariates;
  const Kernels& kernels;
  ThreadPool& pool;
};

// Borrowed values, which (value * factor - mean) * gain standardises.
struct ScaledColumn {
  const double* values;
  std::size_t rows;
  double factor = 1;
  double mean = 0;
  double gain = 1;
};

// The gain of a constant column is 0.
ScaledColumn scaled_column(const double* values, std::size_t rows);

// What one residual gives to the cumulants. A is the covariance of its features f.
struct Traces {
  // Of A, A^2 and A^3.
  double first = 0;
  double second = 0;
  double third = 0;
  // What E |f|^4 and E |f|^2 f'Af exceed a Gaussian's by. Spiky noise makes them large.
  double excess = 0;
  double weighted_excess = 0;
};

// The later residual of a pair may have been regressed on the earlier.
enum class PairSide { kEarlier, kLater };

// The few numbers that turn any rows of a residual into features.
class FeatureMap {
 public:
  // If `kept` is given, it gets the features of all the rows, padded with zeros.
  FeatureMap(ScaledColumn residual, PairSide side, const TestContext& context,
             const Columns<double>* kept = nullptr);

  const Traces& traces() const { return traces_; }

  // Writes padded_chunk(rows) of `features`. `rows` starts at a multiple of kFeatureRows.
  void fill(RowRange rows, const Features& features) const;

 private:
  // Each needs sums over all the rows of the one before.
  enum class Step { kRaw, kLevelled, kAdjusted };
  struct Chunk;

  void read(RowRange rows, Chunk& chunk) const;
  void take_steps(Step first, Step last, const Chunk& chunk, const Features& features) const;
  template <typename Use>
  void for_each_chunk(Step step, const Columns<double>* kept, const Use& use) const;
  void find_levels(PairSide side, const Columns<double>* kept);
  void find_projections(const Columns<double>* kept);
  void find_traces(const Columns<double>* kept);

  ScaledColumn residual_;
  TestContext context_;
  // A row's weight is exp(-decay * z^2).
  double decay_ = 0;
  std::array<WaveLevel, kWaves> levels_{};
  // Of each levelled feature on each column of the covariates' basis, or none.
  std::vector<double> projections_;
  Traces traces_;
};

}  // namespace paralingam
