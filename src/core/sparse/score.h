// The score of a graph, of which less is better: each variable's misfit, plus the edges' price.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace paralingam::sparse {

// `evidence` is 2 n J, which is about 2 even for a Gaussian residual. Small values count for
// little, so that such noise does not decide between graphs.
inline double counted_evidence(double evidence) { return evidence * evidence / (evidence + 4); }

// What edges cost. `pairs` is the number of pairs of variables that could be joined.
class Tariff {
 public:
  Tariff(std::size_t rows, double pairs, double penalty)
      : rows_(static_cast<double>(rows)),
        pairs_(pairs),
        penalty_(std::min(penalty, kMostPenalty)),
        base_(usual_base()),
        surcharges_(rows + 1, 0) {
    for (std::size_t k = 0; k < rows; ++k) surcharges_[k + 1] = surcharges_[k] + surcharge(k);
  }

  // A Bayes factor charges an edge the logarithm of what true edges gain, so weak edges are cheaper
  // where most are weak. `log_gains` is the sum of those logarithms over a graph's `edges`.
  void learn(double log_gains, double edges) {
    constexpr double kUsualEdges = 10;
    base_ = std::max(2.0, (log_gains + kUsualEdges * usual_base()) / (edges + kUsualEdges));
  }

  double base() const { return base_; }

  // Of one more edge in a graph that has so many.
  double price(double edges) const {
    return penalty_ * (base_ + 2 * std::log(std::max(1.0, (pairs_ - edges + 1) / (edges + 1))));
  }

  // Of all the edges of such a graph, as each was added.
  double total(std::size_t edges) const {
    double sum = 0;
    for (std::size_t k = 0; k < edges; ++k) sum += price(static_cast<double>(k));
    return sum;
  }

  // How many times the price a variable pays for a parent beyond `parents` others. As they use up
  // the rows, chance gains grow by this factor.
  double surcharge(std::size_t parents) const {
    return rows_ / std::max(rows_ - static_cast<double>(parents) - 2.5, 1e-3);
  }

  // The sum of those for so many parents, who are fewer than the rows.
  double surcharges(std::size_t parents) const { return surcharges_[parents]; }

 private:
  // No edge can pay this, and more could make the score overflow.
  static constexpr double kMostPenalty = 1e9;

  double usual_base() const { return std::log(rows_) / 4 + 2; }

  double rows_;
  double pairs_;
  double penalty_;
  double base_;
  std::vector<double> surcharges_;
};

}  // namespace paralingam::sparse
