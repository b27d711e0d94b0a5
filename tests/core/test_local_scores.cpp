#include "score_contract.h"
#include "simulate.h"
#include "sparse/score_factory.h"

using namespace paralingam;
using namespace paralingam::sparse;
using namespace paralingam::testing;

namespace {

constexpr std::size_t kScoredRows = 300;
constexpr std::size_t kCountedRows = 200;
// Those before are linear in each other. Each kind of score needs a column for which it is chosen.
enum : Variable { kFlag = 6, kOtherFlag, kOppositeFlag, kConstant, kSum, kScoredColumns };

Data scored_table() {
  Data data = simulate(kScoredRows, kScoredColumns, testing::Graph::kRandom, 2);
  for (std::size_t row = 0; row < data.rows; ++row) {
    data.column(kFlag)[row] = data.column(kFlag)[row] > data.column(kFlag)[0];
    data.column(kOtherFlag)[row] = data.column(0)[row] > data.column(0)[1];
    data.column(kOppositeFlag)[row] = 1 - data.column(kFlag)[row];
    data.column(kConstant)[row] = 3;
    data.column(kSum)[row] = data.column(0)[row] + data.column(1)[row];
  }
  return data;
}

Observations observations_of(const Data& data) {
  std::vector<char> is_two_valued(kScoredColumns, false);
  for (const Variable flag : {kFlag, kOtherFlag, kOppositeFlag, kConstant}) is_two_valued[flag] = 1;
  Observations observations(data.table(), is_two_valued);
  observations.effective_rows = kCountedRows;
  return observations;
}

struct Scored {
  Data data = scored_table();
  Observations observations = observations_of(data);
  Monitor monitor;
  ThreadPool pool{1, monitor};
  Sample sample{observations, Constraints(kScoredColumns), find_kernels(""), pool};

  std::unique_ptr<EquationScore> score(Variable target) const { return make_score(sample, target); }
};

}  // namespace

TEST(every_score_keeps_the_contract) {
  const Scored scored;
  const std::vector<Variables> sets = {
      {}, {0}, {0, 1}, {2, 3, 5, kFlag}, {0, 1, kSum}, {1, kFlag, kOppositeFlag, kConstant}};
  for (Variable target = 0; target < kScoredColumns; ++target) {
    for (std::size_t k = 0; k < sets.size(); ++k) {
      if (Constraints::holds(sets[k], target)) continue;
      in_case(text("variable ", target, ", set ", k));
      const auto score = scored.score(target);
      check_contract(*score, target, sets[k]);
      const std::vector<double> coefficients = score->estimate(sets[k]).coefficients;
      CHECK(coefficients.size() == (target == kConstant ? 0 : sets[k].size()));
      for (const double coefficient : coefficients) CHECK(std::isfinite(coefficient));
    }
  }
}

TEST(gains_and_losses_are_those_of_a_refit) {
  const Scored scored;
  const Variables parents = {1, 3, 4};
  for (const Variable target : {Variable{2}, Variable{kFlag}}) {
    const auto score = scored.score(target);
    const auto fit = score->fit(parents);
    const auto rise_to = [&](const Variables& others) {
      return score->fit(others)->quick_misfit() - fit->quick_misfit();
    };
    for (const Removal removal : fit->removals()) {
      CHECK_NEAR(removal.loss, rise_to(without_parent(parents, removal.parent)), 1e-8);
    }
    const auto is_open = [&](Variable other) { return other != target && other <= kOtherFlag; };
    const std::vector<Offer> offers = fit->offers(0, kScoredColumns, is_open);
    CHECK(offers.size() == kOtherFlag - parents.size());
    for (const Offer offer : offers) {
      CHECK_NEAR(offer.gain, -rise_to(with_parent(parents, offer.candidate)), 1e-4);
    }
  }
}

TEST(least_squares_counts_the_shape_of_the_noise_and_finds_exact_sums) {
  const Scored scored;
  const Variables one = {0};
  const Variables both = {0, 1};
  const auto score = scored.score(kSum);
  const auto fit = score->fit(one);
  const double correlation = scored.sample.correlation(kSum, 0);
  CHECK_NEAR(fit->quick_misfit(), kCountedRows * std::log(1 - correlation * correlation), 1e-9);
  CHECK(fit->misfit() < fit->quick_misfit());
  CHECK(!fit->is_exact() && score->fit(both)->is_exact());
  const FittedEquation equation = score->estimate(both);
  for (const Variable parent : both) {
    CHECK_NEAR(equation.coefficients[parent] * equation.unit,
               scored.sample.units()[parent].deviation, 1e-10 * equation.unit);
  }
}

// With one two-valued parent, the fitted chances are the shares in the table of counts.
TEST(the_logistic_score_is_the_deviance_of_the_rows_that_count) {
  const Scored scored;
  const Table table = scored.data.table();
  double counts[2][2] = {};
  for (std::size_t row = 0; row < table.rows; ++row) {
    ++counts[table.column(kOtherFlag)[row] > 0][table.column(kFlag)[row] > 0];
  }
  double deviance = 0;
  for (const auto& given : counts) {
    for (const double count : given) {
      deviance -= 2 * count * std::log(count / (given[0] + given[1]));
    }
  }
  const Variables parents = {kOtherFlag};
  const auto score = scored.score(kFlag);
  CHECK_NEAR(score->fit(parents)->misfit(), deviance * kCountedRows / kScoredRows, 1e-6);
  const FittedEquation equation = score->estimate(parents);
  CHECK(equation.noise.is_logistic && !equation.noise.is_separated);
  CHECK(equation.coefficients.size() == 1);
  CHECK_NEAR(equation.coefficients[0] / scored.sample.units()[kOtherFlag].deviation,
             std::log(counts[1][1] * counts[0][0] / (counts[1][0] * counts[0][1])), 1e-6);
}

TEST(a_two_valued_variable_may_be_separated_determined_or_constant) {
  const Scored scored;
  CHECK(scored.score(kOtherFlag)->estimate({0}).noise.is_separated);
  const Noise of_dummy = scored.score(kOppositeFlag)->estimate({kFlag}).noise;
  CHECK(!of_dummy.is_logistic && of_dummy.share < kDeterminedShare);
  CHECK(scored.score(kConstant)->estimate({0}).coefficients.empty());
}
