#include "cpu/thread_pool.h"

#include <algorithm>
#include <utility>

namespace paralingam {
namespace {

// Unwinds a task after another has thrown.
struct Abandoned {};

// Regions follow each other within microseconds, far sooner than a sleeping thread wakes.
template <typename Condition>
bool spin_until(const Condition& condition) {
  constexpr auto kPatience = std::chrono::microseconds(200);
  const auto give_up = Monitor::Clock::now() + kPatience;
  while (!condition()) {
    if (Monitor::Clock::now() > give_up) return false;
  }
  return true;
}

// The runtime allocates a thread's exception state on first use, and aborts if it cannot. That
// must not be the moment when memory has run out.
void prepare_to_throw() {
  const volatile int in_flight = std::uncaught_exceptions();
  static_cast<void>(in_flight);
}

}  // namespace

ThreadPool::ThreadPool(std::size_t threads, Monitor& monitor) : monitor_(monitor) {
  workers_.reserve(threads);
  try {
    while (workers_.size() + 1 < threads) workers_.emplace_back(&ThreadPool::serve, this);
  } catch (const std::exception&) {
    // Results do not depend on the thread count, so go on with those that started.
  }
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    closing_ = true;
    ++generation_;
  }
  wake_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run_task(std::size_t count, std::size_t grain, const Task& task) {
  if (workers_.empty() || count <= grain) {
    for (std::size_t begin = 0; begin < count; begin += grain) {
      checkpoint();
      for (std::size_t index = begin; index < std::min(begin + grain, count); ++index) task(index);
    }
    return;
  }
  task_ = &task;
  count_ = count;
  grain_ = grain;
  next_ = 0;
  open_ = true;
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    ++generation_;
  }
  wake_.notify_all();
  work();
  // Workers that have not come in by now are not waited for.
  open_ = false;
  while (!spin_until([this] { return inside_ == 0; })) {
    std::this_thread::yield();
    work();
  }
  failed_ = false;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::checkpoint() {
  if (failed_) throw Abandoned{};
  if (is_caller()) monitor_.poll();
}

void ThreadPool::report(Stage stage, double fraction_done) {
  checkpoint();
  if (is_caller()) monitor_.report(stage, fraction_done);
}

void ThreadPool::serve() {
  prepare_to_throw();
  for (std::size_t seen = 0;;) {
    const auto has_news = [&] { return generation_ != seen; };
    if (!spin_until(has_news)) {
      std::unique_lock<std::mutex> lock(mutex_);
      wake_.wait(lock, has_news);
    }
    seen = generation_;
    if (closing_) return;
    ++inside_;
    if (open_) work();
    --inside_;
  }
}

void ThreadPool::work() {
  try {
    for (;;) {
      checkpoint();
      const std::size_t begin = next_.fetch_add(grain_);
      if (begin >= count_) return;
      const std::size_t end = std::min(begin + grain_, count_);
      for (std::size_t index = begin; index < end; ++index) (*task_)(index);
    }
  } catch (const Abandoned&) {
    return;
  } catch (...) {
    const std::lock_guard<std::mutex> lock(mutex_);
    // An interrupt from the caller's monitor must not be lost to a worker's error.
    if (!failure_ || is_caller()) failure_ = std::current_exception();
    failed_ = true;
  }
}

}  // namespace paralingam
