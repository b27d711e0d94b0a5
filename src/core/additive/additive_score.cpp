#include "additive/additive_score.h"

namespace paralingam::additive {
namespace {

// Keeps the coefficients finite under separation, and moves no others much.
constexpr double kSearchRidge = 0.01;
constexpr double kSearchTolerance = 1e-3;

// Evidence well under `doubt` counts for little, so that chance does not decide between graphs.
double beyond_doubt(double evidence, double doubt) {
  return evidence > 0 ? evidence * evidence / (evidence + doubt) : 0;
}

// For the two moments of the negentropy, and for all that a kernel estimate adds to them.
constexpr double kDoubtOfMoments = 4;
constexpr double kDoubtOfKernel = 40;
// Residuals that are this much smaller without the outliers have no shape but rounding.
constexpr double kLeastOrdinaryShare = 1e-4;

// The kernel estimate follows any shape, but near the Gaussian two moments are far steadier. They
// overstate long tails, so they count for no more than it does.
double shape_evidence(const NoiseShape& shape, const Residuals& residuals, const Kernels& kernels) {
  const auto effective = static_cast<double>(residuals.effective);
  const double worth = effective / static_cast<double>(residuals.count);
  const double by_kernel = 2 * worth * (shape.estimated() - shape.gaussian());
  double by_moments = by_kernel;
  if (residuals.cells.empty()) {
    const Moments moments = kernels.exact_moments(residuals.values, residuals.values,
                                                  residuals.count, {0, 0, residuals.deviation});
    by_moments = std::min(by_kernel, 2 * effective * negentropy(moments));
  }
  const double steady = beyond_doubt(by_moments, kDoubtOfMoments);
  return steady + beyond_doubt(by_kernel - steady, kDoubtOfKernel);
}

}  // namespace

AdditiveFit::Equation AdditiveFit::equation() const {
  const Basis& own = design_.basis(target_);
  const Response& response = own.own_response();
  const bool is_continuous = response.measurement == Measurement::kContinuous;
  Shapes shapes = terms_.shapes();
  if (design_.is_constant_in_own_rows(target_)) return {shapes, 0};
  if (is_exact()) {
    const double jacobian = 2 * rows().worth() * own.log_jacobian;
    return {shapes, is_continuous ? terms_.misfit() - jacobian : terms_.price_of(shapes)};
  }
  if (is_continuous && !response.is_censored) {
    Column residual = terms_.residual();
    for (double& value : residual) value *= own.share;
    const double deviation = own.share * terms_.deviation();
    return {shapes, noise_misfit(residual, deviation) + terms_.price_of(shapes)};
  }
  LinkProblem first = problem_of(shapes);
  LinkFit fit = response.fit(first);
  const Shapes fewer = narrowed(shapes, fit);
  const LinkProblem problem = fewer == shapes ? std::move(first) : problem_of(fewer);
  if (fewer != shapes) fit = response.fit(problem);
  const double misfit = is_continuous
                            ? noise_misfit(censored_residuals(problem, response.values, fit),
                                           1 / fit.coefficients.back())
                            : fit.deviance * rows().worth();
  return {fewer, misfit + terms_.price_of(fewer)};
}

const double* AdditiveFit::in_own_rows(const Column& column) const {
  if (own().kept == nullptr) return column.data();
  Column& taken = taken_[&column];
  if (taken.empty()) taken = rows().taken(column.data(), own().kept->numbers);
  return taken.data();
}

LinkProblem AdditiveFit::problem_of(const Shapes& shapes) const {
  ColumnPointers columns;
  for (std::size_t term = 0; term < shapes.size(); ++term) {
    for (std::size_t k = 0; k < terms_.width_of(term, shapes[term]); ++k) {
      columns.push_back(in_own_rows(design_.basis(parents_[term]).columns[k]));
    }
  }
  for (const Column& covariate : design_.setting().covariates) {
    columns.push_back(in_own_rows(covariate));
  }
  return {rows(), columns, kSearchRidge, kSearchTolerance};
}

double AdditiveFit::evidence_for(const LinkFit& fit, const Response& response, const Shapes& shapes,
                                 std::size_t term, std::size_t first) const {
  std::size_t start = 0;
  for (std::size_t k = 0; k < term; ++k) start += terms_.width_of(k, shapes[k]);
  std::vector<std::size_t> places;
  for (std::size_t signal = 0; signal < response.signals(); ++signal) {
    const std::size_t stride = fit.coefficients.size() / response.signals() - 1;
    for (std::size_t k = first; k < terms_.width_of(term, shapes[term]); ++k) {
      places.push_back(signal * stride + start + k);
    }
  }
  return fit.evidence_for(places) * rows().worth();
}

// Least squares bends a term to follow the link, which this equation has no need of.
Shapes AdditiveFit::narrowed(const Shapes& shapes, const LinkFit& fit) const {
  Shapes best = shapes;
  for (std::size_t term = 0; term < shapes.size(); ++term) {
    double best_gain = 0;
    Shapes tried = shapes;
    for (tried[term] = 0; tried[term] < shapes[term]; ++tried[term]) {
      const double gain =
          terms_.price_of(shapes) - terms_.price_of(tried) -
          evidence_for(fit, own().own_response(), shapes, term, terms_.width_of(term, tried[term]));
      if (gain > best_gain) {
        best_gain = gain;
        best[term] = tried[term];
      }
    }
  }
  return best;
}

double AdditiveFit::noise_misfit(const Column& residual, double deviation) const {
  const Response& response = own().own_response();
  const Residuals all = {residual.data(), rows().count, response.cells, deviation,
                         rows().effective};
  const NoiseShape shape(all);
  const double as_gaussian = -2 * rows().worth() * (shape.gaussian() + own().log_jacobian);
  const std::vector<char>& is_outlying = design_.setting().experiments.is_outlying;
  if (is_outlying.empty()) return as_gaussian - shape_evidence(shape, all, rows().kernels);

  Column values = rows().zeros();
  std::vector<Cell> cells;
  std::size_t count = 0;
  for (std::size_t row = 0; row < rows().count; ++row) {
    if (is_outlying[own().kept != nullptr ? own().kept->numbers[row] : row] != 0) continue;
    values[count++] = residual[row];
    if (!response.cells.empty()) cells.push_back(response.cells[row]);
  }
  if (count < sparse::kLeastShapeRows) return as_gaussian;
  const double spread =
      response.is_censored ? deviation : sparse::centered_deviation(values.data(), count);
  if (spread < kLeastOrdinaryShare * deviation) return as_gaussian;
  const Residuals ordinary = {values.data(), count, cells, spread,
                              sparse::effective_share(rows().effective, count, rows().count)};
  return as_gaussian - shape_evidence(NoiseShape(ordinary), ordinary, rows().kernels);
}

}  // namespace paralingam::additive
