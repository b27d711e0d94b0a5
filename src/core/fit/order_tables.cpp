#include "fit/order_tables.h"

#include <algorithm>

#include "cpu_backend/cpu_backend.h"

namespace paralingam {
namespace {

// Work is counted as n p^2. A core does about 1e9 of it in two seconds.
constexpr double kWorkPerThread = 1e6;
constexpr double kWorkToStartGpu = 4e8;
constexpr double kWorkForOpenGpu = 1e7;

double work(const Tables& tables) {
  double sum = 0;
  for (const Table& table : tables) {
    sum += static_cast<double>(table.rows) * static_cast<double>(table.columns * table.columns);
  }
  return sum;
}

bool should_try_gpu(const Tables& tables, BackendChoice choice, const Machine& machine) {
  if (choice != BackendChoice::kAuto) return choice == BackendChoice::kCuda;
  return work(tables) / static_cast<double>(machine.pool.threads()) >=
         (machine.gpu.is_open() ? kWorkForOpenGpu : kWorkToStartGpu);
}

bool is_routine(DeviceProblem problem) {
  return problem == DeviceProblem::kNotBuilt || problem == DeviceProblem::kNoDriver ||
         problem == DeviceProblem::kNoDevice;
}

}  // namespace

std::size_t threads_worth_starting(const Tables& tables, std::size_t available) {
  const auto most = static_cast<double>(std::min(available, tables.front().columns));
  return static_cast<std::size_t>(
      std::clamp(work(tables) / kWorkPerThread, 1.0, std::max(most, 1.0)));
}

OrderedTables order_tables(const Tables& tables, const OrderOptions& options,
                           const Machine& machine) {
  std::vector<std::unique_ptr<Backend>> backends;
  const auto order = [&] {
    std::vector<Group> groups;
    for (std::size_t g = 0; g < tables.size(); ++g)
      groups.push_back({*backends[g], tables[g].rows});
    return find_shared_order(groups, options.search, options.prior, machine.monitor);
  };
  OrderedTables result;
  if (should_try_gpu(tables, options.backend, machine)) {
    try {
      machine.gpu.find_room([&] {
        std::vector<std::unique_ptr<Backend>> made;
        made.reserve(tables.size());
        for (const Table& table : tables) made.push_back(make_cuda_backend(table, machine.monitor));
        backends = std::move(made);
      });
      return {order(), true, std::nullopt};
    } catch (const DeviceError& error) {
      if (options.backend == BackendChoice::kCuda) throw;
      const bool is_too_large = backends.empty() && error.problem() == DeviceProblem::kOutOfMemory;
      if (!is_too_large && !is_routine(error.problem())) result.device_failure = error;
      backends.clear();
    }
  }
  for (const Table& table : tables)
    backends.push_back(make_cpu_backend(table, machine.kernels, machine.pool));
  result.groups = order();
  return result;
}

}  // namespace paralingam
