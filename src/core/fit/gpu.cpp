#include "fit/gpu.h"

#include <unistd.h>

#include <random>

#include "cpu/cpu_backend.h"
#include "order/causal_order.h"

namespace paralingam {
namespace {

constexpr std::size_t kTrialRows = 1100;
constexpr std::size_t kTrialColumns = 4;

// A chain from the last column to the first, so that ignoring the data gives the wrong order.
std::vector<double> trial_values() {
  std::minstd_rand random;
  std::vector<double> values(kTrialRows * kTrialColumns);
  for (std::size_t k = values.size(); k-- > 0;) {
    const double parent = k + kTrialRows < values.size() ? values[k + kTrialRows] : 0;
    values[k] = 0.8 * parent + static_cast<double>(random()) / std::minstd_rand::max();
  }
  return values;
}

void check_against_cpu() {
  const std::vector<double> values = trial_values();
  const Table table = {values.data(), kTrialRows, kTrialColumns};
  Monitor silent;
  ThreadPool pool(1, silent);
  const auto order_on = [&](const std::unique_ptr<Backend>& backend) {
    return find_order(*backend, kTrialRows, SearchKind::kBestFirst, {}, silent);
  };
  const CausalOrder device = order_on(make_cuda_backend(table, silent));
  const CausalOrder host = order_on(make_cpu_backend(table, find_kernels(""), pool));
  bool agrees = device.order == host.order;
  for (std::size_t k = 0; k < kTrialColumns; ++k) {
    agrees = agrees && std::fabs(device.share[k] - host.share[k]) < 1e-12;
  }
  if (!agrees) throw DeviceError(DeviceProblem::kWrongResult, "");
}

}  // namespace

const DeviceInfo& Gpu::require() {
  if (owner_ && *owner_ != getpid()) throw DeviceError(DeviceProblem::kForked, "");
  if (!info_) {
    DeviceInfo info = open_device();
    owner_ = getpid();
    check_against_cpu();
    info_ = std::move(info);
  }
  return *info_;
}

}  // namespace paralingam
