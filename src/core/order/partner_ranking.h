#pragma once

#include <cstdint>
#include <vector>

#include "order/scoreboard.h"

namespace paralingam {

// Guesses which partners will hurt a variable most: by what they did when last tested, in any
// iteration, or else by their correlation and how far the two are from Gaussian.
//
// Sorting all partners in every iteration would be cubic. A guess is instead one byte on a log
// scale, and each block of 64 has a ceiling, so the best partner is found in two short scans.
class PartnerRanking {
 public:
  struct Grant {
    Variable variable;
    std::size_t count;
  };

  explicit PartnerRanking(const std::vector<ColumnSummary>& summaries);

  void rank_untested(const Scoreboard& board, Backend& backend);

  // Guesses afresh for variables that have lost a parent, whose old results now mislead, and for
  // those that have left a set of multiples, which have no ranks.
  void rank_changed(const Scoreboard& board, Backend& backend);

  // Each candidate with its most promising partner, before any test has been requested.
  void best_partners(const Scoreboard& board, Backend& backend, std::vector<Pair>& pairs);

  // Whether the second, when last tested, hurt the first by more than `harm`.
  bool did_more_harm(Pair pair, double harm) const;

  // Requests the most promising test that `variable` has left, if any.
  void request_best(Scoreboard& board, Variable variable);

  // The same for `count` tests of each variable, which may have only one grant.
  void request_best(Scoreboard& board, Backend& backend, const std::vector<Grant>& grants);

  // Takes in the results of an iteration.
  void learn(const Scoreboard& board);

 private:
  // 0 is a partner that has been taken or is gone. Odd ranks are results, even ones guesses.
  using Rank = std::uint8_t;

  struct Change {
    Variable variable;
    bool is_new;
  };

  std::vector<Change> take_changes(const Variables& remaining,
                                   const std::vector<ColumnSummary>& summaries);
  void set(Variable variable, Variable partner, Rank rank);
  void guess(const Scoreboard& board, Pair pair, double correlation);
  bool was_tested(Variable i, Variable j) const { return ranks_[i * ranks_per_row_ + j] % 2 == 1; }
  std::size_t highest_block(Variable variable);
  Variable best_partner(const Scoreboard& board, Variable variable);
  Variable take_best(const Scoreboard& board, Variable variable);

  std::size_t ranks_per_row_;
  std::size_t ceilings_per_row_;
  std::vector<Rank> ranks_;
  // No rank in a block is above its ceiling, which is lowered only when it is found too high.
  std::vector<Rank> ceilings_;
  // As they were when each variable was last guessed for.
  std::vector<double> negentropies_;
  std::vector<double> headrooms_;
  // The variables that remained when rank_changed() last ran.
  Variables ranked_;
  std::vector<Pair> picks_;
  std::vector<std::size_t> task_starts_;
};

}  // namespace paralingam
