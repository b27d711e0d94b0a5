#include "sparse/least_squares.h"

#include <algorithm>

#include "edges/eigen.h"
#include "sparse/anchor.h"

namespace paralingam::sparse {
namespace {

using Vector = Eigen::Map<Eigen::VectorXd>;
using ConstVector = Eigen::Map<const Eigen::VectorXd>;

double count_of(const Sample& sample, const OwnRows* own) {
  return static_cast<double>(own != nullptr ? own->count() : sample.rows());
}

Noise noise_of(const Sample& sample, const OwnRows* own, const std::vector<double>& residual) {
  const double n = count_of(sample, own);
  double sums[3] = {};
  for (const double value : residual) {
    sums[0] += value * value;
    sums[1] += value * value * value;
    sums[2] += value * value * value * value;
  }
  const double variance = sums[0] / n;
  Noise noise;
  noise.share = std::sqrt(variance);
  if (noise.share < kDeterminedShare) return noise;
  noise.shape = {sums[1] / n / (variance * noise.share), sums[2] / n / (variance * variance)};
  noise.negentropy = sample.negentropy_of(residual.data(), noise.share, own);
  return noise;
}

class LeastSquaresScore final : public EquationScore {
 public:
  LeastSquaresScore(const Sample& sample, Variable target) : sample_(sample), target_(target) {}

  std::size_t effective_rows() const override { return sample_.effective_rows(target_); }

  std::unique_ptr<FamilyFit> fit(const Variables& parents) const override {
    return std::make_unique<LeastSquares>(sample_, target_, parents);
  }

  std::size_t few_candidates() const override {
    return sample_.candidates().size() / LeastSquares::kGatheringCost;
  }

  std::unique_ptr<LocalScore> anchored_at(const Variables& parents) const override {
    return make_anchored_score(sample_, target_, parents, *this);
  }

  FittedEquation estimate(const Variables& parents) const override {
    if (sample_.is_constant_in_own_rows(target_)) return {};
    return LeastSquares(sample_, target_, parents).refined_equation();
  }

 private:
  const Sample& sample_;
  Variable target_;
};

}  // namespace

// Row i of the whitener is parent i less its regression on those before it, standardised. A parent
// that those determine, as a required one may be, gets a row of zeros.
LeastSquares::LeastSquares(const Sample& sample, Variable target, const Variables& parents)
    : LinearFit(sample, target, parents),
      own_(sample.own_rows(target)),
      whitener_(triangle_size(parents.size() + 1), 0) {
  for (std::size_t k = 0; own_ != nullptr && k <= parents.size(); ++k) {
    own_correlations_.push_back(own_->correlations(sample.slot(member(k))));
  }
  std::vector<double> products(parents.size());
  for (std::size_t i = 0; i < parents.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) products[j] = correlations(i)[sample.slot(parents[j])];
    double* row = &whitener_[triangle_size(i + 1)];
    double variance = products[i];
    for (std::size_t j = 0; j < i; ++j) {
      const ConstVector earlier(&whitener_[triangle_size(j + 1)], j + 1);
      const double loading = earlier.dot(ConstVector(products.data(), j + 1));
      Vector(row, j + 1) -= loading * earlier;
      variance -= loading * loading;
    }
    row[i] = 1;
    Vector(row, i + 1) *= variance > kLeastVariance / 100 ? 1 / std::sqrt(variance) : 0;
  }
  for (std::size_t j = 0; j < parents.size(); ++j) {
    products[j] = correlations(parents.size())[sample.slot(parents[j])];
  }
  set_variance(1 - add_solution(products));
}

double LeastSquares::add_solution(const std::vector<double>& products) {
  double explained = 0;
  for (std::size_t i = 0; i < parents_.size(); ++i) {
    const ConstVector row(&whitener_[triangle_size(i + 1)], i + 1);
    const double loading = row.dot(ConstVector(products.data(), i + 1));
    Vector(weights_.data(), i + 1) -= loading * row;
    explained += loading * loading;
  }
  return explained;
}

std::vector<double> LeastSquares::rises() const {
  std::vector<double> rises(parents_.size(), 0);
  std::vector<double>& precisions = rises;
  for (std::size_t i = 0; i < parents_.size(); ++i) {
    Vector(precisions.data(), i + 1) +=
        ConstVector(&whitener_[triangle_size(i + 1)], i + 1).cwiseAbs2();
  }
  for (std::size_t k = 0; k < parents_.size(); ++k) {
    rises[k] = precisions[k] > 0 ? weights_[k] * weights_[k] / precisions[k] : 0;
  }
  return rises;
}

void LeastSquares::explain(double* explained, double* peaks) const {
  std::vector<const double*> rows(weights_.size());
  for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = correlations(k);
  const PartialScan scan = {rows.data(), parents_.size(), whitener_.data(), weights_.data(),
                            kLeastVariance};
  for (std::size_t first = 0; first < sample_.candidates().size(); first += kRowStep) {
    peaks[first / kRowStep] = sample_.kernels().scan_candidates(scan, first, explained + first);
  }
}

// The candidates' correlations are gathered into short rows, so that the gains have the scan's
// bits.
Offer LeastSquares::best_of(const Variables& candidates, double least_gain) const {
  if (is_exact()) return kNoOffer;
  std::vector<double> gathered(weights_.size() * kRowStep, 0);
  std::vector<const double*> rows(weights_.size());
  for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = &gathered[k * kRowStep];
  const PartialScan scan = {rows.data(), parents_.size(), whitener_.data(), weights_.data(),
                            kLeastVariance};
  Variable best = kNoVariable;
  double most = explained_for(least_gain);
  for (std::size_t first = 0; first < candidates.size(); first += kRowStep) {
    const Variable* some = &candidates[first];
    const std::size_t count = std::min(kRowStep, candidates.size() - first);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const double* row = correlations(k);
      for (std::size_t j = 0; j < count; ++j)
        gathered[k * kRowStep + j] = row[sample_.slot(some[j])];
    }
    double explained[kRowStep];
    const double peak = sample_.kernels().scan_candidates(scan, 0, explained);
    for (std::size_t j = 0; j < count && peak >= most; ++j) {
      const bool wins_tie = explained[j] == most && best != kNoVariable && some[j] < best;
      if (!(explained[j] > most || wins_tie)) continue;
      best = some[j];
      most = explained[j];
    }
  }
  return best != kNoVariable ? Offer{best, gain_for(most)} : kNoOffer;
}

std::vector<double> LeastSquares::residual() const {
  std::vector<const double*> columns(weights_.size());
  std::vector<double> weights = weights_;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    columns[k] = sample_.column(member(k));
    weights[k] *= factor(k);
  }
  std::vector<double> residual(round_up(sample_.rows(), kRowStep));
  sample_.kernels().combine_columns(residual.data(), columns.data(), weights.data(), weights.size(),
                                    sample_.rows());
  if (own_ != nullptr) own_->restrict(residual.data());
  return residual;
}

void LeastSquares::refine() {
  const std::vector<double> left = residual();
  const auto rows = static_cast<Eigen::Index>(sample_.rows());
  std::vector<double> products(parents_.size());
  for (std::size_t k = 0; k < products.size(); ++k) {
    products[k] =
        ConstVector(sample_.column(parents_[k]), rows).dot(ConstVector(left.data(), rows)) *
        factor(k) / count_of(sample_, own_);
  }
  add_solution(products);
}

FittedEquation LeastSquares::refined_equation() {
  refine();
  std::vector<double> coefficients(parents_.size());
  for (std::size_t k = 0; k < parents_.size(); ++k) {
    coefficients[k] = -weights_[k] * factor(k) / factor(parents_.size());
  }
  return {coefficients, sample_.units()[target_].deviation, noise_of(sample_, own_, residual())};
}

std::unique_ptr<EquationScore> make_least_squares_score(const Sample& sample, Variable target) {
  return std::make_unique<LeastSquaresScore>(sample, target);
}

}  // namespace paralingam::sparse
