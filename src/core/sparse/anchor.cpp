#include "sparse/anchor.h"

#include <numeric>
#include <optional>

#include "sparse/linear_fit.h"

namespace paralingam::sparse {
namespace {

constexpr std::size_t kLeastAnchoredParents = 16;
// For the anchors of all variables, in equal shares.
constexpr std::size_t kAnchorBytes = std::size_t{384} << 20;
// An explicit inverse loses too many digits where a regression leaves less variance than this.
constexpr double kLeastSafeVariance = 1e-3;
// An anchor is given up if it leaves more than this of its own parents.
constexpr double kMostAnchorError = 1e-11;
// A new anchor takes in so many parents at a time.
constexpr std::size_t kAbsorbedAtOnce = 18;

struct Anchor {
  std::size_t stride() const { return round_up(parents.size(), kProductStep); }
  const double* row(std::size_t k) const { return &inverse[k * stride()]; }

  // Ascending.
  Variables parents;
  // Of their correlations. Padding follows the last row, since kernels read past a row's end.
  std::vector<double> inverse;
  // By parent.
  std::vector<double> precisions;
  std::vector<double> coefficients;
  // The variance that they leave of the target, and of each candidate, with padding.
  double variance = 1;
  std::vector<double> variances;
};

// The regression on another set of parents. Each one that is dropped takes a product d d' from the
// inverse, and each that is added adds one. The directions d have a cell for each member: the
// anchor's parents, and then those added.
class Revision {
 public:
  Revision(const Sample& sample, Variable target, const Anchor& anchor, const Variables& parents)
      : sample_(sample), target_(target), anchor_(anchor), members_(anchor.parents) {
    places_.reserve(parents.size());
    std::size_t place = 0;
    for (const Variable parent : parents) {
      for (; place < anchor.parents.size() && anchor.parents[place] < parent; ++place) {
        changes_.push_back(place);
      }
      const bool is_kept = place < anchor.parents.size() && anchor.parents[place] == parent;
      places_.push_back(is_kept ? place++ : members_.size());
      if (!is_kept) members_.push_back(parent);
    }
    for (; place < anchor.parents.size(); ++place) changes_.push_back(place);
    dropped_ = changes_.size();
    for (; place < members_.size(); ++place) changes_.push_back(place);
    stride_ = round_up(members_.size(), kRowStep);
  }

  std::size_t changes() const { return changes_.size(); }

  // Is it safe? Nothing below may be called otherwise.
  bool solve() {
    directions_.assign((changes() + 1) * stride_, 0);
    precisions_ = anchor_.precisions;
    precisions_.resize(members_.size(), 0);
    std::copy(anchor_.coefficients.begin(), anchor_.coefficients.end(), coefficients());
    variance_ = anchor_.variance;
    const std::vector<double> with_target = correlations_of(target_);
    for (std::size_t change = 0; change < changes(); ++change) {
      sample_.checkpoint();
      if (!(change < dropped_ ? drop(change) : add(change))) return false;
      const double* added = direction(change);
      const double loading = dot(added, with_target.data());
      const double sign = sign_of(change);
      double* slopes = coefficients();
      for (std::size_t k = 0; k < members_.size(); ++k) {
        slopes[k] += sign * loading * added[k];
        precisions_[k] += sign * added[k] * added[k];
      }
      variance_ -= sign * loading * loading;
    }
    return variance_ > kLeastSafeVariance &&
           std::all_of(precisions_.begin(), precisions_.end(),
                       [](double precision) { return precision * kLeastSafeVariance < 1; });
  }

  double variance() const { return variance_; }
  double coefficient(std::size_t parent) const { return direction(changes())[places_[parent]]; }
  double precision(std::size_t parent) const { return precisions_[places_[parent]]; }

  // What the parents leave of each candidate: its covariance with the target, and its variance.
  void project(double* covariances, double* variances) const {
    const std::size_t length = anchor_.variances.size();
    std::vector<const double*> rows(members_.size());
    for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = sample_.correlations(members_[k]);
    std::vector<double> loadings(changes() * length, 0);
    std::vector<double*> targets(changes() + 1, covariances);
    for (std::size_t k = 0; k < changes(); ++k) targets[k] = &loadings[k * length];
    std::copy_n(sample_.correlations(target_), length, covariances);
    sample_.checkpoint();
    sample_.kernels().subtract_products(targets.data(), targets.size(), {rows.data(), rows.size()},
                                        directions_.data(), stride_, {0, length});
    std::copy_n(anchor_.variances.begin(), length, variances);
    for (std::size_t change = 0; change < changes(); ++change) {
      const double sign = sign_of(change);
      const double* loading = targets[change];
      for (std::size_t k = 0; k < length; ++k) variances[k] -= sign * loading[k] * loading[k];
    }
  }

  Anchor as_anchor() const {
    const std::size_t count = places_.size();
    Anchor anchor = {Variables(count),           {},        std::vector<double>(count),
                     std::vector<double>(count), variance_, anchor_.variances};
    for (std::size_t k = 0; k < count; ++k) {
      anchor.parents[k] = members_[places_[k]];
      anchor.precisions[k] = precision(k);
      anchor.coefficients[k] = coefficient(k);
    }
    anchor.inverse = inverse(anchor.stride());
    std::vector<double> covariances(anchor.variances.size());
    project(covariances.data(), anchor.variances.data());
    return anchor;
  }

 private:
  double sign_of(std::size_t change) const { return change < dropped_ ? -1 : 1; }
  const double* direction(std::size_t change) const { return &directions_[change * stride_]; }
  double* direction(std::size_t change) { return &directions_[change * stride_]; }
  double* coefficients() { return direction(changes()); }

  double dot(const double* left, const double* right) const {
    double sum = 0;
    sample_.kernels().add_cross_products({&left, 1}, {&right, 1},
                                         {0, round_up(members_.size(), kProductStep)}, &sum, 1);
    return sum;
  }

  std::vector<double> correlations_of(Variable variable) const {
    std::vector<double> values(stride_, 0);
    for (std::size_t k = 0; k < members_.size(); ++k) {
      values[k] = sample_.correlation(variable, members_[k]);
    }
    return values;
  }

  // Takes the direction of `change` from the anchor's inverse times some vector, to the present
  // inverse times it. `loading_on(d)` is that vector's product with d.
  template <typename Loading>
  void correct(std::size_t change, const Loading& loading_on) {
    std::vector<const double*> sources(change + 1, direction(change));
    std::vector<double> weights(change + 1, 1);
    for (std::size_t k = 0; k < change; ++k) {
      sources[k] = direction(k);
      weights[k] = sign_of(k) * loading_on(sources[k]);
    }
    sample_.kernels().combine_columns(direction(change), sources.data(), weights.data(), change + 1,
                                      members_.size());
  }

  void scale(std::size_t change, double factor) {
    double* cells = direction(change);
    for (std::size_t k = 0; k < members_.size(); ++k) cells[k] *= factor;
  }

  bool drop(std::size_t change) {
    const std::size_t place = changes_[change];
    std::copy_n(anchor_.row(place), anchor_.parents.size(), direction(change));
    correct(change, [=](const double* earlier) { return earlier[place]; });
    scale(change, 1 / std::sqrt(direction(change)[place]));
    return true;
  }

  bool add(std::size_t change) {
    const std::size_t place = changes_[change];
    const std::size_t count = anchor_.parents.size();
    const std::vector<double> products = correlations_of(members_[place]);
    std::vector<const double*> rows(count);
    for (std::size_t k = 0; k < count; ++k) rows[k] = anchor_.row(k);
    double* slopes = direction(change);
    sample_.kernels().combine_columns(slopes, rows.data(), products.data(), count, count);
    std::fill(slopes + count, slopes + stride_, 0);
    correct(change, [&](const double* earlier) { return dot(earlier, products.data()); });
    const double left = products[place] - dot(slopes, products.data());
    if (!(left > kLeastSafeVariance)) return false;
    slopes[place] = -1;
    scale(change, 1 / std::sqrt(left));
    return true;
  }

  std::vector<double> inverse(std::size_t stride) const {
    const std::size_t count = places_.size();
    const std::size_t known = anchor_.parents.size();
    std::vector<double> cells(count * stride + kRowStep, 0);
    std::vector<double> by_parent(changes() * stride, 0);
    std::vector<double> weights(count * changes());
    std::vector<double*> rows(count);
    for (std::size_t a = 0; a < count; ++a) {
      rows[a] = &cells[a * stride];
      for (std::size_t change = 0; change < changes(); ++change) {
        by_parent[change * stride + a] = direction(change)[places_[a]];
        weights[a * changes() + change] = -sign_of(change) * direction(change)[places_[a]];
      }
      if (places_[a] >= known) continue;
      const double* old = anchor_.row(places_[a]);
      for (std::size_t b = 0; b < count; ++b) rows[a][b] = places_[b] < known ? old[places_[b]] : 0;
    }
    std::vector<const double*> sources(changes());
    for (std::size_t k = 0; k < changes(); ++k) sources[k] = &by_parent[k * stride];
    sample_.kernels().subtract_products(rows.data(), count, {sources.data(), changes()},
                                        weights.data(), changes(), {0, stride});
    return cells;
  }

  const Sample& sample_;
  Variable target_;
  const Anchor& anchor_;
  Variables members_;
  // Among the members: of each parent, and of those dropped and then those added.
  std::vector<std::size_t> places_;
  std::vector<std::size_t> changes_;
  std::size_t dropped_;
  std::size_t stride_;
  // One for each change, and then the coefficients.
  std::vector<double> directions_;
  std::vector<double> precisions_;
  double variance_ = 1;
};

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

bool is_worth_anchoring(const Sample& sample, Variable target, std::size_t parents) {
  const std::size_t cells = parents * parents + sample.candidates().size();
  return parents >= kLeastAnchoredParents && sample.own_rows(target) == nullptr &&
         cells * sizeof(double) <= kAnchorBytes / sample.variables();
}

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
    if (is_worth_anchoring(sample_, target_, parents.size()) &&
        is_near(Revision(sample_, target_, anchor_, parents), parents)) {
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
  if (!is_worth_anchoring(sample, target, parents.size())) return nullptr;
  std::optional<Anchor> anchor = Anchor();
  anchor->variances.assign(round_up(sample.candidates().size(), kRowStep), 1);
  while (anchor && anchor->parents.size() < parents.size()) {
    const std::size_t count = std::min(anchor->parents.size() + kAbsorbedAtOnce, parents.size());
    anchor = moved_anchor(sample, target, *anchor, {parents.data(), parents.data() + count});
  }
  if (!anchor) return nullptr;
  return std::make_unique<AnchoredScore>(sample, target, std::move(*anchor), plain);
}

}  // namespace paralingam::sparse
