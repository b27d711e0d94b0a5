#include "order/partner_ranking.h"

#include <algorithm>
#include <cmath>

namespace paralingam {
namespace {

constexpr double kHarmPerSquaredCorrelation = 2e-4;
constexpr std::size_t kShortLength = 32;
constexpr std::size_t kLongestKept = 128;

// Moves the `length` greatest entries to the front, drops the rest, and returns their greatest.
template <typename Entry>
float keep_greatest(std::vector<Entry>& entries, std::size_t length, float if_none_dropped) {
  if (entries.size() <= length) return if_none_dropped;
  const auto cut = entries.begin() + static_cast<std::ptrdiff_t>(length);
  std::nth_element(entries.begin(), cut, entries.end(), [](Entry a, Entry b) { return b < a; });
  const float greatest_dropped = cut->expected;
  entries.resize(length);
  return greatest_dropped;
}

}  // namespace

PartnerRanking::PartnerRanking(std::size_t variables)
    : variables_(variables),
      expected_(variables * variables, -0.0F),
      shortlists_(variables),
      is_remaining_(variables) {}

void PartnerRanking::rank_untested(const Variables& remaining,
                                   const std::vector<double>& correlations) {
  for (const Variable i : remaining) {
    float* row = &expected_[i * variables_];
    for (const Variable j : remaining) {
      if (i == j || !std::signbit(row[j])) continue;
      const double correlation = correlations[triangle_index(i, j)];
      row[j] = -static_cast<float>(kHarmPerSquaredCorrelation * correlation * correlation);
    }
    shortlists_[i].heap.clear();
    shortlists_[i].floor = HUGE_VALF;
  }
}

void PartnerRanking::begin(const Scoreboard& board) {
  std::fill(is_remaining_.begin(), is_remaining_.end(), 0);
  for (const Variable variable : board.remaining()) is_remaining_[variable] = 1;
}

bool PartnerRanking::is_current(Variable variable, Entry entry) const {
  return is_remaining_[entry.partner] != 0 &&
         std::fabs(expected_[variable * variables_ + entry.partner]) == entry.expected;
}

void PartnerRanking::request_best(Scoreboard& board, Variable variable, std::size_t count) {
  if (count >= board.unrequested(variable)) {
    board.request_all(variable);
    return;
  }
  std::vector<Entry>& heap = shortlists_[variable].heap;
  while (count > 0) {
    if (heap.empty()) {
      const std::size_t requested = board.remaining().size() - board.unrequested(variable);
      widen(board, variable, std::max(kShortLength, 3 * (requested + count)));
    }
    std::pop_heap(heap.begin(), heap.end());
    const Entry best = heap.back();
    heap.pop_back();
    if (is_current(variable, best) && board.request(variable, best.partner)) --count;
  }
}

void PartnerRanking::widen(const Scoreboard& board, Variable variable, std::size_t length) {
  const float* row = &expected_[variable * variables_];
  scratch_.clear();
  for (const Variable partner : board.remaining()) {
    if (board.is_requested(variable, partner)) continue;
    scratch_.push_back({std::fabs(row[partner]), partner});
  }
  Shortlist& list = shortlists_[variable];
  list.floor = keep_greatest(scratch_, length, 0);
  list.heap = scratch_;
  std::make_heap(list.heap.begin(), list.heap.end());
}

void PartnerRanking::shorten(Variable variable) {
  Shortlist& list = shortlists_[variable];
  scratch_.clear();
  for (const Entry entry : list.heap) {
    if (is_current(variable, entry)) scratch_.push_back(entry);
  }
  list.floor = keep_greatest(scratch_, kLongestKept / 2, list.floor);
  list.heap = std::vector<Entry>(scratch_);
  std::make_heap(list.heap.begin(), list.heap.end());
}

void PartnerRanking::remember(Variable variable, Variable partner, float harm) {
  expected_[variable * variables_ + partner] = harm;
  Shortlist& list = shortlists_[variable];
  if (harm <= list.floor) return;
  list.heap.push_back({harm, partner});
  std::push_heap(list.heap.begin(), list.heap.end());
}

void PartnerRanking::learn(const Scoreboard& board) {
  for (const auto& [pair, to_first, to_second] : board.results()) {
    remember(pair.first, pair.second, to_first);
    remember(pair.second, pair.first, to_second);
  }
  for (const Variable variable : board.remaining()) {
    if (shortlists_[variable].heap.size() > kLongestKept) shorten(variable);
  }
}

}  // namespace paralingam
