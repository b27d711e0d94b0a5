#include "order/multiples.h"

#include <algorithm>
#include <numeric>

namespace paralingam {
namespace {

// Further from its head, a follower would widen the set's bounds by more than it saves in tests.
constexpr double kFurthestFollower = 1e-7;
// Two followers are at most twice as far apart as the further is from the head. So if the head
// leaves each under half of what determines it, every pair in the set has I = 0.
constexpr double kMostFollowerHeadroom = 0.45;
// What rounding in later regressions can add to a distance.
constexpr double kDistanceRounding = 1e-13;
// Multiples agree in their fifth powers to within this factor.
constexpr double kLikeShape = 1 + 1e-3;
// A variable that looked like a multiple and was none is left alone for so many roots.
constexpr std::size_t kRootsBetweenTries = 32;
constexpr std::size_t kMostSetsOfLookalikes = 3;
// More than the error of any summary's moments.
constexpr double kSummarySlack = 1e-3;
// Each of I's four negentropies has a slope under 70 in its moments, and a bend under 175. The
// moments bend by under 1.4, and standardising a residual by under 10, both over its variance.
constexpr double kMostBend = 4 * (175 + 70 * 11.4);

}  // namespace

Multiples::Multiples(Residuals& residuals)
    : residuals_(residuals),
      heads_(residuals.units().size()),
      sets_(heads_.size()),
      gaps_(heads_.size()),
      next_tries_(heads_.size()) {
  std::iota(heads_.begin(), heads_.end(), 0);
}

Variables Multiples::members(Variable head) const {
  Variables all = sets_[head].followers;
  all.push_back(head);
  return all;
}

void Multiples::regroup(const Variables& remaining) {
  ++calls_;
  release_strays(remaining);
  for (Variables& heads : find_lookalikes(remaining)) {
    for (std::size_t set = 0; set < kMostSetsOfLookalikes && heads.size() > 1; ++set) {
      heads = join_closest(heads);
      for (const Variable refused : heads) next_tries_[refused] = calls_ + kRootsBetweenTries;
    }
  }
  for (const Variable variable : remaining) {
    if (heads_[variable] == variable) describe(variable);
  }
}

void Multiples::release_strays(const Variables& remaining) {
  for (const Variable variable : remaining) sets_[variable].followers.clear();
  for (const Variable variable : remaining) {
    const Variable head = heads_[variable];
    if (head == variable) continue;
    if (distance(variable) <= kFurthestFollower &&
        std::binary_search(remaining.begin(), remaining.end(), head)) {
      sets_[head].followers.push_back(variable);
    } else {
      heads_[variable] = variable;
    }
  }
}

// Multiples have one shape, so sorting by it brings them together without a look at every pair.
std::vector<Variables> Multiples::find_lookalikes(const Variables& remaining) {
  const std::vector<ColumnSummary>& summaries = residuals_.backend().summaries();
  const Correlations correlation = residuals_.backend().correlations();
  by_shape_.clear();
  for (const Variable variable : remaining) {
    if (heads_[variable] == variable && next_tries_[variable] <= calls_) {
      by_shape_.emplace_back(summaries[variable].fifth_power, variable);
    }
  }
  std::sort(by_shape_.begin(), by_shape_.end());
  std::vector<Variables> runs;
  for (std::size_t k = 1; k < by_shape_.size(); ++k) {
    const auto [last_shape, last] = by_shape_[k - 1];
    const auto [shape, variable] = by_shape_[k];
    if (shape > kLikeShape * last_shape ||
        residual_deviation(correlation(last, variable)).least > 0) {
      continue;
    }
    if (runs.empty() || runs.back().back() != last) runs.push_back({last});
    runs.back().push_back(variable);
  }
  return runs;
}

// Rounding is mostly absolute, so the largest residual is the most accurate, and becomes the head.
// Returns the heads that are too far from it.
Variables Multiples::join_closest(const Variables& heads) {
  const auto size_of = [&](Variable v) {
    return residuals_.share(v) * residuals_.units()[v].deviation;
  };
  const Variable head = *std::max_element(
      heads.begin(), heads.end(), [&](Variable a, Variable b) { return size_of(a) < size_of(b); });
  Variables joining;
  for (const Variable other : heads) {
    if (other == head) continue;
    for (const Variable member : members(other)) joining.push_back(member);
  }
  const std::vector<double> distances = measure_distances(joining, head);
  Variables refused;
  // Each set's head comes after its followers, and the set joins as a whole or not at all.
  for (std::size_t first = 0, end = 0; first < joining.size(); first = end) {
    const Variable old_head = heads_[joining[first]];
    end = first + size(old_head);
    bool is_close = true;
    for (std::size_t k = first; k < end; ++k) {
      is_close = is_close && distances[k] <= kFurthestFollower &&
                 distances[k] * residuals_.headroom(joining[k]) < kMostFollowerHeadroom;
    }
    if (!is_close) {
      refused.push_back(old_head);
      continue;
    }
    sets_[old_head].followers.clear();
    for (std::size_t k = first; k < end; ++k) {
      heads_[joining[k]] = head;
      gaps_[joining[k]] = distances[k] * residuals_.share(joining[k]);
      sets_[head].followers.push_back(joining[k]);
    }
  }
  return refused;
}

std::vector<double> Multiples::measure_distances(const Variables& variables, Variable head) {
  std::vector<Pair> regressions;
  regressions.reserve(variables.size());
  for (const Variable variable : variables) regressions.push_back({variable, head});
  std::vector<double> distances;
  distances.reserve(variables.size());
  for (const ExactResidual residual : residuals_.backend().settle(regressions)) {
    distances.push_back(kHeadroomMargin * residual.deviation + kDistanceRounding);
  }
  return distances;
}

void Multiples::describe(Variable head) {
  Set& set = sets_[head];
  set.radius = 0;
  set.least_headroom = set.most_headroom = residuals_.headroom(head);
  for (const Variable follower : set.followers) {
    set.radius = std::max(set.radius, distance(follower));
    set.least_headroom = std::min(set.least_headroom, residuals_.headroom(follower));
    set.most_headroom = std::max(set.most_headroom, residuals_.headroom(follower));
  }
}

// Let x and y move by d in all. The unscaled residual of either on the other moves by at most d,
// and so the standardised one, u, by about d over its deviation. No moment moves by more than its
// variable does. Those of u are within |u - x| <= sqrt(2) |c| of those of x.
Multiples::Steepness Multiples::steepness(Pair heads) const {
  const Set& first = sets_[heads.first];
  const Set& second = sets_[heads.second];
  const double c = residuals_.backend().correlations()(heads.first, heads.second);
  const double moved = first.radius + second.radius;
  const double deviation = residual_deviation(c).least - moved;
  if (deviation * std::min(first.least_headroom, second.least_headroom) < kHeadroomMargin ||
      moved > kSummarySlack * deviation) {
    return {kUnbounded, kUnbounded};
  }
  const std::vector<ColumnSummary>& summaries = residuals_.backend().summaries();
  const Moments half_slopes =
      sensitivity(summaries[heads.first].moments) + sensitivity(summaries[heads.second].moments);
  constexpr double kWeights = 2 * (kLogCoshWeight + kGaussWeight);
  const double of_columns = half_slopes.log_cosh + half_slopes.gauss + kWeights * 3 * kSummarySlack;
  const double of_residuals = of_columns + kWeights * std::sqrt(2.0) * std::fabs(c);
  return {2 * (of_columns + 1.01 * of_residuals / deviation), kMostBend / (deviation * deviation)};
}

bool Multiples::is_all_zero(Pair heads) const {
  const Set& first = sets_[heads.first];
  const Set& second = sets_[heads.second];
  const double c = residuals_.backend().correlations()(heads.first, heads.second);
  return is_surely_determined(residual_deviation(c).most + first.radius + second.radius,
                              std::min(first.most_headroom, second.most_headroom));
}

Estimate Multiples::cover(Pair heads, Estimate statistic) {
  if (size(heads.first) == 1 && size(heads.second) == 1) return statistic;
  const double error =
      steepness(heads).slope * (sets_[heads.first].radius + sets_[heads.second].radius);
  if (error <= kWidestUsefulError) return {statistic.value, statistic.error + error};
  return is_all_zero(heads) ? Estimate{0, 0} : test_members(heads);
}

Estimate Multiples::test_members(Pair heads) {
  std::vector<Pair> pairs;
  const Variables partners = members(heads.second);
  for (const Variable member : members(heads.first)) {
    for (const Variable partner : partners) pairs.push_back({member, partner});
  }
  std::vector<Estimate> statistics;
  residuals_.test(pairs, statistics);
  double least = kUnbounded;
  double most = -kUnbounded;
  for (const auto [value, error] : statistics) {
    least = std::min(least, value - error);
    most = std::max(most, value + error);
  }
  // Rounding must not narrow the interval.
  return {(least + most) / 2, (most - least) / 2 * (1 + 1e-12)};
}

}  // namespace paralingam
