#include "sparse/search.h"

#include "sparse/starts.h"

namespace paralingam::sparse {
namespace {

constexpr int kMostClimbs = 6;
// A climb is repeated if the graph that it reached has a price that differs by more than this.
constexpr double kPriceTolerance = 0.3;
// Small graphs gain most from further starts, and those cost least there. See effort_of().
constexpr double kSpareEffort = 4e6;
constexpr double kMostShakes = 32;

double pairs_of(const Sample& sample) {
  const auto candidates = static_cast<double>(sample.candidates().size());
  return candidates * (static_cast<double>(sample.variables()) - (candidates + 1) / 2);
}

template <typename Test>
void erase_if(Variables& variables, const Test& test) {
  variables.erase(std::remove_if(variables.begin(), variables.end(), test), variables.end());
}

// In proportion to the time of a climb near `graph`.
double effort_of(const Graph& graph, const Sample& sample) {
  double squares = 0;
  for (const Variables& parents : graph.parents) squares += std::pow(parents.size() + 1, 2);
  return squares *
         (static_cast<double>(sample.candidates().size()) + static_cast<double>(sample.rows()) / 4);
}

std::size_t exact_equations(const Graph& graph, const Sample& sample) {
  return std::count_if(graph.order.begin(), graph.order.end(), [&](Variable variable) {
    sample.checkpoint();
    return LeastSquares(sample, variable, graph.parents[variable]).variance() <= kLeastVariance;
  });
}

class Search {
 public:
  Search(const Sample& sample, const Constraints& constraints, double penalty, ThreadPool& pool)
      : sample_(sample),
        constraints_(constraints),
        pool_(pool),
        tariff_(sample.effective_rows(), pairs_of(sample), penalty),
        families_(sample, constraints),
        turns_(by_connection(sample, pool)),
        is_copy_(sample.variables(), false) {
    pool.run(is_copy_.size(), 16, [&](std::size_t variable) { mark_if_copy(variable); });
  }

  const Variables& turns() const { return turns_; }

  // Starts from as much of `graph` as the prior allows.
  ScoredGraph from(Graph graph, bool is_gaussian_first) {
    obey_prior(graph);
    std::vector<char> is_derived = is_copy_;
    bar_derived(graph, is_derived);
    const double price = first_price_ ? *first_price_ : guess_price(graph);
    Rules rules = {families_, constraints_, tariff_, pool_, is_derived, price, is_gaussian_first};
    for (int climbs = 1;; ++climbs) {
      climb(graph, rules, turns_, [&](double sweeps) { report(sweeps); });
      ++climbs_done_;
      const bool has_new_derived = bar_derived(graph, is_derived);
      if (!first_price_) learn_tariff(graph);
      const double next = tariff_.price(static_cast<double>(graph.edges()));
      const bool is_settled = !rules.is_gaussian && std::fabs(next - rules.price) < kPriceTolerance;
      if (!has_new_derived && (is_settled || climbs >= kMostClimbs)) break;
      rules.price = next;
      rules.is_gaussian = false;
    }
    first_price_ = first_price_.value_or(rules.price);
    return {graph, score_of(graph, rules), tariff_.base()};
  }

 private:
  // Too low a price could fill the graph with chance edges, which would lower it further. So an
  // empty start counts as having an edge for each variable.
  double guess_price(const Graph& start) {
    learn_tariff(start);
    const double usual = std::min(static_cast<double>(turns_.size()), pairs_of(sample_) / 4);
    return tariff_.price(std::max(usual, static_cast<double>(start.edges())));
  }

  void obey_prior(Graph& graph) const {
    graph.order = constraints_.nearest_order(graph.order);
    std::vector<char> is_later(graph.order.size(), true);
    for (const Variable variable : graph.order) {
      Variables& parents = graph.parents[variable];
      const Variables& required = constraints_.required[variable];
      erase_if(parents, [&](Variable parent) {
        return is_later[parent] || is_copy_[parent] || !constraints_.allows(parent, variable) ||
               Constraints::holds(required, parent);
      });
      parents.insert(parents.end(), required.begin(), required.end());
      std::sort(parents.begin(), parents.end());
      is_later[variable] = 0;
    }
  }

  // How many sweeps are to come is not known, so each takes a share of what is left.
  void report(double sweeps) {
    pool_.report(Stage::kEdges, 1 - std::pow(0.4, climbs_done_ + sweeps / (sweeps + 3)));
  }

  // Of two columns that are the same but for their units, the later is derived from the earlier.
  void mark_if_copy(Variable variable) {
    for (const Variable earlier : sample_.candidates()) {
      if (earlier >= variable) return;
      const double correlation = sample_.correlation(variable, earlier);
      if (1 - correlation * correlation < kLeastVariance &&
          constraints_.allows(earlier, variable) && !constraints_.must_precede(variable, earlier)) {
        is_copy_[variable] = 1;
      }
    }
  }

  // Takes their children from the variables that their parents determine. Is any of them new?
  bool bar_derived(Graph& graph, std::vector<char>& is_derived) {
    bool has_new = false;
    for (const Variable variable : graph.order) {
      pool_.checkpoint();
      Variables& parents = graph.parents[variable];
      erase_if(parents, [&](Variable parent) {
        return is_derived[parent] && !Constraints::holds(constraints_.required[variable], parent);
      });
      if (is_derived[variable]) continue;
      if (LeastSquares(sample_, variable, parents).variance() <= kLeastVariance) {
        is_derived[variable] = 1;
        has_new = true;
      }
    }
    return has_new;
  }

  void learn_tariff(const Graph& graph) {
    double log_gains = 0;
    double edges = 0;
    for (const Variable variable : turns_) {
      pool_.checkpoint();
      const Variables& parents = graph.parents[variable];
      const LeastSquares regression(sample_, variable, parents);
      if (regression.variance() <= kLeastVariance) continue;
      const std::vector<double> rises = regression.rises();
      for (std::size_t k = 0; k < parents.size(); ++k) {
        if (Constraints::holds(constraints_.required[variable], parents[k])) continue;
        log_gains += std::log(std::max(regression.loss(rises[k]), 1.0));
        ++edges;
      }
    }
    tariff_.learn(log_gains, edges);
  }

  // The surcharges are at the graph's own price.
  double score_of(const Graph& graph, Rules rules) {
    const auto edges = static_cast<double>(graph.edges());
    rules.price = tariff_.price(edges);
    rules.is_gaussian = false;
    ParentSearch search(rules);
    Families::Scratch scratch;
    double score = tariff_.total(graph.edges()) - rules.price * edges;
    for (const Variable variable : turns_) {
      pool_.checkpoint();
      score += search.score(families_.find(variable, graph.parents[variable], scratch));
    }
    return score;
  }

  const Sample& sample_;
  const Constraints& constraints_;
  ThreadPool& pool_;
  Tariff tariff_;
  Families families_;
  Variables turns_;
  std::vector<char> is_copy_;
  // Where the first start ended. The tariff is then fixed, so that one score compares all starts.
  std::optional<double> first_price_;
  int climbs_done_ = 0;
};

}  // namespace

ScoredGraph search_graph(const Sample& sample, const Constraints& constraints, double penalty,
                         ThreadPool& pool) {
  Search search(sample, constraints, penalty, pool);
  ScoredGraph best;
  // The likelihood of an exact equation has no bound, so no score makes up for one that the direct
  // start has found. Without that start there are too few rows to tell such equations from chance.
  std::size_t least_exact = 0;
  const auto keep = [&](ScoredGraph other) {
    if (!(other.score < best.score - kLeastImprovement)) return;
    if (least_exact == 0 || exact_equations(other.graph, sample) >= least_exact) {
      best = std::move(other);
    }
  };
  if (sample.effective_rows() > 2 * sample.candidates().size()) {
    keep(search.from(direct_graph(sample, constraints, search.turns(), pool), false));
    least_exact = exact_equations(best.graph, sample);
  }
  // In a dense graph, a Gaussian climb is slow and seldom reaches as good an order.
  if (best.graph.edges() <= 6 * sample.variables()) {
    keep(search.from({search.turns(), constraints.required}, true));
  }
  const double shakes = std::min(kMostShakes, kSpareEffort / effort_of(best.graph, sample));
  for (std::size_t turn = 0; turn < static_cast<std::size_t>(shakes); ++turn) {
    keep(search.from({shaken(best.graph.order, turn), best.graph.parents}, turn % 2 == 1));
  }
  return best;
}

}  // namespace paralingam::sparse
