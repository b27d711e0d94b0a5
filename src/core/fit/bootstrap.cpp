#include "fit/bootstrap.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <random>

#include "common/column_facts.h"

namespace paralingam {
namespace {

// The first few rows nearly always tell.
bool is_constant_column(const double* x, std::size_t rows) {
  return facts_of(x, std::min<std::size_t>(rows, 4)).is_constant() &&
         facts_of(x, rows).is_constant();
}

// Null if a column comes out constant.
std::unique_ptr<double[]> resample(Table table, const std::vector<std::size_t>& rows,
                                   Monitor& monitor) {
  std::unique_ptr<double[]> values(new double[table.rows * table.columns]);
  for (std::size_t column = 0; column < table.columns; ++column) {
    monitor.poll();
    double* x = &values[column * table.rows];
    for (std::size_t row = 0; row < table.rows; ++row) x[row] = table.column(column)[rows[row]];
    if (is_constant_column(x, table.rows)) return nullptr;
  }
  return values;
}

Replicate replicate_of(Fit fit) {
  CausalOrder& shared = fit.ordered.groups.front();
  Replicate replicate = {std::nullopt, {}, shared.determined(), {}, fit.ordered.device_failure};
  replicate.order = std::move(shared.order);
  for (Edges& edges : fit.edges) replicate.edges.push_back(std::move(edges.kept));
  return replicate;
}

bool has_column_within_tolerance(const Fit& fit) {
  for (const CausalOrder& group : fit.ordered.groups) {
    for (const Units& units : group.units) {
      if (units.tolerance == 1) return true;
    }
  }
  return false;
}

Replicate refused(Refusal refusal) { return {refusal, {}, {}, {}, std::nullopt}; }

Replicate run_replicate(Tables tables, std::uint32_t seed, const FitOptions& options, Gpu& gpu,
                        Monitor& monitor) {
  std::vector<std::unique_ptr<double[]>> resamples(tables.size());
  for (std::size_t g = 0; g < tables.size(); ++g) {
    resamples[g] = resample(tables[g], resample_rows(seed, g, tables[g].rows), monitor);
    if (!resamples[g]) return refused(Refusal::kConstantColumn);
    tables[g].values = resamples[g].get();
  }
  try {
    Fit fit = fit_tables(tables, options, gpu, monitor);
    return has_column_within_tolerance(fit) ? refused(Refusal::kConstantColumn)
                                            : replicate_of(std::move(fit));
  } catch (const PartlyDetermined&) {
    return refused(Refusal::kPartlyDetermined);
  }
}

}  // namespace

std::vector<std::size_t> resample_rows(std::uint32_t seed, std::size_t group, std::size_t rows) {
  // The standard fixes this engine's output, but not that of its distributions. With under 2^31
  // rows, the remainder's bias is under 2^-33.
  std::mt19937_64 random(std::uint64_t{group} << 32 | seed);
  std::vector<std::size_t> drawn(rows);
  for (std::size_t& row : drawn) row = random() % rows;
  return drawn;
}

std::vector<std::size_t> resample_half(std::uint32_t seed, std::size_t rows) {
  std::mt19937_64 random(seed / 2);
  std::vector<std::size_t> shuffled(rows);
  std::iota(shuffled.begin(), shuffled.end(), 0);
  for (std::size_t k = rows; k > 1; --k) std::swap(shuffled[k - 1], shuffled[random() % k]);
  const auto first = shuffled.begin() + seed % 2 * (rows / 2);
  std::vector<std::size_t> half(first, first + rows / 2);
  std::sort(half.begin(), half.end());
  return half;
}

std::vector<Replicate> run_replicates(const Tables& tables, const std::vector<std::uint32_t>& seeds,
                                      const FitOptions& options, Gpu& gpu, Monitor& monitor) {
  const bool is_on_cpu = options.backend == BackendChoice::kCpu;
  ThreadPool pool(is_on_cpu ? std::min(options.threads, seeds.size()) : 1, monitor);
  FitOptions each = options;
  each.threads = options.threads / pool.threads();
  std::vector<Replicate> replicates(seeds.size());
  // A fit that is not worth a second thread ends within milliseconds. The pool looks for
  // interrupts between those, which spares each a reading of the clock at every step.
  const bool is_brief = is_on_cpu && threads_worth_starting(tables, 2) == 1;
  const auto checkpoint = [&](Stage /*stage*/, double /*fraction_done*/) { pool.checkpoint(); };
  pool.run(seeds.size(), 1, [&](std::size_t k) {
    Monitor interruptions = is_brief ? Monitor() : Monitor(checkpoint);
    replicates[k] = run_replicate(tables, seeds[k], each, gpu, interruptions);
  });
  return replicates;
}

}  // namespace paralingam
