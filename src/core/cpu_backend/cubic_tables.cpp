#include "cpu_backend/cubic_tables.h"

#include <cmath>

namespace paralingam {
namespace {

using Cubic = std::array<double, 4>;

struct Span {
  double centre;
  double width;
};

Span integrand_span(std::size_t interval) {
  return {static_cast<double>(interval) / kIntervalsPerUnit, 1.0 / kIntervalsPerUnit};
}

Span slope_span(std::size_t interval) {
  // The bits of kSlopeOffset itself give the number 16.
  const std::size_t place = (interval + 16) % kIntervals;
  const double width = std::ldexp(kSlopeOffset / 8.0, static_cast<int>(place / 8));
  return {width * (8.5 + static_cast<double>(place % 8)) - kSlopeOffset, width};
}

Cubic interpolate(double (*function)(double), Span over) {
  constexpr Cubic kChebyshevPoints = {-0.9238795325112867, -0.3826834323650898, 0.3826834323650898,
                                      0.9238795325112867};
  Cubic points{};
  Cubic differences{};
  for (std::size_t k = 0; k < 4; ++k) {
    points[k] = over.centre + kChebyshevPoints[k] * over.width / 2;
    differences[k] = function(points[k]);
  }
  for (std::size_t span = 1; span < 4; ++span) {
    for (std::size_t k = 3; k >= span; --k) {
      differences[k] = (differences[k] - differences[k - 1]) / (points[k] - points[k - span]);
    }
  }
  Cubic terms{};
  for (std::size_t k = 4; k-- > 0;) {
    for (std::size_t power = 3; power > 0; --power) {
      terms[power] = terms[power - 1] - points[k] * terms[power];
    }
    terms[0] = differences[k] - points[k] * terms[0];
  }
  return terms;
}

void set_interval(CubicTable& table, std::size_t interval, const Cubic& terms) {
  for (std::size_t power = 0; power < 4; ++power) {
    table[power][interval] = static_cast<float>(terms[power]);
  }
}

CubicTable tabulate(double (*function)(double), Span (*span_of)(std::size_t), double cubic_factor) {
  CubicTable table{};
  for (std::size_t interval = 0; interval < kIntervals; ++interval) {
    Cubic terms = interpolate(function, span_of(interval));
    terms[3] *= cubic_factor;
    set_interval(table, interval, terms);
  }
  return table;
}

CubicTables tabulate_all() {
  CubicTables tables = {
      tabulate([](double u) { return std::log(std::cosh(u)); }, integrand_span, 1),
      tabulate([](double u) { return std::exp(-u * u / 2); }, integrand_span, 1),
      tabulate([](double u) { return std::tanh(u); }, slope_span, 3),
      tabulate([](double u) { return (1 - u * u) * std::exp(-u * u / 2); }, slope_span, 3)};
  set_interval(tables.log_cosh, kIntervals - 1, {-kLog2, 1, 0, 0});
  set_interval(tables.bell, kIntervals - 1, {0, 0, 0, 0});
  return tables;
}

}  // namespace

const CubicTables& cubic_tables() {
  static const CubicTables tables = tabulate_all();
  return tables;
}

}  // namespace paralingam
