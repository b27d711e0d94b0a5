#include "sparse/logistic.h"

#include "edges/eigen.h"
#include "sparse/least_squares.h"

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
// Under separation, each standardised weight gets a normal prior with a deviation of 2.5.
constexpr double kSeparationRidge = 1 / (2.5 * 2.5);

// The log odds of a two-valued variable's greater value, given its standardised parents.
struct Logistic {
  // Those of the parents, of the sample's covariates, and last the intercept.
  std::vector<double> coefficients;
  double deviance = 0;
  // The likelihood has no maximum in the parents' coefficients. The deviance is then near its lower
  // limit.
  bool is_separated = false;
};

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

// Not R's glm.fit(), because it runs on the pool's threads for every family that is tried.
// `ridge` is the precision of a normal prior on each parent's coefficient.
Logistic fit_logistic(const Sample& sample, Variable target, const Variables& parents,
                      double ridge = 0) {
  const auto rows = static_cast<Index>(sample.rows());
  const auto count = static_cast<Index>(parents.size());
  const auto column = [&](Variable variable) {
    return Eigen::Map<const ArrayXd>(sample.column(variable), rows);
  };
  const Eigen::Map<const ArrayXd> values(sample.unadjusted(target), rows);
  ArrayXd signs = 2 * (values > values.minCoeff()).cast<double>() - 1;
  // A row with the sign 0 has no say in the fit, and adds the deviance of even odds.
  if (const OwnRows* own = sample.own_rows(target)) {
    for (const std::size_t row : own->left_out()) signs(static_cast<Index>(row)) = 0;
  }
  const double used = signs.abs().sum();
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
  coefficients(last) = std::log((used + signs.sum()) / (used - signs.sum()));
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
          deviance_of(design * coefficients) - 2 * kLog2 * (static_cast<double>(rows) - used),
          is_separated};
}

// Least squares steers the steps, at far less cost. A variable that its parents determine, such as
// the last dummy, is their sum and keeps that equation.
class LogisticFit final : public FamilyFit {
 public:
  LogisticFit(const Sample& sample, Variable target, const Variables& parents)
      : sample_(sample), target_(target), parents_(parents), linear_(sample, target, parents) {}

  double quick_misfit() const override { return linear_.quick_misfit(); }

  double misfit() const override {
    if (is_exact()) return quick_misfit();
    return fit_logistic(sample_, target_, parents_).deviance *
           (static_cast<double>(sample_.effective_rows()) / static_cast<double>(sample_.rows()));
  }

  bool is_exact() const override { return linear_.is_exact(); }

  std::vector<Removal> removals() const override { return linear_.removals(); }

  std::vector<Offer> offers(double least_gain, std::size_t most,
                            const IsOpen& is_open) const override {
    return linear_.offers(least_gain, most, is_open);
  }

 private:
  const Sample& sample_;
  Variable target_;
  const Variables& parents_;
  LeastSquares linear_;
};

class LogisticScore final : public EquationScore {
 public:
  LogisticScore(const Sample& sample, Variable target) : sample_(sample), target_(target) {}

  std::size_t effective_rows() const override { return sample_.effective_rows(target_); }

  std::unique_ptr<FamilyFit> fit(const Variables& parents) const override {
    return std::make_unique<LogisticFit>(sample_, target_, parents);
  }

  FittedEquation estimate(const Variables& parents) const override {
    LeastSquares linear(sample_, target_, parents);
    if (linear.is_exact()) return linear.refined_equation();
    Logistic logistic = fit_logistic(sample_, target_, parents);
    Noise noise;
    noise.is_logistic = true;
    noise.is_separated = logistic.is_separated;
    if (noise.is_separated) logistic = fit_logistic(sample_, target_, parents, kSeparationRidge);
    noise.intercept = logistic.coefficients.back();
    noise.deviance = logistic.deviance;
    logistic.coefficients.resize(parents.size());
    return {logistic.coefficients, 1, noise};
  }

 private:
  const Sample& sample_;
  Variable target_;
};

}  // namespace

std::unique_ptr<EquationScore> make_logistic_score(const Sample& sample, Variable target) {
  return std::make_unique<LogisticScore>(sample, target);
}

}  // namespace paralingam::sparse
