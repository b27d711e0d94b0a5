#include "additive/additive_fit.h"

#include "additive/additive_score.h"
#include "additive/scales.h"
#include "additive/spurious.h"
#include "sparse/priced_score.h"
#include "sparse/starts.h"

namespace paralingam::additive {
namespace {

// The freedom of the shapes gives a false edge more ways to gain by chance.
constexpr double kPriceFactor = 1.2;

// Searches alternate with choices of scales. The first search serves only to choose them, and the
// last is run only if they move again.
struct Round {
  double effort;
  // The share of all the work that is done after it.
  double progress;
};
constexpr std::array<Round, 3> kRounds = {{{0, 0.4}, {0.5, 0.8}, {0, 1}}};

// As for a linear table, from each variable's first column.
sparse::Starts starts_of(const Scales& scales, const Setting& setting,
                         const sparse::Constraints& constraints,
                         const sparse::PilotEstimator& estimate_pilot) {
  const Rows& rows = setting.rows;
  std::vector<const Basis*> bases = scales.bases();
  bases.resize(bases.size() - constraints.given);
  std::vector<double> lines(rows.count * bases.size(), 0);
  for (std::size_t k = 0; k < bases.size(); ++k) {
    if (bases[k]->is_constant()) continue;
    std::copy_n(bases[k]->columns[0].begin(), rows.count, lines.begin() + k * rows.count);
  }
  sparse::Observations observations({lines.data(), rows.count, bases.size()},
                                    std::vector<char>(bases.size(), 0));
  observations.effective_rows = rows.effective;
  observations.experiments = setting.experiments;
  const sparse::Sample sample(observations, constraints, rows.kernels, rows.pool);
  sparse::Starts starts = sparse::find_starts(sample, constraints, estimate_pilot, rows.pool);
  // A level's indicator is no copy of its factor.
  for (std::size_t k = 0; k < bases.size(); ++k) {
    if (bases[k]->responses > 1) starts.is_copy[k] = 0;
  }
  return starts;
}

sparse::ScoredGraph search_design(const Design& design, sparse::SearchProblem problem,
                                  const sparse::Starts& starts) {
  std::vector<AdditiveScore> scores;
  scores.reserve(starts.order.size());
  for (Variable target = 0; target < starts.order.size(); ++target) {
    problem.scores.push_back(&scores.emplace_back(design, target));
  }
  return sparse::search_priced_graph(problem, starts, design.setting().experiments,
                                     design.setting().rows.pool);
}

AdditiveGraph graph_of(const sparse::ScoredGraph& best, const Design& design) {
  const std::size_t given = design.setting().experiments.conditions.size();
  const std::size_t count = best.graph.order.size() - given;
  std::vector<Shapes> shapes(count);
  design.setting().rows.pool.run(count, 1, [&](std::size_t target) {
    shapes[target] = AdditiveFit(design, target, best.graph.parents[target]).equation().shapes;
  });
  AdditiveGraph graph = {{best.graph.order.begin() + given, best.graph.order.end()},
                         {},
                         {},
                         best.score,
                         best.base_price};
  for (Variable target = 0; target < count; ++target) {
    graph.powers.push_back(design.basis(target).power);
    for (std::size_t term = 0; term < shapes[target].size(); ++term) {
      const Variable from = best.graph.parents[target][term];
      const Basis& parent = design.basis(from);
      if (parent.is_constant() || design.is_constant_in_own_rows(target)) continue;
      graph.terms.push_back(
          {from, target, parent.widths[shapes[target][term]] > parent.line_width});
    }
  }
  return graph;
}

// Those that need not pay the whole price.
Variables protected_parents(Variable target, const sparse::Constraints& constraints,
                            const sparse::Experiments& experiments) {
  Variables parents = constraints.required[target];
  if (target < experiments.discounts.size()) {
    for (const sparse::Discount discount : experiments.discounts[target])
      parents.push_back(discount.parent);
  }
  std::sort(parents.begin(), parents.end());
  return parents;
}

}  // namespace

AdditiveGraph fit_additive(const AdditiveProblem& problem, const sparse::Constraints& prior,
                           const sparse::PilotEstimator& estimate_pilot, const Kernels& kernels,
                           ThreadPool& pool) {
  const sparse::Constraints constraints = prior.with_given(problem.experiments.conditions.size());
  const Rows rows = {problem.values.rows, problem.effective_rows, kernels, pool};
  const Setting setting = {
      rows, spanning_columns(problem.covariates, rows),
      std::log(static_cast<double>(rows.effective)) * std::clamp(problem.penalty, 1.0, 1e9),
      problem.experiments};
  Scales scales(problem.values, problem.codings, constraints.is_sink, setting);
  sparse::Starts starts = starts_of(scales, setting, constraints, estimate_pilot);
  sparse::SearchProblem search = {{}, constraints, kPriceFactor * problem.penalty, rows.count};
  const std::size_t first = scales.has_choice() ? 0 : 1;
  for (std::size_t round = first;; ++round) {
    const Design design(scales.bases(), constraints.is_sink, setting, true);
    search.effort = kRounds[round].effort;
    search.progress_from = round == first ? 0 : kRounds[round - 1].progress;
    search.progress_to = scales.has_choice() ? kRounds[round].progress : 1;
    sparse::ScoredGraph best = search_design(design, search, starts);
    starts.pilot = best.graph;
    pool.run(best.graph.order.size(), 1, [&](std::size_t target) {
      drop_spurious(best.graph.parents[target], design, target,
                    protected_parents(target, constraints, problem.experiments), best.price);
    });
    // New scales leave the design without its columns, so the graph is read off first.
    AdditiveGraph graph = graph_of(best, design);
    if (round + 1 == kRounds.size() || (!scales.fit_to(best.graph) && round > 0)) return graph;
  }
}

}  // namespace paralingam::additive
