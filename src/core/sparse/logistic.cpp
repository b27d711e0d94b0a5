#include "sparse/logistic.h"

#include "sparse/least_squares.h"
#include "sparse/multiply.h"

namespace paralingam::sparse {
namespace {

constexpr int kMostSteps = 50;
constexpr int kMostHalvings = 30;
// The fall in deviance that a further step promises, at which to stop.
constexpr double kTolerance = 1e-7;
// At a maximum such a step hardly moves the log odds. Under separation it still adds about 1.
constexpr double kSeparatingStep = 0.1;
// Under separation, each standardised weight gets a normal prior with a deviation of 2.5.
constexpr double kSeparationRidge = 1 / (2.5 * 2.5);

// The log odds of a two-valued variable's greater value, given its standardised parents.
struct Logistic {
  // Those of the parents, of the sample's covariates, and last the intercept.
  std::vector<double> coefficients;
  double deviance = 0;
  // The likelihood has no maximum in the parents' coefficients. The deviance is then near its lower
  // limit.
  bool is_separated = false;
};

// The rows of a logistic regression, each of which may stand for several of the table's.
struct LogisticRows {
  LogisticRows(std::size_t row_count, std::size_t column_count)
      : count(row_count),
        stride(round_up(count, kRowStep)),
        weights(stride, 0),
        cells(stride * column_count, 0) {
    for (std::size_t k = 0; k < column_count; ++k) columns.push_back(&cells[k * stride]);
  }

  double& cell(std::size_t row, std::size_t column) { return cells[column * stride + row]; }

  std::size_t count;
  std::size_t stride;
  std::vector<double> weights;
  // As the coefficients, and negated in the rows that have the lesser value.
  std::vector<double> cells;
  std::vector<const double*> columns;
};

LogisticRows plain_rows(const Sample& sample, Variable target, const Variables& parents,
                        const RowNumbers& left_out) {
  const Table covariates = sample.covariates();
  const std::size_t last = parents.size() + covariates.columns;
  LogisticRows rows(sample.rows(), last + 1);
  const double* values = sample.unadjusted(target);
  const double least = *std::min_element(values, values + rows.count);
  double* signs = &rows.cell(0, last);
  for (std::size_t row = 0; row < rows.count; ++row) signs[row] = values[row] > least ? 1 : -1;
  for (const std::size_t row : left_out) signs[row] = 0;
  for (std::size_t row = 0; row < rows.count; ++row) rows.weights[row] = std::fabs(signs[row]);
  for (std::size_t k = 0; k < last; ++k) {
    sample.checkpoint();
    const double* column =
        k < parents.size() ? sample.column(parents[k]) : covariates.column(k - parents.size());
    for (std::size_t row = 0; row < rows.count; ++row) rows.cell(row, k) = signs[row] * column[row];
  }
  return rows;
}

// `columns` are the parents', and then the target's.
LogisticRows counted_rows(const std::vector<const Sides*>& columns, const RowNumbers& left_out) {
  const std::vector<Pattern> patterns = patterns_of(columns, left_out);
  const std::size_t last = columns.size() - 1;
  LogisticRows rows(patterns.size(), last + 1);
  for (std::size_t row = 0; row < rows.count; ++row) {
    const auto side = [&](std::size_t k) { return (patterns[row].sides >> k) & 1U; };
    const double sign = side(last) == 1 ? 1 : -1;
    rows.weights[row] = patterns[row].count;
    for (std::size_t k = 0; k < last; ++k) rows.cell(row, k) = sign * columns[k]->values[side(k)];
    rows.cell(row, last) = sign;
  }
  return rows;
}

LogisticRows rows_of(const Sample& sample, Variable target, const Variables& parents) {
  const RowNumbers none;
  const OwnRows* own = sample.own_rows(target);
  const RowNumbers& left_out = own != nullptr ? own->left_out() : none;
  std::vector<const Sides*> columns(parents.size() + 1, sample.sides(target));
  for (std::size_t k = 0; k < parents.size(); ++k) columns[k] = sample.sides(parents[k]);
  const bool can_count = sample.covariates().columns == 0 &&
                         columns.size() <= kMostPatternColumns &&
                         std::find(columns.begin(), columns.end(), nullptr) == columns.end();
  return can_count ? counted_rows(columns, left_out)
                   : plain_rows(sample, target, parents, left_out);
}

// Newton's method. Not R's glm.fit(), because it runs on the pool's threads for every family that
// is tried.
class LogisticSolver {
 public:
  // `ridge` is the precision of a normal prior on each parent's coefficient.
  LogisticSolver(const Sample& sample, Variable target, const Variables& parents, double ridge = 0)
      : sample_(sample),
        rows_(rows_of(sample, target, parents)),
        parents_(parents.size()),
        ridge_(ridge),
        margins_(rows_.stride),
        misses_(rows_.stride),
        variances_(rows_.stride) {}

  Logistic solve() {
    std::vector<double> coefficients = without_slopes();
    double objective = move_to(coefficients);
    bool is_separated = true;
    for (int turn = 0; turn < kMostSteps; ++turn) {
      const std::vector<double> slope = slope_at(coefficients);
      std::vector<double> step = curvature().solve(slope.data(), slope.size());
      if (!(std::inner_product(slope.begin(), slope.end(), step.begin(), 0.0) > kTolerance)) {
        is_separated = !(greatest_shift_by_parents(step) < kSeparatingStep);
        if (!is_separated) coefficients = moved(coefficients, step, 1);
        break;
      }
      if (!descend(coefficients, step, objective)) break;
    }
    const double deviance = move_to(coefficients) - penalty_of(coefficients);
    return {coefficients, deviance, is_separated};
  }

 private:
  static std::vector<double> moved(std::vector<double> start, const std::vector<double>& step,
                                   double share) {
    for (std::size_t k = 0; k < start.size(); ++k) start[k] += share * step[k];
    return start;
  }

  std::vector<double> without_slopes() const {
    double counts[2] = {};
    for (std::size_t row = 0; row < rows_.count; ++row) {
      counts[rows_.columns.back()[row] > 0 ? 1 : 0] += rows_.weights[row];
    }
    std::vector<double> coefficients(rows_.columns.size(), 0);
    coefficients.back() = std::log(counts[1] / counts[0]);
    return coefficients;
  }

  double penalty_of(const std::vector<double>& coefficients) const {
    return ridge_ * std::inner_product(coefficients.data(), coefficients.data() + parents_,
                                       coefficients.data(), 0.0);
  }

  // Returns the deviance there, with the penalty.
  double move_to(const std::vector<double>& coefficients) {
    sample_.checkpoint();
    sample_.kernels().combine_columns(margins_.data(), rows_.columns.data(), coefficients.data(),
                                      coefficients.size(), rows_.count);
    return sample_.kernels().logistic_terms(margins_.data(), rows_.weights.data(), rows_.count,
                                            misses_.data(), variances_.data()) +
           penalty_of(coefficients);
  }

  bool descend(std::vector<double>& coefficients, const std::vector<double>& step,
               double& objective) {
    for (int halving = 0; halving < kMostHalvings; ++halving) {
      std::vector<double> tried = moved(coefficients, step, std::ldexp(1, -halving));
      const double next = move_to(tried);
      if (!(next < objective)) continue;
      objective = next;
      coefficients = std::move(tried);
      return true;
    }
    return false;
  }

  // With the first `count` columns.
  std::vector<double> products_of(const double* column, std::size_t count) const {
    sample_.checkpoint();
    std::vector<double> sums(count, 0);
    sample_.kernels().add_cross_products({rows_.columns.data(), count}, {&column, 1},
                                         {0, round_up(rows_.count, kProductStep)}, sums.data(), 1);
    return sums;
  }

  std::vector<double> slope_at(const std::vector<double>& coefficients) const {
    std::vector<double> slope = products_of(misses_.data(), coefficients.size());
    for (std::size_t k = 0; k < parents_; ++k) slope[k] -= ridge_ * coefficients[k];
    return slope;
  }

  Whitener curvature() {
    Whitener whitener;
    std::vector<double>& weighted = margins_;
    for (std::size_t k = 0; k < rows_.columns.size(); ++k) {
      multiply(rows_.columns[k], variances_.data(), weighted.data(), rows_.count);
      std::vector<double> products = products_of(weighted.data(), k + 1);
      products[k] = products[k] * (1 + 1e-12) + (k < parents_ ? ridge_ : 0);
      whitener.add(products.data(), 0);
    }
    return whitener;
  }

  double greatest_shift_by_parents(const std::vector<double>& step) {
    std::vector<double>& shifts = margins_;
    sample_.kernels().combine_columns(shifts.data(), rows_.columns.data(), step.data(), parents_,
                                      rows_.count);
    double greatest = 0;
    for (const double shift : shifts) greatest = std::max(std::fabs(shift), greatest);
    return greatest;
  }

  const Sample& sample_;
  LogisticRows rows_;
  std::size_t parents_;
  double ridge_;
  // By row, as in logistic_terms(). The margins are scratch space once those are known.
  std::vector<double> margins_;
  std::vector<double> misses_;
  std::vector<double> variances_;
};

// Least squares steers the steps, at far less cost. A variable that its parents determine, such as
// the last dummy, is their sum and keeps that equation.
class LogisticFit final : public FamilyFit {
 public:
  LogisticFit(const Sample& sample, Variable target, const Variables& parents)
      : sample_(sample), target_(target), parents_(parents), linear_(sample, target, parents) {}

  double quick_misfit() const override { return linear_.quick_misfit(); }

  double misfit() const override {
    if (is_exact()) return quick_misfit();
    return LogisticSolver(sample_, target_, parents_).solve().deviance *
           (static_cast<double>(sample_.effective_rows()) / static_cast<double>(sample_.rows()));
  }

  bool is_exact() const override { return linear_.is_exact(); }

  std::vector<Removal> removals() const override { return linear_.removals(); }

  std::vector<Offer> offers(double least_gain, std::size_t most,
                            const IsOpen& is_open) const override {
    return linear_.offers(least_gain, most, is_open);
  }

  Removal weakest(const Variables& kept) const override { return linear_.weakest(kept); }

  Offer best_of(const Variables& candidates, double least_gain) const override {
    return linear_.best_of(candidates, least_gain);
  }

 private:
  const Sample& sample_;
  Variable target_;
  const Variables& parents_;
  LeastSquares linear_;
};

class LogisticScore final : public EquationScore {
 public:
  LogisticScore(const Sample& sample, Variable target) : sample_(sample), target_(target) {}

  std::size_t effective_rows() const override { return sample_.effective_rows(target_); }

  std::unique_ptr<FamilyFit> fit(const Variables& parents) const override {
    return std::make_unique<LogisticFit>(sample_, target_, parents);
  }

  std::size_t few_candidates() const override {
    return sample_.candidates().size() / LeastSquares::kGatheringCost;
  }

  FittedEquation estimate(const Variables& parents) const override {
    LeastSquares linear(sample_, target_, parents);
    if (linear.is_exact()) return linear.refined_equation();
    Logistic logistic = LogisticSolver(sample_, target_, parents).solve();
    Noise noise;
    noise.is_logistic = true;
    noise.is_separated = logistic.is_separated;
    if (noise.is_separated) {
      logistic = LogisticSolver(sample_, target_, parents, kSeparationRidge).solve();
    }
    noise.intercept = logistic.coefficients.back();
    noise.deviance = logistic.deviance;
    logistic.coefficients.resize(parents.size());
    return {logistic.coefficients, 1, noise};
  }

 private:
  const Sample& sample_;
  Variable target_;
};

}  // namespace

std::unique_ptr<EquationScore> make_logistic_score(const Sample& sample, Variable target) {
  return std::make_unique<LogisticScore>(sample, target);
}

}  // namespace paralingam::sparse
