// The features of the test of independence. Kernels says what each gives.
#pragma once

#include "cpu/exponential.h"
#include "cpu/product_kernels.h"

namespace paralingam {
namespace {

struct Wave {
  Doubles cosine;
  Doubles sine;
};

PARALINGAM_INLINE Wave sum_of_angles(const Wave& a, const Wave& b) {
  return {a.cosine * b.cosine - a.sine * b.sine, a.sine * b.cosine + a.cosine * b.sine};
}

template <std::size_t Count>
constexpr std::array<double, Count> inverse_factorials() {
  std::array<double, Count> terms{1};
  for (std::size_t k = 1; k < Count; ++k) terms[k] = terms[k - 1] / static_cast<double>(k);
  return terms;
}

// Taylor's series, which over half a turn either way is good to 1e-15.
PARALINGAM_INLINE Wave wave_of(Doubles angle) {
  constexpr double kTurn = 6.283185307179586477;
  // Adding it rounds to a whole number.
  constexpr double kRounder = 0x1.8p52;
  angle -= kTurn * ((angle * (1 / kTurn) + kRounder) - kRounder);
  const Doubles square = angle * angle;
  constexpr std::array<double, 28> kTerms = inverse_factorials<28>();
  Wave wave = {broadcast(kTerms[26]), broadcast(kTerms[27])};
  PARALINGAM_UNROLL
  for (int power = 24; power >= 0; power -= 2) {
    wave.cosine = kTerms[power] - wave.cosine * square;
    wave.sine = kTerms[power + 1] - wave.sine * square;
  }
  return {wave.cosine, wave.sine * angle};
}

// The frequencies are multiples of a tenth, so one series gives them all.
PARALINGAM_TARGET inline void fill_waves(const double* z, std::size_t rows, double* const* waves) {
  for (std::size_t row = 0; row < rows; row += kDoubles) {
    const Wave tenth = wave_of(0.1 * load(z + row));
    const Wave fifth = sum_of_angles(tenth, tenth);
    const Wave half = sum_of_angles(sum_of_angles(fifth, fifth), tenth);
    const Wave one = sum_of_angles(half, half);
    const Wave two = sum_of_angles(one, one);
    const Wave wanted[] = {half, sum_of_angles(one, fifth), two, sum_of_angles(two, one)};
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < kWaveFrequencies.size(); ++k) {
      store(waves[2 * k] + row, wanted[k].cosine);
      store(waves[2 * k + 1] + row, wanted[k].sine);
    }
  }
}

PARALINGAM_TARGET inline void weigh_tails(const double* z, std::size_t rows, double decay,
                                          double least, double* weights) {
  if (decay == 0) {
    for (std::size_t row = 0; row < rows; row += kDoubles) store(weights + row, broadcast(1.0));
    return;
  }
  const Doubles limit = broadcast(-std::log(least) / decay);
  const double rates[2] = {-decay / kLog2, 0};
  for (std::size_t row = 0; row < rows; row += kDoubles) {
    const Doubles square = load(z + row) * load(z + row);
    Doubles values[1] = {square < limit ? square : limit};
    exponentiate(values, rates);
    store(weights + row, values[0]);
  }
}

PARALINGAM_TARGET inline void level_waves(const double* z, const double* weights, std::size_t rows,
                                          const WaveLevel* levels, double* const* waves) {
  for (std::size_t k = 0; k < kWaves; ++k) {
    const WaveLevel level = levels[k];
    double* const wave = waves[k];
    for (std::size_t row = 0; row < rows; row += kDoubles) {
      const Doubles left = load(wave + row) - level.intercept - level.slope * load(z + row);
      store(wave + row, left * (level.gain * load(weights + row)));
    }
  }
}

// Row `Row` and all the later rows of both matrices, from the diagonal on, and their mirror images.
template <std::size_t Row>
PARALINGAM_INLINE void add_moment_rows(const double* const* waves, const double* squares,
                                       std::size_t rows, double* plain, double* weighted) {
  Doubles sums[kWaves - Row][2] = {};
  for (std::size_t row = 0; row < rows; row += kDoubles) {
    const Doubles value = load(waves[Row] + row);
    const Doubles stretched = value * load(squares + row);
    PARALINGAM_UNROLL
    for (std::size_t k = Row; k < kWaves; ++k) {
      const Doubles other = load(waves[k] + row);
      sums[k - Row][0] += value * other;
      sums[k - Row][1] += stretched * other;
    }
  }
  PARALINGAM_UNROLL
  for (std::size_t k = Row; k < kWaves; ++k) {
    plain[k * kWaves + Row] = plain[Row * kWaves + k] += folded<kVectorBytes>(sums[k - Row][0]);
    weighted[k * kWaves + Row] = weighted[Row * kWaves + k] +=
        folded<kVectorBytes>(sums[k - Row][1]);
  }
  if constexpr (Row + 1 < kWaves) add_moment_rows<Row + 1>(waves, squares, rows, plain, weighted);
}

PARALINGAM_TARGET inline void add_wave_moments(const double* const* waves, std::size_t rows,
                                               double* plain, double* weighted) {
  for (std::size_t first = 0; first < rows; first += kCrossChunk) {
    const std::size_t count = std::min(kCrossChunk, rows - first);
    const double* chunk[kWaves];
    for (std::size_t k = 0; k < kWaves; ++k) chunk[k] = waves[k] + first;
    alignas(kVectorBytes) double squares[kCrossChunk];
    for (std::size_t row = 0; row < count; row += kDoubles) {
      Doubles sum = {};
      PARALINGAM_UNROLL
      for (const double* wave : chunk) sum += load(wave + row) * load(wave + row);
      store(squares + row, sum);
    }
    add_moment_rows<0>(chunk, squares, count, plain, weighted);
  }
}

}  // namespace
}  // namespace paralingam
