#include "cpu/residual_columns.h"

#include <algorithm>
#include <utility>

#include "cpu/projection.h"

namespace paralingam {
namespace {

// Rows that a thread takes on at once. Fewer would not pay for claiming them.
constexpr std::size_t kRowsPerClaim = 8192;

// More would save little memory traffic, and widen the screens' bounds.
constexpr std::size_t kMostDeferred = 12;

// The drift that a summary may have, as a mean over the moments by their weights in the entropy.
constexpr double kMostSummaryDrift = 128 * kFloatRounding;

bool is_close_enough(const NextSummary& summary) {
  const Moments weight = sensitivity(summary.moments);
  return weight.log_cosh * summary.drift.log_cosh + weight.gauss * summary.drift.gauss <
         kMostSummaryDrift * (weight.log_cosh + weight.gauss);
}

}  // namespace

ResidualColumns::ResidualColumns(Table table, Copies copies, const Kernels& kernels,
                                 ThreadPool& pool)
    : table_(table),
      grain_(divide_up(kRowsPerClaim, table.rows)),
      has_copies_(copies == Copies::kKept),
      kernels_(kernels),
      pool_(pool),
      exact_(table.rows, table.columns),
      rounded_(table.rows, has_copies_ ? table.columns : 0),
      correlations_(table.columns, std::min(kMostDeferred, table.columns), kernels, pool),
      loadings_(table.columns),
      shares_(table.columns, 1),
      summaries_(table.columns),
      wear_(table.columns) {}

std::vector<Units> ResidualColumns::standardize() {
  const std::size_t rows = table_.rows;
  const std::vector<double> zeros(rows, 0);
  std::vector<Units> units(table_.columns);
  pool_.run(table_.columns, grain_, [&](std::size_t column) {
    const double* source = table_.column(column);
    const double factor = unit_factor(kernels_.largest_magnitude(source, rows));
    double* x = exact_[column];
    kernels_.scale_and_shift(source, x, rows, factor, source[0] * factor);
    exact_.clear_padding(column);
    if (has_copies_) rounded_.clear_padding(column);
    const Line line = fit_line(x, zeros.data());
    replace(column, zeros.data(), line, Upcoming(table_.column((column + 1) % table_.columns)));
    units[column] = original_units(line, factor, source[0]);
  });
  return units;
}

void ResidualColumns::measure_correlations(const Variables& variables, std::size_t stale) {
  renew();
  correlations_.measure(exact_, table_.rows, variables, stale);
}

const std::vector<double>& ResidualColumns::regress_out(Variable root, const Variables& others,
                                                        const NextSummaries& next_summaries) {
  const bool is_deferred = correlations_.defer(root, others, shares_, lines_);
  if (!is_deferred && is_behind()) {
    renew();
    return regress_out(root, others, NextSummaries(table_.columns));
  }
  live_ = others;
  if (!is_deferred) {
    regress_exactly(root);
    return shares_;
  }
  deferred_.push_back(root);
  for (std::size_t k = 0; k < live_.size(); ++k) shares_[live_[k]] *= lines_[k].deviation;
  if (deferred_.size() == kMostDeferred) {
    renew();
  } else if (has_copies_) {
    update_copies(root, next_summaries);
  }
  return shares_;
}

Loadings ResidualColumns::finish() {
  has_copies_ = false;
  renew();
  loadings_.shapes.resize(table_.columns);
  pool_.run(table_.columns, grain_, [&](std::size_t column) {
    loadings_.shapes[column] = kernels_.measure_shape(exact_[column], table_.rows);
  });
  return std::move(loadings_);
}

std::vector<const double*> ResidualColumns::exact(const Variables& variables,
                                                  const Columns<double>& room) const {
  std::vector<const double*> current(variables.size());
  for (std::size_t k = 0; k < variables.size(); ++k) {
    current[k] = is_behind() ? room[k] : exact_[variables[k]];
  }
  if (!is_behind()) return current;
  pool_.run(variables.size(), grain_, [&](std::size_t k) {
    std::copy_n(exact_[variables[k]], round_up(table_.rows, kRowStep), room[k]);
  });
  std::vector<double*> columns;
  for (const Variable root : deferred_) columns.push_back(exact_[root]);
  for (std::size_t k = 0; k < variables.size(); ++k) columns.push_back(room[k]);
  Projection(std::move(columns), deferred_.size(), table_.rows, kernels_, pool_).replace_others({});
  return current;
}

Line ResidualColumns::fit_line(const double* x, const double* y) const {
  Line line = {0, 0, 0};
  if (!refine(line, kernels_.residual_sums(x, y, table_.rows, line), table_.rows)) {
    refine(line, kernels_.residual_sums(x, y, table_.rows, line), table_.rows);
  }
  return line;
}

// A thread that keeps to consecutive columns can fetch the next while it works on this one.
template <typename Visit>
void ResidualColumns::visit_live(const Visit& visit) {
  const std::size_t run_length = std::min(live_.size() / (8 * pool_.threads()), 16 * grain_);
  pool_.run(live_.size(), std::max(grain_, run_length),
            [&](std::size_t k) { visit(k, live_[k], live_[std::min(k + 1, live_.size() - 1)]); });
}

void ResidualColumns::update_copies(Variable root, const NextSummaries& next_summaries) {
  const double tolerance = correlation_tolerance(table_.rows);
  const double root_error = wear_[root].staleness + kFloatRounding;
  visit_live([&](std::size_t k, Variable variable, Variable next) {
    const double slope = std::fabs(lines_[k].slope);
    const double gain = 1 / lines_[k].deviation;
    const double spread = gain - 1 + gain * slope;
    const double rounding = kFloatRounding * (3 * spread + 1);
    // The errors so far, the arithmetic of the step and of adding it, and the slope's own error.
    Wear& wear = wear_[variable];
    wear.staleness = gain * (wear.staleness + kFloatRounding + slope * root_error) + rounding +
                     tolerance * gain * gain - kFloatRounding;
    const Upcoming upcoming(rounded_[next]);
    const double fifth_power = kernels_.take_step(rounded_[variable], rounded_[root], table_.rows,
                                                  Step(lines_[k].slope, 1), upcoming);
    const std::optional<NextSummary>& summary = next_summaries[variable];
    if (summary && is_close_enough(*summary)) {
      summaries_[variable] = {summary->moments, fifth_power, shares_[variable]};
      wear.drift = summary->drift + Moments{rounding, rounding};
    } else {
      summarize(variable, upcoming);
    }
  });
}

void ResidualColumns::regress_exactly(Variable root) {
  std::vector<double> slopes(table_.columns, 0);
  std::vector<double> gains(table_.columns, 0);
  visit_live([&](std::size_t /*k*/, Variable variable, Variable next) {
    const Line line = fit_line(exact_[variable], exact_[root]);
    loadings_.add(variable, &line.slope, 1, line.deviation);
    shares_[variable] = loadings_.share[variable];
    replace(variable, exact_[root], line, Upcoming(exact_[next]));
    slopes[variable] = line.slope;
    gains[variable] = inverse_deviation(line);
  });
  correlations_.update(live_, slopes, 1, gains);
}

void ResidualColumns::renew() {
  if (!is_behind()) return;
  const std::size_t roots = deferred_.size();
  Variables variables = std::exchange(deferred_, {});
  variables.insert(variables.end(), live_.begin(), live_.end());
  std::vector<double*> columns(variables.size());
  std::vector<float*> copies(has_copies_ ? variables.size() : 0);
  for (std::size_t k = 0; k < columns.size(); ++k) columns[k] = exact_[variables[k]];
  for (std::size_t k = 0; k < copies.size(); ++k) copies[k] = rounded_[variables[k]];
  const Projection projection(std::move(columns), roots, table_.rows, kernels_, pool_);
  projection.replace_others(copies);
  projection.replace_basis();

  std::vector<double> slopes(roots * table_.columns, 0);
  std::vector<double> gains(table_.columns, 0);
  for (std::size_t k = 0; k < variables.size(); ++k) {
    const Variable variable = variables[k];
    const double* loadings = projection.loadings(k);
    loadings_.add(variable, loadings, projection.sources(k), projection.deviation(k));
    shares_[variable] = loadings_.share[variable];
    wear_[variable].staleness = 0;
    if (k < roots) continue;
    gains[variable] = 1 / projection.deviation(k);
    for (std::size_t root = 0; root < roots; ++root) {
      slopes[root * table_.columns + variable] = loadings[root];
    }
  }
  correlations_.update(live_, slopes, roots, gains);
  if (!has_copies_) return;
  visit_live([&](std::size_t /*k*/, Variable variable, Variable next) {
    summarize(variable, Upcoming(rounded_[next]));
  });
}

void ResidualColumns::replace(Variable variable, const double* y, Line line, Upcoming upcoming) {
  float* copy = has_copies_ ? rounded_[variable] : nullptr;
  kernels_.replace_by_residual(exact_[variable], copy, y, table_.rows, line);
  if (has_copies_) summarize(variable, upcoming);
}

void ResidualColumns::summarize(Variable variable, Upcoming upcoming) {
  summaries_[variable] =
      kernels_.summarize_column(rounded_[variable], table_.rows, shares_[variable], upcoming);
  wear_[variable].drift = {0, 0};
}

}  // namespace paralingam
