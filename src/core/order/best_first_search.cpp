// Partial scores are lower bounds, so only the least of them need to advance.
#include <algorithm>
#include <functional>
#include <utility>

#include "order/partner_ranking.h"
#include "order/search.h"

namespace paralingam {
namespace {

// Correlations are read again each time the field shrinks to this share, so quadratic in all.
constexpr double kRerankShare = 0.8;

// How many times the usual score of a root counts as a bad harm.
constexpr double kWaitingFactor = 6;

class BestFirstSearch final : public Search {
 public:
  BestFirstSearch(Backend& backend, std::size_t variables)
      : backend_(backend), ranking_(backend.summaries()), granted_(variables) {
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
      for (const Variable variable : advanced_) enqueue(board, variable);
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
    ranking_.best_partners(board, best_);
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
    if (!board.request(pair.first, pair.second)) ranking_.request_best(board, pair.first, 1);
    granted_[pair.first] = 1;
    advanced_.push_back(pair.first);
  }

  void enqueue(const Scoreboard& board, Variable variable) {
    if (!board.is_open(variable)) return;
    queue_.emplace_back(board.lower(variable), variable);
    std::push_heap(queue_.begin(), queue_.end(), std::greater<>());
  }

  // Until some variable is complete, one that is well behind may never need another test.
  double furthest_worth_advancing(const Scoreboard& board) const {
    if (board.cutoff() < kUnbounded || advanced_.empty()) return board.cutoff();
    return 2 * board.lower(advanced_.front()) + 1e-9;
  }

  void request_round(Scoreboard& board) {
    const Batching batching = board.batching();
    // With a score to beat, tests past it are plain waste, so the steps get shorter.
    const double growth = board.cutoff() < kUnbounded ? batching.growth / 3 : batching.growth;
    while (!queue_.empty() && board.pending() < batching.size) {
      if (queue_.front().first > furthest_worth_advancing(board)) break;
      std::pop_heap(queue_.begin(), queue_.end(), std::greater<>());
      const auto [queued_score, variable] = queue_.back();
      queue_.pop_back();
      if (!board.is_open(variable)) continue;
      // Other variables' tests may have raised its score while it waited.
      if (board.lower(variable) > queued_score) {
        enqueue(board, variable);
        continue;
      }
      grant(board, variable,
            static_cast<std::size_t>(std::ceil(growth * static_cast<double>(granted_[variable]))));
      advanced_.push_back(variable);
    }
    // Threads that would stand idle may as well work for the variable in front.
    if (!advanced_.empty() && board.pending() < batching.least) {
      grant(board, advanced_.front(), batching.least - board.pending());
    }
  }

  void grant(Scoreboard& board, Variable variable, std::size_t quota) {
    ranking_.request_best(board, variable, quota);
    granted_[variable] += quota;
  }

  Backend& backend_;
  PartnerRanking ranking_;
  std::vector<std::size_t> granted_;
  std::vector<std::pair<double, Variable>> queue_;
  Variables advanced_;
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
