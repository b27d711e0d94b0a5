// The error bounds of the arithmetic in screen_kernels.cuh.
#pragma once

#include <algorithm>

#include "order/screening.h"

namespace paralingam::cuda {

// The PTX manual's limits, as relative errors in roundings. exp2f is ex2.approx, which is within
// 2 ulp of the rounded result and so 2.5 of the true one. __log2f is lg2.approx, which is within
// 2^-22 of the result, or of 1 if that is more. __fdividef is div.approx, within 2 ulp likewise.
constexpr double kExp2Error = 5;
constexpr double kLog2Error = 4;
constexpr double kDivisionError = 5;

// What LaneMoments adds to each moment, in roundings, for a unit variance. Most terms are a
// relative error times the most by which the moment can follow it. The sums are Kahan's, with 2,
// and the warp's, with 5. With e = exp(-2 |u|):
constexpr double kLogCoshError =
    2.5 * 0.77                      // the gain; the mean of u tanh u is at most tanh 1
    + 2                             // adding four |t|
    + 3 * 0.28                      // the exponential's argument; 2 |u| e / (1 + e)
    + kExp2Error * 0.5              // e / (1 + e)
    + 1                             // the product
    + kLog2Error * 4 * kLog2 * 0.4  // a result up to 4, at worst twice in five rows
    + 3 * kLog2                     // taking 4 from it, and scaling it
    + (1 + 7) * 0.44;               // joining the parts, and the sums; the mean is under 0.44
constexpr double kGaussError =
    2.5 * 0.78                      // the gain; |u (1 - u^2)| exp(-u^2 / 2)
    + 5 * 0.58                      // the exponential's argument; |u|^3 exp(-u^2 / 2) / 2
    + (kExp2Error + 5 + 7) * 0.61;  // with the products and the sums; |u| exp(-u^2 / 2)

// These are 18.3 and 15.2. The rest covers products of errors.
constexpr double kCudaKernelError = 19 * kFloatRounding;
static_assert(std::max(kLogCoshError, kGaussError) + 0.5 <= kCudaKernelError / kFloatRounding);

// DifferenceScreen's tanh follows its exponential by at most 0.5 and that one's argument by 0.45,
// and takes two additions. Its bell is weighed by |1 - m^2|, and follows its argument by 0.83.
static_assert(kExp2Error * 0.5 + 2 * 0.45 + 2 + kDivisionError <= kStepTanhError);
static_assert(kExp2Error + 3 * 0.83 <= kStepBellError);

}  // namespace paralingam::cuda
