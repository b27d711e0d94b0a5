#include "order/search.h"

namespace paralingam {
namespace {

class ExhaustiveSearch final : public Search {
 public:
  void run(Scoreboard& board) override {
    constexpr std::size_t kBatch = 16384;
    for (const Variable variable : board.candidates()) {
      board.request_all(variable);
      if (board.pending() >= kBatch) board.run_pending();
    }
    board.run_pending();
  }
};

}  // namespace

std::unique_ptr<Search> make_exhaustive_search() { return std::make_unique<ExhaustiveSearch>(); }

}  // namespace paralingam
