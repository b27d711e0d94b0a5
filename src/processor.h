// What the glue of the core's algebra shares.
#pragma once

#include "algebra/matrix.h"
#include "glue.h"

namespace glue {

// Calls work(processor), with as many of the `threads` in `options` as the table is worth.
template <typename Work>
Rcpp::List with_processor(paralingam::Table table, const Rcpp::List& options, const Work& work,
                          const Rcpp::Nullable<Rcpp::Function>& progress = R_NilValue) {
  return catching_failures([&] {
    paralingam::Monitor monitor = as_monitor(progress);
    paralingam::ThreadPool pool(
        paralingam::threads_worth_starting({table}, Rcpp::as<std::size_t>(options["threads"])),
        monitor);
    return work({paralingam::find_kernels(Rcpp::as<std::string>(options["simd"])), pool});
  });
}

// Unwritten. If R has no memory for it, the core's destructors still run.
Rcpp::NumericMatrix new_matrix(std::size_t rows, std::size_t columns);

// The columns from `first` on.
Rcpp::NumericMatrix wrap(const paralingam::Matrix& matrix, paralingam::Processor processor,
                         std::size_t first = 0);

}  // namespace glue
