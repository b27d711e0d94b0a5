// A card at the edge of what CUDA promises.
#include <cuda_runtime.h>

#include <map>
#include <random>

#include "cuda/device.h"
#include "cuda/kernel_error.h"
#include "harness.h"
#include "order/find_order.h"
#include "reference.h"

using namespace paralingam;
using namespace paralingam::testing;

TEST(columns_longer_than_the_greatest_pitch_are_uploaded) {
  const Data data = simulate(100, 4, Graph::kSparse, 1);
  // The columns are 800 bytes apart on the host, and 1024 on the device.
  for (const int pitch : {799, 1023, 1024}) {
    in_case(text("pitch ", pitch));
    shim::settings = {};
    shim::settings.greatest_pitch = pitch;
    Monitor silent;
    const auto backend = make_cuda_backend(data.table(), silent);
    CHECK(find_order(*backend, data.rows, SearchKind::kBestFirst, {}, silent).order ==
          reference_order(data));
  }
}

// In a few rows the errors do not average out. One outlier leaves the other rows near zero, where
// the logarithm and the exponential err most.
TEST(moments_stay_within_their_bound_when_every_approximation_errs_one_way) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform;
  std::map<int, double> largest;
  for (const std::size_t rows : {3, 4, 5, 9, 64}) {
    Data data(rows, 60);
    for (double& value : data.values) value = uniform(random);
    for (std::size_t k = 0; k < data.columns; k += 2) data.column(k)[0] = 100;
    const std::vector<Column> columns = standardised_columns(data);
    for (const int lean : {-1, 0, 1}) {
      in_case(text(rows, " rows, leaning ", lean));
      shim::settings = {};
      shim::settings.lean = lean;
      Monitor silent;
      const auto backend = make_cuda_backend(data.table(), silent);
      backend->standardize();
      const std::vector<ColumnSummary>& summaries = backend->summaries();
      for (std::size_t k = 0; k < data.columns; ++k) {
        Moments exact = {0, 0};
        for (const double u : columns[k]) {
          exact.log_cosh += std::log(std::cosh(u)) / rows;
          exact.gauss += u * std::exp(-u * u / 2) / rows;
        }
        const Moments measured = summaries[k].moments;
        CHECK_NEAR(measured.log_cosh, exact.log_cosh, cuda::kLogCoshError * kFloatRounding);
        CHECK_NEAR(measured.gauss, exact.gauss, cuda::kGaussError * kFloatRounding);
        largest[lean] = std::max(largest[lean], std::fabs(measured.log_cosh - exact.log_cosh));
      }
    }
  }
  CHECK(std::min(largest[-1], largest[1]) > largest[0]);
}
