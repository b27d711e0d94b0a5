#include <utility>
#include <vector>

#include "cuda/column_kernels.cuh"
#include "cuda/correlation_kernels.cuh"
#include "cuda/workers.cuh"

namespace paralingam {
namespace cuda {
namespace {

constexpr std::size_t kShortestSegment = 1024;
constexpr std::size_t kMostSegments = 512;
// Enough warps to fill any card many times over, and few enough to stay interruptible.
constexpr std::size_t kWarpsPerLaunch = 1 << 17;
constexpr std::size_t kBlocksPerStrip = 512;
constexpr std::size_t kShortestSplit = 256;

// The shape alone: the pointers are filled in once the memory exists.
Layout plan_layout(std::size_t rows) {
  Layout layout{};
  layout.rows = rows;
  layout.stride = round_up(rows, kWarp);
  layout.segment_rows =
      round_up(std::max(kShortestSegment, divide_up(rows, kMostSegments)), kWarpRows);
  layout.segments = static_cast<unsigned>(divide_up(rows, layout.segment_rows));
  return layout;
}

// Items in one launch. Regressing out must fit in one, and no batch is larger than all pairs.
std::size_t launch_capacity(const Layout& layout, std::size_t columns) {
  return std::max(columns, std::min(kWarpsPerLaunch / layout.segments, columns * columns));
}

std::size_t strip_splits(std::size_t rows, std::size_t tiles) {
  return std::min(divide_up(kBlocksPerStrip, tiles), divide_up(rows, kShortestSplit));
}

// In doubles. Kernels take turns with it, each for its own kind of partial sums.
std::size_t scratch_size(const Layout& layout, std::size_t columns) {
  const std::size_t tiles = divide_up(columns, kTile);
  const std::size_t blocks =
      std::min(kBlocksPerStrip + tiles, tiles * strip_splits(layout.rows, 1));
  return std::max(blocks * kTileCells, launch_capacity(layout, columns) * layout.segments *
                                           sizeof(ResidualSums) / sizeof(double));
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(Table table, Monitor& monitor)
      : table_(table),
        columns_(static_cast<unsigned>(table.columns)),
        monitor_(monitor),
        layout_(plan_layout(table.rows)),
        capacity_(launch_capacity(layout_, columns_)),
        exact_(device_array<double>(layout_.stride * columns_)),
        rounded_(device_array<float>(layout_.stride * columns_)),
        summaries_(device_array<ColumnSummary>(columns_)),
        correlations_(device_array<double>(triangle_size(columns_))),
        scratch_(device_array<double>(scratch_size(layout_, columns_))),
        lines_(device_array<FittedLine>(capacity_)),
        pairs_(capacity_),
        variables_(columns_),
        results_(pinned_array<Line>(capacity_)),
        loadings_(columns_) {
    layout_.exact = exact_.get();
    layout_.rounded = rounded_.get();
    layout_.summaries = summaries_.get();
    layout_.correlations = correlations_.get();
  }

  std::vector<Units> standardize() override {
    upload_table();
    const DeviceArray<ColumnStart> device_starts = device_array<ColumnStart>(columns_);
    launch(find_largest, threads_for(columns_), layout_, columns_, scratch<TwoSums<double>>());
    launch(choose_starts, columns_, layout_, columns_, scratch<TwoSums<double>>(),
           device_starts.get());
    launch(shift_columns, threads_for(columns_), layout_, columns_, device_starts.get());
    std::vector<ColumnStart> starts(columns_);
    download(starts.data(), device_starts.get(), columns_);

    std::vector<Pair> alone;
    for (Variable column = 0; column < columns_; ++column) alone.push_back({column, kNoVariable});
    const std::vector<Line> lines = replace(fit_lines(alone.data(), columns_));
    std::vector<Units> units;
    for (Variable column = 0; column < columns_; ++column) {
      units.push_back(original_units(lines[column], starts[column].factor,
                                     starts[column].first_value, table_.tolerance));
    }
    start_headrooms(units);
    return units;
  }

  void measure_correlations(const Variables& variables, std::size_t stale) override {
    const Variable* listed = variables_.send(variables.data(), variables.size());
    for (std::size_t first = 0; first < stale; first += kTile) {
      const std::size_t width = variables.size() - first;
      const std::size_t tiles = divide_up(width, kTile);
      const std::size_t splits = strip_splits(layout_.rows, tiles);
      const Strip strip = {listed + first,
                           static_cast<unsigned>(std::min<std::size_t>(kTile, stale - first)),
                           static_cast<unsigned>(width),
                           static_cast<unsigned>(tiles),
                           static_cast<unsigned>(splits),
                           round_up(divide_up(layout_.rows, splits), kTile)};
      launch(multiply_tiles, tiles * splits * kBlock, layout_, strip, scratch<double>());
      launch(finish_correlations, tiles * kTileCells, layout_, strip, scratch<double>());
      synchronize();
      monitor_.poll();
    }
  }

  Correlations correlations() override {
    host_correlations_.resize(triangle_size(columns_));
    download(host_correlations_.data(), layout_.correlations, host_correlations_.size());
    return {host_correlations_.data()};
  }

  const std::vector<ColumnSummary>& summaries() override {
    host_summaries_.resize(columns_);
    download(host_summaries_.data(), layout_.summaries, columns_);
    return host_summaries_;
  }

  void screen(const std::vector<Pair>& pairs, std::vector<Estimate>& statistics) override {
    in_launches(pairs, statistics, [&](const Pair* batch, unsigned count) {
      const Pair* sent = pairs_.send(batch, count);
      launch(screen_segments, threads_for(count), layout_, sent, count, scratch<TwoSums<float>>());
      launch(finish_screens, count, layout_, sent, count, scratch<TwoSums<float>>(),
             results<Estimate>());
    });
  }

  std::vector<ExactResidual> settle(const std::vector<Pair>& regressions) override {
    std::vector<ExactResidual> exact;
    in_launches(regressions, exact, [&](const Pair* batch, unsigned count) {
      const Regressions job = fit_lines(batch, count);
      launch(settle_segments, threads_for(count), layout_, job, scratch<TwoSums<double>>());
      launch(finish_settling, count, layout_, job, scratch<TwoSums<double>>(),
             results<ExactResidual>());
    });
    return exact;
  }

  const std::vector<double>& regress_out(Variable root, const Variables& others) override {
    std::vector<Pair> pairs;
    for (const Variable variable : others) pairs.push_back({variable, root});
    const Regressions job = fit_lines(pairs.data(), static_cast<unsigned>(pairs.size()));
    const std::vector<Line> lines = replace(job);
    // Not waited for: it runs while the host chooses the next tests.
    launch(update_correlations, pairs.size() * kBlock, layout_, job);
    for (std::size_t k = 0; k < others.size(); ++k) {
      loadings_.add(others[k], &lines[k].slope, 1, lines[k].deviation);
    }
    return loadings_.share;
  }

  Loadings finish() override {
    launch(sum_powers, threads_for(columns_), layout_, columns_, scratch<TwoSums<double>>());
    launch(finish_shapes, columns_, layout_, columns_, scratch<TwoSums<double>>(),
           results<Shape>());
    synchronize();
    loadings_.shapes.assign(results<Shape>(), results<Shape>() + columns_);
    return std::move(loadings_);
  }

  Batching batching(std::size_t remaining) const override {
    return {remaining / 2 + 2048 / layout_.segments, 0, 6, false};
  }

  std::unique_ptr<Workers> make_workers() override {
    return std::make_unique<CudaWorkers>(layout_, columns_);
  }

 private:
  template <typename T>
  T* scratch() const {
    return reinterpret_cast<T*>(scratch_.get());
  }

  template <typename T>
  T* results() const {
    static_assert(sizeof(T) <= sizeof(Line));
    return reinterpret_cast<T*>(results_.get());
  }

  std::size_t threads_for(std::size_t items) const { return items * layout_.segments * kWarp; }

  void upload_table() {
    constexpr std::size_t kValuesPerCopy = 1 << 24;
    clear(layout_.exact, layout_.stride * columns_);
    const std::size_t bytes = layout_.rows * sizeof(double);
    const std::size_t pitch = layout_.stride * sizeof(double);
    const std::size_t step = pitch > greatest_pitch() ? 1 : divide_up(kValuesPerCopy, layout_.rows);
    for (std::size_t first = 0; first < columns_; first += step) {
      double* target = layout_.exact + first * layout_.stride;
      check(step == 1 ? cudaMemcpy(target, table_.column(first), bytes, cudaMemcpyHostToDevice)
                      : cudaMemcpy2D(target, pitch, table_.column(first), bytes, bytes,
                                     std::min(step, columns_ - first), cudaMemcpyHostToDevice));
      monitor_.poll();
    }
  }

  void start_headrooms(const std::vector<Units>& units) {
    std::vector<ColumnSummary> started = summaries();
    for (Variable column = 0; column < columns_; ++column) {
      started[column].headroom = 1 / units[column].least_share();
    }
    check(cudaMemcpy(layout_.summaries, started.data(), columns_ * sizeof(ColumnSummary),
                     cudaMemcpyHostToDevice));
  }

  template <typename Result, typename Launch>
  void in_launches(const std::vector<Pair>& pairs, std::vector<Result>& all, const Launch& start) {
    all.clear();
    for (std::size_t first = 0; first < pairs.size(); first += capacity_) {
      const auto count = static_cast<unsigned>(std::min(capacity_, pairs.size() - first));
      start(&pairs[first], count);
      synchronize();
      all.insert(all.end(), results<Result>(), results<Result>() + count);
      monitor_.poll();
    }
  }

  Regressions fit_lines(const Pair* pairs, unsigned count) {
    const Regressions job = {pairs_.send(pairs, count), count, lines_.get()};
    for (const bool is_first_pass : {true, false}) {
      launch(sum_residuals, threads_for(count), layout_, job, is_first_pass,
             scratch<ResidualSums>());
      launch(refine_lines, count, layout_, job, is_first_pass, scratch<ResidualSums>());
    }
    return job;
  }

  std::vector<Line> replace(const Regressions& job) {
    launch(replace_segments, threads_for(job.count), layout_, job, scratch<ColumnSums>());
    launch(finish_replacing, job.count, layout_, job, scratch<ColumnSums>(), results<Line>());
    synchronize();
    return {results<Line>(), results<Line>() + job.count};
  }

  Table table_;
  unsigned columns_;
  Monitor& monitor_;
  Layout layout_;
  std::size_t capacity_;
  DeviceArray<double> exact_;
  DeviceArray<float> rounded_;
  DeviceArray<ColumnSummary> summaries_;
  DeviceArray<double> correlations_;
  DeviceArray<double> scratch_;
  DeviceArray<FittedLine> lines_;
  Upload<Pair> pairs_;
  Upload<Variable> variables_;
  PinnedArray<Line> results_;
  Loadings loadings_;
  std::vector<double> host_correlations_;
  std::vector<ColumnSummary> host_summaries_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Backend> make_cuda_backend(Table table, Monitor& monitor) {
  return std::make_unique<cuda::CudaBackend>(table, monitor);
}

}  // namespace paralingam
