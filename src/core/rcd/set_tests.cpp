#include "rcd/set_tests.h"

namespace paralingam::rcd {

Variables variables_in(Mask mask) {
  Variables variables;
  for (Variable variable = 0; mask != 0; ++variable, mask >>= 1) {
    if ((mask & 1) != 0) variables.push_back(variable);
  }
  return variables;
}

SetTester::SetTester(Table table, PValue p_value, const TestContext& context)
    : rows_(table.rows),
      p_value_(std::move(p_value)),
      context_(context),
      columns_(table.rows, table.columns),
      correlations_(table.columns, table.columns) {
  const auto column = [&](std::size_t j) {
    return Eigen::Map<const Eigen::VectorXd>(table.column(j), rows_);
  };
  context.pool.run(table.columns, 1, [&](std::size_t j) {
    std::copy_n(table.column(j), rows_, columns_[j]);
    columns_.clear_padding(j);
    for (std::size_t i = 0; i <= j; ++i) {
      correlations_(i, j) = correlations_(j, i) = column(i).dot(column(j)) / rows_;
    }
  });
}

const SetTester::Weights& SetTester::residual_of(Variable variable, Mask held) {
  Weights& weights = residuals_[{variable, held}];
  if (weights.size() > 0) return weights;
  const Variables causes = variables_in(held);
  Eigen::MatrixXd among(causes.size(), causes.size());
  Eigen::VectorXd slopes(causes.size());
  for (std::size_t a = 0; a < causes.size(); ++a) {
    slopes(a) = correlations_(causes[a], variable);
    for (std::size_t b = 0; b < causes.size(); ++b)
      among(a, b) = correlations_(causes[a], causes[b]);
  }
  if (held != 0) slopes = among.ldlt().solve(slopes).eval();
  weights = Weights::Unit(correlations_.rows(), variable);
  for (std::size_t a = 0; a < causes.size(); ++a) weights(causes[a]) = -slopes(a);
  weights /= std::sqrt(weights.dot(correlations_.col(variable)));
  return weights;
}

void SetTester::add_jobs(MemberSet& set, const std::vector<Mask>& held, double critical,
                         std::vector<Job>& jobs) {
  const std::size_t size = set.members.size();
  const Mask due = set.wanted & ~set.tested;
  set.tested |= due;
  std::array<const Weights*, 3> members{};
  for (std::size_t a = 0; a < size; ++a) {
    members[a] = &residual_of(set.members[a], held[set.members[a]]);
    if ((due & bit(set.members[a])) != 0) set.p_values[a] = 0;
  }
  Eigen::Matrix3d among = Eigen::Matrix3d::Identity();
  for (std::size_t a = 1; a < size; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      // A residual is uncorrelated with what was held, so one column can stand for it.
      const Variable variable = set.members[b];
      among(a, b) = among(b, a) =
          held[set.members[a]] == held[variable]
              ? members[a]->dot(correlations_.col(variable)) * (*members[b])(variable)
              : members[a]->dot(correlations_ * *members[b]);
      if (!(among(a, b) * among(a, b) > critical)) return;
    }
  }
  // A column of the inverse gives one member's residual on the others.
  const Eigen::Matrix3d inverse = among.ldlt().solve(Eigen::Matrix3d::Identity());
  for (std::size_t a = 0; a < size; ++a) {
    if ((due & bit(set.members[a])) == 0) continue;
    Weights residual = Weights::Zero(correlations_.rows());
    for (std::size_t b = 0; b < size; ++b) residual += inverse(b, a) * *members[b];
    jobs.push_back({&set, a, residual / std::sqrt(inverse(a, a)), {}});
  }
}

ResidualFeatures SetTester::features_of(const Weights& weights, PairSide side) const {
  std::array<const double*, kMostVariables> sources{};
  std::array<double, kMostVariables> factors{};
  std::size_t count = 0;
  for (Eigen::Index j = 0; j < weights.size(); ++j) {
    if (weights(j) == 0) continue;
    sources[count] = columns_[j];
    factors[count++] = weights(j);
  }
  const Columns<double> residual(rows_, 1);
  context_.kernels.combine_columns(residual[0], sources.data(), factors.data(), count, rows_);
  return {{residual[0], rows_}, side, context_};
}

void SetTester::test(const std::vector<MemberSet*>& sets, const std::vector<Mask>& held,
                     double critical) {
  context_.pool.checkpoint();
  std::vector<Job> jobs;
  for (MemberSet* set : sets) add_jobs(*set, held, critical, jobs);

  std::array<const Weights*, kMostVariables> causes{};
  for (const Job& job : jobs) {
    for (const Variable member : job.set->members) {
      if (member != job.set->members[job.place])
        causes[member] = &residual_of(member, held[member]);
    }
  }
  std::array<std::unique_ptr<ResidualFeatures>, kMostVariables> earlier;
  context_.pool.run(held.size(), 1, [&](std::size_t j) {
    if (causes[j] == nullptr) return;
    earlier[j] = std::make_unique<ResidualFeatures>(features_of(*causes[j], PairSide::kEarlier));
  });
  context_.pool.run(jobs.size(), 1, [&](std::size_t k) {
    Job& job = jobs[k];
    const ResidualFeatures later = features_of(job.residual, PairSide::kLater);
    for (const Variable member : job.set->members) {
      if (member != job.set->members[job.place])
        job.tests.push_back(earlier[member]->test_against(later));
    }
  });
  for (const Job& job : jobs) {
    double least = 1;
    for (const DependenceTest& test : job.tests) {
      if (test.freedom > 0) least = std::min(least, p_value_(test));
    }
    job.set->p_values[job.place] = least;
  }
}

}  // namespace paralingam::rcd
