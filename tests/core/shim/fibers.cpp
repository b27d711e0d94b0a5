// One fiber for each CUDA thread of a block. A fiber runs until it must wait for others, and a
// warp runs as far ahead of the rest as the barriers let it.
//
// Compile this file without sanitizers: the jumps between stacks are invisible to them.
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>

#include "cuda_runtime.h"

dim3 threadIdx, blockIdx;

namespace {

constexpr unsigned kWarp = 32;
constexpr unsigned kMostThreads = 256;

enum class State { kReady, kAtShuffle, kAtBarrier, kDone };

struct Fiber {
  alignas(64) char stack[1 << 16];
  void* resume_point[5];
  bool has_started;
  State state;
  double offered;
  double received;
  unsigned source_lane;
};

Fiber fibers[kMostThreads];
void* scheduler[5];
const std::function<void()>* current_kernel;

// swapcontext() makes a system call each time, so it is used only to start a fiber.
[[gnu::noipa]] void jump(void** point) { __builtin_longjmp(point, 1); }

[[gnu::noipa]] void suspend(State state) {
  Fiber& fiber = fibers[threadIdx.x];
  fiber.state = state;
  if (__builtin_setjmp(fiber.resume_point) == 0) jump(scheduler);
}

void fiber_main() {
  for (;;) {
    (*current_kernel)();
    suspend(State::kDone);
  }
}

[[gnu::noipa]] void resume(unsigned thread) {
  threadIdx.x = thread;
  if (__builtin_setjmp(scheduler) != 0) return;
  Fiber& fiber = fibers[thread];
  if (std::exchange(fiber.has_started, true)) jump(fiber.resume_point);
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack = {fiber.stack, 0, sizeof(fiber.stack)};
  makecontext(&context, fiber_main, 0);
  setcontext(&context);
}

unsigned in_turn(unsigned k, unsigned count) { return shim::settings.reversed ? count - 1 - k : k; }

// Until each lane is at a barrier or done.
void run_warp(Fiber* lanes) {
  for (;;) {
    unsigned shuffling = 0;
    for (unsigned k = 0; k < kWarp; ++k) {
      Fiber& fiber = lanes[in_turn(k, kWarp)];
      if (fiber.state == State::kReady) resume(static_cast<unsigned>(&fiber - fibers));
      shuffling += fiber.state == State::kAtShuffle;
    }
    if (shuffling == 0) return;
    if (shuffling < kWarp) {
      std::fprintf(stderr, "shim: only %u lanes reached a shuffle\n", shuffling);
      std::abort();
    }
    for (unsigned k = 0; k < kWarp; ++k) {
      lanes[k].received = lanes[lanes[k].source_lane].offered + shim::settings.shuffle_error;
      lanes[k].state = State::kReady;
    }
  }
}

void run_block(unsigned threads) {
  for (unsigned waiting = threads; waiting > 0;) {
    if (waiting < threads) {
      std::fprintf(stderr, "shim: only %u threads reached a barrier\n", waiting);
      std::abort();
    }
    for (unsigned k = 0; k < threads; ++k) fibers[k].state = State::kReady;
    for (unsigned k = 0; k < threads / kWarp; ++k) {
      run_warp(&fibers[in_turn(k, threads / kWarp) * kWarp]);
    }
    waiting = 0;
    for (unsigned k = 0; k < threads; ++k) waiting += fibers[k].state == State::kAtBarrier;
  }
}

}  // namespace

void __syncthreads() { suspend(State::kAtBarrier); }

double shim::exchange_in_warp(double value, unsigned lane_mask) {
  Fiber& fiber = fibers[threadIdx.x];
  fiber.offered = value;
  fiber.source_lane = threadIdx.x % kWarp ^ lane_mask;
  suspend(State::kAtShuffle);
  return fiber.received;
}

void shim::run_grid(unsigned blocks, unsigned threads, const std::function<void()>& kernel) {
  if (threads > kMostThreads || threads % kWarp != 0) std::abort();
  current_kernel = &kernel;
  for (unsigned k = 0; k < blocks; ++k) {
    blockIdx.x = in_turn(k, blocks);
    run_block(threads);
  }
}
