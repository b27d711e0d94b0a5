// Times the order on the GPU and the CPU. With no arguments, over the ParaLiNGAM paper's grid;
// otherwise over each "graph p n" that they give. tools/gpu-claim reads the fields and the table.
#include <algorithm>
#include <cstdio>
#include <string>

#include "fit/order_tables.h"
#include "simulate.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

struct Timing {
  CausalOrder order;
  double seconds;
};

// The median of three runs, or one run if it is long.
Timing time_order(const Data& data, BackendChoice backend, SearchKind search, Gpu& gpu) {
  std::vector<double> seconds;
  CausalOrder order;
  while (seconds.size() < 3 && (seconds.empty() || seconds.front() < 2)) {
    const Stopwatch stopwatch;
    Monitor silent;
    const std::size_t cores =
        backend == BackendChoice::kCpu ? std::thread::hardware_concurrency() : 1;
    ThreadPool pool(threads_worth_starting({data.table()}, cores), silent);
    order =
        order_tables({data.table()}, {backend, search, {}}, {find_kernels(""), pool, silent, gpu})
            .groups[0];
    seconds.push_back(stopwatch.seconds());
  }
  std::sort(seconds.begin(), seconds.end());
  return {order, seconds[seconds.size() / 2]};
}

bool print_row(const std::string& graph, std::size_t p, std::size_t n, Gpu& gpu) {
  const Data data = simulate(n, p, graph_named(graph), 1);
  const Timing ours = time_order(data, BackendChoice::kCuda, SearchKind::kBestFirst, gpu);
  const Timing paper = time_order(data, BackendChoice::kCuda, SearchKind::kThreshold, gpu);
  const Timing cpu = time_order(data, BackendChoice::kCpu, SearchKind::kBestFirst, gpu);
  const bool agree = ours.order.order == cpu.order.order && paper.order.order == cpu.order.order;
  const double square = static_cast<double>(p * p);
  std::printf("| %s | %zu | %zu | %.3f | %.3f | %.1f | %.3f | %.2f | %.1f | %s |\n", graph.c_str(),
              p, n, ours.seconds, paper.seconds, paper.seconds / ours.seconds, cpu.seconds,
              ours.order.pair_tests / square, paper.order.pair_tests / square,
              agree ? "yes" : "NO");
  std::fflush(stdout);
  return agree;
}

}  // namespace

int main(int count, char** arguments) try {
  Gpu gpu;
  const Stopwatch start_up;
  const DeviceInfo card = gpu.require();
  std::printf("Card: %s, compute capability %s\nDriver: %s\nToolkit: %s\n", card.name.c_str(),
              card.capability.c_str(), card.driver.c_str(), cuda_version().c_str());
  std::printf("Start-up: %.2f s\nCPU: %s, %u threads\n\n", start_up.seconds(),
              find_kernels("").name, std::thread::hardware_concurrency());
  std::printf(
      "| graph | p | n | GPU best-first, s | GPU threshold, s | ratio | CPU best-first, s "
      "| best-first tests / p^2 | threshold tests / p^2 | same order |\n"
      "| --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |\n");
  bool agree = true;
  for (int k = 1; k + 2 < count; k += 3) {
    agree &=
        print_row(arguments[k], std::stoul(arguments[k + 1]), std::stoul(arguments[k + 2]), gpu);
  }
  if (count > 1) return !agree;
  for (const char* graph : {"sparse", "dense"}) {
    for (const std::size_t p : {100, 200, 500, 1000}) {
      for (const std::size_t n : {1024, 2048, 4096, 8192}) agree &= print_row(graph, p, n, gpu);
    }
  }
  return !agree;
} catch (const DeviceError& error) {
  std::fprintf(stderr, "The GPU cannot be used: %s. %s\n", error.cause(), error.what());
  return 1;
}
