#include "fit/fit.h"

#include "fit/known_order.h"

namespace paralingam {
namespace {

std::size_t priced_rows(Table table, std::size_t index, const FitOptions& options) {
  return options.effective_rows.empty() ? table.rows : options.effective_rows[index];
}

}  // namespace

Fit fit_tables(const Tables& tables, const FitOptions& options, Gpu& gpu, Monitor& monitor) {
  const Stopwatch stopwatch;
  const Kernels& kernels = find_kernels(options.simd);
  ThreadPool pool(threads_worth_starting(tables, options.threads), monitor);
  Fit fit;
  fit.simd = kernels.name;
  fit.threads = pool.threads();
  fit.ordered = order_tables(tables, {options.backend, options.search, options.prior},
                             {kernels, pool, monitor, gpu});
  fit.order_seconds = stopwatch.seconds();
  for (std::size_t g = 0; g < tables.size(); ++g) {
    fit.edges.push_back(estimate_edges(fit.ordered.groups[g], priced_rows(tables[g], g, options),
                                       {options.edges, options.penalty, options.prior}, kernels,
                                       pool));
  }
  fit.edge_seconds = stopwatch.seconds() - fit.order_seconds;
  return fit;
}

Fit fit_in_order(Table table, const Variables& order, std::size_t given, const FitOptions& options,
                 Monitor& monitor) {
  const Stopwatch stopwatch;
  const Kernels& kernels = find_kernels(options.simd);
  ThreadPool pool(threads_worth_starting({table}, options.threads), monitor);
  Fit fit;
  fit.simd = kernels.name;
  fit.threads = pool.threads();
  fit.ordered.groups.push_back(regress_in_order(table, order, kernels, pool));
  fit.edges.push_back(estimate_edges(fit.ordered.groups.front(), priced_rows(table, 0, options),
                                     {options.edges, options.penalty, options.prior, given},
                                     kernels, pool));
  fit.edge_seconds = stopwatch.seconds();
  return fit;
}

}  // namespace paralingam
