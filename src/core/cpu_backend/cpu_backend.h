#pragma once

#include <memory>

#include "cpu_backend/residual_columns.h"
#include "order/backend.h"

namespace paralingam {

// The table and pool must outlive the back end.
std::unique_ptr<Backend> make_cpu_backend(Table table, const Kernels& kernels, ThreadPool& pool,
                                          Copies copies = Copies::kKept);

}  // namespace paralingam
