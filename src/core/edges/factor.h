#pragma once

#include <vector>

#include "common/causal_order.h"
#include "cpu/kernels.h"
#include "cpu/thread_pool.h"
#include "edges/eigen.h"

namespace paralingam {

using Eigen::Index;

// Places in CausalOrder::free, ascending.
using Positions = std::vector<Index>;

// R in the QR decomposition of the free variables, standardised and in causal order, with R'R
// their correlations. Regressions on it need no rows, and keep the data's condition number.
struct Factor {
  Factor(const CausalOrder& order, const Kernels& kernels, ThreadPool& threads);

  // Long work on the factor stops at this pool's checkpoints.
  ThreadPool& pool;
  // These two have rows of zeros below, up to a multiple of kProductStep.
  Eigen::MatrixXd triangle;
  Eigen::MatrixXd inverse;
  Eigen::MatrixXd correlations;
  // Element k is the sum of the variance inflation factors of the first k + 1 variables.
  Eigen::VectorXd inflation;
};

// Least squares of one variable on some of the free variables before it, rotated so that the
// predictors are triangular. Sums of squares are shares of the variable's own.
class Regression {
 public:
  Regression(const Factor& factor, const CausalOrder& order, Variable target, Positions predictors);

  const Factor& factor() const { return factor_; }
  const Positions& predictors() const { return predictors_; }
  Index size() const { return static_cast<Index>(predictors_.size()); }
  bool takes_first_columns() const { return size() == 0 || predictors_.back() < size(); }
  // Only a free target has one.
  Index target_position() const { return target_position_; }
  const Eigen::VectorXd& response() const { return response_; }
  const Eigen::VectorXd& coefficients() const { return coefficients_; }
  double rss() const { return rss_; }

  Eigen::Block<const Eigen::MatrixXd> triangle() const {
    return (rotated_.size() > 0 ? rotated_ : factor_.triangle).topLeftCorner(size(), size());
  }

 private:
  void triangulate();

  const Factor& factor_;
  Positions predictors_;
  // Empty if the predictors are the factor's first columns.
  Eigen::MatrixXd rotated_;
  Eigen::VectorXd response_;
  Index target_position_;
  Eigen::VectorXd coefficients_;
  double rss_;
};

// A variable as a combination of some predictors.
struct Equation {
  Positions parents;
  std::vector<double> coefficients;
  double rss = 0;
};

Equation equation_of(const Regression& regression);

// All the free variables that `target` has loadings on.
Positions earlier_positions(const CausalOrder& order, Variable target);

}  // namespace paralingam
