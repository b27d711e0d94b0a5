#include "edges/dependence.h"

#include <algorithm>

namespace paralingam {
namespace {

// Of the first `count` free variables, among themselves.
Eigen::ArrayXd variance_inflations(const Factor& factor, Index count) {
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(count);
  for (Index k = 0; k < count; ++k) {
    sums.head(k + 1) += factor.inverse.col(k).head(k + 1).array().square();
  }
  return sums;
}

}  // namespace

Equation shortest_combination(const Factor& factor, const CausalOrder& order, Variable target,
                              double share) {
  const Regression full(factor, order, target, earlier_positions(order, target));
  // What the RSS would gain if one term alone were left out.
  const Eigen::ArrayXd loss =
      full.coefficients().array().square() / variance_inflations(factor, full.size());
  Positions by_need = full.predictors();
  std::stable_sort(by_need.begin(), by_need.end(),
                   [&](Index a, Index b) { return loss(a) > loss(b); });

  const double allowed = share * share;
  Equation shortest = equation_of(full);
  // Those that cannot go even alone usually suffice, so they are tried first.
  Index least = (loss + full.rss() >= allowed).count();
  for (Index tried = least, enough = full.size(); least < enough; tried = (least + enough) / 2) {
    Positions kept(by_need.begin(), by_need.begin() + tried);
    std::sort(kept.begin(), kept.end());
    const Regression shorter(factor, order, target, kept);
    if (shorter.rss() < allowed) {
      shortest = equation_of(shorter);
      enough = tried;
    } else {
      least = tried + 1;
    }
  }
  return shortest;
}

}  // namespace paralingam
