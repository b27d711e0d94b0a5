#include "fit/fit.h"

namespace paralingam {

Fit fit_table(Table table, const FitOptions& options, Gpu& gpu, Monitor& monitor) {
  const Stopwatch stopwatch;
  const Kernels& kernels = find_kernels(options.simd);
  ThreadPool pool(threads_worth_starting(table, options.threads), monitor);
  Fit fit;
  fit.simd = kernels.name;
  fit.threads = pool.threads();
  fit.ordered = order_table(table, {options.backend, options.search, options.prior},
                            {kernels, pool, monitor, gpu});
  fit.order_seconds = stopwatch.seconds();
  fit.edges = estimate_edges(fit.ordered.order, table.rows,
                             {options.edges, options.penalty, options.prior}, kernels, pool);
  fit.edge_seconds = stopwatch.seconds() - fit.order_seconds;
  return fit;
}

}  // namespace paralingam
