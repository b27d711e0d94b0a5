#include "additive/scales.h"

#include "additive/additive_score.h"

namespace paralingam::additive {
namespace {

constexpr int kMostScalePasses = 4;
// A variable starts as it was recorded, unless another scale has this much less skewness.
constexpr double kSkewWorthAScale = 0.2;

double skewness_of(const std::vector<double>& values) {
  const auto n = static_cast<double>(values.size());
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  const double span = *greatest - *least;
  double mean = 0;
  for (const double value : values) mean += value / n;
  double sums[2] = {};
  for (const double value : values) {
    const double offset = (value - mean) / span;
    sums[0] += offset * offset;
    sums[1] += offset * offset * offset;
  }
  return span > 0 ? sums[1] / n / std::pow(sums[0] / n, 1.5) : 0;
}

}  // namespace

Scales::Scales(Table values, const std::vector<Coding>& codings, const std::vector<char>& is_sink,
               const Setting& setting)
    : values_(values),
      codings_(codings),
      is_sink_(is_sink),
      setting_(setting),
      kept_(codings.size()),
      bases_(codings.size() + setting.experiments.conditions.size()) {
  const sparse::Experiments& experiments = setting.experiments;
  setting.rows.pool.run(bases_.size(), 1, [&](std::size_t variable) {
    if (variable >= values.columns) {
      const Column indicator = experiments.indicator(variable - values.columns, values.rows);
      bases_[variable] = std::make_unique<Basis>(indicator.data(), Coding{Measurement::kNominal}, 1,
                                                 true, nullptr, setting);
      return;
    }
    if (experiments.is_perturbed(variable)) {
      kept_[variable] = std::make_unique<KeptRows>(experiments.perturbed[variable], setting.rows);
    }
    bases_[variable] = basis_at(variable, first_power(variable));
  });
}

bool Scales::has_choice() const {
  return std::any_of(codings_.begin(), codings_.end(),
                     [](const Coding& coding) { return coding.powers.size() > 1; });
}

std::vector<const Basis*> Scales::bases() const {
  std::vector<const Basis*> bases;
  bases.reserve(bases_.size());
  for (const auto& basis : bases_) bases.push_back(basis.get());
  return bases;
}

std::unique_ptr<Basis> Scales::basis_at(Variable variable, double power) const {
  return std::make_unique<Basis>(values_.column(variable), codings_[variable], power,
                                 !is_sink_[variable], kept_[variable].get(), setting_);
}

double Scales::first_power(Variable variable) const {
  const Coding& coding = codings_[variable];
  if (coding.powers.size() == 1) return coding.powers.front();
  std::pair<double, double> best = {HUGE_VAL, 1};
  const KeptRows* kept = kept_[variable].get();
  const double* values = values_.column(variable);
  std::vector<double> scaled(kept != nullptr ? kept->rows.count : values_.rows);
  if (scaled.empty()) return 1;
  for (const double power : coding.powers) {
    setting_.rows.pool.checkpoint();
    for (std::size_t row = 0; row < scaled.size(); ++row) {
      const double value = values[kept != nullptr ? kept->numbers[row] : row];
      scaled[row] = coding.on_scale(std::clamp(value, coding.lower, coding.upper), power);
    }
    best = std::min(best,
                    {std::fabs(skewness_of(scaled)) + (power == 1 ? 0 : kSkewWorthAScale), power});
  }
  return best.second;
}

double Scales::misfit_with(Variable variable, const Basis& basis, Variable target,
                           const Variables& parents) const {
  std::vector<const Basis*> family;
  family.reserve(parents.size() + 1);
  const auto add = [&](Variable member) {
    family.push_back(member == variable ? &basis : bases_[member].get());
  };
  std::for_each(parents.begin(), parents.end(), add);
  add(target);
  std::vector<char> is_child(family.size(), 0);
  is_child.back() = 1;
  Variables places(parents.size());
  std::iota(places.begin(), places.end(), 0);
  const Design design(family, is_child, setting_, false);
  return AdditiveFit(design, places.size(), places).misfit();
}

std::unique_ptr<Basis> Scales::better_basis(Variable variable, const sparse::Graph& graph,
                                            const Variables& children) const {
  if (variable >= codings_.size() || codings_[variable].powers.size() == 1 ||
      bases_[variable]->is_constant()) {
    return nullptr;
  }
  // Without causes it has the same density on every scale, and only the kernel's bias would differ.
  const bool has_causes = !graph.parents[variable].empty() || !setting_.covariates.empty();
  // Any other scale pays as a coefficient does.
  const double usual = has_causes ? 1 : first_power(variable);
  const auto score_of = [&](const Basis& basis) {
    double score = basis.power == usual ? 0 : setting_.column_price;
    if (has_causes) score += misfit_with(variable, basis, variable, graph.parents[variable]);
    for (const Variable child : children) {
      score += misfit_with(variable, basis, child, graph.parents[child]);
    }
    return score;
  };
  double least = score_of(*bases_[variable]);
  std::unique_ptr<Basis> best;
  for (const double power : codings_[variable].powers) {
    if (power == bases_[variable]->power) continue;
    std::unique_ptr<Basis> basis = basis_at(variable, power);
    const double score = basis->is_constant() ? HUGE_VAL : score_of(*basis);
    if (score < least - 1e-4) {
      least = score;
      best = std::move(basis);
    }
  }
  return best;
}

// Threads look for moves against the same scales, and those that found one look again in turn. So
// the threads change nothing but the time.
bool Scales::fit_to(const sparse::Graph& graph) {
  std::vector<Variables> children(bases_.size());
  for (const Variable child : graph.order) {
    for (const Variable parent : graph.parents[child]) children[parent].push_back(child);
  }
  bool has_moved = false;
  std::vector<char> is_open(bases_.size(), 1);
  for (int pass = 0; pass < kMostScalePasses; ++pass) {
    std::vector<char> would_move(bases_.size(), 0);
    setting_.rows.pool.run(bases_.size(), 1, [&](std::size_t variable) {
      would_move[variable] = static_cast<char>(
          is_open[variable] && better_basis(variable, graph, children[variable]) != nullptr);
    });
    std::fill(is_open.begin(), is_open.end(), 0);
    const auto open_family = [&](Variable target) {
      is_open[target] = 1;
      for (const Variable parent : graph.parents[target]) is_open[parent] = 1;
    };
    for (const Variable variable : graph.order) {
      if (!would_move[variable]) continue;
      std::unique_ptr<Basis> better = better_basis(variable, graph, children[variable]);
      if (!better) continue;
      bases_[variable] = std::move(better);
      has_moved = true;
      open_family(variable);
      std::for_each(children[variable].begin(), children[variable].end(), open_family);
      is_open[variable] = 0;
    }
  }
  return has_moved;
}

}  // namespace paralingam::additive
