#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "common/monitor.h"

namespace paralingam {

// Threads that live for one fit. Nothing outlives it, so a later fork() is safe, which is not
// true of OpenMP. The calling thread works too, and polls the monitor between its tasks.
class ThreadPool {
 public:
  ThreadPool(std::size_t threads, Monitor& monitor);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  // Fewer than were asked for if the system refused more.
  std::size_t threads() const { return workers_.size() + 1; }

  // Calls task(0), ..., task(count - 1), at least `grain` in a row on one thread. The first
  // exception from any thread stops the rest, and is thrown here once all have stopped.
  template <typename Call>
  void run(std::size_t count, std::size_t grain, const Call& task) {
    // A reference spares std::function an allocation.
    run_task(count, grain, std::cref(task));
  }

  // For long tasks, on any thread. Both throw if the run has been interrupted or has failed.
  void checkpoint();
  void report(Stage stage, double fraction_done);

 private:
  using Task = std::function<void(std::size_t index)>;

  void run_task(std::size_t count, std::size_t grain, const Task& task);
  void serve();
  void work();
  bool is_caller() const { return std::this_thread::get_id() == caller_; }

  Monitor& monitor_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::exception_ptr failure_;
  const Task* task_ = nullptr;
  std::size_t count_ = 0;
  std::size_t grain_ = 1;
  std::atomic<std::size_t> next_{0};
  std::atomic<std::size_t> generation_{0};
  std::atomic<int> inside_{0};
  std::atomic<bool> open_{false};
  std::atomic<bool> failed_{false};
  std::atomic<bool> closing_{false};
};

}  // namespace paralingam
