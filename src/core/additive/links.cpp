#include "additive/links.h"

#include <algorithm>

#include "sparse/multiply.h"

namespace paralingam::additive {
namespace {

using sparse::multiply;

constexpr int kMostNewtonSteps = 100;
constexpr int kMostStepHalvings = 30;
// Keeps exponentials, and the products of two, finite.
constexpr double kGreatestSignal = 150;

// A log likelihood, and its slope and information in the parameters.
struct Surface {
  explicit Surface(std::size_t size) : slope(size, 0), information(size * size, 0) {}

  // Only the lower triangle is read.
  double& at(std::size_t a, std::size_t b) {
    return information[std::max(a, b) * slope.size() + std::min(a, b)];
  }

  double likelihood = 0;
  std::vector<double> slope;
  std::vector<double> information;
};

// A sum of logarithms that takes few.
class LogOfProduct {
 public:
  void times(double factor) {
    product_ *= factor;
    if (product_ > 1e150) {
      sum_ += std::log(product_);
      product_ = 1;
    }
  }
  double value() const { return sum_ + std::log(product_); }

 private:
  double product_ = 1;
  double sum_ = 0;
};

// The products of some columns with each other, under a weight for each row.
class WeightedProducts {
 public:
  WeightedProducts(const Rows& rows, const ColumnPointers& columns)
      : rows_(rows), columns_(columns), weighted_(columns.size(), rows.zeros()) {}

  std::vector<double> operator()(const Column& weights) {
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      rows_.pool.checkpoint();
      multiply(weights.data(), columns_[k], weighted_[k].data(), rows_.count);
    }
    return rows_.products(columns_, pointers_to(weighted_));
  }

 private:
  const Rows& rows_;
  const ColumnPointers& columns_;
  std::vector<Column> weighted_;
};

// `evaluate(parameters)` gives a Surface, whose likelihood is -inf if they are impossible. The
// first `shrunk` parameters have the prior.
LinkFit maximize(const LinkProblem& problem, std::vector<double> parameters, std::size_t shrunk,
                 const std::function<Surface(const std::vector<double>&)>& evaluate) {
  const std::size_t size = parameters.size();
  const auto objective = [&](const Surface& surface, const std::vector<double>& at) {
    const double squares = std::inner_product(at.begin(), at.begin() + shrunk, at.begin(), 0.0);
    return surface.likelihood - problem.ridge * squares / 2;
  };
  Surface surface = evaluate(parameters);
  Whitener precision;
  for (int turn = 0;; ++turn) {
    precision.truncate(0);
    for (std::size_t k = 0; k < size; ++k) {
      problem.rows.pool.checkpoint();
      if (k < shrunk) {
        surface.slope[k] -= problem.ridge * parameters[k];
        surface.at(k, k) += problem.ridge;
      }
      precision.add(&surface.information[k * size], 1e-14 * surface.at(k, k));
    }
    const std::vector<double> step = precision.solve(surface.slope.data(), size);
    const double promise = std::inner_product(step.begin(), step.end(), surface.slope.begin(), 0.0);
    bool has_moved = false;
    const bool is_done = !(promise > problem.tolerance) || turn == kMostNewtonSteps;
    for (int halvings = 0; halvings < kMostStepHalvings && !is_done && !has_moved; ++halvings) {
      std::vector<double> tried = parameters;
      for (std::size_t k = 0; k < size; ++k) tried[k] += std::ldexp(step[k], -halvings);
      Surface next = evaluate(tried);
      has_moved = objective(next, tried) > objective(surface, parameters);
      if (has_moved) {
        parameters = std::move(tried);
        surface = std::move(next);
      }
    }
    if (!has_moved) return {parameters, -2 * surface.likelihood, precision};
  }
}

Surface impossible() {
  Surface surface(0);
  surface.likelihood = -HUGE_VAL;
  return surface;
}

double bounded_exp(double signal) {
  return std::exp(std::clamp(signal, -kGreatestSignal, kGreatestSignal));
}

// A level's probability is a product of three: to be under its upper cut, to be over its lower
// one, and a factor in the gap between the two. This adds the last.
void add_gaps(Surface& surface, const Levels& levels, const double* cuts, std::size_t first_cut) {
  for (std::size_t level = 1; level + 1 < levels.sizes.size(); ++level) {
    const double gap = cuts[level] - cuts[level - 1];
    const auto size = static_cast<double>(levels.sizes[level]);
    const double pull = 1 / std::expm1(gap);
    const std::size_t upper = first_cut + level;
    surface.likelihood += size * std::log(-std::expm1(-gap));
    surface.slope[upper] += size * pull;
    surface.slope[upper - 1] -= size * pull;
    surface.at(upper, upper) += size * pull * (1 + pull);
    surface.at(upper - 1, upper - 1) += size * pull * (1 + pull);
    surface.at(upper, upper - 1) -= size * pull * (1 + pull);
  }
}

// The log of the normal distribution function, and its slope.
std::pair<double, double> log_normal_tail(double z) {
  constexpr double kRootTwoPi = 2.5066282746310002;
  if (z < -30) return {-z * z / 2 - std::log(-z * kRootTwoPi), -z - 1 / z};
  const double tail = std::erfc(-z / std::sqrt(2.0)) / 2;
  return {std::log(tail), std::exp(-z * z / 2) / (kRootTwoPi * tail)};
}

}  // namespace

double LinkFit::evidence_for(const std::vector<std::size_t>& places) const {
  Whitener among;
  std::vector<double> covariances(places.size());
  std::vector<double> estimates(places.size());
  double evidence = 0;
  for (std::size_t a = 0; a < places.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      covariances[b] = precision.inverse(places[a], places[b], 0, precision.size());
    }
    among.add(covariances.data(), 1e-14 * covariances[a]);
    estimates[a] = coefficients[places[a]];
    evidence += std::pow(among.loading(a, estimates.data()), 2);
  }
  return evidence;
}

Levels levels_of(const double* values, std::size_t rows) {
  std::vector<double> distinct;
  for (std::size_t row = 0; row < rows; ++row) {
    const auto at = std::lower_bound(distinct.begin(), distinct.end(), values[row]);
    if (at == distinct.end() || *at != values[row]) distinct.insert(at, values[row]);
  }
  Levels levels = {std::vector<std::size_t>(rows), std::vector<std::size_t>(distinct.size(), 0)};
  for (std::size_t row = 0; row < rows; ++row) {
    levels.of_row[row] =
        std::lower_bound(distinct.begin(), distinct.end(), values[row]) - distinct.begin();
    ++levels.sizes[levels.of_row[row]];
  }
  return levels;
}

LinkFit fit_ordered_logit(const LinkProblem& problem, const Levels& levels) {
  const Rows& rows = problem.rows;
  const std::size_t count = problem.columns.size();
  const std::size_t cuts = levels.sizes.size() - 1;
  std::vector<double> start(count + cuts, 0);
  for (std::size_t cut = 0, under = 0; cut < cuts; ++cut) {
    under += levels.sizes[cut];
    start[count + cut] =
        std::log(static_cast<double>(under) / static_cast<double>(rows.count - under));
  }
  WeightedProducts products(rows, problem.columns);
  Column signal = rows.zeros();
  Column weights = rows.zeros();
  // For each cut its information with the signal, and last the slope in the signal.
  std::vector<Column> sides(cuts + 1, rows.zeros());
  return maximize(problem, start, count, [&](const std::vector<double>& at) {
    if (std::adjacent_find(at.begin() + count, at.end(), std::greater_equal<>()) != at.end()) {
      return impossible();
    }
    Surface surface(at.size());
    std::vector<double> odds(cuts);
    for (std::size_t cut = 0; cut < cuts; ++cut) odds[cut] = bounded_exp(-at[count + cut]);
    rows.combine(signal, problem.columns, at.data());
    LogOfProduct misses;
    for (std::size_t row = 0; row < rows.count; ++row) {
      const std::size_t level = levels.of_row[row];
      const double lift = bounded_exp(signal[row]);
      weights[row] = sides[cuts][row] = 0;
      // `against` are the odds of being on the wrong side of the cut, which is up if `sign` is 1.
      const auto add = [&](std::size_t cut, double against, double sign) {
        const double miss = against / (1 + against);
        const double density = miss / (1 + against);
        misses.times(1 + against);
        surface.slope[count + cut] += sign * miss;
        surface.at(count + cut, count + cut) += density;
        sides[cut][row] = -density;
        sides[cuts][row] -= sign * miss;
        weights[row] += density;
      };
      if (level < cuts) add(level, lift * odds[level], 1);
      if (level > 0) add(level - 1, 1 / (lift * odds[level - 1]), -1);
    }
    surface.likelihood = -misses.value();
    add_gaps(surface, levels, at.data() + count, count);
    const std::vector<double> among = products(weights);
    const std::vector<double> across = rows.products(problem.columns, pointers_to(sides));
    for (std::size_t a = 0; a < count; ++a) {
      for (std::size_t b = 0; b <= a; ++b) surface.at(a, b) = among[a * count + b];
      for (std::size_t b = 0; b < cuts; ++b) surface.at(a, count + b) = across[a * (cuts + 1) + b];
      surface.slope[a] = across[a * (cuts + 1) + cuts];
    }
    return surface;
  });
}

LinkFit fit_multinomial_logit(const LinkProblem& problem, const Levels& levels) {
  const Rows& rows = problem.rows;
  const std::size_t count = problem.columns.size();
  const std::size_t signals = levels.sizes.size() - 1;
  const auto place = [&](std::size_t signal, std::size_t column) {
    return column < count ? signal * count + column : signals * count + signal;
  };
  std::vector<double> start(signals * (count + 1), 0);
  for (std::size_t k = 0; k < signals; ++k) {
    start[place(k, count)] =
        std::log(static_cast<double>(levels.sizes[k + 1]) / static_cast<double>(levels.sizes[0]));
  }
  const Column ones = rows.ones();
  ColumnPointers columns = problem.columns;
  columns.push_back(ones.data());
  WeightedProducts products(rows, columns);
  std::vector<Column> shares(signals, rows.zeros());
  Column weights = rows.zeros();
  return maximize(problem, start, signals * count, [&](const std::vector<double>& at) {
    Surface surface(at.size());
    std::vector<double> own(count + 1);
    for (std::size_t k = 0; k < signals; ++k) {
      for (std::size_t a = 0; a <= count; ++a) own[a] = at[place(k, a)];
      rows.combine(shares[k], columns, own.data());
    }
    LogOfProduct totals;
    for (std::size_t row = 0; row < rows.count; ++row) {
      const std::size_t level = levels.of_row[row];
      if (level > 0) surface.likelihood += std::min(shares[level - 1][row], kGreatestSignal);
      double total = 1;
      for (Column& share : shares) total += share[row] = bounded_exp(share[row]);
      for (Column& share : shares) share[row] /= total;
      totals.times(total);
    }
    surface.likelihood -= totals.value();
    for (std::size_t k = 0; k < signals; ++k) {
      for (std::size_t row = 0; row < rows.count; ++row) {
        weights[row] = (levels.of_row[row] == k + 1) - shares[k][row];
      }
      const std::vector<double> slopes = rows.products(columns, {weights.data()});
      for (std::size_t a = 0; a <= count; ++a) surface.slope[place(k, a)] = slopes[a];
      for (std::size_t other = 0; other <= k; ++other) {
        for (std::size_t row = 0; row < rows.count; ++row) {
          weights[row] = shares[k][row] * ((k == other) - shares[other][row]);
        }
        const std::vector<double> among = products(weights);
        for (std::size_t cell = 0; cell < among.size(); ++cell) {
          surface.at(place(k, cell / (count + 1)), place(other, cell % (count + 1))) = among[cell];
        }
      }
    }
    return surface;
  });
}

LinkFit fit_weighted(const LinkProblem& problem, const Column& values, const Column& weights) {
  const Column ones = problem.rows.ones();
  ColumnPointers columns = problem.columns;
  columns.insert(columns.end(), {ones.data(), values.data()});
  std::vector<double> products = WeightedProducts(problem.rows, columns)(weights);
  const std::size_t last = columns.size() - 1;
  const auto factor = [&](std::size_t count) {
    Whitener whitener;
    double left = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const double* own = &products[k * columns.size()];
      left = std::max(whitener.add(own, 1e-12 * own[k]), 1e-12 * own[k]);
    }
    return std::pair(whitener, left);
  };
  const auto rows = static_cast<double>(problem.rows.count);
  const double variance = std::max(factor(last + 1).second / rows, 1e-300);
  for (double& product : products) product /= variance;
  const Whitener precision = factor(last).first;
  return {precision.solve(&products[last * columns.size()], last), rows * std::log(variance),
          precision};
}

// In these parameters, which are Olsen's, the likelihood is concave.
LinkFit fit_censored(const LinkProblem& problem, const Column& values,
                     const std::vector<Cell>& cells) {
  const Rows& rows = problem.rows;
  const Column ones = rows.ones();
  // Negated, so that the combination of all the columns is minus the residual.
  Column ends = rows.zeros();
  std::transform(values.begin(), values.end(), ends.begin(), std::negate<>());
  ColumnPointers columns = problem.columns;
  columns.insert(columns.end(), {ones.data(), ends.data()});
  const std::size_t last = columns.size() - 1;
  std::vector<double> start(last + 1, 0);
  start[last] = 1;
  WeightedProducts products(rows, columns);
  Column slopes = rows.zeros();
  Column weights = rows.zeros();
  // The prior is on the noise too, for where the few rows within the limits can be met exactly.
  return maximize(problem, start, last + 1, [&](const std::vector<double>& at) {
    if (!(at[last] > 0)) return impossible();
    Surface surface(at.size());
    rows.combine(slopes, columns, at.data());
    double within = 0;
    for (std::size_t row = 0; row < rows.count; ++row) {
      const double excess = slopes[row];
      const int sign = std::isinf(cells[row].above) - std::isinf(cells[row].below);
      if (sign == 0) {
        ++within;
        surface.likelihood -= excess * excess / 2;
        slopes[row] = -excess;
        weights[row] = 1;
      } else {
        const auto [log_tail, slope] = log_normal_tail(sign * excess);
        surface.likelihood += log_tail;
        slopes[row] = sign * slope;
        weights[row] = slope * (slope + sign * excess);
      }
    }
    surface.slope = rows.products(columns, {slopes.data()});
    surface.information = products(weights);
    surface.likelihood += within * std::log(at[last]);
    surface.slope[last] += within / at[last];
    surface.at(last, last) += within / (at[last] * at[last]);
    return surface;
  });
}

Column censored_residuals(const LinkProblem& problem, const Column& values, const LinkFit& fit) {
  const std::size_t count = problem.columns.size();
  Column residuals = problem.rows.zeros();
  problem.rows.combine(residuals, problem.columns, fit.coefficients.data());
  for (std::size_t row = 0; row < problem.rows.count; ++row) {
    residuals[row] =
        values[row] - (residuals[row] + fit.coefficients[count]) / fit.coefficients[count + 1];
  }
  return residuals;
}

}  // namespace paralingam::additive
