// RCD's question of a small set of variables: which member can be the effect of the others?
#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "checks/dependence_test.h"
#include "edges/eigen.h"

namespace paralingam::rcd {

// A bit for each variable.
using Mask = std::uint64_t;
constexpr std::size_t kMostVariables = 64;

constexpr Mask bit(Variable variable) { return Mask{1} << variable; }
Variables variables_in(Mask mask);

struct MemberSet {
  Variables members;
  // Those whose p-value is wanted, and those whose p-value is known.
  Mask wanted = 0;
  Mask tested = 0;
  // For each member, the least p-value of its residual on the others against each of them. It is 0
  // unless all the members are correlated, and 1 if the others have too few values to be tested.
  std::array<double, 3> p_values{};
};

class SetTester {
 public:
  // It is called on the thread that calls test().
  using PValue = std::function<double(const DependenceTest&)>;

  // `table` is standardised, and has full rank.
  SetTester(Table table, PValue p_value, const TestContext& context);

  // Finds the wanted p-values, with `held[j]` regressed out of each member j. Two members are
  // correlated if the square of their correlation exceeds `critical`.
  void test(const std::vector<MemberSet*>& sets, const std::vector<Mask>& held, double critical);

 private:
  // On the columns, which give a residual with unit variance.
  using Weights = Eigen::VectorXd;

  struct Job {
    MemberSet* set;
    std::size_t place;
    Weights residual;
    std::vector<DependenceTest> tests;
  };

  const Weights& residual_of(Variable variable, Mask held);
  void add_jobs(MemberSet& set, const std::vector<Mask>& held, double critical,
                std::vector<Job>& jobs);
  ResidualFeatures features_of(const Weights& weights, PairSide side) const;

  std::size_t rows_;
  PValue p_value_;
  TestContext context_;
  Columns<double> columns_;
  Eigen::MatrixXd correlations_;
  std::map<std::pair<Variable, Mask>, Weights> residuals_;
};

}  // namespace paralingam::rcd
