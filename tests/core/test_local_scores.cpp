#include <numeric>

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

// Every pair is correlated. The last column is the sum of the two before it.
struct ScoredDense {
  static constexpr Variable kColumns = 150;

  static Data table() {
    Data data = simulate(403, kColumns, testing::Graph::kSparse, 3);
    for (std::size_t row = 0; row < data.rows; ++row) {
      data.column(kColumns - 1)[row] =
          data.column(kColumns - 2)[row] + data.column(kColumns - 3)[row];
    }
    return data;
  }

  const Kernels& kernels;
  Data data = table();
  Observations observations{data.table(), std::vector<char>(kColumns, false)};
  Monitor monitor = {};
  ThreadPool pool{1, monitor};
  Sample sample{observations, Constraints(kColumns), kernels, pool};
  std::unique_ptr<EquationScore> score = make_score(sample, 0);
};

Variables variables_from(Variable first, Variable end, const Variables& more = {}) {
  Variables variables(end - first);
  std::iota(variables.begin(), variables.end(), first);
  variables.insert(variables.end(), more.begin(), more.end());
  return variables;
}

void check_same_fit(const FamilyFit& fit, const FamilyFit& plain) {
  CHECK_NEAR(fit.quick_misfit(), plain.quick_misfit(), 1e-8);
  CHECK_NEAR(fit.misfit(), plain.misfit(), 1e-4);
  const std::vector<Removal> removals = fit.removals();
  const std::vector<Removal> plain_removals = plain.removals();
  for (std::size_t k = 0; k < removals.size(); ++k) {
    CHECK(removals[k].parent == plain_removals[k].parent);
    CHECK_NEAR(removals[k].loss, plain_removals[k].loss, 1e-7);
  }
  const auto is_open = [](Variable other) {
    return other > 0 && other + 1 < ScoredDense::kColumns;
  };
  const std::vector<Offer> offers = fit.offers(0.5, 40, is_open);
  const std::vector<Offer> plain_offers = plain.offers(0.5, 40, is_open);
  CHECK(!offers.empty() && offers.size() == plain_offers.size());
  for (std::size_t k = 0; k < std::min(offers.size(), plain_offers.size()); ++k) {
    CHECK(offers[k].candidate == plain_offers[k].candidate);
    CHECK_NEAR(offers[k].gain, plain_offers[k].gain, 1e-4);
  }
}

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

TEST(an_anchored_score_gives_the_fits_of_the_plain_one) {
  // The anchor's own, fewer, more, both, too different, and collinear.
  const std::vector<Variables> sets = {variables_from(10, 80),
                                       variables_from(13, 79),
                                       variables_from(7, 84),
                                       variables_from(20, 90),
                                       variables_from(12, 78, {99, 140}),
                                       variables_from(70, 100),
                                       variables_from(10, 80, {147, 148, 149})};
  for (const Kernels* kernels : supported_kernels()) {
    const ScoredDense dense = {*kernels};
    const auto anchored = dense.score->anchored_at(sets[0]);
    const auto moved = anchored->anchored_at(sets[3])->anchored_at(sets[4]);
    // It shares changes with the fits below.
    const auto held = anchored->fit(sets[3]);
    for (std::size_t k = 0; k < sets.size(); ++k) {
      in_case(text(kernels->name, ", set ", k));
      check_contract(*anchored, 0, sets[k]);
      check_same_fit(*anchored->fit(sets[k]), *dense.score->fit(sets[k]));
      check_same_fit(*moved->fit(sets[k]), *dense.score->fit(sets[k]));
    }
    CHECK(anchored->anchored_at(sets.back()) == nullptr);
  }
}

TEST(the_short_ways_to_the_weakest_parent_and_the_best_offer_agree_with_the_long) {
  const ScoredDense dense = {find_kernels("")};
  const Variables parents = {3, 50, 77};
  const auto fit = dense.score->fit(parents);
  for (const Variables& kept : {Variables{}, Variables{fit->removals()[0].parent}, parents}) {
    CHECK(fit->weakest(kept).parent == fit->FamilyFit::weakest(kept).parent);
    CHECK(fit->weakest(kept).loss == fit->FamilyFit::weakest(kept).loss);
  }
  for (const Variable count : {0, 1, 5, 64, 65, 140}) {
    Variables candidates = variables_from(2, 2 + count);
    std::reverse(candidates.begin(), candidates.end());
    for (const double least_gain : {0.01, 3.0, 1e4}) {
      const Offer best = fit->best_of(candidates, least_gain);
      const Offer scanned = fit->FamilyFit::best_of(candidates, least_gain);
      CHECK(best.candidate == scanned.candidate && best.gain == scanned.gain);
    }
  }
}

TEST(offers_are_the_best_of_all_refits) {
  const ScoredDense dense = {find_kernels("")};
  const Variables parents = {3, 50};
  const auto fit = dense.score->fit(parents);
  const auto is_open = [](Variable other) { return other % 3 == 1; };
  std::vector<std::pair<double, Variable>> refits;
  for (Variable other = 1; other < ScoredDense::kColumns; other += 3) {
    refits.emplace_back(dense.score->fit(with_parent(parents, other))->quick_misfit(), other);
  }
  std::sort(refits.begin(), refits.end());
  const std::vector<Offer> offers = fit->offers(0, 30, is_open);
  CHECK(offers.size() == 30);
  for (std::size_t k = 0; k < offers.size(); ++k) CHECK(offers[k].candidate == refits[k].second);
}

TEST(counting_patterns_gives_the_logistic_equation_of_the_rows) {
  constexpr std::size_t kColumns = 8;
  Data data = simulate(333, kColumns, testing::Graph::kRandom, 4);
  for (std::size_t k = 0; k < kColumns; ++k) {
    for (std::size_t row = 0; row < data.rows; ++row) data.column(k)[row] = data.column(k)[row] > 0;
  }
  // A third value in one parent keeps the rows from being counted.
  Data nudged = data;
  nudged.column(1)[0] += 1e-11;
  const auto equation_in = [&](const Data& table, const RowNumbers& left_out) {
    std::vector<char> is_two_valued(kColumns, false);
    is_two_valued[0] = 1;
    Observations observations(table.table(), is_two_valued);
    observations.experiments.perturbed = {left_out};
    Monitor monitor;
    ThreadPool pool(1, monitor);
    Sample sample(observations, Constraints(kColumns), find_kernels(""), pool);
    sample.leave_out_perturbed_rows();
    CHECK((sample.sides(1) != nullptr) == (&table == &data));
    return make_score(sample, 0)->estimate({1, 2, 4, 5, 7});
  };
  for (const RowNumbers& left_out : {RowNumbers{}, RowNumbers{5, 63, 64, 200, 332}}) {
    const FittedEquation counted = equation_in(data, left_out);
    const FittedEquation plain = equation_in(nudged, left_out);
    CHECK(counted.noise.is_logistic && !counted.noise.is_separated);
    CHECK_NEAR(counted.noise.deviance, plain.noise.deviance, 1e-8);
    CHECK_NEAR(counted.noise.intercept, plain.noise.intercept, 1e-8);
    for (std::size_t k = 0; k < counted.coefficients.size(); ++k) {
      CHECK_NEAR(counted.coefficients[k], plain.coefficients[k], 1e-8);
    }
  }
}

TEST(the_logistic_kernel_agrees_with_the_library) {
  const std::vector<double> margins = {-1e4, -40, -2.5, -1e-9, 0, 0.3, 17, 1e4};
  for (const Kernels* kernels : supported_kernels()) {
    for (std::size_t row = 0; row < margins.size(); ++row) {
      std::vector<double> weights(margins.size(), 0);
      std::vector<double> misses = weights;
      std::vector<double> variances = weights;
      weights[row] = 3;
      const double deviance = kernels->logistic_terms(
          margins.data(), weights.data(), margins.size(), misses.data(), variances.data());
      const double margin = margins[row];
      const double miss = 1 / (1 + std::exp(margin));
      CHECK_NEAR(deviance, 6 * (std::log1p(std::exp(-std::fabs(margin))) + std::max(-margin, 0.0)),
                 1e-13);
      CHECK_NEAR(misses[row], 3 * miss, 1e-14);
      CHECK_NEAR(variances[row], 3 * miss * (1 - miss), 1e-14);
    }
  }
}
