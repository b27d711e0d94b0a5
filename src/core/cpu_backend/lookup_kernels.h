// The float32 screens for AVX-512, where one instruction reads a table of 32 that lies in two
// registers. Cubics from such tables take about half the instructions of exponentials.
//
// Finding an interval is a long chain of instructions, so the screens do it one vector ahead.
#pragma once

#include <immintrin.h>

#include <algorithm>

#include "cpu_backend/column_kernels.h"
#include "cpu_backend/cubic_tables.h"

namespace paralingam {
namespace {

using Floats = Vector<float>;

constexpr KernelError kKernelError = kTabledKernelError;
constexpr KernelError kRoughKernelError = kKernelError;
// Rows that are summed in float32, four vectors at a time.
constexpr std::size_t kFloatBlock = 4 * kRowStep;

PARALINGAM_INLINE Floats term(const CubicTable& table, std::size_t power, __m512i interval) {
  const float* terms = table[power].data();
  return _mm512_permutex2var_ps(load(terms), interval, load(terms + kLanes<float>));
}

// min(|u|, largest)
PARALINGAM_INLINE Floats size_up_to(float largest, Floats u) {
  constexpr int kLesserMagnitude = 0b1010;
  return _mm512_range_ps(u, broadcast(largest), kLesserMagnitude);
}

// The sum leaves the interval's number in its last bits.
PARALINGAM_INLINE __m512i interval_of(Floats size) {
  return _mm512_castps_si512(size * kIntervalsPerUnit + 0x1.8p23F);
}

PARALINGAM_INLINE __m512i slope_interval_of(Floats size) {
  using Bits = std::uint32_t __attribute__((vector_size(sizeof(Floats))));
  return reinterpret_cast<__m512i>(reinterpret_cast<Bits>(size + kSlopeOffset) >> kSlopeIndexShift);
}

struct LaneMoments {
  Floats log_cosh;
  Floats gauss;
};

struct MomentTotals {
  Doubles log_cosh;
  Doubles gauss;

  PARALINGAM_INLINE void add(LaneMoments block) {
    log_cosh += in_double(block.log_cosh);
    gauss += in_double(block.gauss);
  }

  PARALINGAM_INLINE Moments times(double factor) const {
    return {factor * total(log_cosh), factor * total(gauss)};
  }
};

// GCC 12 does not fuse these when they are written with operators.
PARALINGAM_INLINE Floats cubic_at(const CubicTable& table, __m512i interval, Floats size) {
  Floats sum = _mm512_fmadd_ps(term(table, 3, interval), size, term(table, 2, interval));
  sum = _mm512_fmadd_ps(sum, size, term(table, 1, interval));
  return _mm512_fmadd_ps(sum, size, term(table, 0, interval));
}

struct Located {
  Floats u;
  __m512i interval;
};

PARALINGAM_INLINE Located locate(Floats u) {
  return {u, interval_of(size_up_to(kLargestTabled, u))};
}

PARALINGAM_INLINE Located locate_residual(const float* x, const float* y, float slope, float gain) {
  return locate(gain * (load(x) - slope * load(y)));
}

PARALINGAM_INLINE void add_integrands(const CubicTables& tables, Located value, bool is_first,
                                      LaneMoments& sums) {
  const auto [u, interval] = value;
  const Floats size = magnitude<float>(u);
  const Floats even = cubic_at(tables.log_cosh, interval, size);
  const Floats odd = u * cubic_at(tables.bell, interval, size);
  sums = is_first ? LaneMoments{even, odd} : LaneMoments{sums.log_cosh + even, sums.gauss + odd};
}

// The cubic for log cosh is not quite 0 in the rows of padding.
PARALINGAM_INLINE Moments mean_without_padding(MomentTotals totals, std::size_t rows) {
  const auto n = static_cast<double>(rows);
  const auto padding = static_cast<double>(round_up(rows, kRowStep) - rows);
  const Moments mean = totals.times(1 / n);
  return {mean.log_cosh - cubic_tables().log_cosh[0][0] * padding / n, mean.gauss};
}

PARALINGAM_TARGET inline std::array<Moments, 2> screen_directly(FloatPair pair, std::size_t rows,
                                                                double c, FloatPair upcoming) {
  const auto [x, y] = pair;
  const CubicTables& tables = cubic_tables();
  const auto slope = static_cast<float>(c);
  const auto gain = static_cast<float>(1 / std::sqrt(1 - c * c));
  const std::size_t last = round_up(rows, kRowStep) - kLanes<float>;
  Located of_x = locate_residual(x, y, slope, gain);
  Located of_y = locate_residual(y, x, slope, gain);
  MomentTotals totals[2] = {};
  for (std::size_t block = 0; block < rows; block += kFloatBlock) {
    LaneMoments sums[2] = {};
    for (std::size_t row = block; row < std::min(block + kFloatBlock, rows); row += kRowStep) {
      LaneMoments step[2] = {};
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kRowStep; k += kLanes<float>) {
        upcoming.fetch(row + k, kLanes<float>);
        const std::size_t ahead = std::min(row + k + kLanes<float>, last);
        const Located next_of_x = locate_residual(x + ahead, y + ahead, slope, gain);
        const Located next_of_y = locate_residual(y + ahead, x + ahead, slope, gain);
        add_integrands(tables, of_x, k == 0, step[0]);
        add_integrands(tables, of_y, k == 0, step[1]);
        of_x = next_of_x;
        of_y = next_of_y;
      }
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < 2; ++k) {
        sums[k] = {sums[k].log_cosh + step[k].log_cosh, sums[k].gauss + step[k].gauss};
      }
    }
    totals[0].add(sums[0]);
    totals[1].add(sums[1]);
  }
  return {mean_without_padding(totals[0], rows), mean_without_padding(totals[1], rows)};
}

PARALINGAM_TARGET inline ColumnSummary summarize_column(const float* x, std::size_t rows,
                                                        double headroom, Upcoming upcoming) {
  const CubicTables& tables = cubic_tables();
  MomentTotals totals = {};
  Doubles fifth_powers = {};
  for (std::size_t block = 0; block < rows; block += kFloatBlock) {
    LaneMoments sums = {};
    Floats fifths = {};
    for (std::size_t row = block; row < std::min(block + kFloatBlock, rows); row += kRowStep) {
      upcoming.fetch(row, kRowStep);
      LaneMoments step = {};
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kRowStep; k += kLanes<float>) {
        const Floats u = load(x + row + k);
        add_integrands(tables, locate(u), k == 0, step);
        fifths += fifth_power(u);
      }
      sums = {sums.log_cosh + step.log_cosh, sums.gauss + step.gauss};
    }
    totals.add(sums);
    fifth_powers += in_double(fifths);
  }
  return {mean_without_padding(totals, rows), total(fifth_powers) / static_cast<double>(rows),
          headroom};
}

// The difference screen counts d in units of sqrt(12) here.
constexpr double kCubicStepUnit = 3.464101615137754587;

// A cubic's mean over a step is a0 + a2 (m^2 + d^2) + m (a1 + 3 a3 (m^2 / 3 + d^2)).
PARALINGAM_INLINE Floats cubic_mean(const CubicTable& table, __m512i interval, Floats m,
                                    Floats even, Floats odd) {
  return (term(table, 3, interval) * odd + term(table, 1, interval)) * m +
         (term(table, 2, interval) * even + term(table, 0, interval));
}

PARALINGAM_INLINE Floats times_sign_of(Floats value, Floats other) {
  constexpr int kFirstXorBothOthers = 0x78;
  return _mm512_castsi512_ps(
      _mm512_ternarylogic_epi32(_mm512_castps_si512(value), _mm512_castps_si512(other),
                                _mm512_castps_si512(_mm512_set1_ps(-0.0F)), kFirstXorBothOthers));
}

struct LocatedStep {
  Floats d;
  // d times the sign of the step's middle, whose size is m.
  Floats signed_d;
  Floats m;
  __m512i interval;
};

PARALINGAM_INLINE LocatedStep locate_step(const float* x, const float* y, Step step) {
  const Floats start = load(x);
  const Floats d = step.stretch * start - step.slope * load(y);
  const Floats middle = start + static_cast<float>(kCubicStepUnit / 2) * d;
  const Floats m = size_up_to(kLargestSloped, middle);
  return {d, times_sign_of(d, middle), m, slope_interval_of(m)};
}

PARALINGAM_INLINE void add_step(const CubicTables& tables, LocatedStep step, LaneMoments& sums) {
  const auto [d, signed_d, m, interval] = step;
  const Floats even = d * d + m * m;
  const Floats odd = even - static_cast<float>(2.0 / 3) * (m * m);
  sums.log_cosh += signed_d * cubic_mean(tables.tanh, interval, m, even, odd);
  sums.gauss += d * cubic_mean(tables.gauss_slope, interval, m, even, odd);
}

PARALINGAM_TARGET inline std::array<Moments, 2> screen_differences(FloatPair pair, std::size_t rows,
                                                                   double c, FloatPair upcoming) {
  const auto [x, y] = pair;
  const CubicTables& tables = cubic_tables();
  const Step step(c, kCubicStepUnit);
  const std::size_t last = round_up(rows, kRowStep) - kLanes<float>;
  LocatedStep of_x = locate_step(x, y, step);
  LocatedStep of_y = locate_step(y, x, step);
  MomentTotals totals[2] = {};
  for (std::size_t block = 0; block < rows; block += kFloatBlock) {
    LaneMoments sums[2] = {};
    for (std::size_t row = block; row < std::min(block + kFloatBlock, rows); row += kLanes<float>) {
      upcoming.fetch(row, kLanes<float>);
      const std::size_t ahead = std::min(row + kLanes<float>, last);
      const LocatedStep next_of_x = locate_step(x + ahead, y + ahead, step);
      const LocatedStep next_of_y = locate_step(y + ahead, x + ahead, step);
      add_step(tables, of_x, sums[0]);
      add_step(tables, of_y, sums[1]);
      of_x = next_of_x;
      of_y = next_of_y;
    }
    totals[0].add(sums[0]);
    totals[1].add(sums[1]);
  }
  const double unit = kCubicStepUnit / static_cast<double>(rows);
  return {totals[0].times(unit), totals[1].times(unit)};
}

constexpr BackendKernels::PairScreen* screen_roughly = screen_differences;

}  // namespace
}  // namespace paralingam
