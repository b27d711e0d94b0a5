#pragma once

#include <chrono>
#include <functional>
#include <utility>

namespace paralingam {

enum class Stage { kOrder, kEdges };

// Reports progress, and lets the caller interrupt by throwing from the callback.
// Only the thread that started the fit may use it.
class Monitor {
 public:
  using Callback = std::function<void(Stage stage, double fraction_done)>;
  using Clock = std::chrono::steady_clock;

  Monitor() = default;
  explicit Monitor(Callback callback, Clock::duration interval = std::chrono::milliseconds(100))
      : callback_(std::move(callback)), interval_(interval), due_(Clock::now() + interval) {}

  void report(Stage stage, double fraction_done) {
    stage_ = stage;
    fraction_done_ = fraction_done;
    poll();
  }

  void poll() {
    if (!callback_ || Clock::now() < due_) return;
    callback_(stage_, fraction_done_);
    due_ = Clock::now() + interval_;
  }

 private:
  Callback callback_;
  Clock::duration interval_{};
  Clock::time_point due_;
  Stage stage_ = Stage::kOrder;
  double fraction_done_ = 0;
};

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(Monitor::Clock::now() - start_).count();
  }

 private:
  Monitor::Clock::time_point start_ = Monitor::Clock::now();
};

}  // namespace paralingam
