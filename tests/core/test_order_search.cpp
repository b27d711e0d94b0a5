// The search over orders, on scores that share nothing with those of the package.
#include <numeric>
#include <random>

#include "score_contract.h"
#include "sparse/search.h"

using namespace paralingam;
using namespace paralingam::sparse;
using namespace paralingam::testing;

namespace {

using Misfit = std::function<double(const Variables& parents)>;

// Finds gains and losses by refitting.
class ToyFit final : public FamilyFit {
 public:
  ToyFit(const Misfit& misfit_of, const Variables& parents, std::size_t variables)
      : misfit_of_(misfit_of),
        parents_(parents),
        variables_(variables),
        misfit_(misfit_of(parents)) {}

  double quick_misfit() const override { return misfit_; }
  double misfit() const override { return misfit_; }
  bool is_exact() const override { return false; }

  std::vector<Removal> removals() const override {
    std::vector<Removal> removals;
    for (const Variable parent : parents_) {
      const double loss = misfit_of_(without_parent(parents_, parent)) - misfit_;
      removals.push_back({parent, std::max(loss, 0.0)});
    }
    std::sort(removals.begin(), removals.end(), [](auto a, auto b) { return a.loss < b.loss; });
    return removals;
  }

  std::vector<Offer> offers(double least_gain, std::size_t most,
                            const IsOpen& is_open) const override {
    std::vector<Offer> offers;
    for (Variable other = 0; other < variables_; ++other) {
      if (!is_open(other) || Constraints::holds(parents_, other)) continue;
      const double gain = misfit_ - misfit_of_(with_parent(parents_, other));
      if (gain > least_gain) offers.push_back({other, static_cast<float>(gain)});
    }
    std::stable_sort(offers.begin(), offers.end(), [](auto a, auto b) { return a.gain > b.gain; });
    offers.resize(std::min(most, offers.size()));
    return offers;
  }

 private:
  const Misfit& misfit_of_;
  const Variables& parents_;
  std::size_t variables_;
  double misfit_;
};

constexpr std::size_t kToyRows = 200;

struct ToyScore final : LocalScore {
  ToyScore(Misfit misfit, std::size_t count) : misfit_of(std::move(misfit)), variables(count) {}

  std::size_t effective_rows() const override { return rows; }

  std::unique_ptr<FamilyFit> fit(const Variables& parents) const override {
    return std::make_unique<ToyFit>(misfit_of, parents, variables);
  }

  Misfit misfit_of;
  std::size_t variables;
  std::size_t rows = kToyRows;
};

using ParentSets = std::vector<Variables>;

// It starts from the variables' own order.
ParentSets search_with(const std::vector<ToyScore>& scores, const Constraints& constraints,
                       std::size_t threads = 1) {
  SearchProblem problem = {{}, constraints, 1, kToyRows};
  for (const ToyScore& score : scores) problem.scores.push_back(&score);
  Starts starts = {Variables(scores.size()), std::vector<char>(scores.size(), false), std::nullopt};
  std::iota(starts.order.begin(), starts.order.end(), 0);
  Monitor monitor;
  ThreadPool pool(threads, monitor);
  return search_graph(problem, starts, pool).graph.parents;
}

// Each planted parent gains the same, and no other gains anything.
std::vector<ToyScore> planted_scores(const ParentSets& planted, double gain) {
  std::vector<ToyScore> scores;
  for (const Variables& wanted : planted) {
    const auto misfit_of = [=](const Variables& parents) {
      double misfit = 0;
      for (const Variable parent : parents) misfit -= gain * Constraints::holds(wanted, parent);
      return misfit;
    };
    scores.emplace_back(misfit_of, planted.size());
  }
  return scores;
}

using Column = std::vector<double>;

double dot_of(const Column& a, const Column& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Least squares on each parent and its square, where the second column pays log n.
double quadratic_misfit(const std::vector<Column>& columns, Variable target,
                        const Variables& parents) {
  std::vector<Column> terms = {Column(kToyRows, 1)};
  for (const Variable parent : parents) {
    terms.insert(terms.end(), 2, columns[parent]);
    for (double& value : terms.back()) value *= value;
  }
  terms.push_back(columns[target]);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    for (std::size_t j = 0; j < k; ++j) {
      const double slope = dot_of(terms[k], terms[j]) / dot_of(terms[j], terms[j]);
      for (std::size_t row = 0; row < kToyRows; ++row) terms[k][row] -= slope * terms[j][row];
    }
  }
  return kToyRows * std::log(dot_of(terms.back(), terms.back())) +
         parents.size() * std::log(kToyRows);
}

}  // namespace

TEST(the_search_finds_a_planted_graph_from_the_reverse_order) {
  ParentSets planted(12);
  for (Variable child = 0; child < planted.size(); ++child) {
    for (const Variable parent : {child + 1, child + 4}) {
      if (parent < planted.size()) planted[child].push_back(parent);
    }
  }
  const std::vector<ToyScore> scores = planted_scores(planted, 100);
  Constraints constraints(planted.size());
  for (const std::size_t threads : {1, 3}) {
    CHECK(search_with(scores, constraints, threads) == planted);
  }
  constraints.banned[0] = {1};
  planted[0] = {4};
  CHECK(search_with(scores, constraints) == planted);
}

TEST(an_equation_with_few_rows_of_its_own_pays_more_for_a_parent) {
  const ParentSets planted = {{2}, {2}, {}};
  std::vector<ToyScore> scores = planted_scores(planted, 20);
  CHECK(search_with(scores, Constraints(3)) == planted);
  scores[1].rows = 3;
  CHECK(search_with(scores, Constraints(3)) == ParentSets({{2}, {}, {}}));
}

TEST(the_search_finds_effects_that_no_correlation_shows) {
  std::mt19937 random(1);
  const auto uniform = [&] { return static_cast<double>(random()) / 0x1p31 - 1; };
  std::vector<Column> columns(4, Column(kToyRows));
  // Each row comes again with the causes negated, so they are uncorrelated with their effects.
  for (std::size_t row = 0; row < kToyRows; row += 2) {
    const double x = uniform();
    const double z = uniform();
    const double values[] = {x * x + uniform() / 10, x * x - z * z + uniform() / 10, x, z};
    for (std::size_t k = 0; k < columns.size(); ++k) {
      columns[k][row] = values[k];
      columns[k][row + 1] = k < 2 ? values[k] : -values[k];
    }
  }
  std::vector<ToyScore> scores;
  for (Variable target = 0; target < columns.size(); ++target) {
    scores.emplace_back(
        [&, target](const Variables& parents) {
          return quadratic_misfit(columns, target, parents);
        },
        columns.size());
  }
  check_contract(scores[1], 1, {0});
  CHECK(search_with(scores, Constraints(4)) == ParentSets({{2}, {2, 3}, {}, {}}));
}
