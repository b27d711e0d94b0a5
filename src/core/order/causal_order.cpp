#include "order/causal_order.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "order/search.h"

namespace paralingam {
namespace {

// Builds the order, in which a variable may stand only after all that it waits for.
class Lineup {
 public:
  Lineup(const Prior& prior, std::size_t variables) : prior_(prior), awaited_(variables, 0) {
    for (Variable variable = 0; variable < variables; ++variable) count_waits_for(variable, 1);
  }

  Variables ready(const Variables& variables) const {
    Variables result;
    for (const Variable variable : variables) {
      if (awaited_[variable] == 0) result.push_back(variable);
    }
    return result;
  }

  void append(Variable variable) {
    order_.push_back(variable);
    count_waits_for(variable, -1);
  }

  // Appends these, and any still held from before, as soon as each waits for none.
  void append_determined(const Variables& variables) {
    held_.insert(held_.end(), variables.begin(), variables.end());
    std::sort(held_.begin(), held_.end());
    const auto is_ready = [&](Variable variable) { return awaited_[variable] == 0; };
    for (;;) {
      const auto next = std::find_if(held_.begin(), held_.end(), is_ready);
      if (next == held_.end()) return;
      append(*next);
      held_.erase(next);
    }
  }

  const Variables& order() const { return order_; }

 private:
  void count_waits_for(Variable earlier, int change) {
    if (prior_.empty()) return;
    for (Variable later = 0; later < awaited_.size(); ++later) {
      if (prior_.has(Prior::kPrecedes, earlier, later)) awaited_[later] += change;
    }
  }

  const Prior& prior_;
  std::vector<int> awaited_;
  Variables held_;
  Variables order_;
};

std::unique_ptr<Search> make_search(SearchKind kind, Backend& backend, std::size_t variables,
                                    const Prior& prior, Monitor& monitor) {
  if (kind == SearchKind::kBestFirst) return make_best_first_search(backend, variables);
  if (kind == SearchKind::kExhaustive) return make_exhaustive_search();
  std::unique_ptr<Workers> workers = prior.empty() ? backend.make_workers() : nullptr;
  return workers ? make_worker_search(std::move(workers), monitor) : make_threshold_search();
}

}  // namespace

CausalOrder find_order(Backend& backend, std::size_t rows, SearchKind search_kind,
                       const Prior& prior, Monitor& monitor) {
  Residuals residuals(backend, rows);
  const std::size_t variables = residuals.units().size();
  const std::unique_ptr<Search> search =
      make_search(search_kind, backend, variables, prior, monitor);
  Scoreboard board(residuals, monitor);
  Lineup lineup(prior, variables);
  CausalOrder result;
  result.loadings.resize(variables);

  Variables remaining(variables);
  std::iota(remaining.begin(), remaining.end(), 0);
  while (!remaining.empty()) {
    const double left = static_cast<double>(remaining.size()) / static_cast<double>(variables);
    monitor.report(Stage::kOrder, 1 - left * left);
    board.begin(remaining, lineup.ready(remaining));
    if (board.candidates().empty()) throw std::invalid_argument("the prior has a cycle");
    if (board.candidates().size() > 1) search->run(board);
    const Variable root = board.root();
    lineup.append(root);
    result.free.push_back(root);
    remaining.erase(std::find(remaining.begin(), remaining.end(), root));

    const std::vector<double> loadings = residuals.regress_out(root, remaining);
    Variables determined;
    Variables undetermined;
    for (std::size_t k = 0; k < remaining.size(); ++k) {
      result.loadings[remaining[k]].push_back(loadings[k]);
      (residuals.is_determined(remaining[k]) ? determined : undetermined).push_back(remaining[k]);
    }
    lineup.append_determined(determined);
    remaining = std::move(undetermined);
  }

  result.order = lineup.order();
  result.units = residuals.units();
  result.shapes = backend.shapes();
  for (Variable variable = 0; variable < variables; ++variable) {
    result.share.push_back(residuals.share(variable));
  }
  result.pair_tests = board.pair_tests();
  result.settled_pairs = residuals.settled_pairs();
  return result;
}

}  // namespace paralingam
