#include "edges/edges.h"

#include <algorithm>
#include <atomic>

#include "edges/adaptive_lasso.h"
#include "edges/dependence.h"

namespace paralingam {
namespace {

struct Findings {
  Equation kept;
  Equation without_one_way_bans;
  Equation dependence;
};

// One for each thread.
class Estimator {
 public:
  Estimator(const CausalOrder& order, const Factor& factor, std::size_t rows,
            const EdgeOptions& options, const Kernels& kernels)
      : order_(order),
        factor_(factor),
        options_(options),
        lasso_(rows, {options.penalty}, kernels) {}

  Findings estimate(Variable target) {
    Findings findings;
    if (is_given(target)) return findings;
    const bool is_determined = order_.is_determined(target);
    if (is_determined || order_.share[target] < kNearlyDeterminedShare) {
      const double share =
          is_determined ? order_.units[target].least_share() : kNearlyDeterminedShare;
      findings.dependence =
          without_rounding(shortest_combination(factor_, order_, target, share), target);
    }
    if (options_.method == EdgeMethod::kNone) return findings;
    if (is_determined) {
      findings.kept = findings.dependence;
      return findings;
    }
    const Regression allowed(factor_, order_, target, predictors(target, false));
    findings.kept = options_.method == EdgeMethod::kLeastSquares
                        ? without_rounding(equation_of(allowed), target)
                        : lasso(allowed, target);
    if (allowed.size() == allowed.target_position()) return findings;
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
    Positions allowed = earlier_positions(order_, target);
    if (options_.prior.empty()) return allowed;
    const auto is_banned = [&](Index position) {
      const Variable earlier = order_.free[position];
      return options_.prior.has(Prior::kForbidden, earlier, target) &&
             (!lift_one_way_bans || is_given(earlier) ||
              options_.prior.has(Prior::kForbidden, target, earlier));
    };
    allowed.erase(std::remove_if(allowed.begin(), allowed.end(), is_banned), allowed.end());
    return allowed;
  }

  Equation lasso(const Regression& regression, Variable target) {
    std::vector<Index> required;
    for (Index k = 0; k < regression.size(); ++k) {
      if (is_required(regression.predictors()[k], target)) required.push_back(k);
    }
    return without_rounding(lasso_.fit(regression, required), target);
  }

  bool is_required(Index position, Variable target) const {
    return options_.prior.has(Prior::kRequired, order_.free[position], target);
  }

  // Drops the terms whose whole deviation is within the tolerance, and fits the rest again.
  Equation without_rounding(Equation equation, Variable target) const {
    const double tolerance = order_.units[target].tolerance;
    while (tolerance > 0) {
      Positions kept;
      for (std::size_t k = 0; k < equation.parents.size(); ++k) {
        const Index parent = equation.parents[k];
        if (std::fabs(equation.coefficients[k]) > tolerance || is_required(parent, target)) {
          kept.push_back(parent);
        }
      }
      if (kept.size() == equation.parents.size()) break;
      std::sort(kept.begin(), kept.end());
      equation = equation_of({factor_, order_, target, std::move(kept)});
    }
    return equation;
  }

  const CausalOrder& order_;
  const Factor& factor_;
  const EdgeOptions& options_;
  AdaptiveLasso lasso_;
};

void add_edges_into(Variable target, const Equation& equation, const CausalOrder& order,
                    std::vector<Edge>& edges) {
  for (std::size_t k = 0; k < equation.parents.size(); ++k) {
    const Variable parent = order.free[equation.parents[k]];
    const double units = order.units[target].deviation / order.units[parent].deviation;
    edges.push_back({parent, target, equation.coefficients[k], equation.coefficients[k] * units});
  }
  std::sort(edges.end() - equation.parents.size(), edges.end(),
            [](const Edge& a, const Edge& b) { return a.from < b.from; });
}

std::vector<Findings> estimate_each(const CausalOrder& order, std::size_t rows,
                                    const EdgeOptions& options, const Kernels& kernels,
                                    ThreadPool& pool) {
  const Factor factor(order, kernels, pool);
  const std::size_t variables = order.order.size();
  std::vector<Findings> findings(variables);
  std::atomic<std::size_t> next_task{0};
  pool.run(pool.threads(), 1, [&](std::size_t /*thread*/) {
    Estimator estimator(order, factor, rows, options, kernels);
    // Late variables take longest, so they start first.
    for (std::size_t task = next_task++; task < variables; task = next_task++) {
      const double left = 1 - static_cast<double>(task) / static_cast<double>(variables);
      pool.report(Stage::kEdges, 1 - left * left);
      const Variable target = order.order[variables - 1 - task];
      findings[target] = estimator.estimate(target);
    }
  });
  return findings;
}

}  // namespace

Edges estimate_edges(const CausalOrder& order, std::size_t rows, const EdgeOptions& options,
                     const Kernels& kernels, ThreadPool& pool) {
  Edges edges;
  const std::size_t variables = order.order.size();
  edges.unexplained.assign(variables, 1);
  if (options.method == EdgeMethod::kNone && order.free.size() == variables &&
      *std::min_element(order.share.begin(), order.share.end()) >= kNearlyDeterminedShare) {
    return edges;
  }

  std::vector<Findings> findings = estimate_each(order, rows, options, kernels, pool);
  std::size_t kept = 0;
  for (const Findings& found : findings) kept += found.kept.parents.size();
  edges.kept.reserve(kept);
  for (Variable target = 0; target < variables; ++target) {
    const Findings found = std::move(findings[target]);
    add_edges_into(target, found.kept, order, edges.kept);
    std::vector<Edge> without_bans;
    add_edges_into(target, found.without_one_way_bans, order, without_bans);
    for (const Edge edge : without_bans) {
      if (options.prior.has(Prior::kForbidden, edge.from, target)) edges.banned.push_back(edge);
    }
    add_edges_into(target, found.dependence, order, edges.dependences);
    if (!found.kept.parents.empty()) edges.unexplained[target] = std::sqrt(found.kept.rss);
  }
  return edges;
}

}  // namespace paralingam
