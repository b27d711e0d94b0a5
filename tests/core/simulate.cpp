#include "simulate.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

namespace paralingam::testing {
namespace {

using Random = std::mt19937_64;

double uniform(Random& random, double low, double high) {
  return std::uniform_real_distribution<double>(low, high)(random);
}

void scale_to(std::vector<double>& x, double deviation) {
  const double square = std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / x.size();
  if (square == 0) return;
  for (double& value : x) value *= deviation / std::sqrt(square);
}

std::size_t parent_count(Random& random, Graph graph, std::size_t earlier, std::size_t p) {
  using Between = std::uniform_int_distribution<std::size_t>;
  switch (graph) {
    case Graph::kSparse:
      return std::min(earlier, Between(1, std::max<std::size_t>(1, p / 5))(random));
    case Graph::kDense:
      return std::min(earlier, Between(p / 4, p / 2)(random));
    case Graph::kRandom:
      return std::binomial_distribution<std::size_t>(earlier, std::min(1.0, 4.0 / p))(random);
    default:
      return 0;
  }
}

std::vector<double> noise(Random& random, Graph graph, std::size_t n) {
  double power = random() % 2 ? uniform(random, 0.5, 0.8) : uniform(random, 1.2, 2);
  if (graph == Graph::kIndependentGaussian) power = 1;
  std::normal_distribution<double> normal;
  std::vector<double> result(n);
  for (double& value : result) {
    const double z = normal(random);
    value = std::copysign(std::pow(std::fabs(z), power), z);
  }
  scale_to(result, 1);
  return result;
}

}  // namespace

Graph graph_named(const std::string& name) {
  return std::map<std::string, Graph>{{"sparse", Graph::kSparse},
                                      {"dense", Graph::kDense},
                                      {"random", Graph::kRandom},
                                      {"gaussian", Graph::kIndependentGaussian}}
      .at(name);
}

Data simulate(std::size_t n, std::size_t p, Graph graph, std::uint64_t seed, bool rescale) {
  Random random(seed);
  Data data(n, p);
  Variables order(p);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  for (std::size_t k = 0; k < p; ++k) {
    Variables parents(order.begin(), order.begin() + k);
    std::shuffle(parents.begin(), parents.end(), random);
    parents.resize(parent_count(random, graph, k, p));
    std::vector<double> sum(n, 0);
    for (const Variable parent : parents) {
      const double weight = uniform(random, 0.5, 0.95) * (random() % 2 ? 1 : -1);
      const double* x = data.column(parent);
      for (std::size_t row = 0; row < n; ++row) sum[row] += weight * x[row];
    }
    if (rescale) scale_to(sum, uniform(random, 0.5, 1.5));
    const std::vector<double> own = noise(random, graph, n);
    std::transform(sum.begin(), sum.end(), own.begin(), data.column(order[k]), std::plus<>());
  }
  return data;
}

}  // namespace paralingam::testing
