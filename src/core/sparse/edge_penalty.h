// The score of a graph, of which less is better, is each variable's misfit plus this penalty.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace paralingam::sparse {

// How many times the price a variable pays for a parent beyond `parents` others. As they use up its
// rows, chance gains grow by this factor.
inline double small_sample_factor(std::size_t rows, std::size_t parents) {
  const auto n = static_cast<double>(rows);
  return n / std::max(n - static_cast<double>(parents) - 2.5, 1e-3);
}

// What edges cost. `pairs` is the number of pairs of variables that could be joined, and
// `factor` multiplies every price.
class EdgePenalty {
 public:
  EdgePenalty(std::size_t rows, double pairs, double factor)
      : rows_(static_cast<double>(rows)),
        pairs_(pairs),
        factor_(std::min(factor, kMostFactor)),
        base_(usual_base()) {}

  // A Bayes factor charges an edge the logarithm of what true edges gain, so weak edges are cheaper
  // where most are weak. `log_gains` is the sum of those logarithms over a graph's `edges`.
  void learn(double log_gains, double edges) {
    constexpr double kUsualEdges = 10;
    base_ = std::max(2.0, (log_gains + kUsualEdges * usual_base()) / (edges + kUsualEdges));
  }

  double base() const { return base_; }

  // Of one more edge in a graph that has so many.
  double price(double edges) const {
    return factor_ * (base_ + 2 * std::log(std::max(1.0, (pairs_ - edges + 1) / (edges + 1))));
  }

  // Of all the edges of such a graph, as each was added.
  double total(std::size_t edges) const {
    double sum = 0;
    for (std::size_t k = 0; k < edges; ++k) sum += price(static_cast<double>(k));
    return sum;
  }

 private:
  // No edge can pay this, and more could make the score overflow.
  static constexpr double kMostFactor = 1e9;

  double usual_base() const { return std::log(rows_) / 4 + 2; }

  double rows_;
  double pairs_;
  double factor_;
  double base_;
};

}  // namespace paralingam::sparse
