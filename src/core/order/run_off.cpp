#include "order/run_off.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace paralingam {
namespace {

class Runner {
 public:
  explicit Runner(Finalist finalist) : score_(finalist) {}

  const Finalist& score() const { return score_; }
  bool is_settled() const { return harms_ && doubts_.empty(); }

  // Chooses the most doubtful harms that are left, half as many as it has settled so far.
  void choose(const HarmSource& source, std::vector<Pair>& pairs) {
    if (!harms_) list_doubts(source.screened(score_.variable));
    chosen_ = std::min(doubts_.size(), std::max(source.fewest_settled, settled_ / 2));
    for (std::size_t k = 1; k <= chosen_; ++k) {
      pairs.push_back({score_.variable, (*harms_)[doubts_[doubts_.size() - k]].partner});
    }
  }

  void accept(std::vector<Harm>::const_iterator& settled) {
    for (; chosen_ > 0; --chosen_, ++settled_, doubts_.pop_back()) {
      (*harms_)[doubts_.back()] = *settled++;
    }
    score_.lower = score_.upper = 0;
    for (const Harm& harm : *harms_) {
      score_.lower += harm.lower;
      score_.upper += harm.upper;
    }
  }

 private:
  void list_doubts(std::vector<Harm> harms) {
    // The sum must not depend on the order in which a search happened to test.
    std::sort(harms.begin(), harms.end(), [](Harm a, Harm b) { return a.partner < b.partner; });
    const auto width = [&](std::size_t k) { return harms[k].upper - harms[k].lower; };
    for (std::size_t k = 0; k < harms.size(); ++k) {
      if (width(k) > 0) doubts_.push_back(k);
    }
    std::sort(doubts_.begin(), doubts_.end(),
              [&](std::size_t a, std::size_t b) { return width(a) < width(b); });
    harms_ = std::move(harms);
  }

  Finalist score_;
  std::optional<std::vector<Harm>> harms_;
  // Places in `harms_`, with the widest last.
  std::vector<std::size_t> doubts_;
  std::size_t chosen_ = 0;
  std::size_t settled_ = 0;
};

void drop_the_beaten(std::vector<Runner>& runners) {
  Leader leader;
  for (const Runner& runner : runners) leader.offer(runner.score().place, runner.score().upper);
  const auto is_beaten = [&](const Runner& runner) {
    return !leader.can_lose_to(runner.score().place, runner.score().lower);
  };
  runners.erase(std::remove_if(runners.begin(), runners.end(), is_beaten), runners.end());
}

// The two in front of those whose scores are still in doubt.
std::vector<Runner*> next_to_settle(std::vector<Runner>& runners) {
  std::vector<Runner*> next;
  for (Runner& runner : runners) {
    if (!runner.is_settled()) next.push_back(&runner);
  }
  const auto place = [](const Runner* runner) {
    return std::make_pair(counted(runner->score().lower), runner->score().place);
  };
  std::sort(next.begin(), next.end(), [&](Runner* a, Runner* b) { return place(a) < place(b); });
  if (next.size() > 2) next.erase(next.begin() + 2, next.end());
  return next;
}

}  // namespace

std::vector<Finalist> run_off(const std::vector<Finalist>& finalists, const HarmSource& source) {
  std::vector<Runner> runners(finalists.begin(), finalists.end());
  while (runners.size() > 1) {
    const std::vector<Runner*> next = next_to_settle(runners);
    if (next.empty()) break;
    std::vector<Pair> pairs;
    for (Runner* runner : next) runner->choose(source, pairs);
    const std::vector<Harm> settled = source.settled(pairs);
    auto harm = settled.begin();
    for (Runner* runner : next) runner->accept(harm);
    drop_the_beaten(runners);
  }
  std::vector<Finalist> left;
  left.reserve(runners.size());
  for (const Runner& runner : runners) left.push_back(runner.score());
  std::sort(left.begin(), left.end(), [](Finalist a, Finalist b) { return a.place < b.place; });
  return left;
}

bool is_decided(const std::vector<Finalist>& finalists) {
  return std::all_of(finalists.begin() + 1, finalists.end(), [&](const Finalist& other) {
    return counted(finalists.front().upper) <= counted(other.lower) * kTieFactor;
  });
}

}  // namespace paralingam
