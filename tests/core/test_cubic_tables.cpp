// The errors that cubic_tables.h states, with the arithmetic of lookup_kernels.h written
// for one number, so that any processor can check them.
#include <algorithm>
#include <cstring>

#include "cpu_backend/cubic_tables.h"
#include "harness.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

// The product is exact in double. The fmaf() of Debian 12's MinGW is inexact.
float fused(float a, float b, float c) { return static_cast<float>(double{a} * b + c); }

std::array<float, 4> cubic_in(const CubicTable& table, std::size_t interval) {
  return {table[0].at(interval), table[1][interval], table[2][interval], table[3][interval]};
}

std::array<float, 4> slope_cubic_for(const CubicTable& table, float size) {
  const float shifted = std::min(size, kLargestSloped) + kSlopeOffset;
  std::uint32_t bits = 0;
  std::memcpy(&bits, &shifted, sizeof(bits));
  return cubic_in(table, (bits >> kSlopeIndexShift) % kIntervals);
}

std::array<float, 4> cubic_for(const CubicTable& table, float size) {
  const float rounded = fused(std::min(size, kLargestTabled), kIntervalsPerUnit, 0x1.8p23F);
  return cubic_in(table, static_cast<std::size_t>(rounded - 0x1.8p23F));
}

float tabled_integrand(const CubicTable& table, float size) {
  const auto a = cubic_for(table, size);
  return fused(fused(fused(a[3], size, a[2]), size, a[1]), size, a[0]);
}

float tabled_slope(const CubicTable& table, float size) {
  const auto a = slope_cubic_for(table, size);
  const float m = std::min(size, kLargestSloped);
  const float even = m * m;
  const float odd = fused(static_cast<float>(-2.0 / 3), even, even);
  return fused(fused(a[3], odd, a[1]), m, fused(a[2], even, a[0]));
}

double tabled_bend(const CubicTable& table, float size) {
  const auto a = slope_cubic_for(table, size);
  return 2.0 * a[2] + 2.0 * a[3] * std::min(size, kLargestSloped);
}

template <typename Check>
void at_each_size(Check check) {
  for (float size = 0; size < 12; size += 0x1.3p-15F) check(size, size > 6.1F);
}

}  // namespace

TEST(tabled_integrands_are_within_their_stated_errors) {
  const CubicTables& tables = cubic_tables();
  at_each_size([&](float size, bool is_far) {
    const double u = size;
    CHECK_NEAR(tabled_integrand(tables.log_cosh, size), std::log(std::cosh(u)),
               (is_far ? 85 : 18) * kFloatRounding);
    CHECK_NEAR(size * tabled_integrand(tables.bell, size), u * std::exp(-u * u / 2),
               27 * kFloatRounding);
  });
}

TEST(tabled_slopes_are_within_their_stated_errors) {
  const CubicTables& tables = cubic_tables();
  const Moments bend_error = kTabledKernelError.third_derivative;
  at_each_size([&](float size, bool /*is_far*/) {
    const double u = size, tanh = std::tanh(u), bell = std::exp(-u * u / 2);
    CHECK_NEAR(tabled_slope(tables.tanh, size), tanh,
               kTabledKernelError.slope.log_cosh * kFloatRounding);
    CHECK_NEAR(tabled_slope(tables.gauss_slope, size), (1 - u * u) * bell,
               kTabledKernelError.slope.gauss * kFloatRounding);
    CHECK_NEAR(tabled_bend(tables.tanh, size), -2 * tanh * (1 - tanh * tanh), bend_error.log_cosh);
    CHECK_NEAR(tabled_bend(tables.gauss_slope, size), (6 * u * u - u * u * u * u - 3) * bell,
               bend_error.gauss);
  });
}
