// Choosing and leaving the device, with failures that the host shim injects.
#include <cuda_runtime.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fit/order_tables.h"
#include "harness.h"
#include "reference.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

struct Host {
  Monitor monitor;
  ThreadPool pool{1, monitor};
  Gpu gpu;

  Host() { shim::settings = {}; }

  OrderedTables order(const Data& data, BackendChoice backend,
                      SearchKind search = SearchKind::kBestFirst) {
    return order_tables({data.table()}, {backend, search, {}},
                        {find_kernels(""), pool, monitor, gpu});
  }

  std::optional<DeviceProblem> problem(const Data& data,
                                       SearchKind search = SearchKind::kBestFirst) {
    try {
      order(data, BackendChoice::kCuda, search);
    } catch (const DeviceError& error) {
      return error.problem();
    }
    return std::nullopt;
  }
};

// The near-duplicate brings in settling and the correlations' guard.
Data small_table() {
  Data data = simulate(40, 4, Graph::kSparse, 1);
  for (std::size_t row = 0; row < data.rows; ++row) {
    data.column(1)[row] = data.column(0)[row] + 1e-5 * data.column(1)[row];
  }
  return data;
}

// Enough work for kAuto to choose a GPU that is open.
const Data& large_table() {
  static const Data data = simulate(1100, 100, Graph::kRandom, 2);
  return data;
}

template <typename Condition>
bool holds_in_child(Condition condition) {
  const pid_t child = fork();
  if (child == 0) _exit(condition() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

}  // namespace

TEST(a_failure_at_any_call_is_an_error_and_frees_everything) {
  const Data data = small_table();
  for (const SearchKind search : {SearchKind::kBestFirst, SearchKind::kThreshold}) {
    Host host;
    host.gpu.require();
    shim::settings = {};
    const Variables expected = host.order(data, BackendChoice::kCuda, search).groups[0].order;
    const long calls = shim::settings.calls;
    long errors = 0;
    for (long call = 1; call <= calls; ++call) {
      in_case(text("call ", call, " of ", calls));
      shim::settings = {};
      shim::settings.failing_call = call;
      errors += host.problem(data, search).has_value();
      CHECK(shim::live_allocations == 0);
    }
    // The exceptions are the waits before pinned buffers are freed, when the result is known.
    CHECK(errors == calls - (search == SearchKind::kThreshold ? 5 : 3));
    shim::settings = {};
    CHECK(host.order(data, BackendChoice::kCuda, search).groups[0].order == expected);
    CHECK(expected == reference_order(data));
  }
}

TEST(an_interrupt_at_any_poll_frees_everything) {
  struct Interrupt {};
  const Data data = small_table();
  for (int stop_at = 1;; ++stop_at) {
    Host host;
    int polls = 0;
    host.monitor = Monitor(
        [&](Stage, double) {
          if (++polls == stop_at) throw Interrupt{};
        },
        {});
    try {
      host.order(data, BackendChoice::kCuda);
      CHECK(stop_at > 10);
      return;
    } catch (const Interrupt&) {
      CHECK(shim::live_allocations == 0);
    }
  }
}

TEST(cuda_says_why_it_cannot_start) {
  const auto problem_with = [](auto change) {
    Host host;
    change(shim::settings);
    return host.problem(small_table());
  };
  CHECK(problem_with([](auto& s) { s.driver_version = 0; }) == DeviceProblem::kNoDriver);
  CHECK(problem_with([](auto& s) { s.device_count_status = cudaErrorInsufficientDriver; }) ==
        DeviceProblem::kOldDriver);
  CHECK(problem_with([](auto& s) { s.device_count_status = cudaErrorNoDevice; }) ==
        DeviceProblem::kNoDevice);
  for (const auto& [code, problem] : {std::pair{3, DeviceProblem::kNotStarted},
                                      {46, DeviceProblem::kBusy},
                                      {802, DeviceProblem::kSystemNotReady},
                                      {803, DeviceProblem::kDriverMismatch},
                                      {804, DeviceProblem::kCompatibilityUnsupported}}) {
    const auto status = static_cast<cudaError_t>(code);
    CHECK(problem_with([=](auto& s) { s.device_count_status = status; }) == problem);
  }
  CHECK(problem_with([](auto& s) { s.kernel_image_status = cudaErrorNoKernelImageForDevice; }) ==
        DeviceProblem::kNoCode);
  CHECK(problem_with([](auto& s) { s.failing_call = 1; }) == DeviceProblem::kOutOfMemory);
  CHECK(problem_with([](auto& s) { s.shuffle_error = 1e-7; }) == DeviceProblem::kWrongResult);
}

TEST(a_forked_child_is_refused_the_parents_device) {
  Host host;
  host.gpu.require();
  CHECK(holds_in_child([&] { return host.problem(small_table()) == DeviceProblem::kForked; }));
  CHECK(!host.problem(small_table()));
}

TEST(a_forked_child_is_blamed_only_if_cuda_does_not_start) {
  CHECK(holds_in_child([] { return !Host().problem(small_table()); }));
  CHECK(holds_in_child([] {
    Host host;
    shim::settings.device_count_status = cudaErrorInitializationError;
    return host.problem(small_table()) == DeviceProblem::kForked;
  }));
}

TEST(a_poisoned_device_is_refused_but_one_that_was_full_is_not) {
  Host host;
  host.gpu.require();
  shim::settings.full_cards = {0};
  CHECK(host.problem(small_table()) == DeviceProblem::kOutOfMemory);
  shim::settings.full_cards = {};
  host.gpu.require();
  shim::settings.failing_call = shim::settings.calls + 25;
  CHECK(host.problem(small_table()) == DeviceProblem::kFailed);
  CHECK_THROWS(host.gpu.require(), DeviceError);
}

TEST(auto_leaves_the_device_alone_for_small_problems) {
  Host host;
  CHECK(!host.order(small_table(), BackendChoice::kAuto).used_gpu);
  CHECK(!host.order(large_table(), BackendChoice::kAuto).used_gpu);
  CHECK(shim::settings.calls == 0);
}

TEST(auto_finishes_on_the_cpu_and_reports_only_real_failures) {
  Host host;
  const Variables expected = host.order(large_table(), BackendChoice::kCpu).groups[0].order;
  host.gpu.require();
  for (const long call : {2, 25}) {
    in_case(text("call ", call));
    shim::settings = {};
    shim::settings.failing_call = call;
    const OrderedTables result = host.order(large_table(), BackendChoice::kAuto);
    CHECK(!result.used_gpu && result.groups[0].order == expected);
    // The second call is the first allocation. A table that does not fit is no failure.
    CHECK(result.device_failure.has_value() == (call > 2));
    CHECK(shim::live_allocations == 0);
  }
}
