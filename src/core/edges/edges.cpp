#include "edges/edges.h"

#include <algorithm>

#include "edges/adaptive_lasso.h"
#include "edges/dependence.h"

namespace paralingam {
namespace {

struct Findings {
  Equation kept;
  Equation without_one_way_bans;
  Equation dependence;
};

class Estimator {
 public:
  Estimator(const CausalOrder& order, std::size_t rows, const EdgeOptions& options,
            const Kernels& kernels, ThreadPool& pool)
      : order_(order),
        rows_(rows),
        options_(options),
        kernels_(kernels),
        pool_(pool),
        factor_(order, pool) {}

  Findings estimate(Variable target) const {
    Findings findings;
    if (is_given(target)) return findings;
    const bool is_determined = order_.is_determined(target);
    if (order_.share[target] < kNearlyDeterminedShare) {
      findings.dependence = shortest_combination(
          factor_, order_, target, is_determined ? kDeterminedShare : kNearlyDeterminedShare);
    }
    if (options_.method == EdgeMethod::kNone) return findings;
    if (is_determined) {
      findings.kept = findings.dependence;
      return findings;
    }
    const Regression allowed(factor_, order_, target, predictors(target, false));
    findings.kept = options_.method == EdgeMethod::kLeastSquares ? equation_of(allowed)
                                                                 : lasso(allowed, target);
    Positions wider = predictors(target, true);
    if (wider.size() > allowed.predictors().size()) {
      findings.without_one_way_bans = lasso({factor_, order_, target, std::move(wider)}, target);
    }
    return findings;
  }

 private:
  bool is_given(Variable variable) const {
    return variable + options_.given >= order_.order.size();
  }

  Positions predictors(Variable target, bool lift_one_way_bans) const {
    Positions allowed;
    for (const Index position : earlier_positions(order_, target)) {
      const Variable earlier = order_.free[position];
      if (!options_.prior.has(Prior::kForbidden, earlier, target) ||
          (lift_one_way_bans && !is_given(earlier) &&
           !options_.prior.has(Prior::kForbidden, target, earlier))) {
        allowed.push_back(position);
      }
    }
    return allowed;
  }

  Equation lasso(const Regression& regression, Variable target) const {
    std::vector<Index> required;
    for (Index k = 0; k < regression.size(); ++k) {
      const Variable earlier = order_.free[regression.predictors()[k]];
      if (options_.prior.has(Prior::kRequired, earlier, target)) required.push_back(k);
    }
    LassoOptions lasso_options;
    lasso_options.penalty = options_.penalty;
    return adaptive_lasso(regression, required, rows_, lasso_options, kernels_,
                          [this] { pool_.checkpoint(); });
  }

  const CausalOrder& order_;
  std::size_t rows_;
  const EdgeOptions& options_;
  const Kernels& kernels_;
  ThreadPool& pool_;
  Factor factor_;
};

std::vector<Edge> edges_into(Variable target, const Equation& equation, const CausalOrder& order) {
  std::vector<Edge> edges;
  for (std::size_t k = 0; k < equation.parents.size(); ++k) {
    const Variable parent = order.free[equation.parents[k]];
    const double units = order.units[target].deviation / order.units[parent].deviation;
    edges.push_back({parent, target, equation.coefficients[k], equation.coefficients[k] * units});
  }
  std::sort(edges.begin(), edges.end(), [](Edge a, Edge b) { return a.from < b.from; });
  return edges;
}

}  // namespace

Edges estimate_edges(const CausalOrder& order, std::size_t rows, const EdgeOptions& options,
                     const Kernels& kernels, ThreadPool& pool) {
  Edges edges;
  const std::size_t variables = order.order.size();
  edges.unexplained.assign(variables, 1);
  if (options.method == EdgeMethod::kNone &&
      *std::min_element(order.share.begin(), order.share.end()) >= kNearlyDeterminedShare) {
    return edges;
  }

  const Estimator estimator(order, rows, options, kernels, pool);
  std::vector<Findings> findings(variables);
  // Late variables take longest, so they start first.
  pool.run(variables, 1, [&](std::size_t task) {
    const double left = 1 - static_cast<double>(task) / static_cast<double>(variables);
    pool.report(Stage::kEdges, 1 - left * left);
    const Variable target = order.order[variables - 1 - task];
    findings[target] = estimator.estimate(target);
  });

  for (Variable target = 0; target < variables; ++target) {
    const Findings found = std::move(findings[target]);
    for (const Edge edge : edges_into(target, found.kept, order)) edges.kept.push_back(edge);
    for (const Edge edge : edges_into(target, found.without_one_way_bans, order)) {
      if (options.prior.has(Prior::kForbidden, edge.from, target)) edges.banned.push_back(edge);
    }
    for (const Edge edge : edges_into(target, found.dependence, order)) {
      edges.dependences.push_back(edge);
    }
    if (!found.kept.parents.empty()) edges.unexplained[target] = std::sqrt(found.kept.rss);
  }
  return edges;
}

}  // namespace paralingam
