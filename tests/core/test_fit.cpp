#include "fit/fit.h"
#include "harness.h"
#include "simulate.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

Fit fit(const Data& data, std::size_t threads, Monitor monitor = {}) {
  Gpu gpu;
  FitOptions options;
  options.threads = threads;
  return fit_table(data.table(), options, gpu, monitor);
}

}  // namespace

TEST(threads_change_no_bit_of_a_fit) {
  const Data data = simulate(1500, 60, Graph::kSparse, 1);
  const Fit alone = fit(data, 1);
  for (const std::size_t threads : {2, 5}) {
    const Fit shared = fit(data, threads);
    CHECK(shared.threads == threads);
    CHECK(shared.ordered.order.order == alone.ordered.order.order);
    CHECK(shared.edges.unexplained == alone.edges.unexplained);
    CHECK(shared.edges.kept.size() == alone.edges.kept.size());
    for (std::size_t k = 0; k < alone.edges.kept.size(); ++k) {
      CHECK(shared.edges.kept[k].coefficient == alone.edges.kept[k].coefficient);
    }
  }
}

TEST(small_problems_start_no_threads) {
  CHECK(fit(simulate(500, 14, Graph::kSparse, 1), 8).threads == 1);
}

TEST(best_first_needs_few_pair_tests) {
  const Data data = simulate(1024, 100, Graph::kSparse, 1);
  CHECK(fit(data, 2).ordered.order.pair_tests < 2 * 100 * 100);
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
