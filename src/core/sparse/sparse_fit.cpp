#include "sparse/sparse_fit.h"

#include "sparse/priced_score.h"
#include "sparse/score_factory.h"
#include "sparse/starts.h"

namespace paralingam::sparse {
namespace {

std::vector<Edge> edges_of(const FittedEquation& equation, Variable target,
                           const Variables& parents, const Sample& sample) {
  std::vector<Edge> edges;
  for (std::size_t k = 0; k < equation.coefficients.size(); ++k) {
    const OwnRows* own = sample.own_rows(target);
    if (sample.is_constant(parents[k])) continue;
    if (own != nullptr && own->factor(sample.slot(parents[k])) == 0) continue;
    const double coefficient = equation.coefficients[k];
    edges.push_back({parents[k], target, coefficient,
                     coefficient * (equation.unit / sample.units()[parents[k]].deviation)});
  }
  return edges;
}

}  // namespace

SparseFit fit_sparse(const Observations& observations, const Constraints& prior, double penalty,
                     const PilotEstimator& estimate_pilot, const Kernels& kernels,
                     ThreadPool& pool) {
  const Stopwatch stopwatch;
  const Constraints constraints = prior.with_given(observations.experiments.conditions.size());
  Sample sample(observations, constraints, kernels, pool);
  const Starts starts = find_starts(sample, constraints, estimate_pilot, pool);
  sample.leave_out_perturbed_rows();
  std::vector<std::unique_ptr<EquationScore>> scores(sample.variables());
  SearchProblem problem = {LocalScores(scores.size()), constraints, penalty, sample.rows()};
  problem.has_shared_cause = has_shared_cause(sample, constraints, pool);
  for (Variable target = 0; target < scores.size(); ++target) {
    scores[target] = make_score(sample, target);
    problem.scores[target] = scores[target].get();
  }
  const ScoredGraph best = search_priced_graph(problem, starts, observations.experiments, pool);
  const std::size_t count = observations.values.columns;
  SparseFit fit = {{best.graph.order.begin() + constraints.given, best.graph.order.end()},
                   {},
                   {sample.units().begin(), sample.units().begin() + count},
                   std::vector<Noise>(count),
                   best.score,
                   best.base_price,
                   stopwatch.seconds()};
  std::vector<std::vector<Edge>> edges(count);
  pool.run(count, 1, [&](std::size_t target) {
    const Variables& parents = best.graph.parents[target];
    const FittedEquation equation = scores[target]->estimate(parents);
    fit.noises[target] = equation.noise;
    edges[target] = edges_of(equation, target, parents, sample);
  });
  for (const std::vector<Edge>& into : edges) {
    fit.edges.insert(fit.edges.end(), into.begin(), into.end());
  }
  fit.edge_seconds = stopwatch.seconds() - fit.search_seconds;
  return fit;
}

}  // namespace paralingam::sparse
