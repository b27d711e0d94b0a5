#include "sparse/search.h"

#include "sparse/climb.h"
#include "sparse/edge_penalty.h"

namespace paralingam::sparse {
namespace {

constexpr int kMostClimbs = 6;
// A climb is repeated if the graph that it reached has a price that differs by more than this.
constexpr double kPriceTolerance = 0.3;
// Small graphs gain most from further starts, and those cost least there. See effort_of().
constexpr double kSpareEffort = 4e6;
constexpr double kMostShakes = 32;

// Under a shared cause, slides are long and each sweep finds a few more moves, while more is to be
// gained by which of many like variables is the parent. So climbs stop sooner, and exchange
// parents. The price falls once the whole score counts, so a single sweep serves to learn it.
Pace shared_cause_pace(bool is_quick, bool is_learning_price) {
  Pace pace;
  pace.level_sweeps = 0;
  pace.least_sweep_gain = is_quick ? 2 : 0.25;
  if (is_learning_price) pace.most_sweeps = 1;
  pace.exchanges_parents = !is_quick && !is_learning_price;
  return pace;
}

// How many variables can be parents, the given ones too.
double candidates_of(const SearchProblem& problem) {
  const std::vector<char>& is_sink = problem.constraints.is_sink;
  return static_cast<double>(std::count(is_sink.begin(), is_sink.end(), 0));
}

double pairs_of(const SearchProblem& problem) {
  const auto given = static_cast<double>(problem.constraints.given);
  const double candidates = candidates_of(problem) - given;
  return candidates * (static_cast<double>(problem.scores.size()) - given - (candidates + 1) / 2);
}

std::size_t edges_of(const Graph& graph, const Constraints& constraints) {
  std::size_t count = 0;
  for (const Variables& parents : graph.parents) count += constraints.edges_from(parents);
  return count;
}

std::size_t most_effective_rows(const LocalScores& scores) {
  std::size_t most = 0;
  for (const LocalScore* score : scores) most = std::max(most, score->effective_rows());
  return most;
}

template <typename Test>
void erase_if(Variables& variables, const Test& test) {
  variables.erase(std::remove_if(variables.begin(), variables.end(), test), variables.end());
}

// In proportion to the time of a climb near `graph`.
double effort_of(const Graph& graph, const SearchProblem& problem) {
  double squares = 0;
  for (const Variables& parents : graph.parents) squares += std::pow(parents.size() + 1, 2);
  return squares * (candidates_of(problem) + static_cast<double>(problem.rows) / 4);
}

// `order` with a few pairs exchanged from position `first` on, which differ for each `turn`.
Variables shaken(Variables order, std::size_t first, std::size_t turn) {
  constexpr std::size_t kExchanges = 4;
  // Multiples of these two numbers cover the square of pairs evenly.
  constexpr double kSteps[2] = {0.7548776662466927, 0.5698402909980532};
  for (std::size_t k = turn * kExchanges + 1; k <= (turn + 1) * kExchanges; ++k) {
    const auto position = [&](double step) {
      return first + static_cast<std::size_t>(std::fmod(static_cast<double>(k) * step, 1) *
                                              static_cast<double>(order.size() - first));
    };
    std::swap(order[position(kSteps[0])], order[position(kSteps[1])]);
  }
  return order;
}

class Search {
 public:
  Search(const SearchProblem& problem, const Starts& starts, ThreadPool& pool)
      : problem_(problem),
        scores_(problem.scores),
        constraints_(problem.constraints),
        sweep_order_(starts.order),
        is_copy_(starts.is_copy),
        pool_(pool),
        pairs_(pairs_of(problem)),
        penalty_(most_effective_rows(scores_), pairs_, problem.penalty),
        families_(scores_, constraints_, pool) {}

  std::size_t exact_equations(const Graph& graph) const {
    const std::vector<char> is_exact = exactness_in(graph);
    return std::count(is_exact.begin(), is_exact.end(), 1);
  }

  // Starts from as much of `graph` as the prior allows.
  ScoredGraph from(Graph graph, bool is_quick_first) {
    obey_prior(graph);
    std::vector<char> is_determined = is_copy_;
    bar_determined(graph, is_determined);
    const double price = first_price_ ? *first_price_ : guess_price(graph);
    Scoring scoring = {families_, constraints_, pool_, is_determined, price, is_quick_first};
    for (int climbs = 1;; ++climbs) {
      const bool is_rough = problem_.has_shared_cause && is_quick_first && climbs == 2;
      const Pace pace =
          problem_.has_shared_cause ? shared_cause_pace(scoring.is_quick, is_rough) : Pace();
      climb(graph, scoring, pace, sweep_order_, [&](double sweeps) { report(sweeps); });
      ++climbs_done_;
      const bool has_new_determined = bar_determined(graph, is_determined);
      if (!first_price_) learn_penalty(graph);
      const double next = price_in(graph);
      const bool is_settled =
          !scoring.is_quick && !is_rough && std::fabs(next - scoring.price) < kPriceTolerance;
      if (!has_new_determined && (is_settled || climbs >= kMostClimbs)) break;
      scoring.price = next;
      scoring.is_quick = false;
    }
    first_price_ = first_price_.value_or(scoring.price);
    return {graph, score_of(graph, scoring, *first_price_), penalty_.base(), price_in(graph)};
  }

 private:
  // By variable: do its parents determine it?
  std::vector<char> exactness_in(const Graph& graph) const {
    std::vector<char> is_exact(graph.order.size());
    pool_.run(is_exact.size(), 1, [&](std::size_t variable) {
      is_exact[variable] =
          static_cast<char>(families_.fit(variable, graph.parents[variable])->is_exact());
    });
    return is_exact;
  }

  double price_in(const Graph& graph) const {
    return penalty_.price(static_cast<double>(edges_of(graph, constraints_)));
  }

  // Too low a price could fill the graph with chance edges, which would lower it further. So an
  // empty start counts as having an edge for each variable.
  double guess_price(const Graph& start) {
    learn_penalty(start);
    const auto variables = static_cast<double>(sweep_order_.size() - constraints_.given);
    return std::min(penalty_.price(std::min(variables, pairs_ / 4)), price_in(start));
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
    const double left = std::pow(0.4, climbs_done_ + sweeps / (sweeps + 3));
    pool_.report(Stage::kEdges, left * problem_.progress_from + (1 - left) * problem_.progress_to);
  }

  // Takes their children from the variables that their parents determine. Is any of them new?
  bool bar_determined(Graph& graph, std::vector<char>& is_determined) {
    bool has_new = false;
    const std::vector<char> was_exact = exactness_in(graph);
    for (const Variable variable : graph.order) {
      pool_.checkpoint();
      Variables& parents = graph.parents[variable];
      const std::size_t count = parents.size();
      erase_if(parents, [&](Variable parent) {
        return is_determined[parent] &&
               !Constraints::holds(constraints_.required[variable], parent);
      });
      if (is_determined[variable]) continue;
      if (parents.size() == count ? was_exact[variable] != 0
                                  : families_.fit(variable, parents)->is_exact()) {
        is_determined[variable] = 1;
        has_new = true;
      }
    }
    return has_new;
  }

  void learn_penalty(const Graph& graph) {
    std::vector<std::vector<Removal>> removals(graph.order.size());
    pool_.run(removals.size(), 1, [&](std::size_t variable) {
      const std::unique_ptr<FamilyFit> fit = families_.fit(variable, graph.parents[variable]);
      if (!fit->is_exact()) removals[variable] = fit->removals();
    });
    double log_gains = 0;
    double edges = 0;
    for (const Variable variable : sweep_order_) {
      for (const Removal removal : removals[variable]) {
        if (Constraints::holds(constraints_.required[variable], removal.parent)) continue;
        if (constraints_.is_given(removal.parent)) continue;
        log_gains += std::log(std::max(removal.loss, 1.0));
        ++edges;
      }
    }
    penalty_.learn(log_gains, edges);
  }

  // The small-sample factors multiply the graph's own price. Given parents keep the `first_price`.
  double score_of(const Graph& graph, Scoring scoring, double first_price) {
    const std::size_t edges = edges_of(graph, constraints_);
    scoring.price = price_in(graph);
    scoring.is_quick = false;
    ParentSearch search(scoring);
    FamilyCache::LastFits last_fits;
    double score = penalty_.total(edges) - scoring.price * static_cast<double>(graph.edges()) +
                   first_price * static_cast<double>(graph.edges() - edges);
    for (const Variable variable : sweep_order_) {
      pool_.checkpoint();
      score += search.score(families_.find(variable, graph.parents[variable], last_fits));
    }
    return score;
  }

  const SearchProblem& problem_;
  const LocalScores& scores_;
  const Constraints& constraints_;
  const Variables& sweep_order_;
  const std::vector<char>& is_copy_;
  ThreadPool& pool_;
  double pairs_;
  EdgePenalty penalty_;
  FamilyCache families_;
  // Where the first start ended. The penalty is then fixed, so that one score compares all starts.
  std::optional<double> first_price_;
  int climbs_done_ = 0;
};

}  // namespace

ScoredGraph search_graph(const SearchProblem& problem, const Starts& starts, ThreadPool& pool) {
  Search search(problem, starts, pool);
  ScoredGraph best;
  // The likelihood of an exact equation has no bound, so no score makes up for one that the pilot
  // has found. Without a pilot there are too few rows to tell such equations from chance.
  std::size_t least_exact = 0;
  const auto keep = [&](ScoredGraph other) {
    if (!(other.score < best.score - kLeastImprovement)) return;
    if (least_exact == 0 || search.exact_equations(other.graph) >= least_exact) {
      best = std::move(other);
    }
  };
  if (starts.pilot) {
    keep(search.from(*starts.pilot, false));
    least_exact = search.exact_equations(best.graph);
  }
  // In a dense graph, a climb on the quick score is slow and seldom reaches as good an order.
  if (edges_of(best.graph, problem.constraints) <= 6 * problem.scores.size()) {
    keep(search.from({starts.order, problem.constraints.required}, true));
  }
  const double shakes =
      problem.effort * std::min(kMostShakes, kSpareEffort / effort_of(best.graph, problem));
  for (std::size_t turn = 0; turn < static_cast<std::size_t>(shakes); ++turn) {
    const Variables order = shaken(best.graph.order, problem.constraints.given, turn);
    keep(search.from({order, best.graph.parents}, turn % 2 == 1));
  }
  return best;
}

}  // namespace paralingam::sparse
