#include "reference.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace paralingam::testing {
namespace {

template <typename Term>
double mean_of(std::size_t n, Term term) {
  long double sum = 0;
  for (std::size_t row = 0; row < n; ++row) sum += term(row);
  return static_cast<double>(sum / n);
}

struct Group {
  std::vector<Column> x;
  // The deviation under which a variable is determined, over that which it has left.
  std::vector<double> least;
  double weight;
};

std::vector<double> least_shares(const Data& data) {
  std::vector<double> shares;
  for (std::size_t k = 0; k < data.columns; ++k) {
    Column x(data.table().column(k), data.table().column(k + 1));
    shares.push_back(std::max(1e-9, data.tolerance / standardise(x)));
  }
  return shares;
}

Variable least_score(const Variables& remaining, const std::vector<Group>& groups) {
  std::vector<double> scores(remaining.size(), 0);
  for (const auto& [x, least, weight] : groups) {
    for (std::size_t a = 0; a < remaining.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const Variable i = remaining[a], j = remaining[b];
        const double statistic = reference_statistic(x[i], x[j], least[i], least[j]);
        scores[statistic < 0 ? a : b] += weight * statistic * statistic;
      }
    }
  }
  for (double& score : scores) score = score < 1e-24 ? 0 : score;
  const double least = *std::min_element(scores.begin(), scores.end());
  std::size_t first = 0;
  while (scores[first] > least * (1 + 1e-6)) ++first;
  return remaining[first];
}

}  // namespace

double standardise(Column& x) {
  for (int pass = 0; pass < 2; ++pass) {
    const double mean = mean_of(x.size(), [&](std::size_t row) { return x[row]; });
    for (double& value : x) value -= mean;
  }
  const double deviation = std::sqrt(correlation(x, x));
  for (double& value : x) value /= deviation;
  return deviation;
}

std::vector<Column> standardised_columns(const Data& data) {
  std::vector<Column> columns;
  for (std::size_t k = 0; k < data.columns; ++k) {
    columns.emplace_back(data.table().column(k), data.table().column(k + 1));
    standardise(columns.back());
  }
  return columns;
}

double correlation(const Column& x, const Column& y) {
  return mean_of(x.size(), [&](std::size_t row) { return x[row] * y[row]; });
}

Column residual(const Column& x, const Column& y) {
  const double c = correlation(x, y);
  Column result(x.size());
  for (std::size_t row = 0; row < x.size(); ++row) result[row] = x[row] - c * y[row];
  return result;
}

double entropy(const Column& u) {
  const double log_cosh = mean_of(u.size(), [&](std::size_t row) {
    return std::fabs(u[row]) + std::log1p(std::exp(-2 * std::fabs(u[row]))) - std::log(2.0);
  });
  const double gauss =
      mean_of(u.size(), [&](std::size_t row) { return u[row] * std::exp(-u[row] * u[row] / 2); });
  return (1 + std::log(2 * M_PI)) / 2 - 79.047 * std::pow(log_cosh - 0.37457, 2) -
         7.4129 * gauss * gauss;
}

double reference_statistic(const Column& x, const Column& y, double x_least, double y_least) {
  Column xy = residual(x, y);
  Column yx = residual(y, x);
  if (standardise(xy) < x_least || standardise(yx) < y_least) return 0;
  return entropy(y) + entropy(xy) - entropy(x) - entropy(yx);
}

Variables reference_order(const std::vector<Data>& tables) {
  double rows = 0;
  for (const Data& data : tables) rows += data.rows;
  std::vector<Group> groups;
  for (const Data& data : tables) {
    groups.push_back({standardised_columns(data), least_shares(data), data.rows / rows});
  }
  Variables remaining(tables[0].columns);
  std::iota(remaining.begin(), remaining.end(), 0);
  Variables order;
  while (!remaining.empty()) {
    const Variable root = least_score(remaining, groups);
    order.push_back(root);
    Variables next;
    for (const Variable variable : remaining) {
      if (variable == root) continue;
      for (auto& [x, least, weight] : groups) {
        x[variable] = residual(x[variable], x[root]);
        least[variable] /= standardise(x[variable]);
      }
      (groups[0].least[variable] > 1 ? order : next).push_back(variable);
    }
    remaining = next;
  }
  return order;
}

}  // namespace paralingam::testing
