#include "fit/direct_pilot.h"
#include "harness.h"
#include "simulate.h"
#include "sparse/score_factory.h"
#include "sparse/sparse_fit.h"
#include "sparse/starts.h"

using namespace paralingam;
using namespace paralingam::sparse;
using namespace paralingam::testing;

namespace {

// Its first column is two-valued, its second constant, and its last a copy.
Data mixed_table(std::size_t rows, std::size_t columns) {
  Data data = simulate(rows, columns, testing::Graph::kRandom, 1);
  for (std::size_t row = 0; row < rows; ++row) {
    data.column(0)[row] = data.column(0)[row] > 0;
    data.column(1)[row] = 7;
    data.column(columns - 1)[row] = -2 * data.column(2)[row];
  }
  return data;
}

SparseFit fit(const Data& data, std::size_t threads, const Kernels& kernels = find_kernels(""),
              Monitor monitor = {}) {
  const Table table = data.table();
  std::vector<char> is_two_valued(table.columns, false);
  is_two_valued[0] = true;
  ThreadPool pool(threads, monitor);
  return fit_sparse({table, is_two_valued}, Constraints(table.columns), 1, direct_pilot, kernels,
                    pool);
}

void check_same_edges(const SparseFit& fit, const SparseFit& expected, double tolerance) {
  CHECK(fit.edges.size() == expected.edges.size());
  for (std::size_t k = 0; k < std::min(fit.edges.size(), expected.edges.size()); ++k) {
    CHECK(fit.edges[k].from == expected.edges[k].from && fit.edges[k].to == expected.edges[k].to);
    CHECK_NEAR(fit.edges[k].estimate, expected.edges[k].estimate, tolerance);
  }
}

// Without a score's anchors, or its short way to a few candidates.
struct PlainScore final : LocalScore {
  explicit PlainScore(const LocalScore& whole) : score(whole) {}

  std::size_t effective_rows() const override { return score.effective_rows(); }
  std::unique_ptr<FamilyFit> fit(const Variables& parents) const override {
    return score.fit(parents);
  }

  const LocalScore& score;
};

struct Searched {
  ScoredGraph best;
  bool has_shared_cause;
};

enum class Way { kShort, kPlain, kUsualPace };

Searched searched(const Data& data, Way way, std::size_t threads = 1) {
  const Observations observations(data.table(), std::vector<char>(data.table().columns, false));
  const Constraints constraints(data.table().columns);
  Monitor monitor;
  ThreadPool pool(threads, monitor);
  const Sample sample(observations, constraints, find_kernels(""), pool);
  SearchProblem problem = {{}, constraints, 1, data.rows, 0};
  problem.has_shared_cause = way != Way::kUsualPace && has_shared_cause(sample, constraints, pool);
  std::vector<std::unique_ptr<LocalScore>> scores;
  for (Variable target = 0; target < sample.variables(); ++target) {
    scores.push_back(make_score(sample, target));
    if (way == Way::kPlain) scores.push_back(std::make_unique<PlainScore>(*scores.back()));
    problem.scores.push_back(scores.back().get());
  }
  return {search_graph(problem, find_starts(sample, constraints, direct_pilot, pool), pool),
          problem.has_shared_cause};
}

}  // namespace

TEST(threads_and_kernels_do_not_change_a_sparse_fit) {
  for (const Data& data : {mixed_table(67, 130), mixed_table(201, 20)}) {
    const SparseFit alone = fit(data, 1);
    CHECK(alone.edges.size() > data.table().columns / 2);
    CHECK(alone.noises.front().is_logistic);
    CHECK(alone.noises.back().share < kDeterminedShare);
    const SparseFit shared = fit(data, 3);
    CHECK(shared.order == alone.order);
    check_same_edges(shared, alone, 0);
    for (const Kernels* kernels : supported_kernels()) {
      check_same_edges(fit(data, 1, *kernels), alone, 1e-8);
    }
  }
}

// Under AddressSanitizer this also shows that nothing leaks.
TEST(a_sparse_fit_can_be_interrupted) {
  struct Interrupt {};
  const Data data = mixed_table(60, 70);
  for (const double fraction : {0.0, 0.7}) {
    const auto stop = [=](Stage, double done) {
      if (done >= fraction) throw Interrupt{};
    };
    CHECK_THROWS(fit(data, 2, find_kernels(""), Monitor(stop, {})), Interrupt);
  }
}

TEST(anchors_do_not_change_a_dense_graph) {
  const Data data = simulate(1500, 64, testing::Graph::kDense, 5);
  const ScoredGraph anchored = searched(data, Way::kShort).best;
  CHECK(anchored.graph.edges() > 12 * 64);
  const ScoredGraph plain = searched(data, Way::kPlain).best;
  CHECK(anchored.graph.parents == plain.graph.parents);
  CHECK_NEAR(anchored.score, plain.score, 1e-2);
  const ScoredGraph shared = searched(data, Way::kShort, 3).best;
  CHECK(shared.graph.order == anchored.graph.order && shared.score == anchored.score);
}

TEST(a_shared_cause_gets_a_pace_that_scores_as_well) {
  Data data = simulate(60, 500, testing::Graph::kRandom, 6);
  CHECK(!searched(data, Way::kShort).has_shared_cause);
  const Data hidden = simulate(data.rows, 1, testing::Graph::kRandom, 7);
  for (std::size_t k = 0; k < data.table().columns; ++k) {
    for (std::size_t row = 0; row < data.rows; ++row) {
      data.column(k)[row] += 2 * hidden.table().values[row];
    }
  }
  const Searched alone = searched(data, Way::kShort);
  CHECK(alone.has_shared_cause);
  CHECK(alone.best.score < searched(data, Way::kUsualPace).best.score);
  const ScoredGraph plain = searched(data, Way::kPlain, 3).best;
  CHECK(plain.graph.parents == alone.best.graph.parents && plain.score == alone.best.score);
}
