#include "cpu/cpu_backend.h"

#include <algorithm>
#include <optional>

namespace paralingam {
namespace {

// Settling works on so many columns at a time, and on fewer if they would hold more values.
constexpr std::size_t kMostSettledColumns = 48;
constexpr std::size_t kMostSettledValues = 1 << 22;

// A test fetches the next one's columns, or if they would not stay in the cache, its own later
// rows.
constexpr std::size_t kMostFetchedRows = 1 << 15;
constexpr std::size_t kRowsAhead = 1024;

class CpuBackend final : public Backend {
 public:
  CpuBackend(Table table, const Kernels& kernels, ThreadPool& pool, Copies copies)
      : rows_(table.rows),
        room_size_(std::clamp<std::size_t>(std::min(table.columns, kMostSettledValues / rows_), 2,
                                           kMostSettledColumns)),
        has_copies_(copies == Copies::kKept),
        kernels_(kernels),
        pool_(pool),
        columns_(table, copies, kernels, pool) {}

  std::vector<Units> standardize() override { return columns_.standardize(); }

  void measure_correlations(const Variables& variables, std::size_t stale) override {
    columns_.measure_correlations(variables, stale);
  }

  Correlations correlations() override { return columns_.correlations(); }

  const std::vector<ColumnSummary>& summaries() override { return columns_.summaries(); }

  void screen(const std::vector<Pair>& pairs, std::vector<Estimate>& statistics) override {
    statistics.assign(pairs.size(), {0, kUnbounded});
    if (!has_copies_ || pairs.empty()) return;
    // Tests cost much the same, and a thread that keeps to consecutive ones knows its next.
    const std::size_t grain = columns_.grain();
    const std::size_t claims = round_up(divide_up(pairs.size(), 16 * grain), pool_.threads());
    const std::size_t length = std::max(grain, divide_up(pairs.size(), claims));
    pool_.run(divide_up(pairs.size(), length), 1, [&](std::size_t claim) {
      const std::size_t end = std::min((claim + 1) * length, pairs.size());
      for (std::size_t k = claim * length; k < end; ++k) {
        if (rows_ > kMostFetchedRows) pool_.checkpoint();
        statistics[k] = screen_one(pairs[k], pairs[std::min(k + 1, end - 1)]);
      }
    });
  }

  std::vector<ExactResidual> settle(const std::vector<Pair>& regressions) override {
    if (!room_) room_.emplace(rows_, room_size_);
    std::vector<ExactResidual> results(regressions.size());
    for (std::size_t first = 0; first < regressions.size();) {
      const Slice slice = slice_from(regressions, first);
      const std::vector<const double*> exact = columns_.exact(slice.variables, *room_);
      pool_.run(slice.places.size(), columns_.grain(), [&](std::size_t k) {
        const auto [target, regressor] = slice.places[k];
        const double* x = exact[target];
        const double* y = regressor == kNoVariable ? x : exact[regressor];
        const Line line = regressor == kNoVariable ? Line{0, 0, 1} : columns_.fit_line(x, y);
        results[first + k] = {negentropy(kernels_.exact_moments(x, y, rows_, line)),
                              line.deviation};
      });
      first += slice.places.size();
    }
    return results;
  }

  const std::vector<double>& regress_out(Variable root, const Variables& others) override {
    return columns_.regress_out(root, others);
  }

  Loadings finish() override { return columns_.finish(); }

  Batching batching(std::size_t remaining) const override {
    const std::size_t threads = pool_.threads();
    if (threads == 1) return {std::max<std::size_t>(4, remaining / 64), 4, 0.5, true};
    const std::size_t least =
        4 * threads * std::min<std::size_t>(divide_up(columns_.grain(), 2), 4);
    return {std::max(least, remaining / 24), least, 0.5, true};
  }

 private:
  Estimate screen_one(Pair pair, Pair next) const {
    const auto [i, j] = pair;
    const Correlations correlation = columns_.correlations();
    const double c = correlation(i, j);
    const ColumnSummary& x = columns_.summaries()[i];
    const ColumnSummary& y = columns_.summaries()[j];
    const Screen screen = choose_screen(c, x, y);
    if (screen == Screen::kNone) return {0, kUnbounded};
    __builtin_prefetch(correlation.triangle + triangle_index(next.first, next.second), 0, 2);
    const FloatPair copies = {columns_.copy(i), columns_.copy(j)};
    const FloatPair upcoming =
        rows_ > kMostFetchedRows ? FloatPair{copies.x + kRowsAhead, copies.y + kRowsAhead}
                                 : FloatPair{columns_.copy(next.first), columns_.copy(next.second)};
    const auto kernel =
        screen == Screen::kDirect ? kernels_.screen_directly : kernels_.screen_differences;
    const auto [ij, ji] = kernel(copies, rows_, c, upcoming);
    return screened_pair(c, x, y, ij, ji, kernels_.error,
                         std::max(columns_.staleness(i), columns_.staleness(j)));
  }

  // Consecutive regressions, as places among the variables that they involve.
  struct Slice {
    Variables variables;
    std::vector<Pair> places;

    Variable place_of(Variable variable) {
      if (variable == kNoVariable) return kNoVariable;
      const auto place = std::find(variables.begin(), variables.end(), variable);
      if (place != variables.end()) return static_cast<Variable>(place - variables.begin());
      variables.push_back(variable);
      return static_cast<Variable>(variables.size() - 1);
    }
  };

  Slice slice_from(const std::vector<Pair>& regressions, std::size_t first) const {
    const std::size_t most = columns_.is_behind() ? room_size_ : kMostSettledColumns;
    Slice slice;
    for (std::size_t k = first; k < regressions.size(); ++k) {
      const std::size_t before = slice.variables.size();
      const Pair places = {slice.place_of(regressions[k].first),
                           slice.place_of(regressions[k].second)};
      if (slice.variables.size() > most) {
        slice.variables.resize(before);
        break;
      }
      slice.places.push_back(places);
    }
    return slice;
  }

  std::size_t rows_;
  std::size_t room_size_;
  bool has_copies_;
  const Kernels& kernels_;
  ThreadPool& pool_;
  ResidualColumns columns_;
  std::optional<Columns<double>> room_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(Table table, const Kernels& kernels, ThreadPool& pool,
                                          Copies copies) {
  return std::make_unique<CpuBackend>(table, kernels, pool, copies);
}

}  // namespace paralingam
