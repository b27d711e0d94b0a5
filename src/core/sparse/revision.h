// A solved regression, and the algebra that takes it to another set of parents.
#pragma once

#include <algorithm>
#include <mutex>

#include "sparse/sample.h"

namespace paralingam::sparse {

// An explicit inverse loses too many digits where a regression leaves less variance than this.
constexpr double kLeastSafeVariance = 1e-3;

// What dropping or adding one variable alone would do to an anchor.
struct LoneChange {
  Variable variable;
  // On the anchor's parents: its row of the inverse if it is one of them, and else its regression.
  std::vector<double> slopes;
  // With each candidate: minus the covariance of that sum, from which an added variable is taken.
  // It is empty until a scan needs it.
  std::vector<double> covariances;
};

// Successive steps of a search share most of their changes, so each is kept while a fit holds it.
struct SharedChanges {
  std::mutex mutex;
  std::vector<std::weak_ptr<LoneChange>> changes;
};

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
  // What they leave: of the target, and of each candidate with the target and itself, with padding.
  double variance = 1;
  std::vector<double> covariances;
  std::vector<double> variances;
  std::unique_ptr<SharedChanges> shared = std::make_unique<SharedChanges>();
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
    take_lone_changes();
    directions_.assign((changes() + 1) * stride_, 0);
    mixing_.resize(triangle_size(changes() + 1));
    loadings_.resize(changes());
    precisions_ = anchor_.precisions;
    precisions_.resize(members_.size(), 0);
    std::copy(anchor_.coefficients.begin(), anchor_.coefficients.end(), coefficients());
    variance_ = anchor_.variance;
    const std::vector<double> with_target = correlations_of(target_);
    for (std::size_t change = 0; change < changes(); ++change) {
      sample_.checkpoint();
      if (!find_direction(change)) return false;
      const double* added = direction(change);
      const double loading = dot(added, with_target.data());
      loadings_[change] = loading;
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
    fill_lone_covariances();
    std::vector<const double*> sources(changes() + 1);
    std::vector<double> weights(changes() + 1, 1);
    for (std::size_t change = 0; change < changes(); ++change) {
      weights[change] = sign_of(change) * loadings_[change];
    }
    // By change: minus the covariances with its direction.
    std::vector<double> blocks(changes() * kRowStep);
    for (std::size_t first = 0; first < length; first += kRowStep) {
      std::array<double, kRowStep> left;
      std::copy_n(&anchor_.variances[first], kRowStep, left.begin());
      for (std::size_t change = 0; change < changes(); ++change) {
        double* block = &blocks[change * kRowStep];
        sources[change] = &lone_[change]->covariances[first];
        sample_.kernels().combine_columns(block, sources.data(), mixing(change), change + 1,
                                          kRowStep);
        sources[change] = block;
        const double sign = sign_of(change);
        for (std::size_t k = 0; k < kRowStep; ++k) left[k] -= sign * block[k] * block[k];
      }
      std::copy(left.begin(), left.end(), variances + first);
      sources.back() = &anchor_.covariances[first];
      sample_.kernels().combine_columns(covariances + first, sources.data(), weights.data(),
                                        sources.size(), kRowStep);
    }
  }

  Anchor as_anchor() const {
    Anchor anchor;
    for (std::size_t k = 0; k < places_.size(); ++k) {
      anchor.parents.push_back(members_[places_[k]]);
      anchor.precisions.push_back(precision(k));
      anchor.coefficients.push_back(coefficient(k));
    }
    anchor.inverse = inverse(anchor.stride());
    anchor.variance = variance_;
    anchor.covariances = anchor.variances = anchor_.variances;
    project(anchor.covariances.data(), anchor.variances.data());
    return anchor;
  }

 private:
  double sign_of(std::size_t change) const { return change < dropped_ ? -1 : 1; }
  const double* direction(std::size_t change) const { return &directions_[change * stride_]; }
  double* direction(std::size_t change) { return &directions_[change * stride_]; }
  const double* mixing(std::size_t change) const { return &mixing_[triangle_size(change + 1)]; }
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

  void take_lone_changes() {
    const std::lock_guard<std::mutex> lock(anchor_.shared->mutex);
    std::vector<std::weak_ptr<LoneChange>>& shared = anchor_.shared->changes;
    shared.erase(std::remove_if(shared.begin(), shared.end(),
                                [](const auto& change) { return change.expired(); }),
                 shared.end());
    lone_.resize(changes());
    for (const std::weak_ptr<LoneChange>& weak : shared) {
      const std::shared_ptr<LoneChange> held = weak.lock();
      for (std::size_t change = 0; held && change < changes(); ++change) {
        if (members_[changes_[change]] == held->variable) lone_[change] = held;
      }
    }
    for (std::size_t change = 0; change < changes(); ++change) {
      if (lone_[change]) continue;
      lone_[change] = std::make_shared<LoneChange>(
          LoneChange{members_[changes_[change]], lone_slopes(changes_[change]), {}});
      shared.push_back(lone_[change]);
    }
  }

  std::vector<double> lone_slopes(std::size_t place) const {
    const std::size_t count = anchor_.parents.size();
    if (place < count) return {anchor_.row(place), anchor_.row(place) + count};
    std::vector<const double*> rows(count);
    for (std::size_t k = 0; k < count; ++k) rows[k] = anchor_.row(k);
    std::vector<double> slopes(round_up(count, kRowStep));
    sample_.kernels().combine_columns(slopes.data(), rows.data(),
                                      correlations_of(members_[place]).data(), count, count);
    slopes.resize(count);
    return slopes;
  }

  // All that are missing share one pass over the parents' correlations.
  void fill_lone_covariances() const {
    sample_.checkpoint();
    const std::lock_guard<std::mutex> lock(anchor_.shared->mutex);
    const std::size_t length = anchor_.variances.size();
    std::vector<double*> targets;
    std::vector<double> weights;
    for (std::size_t change = 0; change < changes(); ++change) {
      LoneChange& lone = *lone_[change];
      if (!lone.covariances.empty()) continue;
      lone.covariances.resize(length, 0);
      if (change >= dropped_) {
        std::copy_n(sample_.correlations(lone.variable), length, lone.covariances.begin());
      }
      targets.push_back(lone.covariances.data());
      weights.insert(weights.end(), lone.slopes.begin(), lone.slopes.end());
    }
    std::vector<const double*> rows(anchor_.parents.size());
    for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = sample_.correlations(members_[k]);
    sample_.kernels().subtract_products(targets.data(), targets.size(), {rows.data(), rows.size()},
                                        weights.data(), rows.size(), {0, length});
  }

  // It is the lone change's slopes, corrected by the earlier directions. Is it safe?
  bool find_direction(std::size_t change) {
    const std::size_t place = changes_[change];
    const bool is_added = change >= dropped_;
    const std::vector<double> products =
        is_added ? correlations_of(members_[place]) : std::vector<double>();
    double* cells = direction(change);
    std::copy(lone_[change]->slopes.begin(), lone_[change]->slopes.end(), cells);
    std::vector<const double*> sources(change + 1);
    for (std::size_t k = 0; k <= change; ++k) sources[k] = direction(k);
    double* weights = &mixing_[triangle_size(change + 1)];
    for (std::size_t k = 0; k < change; ++k) {
      weights[k] = sign_of(k) * (is_added ? dot(sources[k], products.data()) : sources[k][place]);
    }
    weights[change] = 1;
    sample_.kernels().combine_columns(cells, sources.data(), weights, change + 1, members_.size());
    const double pivot = is_added ? products[place] - dot(cells, products.data()) : cells[place];
    if (!(pivot > kLeastSafeVariance)) return false;
    if (is_added) cells[place] = -1;
    const double factor = 1 / std::sqrt(pivot);
    for (std::size_t k = 0; k < members_.size(); ++k) cells[k] *= factor;
    for (std::size_t k = 0; k <= change; ++k) weights[k] *= factor;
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
  // By change.
  std::vector<std::shared_ptr<LoneChange>> lone_;
  // A lower triangle: each direction in terms of those before it, and of its lone change.
  std::vector<double> mixing_;
  // The target's covariance with each direction.
  std::vector<double> loadings_;
  // One for each change, and then the coefficients.
  std::vector<double> directions_;
  std::vector<double> precisions_;
  double variance_ = 1;
};

}  // namespace paralingam::sparse
