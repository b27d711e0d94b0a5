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
  ceiling = std::max(ceiling, rank);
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

void PartnerRanking::rank_changed(const Scoreboard& board, Backend& backend) {
  const std::vector<ColumnSummary>& summaries = backend.summaries();
  const Correlations correlation = backend.correlations();
  if (ranked_.empty()) ranked_ = board.remaining();
  auto known = ranked_.begin();
  std::size_t changed = 0;
  for (const Variable i : board.remaining()) {
    while (known != ranked_.end() && *known < i) ++known;
    const bool is_new = known == ranked_.end() || *known != i;
    if (!is_new &&
        (changed == kMostChanged || summaries[i].headroom > kChangedShare * headrooms_[i])) {
      continue;
    }
    changed += is_new ? 0 : 1;
    headrooms_[i] = summaries[i].headroom;
    negentropies_[i] = negentropy(summaries[i].moments);
    for (const Variable j : board.remaining()) {
      if (j == i) continue;
      const double c = correlation(i, j);
      if (is_new || !was_tested(i, j) || std::fabs(c) < kLastingCorrelation)
        guess(board, {i, j}, c);
    }
  }
  ranked_ = board.remaining();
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

void PartnerRanking::best_partners(const Scoreboard& board, std::vector<Pair>& pairs) {
  // The kernels have pushed the ranks out of every cache since they were last read.
  if (ranks_per_row_ > 2 * kBlock) {
    for (const Variable variable : board.candidates()) {
      const Rank* block = &ranks_[variable * ranks_per_row_ + highest_block(variable) * kBlock];
      __builtin_prefetch(block);
      __builtin_prefetch(block + kBlock - 1);
    }
  }
  pairs.clear();
  for (const Variable variable : board.candidates()) {
    pairs.push_back({variable, best_partner(board, variable)});
  }
}

bool PartnerRanking::did_more_harm(Pair pair, double harm) const {
  return was_tested(pair.first, pair.second) &&
         ranks_[pair.first * ranks_per_row_ + pair.second] > rank_of(static_cast<float>(harm));
}

void PartnerRanking::request_best(Scoreboard& board, Variable variable, std::size_t count) {
  if (count >= board.unrequested(variable)) {
    board.request_all(variable);
    return;
  }
  while (count > 0) {
    const Variable partner = best_partner(board, variable);
    ranks_[variable * ranks_per_row_ + partner] = 0;
    if (board.request(variable, partner)) --count;
  }
}

void PartnerRanking::learn(const Scoreboard& board) {
  for (const auto& [pair, to_first, to_second] : board.results()) {
    set(pair.first, pair.second, rank_of(static_cast<float>(to_first.upper)) + 1);
    set(pair.second, pair.first, rank_of(static_cast<float>(to_second.upper)) + 1);
  }
}

}  // namespace paralingam
