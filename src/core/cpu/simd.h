// Vectors of PARALINGAM_VECTOR_BYTES, for functions marked PARALINGAM_TARGET. The including file
// defines both. Marking each function, and keeping it in an anonymous namespace, stops wide
// instructions from leaking into inline functions that the linker shares between files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#define PARALINGAM_INLINE PARALINGAM_TARGET __attribute__((always_inline)) inline
#define PARALINGAM_UNROLL _Pragma("GCC unroll 16")

namespace paralingam {
namespace {

constexpr std::size_t kVectorBytes = PARALINGAM_VECTOR_BYTES;

template <typename Real, std::size_t Bytes = kVectorBytes>
struct Simd;

template <std::size_t Bytes>
struct Simd<float, Bytes> {
  using Vector [[gnu::vector_size(Bytes)]] = float;
  using Bits [[gnu::vector_size(Bytes)]] = std::uint32_t;
  static constexpr int kMantissaBits = 23;
};

template <std::size_t Bytes>
struct Simd<double, Bytes> {
  using Vector [[gnu::vector_size(Bytes)]] = double;
  using Bits [[gnu::vector_size(Bytes)]] = std::uint64_t;
  static constexpr int kMantissaBits = 52;
};

template <typename Real>
using Vector = typename Simd<Real>::Vector;
template <typename Real>
using Bits = typename Simd<Real>::Bits;
template <typename Real>
constexpr std::size_t kLanes = kVectorBytes / sizeof(Real);

using Doubles = Vector<double>;
using HalfFloats = float __attribute__((vector_size(kVectorBytes / 2)));

template <typename Real>
PARALINGAM_INLINE Vector<Real> load(const Real* source) {
  Vector<Real> vector;
  std::memcpy(&vector, source, sizeof(vector));
  return vector;
}

template <typename Real, typename Packed>
PARALINGAM_INLINE void store(Real* target, Packed vector) {
  std::memcpy(target, &vector, sizeof(vector));
}

template <typename Real>
PARALINGAM_INLINE Vector<Real> broadcast(Real value) {
  return value - Vector<Real>{};
}

template <typename Real>
PARALINGAM_INLINE Bits<Real> to_bits(Vector<Real> vector) {
  return reinterpret_cast<Bits<Real>>(vector);
}

template <typename Real>
PARALINGAM_INLINE Vector<Real> from_bits(Bits<Real> bits) {
  return reinterpret_cast<Vector<Real>>(bits);
}

template <typename Real>
PARALINGAM_INLINE Vector<Real> magnitude(Vector<Real> vector) {
  return from_bits<Real>(to_bits<Real>(vector) & (~Bits<Real>{} >> 1));
}

// Lanes of a float32 vector are added in pairs, in double.
PARALINGAM_INLINE Doubles in_double(Vector<float> vector) {
  using Wide = double __attribute__((vector_size(2 * kVectorBytes)));
  const Wide wide = __builtin_convertvector(vector, Wide);
  Doubles halves[2];
  std::memcpy(halves, &wide, sizeof(halves));
  return halves[0] + halves[1];
}

PARALINGAM_INLINE Doubles in_double(Doubles vector) { return vector; }

PARALINGAM_INLINE double total(Doubles vector) {
  double sum = 0;
  for (std::size_t lane = 0; lane < kLanes<double>; ++lane) sum += vector[lane];
  return sum;
}

}  // namespace
}  // namespace paralingam
