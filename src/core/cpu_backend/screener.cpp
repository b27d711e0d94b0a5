#include "cpu_backend/screener.h"

#include <algorithm>
#include <atomic>

namespace paralingam {
namespace {

// A test fetches the next one's columns, or if they would not stay in the cache, its own later
// rows.
constexpr std::size_t kMostFetchedRows = 1 << 15;
constexpr std::size_t kRowsAhead = 1024;

// A search that runs more tests than this for one root gains nothing from keeping them.
constexpr std::size_t kMostKeptTests = 1 << 18;

// How many times the error of the even moment the rough screen may add to a statistic.
constexpr double kRoughAllowance = 4;

}  // namespace

void Screener::screen(const std::vector<Pair>& pairs, std::vector<Estimate>& statistics) {
  const std::size_t kept = measured_.size();
  measured_.resize(kept + pairs.size());
  // Short claims make the threads end together. Each claims one ahead, so it knows its next test.
  const std::size_t grain = columns_.grain();
  const std::size_t count = pairs.size();
  const std::size_t tasks = std::min(pool_.threads(), divide_up(count, grain));
  std::atomic<std::size_t> unclaimed{tasks * grain};
  pool_.run(tasks, 1, [&](std::size_t task) {
    for (std::size_t begin = task * grain; begin < count;) {
      pool_.checkpoint();
      const std::size_t end = std::min(begin + grain, count);
      const std::size_t ahead = unclaimed.fetch_add(grain);
      for (std::size_t k = begin; k < end; ++k) {
        const std::size_t next = k + 1 < end ? k + 1 : ahead;
        statistics[k] = screen_one(pairs[k], pairs[next < count ? next : k], measured_[kept + k]);
      }
      begin = ahead;
    }
  });
  if (measured_.size() > kMostKeptTests) measured_.resize(kept);
}

const NextSummaries& Screener::summaries_after(Variable root) {
  const std::vector<ColumnSummary>& summaries = columns_.summaries();
  next_summaries_.assign(summaries.size(), std::nullopt);
  for (const Measured& test : measured_) {
    const auto [i, j] = test.pair;
    if ((i != root && j != root) || test.screen == Screen::kNone) continue;
    const Variable other = i == root ? j : i;
    const Moments moments = test.moments[i == root ? 1 : 0];
    if (test.screen == Screen::kDirect) {
      next_summaries_[other] = {moments, test.error - kernels_.error.moment};
    } else {
      next_summaries_[other] = {summaries[other].moments + moments,
                                columns_.wear(other).drift + test.error};
    }
  }
  return next_summaries_;
}

// Where neither column is skewed, the odd moment weighs next to nothing.
bool Screener::can_be_rough(double c, const ColumnSummary& x, const ColumnSummary& y) const {
  const KernelError& rough = kernels_.rough_error;
  const double third_order = c * c * third_power_bound(greater(x.fifth_power, y.fifth_power)) / 24;
  const Moments weight = sensitivity(x.moments) + sensitivity(y.moments);
  return weight.gauss *
             (rough.slope.gauss * kFloatRounding + rough.third_derivative.gauss * third_order) <
         kRoughAllowance * weight.log_cosh * (kStepError + rough.slope.log_cosh) * kFloatRounding;
}

// The rows of the tests in between have pushed these out of the cache. GCC would drop a call that
// only prefetches.
__attribute__((always_inline)) inline void Screener::fetch_facts(Pair pair) const {
  const Correlations correlation = columns_.correlations();
  __builtin_prefetch(correlation.triangle + triangle_index(pair.first, pair.second), 0, 2);
  for (const Variable variable : {pair.first, pair.second}) {
    const double* loadings = correlation.loadings + variable * correlation.stride;
    __builtin_prefetch(loadings, 0, 2);
    __builtin_prefetch(loadings + correlation.roots, 0, 2);
    __builtin_prefetch(correlation.gains + variable, 0, 2);
    __builtin_prefetch(&columns_.summaries()[variable], 0, 2);
    __builtin_prefetch(&columns_.wear(variable), 0, 2);
  }
}

Estimate Screener::screen_one(Pair pair, Pair next, Measured& measured) const {
  const auto [i, j] = pair;
  const Correlations correlation = columns_.correlations();
  const double c = correlation(i, j);
  const ColumnSummary& x = columns_.summaries()[i];
  const ColumnSummary& y = columns_.summaries()[j];
  measured.pair = pair;
  measured.screen = choose_screen(c, x, y);
  if (measured.screen == Screen::kNone) {
    const bool is_zero =
        is_surely_determined(residual_deviation(c).most, std::min(x.headroom, y.headroom));
    return {0, is_zero ? 0 : kUnbounded};
  }
  fetch_facts(next);
  const FloatPair copies = {columns_.copy(i), columns_.copy(j)};
  const FloatPair upcoming = rows_ > kMostFetchedRows
                                 ? FloatPair{copies.x + kRowsAhead, copies.y + kRowsAhead}
                                 : FloatPair{columns_.copy(next.first), columns_.copy(next.second)};
  const bool is_rough = measured.screen == Screen::kDifference && can_be_rough(c, x, y);
  const KernelError& error = is_rough ? kernels_.rough_error : kernels_.error;
  const auto differences = is_rough ? kernels_.screen_roughly : kernels_.screen_differences;
  const auto kernel = measured.screen == Screen::kDirect ? kernels_.screen_directly : differences;
  const Wear wear = worse(columns_.wear(i), columns_.wear(j));
  measured.error = screen_error(measured.screen, c, x, y, error);
  measured.moments = kernel(copies, rows_, c, upcoming);
  return screened_pair(c, x, y, measured.moments[0], measured.moments[1], error, wear, tolerance_);
}

}  // namespace paralingam
