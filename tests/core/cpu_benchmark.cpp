// Prints the nanoseconds a row of the CPU's pair screens, and of a multiply-add, in each
// instruction set. With "graph p n threads", times the order, and the share of it that is spent
// outside the back end.
#include <algorithm>
#include <cstdio>
#include <string>

#include "cpu/columns.h"
#include "cpu_backend/cpu_backend.h"
#include "order/find_order.h"
#include "simulate.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

template <typename Work>
double least_seconds(const Work& work) {
  double least = kUnbounded;
  for (int run = 0; run < 200; ++run) {
    const Stopwatch stopwatch;
    for (int k = 0; k < 20; ++k) work();
    least = std::min(least, stopwatch.seconds() / 20);
  }
  return least;
}

constexpr std::size_t kRows = 8192;
constexpr std::size_t kChains = 12;

// kChains multiply-adds for each row, in registers alone.
template <typename Floats>
__attribute__((always_inline)) inline void multiply_add() {
  static volatile float opaque = 0.5F;
  const Floats half = opaque - Floats{};
  Floats chains[kChains];
#pragma GCC unroll 16
  for (Floats& chain : chains) chain = opaque - Floats{};
  for (std::size_t row = 0; row < kRows; row += sizeof(Floats) / sizeof(float)) {
#pragma GCC unroll 16
    for (Floats& chain : chains) chain = chain * half + half;
  }
#pragma GCC unroll 16
  for (const Floats& chain : chains) opaque = chain[0] - chain[1] + 0.5F;
}

using Floats128 = float __attribute__((vector_size(16)));
void multiply_add_128() { multiply_add<Floats128>(); }

#ifdef PARALINGAM_WIDE_X86
using Floats256 = float __attribute__((vector_size(32)));
using Floats512 = float __attribute__((vector_size(64)));
__attribute__((target("avx2,fma"))) void multiply_add_256() { multiply_add<Floats256>(); }
__attribute__((target("avx512f"))) void multiply_add_512() { multiply_add<Floats512>(); }
#endif

auto multiply_add_for([[maybe_unused]] const std::string& level) {
#ifdef PARALINGAM_WIDE_X86
  if (level == "avx512") return &multiply_add_512;
  if (level == "avx2") return &multiply_add_256;
#endif
  return &multiply_add_128;
}

void time_kernels() {
  const Data data = simulate(kRows, 2, Graph::kIndependentGaussian, 1);
  const Columns<float> columns(kRows, 2);
  for (Variable k = 0; k < 2; ++k) std::copy_n(data.table().column(k), kRows, columns[k]);
  const FloatPair pair = {columns[0], columns[1]};
  std::printf("set,direct,difference,rough,summary,multiply_add\n");
  for (const Kernels* shared : supported_kernels()) {
    const BackendKernels kernels = backend_kernels(*shared);
    const auto per_row = [](const auto& work) { return 1e9 * least_seconds(work) / kRows; };
    std::printf("%s,%.3f,%.3f,%.3f,%.3f,%.4f\n", kernels.name,
                per_row([&] { kernels.screen_directly(pair, kRows, 0.3, pair); }),
                per_row([&] { kernels.screen_differences(pair, kRows, 0.01, pair); }),
                per_row([&] { kernels.screen_roughly(pair, kRows, 0.01, pair); }), per_row([&] {
                  kernels.summarize_column(columns[0], kRows, 1, Upcoming(columns[1]));
                }),
                per_row(multiply_add_for(kernels.name)) / kChains);
  }
}

class TimedBackend final : public Backend {
  template <typename Call>
  auto timed(const Call& call) {
    struct Tally {
      double& sum;
      Stopwatch stopwatch;
      ~Tally() { sum += stopwatch.seconds(); }
    } const tally = {seconds, {}};
    return call();
  }

  Backend& inner_;

 public:
  explicit TimedBackend(Backend& inner) : inner_(inner) {}

  std::vector<Units> standardize() override {
    return timed([&] { return inner_.standardize(); });
  }
  void measure_correlations(const Variables& variables, std::size_t stale) override {
    timed([&] { inner_.measure_correlations(variables, stale); });
  }
  Correlations correlations() override { return inner_.correlations(); }
  const std::vector<ColumnSummary>& summaries() override { return inner_.summaries(); }
  void screen(const std::vector<Pair>& pairs, std::vector<Estimate>& statistics) override {
    timed([&] { inner_.screen(pairs, statistics); });
    ++batches;
  }
  std::vector<ExactResidual> settle(const std::vector<Pair>& regressions) override {
    return timed([&] { return inner_.settle(regressions); });
  }
  const std::vector<double>& regress_out(Variable root, const Variables& others) override {
    return *timed([&] { return &inner_.regress_out(root, others); });
  }
  Loadings finish() override {
    return timed([&] { return inner_.finish(); });
  }
  Batching batching(std::size_t remaining) const override { return inner_.batching(remaining); }
  void share_out(std::size_t count, const std::function<void(std::size_t)>& task) override {
    timed([&] { inner_.share_out(count, task); });
  }

  double seconds = 0;
  std::size_t batches = 0;
};

void time_order(const std::string& graph, std::size_t p, std::size_t n, std::size_t threads) {
  const Data data = simulate(n, p, graph_named(graph), 1);
  const char* level = std::getenv("PARALINGAM_SIMD");
  Monitor silent;
  ThreadPool pool(threads, silent);
  const Stopwatch stopwatch;
  const auto cpu = make_cpu_backend(data.table(), find_kernels(level ? level : ""), pool);
  TimedBackend backend(*cpu);
  const CausalOrder order = find_order(backend, n, SearchKind::kBestFirst, {}, silent);
  const double seconds = stopwatch.seconds();
  std::printf("%s, p %zu, n %zu, %zu threads: %.3f s, %.1f%% serial, %.2f p^2 tests, %zu batches\n",
              graph.c_str(), p, n, threads, seconds, 100 * (1 - backend.seconds / seconds),
              order.pair_tests / static_cast<double>(p * p), backend.batches);
}

}  // namespace

int main(int count, char** arguments) {
  if (count == 1) time_kernels();
  for (int k = 1; k + 3 < count; k += 4) {
    time_order(arguments[k], std::stoul(arguments[k + 1]), std::stoul(arguments[k + 2]),
               std::stoul(arguments[k + 3]));
  }
}
