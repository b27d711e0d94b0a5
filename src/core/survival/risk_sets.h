// Who is at risk at each time of an event.
#pragma once

#include <cstddef>
#include <vector>

namespace paralingam {

// Borrowed. A row is at risk after its entry, up to and including its exit.
struct SurvivalTimes {
  std::size_t rows;
  // Null for one stratum.
  const double* strata;
  // Null if all are at risk from the start.
  const double* entries;
  const double* exits;
  // 1 for an event.
  const double* statuses;
};

// A slot is a time at which a stratum has events. Each stratum starts with a slot that has none.
class RiskSets {
 public:
  // A row is at risk in the slots after `entry`, up to and including `exit`.
  struct Stay {
    std::size_t entry;
    std::size_t exit;
    bool is_event;
  };
  // Of those at risk in a slot, and of its events.
  struct Sums {
    double all = 0;
    double events = 0;
  };

  explicit RiskSets(SurvivalTimes times);

  std::size_t slots() const { return events_.size(); }
  std::size_t events_in(std::size_t slot) const { return events_[slot]; }
  const Stay& stay(std::size_t row) const { return stays_[row]; }

  // Call add() for each row that has a value, and then accumulate().
  void add(std::size_t row, double value, std::vector<Sums>& sums) const {
    const Stay& own = stays_[row];
    sums[own.exit].all += value;
    if (has_entries_) sums[own.entry].all -= value;
    if (own.is_event) sums[own.exit].events += value;
  }
  void accumulate(std::vector<Sums>& sums) const;

  // The other way, from a value for each slot to their sum over a row's stay. An event's last slot
  // counts less by its `events`. Call integrate() first.
  void integrate(std::vector<Sums>& values) const;
  double over_stay(std::size_t row, const std::vector<Sums>& integrals) const {
    const Stay& own = stays_[row];
    return integrals[own.exit].all - integrals[own.entry].all -
           static_cast<double>(own.is_event) * integrals[own.exit].events;
  }

 private:
  std::vector<Stay> stays_;
  std::vector<std::size_t> events_;
  bool has_entries_;
};

}  // namespace paralingam
