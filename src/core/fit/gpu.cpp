#include "fit/gpu.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <random>
#include <sstream>

#include "cpu_backend/cpu_backend.h"
#include "order/find_order.h"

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

// Those of `allowed` that exist, in the order in which the worker with this turn tries them.
std::vector<int> candidates(const std::vector<int>& allowed, std::size_t turn, int count) {
  std::vector<int> cards = allowed;
  if (cards.empty()) {
    cards.resize(count);
    std::iota(cards.begin(), cards.end(), 0);
  }
  const auto is_absent = [=](int card) { return card >= count; };
  cards.erase(std::remove_if(cards.begin(), cards.end(), is_absent), cards.end());
  if (cards.empty()) {
    const std::string seen = count == 1 ? "only card 0" : "cards 0 to " + std::to_string(count - 1);
    throw DeviceError(DeviceProblem::kUnknownDevice, "this process sees " + seen);
  }
  std::rotate(cards.begin(), cards.begin() + static_cast<int>(turn % cards.size()), cards.end());
  return cards;
}

bool is_taken(const DeviceError& error) {
  return error.problem() == DeviceProblem::kBusy || error.problem() == DeviceProblem::kOutOfMemory;
}

DeviceInfo open_first_free(const std::vector<int>& cards, const std::function<void()>& allocate) {
  for (std::size_t k = 0;; ++k) {
    try {
      DeviceInfo info = open_device(cards[k]);
      check_against_cpu();
      allocate();
      return info;
    } catch (const DeviceError& error) {
      if (!is_taken(error) || k + 1 == cards.size()) throw;
    }
  }
}

// Linux flags a process that was forked and has run no program since. That holds even if this
// library was loaded after the fork, when comparing process numbers would show nothing.
bool is_forked_child() {
  constexpr unsigned long kForkedWithoutExec = 0x40;
  std::ifstream file("/proc/self/stat");
  std::string line;
  std::getline(file, line);
  std::istringstream after_name(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int field = 0; field < 6; ++field) after_name >> skipped;
  unsigned long flags = 0;
  after_name >> flags;
  return (flags & kForkedWithoutExec) != 0;
}

}  // namespace

const DeviceInfo& Gpu::require() {
  if (owner_ && *owner_ != getpid()) throw DeviceError(DeviceProblem::kForked, "");
  try {
    if (is_open()) {
      resume_device(info_->index);
    } else {
      open();
    }
  } catch (const DeviceError& error) {
    if (error.problem() != DeviceProblem::kNotStarted || !is_forked_child()) throw;
    throw DeviceError(DeviceProblem::kForked, "");
  }
  return *info_;
}

void Gpu::open() {
  const int count = count_devices();
  owner_ = getpid();
  info_ = open_first_free(candidates(choice_.cards, choice_.turn, count), [] {});
  opened_for_ = choice_;
}

void Gpu::find_room(const std::function<void()>& allocate) {
  const int own = require().index;
  try {
    allocate();
  } catch (const DeviceError& error) {
    std::vector<int> others = candidates(choice_.cards, choice_.turn, count_devices());
    others.erase(std::remove(others.begin(), others.end(), own), others.end());
    if (!is_taken(error) || others.empty()) throw;
    try {
      info_ = open_first_free(others, allocate);
    } catch (const DeviceError&) {
      // What is wrong with the others is no news to a process that has a card of its own.
      throw error;
    }
  }
}

}  // namespace paralingam
