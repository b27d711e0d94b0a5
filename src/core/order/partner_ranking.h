#pragma once

#include <vector>

#include "order/scoreboard.h"

namespace paralingam {

// Guesses which partners will hurt a variable most: by what they did when last tested, in any
// iteration, or else by their correlation.
//
// Sorting all partners in every iteration would be cubic. Each variable instead keeps a short
// heap of those above a floor, and the full row is read only when that heap runs dry.
class PartnerRanking {
 public:
  explicit PartnerRanking(std::size_t variables);

  // Ranks the pairs that were never tested by these correlations.
  void rank_untested(const Variables& remaining, const std::vector<double>& correlations);

  void begin(const Scoreboard& board);

  // Requests the `count` most promising tests that `variable` has left.
  void request_best(Scoreboard& board, Variable variable, std::size_t count);

  // Takes in the results of an iteration.
  void learn(const Scoreboard& board);

 private:
  struct Entry {
    float expected;
    Variable partner;

    bool operator<(Entry other) const { return expected < other.expected; }
  };

  // Entries go stale and are skipped when they surface, not removed when they change.
  struct Shortlist {
    std::vector<Entry> heap;
    // No partner outside the heap is expected to do more harm.
    float floor = HUGE_VALF;
  };

  bool is_current(Variable variable, Entry entry) const;
  void remember(Variable variable, Variable partner, float harm);
  void widen(const Scoreboard& board, Variable variable, std::size_t length);
  void shorten(Variable variable);

  std::size_t variables_;
  // Row by row. A guess for an untested pair is stored negated, to tell it from a result.
  std::vector<float> expected_;
  std::vector<Shortlist> shortlists_;
  std::vector<char> is_remaining_;
  std::vector<Entry> scratch_;
};

}  // namespace paralingam
