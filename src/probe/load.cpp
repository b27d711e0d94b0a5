// For configure: a library that loads into R only if R's compiler and nvcc agree on the C++
// library, and nothing that the CUDA objects need is missing. It touches no device.
#include "cuda/device.h"

extern "C" void is_cuda_built(int* answer) { *answer = !paralingam::cuda_version().empty(); }
