// Partial scores are lower bounds, so only the least of them need to advance.
#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "order/pace.h"
#include "order/partner_ranking.h"
#include "order/search.h"

namespace paralingam {
namespace {

// Correlations are read again each time the field shrinks to this share, so quadratic in all.
constexpr double kRerankShare = 0.8;

// How many times the usual score of a root counts as a bad harm.
constexpr double kWaitingFactor = 6;

// The best partners come first, so a step's tests do about this share of the harm of the last ones.
constexpr double kFading = 0.5;

class BestFirstSearch final : public Search {
 public:
  BestFirstSearch(Backend& backend, std::size_t variables)
      : backend_(backend), ranking_(backend.summaries()), paces_(variables) {
    queue_.reserve(variables);
    advanced_.reserve(variables);
    best_.reserve(variables);
    waiting_.reserve(variables);
  }

  void run(Scoreboard& board) override {
    const auto remaining = static_cast<double>(board.remaining().size());
    if (remaining <= rerank_at_) {
      ranking_.rank_untested(board, backend_);
      rerank_at_ = kRerankShare * remaining;
    }
    if (board.batching().is_local) ranking_.rank_changed(board, backend_);
    queue_.clear();
    request_first_tests(board);
    while (!advanced_.empty() || !waiting_.empty()) {
      board.run_pending();
      for (const Variable variable : advanced_) {
        paces_[variable].end_round(board.lower(variable));
        enqueue(board, variable);
      }
      advanced_.clear();
      if (board.cutoff() < kUnbounded) request_for_waiting(board);
      if (advanced_.empty()) request_round(board);
      if (advanced_.empty()) request_for_waiting(board);
    }
    ranking_.learn(board);
    usual_score_ = usual_score_ < kUnbounded ? (usual_score_ + board.cutoff()) / 2 : board.cutoff();
  }

 private:
  // A variable that a remaining partner has hurt badly is unlikely to be the root. It waits for the
  // root's own tests, which often dismiss it. A device would lose more by the extra round.
  void request_first_tests(Scoreboard& board) {
    const double bad_harm = board.batching().is_local ? kWaitingFactor * usual_score_ : kUnbounded;
    ranking_.best_partners(board, backend_, best_);
    for (const Pair pair : best_) {
      if (ranking_.did_more_harm(pair, bad_harm)) {
        waiting_.push_back(pair);
      } else {
        start(board, pair);
      }
    }
  }

  void request_for_waiting(Scoreboard& board) {
    for (const Pair pair : waiting_) {
      if (board.is_open(pair.first)) start(board, pair);
    }
    waiting_.clear();
  }

  void start(Scoreboard& board, Pair pair) {
    if (!board.request(pair.first, pair.second)) ranking_.request_best(board, pair.first);
    paces_[pair.first] = {};
    note_tests(board, pair.first, 1);
  }

  void note_tests(const Scoreboard& board, Variable variable, std::size_t count) {
    paces_[variable].begin_round(board.lower(variable), count);
    advanced_.push_back(variable);
  }

  void enqueue(const Scoreboard& board, Variable variable) {
    if (!board.is_open(variable)) return;
    queue_.emplace_back(board.lower(variable), variable);
    std::push_heap(queue_.begin(), queue_.end(), std::greater<>());
  }

  // Until some variable is complete, one that is well behind may never need another test.
  double furthest_worth_advancing(const Scoreboard& board) const {
    if (board.cutoff() < kUnbounded || grants_.empty()) return board.cutoff();
    return 2 * board.lower(grants_.front().variable) + 1e-9;
  }

  void request_round(Scoreboard& board) {
    const Batching batching = board.batching();
    grants_.clear();
    granted_ = 0;
    if (batching.is_local) {
      grant_to_one_level(board, batching);
    } else {
      grant_one_batch(board, batching);
    }
    // Threads that would stand idle may as well work for the variable in front.
    if (!grants_.empty() && granted_ < batching.least) {
      grants_.front().count += batching.least - granted_;
    }
    for (const auto [variable, count] : grants_) note_tests(board, variable, count);
    ranking_.request_best(board, backend_, grants_);
  }

  // The level is the least score that any variable is expected to have after a whole step. All
  // that are under it must pass it to be dismissed, so their tests can share a round without waste.
  void grant_to_one_level(const Scoreboard& board, Batching batching) {
    double level = board.cutoff();
    const auto is_wanted = [&](double score) { return score < level || granted_ < batching.least; };
    while (const std::optional<Variable> variable = take_next(board, is_wanted)) {
      const double score = board.lower(*variable);
      const Pace& pace = paces_[*variable];
      const double step = pace.step(batching.growth);
      const double reach = score + kFading * pace.harm_per_test() * step;
      const double goal = score <= level && level <= reach ? level : board.cutoff();
      level = std::min(level, reach);
      grant(board, *variable, pace.tests_to_gain(goal - score, step));
    }
  }

  void grant_one_batch(const Scoreboard& board, Batching batching) {
    // With a score to beat, tests past it are plain waste, so the steps get shorter.
    const double growth = board.cutoff() < kUnbounded ? batching.growth / 3 : batching.growth;
    const auto is_wanted = [&](double /*score*/) { return granted_ < batching.size; };
    while (const std::optional<Variable> variable = take_next(board, is_wanted)) {
      grant(board, *variable, static_cast<std::size_t>(paces_[*variable].step(growth)));
    }
  }

  // The open variable with the least score, if this round wants it.
  template <typename IsWanted>
  std::optional<Variable> take_next(const Scoreboard& board, const IsWanted& is_wanted) {
    while (!queue_.empty()) {
      const auto [queued_score, variable] = queue_.front();
      if (!is_wanted(queued_score) || queued_score > furthest_worth_advancing(board)) break;
      std::pop_heap(queue_.begin(), queue_.end(), std::greater<>());
      queue_.pop_back();
      if (!board.is_open(variable)) continue;
      // Other variables' tests may have raised its score while it waited.
      if (board.lower(variable) > queued_score) {
        enqueue(board, variable);
        continue;
      }
      return variable;
    }
    return std::nullopt;
  }

  void grant(const Scoreboard& board, Variable variable, std::size_t count) {
    grants_.push_back({variable, count});
    granted_ += std::min(count, board.unrequested(variable));
  }

  Backend& backend_;
  PartnerRanking ranking_;
  std::vector<Pace> paces_;
  std::vector<std::pair<double, Variable>> queue_;
  Variables advanced_;
  // Of the round that is being planned.
  std::vector<PartnerRanking::Grant> grants_;
  std::size_t granted_ = 0;
  std::vector<Pair> best_;
  std::vector<Pair> waiting_;
  double usual_score_ = kUnbounded;
  double rerank_at_ = kUnbounded;
};

}  // namespace

std::unique_ptr<Search> make_best_first_search(Backend& backend, std::size_t variables) {
  return std::make_unique<BestFirstSearch>(backend, variables);
}

}  // namespace paralingam
