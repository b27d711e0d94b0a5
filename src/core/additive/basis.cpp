#include "additive/basis.h"

#include <algorithm>

#include "common/column_facts.h"

namespace paralingam::additive {
namespace {

// A column with less of its deviation left than this adds nothing to a span.
constexpr double kLeastNewShare = 1e-6;
// Outer knots that are closer than this, in deviations, have only rounding between them.
constexpr double kLeastKnotSpan = 1e-12;

// Takes the column to a mean of 0 and a variance of 1, in any units. A constant becomes zeros.
Units standardize(Column& column, std::size_t rows) {
  const ColumnFacts facts = facts_of(column.data(), rows);
  if (facts.is_constant()) {
    std::fill(column.begin(), column.end(), 0);
    return {facts.least, 0};
  }
  const auto n = static_cast<double>(rows);
  const double span = facts.greatest - facts.least;
  double mean = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    mean += column[row] = (column[row] - facts.least) / span;
  }
  mean /= n;
  double squares = 0;
  for (std::size_t row = 0; row < rows; ++row) squares += std::pow(column[row] -= mean, 2);
  const double deviation = std::sqrt(squares / n);
  for (double& value : column) value /= deviation;
  return {facts.least + mean * span, deviation * span};
}

// Appends what `given` and `span` leave of the column, if anything. Returns the share that is.
double extend(std::vector<Column>& span, Column column, const std::vector<Column>& given,
              const Rows& rows) {
  if (standardize(column, rows.count).deviation == 0) return 0;
  ColumnPointers sources = pointers_to(given);
  for (const Column& earlier : span) sources.push_back(earlier.data());
  double share = 1;
  // A second pass mends the rounding of a first that took most of the column.
  for (int pass = 0; pass < 2 && !sources.empty() && (pass == 0 || share < 0.01); ++pass) {
    std::vector<double> weights = rows.products(sources, {column.data()});
    for (double& weight : weights) weight /= -static_cast<double>(rows.count);
    weights.push_back(1);
    sources.push_back(column.data());
    rows.combine(column, sources, weights.data());
    sources.pop_back();
    share *= standardize(column, rows.count).deviation;
    if (share < kLeastNewShare) return 0;
  }
  span.push_back(std::move(column));
  return share;
}

// A natural cubic spline with one inner knot, at `share` of the way from 0 to 1.
double bend(double at, double share) {
  const auto cube = [](double value) { return value > 0 ? value * value * value : 0; };
  const double within = std::min(at, 1.0);
  return cube(within - share) - (1 - share) * (cube(within) + 3 * share * (at - within));
}

void find_cells(Basis& basis, const double* recorded, const Coding& coding, double deviation,
                std::size_t rows) {
  const auto distance = [&](double from, double to) {
    return (coding.on_scale(to, basis.power) - coding.on_scale(from, basis.power)) / deviation;
  };
  const double log_deviation = std::log(deviation);
  Response& response = basis.response;
  response.cells.resize(rows, {0, 0});
  for (std::size_t row = 0; row < rows; ++row) {
    const double value = recorded[row];
    Cell& cell = response.cells[row];
    double log_slope = 0;
    if (value <= coding.lower || value >= coding.upper) {
      (value <= coding.lower ? cell.below : cell.above) = HUGE_VAL;
      response.is_censored = true;
    } else if (coding.borders.empty()) {
      log_slope = coding.log_slope(value, basis.power) - log_deviation;
    } else {
      const auto next =
          std::upper_bound(coding.borders.begin() + 1, coding.borders.end() - 1, value);
      cell = {distance(*(next - 1), value), distance(value, *next)};
      // On a scale that shrinks it, a cell can be lost to rounding.
      log_slope = std::log(std::max(cell.below + cell.above, 1e-300));
    }
    if (basis.kept == nullptr ||
        !std::binary_search(basis.kept->left_out.begin(), basis.kept->left_out.end(), row)) {
      basis.log_jacobian += log_slope;
    }
  }
  if (coding.borders.empty() && !response.is_censored) response.cells = {};
}

}  // namespace

std::vector<Column> spanning_columns(Table covariates, const Rows& rows) {
  std::vector<Column> span;
  for (std::size_t k = 0; k < covariates.columns; ++k) {
    const double* values = covariates.column(k);
    extend(span, rows.column_of([&](std::size_t row) { return values[row]; }), {}, rows);
  }
  return span;
}

KeptRows::KeptRows(const sparse::RowNumbers& left_out, const Rows& all)
    : left_out(left_out), rows(all) {
  for (std::size_t row = 0; row < all.count; ++row) {
    if (!std::binary_search(left_out.begin(), left_out.end(), row)) numbers.push_back(row);
  }
  rows.count = numbers.size();
  rows.effective = sparse::effective_share(all.effective, rows.count, all.count);
}

Basis::Basis(const double* recorded, const Coding& coding, double power, bool can_be_parent,
             const KeptRows* kept, const Setting& setting)
    : power(power), response{coding.measurement}, kept(kept) {
  build(recorded, coding, can_be_parent, setting);
  if (kept != nullptr) kept_response = response.in_rows(kept->numbers, kept->rows);
}

void Basis::build(const double* recorded, const Coding& coding, bool can_be_parent,
                  const Setting& setting) {
  const Rows& rows = setting.rows;
  const auto add = [&](const auto& make) {
    return extend(columns, rows.column_of(make), setting.covariates, rows);
  };
  const auto end_width = [&] {
    if (columns.size() > (widths.empty() ? 0 : widths.back())) widths.push_back(columns.size());
  };
  const auto add_levels = [&] {
    for (std::size_t level = 1; level < response.levels.sizes.size(); ++level) {
      add([&](std::size_t row) { return response.levels.of_row[row] == level; });
    }
    end_width();
  };
  Column& values = response.values;
  values = rows.column_of([&](std::size_t row) {
    return coding.on_scale(std::clamp(recorded[row], coding.lower, coding.upper), power);
  });
  const Units units = standardize(values, rows.count);
  if (coding.measurement != Measurement::kContinuous) {
    response.levels = levels_of(recorded, rows.count);
  }
  if (coding.measurement == Measurement::kNominal) {
    add_levels();
    line_width = responses = columns.size();
    return;
  }
  share = add([&](std::size_t row) { return values[row]; });
  if (share == 0) return;
  line_width = responses = 1;
  end_width();
  if (coding.measurement == Measurement::kOrdered) {
    if (can_be_parent && coding.may_curve) add_levels();
    return;
  }
  find_cells(*this, recorded, coding, units.deviation, rows.count);
  if (can_be_parent && response.is_censored) {
    add([&](std::size_t row) { return recorded[row] <= coding.lower; });
    add([&](std::size_t row) { return recorded[row] >= coding.upper; });
    line_width = columns.size();
    end_width();
  }
  if (!can_be_parent || !coding.may_curve) return;
  const auto knot = [&](std::size_t k) {
    return (coding.on_scale(coding.knots[k], power) - units.mean) / units.deviation;
  };
  const double first = knot(0);
  const double span = knot(1) - first;
  for (std::size_t k = 2; k < coding.knots.size() && span > kLeastKnotSpan; ++k) {
    const double at = (knot(k) - first) / span;
    add([&](std::size_t row) { return bend((values[row] - first) / span, at); });
  }
  end_width();
}

}  // namespace paralingam::additive
