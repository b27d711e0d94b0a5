#pragma once

#include "sparse/local_score.h"
#include "sparse/sample.h"

namespace paralingam::sparse {

// What the search asks of a regression of one standardised variable on some others, however it was
// solved.
class LinearFit : public FamilyFit {
 public:
  // n log(variance), as if the noise were Gaussian.
  double quick_misfit() const final;
  // That, less what the shape of the noise adds to the likelihood.
  double misfit() const final;
  bool is_exact() const final { return variance_ <= kLeastVariance; }
  std::vector<Removal> removals() const final;
  Removal weakest(const Variables& kept) const final;
  std::vector<Offer> offers(double least_gain, std::size_t most, const IsOpen& is_open) const final;

 protected:
  LinearFit(const Sample& sample, Variable target, const Variables& parents)
      : sample_(sample), target_(target), parents_(parents), weights_(parents.size() + 1, 0) {
    weights_.back() = 1;
  }

  // How much the variance would rise without each parent.
  virtual std::vector<double> rises() const = 0;
  // The variance that each of the sample's candidates would explain, with the padding. Each block
  // of kRowStep has its greatest in `peaks`.
  virtual void explain(double* explained, double* peaks) const = 0;
  // From the rows, with their padding.
  virtual std::vector<double> residual() const = 0;

  void set_variance(double variance) {
    unbounded_variance_ = variance;
    variance_ = std::max(variance, kLeastVariance);
  }
  double variance() const { return variance_; }
  // The parents, and then the target.
  Variable member(std::size_t k) const { return k < parents_.size() ? parents_[k] : target_; }
  // What a candidate must explain to gain this, and the reverse.
  double explained_for(double gain) const;
  float gain_for(double explained) const;

  const Sample& sample_;
  Variable target_;
  const Variables& parents_;
  // On the members: minus the coefficients, and then 1.
  std::vector<double> weights_;

 private:
  double effective_rows() const { return static_cast<double>(sample_.effective_rows(target_)); }
  double loss_for(double rise) const;

  double unbounded_variance_ = 1;
  // Of the residual. It is at least kLeastVariance.
  double variance_ = 1;
};

}  // namespace paralingam::sparse
