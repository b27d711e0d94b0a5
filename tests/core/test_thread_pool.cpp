#include <atomic>

#include "cpu/thread_pool.h"
#include "harness.h"

using namespace paralingam;

TEST(the_pool_runs_each_task_once) {
  Monitor silent;
  ThreadPool pool(4, silent);
  for (std::size_t count = 0; count < 300; ++count) {
    std::vector<int> runs(count, 0);
    pool.run(count, 1 + count % 5, [&](std::size_t k) { ++runs[k]; });
    CHECK(runs == std::vector<int>(count, 1));
  }
}

TEST(a_failed_allocation_in_a_worker_reaches_the_caller) {
  Monitor silent;
  ThreadPool pool(3, silent);
  const std::thread::id caller = std::this_thread::get_id();
  const auto fail_on_workers = [&](std::size_t) {
    if (std::this_thread::get_id() != caller) throw std::bad_alloc();
    for (;;) pool.checkpoint();
  };
  CHECK_THROWS(pool.run(100, 1, fail_on_workers), std::bad_alloc);
  std::atomic<int> runs{0};
  pool.run(50, 1, [&](std::size_t) { ++runs; });
  CHECK(runs == 50);
}

TEST(an_interrupt_stops_tasks_that_are_under_way) {
  struct Interrupt {};
  std::atomic<int> started{0};
  Monitor monitor(
      [&](Stage, double) {
        if (started == 3) throw Interrupt{};
      },
      {});
  ThreadPool pool(3, monitor);
  const auto endless = [&](std::size_t) {
    ++started;
    for (;;) pool.checkpoint();
  };
  CHECK_THROWS(pool.run(100, 1, endless), Interrupt);
  CHECK(started == 3);
}
