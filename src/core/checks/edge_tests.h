// Tests of linear edges, for their shape and their direction. Each is the work of one thread.
#pragma once

#include "algebra/matrix.h"

namespace paralingam {

// Calls work(k, processor) for each k below `count`, on any thread, with a processor for that
// alone.
template <typename Work>
void share_problems(std::size_t count, Processor processor, const Work& work) {
  processor.pool.run(count, 1, [&](std::size_t k) {
    Monitor monitor([&](Stage, double) { processor.pool.checkpoint(); });
    ThreadPool alone(1, monitor);
    work(k, Processor{processor.kernels, alone});
  });
}

// The columns `predictors` of a table, and then what they leave of its columns `responses`.
Matrix regressed_columns(Table table, const Variables& predictors, const Variables& responses,
                         Processor processor);

// Of one term, given the others. All are 0 if it cannot be tested.
struct TermTest {
  double columns = 0;
  double freedom = 0;
  // The F statistic, and the score statistic that allows for a changing spread.
  double ratio = 0;
  double robust = 0;
};

// `further` are columns that the equation has beside the lines in its causes. All are centred.
struct ShapeProblem {
  const double* response;
  Table causes;
  Table further;
  double freedom;
};

// For each cause.
struct ShapeTests {
  std::vector<TermTest> curvature;
  std::vector<TermTest> spread;
};

// It writes the `residuals` about the curves.
ShapeTests test_shapes(const ShapeProblem& problem, double* residuals, Processor processor);

// Vuong's test, of a cause and its effect against the reverse.
struct Reversal {
  double log_ratio = NAN;
  // Standard scores: of that ratio, and of the parts in it of the cause's noise and of the
  // effect's.
  double score = NAN;
  double cause_score = NAN;
  double effect_score = NAN;
};

// With `others` regressed out of both centred `ends`. It is NaN if they leave either one a root
// mean square under `least_left`.
Reversal test_reversal(Table table, Pair ends, const Variables& others, double least_left,
                       Processor processor);

// The log of one less the squared partial correlation of the first two variables, given those from
// the fourth on, less the same given the third too. `products` has `count` rows and columns, and
// is overwritten. It is NaN if the variables are collinear.
double collider_contrast(std::vector<double>& products, std::size_t count);

}  // namespace paralingam
