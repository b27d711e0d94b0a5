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

class BestFirstSearch final : public Search {
 public:
  BestFirstSearch(Backend& backend, std::size_t variables)
      : backend_(backend), ranking_(variables), granted_(variables) {}

  void run(Scoreboard& board) override {
    const auto remaining = static_cast<double>(board.remaining().size());
    if (remaining <= rerank_at_) {
      ranking_.rank_untested(board.remaining(), backend_);
      rerank_at_ = kRerankShare * remaining;
    }
    if (board.batching().is_local) ranking_.rank_changed(board.remaining(), backend_);
    queue_.clear();
    advanced_ = board.candidates();
    ranking_.request_one_each(board);
    for (const Variable variable : advanced_) granted_[variable] = 1;
    while (board.pending() > 0) {
      board.run_pending();
      for (const Variable variable : advanced_) enqueue(board, variable);
      advanced_.clear();
      request_round(board);
    }
    ranking_.learn(board);
  }

 private:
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
    if (batching.is_local && !advanced_.empty() && board.pending() < batching.size) {
      grant(board, advanced_.front(), batching.size - board.pending());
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
  double rerank_at_ = kUnbounded;
};

}  // namespace

std::unique_ptr<Search> make_best_first_search(Backend& backend, std::size_t variables) {
  return std::make_unique<BestFirstSearch>(backend, variables);
}

}  // namespace paralingam
