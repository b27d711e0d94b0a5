// The search of the ParaLiNGAM paper: run by the host, or by a back end's own workers.
#include <algorithm>
#include <utility>

#include "order/search.h"

namespace paralingam {
namespace {

constexpr double kFirstThreshold = 1e-7;
constexpr double kHostGrowth = 2;
constexpr double kWorkerGrowth = 16;

// Skips the thresholds at which no worker could move.
double raised(double threshold, double growth, double least_open_score) {
  do {
    threshold *= growth;
  } while (threshold < least_open_score);
  return threshold;
}

class ThresholdSearch final : public Search {
 public:
  void run(Scoreboard& board) override {
    cursor_.assign(board.remaining().back() + 1, 0);
    for (double threshold = kFirstThreshold;;) {
      advance(board, threshold);
      double least = kUnbounded;
      for (const Variable variable : board.candidates()) {
        if (board.is_open(variable)) least = std::min(least, board.lower(variable));
      }
      if (least == kUnbounded) return;
      threshold = raised(threshold, kHostGrowth, least);
    }
  }

 private:
  void advance(Scoreboard& board, double threshold) {
    const auto must_wait = [&](Variable variable) {
      return !board.is_open(variable) || board.lower(variable) > threshold;
    };
    Variables working = board.candidates();
    for (;;) {
      working.erase(std::remove_if(working.begin(), working.end(), must_wait), working.end());
      if (working.empty()) return;
      const std::size_t quota = divide_up(board.batching().size, working.size());
      for (const Variable variable : working) request_next(board, variable, quota);
      board.run_pending();
    }
  }

  void request_next(Scoreboard& board, Variable variable, std::size_t quota) {
    const Variables& partners = board.remaining();
    std::size_t& cursor = cursor_[variable];
    while (quota > 0 && cursor < partners.size()) {
      if (board.request(variable, partners[cursor++])) --quota;
    }
  }

  std::vector<std::size_t> cursor_;
};

// Workers race for pairs, so they only narrow the field. The host scores what is left.
class WorkerSearch final : public Search {
 public:
  WorkerSearch(std::unique_ptr<Workers> workers, Monitor& monitor)
      : workers_(std::move(workers)), monitor_(monitor) {}

  void run(Scoreboard& board) override {
    board.keep_only(contenders(board));
    if (board.is_contested()) make_exhaustive_search()->run(board);
  }

 private:
  Variables contenders(Scoreboard& board) {
    const Variables& remaining = board.remaining();
    workers_->begin(remaining);
    for (double threshold = kFirstThreshold;;) {
      monitor_.poll();
      const std::vector<PartialScore>& scores = workers_->advance(threshold);
      const auto is_complete = [&](std::size_t k) { return scores[k].tests + 1 == scores.size(); };
      Leader leader;
      std::size_t messages = 0;
      for (std::size_t k = 0; k < scores.size(); ++k) {
        messages += scores[k].tests;
        if (is_complete(k)) leader.offer(remaining[k], scores[k].upper);
      }
      Variables field;
      double least = kUnbounded;
      for (std::size_t k = 0; k < scores.size(); ++k) {
        if (!leader.can_lose_to(remaining[k], scores[k].lower)) continue;
        field.push_back(remaining[k]);
        if (!is_complete(k)) least = std::min(least, scores[k].lower);
      }
      if (least == kUnbounded) {
        board.count_tests(messages / 2);
        return field;
      }
      threshold = std::min(raised(threshold, kWorkerGrowth, least), leader.cutoff());
    }
  }

  std::unique_ptr<Workers> workers_;
  Monitor& monitor_;
};

}  // namespace

std::unique_ptr<Search> make_threshold_search() { return std::make_unique<ThresholdSearch>(); }

std::unique_ptr<Search> make_worker_search(std::unique_ptr<Workers> workers, Monitor& monitor) {
  return std::make_unique<WorkerSearch>(std::move(workers), monitor);
}

}  // namespace paralingam
