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

MatrixXd curvature_of(const MatrixXd& design, const ArrayXd& weights, const Sample& sample) {
  MatrixXd curvature(design.cols(), design.cols());
  VectorXd weighted(design.rows());
  for (Index j = 0; j < design.cols(); ++j) {
    sample.checkpoint();
    weighted = design.col(j).array() * weights;
    for (Index i = 0; i <= j; ++i) curvature(i, j) = curvature(j, i) = design.col(i).dot(weighted);
  }
  return curvature;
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
  const Eigen::Map<const ArrayXd> values(sample.unadjusted(target), rows);
  const ArrayXd signs = 2 * (values > values.minCoeff()).cast<double>() - 1;
  const Table covariates = sample.covariates();
  const Index last = count + static_cast<Index>(covariates.columns);
  MatrixXd design(rows, last + 1);
  for (Index k = 0; k < count; ++k) design.col(k) = signs * column(parents[k]);
  for (Index k = count; k < last; ++k) {
    design.col(k) = signs * Eigen::Map<const ArrayXd>(covariates.column(k - count), rows);
  }
  design.col(last) = signs;
  VectorXd penalties = VectorXd::Zero(last + 1);
  penalties.head(count).setConstant(ridge);

  VectorXd coefficients = VectorXd::Zero(last + 1);
  coefficients(last) = std::log((1 + signs.mean()) / (1 - signs.mean()));
  ArrayXd margins = signs * coefficients(last);
  double objective = deviance_of(margins);
  bool is_separated = true;
  for (int turn = 0; turn < kMostSteps; ++turn) {
    const ArrayXd misses = 1 / (1 + margins.min(700).exp());
    const VectorXd slope =
        design.transpose() * misses.matrix() - penalties.cwiseProduct(coefficients);
    MatrixXd curvature = curvature_of(design, misses * (1 - misses), sample);
    curvature.diagonal() = curvature.diagonal() * (1 + 1e-12) + penalties;
    VectorXd step = curvature.ldlt().solve(slope);
    ArrayXd shift = design * step;
    if (!(slope.dot(step) > kTolerance)) {
      const VectorXd by_parents = design.leftCols(count) * step.head(count);
      is_separated = !(by_parents.cwiseAbs().maxCoeff() < kSeparatingStep);
      if (!is_separated) coefficients += step;
      break;
    }
    for (int halving = 0; halving < kMostHalvings; ++halving, step /= 2, shift /= 2) {
      sample.checkpoint();
      const double next =
          deviance_of(margins + shift) + penalties.dot((coefficients + step).cwiseAbs2());
      if (!(next < objective)) continue;
      objective = next;
      margins += shift;
      coefficients += step;
      break;
    }
  }
  return {{coefficients.data(), coefficients.data() + last + 1},
          deviance_of(design * coefficients),
          is_separated};
}

}  // namespace paralingam::sparse
