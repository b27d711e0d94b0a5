#include "sparse/logistic.h"

#include "edges/eigen.h"

namespace paralingam::sparse {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kMostSteps = 50;
constexpr int kMostHalvings = 30;
// The fall in deviance that a further step promises, at which to stop.
constexpr double kTolerance = 1e-7;
// At a maximum such a step hardly moves the log odds. Under separation it still adds about 1.
constexpr double kSeparatingStep = 0.1;

// `margins` are the log odds of the values that were observed.
double deviance_of(const ArrayXd& margins) {
  return 2 * ((1 + (-margins.abs()).exp()).log() + (-margins).max(0)).sum();
}

}  // namespace

Logistic fit_logistic(const Sample& sample, Variable target, const Variables& parents,
                      double ridge) {
  const auto rows = static_cast<Index>(sample.rows());
  const auto count = static_cast<Index>(parents.size());
  const auto column = [&](Variable variable) {
    return Eigen::Map<const ArrayXd>(sample.column(variable), rows);
  };
  if (sample.is_constant(target)) return {std::vector<double>(count + 1, 0)};
  const ArrayXd signs = column(target).sign();
  MatrixXd design(rows, count + 1);
  for (Index k = 0; k < count; ++k) design.col(k) = signs * column(parents[k]);
  design.col(count) = signs;
  VectorXd penalties = VectorXd::Constant(count + 1, ridge);
  penalties(count) = 0;

  VectorXd coefficients = VectorXd::Zero(count + 1);
  coefficients(count) = std::log((1 + signs.mean()) / (1 - signs.mean()));
  ArrayXd margins = signs * coefficients(count);
  double objective = deviance_of(margins);
  bool is_separated = true;
  for (int turn = 0; turn < kMostSteps; ++turn) {
    const ArrayXd misses = 1 / (1 + margins.min(700).exp());
    const VectorXd slope =
        design.transpose() * misses.matrix() - penalties.cwiseProduct(coefficients);
    const MatrixXd weighted = design.array().colwise() * (misses * (1 - misses));
    MatrixXd curvature = weighted.transpose().lazyProduct(design);
    curvature.diagonal() = curvature.diagonal() * (1 + 1e-12) + penalties;
    VectorXd step = curvature.ldlt().solve(slope);
    ArrayXd shift = design * step;
    if (!(slope.dot(step) > kTolerance)) {
      is_separated = !(shift.abs().maxCoeff() < kSeparatingStep);
      if (!is_separated) coefficients += step;
      break;
    }
    for (int halving = 0; halving < kMostHalvings; ++halving, step /= 2, shift /= 2) {
      const double next =
          deviance_of(margins + shift) + penalties.dot((coefficients + step).cwiseAbs2());
      if (!(next < objective)) continue;
      objective = next;
      margins += shift;
      coefficients += step;
      break;
    }
  }
  return {{coefficients.data(), coefficients.data() + count + 1},
          deviance_of(design * coefficients),
          is_separated};
}

}  // namespace paralingam::sparse
