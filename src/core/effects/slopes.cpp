#include "effects/slopes.h"

#include <cmath>

#include "algebra/factors.h"

namespace paralingam {
namespace {

// A predictor of which the earlier ones leave less is only rounding error.
constexpr double kRoundingShare = 1e-13;

// The triangular factor can stand in for the rows in every regression.
bool is_worth_factoring(Table table, const std::vector<SlopeQuery>& queries) {
  double work_per_row = 0;
  for (const SlopeQuery& query : queries) {
    const auto predictors = static_cast<double>(query.predictors.size());
    work_per_row +=
        (predictors + 2) * (predictors + 2 * static_cast<double>(query.responses.size()));
  }
  const auto rows = static_cast<double>(table.rows);
  const auto columns = static_cast<double>(table.columns);
  return work_per_row * (rows - columns) > rows * columns * columns;
}

LastSlopes slopes_of(const Matrix& all, const SlopeQuery& query, Processor processor) {
  const std::size_t count = query.predictors.size();
  Matrix columns(all.rows(), count + query.responses.size(), processor);
  for (std::size_t k = 0; k < columns.columns(); ++k) {
    const Variable source = k < count ? query.predictors[k] : query.responses[k - count];
    std::copy_n(all[source], all.rows(), columns[k]);
  }
  const std::size_t last = count - 1;
  const double length = std::sqrt(squared_length(columns, last, processor.kernels));
  const Matrix factor = orthogonalize(columns, count, kRoundingShare, processor);
  const double pivot = factor[last][last];
  LastSlopes slopes = {pivot > 0 ? pivot / length : 0, std::vector<double>(query.responses.size()),
                       std::vector<double>(query.responses.size())};
  for (std::size_t k = 0; k < query.responses.size() && pivot > 0; ++k) {
    slopes.estimates[k] = factor[count + k][last] / pivot;
    slopes.spreads[k] = std::sqrt(squared_length(columns, count + k, processor.kernels)) / pivot;
  }
  return slopes;
}

}  // namespace

std::vector<LastSlopes> last_slopes(Table table, const std::vector<SlopeQuery>& queries,
                                    Processor processor) {
  Matrix all(table, processor);
  if (is_worth_factoring(table, queries)) all = orthogonalize(all, table.columns, 0, processor);
  std::vector<LastSlopes> slopes;
  slopes.reserve(queries.size());
  for (const SlopeQuery& query : queries) slopes.push_back(slopes_of(all, query, processor));
  return slopes;
}

}  // namespace paralingam
