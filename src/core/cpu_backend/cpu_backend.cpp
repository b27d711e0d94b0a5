#include "cpu_backend/cpu_backend.h"

#include <algorithm>
#include <optional>

#include "cpu_backend/screener.h"

namespace paralingam {
namespace {

// Settling works on so many columns at a time, and on fewer if they would hold more values.
constexpr std::size_t kMostSettledColumns = 48;
constexpr std::size_t kMostSettledValues = 1 << 22;

class CpuBackend final : public Backend {
 public:
  CpuBackend(Table table, const Kernels& kernels, ThreadPool& pool, Copies copies)
      : rows_(table.rows),
        room_size_(std::clamp<std::size_t>(std::min(table.columns, kMostSettledValues / rows_), 2,
                                           kMostSettledColumns)),
        has_copies_(copies == Copies::kKept),
        kernels_(backend_kernels(kernels)),
        pool_(pool),
        columns_(table, copies, kernels_, pool),
        screener_(columns_, table.rows, kernels_, pool) {}

  std::vector<Units> standardize() override { return columns_.standardize(); }

  void measure_correlations(const Variables& variables, std::size_t stale) override {
    screener_.forget();
    columns_.measure_correlations(variables, stale);
  }

  Correlations correlations() override { return columns_.correlations(); }

  const std::vector<ColumnSummary>& summaries() override { return columns_.summaries(); }

  void screen(const std::vector<Pair>& pairs, std::vector<Estimate>& statistics) override {
    statistics.assign(pairs.size(), {0, kUnbounded});
    if (!has_copies_ || pairs.empty()) return;
    Variables neglected;
    for (const Pair pair : pairs) {
      for (const Variable variable : {pair.first, pair.second}) {
        if (!columns_.use_copy(variable)) neglected.push_back(variable);
      }
    }
    restore_copies(std::move(neglected));
    screener_.screen(pairs, statistics);
  }

  std::vector<ExactResidual> settle(const std::vector<Pair>& regressions) override {
    std::vector<ExactResidual> results(regressions.size());
    for (std::size_t first = 0; first < regressions.size();) {
      const Slice slice = slice_from(regressions, first);
      const std::vector<const double*> exact = columns_.exact(slice.variables, room());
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
    if (has_copies_ && !columns_.use_copy(root)) restore_copies({root});
    const NextSummaries& next_summaries = screener_.summaries_after(root);
    screener_.forget();
    return columns_.regress_out(root, others, next_summaries);
  }

  Loadings finish() override { return columns_.finish(); }

  Batching batching(std::size_t remaining) const override {
    const std::size_t threads = pool_.threads();
    // Short tests can better afford to be wasted than to wait for another round.
    const double growth = rows_ > kManyRows ? 0.25 : 0.5;
    const std::size_t each =
        rows_ > kManyRows ? 1 : 4 * std::min<std::size_t>(divide_up(columns_.grain(), 2), 4);
    const std::size_t least = threads == 1 ? std::min<std::size_t>(each, 4) : threads * each;
    return {std::max(least, remaining / (threads == 1 ? 64 : 24)), least, growth, true};
  }

  void share_out(std::size_t count, const std::function<void(std::size_t)>& task) override {
    pool_.run(count, 1, task);
  }

 private:
  const Columns<double>& room() { return room_ ? *room_ : room_.emplace(rows_, room_size_); }

  void restore_copies(Variables variables) {
    std::sort(variables.begin(), variables.end());
    variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
    for (std::size_t first = 0; first < variables.size(); first += room_size_) {
      const Variable* start = &variables[first];
      columns_.restore_copies({start, start + std::min(room_size_, variables.size() - first)},
                              room());
    }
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
  const BackendKernels kernels_;
  ThreadPool& pool_;
  ResidualColumns columns_;
  Screener screener_;
  std::optional<Columns<double>> room_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(Table table, const Kernels& kernels, ThreadPool& pool,
                                          Copies copies) {
  return std::make_unique<CpuBackend>(table, kernels, pool, copies);
}

}  // namespace paralingam
