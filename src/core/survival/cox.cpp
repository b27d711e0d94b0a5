#include "survival/cox.h"

#include <algorithm>
#include <cmath>

#include "algebra/factors.h"

namespace paralingam {
namespace {

// The defaults of R's coxph(), so that estimates which run off stop where its do.
constexpr int kMostCoxSteps = 20;
constexpr double kSettledChange = 1e-9;
constexpr double kAliasedShare = 1.8e-12;
// Between the greatest signal and the least. Late entries are subtracted from sums of risks.
constexpr double kWidestSignals = 200;
constexpr double kWidestSubtracted = 12;

using Sums = RiskSets::Sums;

// The value that most rows have, if there is one.
double usual_value(const double* values, std::size_t rows) {
  double candidate = 0;
  std::size_t lead = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (lead == 0) candidate = values[row];
    lead = values[row] == candidate ? lead + 1 : lead - 1;
  }
  return candidate;
}

// A column less a constant, which the likelihood ignores.
class Predictor {
 public:
  Predictor(const double* values, std::size_t rows) : values_(values), rows_(rows) {
    const double usual = usual_value(values, rows);
    const auto usual_rows = static_cast<std::size_t>(std::count(values, values + rows, usual));
    is_sparse_ = 4 * usual_rows > 3 * rows;
    for (std::size_t row = 0; is_sparse_ && row < rows; ++row) {
      if (values[row] != usual) cells_.push_back({row, values[row] - usual});
    }
  }

  std::size_t cells() const { return is_sparse_ ? cells_.size() : rows_; }

  // Calls visit(row, value) for all but zeros.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (const Cell& cell : cells_) visit(cell.row, cell.value);
    for (std::size_t row = 0; !is_sparse_ && row < rows_; ++row) visit(row, values_[row]);
  }

  double times(const std::vector<double>& other, const Kernels& kernels) const {
    double sum = 0;
    for (const Cell& cell : cells_) sum += cell.value * other[cell.row];
    if (is_sparse_) return sum;
    const double* const start = other.data();
    const std::size_t whole = rows_ / kProductStep * kProductStep;
    kernels.add_cross_products({&values_, 1}, {&start, 1}, {0, whole}, &sum, 1);
    for (std::size_t row = whole; row < rows_; ++row) sum += values_[row] * other[row];
    return sum;
  }

 private:
  struct Cell {
    std::size_t row;
    double value;
  };

  const double* values_;
  std::size_t rows_;
  bool is_sparse_;
  std::vector<Cell> cells_;
};

class PartialLikelihood {
 public:
  PartialLikelihood(Table table, const double* offsets, SurvivalTimes times, Processor processor)
      : sets_(times),
        offsets_(offsets),
        widest_(times.entries ? kWidestSubtracted : kWidestSignals),
        processor_(processor),
        risks_(table.rows),
        expected_(table.rows),
        curvatures_(sets_.slots()) {
    for (std::size_t k = 0; k < table.columns; ++k) {
      processor.pool.checkpoint();
      predictors_.emplace_back(table.column(k), table.rows);
    }
  }

  // The log likelihood, or NaN. The other methods then refer to these coefficients.
  double move_to(const std::vector<double>& coefficients) {
    std::vector<double> signals(risks_.size());
    if (offsets_) std::copy_n(offsets_, signals.size(), signals.begin());
    for (std::size_t k = 0; k < predictors_.size(); ++k) {
      predictors_[k].for_each(
          [&](std::size_t row, double x) { signals[row] += coefficients[k] * x; });
    }
    const auto [least, greatest] = std::minmax_element(signals.begin(), signals.end());
    if (!(*greatest - *least < widest_)) return NAN;
    double logs = 0;
    std::vector<Sums> sums(sets_.slots());
    for (std::size_t row = 0; row < signals.size(); ++row) {
      const double signal = signals[row] - *greatest;
      risks_[row] = std::exp(signal);
      sets_.add(row, risks_[row], sums);
      if (sets_.stay(row).is_event) logs += signal;
    }
    sets_.accumulate(sums);
    for (std::size_t slot = 0; slot < sums.size(); ++slot) logs -= to_hazard(slot, sums[slot]);
    sets_.integrate(sums);
    for (std::size_t row = 0; row < signals.size(); ++row) {
      expected_[row] = risks_[row] * sets_.over_stay(row, sums);
    }
    return logs;
  }

  std::vector<double> residuals() const {
    std::vector<double> left(expected_.size());
    for (std::size_t row = 0; row < left.size(); ++row) {
      left[row] = static_cast<double>(sets_.stay(row).is_event) - expected_[row];
    }
    return left;
  }

  std::vector<double> scores() const {
    const std::vector<double> left = residuals();
    std::vector<double> sums(predictors_.size());
    for (std::size_t k = 0; k < sums.size(); ++k) {
      sums[k] = predictors_[k].times(left, processor_.kernels);
    }
    return sums;
  }

  // Its upper triangle. It is X'HX, with H the information in the signals, and H times a column
  // takes one pass.
  Matrix information() const {
    const std::size_t count = predictors_.size();
    Matrix products(count, count, processor_);
    std::vector<double> image(risks_.size());
    std::vector<Sums> sums(sets_.slots());
    for (std::size_t k = 0; k < count; ++k) {
      processor_.pool.checkpoint();
      write_image(predictors_[k], sums, image);
      for (std::size_t other = 0; other < count; ++other) {
        const std::size_t cells = predictors_[other].cells();
        if (std::pair(cells, other) > std::pair(predictors_[k].cells(), k)) continue;
        products[std::max(k, other)][std::min(k, other)] =
            predictors_[other].times(image, processor_.kernels);
      }
    }
    return products;
  }

 private:
  // Sums over a slot's events of 1, f and f^2, each over the squared risk, where f is the share of
  // those events that has left the risk set.
  struct Curvature {
    double plain = 0;
    double linear = 0;
    double square = 0;
  };

  // Turns a slot's sums of risks into its hazards, and gives the sum of the logs of the risks.
  double to_hazard(std::size_t slot, Sums& sums) {
    const std::size_t events = sets_.events_in(slot);
    Sums hazards;
    Curvature curvature;
    double logs = 0;
    for (std::size_t k = 0; k < events; ++k) {
      const double gone = static_cast<double>(k) / static_cast<double>(events);
      const double risk = sums.all - gone * sums.events;
      const double hazard = 1 / risk;
      logs += std::log(risk);
      hazards.all += hazard;
      hazards.events += gone * hazard;
      curvature.plain += hazard * hazard;
      curvature.linear += gone * hazard * hazard;
      curvature.square += gone * gone * hazard * hazard;
    }
    sums = hazards;
    curvatures_[slot] = curvature;
    return logs;
  }

  void write_image(const Predictor& predictor, std::vector<Sums>& sums,
                   std::vector<double>& image) const {
    std::fill(sums.begin(), sums.end(), Sums{});
    predictor.for_each([&](std::size_t row, double x) { sets_.add(row, risks_[row] * x, sums); });
    sets_.accumulate(sums);
    for (std::size_t slot = 0; slot < sums.size(); ++slot) {
      const Curvature& curvature = curvatures_[slot];
      const auto [all, events] = sums[slot];
      sums[slot] = {all * curvature.plain - events * curvature.linear,
                    all * curvature.linear - events * curvature.square};
    }
    sets_.integrate(sums);
    for (std::size_t row = 0; row < image.size(); ++row) {
      image[row] = -risks_[row] * sets_.over_stay(row, sums);
    }
    predictor.for_each([&](std::size_t row, double x) { image[row] += expected_[row] * x; });
  }

  RiskSets sets_;
  const double* offsets_;
  double widest_;
  Processor processor_;
  std::vector<Predictor> predictors_;
  std::vector<double> risks_;
  std::vector<double> expected_;
  std::vector<Curvature> curvatures_;
};

double dot(const double* first, const double* second, std::size_t length) {
  double sums[4] = {};
  std::size_t k = 0;
  for (; k + 4 <= length; k += 4) {
    for (std::size_t lane = 0; lane < 4; ++lane) sums[lane] += first[k + lane] * second[k + lane];
  }
  for (; k < length; ++k) sums[0] += first[k] * second[k];
  return sums[0] + sums[1] + sums[2] + sums[3];
}

// Solves triangle' x = column in its first `count` rows. Where the diagonal is zero, so is x.
void forward_substitute(const Matrix& triangle, double* column, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) {
    const double pivot = triangle[k][k];
    column[k] = pivot == 0 ? 0 : (column[k] - dot(triangle[k], column, k)) / pivot;
  }
}

// Leaves Cholesky's factor, in which an aliased column has a row of zeros, and lists those columns.
std::vector<std::size_t> factor_in_place(Matrix& information, ThreadPool& pool) {
  double greatest = 0;
  for (std::size_t k = 0; k < information.columns(); ++k) {
    greatest = std::max(greatest, information[k][k]);
  }
  std::vector<std::size_t> aliased;
  for (std::size_t k = 0; k < information.columns(); ++k) {
    pool.checkpoint();
    double* column = information[k];
    forward_substitute(information, column, k);
    const double left = column[k] - dot(column, column, k);
    column[k] = left > kAliasedShare * std::max(greatest, 1.0) ? std::sqrt(left) : 0;
    if (column[k] == 0) aliased.push_back(k);
  }
  return aliased;
}

std::vector<double> newton_steps(const Matrix& triangle, std::vector<double> scores,
                                 Processor processor) {
  forward_substitute(triangle, scores.data(), scores.size());
  Matrix column(Table{scores.data(), scores.size(), 1}, processor);
  back_substitute(triangle, column, 0, processor);
  return {column[0], column[0] + scores.size()};
}

}  // namespace

std::optional<CoxFit> fit_cox(Table predictors, const double* offsets, SurvivalTimes times,
                              Processor processor) {
  PartialLikelihood likelihood(predictors, offsets, times, processor);
  std::vector<double> coefficients(predictors.columns);
  std::vector<double> tried = coefficients;
  std::vector<double> steps = coefficients;
  std::vector<std::size_t> aliased;
  double best = -HUGE_VAL;
  bool is_halved = false;
  for (int turn = 0; turn <= kMostCoxSteps; ++turn) {
    for (std::size_t k = 0; k < steps.size(); ++k) tried[k] = coefficients[k] + steps[k];
    const double logs = likelihood.move_to(tried);
    const bool is_settled = !is_halved && std::abs(1 - best / logs) <= kSettledChange;
    is_halved = !is_settled && !(logs >= best);
    if (is_halved) {
      for (double& step : steps) step /= 2;
      continue;
    }
    Matrix triangle = likelihood.information();
    const std::vector<std::size_t> found = factor_in_place(triangle, processor.pool);
    if (turn > 0 && found != aliased) return std::nullopt;
    aliased = found;
    best = logs;
    coefficients = tried;
    steps = newton_steps(triangle, likelihood.scores(), processor);
    if (is_settled) {
      return CoxFit{coefficients, steps, inverse_from_factor(triangle, processor), logs,
                    likelihood.residuals()};
    }
  }
  return std::nullopt;
}

}  // namespace paralingam
