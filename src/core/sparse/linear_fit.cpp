#include "sparse/linear_fit.h"

#include <algorithm>
#include <cstring>

namespace paralingam::sparse {
namespace {

// `evidence` is 2 n J, which is about 2 even for a Gaussian residual. Small values count for
// little, so that such noise does not decide between graphs.
double counted_evidence(double evidence) { return evidence * evidence / (evidence + 4); }

double evidence_without_outliers(const Sample& sample, Variable target,
                                 std::vector<double> residual) {
  std::vector<char> is_out = sample.experiments().is_outlying;
  if (const OwnRows* own = sample.own_rows(target)) {
    for (const std::size_t row : own->left_out()) is_out[row] = 1;
  }
  std::size_t count = 0;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    if (is_out[row] == 0) residual[count++] = residual[row];
  }
  if (count < kLeastShapeRows) return 0;
  std::fill(residual.begin() + count, residual.end(), 0);
  const double deviation = centered_deviation(residual.data(), count);
  if (deviation * deviation < kLeastVariance) return 0;
  const Moments moments =
      sample.kernels().exact_moments(residual.data(), residual.data(), count, {0, 0, deviation});
  return 2 * negentropy(moments) *
         static_cast<double>(effective_share(sample.effective_rows(), count, sample.rows()));
}

// Those of positive numbers rise with them, about as their logarithms do.
std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits;
}

// Calls `use(place)` for the values above `least`, greatest first, until it returns false. `peaks`
// are the greatest in each block of kRowStep. Few are used, so they are put in bins by size, and
// only the bins that are reached get sorted.
template <typename Use>
void descend_through(const double* values, const double* peaks, std::size_t blocks, double least,
                     const Use& use) {
  constexpr std::size_t kBins = 256;
  const double greatest = *std::max_element(peaks, peaks + blocks);
  if (!(greatest > least)) return;
  const std::unique_ptr<Variable[]> space(new Variable[3 * blocks * kRowStep]);
  Variable* places = space.get();
  std::size_t count = 0;
  for (std::size_t block = 0; block < blocks; ++block) {
    if (!(peaks[block] > least)) continue;
    for (std::size_t place = block * kRowStep; place < (block + 1) * kRowStep; ++place) {
      places[count] = static_cast<Variable>(place);
      count += static_cast<std::size_t>(values[place] > least);
    }
  }
  int shift = 0;
  while ((bits_of(greatest) - bits_of(least)) >> shift >= std::min(kBins, 2 * count)) ++shift;
  const auto bin_of = [&](double value) { return (bits_of(greatest) - bits_of(value)) >> shift; };
  // Each bin is a linked list.
  std::array<Variable, kBins> heads;
  heads.fill(kNoVariable);
  Variable* next = places + count;
  for (Variable k = 0; k < count; ++k) next[k] = std::exchange(heads[bin_of(values[places[k]])], k);
  Variable* sorted = next + count;
  for (std::size_t bin = 0, last = bin_of(least); bin <= last; ++bin) {
    std::size_t size = 0;
    for (Variable k = heads[bin]; k != kNoVariable; k = next[k]) sorted[size++] = places[k];
    if (size > 1) {
      std::sort(sorted, sorted + size, [&](Variable a, Variable b) {
        return values[a] > values[b] || (values[a] == values[b] && a < b);
      });
    }
    if (!std::all_of(sorted, sorted + size, use)) return;
  }
}

}  // namespace

double LinearFit::quick_misfit() const { return effective_rows() * std::log(variance_); }

double LinearFit::misfit() const {
  if (is_exact() || sample_.is_constant_in_own_rows(target_)) return quick_misfit();
  if (!sample_.experiments().is_outlying.empty()) {
    return quick_misfit() -
           counted_evidence(evidence_without_outliers(sample_, target_, residual()));
  }
  const double negentropy =
      sample_.negentropy_of(residual().data(), std::sqrt(variance_), sample_.own_rows(target_));
  return quick_misfit() - counted_evidence(2 * effective_rows() * negentropy);
}

double LinearFit::loss_for(double rise) const {
  return effective_rows() * std::log(std::max((unbounded_variance_ + rise) / variance_, 1.0));
}

// They are ranked by the rise in variance, which still differs where losses are cut off at 0.
std::vector<Removal> LinearFit::removals() const {
  const std::vector<double> rise = rises();
  std::vector<Removal> removals(parents_.size());
  for (std::size_t k = 0; k < parents_.size(); ++k) removals[k] = {parents_[k], rise[k]};
  std::sort(removals.begin(), removals.end(), [](Removal a, Removal b) {
    return a.loss < b.loss || (a.loss == b.loss && a.parent < b.parent);
  });
  for (Removal& removal : removals) removal.loss = loss_for(removal.loss);
  return removals;
}

Removal LinearFit::weakest(const Variables& kept) const {
  const std::vector<double> rise = rises();
  Removal weakest = {kNoVariable, kUnbounded};
  for (std::size_t k = 0; k < parents_.size(); ++k) {
    if (rise[k] < weakest.loss && !Constraints::holds(kept, parents_[k])) {
      weakest = {parents_[k], rise[k]};
    }
  }
  return {weakest.parent, loss_for(weakest.loss)};
}

double LinearFit::explained_for(double gain) const {
  return variance_ * std::max(-std::expm1(-gain / effective_rows()), 1e-12);
}

float LinearFit::gain_for(double explained) const {
  const double left = std::max(variance_ - explained, kLeastVariance);
  return static_cast<float>(effective_rows() * std::log(variance_ / left));
}

std::vector<Offer> LinearFit::offers(double least_gain, std::size_t most,
                                     const IsOpen& is_open) const {
  const Variables& candidates = sample_.candidates();
  if (is_exact() || candidates.empty()) return {};
  const std::size_t blocks = divide_up(candidates.size(), kRowStep);
  const std::unique_ptr<double[]> explained(new double[blocks * (kRowStep + 1)]);
  double* peaks = &explained[blocks * kRowStep];
  explain(explained.get(), peaks);
  Variables best;
  best.reserve(std::min(most, candidates.size()));
  descend_through(explained.get(), peaks, blocks, explained_for(least_gain), [&](Variable place) {
    if (is_open(candidates[place])) best.push_back(place);
    return best.size() < most;
  });
  std::vector<Offer> offers(best.size());
  for (std::size_t k = 0; k < offers.size(); ++k) {
    offers[k] = {candidates[best[k]], gain_for(explained[best[k]])};
  }
  return offers;
}

}  // namespace paralingam::sparse
