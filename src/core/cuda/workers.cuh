// Algorithms 9 and 10 of the ParaLiNGAM paper: one block for each worker.
#pragma once

#include <vector>

#include "cuda/screen_kernels.cuh"

namespace paralingam::cuda {

struct WorkerState {
  const Variable* remaining;
  unsigned count;
  // A pair is claimed in this iteration if its flag equals `stamp`, so none needs clearing.
  unsigned stamp;
  unsigned* claims;
  // A worker's score is also its mailbox: partners add their messages to it.
  PartialScore* scores;
  unsigned* cursors;
};

__device__ inline void send(PartialScore& mailbox, PartialScore message) {
  if (message.lower > 0) atomicAdd(&mailbox.lower, message.lower);
  if (message.upper > 0) atomicAdd(&mailbox.upper, message.upper);
  atomicAdd(&mailbox.tests, message.tests);
}

// The position of the worker's next partner, or `count` if it must stop. A pair that the partner
// has claimed is skipped: its message comes before this launch ends.
__device__ inline unsigned claim_partner(const WorkerState& state, unsigned worker,
                                         double threshold) {
  if (atomicAdd(&state.scores[worker].lower, 0.0) > threshold) return state.count;
  for (unsigned& cursor = state.cursors[worker]; cursor < state.count;) {
    const unsigned partner = cursor++;
    if (partner == worker) continue;
    unsigned* flag = &state.claims[triangle_index(worker, partner)];
    const unsigned seen = *static_cast<volatile unsigned*>(flag);
    if (seen != state.stamp && atomicCAS(flag, seen, state.stamp) == seen) return partner;
  }
  return state.count;
}

static __global__ void run_workers(Layout layout, WorkerState state, double threshold) {
  constexpr unsigned kWarps = kBlock / kWarp;
  __shared__ unsigned partner;
  __shared__ TwoSums<float> forward[kWarps];
  __shared__ TwoSums<float> backward[kWarps];
  const unsigned worker = blockIdx.x;
  const unsigned warp = threadIdx.x / kWarp;
  const std::size_t warp_rows = round_up(divide_up(layout.rows, kWarps), kWarpRows);
  for (;;) {
    if (threadIdx.x == 0) partner = claim_partner(state, worker, threshold);
    __syncthreads();
    if (partner == state.count) return;
    const Pair pair = {state.remaining[worker], state.remaining[partner]};
    screen_rows(layout, {pair, warp * warp_rows, least((warp + 1) * warp_rows, layout.rows),
                         forward + warp, backward + warp});
    __syncthreads();
    if (threadIdx.x != 0) continue;
    const Estimate statistic = statistic_of(layout, pair, forward, backward, kWarps);
    send(state.scores[worker], harm_to_first(statistic));
    send(state.scores[partner], harm_to_second(statistic));
  }
}

class CudaWorkers final : public Workers {
 public:
  CudaWorkers(const Layout& layout, std::size_t variables)
      : layout_(layout),
        remaining_(variables),
        claims_(device_array<unsigned>(triangle_size(variables))),
        device_scores_(device_array<PartialScore>(variables)),
        cursors_(device_array<unsigned>(variables)),
        staged_scores_(pinned_array<PartialScore>(variables)) {
    clear(claims_.get(), triangle_size(variables));
  }

  void begin(const Variables& remaining) override {
    state_ = {remaining_.send(remaining.data(), remaining.size()),
              static_cast<unsigned>(remaining.size()),
              state_.stamp + 1,
              claims_.get(),
              device_scores_.get(),
              cursors_.get()};
    clear(state_.scores, state_.count);
    clear(state_.cursors, state_.count);
  }

  const std::vector<PartialScore>& advance(double threshold) override {
    launch(run_workers, std::size_t{state_.count} * kBlock, layout_, state_, threshold);
    download(staged_scores_.get(), state_.scores, state_.count);
    scores_.assign(staged_scores_.get(), staged_scores_.get() + state_.count);
    return scores_;
  }

 private:
  Layout layout_;
  Upload<Variable> remaining_;
  DeviceArray<unsigned> claims_;
  DeviceArray<PartialScore> device_scores_;
  DeviceArray<unsigned> cursors_;
  PinnedArray<PartialScore> staged_scores_;
  WorkerState state_{};
  std::vector<PartialScore> scores_;
};

}  // namespace paralingam::cuda
