#include "fit/direct_pilot.h"
#include "harness.h"
#include "simulate.h"
#include "sparse/sparse_fit.h"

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
