#include "sparse/own_rows.h"

#include <algorithm>

namespace paralingam::sparse {
namespace {

// With less of its variance left in the rows, a column is lost in the rounding of the subtraction.
constexpr double kLeastOwnVariance = 1e-10;
// For the remembered correlations of all equations.
constexpr std::size_t kRememberedBytes = std::size_t{256} << 20;
constexpr std::size_t kLeastRemembered = 8;
// The kernel sums so many rows in one pass, which stay in the cache.
constexpr std::size_t kSummedRows = 64;

std::vector<double> weighted_sum(const std::vector<const double*>& sources,
                                 const std::vector<double>& weights, std::size_t length,
                                 const CorrelatedColumns& whole) {
  std::vector<double> sum(round_up(length, kRowStep), 0);
  std::array<const double*, kSummedRows + 1> some = {sum.data()};
  std::array<double, kSummedRows + 1> factors = {1};
  for (std::size_t first = 0; first < sources.size(); first += kSummedRows) {
    whole.pool.checkpoint();
    const std::size_t count = std::min(kSummedRows, sources.size() - first);
    std::copy_n(&sources[first], count, &some[1]);
    std::copy_n(&weights[first], count, &factors[1]);
    whole.kernels.combine_columns(sum.data(), some.data(), factors.data(), count + 1, length);
  }
  return sum;
}

}  // namespace

// A column sums to 0 against each covariate over all rows. So its products with them in the own
// rows are minus those in the rows left out, and regressing them out again is one more subtraction.
OwnRows::OwnRows(const CorrelatedColumns& whole, const RowNumbers& left_out,
                 std::vector<const double*> cells, std::size_t most_remembered)
    : whole_(whole),
      left_out_(left_out),
      lost_(std::move(cells)),
      most_remembered_(most_remembered) {
  const auto rows = static_cast<double>(whole.rows);
  const std::size_t width = whole.columns.size();
  std::vector<double> values(left_out.size());
  for (std::size_t k = 0; k <= whole.covariates.size(); ++k) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = covariate(k, left_out[i]);
    std::vector<double> products = covariate_products(values);
    products[k] += rows;
    if (whitener_.add(products.data(), kLeastOwnVariance * rows) <= kLeastOwnVariance * rows) {
      continue;
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = 0;
      for (std::size_t j = 0; j <= k; ++j) {
        values[i] += whitener_.row(k)[j] * covariate(j, left_out[i]);
      }
    }
    corrections_.push_back(weighted_sum(lost_, values, width, whole));
  }
  for (const std::vector<double>& correction : corrections_) lost_.push_back(correction.data());

  factors_.assign(round_up(width, kRowStep), 0);
  if (count() < corrections_.size() + kLeastOwnRows) return;
  for (const double* row : lost_) {
    for (std::size_t column = 0; column < width; ++column) {
      factors_[column] += row[column] * row[column];
    }
  }
  for (std::size_t column = 0; column < width; ++column) {
    const double* first = whole.columns[column];
    const bool varies = std::any_of(first, first + whole.rows, [](double x) { return x != 0; });
    const double left = rows - factors_[column];
    factors_[column] = varies && left > kLeastOwnVariance * rows
                           ? std::sqrt(static_cast<double>(count()) / left)
                           : 0;
  }
}

std::size_t OwnRows::effective() const {
  return effective_share(whole_.effective_rows, count(), whole_.rows);
}

// The first is the constant.
double OwnRows::covariate(std::size_t number, std::size_t row) const {
  return number == 0 ? 1 : whole_.covariates[number - 1][row];
}

// Minus those in the rows left out.
std::vector<double> OwnRows::covariate_products(const std::vector<double>& left_out_values) const {
  std::vector<double> products(whole_.covariates.size() + 1, 0);
  for (std::size_t k = 0; k < products.size(); ++k) {
    for (std::size_t i = 0; i < left_out_.size(); ++i) {
      products[k] -= covariate(k, left_out_[i]) * left_out_values[i];
    }
  }
  return products;
}

double OwnRows::lost_product(std::size_t first, std::size_t second) const {
  double sum = 0;
  for (const double* row : lost_) sum += row[first] * row[second];
  return sum;
}

double OwnRows::gained_correlation(std::size_t first, std::size_t second) const {
  if (first == second) return factors_[first] > 0 ? 1 : 0;
  return -lost_product(first, second) * factors_[first] * factors_[second] /
         static_cast<double>(count());
}

OwnRows::Correlations OwnRows::computed(std::size_t column) const {
  std::vector<double> weights(lost_.size());
  for (std::size_t k = 0; k < weights.size(); ++k) weights[k] = lost_[k][column];
  std::vector<double> row = weighted_sum(lost_, weights, whole_.candidates, whole_);
  const auto rows = static_cast<double>(whole_.rows);
  const double own = factors_[column] / static_cast<double>(count());
  for (std::size_t k = 0; k < whole_.candidates; ++k) {
    row[k] = (rows * whole_.correlations[column][k] - row[k]) * own * factors_[k];
  }
  std::fill(row.begin() + whole_.candidates, row.end(), 0);
  if (column < whole_.candidates) row[column] = gained_correlation(column, column);
  return std::make_shared<const std::vector<double>>(std::move(row));
}

OwnRows::Correlations OwnRows::correlations(std::size_t column) const {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto found = std::find_if(remembered_.rbegin(), remembered_.rend(),
                                    [=](const auto& entry) { return entry.first == column; });
    if (found != remembered_.rend()) {
      std::rotate(found.base() - 1, found.base(), remembered_.end());
      return remembered_.back().second;
    }
  }
  Correlations row = computed(column);
  const std::lock_guard<std::mutex> lock(mutex_);
  if (remembered_.size() >= most_remembered_) remembered_.erase(remembered_.begin());
  remembered_.emplace_back(column, row);
  return row;
}

void OwnRows::restrict(double* values) const {
  std::vector<double> left_out_values(left_out_.size());
  for (std::size_t i = 0; i < left_out_.size(); ++i) left_out_values[i] = values[left_out_[i]];
  const std::vector<double> slopes =
      whitener_.solve(covariate_products(left_out_values).data(), whitener_.size());
  for (std::size_t row = 0; row < whole_.rows; ++row) values[row] -= slopes[0];
  for (std::size_t k = 1; k < slopes.size(); ++k) {
    const double* column = whole_.covariates[k - 1];
    for (std::size_t row = 0; row < whole_.rows; ++row) values[row] -= slopes[k] * column[row];
  }
  for (const std::size_t row : left_out_) values[row] = 0;
}

EquationRows::EquationRows(CorrelatedColumns whole, const std::vector<const RowNumbers*>& left_out,
                           bool is_threaded)
    : whole_(std::move(whole)), equations_(left_out.size()) {
  const auto run = [&](std::size_t count, const auto& task) {
    if (is_threaded) return whole_.pool.run(count, 1, task);
    for (std::size_t k = 0; k < count; ++k) task(k);
  };
  std::vector<char> is_stored(whole_.rows, 0);
  std::size_t equations = 0;
  for (const RowNumbers* rows : left_out) {
    if (rows == nullptr) continue;
    ++equations;
    for (const std::size_t row : *rows) is_stored[row] = 1;
  }
  RowNumbers stored;
  std::vector<std::size_t> places(whole_.rows);
  for (std::size_t row = 0; row < whole_.rows; ++row) {
    places[row] = stored.size();
    if (is_stored[row] != 0) stored.push_back(row);
  }
  const std::size_t width = round_up(whole_.columns.size(), kRowStep);
  cells_.resize(stored.size() * width);
  run(divide_up(stored.size(), kSummedRows), [&](std::size_t block) {
    const std::size_t end = std::min(stored.size(), (block + 1) * kSummedRows);
    for (std::size_t column = 0; column < whole_.columns.size(); ++column) {
      for (std::size_t k = block * kSummedRows; k < end; ++k) {
        cells_[k * width + column] = whole_.columns[column][stored[k]];
      }
    }
  });
  const std::size_t most_remembered = std::max(
      kLeastRemembered, kRememberedBytes / (std::max<std::size_t>(equations, 1) * width * 8));
  run(left_out.size(), [&](std::size_t equation) {
    if (left_out[equation] == nullptr) return;
    std::vector<const double*> cells;
    cells.reserve(left_out[equation]->size());
    for (const std::size_t row : *left_out[equation]) cells.push_back(&cells_[places[row] * width]);
    equations_[equation] =
        std::make_unique<OwnRows>(whole_, *left_out[equation], std::move(cells), most_remembered);
  });
}

}  // namespace paralingam::sparse
