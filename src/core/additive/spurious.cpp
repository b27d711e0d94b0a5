#include "additive/spurious.h"

#include "additive/additive_score.h"
#include "sparse/constraints.h"

namespace paralingam::additive {
namespace {

// With fewer of the rows than this, a test would miss too much.
constexpr double kLeastShareOfRows = 0.4;

// How many times its price the term gains, in the rows where no other parent is at a limit.
double margin_within_limits(const AdditiveFit& fit, const Shapes& shapes, std::size_t term,
                            double price) {
  const Rows& rows = fit.rows();
  const KeptRows* kept = fit.own().kept;
  std::vector<std::size_t> chosen(rows.count);
  std::iota(chosen.begin(), chosen.end(), 0);
  for (std::size_t other = 0; other < shapes.size(); ++other) {
    const Response& parent = fit.design().basis(fit.parents()[other]).response;
    if (other == term || !parent.is_censored) continue;
    const auto is_out = [&](std::size_t row) {
      return parent.is_at_limit(kept != nullptr ? kept->numbers[row] : row);
    };
    chosen.erase(std::remove_if(chosen.begin(), chosen.end(), is_out), chosen.end());
  }
  const double share = static_cast<double>(chosen.size()) / static_cast<double>(rows.count);
  if (share == 1 || share < kLeastShareOfRows) return HUGE_VAL;

  const Rows fewer = {chosen.size(), chosen.size(), rows.kernels, rows.pool};
  const LinkProblem whole = fit.problem_of(shapes);
  std::vector<Column> columns;
  columns.reserve(whole.columns.size());
  for (const double* column : whole.columns) columns.push_back(fewer.taken(column, chosen));
  const Response response = fit.own().own_response().in_rows(chosen, fewer);
  const LinkFit link = response.fit({fewer, pointers_to(columns), whole.ridge, whole.tolerance});
  return fit.evidence_for(link, response, shapes, term, 0) /
         (share * (price + fit.price_of_term(shapes, term)));
}

// Weights under which the residuals have about one size, and the evidence that those are needed.
std::pair<Column, double> evening_weights(const Column& residuals, const Column& signal,
                                          const Rows& rows) {
  constexpr double kLeastSize = 0.3;
  const Column level = rows.column_of([&](std::size_t row) { return std::tanh(signal[row] / 2); });
  const Column sizes = rows.column_of([&](std::size_t row) { return std::fabs(residuals[row]); });
  const LinkFit line = fit_weighted({rows, {level.data()}, 0, 0}, sizes, rows.ones());
  const double slope = line.coefficients[0] / line.coefficients[1];
  return {rows.column_of([&](std::size_t row) {
            return std::pow(std::max(kLeastSize, 1 + slope * level[row]), -2);
          }),
          line.evidence_for({0})};
}

// The same for each term, once the signal as a whole may bend and the spread may follow it. The
// price rises with the evidence for those, since they mend such an equation only in part.
std::vector<double> margins_beside_misfit(const AdditiveFit& fit, const Shapes& shapes,
                                          double price) {
  const Setting& setting = fit.design().setting();
  const Rows& rows = fit.rows();
  const Response& response = fit.own().own_response();
  std::vector<double> margins(shapes.size(), HUGE_VAL);
  if (response.measurement != Measurement::kContinuous || response.is_censored) return margins;
  LinkProblem problem = fit.problem_of(shapes);
  const std::size_t count = problem.columns.size();
  const LinkFit plain = response.fit(problem);
  Column signal = rows.zeros();
  rows.combine(signal, problem.columns, plain.coefficients.data());
  const Column residuals =
      rows.column_of([&](std::size_t row) { return response.values[row] - signal[row]; });
  const double squares = std::inner_product(signal.begin(), signal.end(), signal.begin(), 0.0);
  if (!(squares > 0)) return margins;
  const double deviation = std::sqrt(squares / static_cast<double>(rows.count));
  for (double& value : signal) value /= deviation;

  const auto [weights, of_spread] = evening_weights(residuals, signal, rows);
  const auto power = [&](int exponent) {
    return rows.column_of([&](std::size_t row) { return std::pow(signal[row], exponent); });
  };
  const Column bends[] = {power(2), power(3)};
  problem.columns.insert(problem.columns.end(), {bends[0].data(), bends[1].data()});
  const LinkFit lenient = fit_weighted(problem, response.values, weights);
  // In the price of the three coefficients that found it.
  const double misfit = (of_spread + lenient.evidence_for({count, count + 1})) * rows.worth() /
                        (3 * setting.column_price);
  if (!(misfit > 1)) return margins;
  for (std::size_t term = 0; term < shapes.size(); ++term) {
    margins[term] = fit.evidence_for(lenient, response, shapes, term, 0) /
                    (price * (1 + std::log(misfit) / 2) + fit.price_of_term(shapes, term));
  }
  return margins;
}

}  // namespace

void drop_spurious(Variables& parents, const Design& design, Variable target,
                   const Variables& required, double price) {
  while (parents.size() > 1 && !design.is_constant_in_own_rows(target)) {
    const AdditiveFit fit(design, target, parents);
    if (fit.is_exact()) return;
    const Shapes shapes = fit.equation().shapes;
    const std::vector<double> margins = margins_beside_misfit(fit, shapes, price);
    std::pair<double, std::size_t> weakest = {1, 0};
    for (std::size_t term = 0; term < parents.size(); ++term) {
      if (sparse::Constraints::holds(required, parents[term])) continue;
      weakest = std::min(
          weakest, {std::min(margins[term], margin_within_limits(fit, shapes, term, price)), term});
    }
    if (weakest.first == 1) return;
    parents.erase(parents.begin() + weakest.second);
  }
}

}  // namespace paralingam::additive
