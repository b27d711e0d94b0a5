#pragma once

#include <memory>

#include "order/scoreboard.h"

namespace paralingam {

// Chooses which pairs to test. It has no say in the result.
class Search {
 public:
  virtual ~Search() = default;

  // Runs tests until no candidate is open, or only one is left.
  virtual void run(Scoreboard& board) = 0;
};

std::unique_ptr<Search> make_exhaustive_search();
std::unique_ptr<Search> make_threshold_search();
std::unique_ptr<Search> make_worker_search(std::unique_ptr<Workers> workers, Monitor& monitor);
std::unique_ptr<Search> make_best_first_search(Backend& backend, std::size_t variables);

}  // namespace paralingam
