#include "fit/order_table.h"

#include <algorithm>

#include "cpu/cpu_backend.h"

namespace paralingam {
namespace {

// Work is counted as n p^2. A core does about 1e9 of it in two seconds.
constexpr double kWorkPerThread = 1e6;
constexpr double kWorkToStartGpu = 4e8;
constexpr double kWorkForOpenGpu = 1e7;

double work(Table table) {
  const auto columns = static_cast<double>(table.columns);
  return static_cast<double>(table.rows) * columns * columns;
}

bool is_routine(DeviceProblem problem) {
  return problem == DeviceProblem::kNotBuilt || problem == DeviceProblem::kNoDriver ||
         problem == DeviceProblem::kNoDevice;
}

}  // namespace

std::size_t threads_worth_starting(Table table, std::size_t available) {
  const auto most = static_cast<double>(std::min(available, table.columns));
  return static_cast<std::size_t>(std::clamp(work(table) / kWorkPerThread, 1.0, most));
}

bool is_worth_a_gpu(Table table, std::size_t threads, const Gpu& gpu) {
  return work(table) / static_cast<double>(threads) >=
         (gpu.is_open() ? kWorkForOpenGpu : kWorkToStartGpu);
}

OrderedTable order_table(Table table, const OrderOptions& options, const Machine& machine) {
  const auto order_on = [&](Backend& backend) {
    return find_order(backend, table.rows, options.search, options.prior, machine.monitor);
  };
  OrderedTable result;
  if (options.backend == BackendChoice::kCuda ||
      (options.backend == BackendChoice::kAuto &&
       is_worth_a_gpu(table, machine.pool.threads(), machine.gpu))) {
    std::unique_ptr<Backend> device;
    try {
      machine.gpu.require();
      device = make_cuda_backend(table, machine.monitor);
      return {order_on(*device), true, std::nullopt};
    } catch (const DeviceError& error) {
      if (options.backend == BackendChoice::kCuda) throw;
      const bool is_too_large = !device && error.problem() == DeviceProblem::kOutOfMemory;
      if (!is_too_large && !is_routine(error.problem())) result.device_failure = error;
    }
  }
  result.order = order_on(*make_cpu_backend(table, machine.kernels, machine.pool));
  return result;
}

}  // namespace paralingam
