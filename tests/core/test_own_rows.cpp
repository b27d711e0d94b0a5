#include "fit/direct_pilot.h"
#include "score_contract.h"
#include "simulate.h"
#include "sparse/score_factory.h"
#include "sparse/sparse_fit.h"

using namespace paralingam;
using namespace paralingam::sparse;
using namespace paralingam::testing;

namespace {

constexpr std::size_t kExperimentRows = 333;
constexpr std::size_t kExperimentColumns = 9;
constexpr Variable kKnocked = 4;

// Every third row, and more of them than one pass of the kernel sums.
RowNumbers knocked_rows() {
  RowNumbers rows;
  for (std::size_t row = 1; row < kExperimentRows; row += 3) rows.push_back(row);
  return rows;
}

Data knocked_table() {
  Data data = simulate(kExperimentRows, kExperimentColumns, testing::Graph::kRandom, 3);
  for (const std::size_t row : knocked_rows()) data.column(kKnocked)[row] = -20;
  return data;
}

std::vector<double> kept_cells(const Data& data) {
  std::vector<double> cells;
  for (std::size_t cell = 0; cell < data.values.size(); ++cell) {
    if (cell % kExperimentRows % 3 != 1) cells.push_back(data.values[cell]);
  }
  return cells;
}

Observations experiment_on(const Data& data) {
  Observations observations(data.table(), std::vector<char>(kExperimentColumns, 0));
  observations.experiments.perturbed.resize(kExperimentColumns);
  observations.experiments.perturbed[kKnocked] = knocked_rows();
  return observations;
}

}  // namespace

TEST(an_equation_that_leaves_rows_out_is_that_of_the_other_rows) {
  const Data data = knocked_table();
  const std::vector<double> cells = kept_cells(data);
  Constraints constraints(kExperimentColumns);
  constraints.is_sink[1] = 1;
  const Observations whole = experiment_on(data);
  const Observations part({cells.data(), cells.size() / kExperimentColumns, kExperimentColumns},
                          whole.is_two_valued);
  Monitor monitor;
  ThreadPool pool(2, monitor);
  for (const Kernels* kernels : supported_kernels()) {
    Sample sample(whole, constraints, *kernels, pool);
    sample.leave_out_perturbed_rows();
    const Sample plain(part, constraints, *kernels, pool);
    const auto score = make_score(sample, kKnocked);
    const auto expected = make_score(plain, kKnocked);
    CHECK(score->effective_rows() == plain.rows());
    const IsOpen is_open = [](Variable other) { return other != kKnocked; };
    for (const Variables& parents : std::vector<Variables>{{}, {0}, {2, 3, 8}}) {
      const auto fit = score->fit(parents);
      const auto other = expected->fit(parents);
      CHECK(std::fabs(fit->misfit() - other->misfit()) < 1e-7);
      const std::vector<Offer> offers = fit->offers(0.01, 9, is_open);
      const std::vector<Offer> wanted = other->offers(0.01, 9, is_open);
      CHECK(!offers.empty() && offers.size() == wanted.size());
      for (std::size_t k = 0; k < std::min(offers.size(), wanted.size()); ++k) {
        CHECK(offers[k].candidate == wanted[k].candidate);
        CHECK(std::fabs(offers[k].gain - wanted[k].gain) < 1e-3);
      }
      check_removals(*fit, parents);
      check_offers(*fit, parents, is_open);
    }
  }
}

TEST(a_search_with_experiments_buys_a_shift_on_any_number_of_threads) {
  constexpr Variable kShifted = 7;
  Data data = knocked_table();
  for (const std::size_t row : knocked_rows()) data.column(kShifted)[row] += 50;
  Observations observations = experiment_on(data);
  Experiments& experiments = observations.experiments;
  experiments.conditions = {knocked_rows(), {0, 3, 6, 9, 12}};
  experiments.surcharges.assign(kExperimentColumns, 1);
  experiments.discounts.assign(kExperimentColumns, {});
  experiments.discounts[0] = {{2, 3}};
  experiments.is_outlying.assign(kExperimentRows, 0);
  experiments.is_outlying[0] = 1;
  Monitor monitor;
  std::vector<double> scores;
  for (const std::size_t threads : {1, 3}) {
    ThreadPool pool(threads, monitor);
    const SparseFit fit = fit_sparse(observations, Constraints(kExperimentColumns), 1, direct_pilot,
                                     find_kernels(""), pool);
    CHECK(fit.order.size() == kExperimentColumns);
    CHECK(std::any_of(fit.edges.begin(), fit.edges.end(), [](const Edge& edge) {
      return edge.from == kExperimentColumns && edge.to == kShifted;
    }));
    scores.push_back(fit.score);
  }
  CHECK(scores[0] == scores[1]);
}
