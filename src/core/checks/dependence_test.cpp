#include "checks/dependence_test.h"

#include <algorithm>
#include <map>
#include <optional>

namespace paralingam {
namespace {

// A chunk of the features of so many later residuals stays in the second-level cache, and making
// them costs little beside their products with so many earlier ones.
constexpr std::size_t kLaterAtOnce = 24;
constexpr std::size_t kEarlierAtOnce = 48;
// The features of so many earlier residuals fill whole tiles of add_cross_products().
constexpr std::size_t kEarlierPerCall = 3;
// Where there are few blocks of pairs, threads share the rows, in stripes with sums of their own.
constexpr std::size_t kLeastStripeRows = 16 * kFeatureRows;
constexpr std::size_t kMostStripes = 64;

// The terms in 1 / n are what rare, large values add to a weighted sum of chi-squares.
DependenceTest test_of(double squares, const Traces& f, const Traces& g, double rows) {
  if (f.first == 0 || g.first == 0) return {};
  const double mean = f.first * g.first * rows / (rows - 1);
  const double variance = 2 * f.second * g.second + std::max(0.0, f.excess * g.excess) / rows;
  const double third_cumulant =
      8 * f.third * g.third + std::max(0.0, 12 * f.weighted_excess * g.weighted_excess) / rows;
  const double freedom = 8 * std::pow(variance, 3) / (third_cumulant * third_cumulant);
  return {std::max(0.0, freedom + (squares / rows - mean) * std::sqrt(2 * freedom / variance)),
          freedom, squares / (rows * rows * std::sqrt(f.second * g.second))};
}

// By column. Only those in some pair have one.
struct FeatureMaps {
  std::vector<std::optional<FeatureMap>> earlier;
  std::vector<std::optional<FeatureMap>> later;
};

FeatureMaps maps_of(Table residuals, const std::vector<Pair>& pairs, const TestContext& context) {
  std::vector<char> is_earlier(residuals.columns);
  std::vector<char> is_later(residuals.columns);
  for (const Pair pair : pairs) is_earlier[pair.first] = is_later[pair.second] = 1;
  FeatureMaps maps;
  maps.earlier.resize(residuals.columns);
  maps.later.resize(residuals.columns);
  context.pool.run(residuals.columns, 1, [&](std::size_t j) {
    if (is_earlier[j] == 0 && is_later[j] == 0) return;
    const ScaledColumn residual = scaled_column(residuals.column(j), residuals.rows);
    if (is_earlier[j] != 0) maps.earlier[j].emplace(residual, PairSide::kEarlier, context);
    if (is_later[j] != 0) maps.later[j].emplace(residual, PairSide::kLater, context);
  });
  return maps;
}

// The numbers of the pairs in each block of neighbouring columns.
std::vector<std::vector<std::size_t>> in_blocks(const std::vector<Pair>& pairs, ThreadPool& pool) {
  std::map<std::pair<Variable, Variable>, std::vector<std::size_t>> by_corner;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    if (k % 65536 == 0) pool.checkpoint();
    by_corner[{pairs[k].first / kEarlierAtOnce, pairs[k].second / kLaterAtOnce}].push_back(k);
  }
  std::vector<std::vector<std::size_t>> blocks;
  blocks.reserve(by_corner.size());
  for (auto& [corner, numbers] : by_corner) blocks.push_back(std::move(numbers));
  return blocks;
}

// Pairs whose residuals' features are made together.
class PairBlock {
 public:
  // A row for each feature of an earlier residual, and a column for each of a later one.
  using Products = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  PairBlock(const std::vector<Pair>& pairs, const std::vector<std::size_t>& numbers,
            const FeatureMaps& maps)
      : pairs_(pairs),
        numbers_(numbers),
        maps_(maps),
        earlier_(distinct(&Pair::first)),
        later_(distinct(&Pair::second)),
        spans_(divide_up(earlier_.size(), kEarlierPerCall), {later_.size(), 0}) {
    for (const std::size_t number : numbers) {
      auto& [begin, end] = spans_[place_in(earlier_, pairs[number].first) / kEarlierPerCall];
      const std::size_t place = place_in(later_, pairs[number].second);
      begin = std::min(begin, place);
      end = std::max(end, place + 1);
    }
  }

  Products products_over(RowRange rows, const TestContext& context) const {
    const std::size_t width = kWaves * later_.size();
    Products products = Products::Zero(kWaves * earlier_.size(), width);
    const Columns<double> storage(kFeatureRows, width + kWaves * kEarlierPerCall);
    std::vector<double*> columns(width + kWaves * kEarlierPerCall);
    for (std::size_t k = 0; k < columns.size(); ++k) columns[k] = storage[k];
    const auto features_at = [&](std::size_t place) {
      Features features{};
      std::copy_n(&columns[kWaves * place], kWaves, features.begin());
      return features;
    };
    for (std::size_t row = rows.begin; row < rows.end; row += kFeatureRows) {
      context.pool.checkpoint();
      const RowRange chunk = {row, std::min(row + kFeatureRows, rows.end)};
      for (std::size_t b = 0; b < later_.size(); ++b) {
        maps_.later[later_[b]]->fill(chunk, features_at(b));
      }
      for (std::size_t first = 0; first < earlier_.size(); first += kEarlierPerCall) {
        const std::size_t count = std::min(kEarlierPerCall, earlier_.size() - first);
        for (std::size_t a = 0; a < count; ++a) {
          maps_.earlier[earlier_[first + a]]->fill(chunk, features_at(later_.size() + a));
        }
        const auto [begin, end] = spans_[first / kEarlierPerCall];
        context.kernels.add_cross_products(
            {&columns[width], kWaves * count}, {&columns[kWaves * begin], kWaves * (end - begin)},
            padded_chunk(chunk), &products(kWaves * first, kWaves * begin), width);
      }
    }
    return products;
  }

  // `products` are over all the `rows`.
  void write_tests(const Products& products, std::size_t rows,
                   std::vector<DependenceTest>& tests) const {
    for (const std::size_t number : numbers_) {
      const Pair pair = pairs_[number];
      const auto own = products.block<kWaves, kWaves>(kWaves * place_in(earlier_, pair.first),
                                                      kWaves * place_in(later_, pair.second));
      tests[number] = test_of(own.squaredNorm(), maps_.earlier[pair.first]->traces(),
                              maps_.later[pair.second]->traces(), static_cast<double>(rows));
    }
  }

 private:
  static std::size_t place_in(const Variables& sorted, Variable column) {
    return std::lower_bound(sorted.begin(), sorted.end(), column) - sorted.begin();
  }

  Variables distinct(Variable Pair::*end) const {
    Variables columns;
    columns.reserve(numbers_.size());
    for (const std::size_t number : numbers_) columns.push_back(pairs_[number].*end);
    std::sort(columns.begin(), columns.end());
    columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    return columns;
  }

  const std::vector<Pair>& pairs_;
  const std::vector<std::size_t>& numbers_;
  const FeatureMaps& maps_;
  Variables earlier_;
  Variables later_;
  // For each call of the kernel, the range of `later_` that holds its residuals' partners.
  std::vector<std::pair<std::size_t, std::size_t>> spans_;
};

PairBlock::Products products_by_stripes(const PairBlock& block, std::size_t rows,
                                        std::size_t stripes, const TestContext& context) {
  const auto start_of = [&](std::size_t stripe) {
    return std::min(rows, round_up(rows * stripe / stripes, kFeatureRows));
  };
  std::vector<PairBlock::Products> parts(stripes);
  context.pool.run(stripes, 1, [&](std::size_t stripe) {
    parts[stripe] = block.products_over({start_of(stripe), start_of(stripe + 1)}, context);
  });
  for (std::size_t stripe = 1; stripe < stripes; ++stripe) parts[0] += parts[stripe];
  return std::move(parts[0]);
}

}  // namespace

ResidualFeatures::ResidualFeatures(ScaledColumn residual, PairSide side, const TestContext& context)
    : rows_(residual.rows),
      kernels_(context.kernels),
      columns_(rows_, kWaves),
      traces_(FeatureMap(residual, side, context, &columns_).traces()) {}

DependenceTest ResidualFeatures::test_against(const ResidualFeatures& later) const {
  FeatureProducts products = FeatureProducts::Zero();
  kernels_.add_cross_products({features_in(columns_).data(), kWaves},
                              {features_in(later.columns_).data(), kWaves},
                              padded_chunk({0, rows_}), products.data(), kWaves);
  return test_of(products.squaredNorm(), traces_, later.traces_, static_cast<double>(rows_));
}

std::vector<DependenceTest> test_dependence(Table residuals, const std::vector<Pair>& pairs,
                                            const TestContext& context) {
  const std::size_t rows = residuals.rows;
  const FeatureMaps maps = maps_of(residuals, pairs, context);
  const std::vector<std::vector<std::size_t>> blocks = in_blocks(pairs, context.pool);
  std::vector<DependenceTest> tests(pairs.size());
  // The choice ignores the number of threads, so that the results do too.
  const std::size_t stripes = std::min(rows / kLeastStripeRows, kMostStripes);
  if (stripes > blocks.size()) {
    for (const std::vector<std::size_t>& numbers : blocks) {
      const PairBlock block(pairs, numbers, maps);
      block.write_tests(products_by_stripes(block, rows, stripes, context), rows, tests);
    }
  } else {
    context.pool.run(blocks.size(), 1, [&](std::size_t k) {
      const PairBlock block(pairs, blocks[k], maps);
      block.write_tests(block.products_over({0, rows}, context), rows, tests);
    });
  }
  return tests;
}

std::vector<DependenceTest> test_regressions(Table columns, const std::vector<Pair>& pairs,
                                             const TestContext& context) {
  using Values = Eigen::Map<const Eigen::ArrayXd>;
  std::vector<std::vector<std::size_t>> pairs_from(columns.columns);
  for (std::size_t k = 0; k < pairs.size(); ++k) pairs_from[pairs[k].first].push_back(k);
  std::vector<DependenceTest> tests(pairs.size());
  context.pool.run(columns.columns, 1, [&](std::size_t i) {
    if (pairs_from[i].empty()) return;
    const Values x(columns.column(i), columns.rows);
    const ResidualFeatures earlier(scaled_column(x.data(), columns.rows), PairSide::kEarlier,
                                   context);
    for (const std::size_t pair : pairs_from[i]) {
      const Values y(columns.column(pairs[pair].second), columns.rows);
      const Eigen::ArrayXd residual = y - (x * y).sum() / x.square().sum() * x;
      tests[pair] = earlier.test_against(
          {scaled_column(residual.data(), columns.rows), PairSide::kLater, context});
    }
  });
  return tests;
}

}  // namespace paralingam
