// Each float32 kernel's stated error, for the worst column that has a unit variance.
#include <algorithm>

#include "cpu/columns.h"
#include "cpu_backend/backend_kernels.h"
#include "harness.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

struct ErrorAt {
  double square;
  double error;
};

// Errors that lie under a + b u^2 have a mean of at most a + b.
double worst_mean(const std::vector<ErrorAt>& errors) {
  double worst = kUnbounded;
  for (double b = 1e-20; b < 1; b *= 1.2) {
    double a = 0;
    for (const ErrorAt& at : errors) a = std::max(a, at.error - b * at.square);
    worst = std::min(worst, a + b);
  }
  return worst;
}

Moments integrands_at(long double u) {
  return {static_cast<double>(std::log(std::cosh(u))),
          static_cast<double>(u * std::exp(-u * u / 2))};
}

// The errors of each moment to the `power`, where `error_of` gets constant columns x and y = 1.
template <typename ErrorOf>
Moments worst_errors(double power, const ErrorOf& error_of) {
  const Columns<float> columns(kRowStep, 2);
  std::fill_n(columns[1], kRowStep, 1.0F);
  std::vector<ErrorAt> even, odd;
  for (float x = -30; x < 30; x += std::fabs(x) < 8 ? 0x1.3p-11F : 0.01F) {
    std::fill_n(columns[0], kRowStep, x);
    const Moments error = error_of(FloatPair{columns[0], columns[1]});
    CHECK(std::isfinite(error.log_cosh + error.gauss));
    even.push_back({x * x, std::pow(std::fabs(error.log_cosh), power)});
    odd.push_back({x * x, std::pow(std::fabs(error.gauss), power)});
  }
  return {std::pow(worst_mean(even), 1 / power), std::pow(worst_mean(odd), 1 / power)};
}

void check_within(Moments measured, Moments stated) {
  CHECK_NEAR(measured.log_cosh, 0, stated.log_cosh);
  CHECK_NEAR(measured.gauss, 0, stated.gauss);
}

}  // namespace

TEST(direct_kernels_are_within_their_stated_errors) {
  for (const Kernels* shared : supported_kernels()) {
    const BackendKernels kernels = backend_kernels(*shared);
    in_case(kernels.name);
    const auto of_summary = [&](FloatPair pair) {
      return kernels.summarize_column(pair.x, kRowStep, 1, Upcoming(pair.y)).moments -
             integrands_at(*pair.x);
    };
    check_within(worst_errors(1, of_summary), kernels.error.moment);
    // With y at 0, u is a multiple of x, which has no rounding of its own.
    const auto of_screen = [&](FloatPair pair) {
      const Columns<float> scaled(kRowStep, 2);
      std::fill_n(scaled[0], kRowStep, *pair.x * 0.6F);
      std::fill_n(scaled[1], kRowStep, 0.0F);
      return kernels.screen_directly({scaled[0], scaled[1]}, kRowStep, 0.8, pair)[0] -
             integrands_at(*scaled[0] / 0.6L);
    };
    check_within(worst_errors(1, of_screen), kernels.error.moment);
  }
}

TEST(difference_kernels_are_within_their_stated_errors) {
  for (const Kernels* shared : supported_kernels()) {
    const BackendKernels kernels = backend_kernels(*shared);
    for (const bool is_rough : {false, true}) {
      for (const double c : {1e-4, -1e-3}) {
        in_case(text(kernels.name, is_rough ? ", rough, c " : ", c ", c));
        const auto screen = is_rough ? kernels.screen_roughly : kernels.screen_differences;
        const auto in_roundings_of_the_step = [&](FloatPair pair) {
          const long double u = (*pair.x - static_cast<long double>(c)) / std::sqrt(1.0L - c * c);
          const Moments error =
              screen(pair, kRowStep, c, pair)[0] - (integrands_at(u) - integrands_at(*pair.x));
          const double unit = std::fabs(static_cast<double>(u - *pair.x));
          return Moments{error.log_cosh / unit, error.gauss / unit};
        };
        const Moments slope = (is_rough ? kernels.rough_error : kernels.error).slope;
        // Of kStepError, this leaves only what a few equal terms can lose.
        check_within(worst_errors(2, in_roundings_of_the_step),
                     {(slope.log_cosh + 8) * kFloatRounding, (slope.gauss + 8) * kFloatRounding});
      }
    }
  }
}

TEST(a_correlation_of_zero_is_a_step_of_zero) {
  const Columns<float> columns(kRowStep, 2);
  std::fill_n(columns[0], kRowStep, 1.0F);
  std::fill_n(columns[1], kRowStep, -2.0F);
  const FloatPair pair = {columns[0], columns[1]};
  for (const Kernels* shared : supported_kernels()) {
    const BackendKernels kernels = backend_kernels(*shared);
    for (const auto screen : {kernels.screen_differences, kernels.screen_roughly}) {
      for (const double c : {0.0, 1e-300, 1e-20}) {
        in_case(text(kernels.name, ", c ", c));
        for (const Moments step : screen(pair, kRowStep, c, pair))
          check_within(step, {3 * c, 3 * c});
      }
    }
  }
}
