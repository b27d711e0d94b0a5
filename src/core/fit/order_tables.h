#pragma once

#include <optional>

#include "cpu/kernels.h"
#include "cpu/thread_pool.h"
#include "fit/gpu.h"
#include "order/find_order.h"

namespace paralingam {

enum class BackendChoice { kAuto, kCpu, kCuda };

struct OrderOptions {
  BackendChoice backend = BackendChoice::kCpu;
  SearchKind search = SearchKind::kBestFirst;
  Prior prior;
};

// What a fit runs on.
struct Machine {
  const Kernels& kernels;
  ThreadPool& pool;
  Monitor& monitor;
  Gpu& gpu;
};

struct OrderedTables {
  std::vector<CausalOrder> groups;
  bool used_gpu = false;
  // Why kAuto finished on the CPU although there is a GPU, if the user should hear of it.
  std::optional<DeviceError> device_failure;
};

// At most `available`, and fewer where they would cost more than they save.
std::size_t threads_worth_starting(const Tables& tables, std::size_t available);

// Chooses a back end and finds the order. Only kCuda throws DeviceError.
OrderedTables order_tables(const Tables& tables, const OrderOptions& options,
                           const Machine& machine);

}  // namespace paralingam
