#pragma once

#include <memory>

#include "cpu/kernels.h"
#include "cpu/thread_pool.h"
#include "order/backend.h"

namespace paralingam {

// All three arguments must outlive the back end.
std::unique_ptr<Backend> make_cpu_backend(Table table, const Kernels& kernels, ThreadPool& pool);

}  // namespace paralingam
