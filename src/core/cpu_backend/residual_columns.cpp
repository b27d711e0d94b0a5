#include "cpu_backend/residual_columns.h"

#include <algorithm>
#include <utility>

#include "cpu_backend/projection.h"

namespace paralingam {
namespace {

// Rows that a thread takes on at once. Fewer would not pay for claiming them.
constexpr std::size_t kRowsPerClaim = 8192;

// More would save little memory traffic, and widen the screens' bounds.
constexpr std::size_t kMostDeferred = 12;

// Restoring a copy costs about as much as keeping it up for so many roots.
constexpr std::size_t kMostUnusedRoots = 3;

// The drift that a summary may have, as a mean over the moments by their weights in the entropy.
constexpr double kMostSummaryDrift = 128 * kFloatRounding;

bool is_close_enough(const NextSummary& summary) {
  const Moments weight = sensitivity(summary.moments);
  return weight.log_cosh * summary.drift.log_cosh + weight.gauss * summary.drift.gauss <
         kMostSummaryDrift * (weight.log_cosh + weight.gauss);
}

}  // namespace

ResidualColumns::ResidualColumns(Table table, Copies copies, const BackendKernels& kernels,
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
      least_shares_(table.columns),
      summaries_(table.columns),
      wear_(table.columns),
      last_uses_(table.columns),
      is_neglected_(table.columns) {}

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
    units[column] = original_units(line, factor, source[0], table_.tolerance);
    least_shares_[column] = units[column].least_share();
    replace(column, zeros.data(), line, Upcoming(table_.column((column + 1) % table_.columns)));
  });
  return units;
}

void ResidualColumns::measure_correlations(const Variables& variables, std::size_t stale) {
  renew();
  correlations_.measure(exact_, table_.rows, variables, stale);
}

const std::vector<double>& ResidualColumns::regress_out(Variable root, const Variables& others,
                                                        const NextSummaries& next_summaries) {
  const Variables close = set_close_ones_apart(root, others);
  const std::vector<ExactStep> steps = regress_exactly(root, close);
  correlations_.defer(root, live_, lines_);
  deferred_.push_back(root);
  for (std::size_t k = 0; k < live_.size(); ++k) shares_[live_[k]] *= lines_[k].deviation;
  neglect_unused();
  if (deferred_.size() == kMostDeferred || !steps.empty()) {
    renew(steps);
  } else if (has_copies_) {
    update_copies(root, next_summaries);
  }
  return shares_;
}

void ResidualColumns::neglect_unused() {
  ++roots_taken_;
  for (const Variable variable : live_) {
    if (last_uses_[variable] + kMostUnusedRoots >= roots_taken_) continue;
    is_neglected_[variable] = 1;
    summaries_[variable].headroom = headroom(variable);
  }
}

void ResidualColumns::restore_copies(const Variables& variables, const Columns<double>& room) {
  const std::vector<const double*> current = exact(variables, room);
  pool_.run(variables.size(), grain_, [&](std::size_t k) {
    const Variable variable = variables[k];
    std::transform(current[k], current[k] + table_.rows, rounded_[variable],
                   [](double value) { return static_cast<float>(value); });
    wear_[variable].staleness = 0;
    is_neglected_[variable] = 0;
    summarize(variable, Upcoming(rounded_[variable]));
  });
}

// Leaves the others in `live_`, with their lines.
Variables ResidualColumns::set_close_ones_apart(Variable root, const Variables& others) {
  correlations_.find_lines(root, others, lines_);
  live_.clear();
  Variables close;
  for (std::size_t k = 0; k < others.size(); ++k) {
    if (correlations_.can_defer(root, others[k], lines_[k]) &&
        headroom(others[k]) * lines_[k].deviation >= kHeadroomMargin) {
      lines_[live_.size()] = lines_[k];
      live_.push_back(others[k]);
    } else {
      close.push_back(others[k]);
    }
  }
  return close;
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
void ResidualColumns::visit_copies(const Visit& visit) {
  const std::size_t run_length = std::min(live_.size() / (8 * pool_.threads()), 16 * grain_);
  pool_.run(live_.size(), std::max(grain_, run_length), [&](std::size_t k) {
    if (is_neglected_[live_[k]]) return;
    std::size_t next = std::min(k + 1, live_.size() - 1);
    while (next + 1 < live_.size() && is_neglected_[live_[next]]) ++next;
    visit(k, live_[k], live_[next]);
  });
}

void ResidualColumns::update_copies(Variable root, const NextSummaries& next_summaries) {
  const double tolerance = correlation_tolerance(table_.rows);
  const double root_error = wear_[root].staleness + kFloatRounding;
  visit_copies([&](std::size_t k, Variable variable, Variable next) {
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
      summaries_[variable] = {summary->moments, fifth_power, headroom(variable)};
      wear.drift = summary->drift + Moments{rounding, rounding};
    } else {
      summarize(variable, upcoming);
    }
  });
}

std::vector<ResidualColumns::ExactStep> ResidualColumns::regress_exactly(Variable root,
                                                                         const Variables& close) {
  if (close.empty()) return {};
  const std::size_t roots = deferred_.size();
  std::vector<ExactStep> steps;
  steps.reserve(close.size());
  for (const Variable variable : close) steps.push_back({variable, {}, 1});
  const double* regressor = exact_[root];
  if (is_behind()) {
    // The root's own column must stay as it is, since it joins the deferred ones.
    if (!spare_) spare_.emplace(table_.rows, 1);
    regressor = (*spare_)[0];
    std::copy_n(exact_[root], round_up(table_.rows, kRowStep), (*spare_)[0]);
    std::vector<double*> columns;
    for (const Variable earlier : deferred_) columns.push_back(exact_[earlier]);
    for (const Variable variable : close) columns.push_back(exact_[variable]);
    columns.push_back((*spare_)[0]);
    const Projection projection(std::move(columns), roots, table_.rows, kernels_, pool_);
    projection.replace_others({});
    for (std::size_t k = 0; k < close.size(); ++k) {
      steps[k].slopes.assign(projection.loadings(roots + k),
                             projection.loadings(roots + k) + roots);
      steps[k].deviation = projection.deviation(roots + k);
    }
  }
  pool_.run(close.size(), grain_, [&](std::size_t k) {
    auto& [variable, slopes, deviation] = steps[k];
    const Line line = fit_line(exact_[variable], regressor);
    slopes.push_back(line.slope * deviation);
    deviation *= line.deviation;
    loadings_.add(variable, slopes.data(), slopes.size(), deviation);
    shares_[variable] = loadings_.share[variable];
    wear_[variable].staleness = 0;
    replace(variable, regressor, line, Upcoming(exact_[close[std::min(k + 1, close.size() - 1)]]));
  });
  const auto is_determined = [&](const ExactStep& step) {
    return shares_[step.variable] < least_shares_[step.variable];
  };
  steps.erase(std::remove_if(steps.begin(), steps.end(), is_determined), steps.end());
  return steps;
}

void ResidualColumns::renew(const std::vector<ExactStep>& steps) {
  if (!is_behind()) return;
  const std::size_t roots = deferred_.size();
  Variables variables = std::exchange(deferred_, {});
  variables.insert(variables.end(), live_.begin(), live_.end());
  std::vector<double*> columns(variables.size());
  std::vector<float*> copies(has_copies_ ? variables.size() : 0);
  for (std::size_t k = 0; k < columns.size(); ++k) columns[k] = exact_[variables[k]];
  for (std::size_t k = 0; k < copies.size(); ++k) {
    if (!is_neglected_[variables[k]]) copies[k] = rounded_[variables[k]];
  }
  const Projection projection(std::move(columns), roots, table_.rows, kernels_, pool_);
  projection.replace_others(copies);
  projection.replace_basis();

  std::vector<double> slopes(roots * table_.columns, 0);
  std::vector<double> gains(table_.columns, 0);
  Variables updated = live_;
  const auto note = [&](Variable variable, const double* loadings, double deviation) {
    gains[variable] = 1 / deviation;
    for (std::size_t root = 0; root < roots; ++root) {
      slopes[root * table_.columns + variable] = loadings[root];
    }
  };
  for (const ExactStep& step : steps) {
    note(step.variable, step.slopes.data(), step.deviation);
    updated.push_back(step.variable);
  }
  for (std::size_t k = 0; k < variables.size(); ++k) {
    const Variable variable = variables[k];
    const double* loadings = projection.loadings(k);
    loadings_.add(variable, loadings, projection.sources(k), projection.deviation(k));
    shares_[variable] = loadings_.share[variable];
    wear_[variable].staleness = 0;
    if (k >= roots) note(variable, loadings, projection.deviation(k));
  }
  correlations_.update(updated, slopes, roots, gains);
  if (!has_copies_) return;
  visit_copies([&](std::size_t /*k*/, Variable variable, Variable next) {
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
      kernels_.summarize_column(rounded_[variable], table_.rows, headroom(variable), upcoming);
  wear_[variable].drift = {0, 0};
}

}  // namespace paralingam
