#include "sparse/climb.h"

namespace paralingam::sparse {
namespace {

// A slide is given up once the score has risen by this much.
constexpr double kMarginInPrices = 5;
constexpr double kLeastMargin = 30;
// Or once it has passed so many without a new best, as it can where all share a hidden cause.
constexpr int kMostIdlePasses = 10;

struct Move {
  // What a move must exceed, until one is found.
  double gain;
  std::size_t position = 0;
  // The families that change.
  std::vector<Family*> families;
};

class Climber {
 public:
  Climber(Graph& graph, const Scoring& scoring, const Pace& pace)
      : scoring_(scoring),
        pace_(pace),
        order_(graph.order, scoring.is_determined),
        families_(order_.size()),
        followers_(order_.size()) {
    scoring.pool.run(order_.size(), 16, [&](std::size_t variable) {
      FamilyCache::LastFits last_fits;
      families_[variable] = &scoring.families.find(variable, graph.parents[variable], last_fits);
    });
  }

  const Variables& parents(Variable variable) const { return families_[variable]->parents; }

  // A move renews only the families that it is likely to change, so each sweep starts with this.
  void renew_families() {
    for (std::size_t position = order_.size(); position-- > 0;) {
      const Variable variable = order_.at(position);
      if (scoring_.is_determined[variable]) order_.place(variable, furthest(variable, 1));
    }
    scoring_.families.plan_anchors(families_);
    in_batches(order_.size(), [&](std::size_t first, std::size_t count) {
      scoring_.pool.run(count, 1, [&](std::size_t k) {
        Family*& family = families_[first + k];
        scoring_.families.anchor_at(*family);
        family = &renewed(*family);
        scoring_.families.anchor_at(*family);
      });
    });
    for (Variables& followers : followers_) followers.clear();
    for (Family* family : families_) follow(*family);
  }

  // Threads look for moves in a batch, against the same graph. Those that found one then look
  // again in turn, mostly at remembered families. So the threads change nothing but the time.
  double sweep(const Variables& sweep_order, double least_gain,
               const std::function<void(double)>& report) {
    double gain = 0;
    std::vector<char> would_move(sweep_order.size());
    in_batches(sweep_order.size(), [&](std::size_t first, std::size_t count) {
      report(static_cast<double>(first) / static_cast<double>(sweep_order.size()));
      scoring_.pool.run(count, 1, [&](std::size_t k) {
        would_move[first + k] =
            static_cast<char>(!best_move(sweep_order[first + k], least_gain).families.empty());
      });
      for (std::size_t k = first; k < first + count; ++k) {
        if (would_move[k]) gain += make(sweep_order[k], best_move(sweep_order[k], least_gain));
      }
    });
    return gain;
  }

 private:
  template <typename Work>
  void in_batches(std::size_t count, const Work& work) {
    const std::size_t size = std::clamp<std::size_t>(count / 16, 8, 256);
    for (std::size_t first = 0; first < count; first += size) {
      work(first, std::min(size, count - first));
      scoring_.families.forget(families_);
    }
  }

  Family& renewed(Family& start) const {
    ParentSearch search(scoring_);
    const Predecessors predecessors = {order_, order_.position(start.target)};
    Family& improved = search.improve(start, predecessors);
    Family& family = pace_.exchanges_parents ? search.exchange(improved, predecessors) : improved;
    // While the threads are at hand, since follow() needs these.
    if (can_move(family.target)) search.for_each_wanted(family, [](Variable) {});
    return family;
  }

  bool can_move(Variable variable) const {
    const Constraints& constraints = scoring_.constraints;
    return !constraints.is_sink[variable] && !constraints.is_exogenous[variable] &&
           !constraints.is_given(variable) && !scoring_.is_determined[variable];
  }

  void follow(Family& family) {
    if (scoring_.constraints.is_sink[family.target]) return;
    for (const Variable parent : family.parents) followers_[parent].push_back(family.target);
    if (!can_move(family.target)) return;
    ParentSearch(scoring_).for_each_wanted(
        family, [&](Variable wanted) { followers_[wanted].push_back(family.target); });
  }

  // The last position that the prior lets it reach, going by `step`.
  std::size_t furthest(Variable variable, std::ptrdiff_t step) const {
    const std::size_t end = step > 0 ? order_.size() - 1 : scoring_.constraints.given;
    if (scoring_.constraints.precedences.empty()) return end;
    std::size_t position = order_.position(variable);
    for (; position != end; position += step) {
      const Variable other = order_.at(position + step);
      if (step > 0 ? scoring_.constraints.must_precede(variable, other)
                   : scoring_.constraints.must_precede(other, variable)) {
        break;
      }
    }
    return position;
  }

  Move best_move(Variable variable, double least_gain) const {
    Move best = {least_gain, 0, {}};
    if (!can_move(variable)) return best;
    slide(variable, -1, best);
    slide(variable, 1, best);
    return best;
  }

  // Passing another variable offers one of the two a new parent, and withdraws one from the other.
  // Nothing changes unless that was a parent or is wanted, so only such variables are visited.
  void slide(Variable variable, std::ptrdiff_t step, Move& best) const {
    ParentSearch search(scoring_);
    const std::size_t end = furthest(variable, step);
    Family* own = families_[variable];
    const double own_start = search.score(*own);
    double others_gain = 0;
    std::vector<Family*> changed;
    std::size_t position = order_.position(variable);
    for (int idle = 0; idle < kMostIdlePasses; ++idle) {
      std::size_t next = end + step;
      const auto consider = [&](Variable other) {
        const std::size_t at = order_.position(other);
        // As differences, so that one before the first position can be an end.
        if ((at - position) * step - 1 < (next - position) * step - 1) next = at;
      };
      for (const Variable follower : followers_[variable]) consider(follower);
      if (step > 0) search.for_each_wanted(*own, consider);
      if (step < 0) std::for_each(own->parents.begin(), own->parents.end(), consider);
      if (next == end + step) return;

      position = next;
      Family& other = *families_[order_.at(position)];
      Family& passed = step > 0 ? withdrawn(search, other, variable, position)
                                : offered(search, other, variable, position);
      own = step > 0 ? &offered(search, *own, other.target, position)
                     : &withdrawn(search, *own, other.target, position);
      if (&passed != &other) {
        others_gain += search.score(other) - search.score(passed);
        changed.push_back(&passed);
      }
      const double gain = others_gain + own_start - search.score(*own);
      const bool is_change = own != families_[variable] || !changed.empty();
      if (is_change && gain > best.gain + kLeastImprovement) {
        best = {gain, position, changed};
        best.families.push_back(own);
        idle = 0;
      }
      if (gain < -std::max(kLeastMargin, kMarginInPrices * scoring_.price)) return;
    }
  }

  Family& withdrawn(ParentSearch& search, Family& family, Variable parent,
                    std::size_t limit) const {
    if (!Constraints::holds(family.parents, parent)) return family;
    return search.improve(search.without(family, parent), {order_, limit, kNoVariable, parent});
  }

  Family& offered(ParentSearch& search, Family& family, Variable parent, std::size_t limit) const {
    if (!search.wants(family, parent)) return family;
    return search.improve(family, {order_, limit, parent});
  }

  double make(Variable variable, const Move& move) {
    if (move.families.empty()) return 0;
    order_.place(variable, move.position);
    for (Family* family : move.families) {
      families_[family->target] = family;
      follow(*family);
    }
    return move.gain;
  }

  const Scoring& scoring_;
  const Pace& pace_;
  Ordering order_;
  std::vector<Family*> families_;
  // By variable: those that have had it as a parent or wanted it, since the sweep began.
  std::vector<Variables> followers_;
};

}  // namespace

void climb(Graph& graph, const Scoring& scoring, const Pace& pace, const Variables& sweep_order,
           const std::function<void(double)>& report) {
  scoring.families.need_offers_from(kTriedShare * scoring.price);
  Climber climber(graph, scoring, pace);
  int idle = 0;
  for (int sweeps = 0; sweeps < pace.most_sweeps; ++sweeps) {
    climber.renew_families();
    const double least_gain = idle > 0 ? -2 * kLeastImprovement : 0;
    const double gain =
        climber.sweep(sweep_order, least_gain, [&](double share) { report(sweeps + share); });
    idle = gain > pace.least_sweep_gain * static_cast<double>(sweep_order.size()) ? 0 : idle + 1;
    if (idle > (scoring.is_quick ? pace.level_sweeps : 0)) break;
  }
  if (pace.exchanges_parents) climber.renew_families();
  for (Variable variable = 0; variable < graph.order.size(); ++variable) {
    graph.parents[variable] = climber.parents(variable);
  }
}

}  // namespace paralingam::sparse
