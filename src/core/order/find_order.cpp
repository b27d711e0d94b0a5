#include "order/find_order.h"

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
    order_.reserve(variables);
    for (Variable variable = 0; variable < variables; ++variable) count_waits_for(variable, 1);
  }

  Variables ready(const Variables& variables) const {
    Variables result;
    result.reserve(variables.size());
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

std::unique_ptr<Search> make_search(SearchKind kind, const std::vector<Residuals>& groups,
                                    const Prior& prior, Monitor& monitor) {
  Backend& backend = groups.front().backend();
  if (kind == SearchKind::kBestFirst)
    return make_best_first_search(backend, groups.front().units().size());
  if (kind == SearchKind::kExhaustive) return make_exhaustive_search();
  std::unique_ptr<Workers> workers =
      prior.empty() && groups.size() == 1 ? backend.make_workers() : nullptr;
  return workers ? make_worker_search(std::move(workers), monitor) : make_threshold_search();
}

bool is_determined(const std::vector<Residuals>& groups, Variable variable) {
  const auto has_it = [=](const Residuals& group) { return group.is_determined(variable); };
  const auto first = std::find_if(groups.begin(), groups.end(), has_it);
  if (first == groups.end()) return false;
  if (std::all_of(groups.begin(), groups.end(), has_it)) return true;
  throw PartlyDetermined(variable, first - groups.begin());
}

Variables take_determined(const std::vector<Residuals>& groups, Variables& remaining) {
  Variables determined;
  std::size_t kept = 0;
  for (const Variable variable : remaining) {
    if (is_determined(groups, variable)) {
      determined.push_back(variable);
    } else {
      remaining[kept++] = variable;
    }
  }
  remaining.resize(kept);
  return determined;
}

}  // namespace

void describe_residuals(const Residuals& residuals, CausalOrder& result) {
  Loadings loadings = residuals.backend().finish();
  result.loadings = std::move(loadings.on_roots);
  result.share = std::move(loadings.share);
  result.shapes = std::move(loadings.shapes);
  result.units = residuals.units();
}

std::vector<CausalOrder> find_shared_order(const std::vector<Group>& groups, SearchKind search_kind,
                                           const Prior& prior, Monitor& monitor) {
  std::vector<Residuals> residuals;
  residuals.reserve(groups.size());
  for (const Group& group : groups) residuals.emplace_back(group.backend, group.rows);
  const std::size_t variables = residuals.front().units().size();
  const std::unique_ptr<Search> search = make_search(search_kind, residuals, prior, monitor);
  Scoreboard board(residuals, search_kind == SearchKind::kBestFirst, monitor);
  Lineup lineup(prior, variables);
  Variables roots;
  roots.reserve(variables);

  Variables remaining(variables);
  std::iota(remaining.begin(), remaining.end(), 0);
  while (!remaining.empty()) {
    const double left = static_cast<double>(remaining.size()) / static_cast<double>(variables);
    monitor.report(Stage::kOrder, 1 - left * left);
    board.begin(remaining, lineup.ready(remaining));
    if (board.candidates().empty()) throw std::invalid_argument("the prior has a cycle");
    if (board.is_contested()) search->run(board);
    const Variable root = board.root();
    lineup.append(root);
    remaining.erase(std::find(remaining.begin(), remaining.end(), root));

    roots.push_back(root);
    for (Residuals& group : residuals) group.regress_out(root, remaining);
    lineup.append_determined(take_determined(residuals, remaining));
  }

  std::vector<CausalOrder> results(groups.size());
  for (std::size_t g = 0; g < groups.size(); ++g) {
    results[g].order = lineup.order();
    results[g].free = roots;
    results[g].pair_tests = board.pair_tests();
    describe_residuals(residuals[g], results[g]);
  }
  return results;
}

}  // namespace paralingam
