#include "survival/risk_sets.h"

#include <algorithm>
#include <cmath>

namespace paralingam {

RiskSets::RiskSets(SurvivalTimes times) : has_entries_(times.entries != nullptr) {
  using Moment = std::pair<double, double>;
  const auto moment = [&](std::size_t row, double time) {
    return Moment(times.strata ? times.strata[row] : 0, time);
  };
  std::vector<Moment> moments;
  for (std::size_t row = 0; row < times.rows; ++row) {
    if (row == 0 || moment(row, 0) != moment(row - 1, 0)) moments.push_back(moment(row, -HUGE_VAL));
    if (times.statuses[row] == 1) moments.push_back(moment(row, times.exits[row]));
  }
  std::sort(moments.begin(), moments.end());
  moments.erase(std::unique(moments.begin(), moments.end()), moments.end());
  const auto slot_at = [&](std::size_t row, double time) -> std::size_t {
    return std::upper_bound(moments.begin(), moments.end(), moment(row, time)) - moments.begin() -
           1;
  };
  events_.resize(moments.size());
  stays_.resize(times.rows);
  for (std::size_t row = 0; row < times.rows; ++row) {
    stays_[row] = {slot_at(row, has_entries_ ? times.entries[row] : -HUGE_VAL),
                   slot_at(row, times.exits[row]), times.statuses[row] == 1};
    if (stays_[row].is_event) ++events_[stays_[row].exit];
  }
}

void RiskSets::accumulate(std::vector<Sums>& sums) const {
  double later = 0;
  for (std::size_t slot = slots(); slot-- > 0;) {
    sums[slot].all = later = events_[slot] == 0 ? 0 : later + sums[slot].all;
  }
}

void RiskSets::integrate(std::vector<Sums>& values) const {
  double earlier = 0;
  for (std::size_t slot = 0; slot < slots(); ++slot) {
    values[slot].all = earlier = events_[slot] == 0 ? 0 : earlier + values[slot].all;
  }
}

}  // namespace paralingam
