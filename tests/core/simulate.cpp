#include "simulate.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "random.h"

namespace paralingam::testing {
namespace {

void scale_to(std::vector<double>& x, double deviation) {
  const double square = std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / x.size();
  if (square == 0) return;
  for (double& value : x) value *= deviation / std::sqrt(square);
}

std::size_t parent_count(Random& random, Graph graph, std::size_t earlier, std::size_t p) {
  switch (graph) {
    case Graph::kSparse:
      return std::min(earlier, 1 + random.below(std::max<std::size_t>(1, p / 5)));
    case Graph::kDense:
      return std::min(earlier, p / 4 + random.below(p / 2 - p / 4 + 1));
    case Graph::kRandom: {
      std::size_t count = 0;
      for (std::size_t k = 0; k < earlier; ++k) count += random.uniform() < 4.0 / p;
      return count;
    }
    default:
      return 0;
  }
}

std::vector<double> noise(Random& random, Graph graph, std::size_t n) {
  double power = random.below(2) ? random.uniform(0.5, 0.8) : random.uniform(1.2, 2);
  if (graph == Graph::kIndependentGaussian) power = 1;
  std::vector<double> result(n);
  for (double& value : result) {
    const double z = random.normal();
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
  random.shuffle(order);
  for (std::size_t k = 0; k < p; ++k) {
    Variables parents(order.begin(), order.begin() + k);
    random.shuffle(parents);
    parents.resize(parent_count(random, graph, k, p));
    std::vector<double> sum(n, 0);
    for (const Variable parent : parents) {
      const double size = random.uniform(0.5, 0.95);
      const double weight = size * random.sign();
      const double* x = data.column(parent);
      for (std::size_t row = 0; row < n; ++row) sum[row] += weight * x[row];
    }
    if (rescale) scale_to(sum, random.uniform(0.5, 1.5));
    const std::vector<double> own = noise(random, graph, n);
    std::transform(sum.begin(), sum.end(), own.begin(), data.column(order[k]), std::plus<>());
  }
  return data;
}

}  // namespace paralingam::testing
