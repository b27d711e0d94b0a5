#include "order/partner_ranking.h"

#include <algorithm>
#include <cstring>

namespace paralingam {
namespace {

// A variable has changed once its deviation has shrunk to this share.
constexpr double kChangedShare = 0.93;
// Keeps the work quadratic when every variable changes in every iteration.
constexpr std::size_t kMostChanged = 16;
// Past this correlation, a result says more than a guess even after a change.
constexpr double kLastingCorrelation = 0.1;
// Less work than this would not pay for handing it to a thread.
constexpr std::size_t kFewestSharedGuesses = 128;
constexpr std::size_t kFewestSharedPicks = 48;
constexpr std::size_t kBlock = 64;
constexpr std::size_t kVector = 16;

// An even number: two steps to each doubling of the harm, from 2^-60 up.
std::uint8_t rank_of(float harm) {
  std::int32_t bits = 0;
  std::memcpy(&bits, &harm, sizeof(bits));
  return static_cast<std::uint8_t>(2 * std::clamp((bits >> 22) - 2 * (127 - 60), 0, 127));
}

// The fixed inner length lets the compiler use vector instructions.
std::uint8_t greatest(const std::uint8_t* ranks, std::size_t count) {
  std::uint8_t result = 0;
  for (std::size_t first = 0; first < count; first += kVector) {
    for (std::size_t k = 0; k < kVector; ++k) result = std::max(result, ranks[first + k]);
  }
  return result;
}

std::uint8_t* find(std::uint8_t* ranks, std::size_t count, std::uint8_t rank) {
  return static_cast<std::uint8_t*>(std::memchr(ranks, rank, count));
}

}  // namespace

PartnerRanking::PartnerRanking(const std::vector<ColumnSummary>& summaries)
    : ranks_per_row_(round_up(summaries.size(), kBlock)),
      ceilings_per_row_(round_up(ranks_per_row_ / kBlock, kVector)),
      ranks_(summaries.size() * ranks_per_row_, 0),
      ceilings_(summaries.size() * ceilings_per_row_, 0),
      negentropies_(summaries.size()) {
  headrooms_.reserve(summaries.size());
  for (const ColumnSummary& summary : summaries) headrooms_.push_back(summary.headroom);
}

void PartnerRanking::set(Variable variable, Variable partner, Rank rank) {
  ranks_[variable * ranks_per_row_ + partner] = rank;
  Rank& ceiling = ceilings_[variable * ceilings_per_row_ + partner / kBlock];
  if (rank > ceiling) ceiling = rank;
}

// To first order, I is the correlation times the roots of the negentropies. The constants were
// chosen on simulated graphs, and decide only which tests come first.
void PartnerRanking::guess(const Scoreboard& board, Pair pair, double correlation) {
  const auto [i, j] = pair;
  const auto rank = [&](Variable variable, Variable partner) {
    const double weight = (0.3 * negentropies_[variable] + negentropies_[partner] + 0.002) *
                          static_cast<double>(board.members_of(partner));
    return std::max<Rank>(2,
                          rank_of(static_cast<float>(0.006 * weight * correlation * correlation)));
  };
  set(i, j, rank(i, j));
  set(j, i, rank(j, i));
}

void PartnerRanking::rank_untested(const Scoreboard& board, Backend& backend) {
  const Variables& remaining = board.remaining();
  const std::vector<ColumnSummary>& summaries = backend.summaries();
  for (const Variable i : remaining) negentropies_[i] = negentropy(summaries[i].moments);
  const Correlations correlation = backend.correlations();
  for (const Variable i : remaining) {
    for (const Variable j : remaining) {
      if (j == i) break;
      if (!was_tested(i, j)) guess(board, {i, j}, correlation(i, j));
    }
  }
}

std::vector<PartnerRanking::Change> PartnerRanking::take_changes(
    const Variables& remaining, const std::vector<ColumnSummary>& summaries) {
  if (ranked_.empty()) ranked_ = remaining;
  auto known = ranked_.begin();
  std::vector<Change> changes;
  std::size_t shrunk = 0;
  for (const Variable i : remaining) {
    while (known != ranked_.end() && *known < i) ++known;
    const bool is_new = known == ranked_.end() || *known != i;
    if (!is_new &&
        (shrunk == kMostChanged || summaries[i].headroom > kChangedShare * headrooms_[i])) {
      continue;
    }
    shrunk += is_new ? 0 : 1;
    headrooms_[i] = summaries[i].headroom;
    negentropies_[i] = negentropy(summaries[i].moments);
    changes.push_back({i, is_new});
  }
  ranked_ = remaining;
  return changes;
}

void PartnerRanking::rank_changed(const Scoreboard& board, Backend& backend) {
  const std::vector<Change> changes = take_changes(board.remaining(), backend.summaries());
  if (changes.empty()) return;
  const Correlations correlation = backend.correlations();
  const auto rank_again = [&](Change change, Variable j) {
    const double c = correlation(change.variable, j);
    if (change.is_new || !was_tested(change.variable, j) || std::fabs(c) < kLastingCorrelation) {
      guess(board, {change.variable, j}, c);
    }
  };
  Variables unchanged;
  unchanged.reserve(board.remaining().size());
  auto next = changes.begin();
  for (const Variable j : board.remaining()) {
    if (next == changes.end() || next->variable != j) {
      unchanged.push_back(j);
      continue;
    }
    for (auto other = changes.begin(); other != next; ++other) {
      rank_again({other->variable, other->is_new || next->is_new}, j);
    }
    ++next;
  }
  // A task has whole blocks of partners, so no two write one ceiling.
  const std::size_t guesses_in_block =
      divide_up(changes.size() * unchanged.size() + 1, ranks_per_row_ / kBlock);
  const std::size_t width = kBlock * divide_up(kFewestSharedGuesses, guesses_in_block);
  backend.share_out(divide_up(ranks_per_row_, width), [&](std::size_t task) {
    const auto first = std::lower_bound(unchanged.begin(), unchanged.end(), task * width);
    const auto last = std::lower_bound(first, unchanged.end(), (task + 1) * width);
    for (auto j = first; j != last; ++j) {
      for (const Change change : changes) rank_again(change, *j);
    }
  });
}

std::size_t PartnerRanking::highest_block(Variable variable) {
  if (ranks_per_row_ == kBlock) return 0;
  Rank* ceilings = &ceilings_[variable * ceilings_per_row_];
  return find(ceilings, ceilings_per_row_, greatest(ceilings, ceilings_per_row_)) - ceilings;
}

Variable PartnerRanking::best_partner(const Scoreboard& board, Variable variable) {
  Rank* row = &ranks_[variable * ranks_per_row_];
  for (;;) {
    const std::size_t block = highest_block(variable);
    Rank& ceiling = ceilings_[variable * ceilings_per_row_ + block];
    Rank* best = find(row + block * kBlock, kBlock, ceiling);
    if (best == nullptr) {
      ceiling = greatest(row + block * kBlock, kBlock);
    } else if (board.is_remaining(best - row)) {
      return static_cast<Variable>(best - row);
    } else {
      *best = 0;
    }
  }
}

void PartnerRanking::best_partners(const Scoreboard& board, Backend& backend,
                                   std::vector<Pair>& pairs) {
  const Variables& candidates = board.candidates();
  pairs.resize(candidates.size());
  backend.share_out(divide_up(candidates.size(), kFewestSharedPicks), [&](std::size_t task) {
    const std::size_t first = task * kFewestSharedPicks;
    const std::size_t last = std::min(first + kFewestSharedPicks, candidates.size());
    // The kernels have pushed the ranks out of every cache since they were last read.
    for (std::size_t k = first; k < last && ranks_per_row_ > 2 * kBlock; ++k) {
      const Rank* block =
          &ranks_[candidates[k] * ranks_per_row_ + highest_block(candidates[k]) * kBlock];
      __builtin_prefetch(block);
      __builtin_prefetch(block + kBlock - 1);
    }
    for (std::size_t k = first; k < last; ++k) {
      pairs[k] = {candidates[k], best_partner(board, candidates[k])};
    }
  });
}

bool PartnerRanking::did_more_harm(Pair pair, double harm) const {
  return was_tested(pair.first, pair.second) &&
         ranks_[pair.first * ranks_per_row_ + pair.second] > rank_of(static_cast<float>(harm));
}

Variable PartnerRanking::take_best(const Scoreboard& board, Variable variable) {
  for (;;) {
    const Variable partner = best_partner(board, variable);
    ranks_[variable * ranks_per_row_ + partner] = 0;
    if (!board.is_requested(variable, partner)) return partner;
  }
}

void PartnerRanking::request_best(Scoreboard& board, Variable variable) {
  if (board.unrequested(variable) > 0) board.request(variable, take_best(board, variable));
}

void PartnerRanking::request_best(Scoreboard& board, Backend& backend,
                                  const std::vector<Grant>& grants) {
  picks_.clear();
  task_starts_.assign(1, 0);
  for (const auto [variable, count] : grants) {
    if (count >= board.unrequested(variable)) board.request_all(variable);
  }
  for (const auto [variable, count] : grants) {
    picks_.insert(picks_.end(), std::min(count, board.unrequested(variable)), {variable, variable});
    // One variable's picks stay in one task, since each changes its ranks.
    if (picks_.size() >= task_starts_.back() + kFewestSharedPicks) {
      task_starts_.push_back(picks_.size());
    }
  }
  if (picks_.size() > task_starts_.back()) task_starts_.push_back(picks_.size());
  backend.share_out(task_starts_.size() - 1, [&](std::size_t task) {
    for (std::size_t k = task_starts_[task]; k < task_starts_[task + 1]; ++k) {
      picks_[k].second = take_best(board, picks_[k].first);
    }
  });
  for (const auto [variable, partner] : picks_) board.request(variable, partner);
}

void PartnerRanking::learn(const Scoreboard& board) {
  for (const auto& [pair, to_first, to_second] : board.results()) {
    set(pair.first, pair.second, rank_of(static_cast<float>(to_first.upper)) + 1);
    set(pair.second, pair.first, rank_of(static_cast<float>(to_second.upper)) + 1);
  }
}

}  // namespace paralingam
