#include "sparse/sample.h"

#include "common/column_facts.h"
#include "edges/adjustment.h"

namespace paralingam::sparse {
namespace {

// A task correlates so many columns with as many others.
constexpr std::size_t kPanel = 48;
// It checks for interrupts after so many rows.
constexpr std::size_t kCheckedRows = 65536;

Variables where(const std::vector<char>& flags, bool value) {
  Variables variables;
  for (Variable variable = 0; variable < flags.size(); ++variable) {
    if ((flags[variable] != 0) == value) variables.push_back(variable);
  }
  return variables;
}

std::vector<double> spanning_columns(Table covariates, ThreadPool& pool) {
  const Eigen::MatrixXd columns =
      CovariateBasis(covariates, pool).columns() * std::sqrt(static_cast<double>(covariates.rows));
  return {columns.data(), columns.data() + columns.size()};
}

}  // namespace

Sample::Sample(const Observations& observations, const Constraints& constraints,
               const Kernels& kernels, ThreadPool& pool)
    : rows_(observations.values.rows),
      kernels_(kernels),
      pool_(pool),
      observations_(observations),
      covariates_(spanning_columns(observations.covariates, pool)),
      units_(constraints.tier.size()),
      candidates_(where(constraints.is_sink, false)),
      slot_(variables(), kNoVariable),
      columns_(rows_, variables()),
      is_rounded_(variables()),
      sides_(variables()),
      correlations_(candidates_.size(), variables()) {
  const Variables sinks = where(constraints.is_sink, true);
  for (Variable k = 0; k < candidates_.size(); ++k) slot_[candidates_[k]] = k;
  for (Variable k = 0; k < sinks.size(); ++k) slot_[sinks[k]] = candidates_.size() + k;
  pool.run(variables(), 1, [&](std::size_t variable) {
    if (constraints.is_given(variable)) {
      standardize(adjusted_indicator(variable - observations.values.columns).data(), variable);
    } else {
      standardize(observations.values.column(variable), variable);
    }
    sides_[variable] = Sides::of(columns_[variable], rows_);
    correlations_.clear_padding(variable);
  });
  const std::size_t panels = divide_up(candidates_.size(), kPanel);
  pool.run(panels * panels, 1, [&](std::size_t task) {
    if (task / panels > task % panels) return;
    correlate(candidates_, task / panels * kPanel, task % panels * kPanel);
  });
  pool.run(divide_up(sinks.size(), kPanel) * panels, 1, [&](std::size_t task) {
    correlate(sinks, task / panels * kPanel, task % panels * kPanel);
  });
}

// It is constant if the covariates determine it.
std::vector<double> Sample::adjusted_indicator(std::size_t condition) const {
  std::vector<double> column = experiments().indicator(condition, rows_);
  const RowNumbers& members = experiments().conditions[condition];
  const auto rows = static_cast<double>(rows_);
  const double share = static_cast<double>(members.size()) / rows;
  double variance = share * (1 - share);
  for (std::size_t k = 0; k < covariates().columns; ++k) {
    const double* covariate = covariates().column(k);
    double slope = 0;
    for (const std::size_t row : members) slope += covariate[row] / rows;
    for (std::size_t row = 0; row < rows_; ++row) column[row] -= slope * covariate[row];
    variance -= slope * slope;
  }
  if (variance < kLeastVariance * share) std::fill(column.begin(), column.end(), 0);
  return column;
}

void Sample::leave_out_perturbed_rows() {
  if (experiments().perturbed.empty()) return;
  CorrelatedColumns whole = {rows_, effective_rows(), {},   candidates_.size(), {},
                             {},    kernels_,         pool_};
  whole.columns.resize(variables());
  whole.correlations.resize(variables());
  for (Variable variable = 0; variable < variables(); ++variable) {
    whole.columns[slot(variable)] = columns_[variable];
    whole.correlations[slot(variable)] = correlations_[variable];
  }
  for (std::size_t k = 0; k < covariates().columns; ++k) {
    whole.covariates.push_back(covariates().column(k));
  }
  std::vector<const RowNumbers*> left_out(variables());
  for (Variable variable = 0; variable < variables(); ++variable) {
    if (experiments().is_perturbed(variable))
      left_out[variable] = &experiments().perturbed[variable];
  }
  equation_rows_ = std::make_unique<EquationRows>(std::move(whole), left_out, true);
}

const float* Sample::rounded_column(Variable variable) const {
  if (!is_rounded_[variable]) {
    const std::lock_guard<std::mutex> lock(rounding_);
    if (!rounded_columns_) rounded_columns_ = std::make_unique<Columns<float>>(rows_, variables());
    if (!is_rounded_[variable]) {
      std::copy_n(columns_[variable], round_up(rows_, kRowStep), (*rounded_columns_)[variable]);
    }
    is_rounded_[variable] = true;
  }
  return (*rounded_columns_)[variable];
}

double Sample::negentropy_of(const double* values, double deviation, const OwnRows* own) const {
  const Moments all = kernels_.exact_moments(values, values, rows_, {0, 0, deviation});
  if (own == nullptr) return negentropy(all);
  // A zero adds nothing to either sum.
  const double ratio = static_cast<double>(rows_) / static_cast<double>(own->count());
  return negentropy({all.log_cosh * ratio, all.gauss * ratio});
}

void Sample::standardize(const double* source, Variable variable) {
  double* x = columns_[variable];
  columns_.clear_padding(variable);
  const ColumnFacts facts = facts_of(source, rows_);
  if (facts.is_constant()) {
    std::fill_n(x, rows_, 0);
    units_[variable] = {source[0], 0};
    return;
  }
  const double factor = unit_factor(std::max(-facts.least, facts.greatest));
  for (std::size_t row = 0; row < rows_; ++row) x[row] = source[row] * factor - source[0] * factor;
  Line line = {0, 0, 0};
  for (int pass = 0; pass < 2; ++pass) {
    ResidualSums sums = kernels_.residual_sums(x, x, rows_, line);
    sums.crossed = 0;
    refine(line, sums, rows_);
  }
  for (std::size_t row = 0; row < rows_; ++row) x[row] = (x[row] - line.mean) / line.deviation;
  units_[variable] = original_units(line, factor, source[0], 0);
}

// A panel of `left` with one of the candidates.
void Sample::correlate(const Variables& left, std::size_t first_left, std::size_t first_right) {
  const std::size_t height = std::min(kPanel, left.size() - first_left);
  const std::size_t width = std::min(kPanel, candidates_.size() - first_right);
  std::array<const double*, kPanel> lefts{};
  std::array<const double*, kPanel> rights{};
  for (std::size_t a = 0; a < height; ++a) lefts[a] = columns_[left[first_left + a]];
  for (std::size_t b = 0; b < width; ++b) rights[b] = columns_[candidates_[first_right + b]];
  std::vector<double> sums(height * width);
  const std::size_t padded_rows = round_up(rows_, kProductStep);
  for (std::size_t row = 0; row < padded_rows; row += kCheckedRows) {
    checkpoint();
    kernels_.add_cross_products({lefts.data(), height}, {rights.data(), width},
                                {row, std::min(row + kCheckedRows, padded_rows)}, sums.data(),
                                width);
  }
  for (std::size_t a = 0; a < height; ++a) {
    const Variable variable = left[first_left + a];
    for (std::size_t b = 0; b < width; ++b) {
      const double value = sums[a * width + b] / static_cast<double>(rows_);
      correlations_[variable][first_right + b] = value;
      if (slot_[variable] < candidates_.size()) {
        correlations_[candidates_[first_right + b]][slot_[variable]] = value;
      }
    }
  }
}

}  // namespace paralingam::sparse
