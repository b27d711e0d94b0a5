#include "edges/adaptive_lasso.h"

#include <algorithm>
#include <stdexcept>

#include "edges/active_set.h"

namespace paralingam {
namespace {

constexpr Index kNone = -1;

// The next lambda, going down, at which `index` comes in or goes out.
struct Knot {
  double lambda = 0;
  Index index = kNone;
};

class LassoPath {
 public:
  LassoPath(const Regression& regression, const std::vector<Index>& required,
            const Kernels& kernels, bool use_reflections)
      : active_(regression, kernels, use_reflections),
        weights_(regression.coefficients().cwiseAbs().cwiseInverse()),
        signs_(Eigen::VectorXd::Zero(regression.size())),
        required_(static_cast<Index>(required.size())) {
    for (const Index predictor : required) {
      active_.add(predictor, 0);
      signs_(predictor) = 1;
    }
  }

  const ActiveSet& active() const { return active_; }

  Knot next_entry() const {
    Knot knot;
    for (Index k = 0; k < signs_.size(); ++k) {
      const double product = active_.products()(k);
      const double sign = std::copysign(1.0, product);
      const double room = weights_(k) - sign * active_.product_slopes()(k);
      if (std::fabs(product) <= knot.lambda * room || room <= 0 || signs_(k) != 0) continue;
      // Rounding must not undo the last step.
      if (k == last_changed_ && sign == last_sign_) continue;
      knot = {std::fabs(product) / room, k};
    }
    return knot;
  }

  Knot next_exit(const Eigen::Matrix2Xd& solution) const {
    Knot knot;
    for (Index member = required_; member < active_.size(); ++member) {
      const Index predictor = active_.members()[member];
      if (predictor == last_changed_ || solution(0, member) * signs_(predictor) >= 0) continue;
      const double lambda = solution(0, member) / solution(1, member);
      if (lambda > knot.lambda) knot = {lambda, member};
    }
    return knot;
  }

  void enter(Index predictor) {
    signs_(predictor) = std::copysign(1.0, active_.products()(predictor));
    active_.add(predictor, signs_(predictor) * weights_(predictor));
    last_changed_ = predictor;
  }

  void exit(Index member) {
    last_changed_ = active_.members()[member];
    last_sign_ = signs_(last_changed_);
    signs_(last_changed_) = 0;
    active_.remove(member);
  }

 private:
  ActiveSet active_;
  Eigen::VectorXd weights_;
  // Zero for those that are not active.
  Eigen::VectorXd signs_;
  Index required_;
  Index last_changed_ = kNone;
  double last_sign_ = 0;
};

Equation refit(const Regression& regression, const ActiveSet& active,
               const Eigen::Matrix2Xd& solution) {
  Equation equation = {{}, {}, active.rss()};
  for (Index member = 0; member < active.size(); ++member) {
    equation.parents.push_back(regression.predictors()[active.members()[member]]);
    equation.coefficients.push_back(solution(0, member));
  }
  return equation;
}

}  // namespace

Equation adaptive_lasso(const Regression& regression, const std::vector<Index>& required,
                        std::size_t rows, const LassoOptions& options, const Kernels& kernels,
                        const std::function<void()>& checkpoint) {
  if (regression.size() == 0) return equation_of(regression);
  const double inflation = regression.factor().inflation(regression.predictors().back()) +
                           (1 + regression.coefficients().squaredNorm()) / regression.rss();
  LassoPath path(regression, required, kernels, inflation > options.largest_inflation);
  const double freedom = static_cast<double>(rows) - static_cast<double>(regression.size()) - 1;
  const double variance = regression.rss() / freedom;
  const double price = options.penalty * std::log(static_cast<double>(rows));

  Equation best;
  double least = kUnbounded;
  for (Index step = 0; step < 1000 + 100 * regression.size(); ++step) {
    checkpoint();
    const Eigen::Matrix2Xd solution = path.active().solve();
    const Knot entry = path.next_entry();
    const Knot exit = path.next_exit(solution);
    // A knot at an exit never wins: the next has a smaller RSS and no more coefficients.
    if (exit.lambda > entry.lambda) {
      path.exit(exit.index);
      continue;
    }
    const auto count = static_cast<double>(path.active().size());
    const double criterion = path.active().rss_at(entry.lambda) / variance + price * count;
    if (criterion < least) {
      least = criterion;
      best = refit(regression, path.active(), solution);
    }
    if (entry.index == kNone || price * (count - options.shrink_margin) + freedom > least) {
      return best;
    }
    path.enter(entry.index);
  }
  throw std::runtime_error("the lasso path did not end");
}

}  // namespace paralingam
