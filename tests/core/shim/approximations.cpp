// The card's approximate functions, at the edge of what the PTX manual promises.
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "cuda_runtime.h"

namespace {

// Two units in the last place from a rounded result.
float leaning(float rounded) {
  if (!std::isnormal(rounded)) return rounded;
  std::int32_t bits = 0;
  std::memcpy(&bits, &rounded, sizeof(bits));
  bits += 2 * shim::settings.lean;
  std::memcpy(&rounded, &bits, sizeof(bits));
  return rounded;
}

}  // namespace

float shim::approximate_exp2(float power) { return power == 0 ? 1 : leaning(std::exp2(power)); }

float shim::approximate_quotient(float dividend, float divisor) {
  return leaning(dividend / divisor);
}

float shim::approximate_log2(float value) {
  if (settings.lean == 0) return std::log2(value);
  const double exact = std::log2(static_cast<double>(value));
  const double edge = exact + settings.lean * 0x1p-22 * std::max(1.0, std::fabs(exact));
  const auto nearest = static_cast<float>(edge);
  const bool is_past = (nearest - edge) * settings.lean > 0;
  return is_past ? std::nextafter(nearest, static_cast<float>(-settings.lean) * HUGE_VALF)
                 : nearest;
}
