#include <algorithm>
#include <numeric>

#include "cases.h"
#include "fit/bootstrap.h"
#include "harness.h"
#include "simulate.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

Fit fit(const Data& data, std::size_t threads, Monitor monitor = {}) {
  Gpu gpu;
  FitOptions options;
  options.threads = threads;
  return fit_tables({data.table()}, options, gpu, monitor);
}

}  // namespace

TEST(threads_change_no_bit_of_a_fit) {
  const Data data = simulate(1500, 60, Graph::kSparse, 1);
  const Fit alone = fit(data, 1);
  for (const std::size_t threads : {2, 5}) {
    const Fit shared = fit(data, threads);
    CHECK(shared.threads == threads);
    CHECK(shared.ordered.groups[0].order == alone.ordered.groups[0].order);
    CHECK(shared.edges[0].unexplained == alone.edges[0].unexplained);
    CHECK(shared.edges[0].kept.size() == alone.edges[0].kept.size());
    for (std::size_t k = 0; k < alone.edges[0].kept.size(); ++k) {
      CHECK(shared.edges[0].kept[k].coefficient == alone.edges[0].kept[k].coefficient);
    }
  }
}

TEST(small_problems_start_no_threads) {
  CHECK(fit(simulate(500, 14, Graph::kSparse, 1), 8).threads == 1);
}

TEST(best_first_needs_few_pair_tests) {
  const Data data = simulate(1024, 100, Graph::kSparse, 1);
  CHECK(fit(data, 2).ordered.groups[0].pair_tests < 2 * 100 * 100);
}

// Wide enough for threads to share the guesses and the choice of partners.
TEST(best_first_gives_the_threshold_order_when_threads_choose_its_tests) {
  const Data data = simulate(256, 150, Graph::kRandom, 2);
  Gpu gpu;
  Monitor silent;
  FitOptions options;
  options.search = SearchKind::kThreshold;
  const CausalOrder expected = fit_tables({data.table()}, options, gpu, silent).ordered.groups[0];
  const Fit shared = fit(data, 3);
  CHECK(shared.threads > 1);
  CHECK(shared.ordered.groups[0].order == expected.order);
  CHECK(shared.ordered.groups[0].pair_tests == fit(data, 3).ordered.groups[0].pair_tests);
}

TEST(multiples_add_few_pair_tests) {
  const Data alone = simulate(1024, 60, Graph::kSparse, 1);
  Data repeated(alone.rows, 5 * alone.columns);
  for (std::size_t k = 0; k < repeated.values.size(); ++k) {
    const auto copy = static_cast<double>(k / alone.values.size());
    repeated.values[k] = (copy - 1.5) * alone.values[k % alone.values.size()];
  }
  const CausalOrder expected = fit(alone, 2).ordered.groups[0];
  const CausalOrder order = fit(repeated, 2).ordered.groups[0];
  CHECK(order.free == expected.free);
  CHECK(order.pair_tests < 1.2 * expected.pair_tests);
}

TEST(no_edge_is_within_the_tolerance) {
  const auto smallest_term = [](const Fit& fitted) {
    double smallest = kUnbounded;
    for (const Edge& edge : fitted.edges[0].kept) {
      const double deviation = fitted.ordered.groups[0].units[edge.from].deviation;
      smallest = std::min(smallest, std::fabs(edge.estimate) * deviation);
    }
    return smallest;
  };
  Data data = fluxes(400, 90, 1e-8, 1e-6, 2);
  CHECK(smallest_term(fit(data, 2)) > 1e-6);
  data.tolerance = 0;
  CHECK(smallest_term(fit(data, 2)) < 1e-7);
}

// Under AddressSanitizer this also shows that nothing leaks.
TEST(a_fit_can_be_interrupted_at_any_stage) {
  struct Interrupt {};
  const Data data = simulate(2500, 30, Graph::kSparse, 2);
  for (const Stage stage : {Stage::kOrder, Stage::kEdges}) {
    for (const double fraction : {0.0, 0.3}) {
      const auto stop = [=](Stage now, double done) {
        if (now == stage && done >= fraction) throw Interrupt{};
      };
      // With more threads, the others might finish the edges before the caller looks.
      const std::size_t threads = stage == Stage::kOrder ? 2 : 1;
      CHECK_THROWS(fit(data, threads, Monitor(stop, {})), Interrupt);
    }
  }
}

TEST(offsets_into_large_matrices_do_not_wrap) { CHECK(triangle_index(100000, 7) == 4999950007ULL); }

TEST(a_resample_is_refused_only_if_a_whole_column_is_constant) {
  Data data = simulate(40, 3, Graph::kSparse, 3);
  std::fill_n(data.column(1), data.rows - 1, 0.3);
  data.column(1)[0] = 0.1 + 0.2;
  std::vector<std::uint32_t> seeds(30);
  std::iota(seeds.begin(), seeds.end(), 1);
  Gpu gpu;
  Monitor silent;
  const std::vector<Replicate> replicates = run_replicates({data.table()}, seeds, {}, gpu, silent);
  for (std::size_t k = 0; k < seeds.size(); ++k) {
    const std::vector<std::size_t> rows = resample_rows(seeds[k], 0, data.rows);
    const bool varies = std::count(rows.begin(), rows.end(), data.rows - 1) > 0;
    CHECK(replicates[k].refusal.has_value() != varies);
  }
}

TEST(brief_replicates_can_be_interrupted_between_them) {
  struct Interrupt {};
  const Data data = simulate(100, 4, Graph::kSparse, 3);
  int looks = 0;
  const auto stop = [&](Stage /*stage*/, double /*fraction_done*/) {
    if (++looks == 3) throw Interrupt{};
  };
  Gpu gpu;
  Monitor monitor(stop, {});
  CHECK_THROWS(run_replicates({data.table()}, {1, 2, 3, 4}, {}, gpu, monitor), Interrupt);
}

TEST(replicates_do_not_depend_on_threads_or_on_each_other) {
  const Data data = simulate(200, 6, Graph::kSparse, 3);
  Gpu gpu;
  Monitor silent;
  FitOptions options;
  const Replicate alone = run_replicates({data.table()}, {7}, options, gpu, silent)[0];
  options.threads = 3;
  const std::vector<Replicate> many =
      run_replicates({data.table()}, {5, 6, 7, 8}, options, gpu, silent);
  CHECK(many[2].order == alone.order);
  CHECK(many[2].edges[0].size() == alone.edges[0].size());
  CHECK(many[2].edges[0][0].coefficient == alone.edges[0][0].coefficient);
  CHECK(many[1].edges[0][0].coefficient != alone.edges[0][0].coefficient);
}
