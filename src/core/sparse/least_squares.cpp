#include "sparse/least_squares.h"

#include <algorithm>

#include "edges/eigen.h"

namespace paralingam::sparse {
namespace {

using Vector = Eigen::Map<Eigen::VectorXd>;
using ConstVector = Eigen::Map<const Eigen::VectorXd>;

// `evidence` is 2 n J, which is about 2 even for a Gaussian residual. Small values count for
// little, so that such noise does not decide between graphs.
double counted_evidence(double evidence) { return evidence * evidence / (evidence + 4); }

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
    : sample_(sample),
      target_(target),
      parents_(parents),
      own_(sample.own_rows(target)),
      whitener_(triangle_size(parents.size() + 1), 0),
      weights_(parents.size() + 1, 0) {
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
  weights_.back() = 1;
  unbounded_variance_ = 1 - add_solution(products);
  variance_ = std::max(unbounded_variance_, kLeastVariance);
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

double LeastSquares::effective_rows() const {
  return static_cast<double>(sample_.effective_rows(target_));
}

double LeastSquares::quick_misfit() const { return effective_rows() * std::log(variance_); }

double LeastSquares::misfit() const {
  if (is_exact() || sample_.is_constant_in_own_rows(target_) ||
      !sample_.experiments().counts_shape) {
    return quick_misfit();
  }
  const double negentropy = sample_.negentropy_of(residual().data(), std::sqrt(variance_), own_);
  return quick_misfit() - counted_evidence(2 * effective_rows() * negentropy);
}

std::vector<Removal> LeastSquares::removals() const {
  std::vector<double> precisions(parents_.size(), 0);
  for (std::size_t i = 0; i < parents_.size(); ++i) {
    Vector(precisions.data(), i + 1) +=
        ConstVector(&whitener_[triangle_size(i + 1)], i + 1).cwiseAbs2();
  }
  // They are ranked by the rise in variance, which still differs where losses are cut off at 0.
  std::vector<Removal> removals(parents_.size());
  for (std::size_t k = 0; k < parents_.size(); ++k) {
    removals[k] = {parents_[k], precisions[k] > 0 ? weights_[k] * weights_[k] / precisions[k] : 0};
  }
  std::sort(removals.begin(), removals.end(), [](Removal a, Removal b) {
    return a.loss < b.loss || (a.loss == b.loss && a.parent < b.parent);
  });
  for (Removal& removal : removals) {
    const double ratio = (unbounded_variance_ + removal.loss) / variance_;
    removal.loss = effective_rows() * std::log(std::max(ratio, 1.0));
  }
  return removals;
}

std::vector<Offer> LeastSquares::offers(double least_gain, std::size_t most,
                                        const IsOpen& is_open) const {
  if (is_exact()) return {};
  std::vector<const double*> rows(weights_.size());
  for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = correlations(k);
  const PartialScan scan = {rows.data(), parents_.size(), whitener_.data(), weights_.data(),
                            kLeastVariance};
  const double n = effective_rows();
  double least = variance_ * std::max(-std::expm1(-least_gain / n), 1e-12);
  const Variables& candidates = sample_.candidates();
  // Minus what each explains, so that the best sort first.
  std::vector<std::pair<double, Variable>> best;
  best.reserve(2 * most);
  double explained[kRowStep];
  for (std::size_t first = 0; first < candidates.size(); first += kRowStep) {
    if (sample_.kernels().scan_candidates(scan, first, explained) <= least) continue;
    for (std::size_t k = 0; k < kRowStep; ++k) {
      if (explained[k] <= least || !is_open(candidates[first + k])) continue;
      best.emplace_back(-explained[k], candidates[first + k]);
      if (best.size() < 2 * most) continue;
      std::nth_element(best.begin(), best.begin() + most - 1, best.end());
      best.resize(most);
      least = -best.back().first;
    }
  }
  std::sort(best.begin(), best.end());
  std::vector<Offer> offers(std::min(most, best.size()));
  for (std::size_t k = 0; k < offers.size(); ++k) {
    const double left = std::max(variance_ + best[k].first, kLeastVariance);
    offers[k] = {best[k].second, static_cast<float>(n * std::log(variance_ / left))};
  }
  return offers;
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
