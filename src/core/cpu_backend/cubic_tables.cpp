#include "cpu_backend/cubic_tables.h"

#include <cmath>

namespace paralingam {
namespace {

using Cubic = std::array<double, 4>;

Cubic interpolate(double (*function)(double), double centre) {
  constexpr Cubic kChebyshevPoints = {-0.9238795325112867, -0.3826834323650898, 0.3826834323650898,
                                      0.9238795325112867};
  Cubic points{};
  Cubic differences{};
  for (std::size_t k = 0; k < 4; ++k) {
    points[k] = centre + kChebyshevPoints[k] / (2 * kIntervalsPerUnit);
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

CubicTable tabulate(double (*function)(double), double cubic_factor) {
  CubicTable table{};
  for (std::size_t interval = 0; interval < kIntervals; ++interval) {
    Cubic terms = interpolate(function, static_cast<double>(interval) / kIntervalsPerUnit);
    terms[3] *= cubic_factor;
    set_interval(table, interval, terms);
  }
  return table;
}

CubicTables tabulate_all() {
  CubicTables tables = {tabulate([](double u) { return std::log(std::cosh(u)); }, 1),
                        tabulate([](double u) { return std::exp(-u * u / 2); }, 1),
                        tabulate([](double u) { return std::tanh(u); }, 3),
                        tabulate([](double u) { return (1 - u * u) * std::exp(-u * u / 2); }, 3)};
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
