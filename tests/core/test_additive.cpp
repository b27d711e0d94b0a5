#include <random>
#include <tuple>

#include "additive/additive_fit.h"
#include "additive/additive_score.h"
#include "additive/scales.h"
#include "fit/direct_pilot.h"
#include "score_contract.h"

namespace paralingam::additive {
namespace {

// Its own noise is all that a root has. Each of the others has kRoot or kSkewed as its parent.
enum : Variable { kRoot, kBent, kSkewed, kFloored, kScore, kGroup, kUnvarying, kMeasuredColumns };

struct MeasuredTable {
  explicit MeasuredTable(std::size_t count) : rows(count), values(count * kMeasuredColumns) {
    std::mt19937_64 engine(1);
    const auto uniform = [&] { return (static_cast<double>(engine() >> 11) + 0.5) * 0x1p-53; };
    const auto logistic = [&] { return std::log(1 / uniform() - 1); };
    for (std::size_t row = 0; row < rows; ++row) {
      const auto cell = [&](Variable column) -> double& { return values[column * rows + row]; };
      const double root = cell(kRoot) = 4 * uniform() - 2;
      const double skewed = root + 2 * uniform();
      const double latent = 2 * root + logistic();
      cell(kBent) = root * root + uniform();
      cell(kSkewed) = std::exp(skewed);
      cell(kFloored) = std::max(skewed + 2 * uniform(), 1.0);
      cell(kScore) = (latent > -2) + (latent > 0) + (latent > 2);
      cell(kGroup) = 2 * root > logistic() ? 0 : 1 + (uniform() < 0.5);
    }
    codings[kRoot].may_curve = true;
    codings[kRoot].knots = {-1.9, 1.9, 0, -1, 1};
    codings[kSkewed].powers = {1, 0.5, 0};
    codings[kFloored].lower = 1;
    codings[kScore].measurement = Measurement::kOrdered;
    codings[kGroup].measurement = Measurement::kNominal;
  }

  Table table() const { return {values.data(), rows, kMeasuredColumns}; }

  AdditiveGraph graph(std::size_t threads, const Kernels& kernels) const {
    Monitor monitor;
    ThreadPool pool(threads, monitor);
    return fit_additive({table(), codings, {nullptr, rows, 0}, rows, 1},
                        sparse::Constraints(kMeasuredColumns), direct_pilot, kernels, pool);
  }

  std::size_t rows;
  std::vector<double> values;
  std::vector<Coding> codings = std::vector<Coding>(kMeasuredColumns);
};

using Arcs = std::vector<std::tuple<Variable, Variable, bool>>;

Arcs arcs_in(const AdditiveGraph& graph) {
  Arcs arcs;
  for (const Term& term : graph.terms) arcs.emplace_back(term.from, term.to, term.is_curved);
  return arcs;
}

}  // namespace

TEST(every_additive_score_keeps_the_contract) {
  const MeasuredTable measured(203);
  Monitor monitor;
  ThreadPool pool(1, monitor);
  const Setting setting = {{measured.rows, 150, find_kernels(""), pool}, {}, std::log(150.0)};
  const std::vector<char> is_sink(kMeasuredColumns, 0);
  const Scales scales(measured.table(), measured.codings, is_sink, setting);
  const Design design(scales.bases(), is_sink, setting, true);
  const std::vector<Variables> sets = {
      {}, {kRoot}, {kSkewed, kFloored}, {kScore, kGroup, kUnvarying}, {kRoot, kBent, kGroup}};
  for (Variable target = 0; target < kMeasuredColumns; ++target) {
    for (std::size_t k = 0; k < sets.size(); ++k) {
      if (sparse::Constraints::holds(sets[k], target)) continue;
      testing::in_case(testing::text("variable ", target, ", set ", k));
      testing::check_contract(AdditiveScore(design, target), target, sets[k]);
    }
  }
}

TEST(the_additive_search_finds_curves_and_scales_on_any_number_of_threads) {
  const MeasuredTable measured(601);
  const AdditiveGraph graph = measured.graph(1, find_kernels(""));
  const Arcs truth = {{kRoot, kBent, true},
                      {kRoot, kSkewed, false},
                      {kSkewed, kFloored, false},
                      {kRoot, kScore, false},
                      {kRoot, kGroup, false}};
  CHECK(arcs_in(graph) == truth);
  CHECK(graph.powers[kSkewed] == 0);
  const AdditiveGraph threaded = measured.graph(3, find_kernels(""));
  CHECK(threaded.score == graph.score && threaded.order == graph.order);
  CHECK(arcs_in(measured.graph(2, *supported_kernels().back())) == truth);
}

TEST(the_additive_search_takes_very_few_rows) {
  for (const std::size_t rows : {10, 11, 17}) {
    const AdditiveGraph graph = MeasuredTable(rows).graph(2, find_kernels(""));
    CHECK(std::isfinite(graph.score) && graph.order.size() == kMeasuredColumns);
  }
}

}  // namespace paralingam::additive
