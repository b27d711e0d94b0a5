#pragma once

#include <cstdint>

#include "fit/fit.h"

namespace paralingam {

// Why a resample has no fit.
enum class Refusal { kConstantColumn, kPartlyDetermined };

struct Replicate {
  std::optional<Refusal> refusal;
  Variables order;
  Variables determined;
  // For each group.
  std::vector<std::vector<Edge>> edges;
  std::optional<DeviceError> device_failure;
};

// Row numbers drawn with replacement. Saved bootstraps hold only their seeds, so this must give
// the same rows on every platform and in every version.
std::vector<std::size_t> resample_rows(std::uint32_t seed, std::size_t group, std::size_t rows);

// Half of the rows, ascending and as fixed as those. Seeds 2k and 2k + 1 draw different rows.
std::vector<std::size_t> resample_half(std::uint32_t seed, std::size_t rows);

// Refits once for each seed. On the CPU, threads work on different replicates.
std::vector<Replicate> run_replicates(const Tables& tables, const std::vector<std::uint32_t>& seeds,
                                      const FitOptions& options, Gpu& gpu, Monitor& monitor);

}  // namespace paralingam
