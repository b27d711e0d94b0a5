#include "order/finals.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

namespace paralingam {
namespace {

// A member that is sure to score within this factor of its head is not tested by itself.
constexpr double kCloseEnough = 0.2 * (kTieFactor - 1);
// More than rounding moves a settled score by, as a share of it.
constexpr double kScoreRounding = 1e-3 * (kTieFactor - 1);
// A back end that must first bring columns up to date does so for a few dozen at a time.
constexpr std::size_t kMembersAtOnce = 16;

class Finals {
 public:
  Finals(Multiples& multiples, const Record& record) : multiples_(multiples), record_(record) {}

  std::vector<Finalist> part_sets(const std::vector<Finalist>& sets) {
    const auto settle = [&](const std::vector<Pair>& heads) {
      std::vector<Harm> harms = settled_harms(heads, true);
      for (std::size_t k = 0; k < heads.size(); ++k)
        settled_.emplace_back(heads[k].first, harms[k]);
      return harms;
    };
    return run_off(sets, {record_.harms_to_set, settle, record_.fewest_settled});
  }

  // The screens cannot show a tie. But the members of a set share their errors, so the differences
  // between their scores are known far better than the scores. Nothing if even those leave it open.
  std::optional<Variable> choose_member(const Finalist& set) {
    if (counted(set.lower) == 0) return std::nullopt;
    const Variables members = entrants_of(set.variable);
    const std::vector<Estimate> offsets = offsets_from_head(set, members);
    double lowest = kUnbounded;
    double lowest_sure = kUnbounded;
    for (const auto [value, error] : offsets) {
      lowest = std::min(lowest, value - error);
      lowest_sure = std::min(lowest_sure, value + error);
    }
    for (std::size_t k = 0; k < members.size(); ++k) {
      const auto [value, error] = offsets[k];
      if (value + error - lowest < (kTieFactor - 1) * set.lower) return members[k];
      if (value - error - lowest_sure <= (kTieFactor - 1) * set.upper) break;
    }
    return std::nullopt;
  }

  Variable part_members(const std::vector<Finalist>& sets) {
    std::vector<Finalist> members;
    for (const Finalist& set : sets) {
      for (const Variable member : entrants_of(set.variable)) {
        members.push_back({member, member, set.lower, set.upper});
      }
    }
    const auto screened = [&](Variable member) { return harms_to_member(member); };
    const auto settle = [&](const std::vector<Pair>& pairs) { return settled_harms(pairs, false); };
    return run_off(members, {screened, settle, record_.fewest_settled}).front().place;
  }

  Variables entrants_of(Variable head) const {
    Variables entrants;
    for (const Variable member : multiples_.members(head)) {
      if (record_.is_entrant[member]) entrants.push_back(member);
    }
    std::sort(entrants.begin(), entrants.end());
    return entrants;
  }

 private:
  // How a score moves with its variable: by `constant` at most, and the others for each unit.
  struct Sway {
    double constant = 0;
    double slope = 0;
    // Beyond what it would if each partner were its own set's head.
    double hidden_slope = 0;
  };

  // Takes out of `harms` those that can jump, whose whole range becomes the constant.
  Sway sway_of(Variable head, std::vector<Harm>& harms) const {
    Sway sway;
    std::size_t kept = 0;
    for (const Harm harm : harms) {
      const Multiples::Steepness steepness = multiples_.steepness({head, harm.partner});
      if (steepness.slope == kUnbounded) {
        sway.constant += harm.upper - harm.lower;
        continue;
      }
      const auto count = static_cast<double>(multiples_.size(harm.partner));
      const double statistic = std::sqrt(harm.upper / count);
      sway.slope += 2 * count * statistic * steepness.slope;
      sway.hidden_slope += 2 * count * multiples_.radius(harm.partner) *
                           (steepness.slope * steepness.slope + statistic * steepness.bend);
      harms[kept++] = harm;
    }
    harms.resize(kept);
    return sway;
  }

  // Each member's score, less the head's.
  std::vector<Estimate> offsets_from_head(const Finalist& set, const Variables& members) {
    std::vector<Harm> harms = record_.harms_to_set(set.variable);
    const Sway sway = sway_of(set.variable, harms);
    const std::vector<double> distances = multiples_.measure_distances(members, set.variable);
    const auto is_far = [&](std::size_t k) {
      return sway.slope * distances[k] > kCloseEnough * set.lower;
    };
    Variables far = {set.variable};
    for (std::size_t k = 0; k < members.size(); ++k) {
      if (is_far(k)) far.push_back(members[k]);
    }
    const std::vector<double> scores =
        far.size() > 1 ? scores_against_heads(far, harms) : std::vector<double>();
    std::vector<Estimate> offsets;
    for (std::size_t k = 0, next = 1; k < members.size(); ++k) {
      offsets.push_back({is_far(k) ? scores[next++] - scores[0] : 0,
                         sway.constant +
                             distances[k] * (is_far(k) ? sway.hidden_slope : sway.slope) +
                             kScoreRounding * set.upper});
    }
    return offsets;
  }

  std::vector<double> scores_against_heads(const Variables& members,
                                           const std::vector<Harm>& partners) const {
    std::vector<double> scores(members.size(), 0);
    for (std::size_t first = 0; first < members.size(); first += kMembersAtOnce) {
      const std::size_t count = std::min(kMembersAtOnce, members.size() - first);
      std::vector<Pair> pairs;
      for (const Harm& from : partners) {
        for (std::size_t k = 0; k < count; ++k) pairs.push_back({members[first + k], from.partner});
      }
      const std::vector<Harm> harms = settled_harms(pairs, false);
      for (std::size_t k = 0; k < pairs.size(); ++k) {
        scores[first + k % count] +=
            harms[k].lower * static_cast<double>(multiples_.size(pairs[k].second));
      }
    }
    return scores;
  }

  std::vector<Harm> harms_to_member(Variable member) const {
    std::map<Variable, Harm> by_set;
    for (const Harm harm : record_.harms_to_set(multiples_.head(member)))
      by_set[harm.partner] = harm;
    for (const auto& [head, harm] : settled_) {
      if (head == multiples_.head(member)) by_set[harm.partner] = harm;
    }
    std::vector<Harm> harms;
    for (const auto& [head, harm] : by_set) {
      const auto count = static_cast<double>(multiples_.size(head));
      for (const Variable partner : multiples_.members(head)) {
        harms.push_back({partner, harm.lower / count, harm.upper / count});
      }
    }
    return harms;
  }

  std::vector<Harm> settled_harms(const std::vector<Pair>& pairs, bool stand_for_sets) const {
    const std::vector<std::vector<double>> statistics = record_.settle(pairs);
    std::vector<Harm> harms;
    harms.reserve(pairs.size());
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      const double count =
          stand_for_sets ? static_cast<double>(multiples_.size(pairs[k].second)) : 1;
      PartialScore sum{};
      for (std::size_t g = 0; g < statistics.size(); ++g) {
        const Estimate exact = {statistics[g][k], 0};
        add_weighted(sum, harm_to_first(stand_for_sets ? multiples_.cover(pairs[k], exact) : exact),
                     record_.weights[g] * count);
      }
      harms.push_back({pairs[k].second, sum.lower, sum.upper});
    }
    return harms;
  }

  Multiples& multiples_;
  const Record& record_;
  // What part_sets() found, and for which set.
  std::vector<std::pair<Variable, Harm>> settled_;
};

}  // namespace

Variable hold_finals(const std::vector<Finalist>& sets, Multiples& multiples,
                     const Record& record) {
  Finals finals(multiples, record);
  const std::vector<Finalist> left = finals.part_sets(sets);
  if (finals.entrants_of(left.front().variable).size() == 1) {
    if (is_decided(left)) return left.front().place;
  } else if (left.size() == 1) {
    if (const std::optional<Variable> member = finals.choose_member(left.front())) return *member;
  }
  return finals.part_members(left);
}

}  // namespace paralingam
