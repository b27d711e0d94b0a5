#include "edges/adaptive_lasso.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "edges/reflected_set.h"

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
  // `active` must be empty.
  LassoPath(const Regression& regression, const std::vector<Index>& required, ActiveSet& active,
            const Kernels& kernels, Scratch& storage)
      : regression_(regression),
        active_(active),
        kernels_(kernels),
        weights_(storage.make_room(3 * active.width())),
        lambdas_(weights_ + active.width()),
        signs_(lambdas_ + active.width()),
        required_(static_cast<Index>(required.size())) {
    for (Index k = 0; k < active.width(); ++k) {
      weights_[k] = k < regression.size() ? weight_of(k) : kUnbounded;
    }
    std::fill_n(lambdas_, active.width(), 0);
    for (const Index predictor : required) lambdas_[predictor] = 1;
    for (const Index predictor : required) {
      active.add(predictor, 0, {lambdas_, required_ - active.size()});
      weights_[predictor] = kUnbounded;
      lambdas_[predictor] = 0;
    }
  }

  Knot next_entry() {
    // Rounding must not undo the last step.
    const bool bars_last = last_sign_ != 0 && last_sign_ == sign_of(last_changed_);
    if (bars_last) weights_[last_changed_] = kUnbounded;
    const auto first = static_cast<Index>(kernels_.find_entry(
        active_.products(), active_.product_slopes(), weights_, active_.width(), lambdas_));
    if (bars_last) weights_[last_changed_] = weight_of(last_changed_);
    return lambdas_[first] > 0 ? Knot{lambdas_[first], first} : Knot{};
  }

  Knot next_exit() const {
    Knot knot;
    for (Index member = required_, end = active_.size(); member < end; ++member) {
      const double coefficient = active_.coefficient(member);
      if (coefficient * signs_[member] >= 0 || active_.members()[member] == last_changed_) continue;
      const double lambda = coefficient / active_.shrinkage(member);
      if (lambda > knot.lambda) knot = {lambda, member};
    }
    return knot;
  }

  void enter(Index predictor, Index entries_left) {
    const double sign = signs_[active_.size()] = sign_of(predictor);
    active_.add(predictor, sign * std::exchange(weights_[predictor], kUnbounded),
                {lambdas_, entries_left});
    last_changed_ = predictor;
    last_sign_ = 0;
  }

  void exit(Index member) {
    last_changed_ = active_.members()[member];
    last_sign_ = signs_[member];
    weights_[last_changed_] = weight_of(last_changed_);
    std::copy(signs_ + member + 1, signs_ + active_.size(), signs_ + member);
    active_.remove(member);
  }

 private:
  double weight_of(Index predictor) const {
    return 1 / std::fabs(regression_.coefficients()(predictor));
  }
  double sign_of(Index predictor) const {
    return std::copysign(1.0, active_.products()[predictor]);
  }

  const Regression& regression_;
  ActiveSet& active_;
  const Kernels& kernels_;
  // By predictor, and unbounded for those that cannot enter.
  double* weights_;
  // By predictor, from the last search for an entry.
  double* lambdas_;
  // By member.
  double* signs_;
  Index required_;
  Index last_changed_ = kNone;
  // Zero unless the last step was an exit.
  double last_sign_ = 0;
};

void refit(const Regression& regression, const ActiveSet& active, Equation& equation) {
  equation.parents.resize(active.size());
  equation.coefficients.resize(active.size());
  for (Index member = 0, end = active.size(); member < end; ++member) {
    equation.parents[member] = regression.predictors()[active.members()[member]];
    equation.coefficients[member] = active.coefficient(member);
  }
  equation.rss = active.rss();
}

}  // namespace

AdaptiveLasso::AdaptiveLasso(std::size_t rows, const LassoOptions& options, const Kernels& kernels)
    : rows_(static_cast<double>(rows)),
      price_(options.penalty * std::log(rows_)),
      options_(options),
      kernels_(kernels),
      cholesky_(kernels) {}

Equation AdaptiveLasso::fit(const Regression& regression, const std::vector<Index>& required) {
  if (regression.size() == 0) return equation_of(regression);
  const double inflation = regression.factor().inflation(regression.predictors().back()) +
                           (1 + regression.coefficients().squaredNorm()) / regression.rss();
  if (inflation > options_.largest_inflation) {
    ReflectedSet reflected(regression, kernels_);
    return best_knot(regression, required, reflected);
  }
  cholesky_.start(regression);
  return best_knot(regression, required, cholesky_);
}

Equation AdaptiveLasso::best_knot(const Regression& regression, const std::vector<Index>& required,
                                  ActiveSet& active) {
  LassoPath path(regression, required, active, kernels_, path_storage_);
  const auto predictors = static_cast<double>(regression.size());
  const double freedom = rows_ - predictors - 1;
  const double variance = regression.rss() / freedom;

  best_.parents.reserve(regression.size());
  best_.coefficients.reserve(regression.size());
  best_.parents.clear();
  best_.coefficients.clear();
  best_.rss = 0;
  double least = kUnbounded;
  for (Index step = 0; step < 1000 + 100 * regression.size(); ++step) {
    const Knot entry = path.next_entry();
    const Knot exit = path.next_exit();
    // A knot at an exit never wins: the next has a smaller RSS and no more coefficients.
    if (exit.lambda > entry.lambda) {
      path.exit(exit.index);
      continue;
    }
    const auto count = static_cast<double>(active.size());
    const double criterion = active.rss_at(entry.lambda) / variance + price_ * count;
    if (criterion < least) {
      least = criterion;
      refit(regression, active, best_);
    }
    const double floor = price_ * (count - options_.shrink_margin) + freedom;
    if (entry.index == kNone || floor > least) return best_;
    // A price of zero leaves no bound but the number of predictors.
    const double entries_left = std::min(predictors - count, (least - floor) / price_ + 1);
    path.enter(entry.index, static_cast<Index>(entries_left));
  }
  throw std::runtime_error("the lasso path did not end");
}

}  // namespace paralingam
