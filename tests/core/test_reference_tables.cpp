// The published answers, for platforms that have no R. tools/lib/write-reference-tables.R writes
// the file that PARALINGAM_REFERENCE_TABLES names.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "fit/fit.h"
#include "harness.h"
#include "simulate.h"

using namespace paralingam;
using namespace paralingam::testing;

namespace {

// A length, and then so many doubles.
std::vector<double> read_numbers(std::istream& file) {
  double length = 0;
  file.read(reinterpret_cast<char*>(&length), sizeof(length));
  std::vector<double> numbers(static_cast<std::size_t>(length));
  file.read(reinterpret_cast<char*>(numbers.data()),
            static_cast<std::streamsize>(numbers.size() * sizeof(double)));
  CHECK(file.good());
  return numbers;
}

template <typename Value>
std::vector<Value> read_as(std::istream& file) {
  const std::vector<double> numbers = read_numbers(file);
  return {numbers.begin(), numbers.end()};
}

struct Published {
  std::vector<char> name;
  Variables order;
  std::vector<std::uint8_t> flags;
  std::vector<Data> groups;
  // For each group: [from, to], or empty if only the order is known.
  std::vector<std::vector<double>> weights;

  explicit Published(std::istream& file)
      : name(read_as<char>(file)),
        order(read_as<Variable>(file)),
        flags(read_as<std::uint8_t>(file)) {
    for (const std::size_t rows : read_as<std::size_t>(file)) {
      groups.emplace_back(rows, order.size()).values = read_numbers(file);
      weights.push_back(read_numbers(file));
    }
  }
};

void check_weights(const Edges& edges, const std::vector<double>& weights, std::size_t variables) {
  const auto absent = static_cast<std::size_t>(std::count(weights.begin(), weights.end(), 0.0));
  CHECK(edges.kept.size() == weights.size() - absent);
  for (const Edge& edge : edges.kept) {
    CHECK_NEAR(edge.estimate / weights[edge.to * variables + edge.from], 1, 1e-6);
  }
}

void check_answer(const Published& published, const Kernels& kernels) {
  Tables tables;
  for (const Data& group : published.groups) tables.push_back(group.table());
  FitOptions options;
  options.threads = 2;
  options.simd = kernels.name;
  if (!published.flags.empty()) options.prior = {published.flags.data(), published.order.size()};
  Gpu gpu;
  Monitor silent;
  const Fit fit = fit_tables(tables, options, gpu, silent);
  CHECK(fit.ordered.groups[0].order == published.order);
  for (std::size_t group = 0; group < tables.size(); ++group) {
    if (published.weights[group].empty()) continue;
    check_weights(fit.edges[group], published.weights[group], published.order.size());
  }
}

}  // namespace

TEST(reference_tables_give_the_published_answers) {
  const char* path = std::getenv("PARALINGAM_REFERENCE_TABLES");
  CHECK(path != nullptr);
  std::ifstream file(path, std::ios::binary);
  std::size_t count = 0;
  for (; file.peek() != EOF; ++count) {
    const Published published(file);
    for (const Kernels* kernels : supported_kernels()) {
      in_case(text(std::string(published.name.begin(), published.name.end()), ", ", kernels->name));
      check_answer(published, *kernels);
    }
  }
  CHECK(count > 0);
  std::printf("  %zu reference tables, with", count);
  for (const Kernels* kernels : supported_kernels()) std::printf(" %s", kernels->name);
  std::printf("\n");
}
