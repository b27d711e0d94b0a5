#include "sparse/anchor.h"

#include <optional>

#include "sparse/linear_fit.h"
#include "sparse/revision.h"

namespace paralingam::sparse {
namespace {

// An anchor is given up if it leaves more than this of its own parents.
constexpr double kMostAnchorError = 1e-11;
// A new anchor takes in so many parents at a time.
constexpr std::size_t kAbsorbedAtOnce = 18;

class RevisedFit final : public LinearFit {
 public:
  RevisedFit(const Sample& sample, Variable target, const Variables& parents, Revision solved)
      : LinearFit(sample, target, parents), revision_(std::move(solved)) {
    for (std::size_t k = 0; k < parents.size(); ++k) weights_[k] = -revision_.coefficient(k);
    set_variance(revision_.variance());
  }

 private:
  std::vector<double> rises() const override {
    std::vector<double> rises(parents_.size());
    for (std::size_t k = 0; k < rises.size(); ++k) {
      rises[k] = weights_[k] * weights_[k] / revision_.precision(k);
    }
    return rises;
  }

  void explain(double* explained, double* peaks) const override {
    std::vector<double> variances(round_up(sample_.candidates().size(), kRowStep));
    revision_.project(explained, variances.data());
    for (std::size_t first = 0; first < variances.size(); first += kRowStep) {
      double peak = 0;
      for (std::size_t k = first; k < first + kRowStep; ++k) {
        explained[k] =
            variances[k] > kLeastVariance ? explained[k] * explained[k] / variances[k] : 0;
        peak = std::max(peak, explained[k]);
      }
      peaks[first / kRowStep] = peak;
    }
  }

  // The time goes in reading the columns, so it reads them in float32. Only the shape of the noise
  // is taken from this, and the safe variances keep its error far below any price.
  std::vector<double> residual() const override {
    std::vector<const float*> columns(weights_.size());
    for (std::size_t k = 0; k < columns.size(); ++k) columns[k] = sample_.rounded_column(member(k));
    std::vector<double> residual(round_up(sample_.rows(), kRowStep), 0);
    sample_.kernels().add_float_columns(residual.data(), columns.data(), weights_.data(),
                                        columns.size(), sample_.rows());
    return residual;
  }

  Revision revision_;
};

std::optional<Anchor> moved_anchor(const Sample& sample, Variable target, const Anchor& anchor,
                                   const Variables& parents) {
  Revision revision(sample, target, anchor, parents);
  if (!revision.solve()) return std::nullopt;
  Anchor moved = revision.as_anchor();
  for (const Variable parent : parents) {
    if (!(std::fabs(moved.variances[sample.slot(parent)]) < kMostAnchorError)) return std::nullopt;
  }
  return moved;
}

class AnchoredScore final : public LocalScore {
 public:
  AnchoredScore(const Sample& sample, Variable target, Anchor anchor, const LocalScore& plain)
      : sample_(sample), target_(target), anchor_(std::move(anchor)), plain_(plain) {}

  std::size_t effective_rows() const override { return plain_.effective_rows(); }

  std::unique_ptr<FamilyFit> fit(const Variables& parents) const override {
    Revision revision(sample_, target_, anchor_, parents);
    if (!is_near(revision, parents) || !revision.solve()) return plain_.fit(parents);
    return std::make_unique<RevisedFit>(sample_, target_, parents, std::move(revision));
  }

  std::unique_ptr<LocalScore> anchored_at(const Variables& parents) const override {
    if (is_near(Revision(sample_, target_, anchor_, parents), parents)) {
      if (std::optional<Anchor> moved = moved_anchor(sample_, target_, anchor_, parents)) {
        return std::make_unique<AnchoredScore>(sample_, target_, std::move(*moved), plain_);
      }
    }
    return make_anchored_score(sample_, target_, parents, plain_);
  }

 private:
  static bool is_near(const Revision& revision, const Variables& parents) {
    return 2 * revision.changes() < parents.size();
  }

  const Sample& sample_;
  Variable target_;
  Anchor anchor_;
  const LocalScore& plain_;
};

}  // namespace

std::unique_ptr<LocalScore> make_anchored_score(const Sample& sample, Variable target,
                                                const Variables& parents, const LocalScore& plain) {
  if (sample.own_rows(target) != nullptr) return nullptr;
  std::optional<Anchor> anchor = Anchor();
  const std::size_t length = round_up(sample.candidates().size(), kRowStep);
  anchor->covariances.assign(sample.correlations(target), sample.correlations(target) + length);
  anchor->variances.assign(length, 1);
  while (anchor && anchor->parents.size() < parents.size()) {
    const std::size_t count = std::min(anchor->parents.size() + kAbsorbedAtOnce, parents.size());
    anchor = moved_anchor(sample, target, *anchor, {parents.data(), parents.data() + count});
  }
  if (!anchor) return nullptr;
  return std::make_unique<AnchoredScore>(sample, target, std::move(*anchor), plain);
}

}  // namespace paralingam::sparse
