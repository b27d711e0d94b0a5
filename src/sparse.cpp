#include "additive/additive_fit.h"
#include "fit/direct_pilot.h"
#include "glue.h"
#include "sparse/sparse_fit.h"

using glue::field_of;
using Rcpp::Named;
using namespace paralingam;
using namespace paralingam::sparse;

namespace {

std::vector<char> as_flags(const Rcpp::LogicalVector& flags) {
  return {flags.begin(), flags.end()};
}

std::vector<Arc> as_arcs(const Rcpp::List& arcs) {
  const Rcpp::IntegerVector from = arcs["from"];
  const Rcpp::IntegerVector to = arcs["to"];
  std::vector<Arc> result;
  result.reserve(from.size());
  for (R_xlen_t k = 0; k < from.size(); ++k) {
    result.push_back({static_cast<Variable>(from[k] - 1), static_cast<Variable>(to[k] - 1)});
  }
  return result;
}

void add_parents(const Rcpp::List& arcs, std::vector<Variables>& parents) {
  for (const Arc arc : as_arcs(arcs)) parents[arc.to].push_back(arc.from);
  for (Variables& set : parents) std::sort(set.begin(), set.end());
}

Constraints as_constraints(const Rcpp::List& lists, std::size_t variables) {
  Constraints constraints(variables);
  constraints.tier = Rcpp::as<std::vector<int>>(lists["tier"]);
  constraints.is_exogenous = as_flags(lists["is_exogenous"]);
  constraints.is_sink = as_flags(lists["is_sink"]);
  add_parents(lists["banned"], constraints.banned);
  add_parents(lists["required"], constraints.required);
  constraints.precedences = as_arcs(lists["waits"]);
  return constraints;
}

std::vector<RowNumbers> as_row_lists(const Rcpp::List& lists) {
  std::vector<RowNumbers> result(lists.size());
  for (R_xlen_t k = 0; k < lists.size(); ++k) {
    for (const int row : Rcpp::IntegerVector(lists[k])) result[k].push_back(row - 1);
  }
  return result;
}

// `fields` may be NULL.
Experiments as_experiments(const Rcpp::List& fields) {
  Experiments experiments;
  if (fields.size() == 0) return experiments;
  experiments.perturbed = as_row_lists(fields["perturbed"]);
  experiments.conditions = as_row_lists(fields["conditions"]);
  experiments.is_outlying = as_flags(fields["is_outlying"]);
  experiments.surcharges = Rcpp::as<std::vector<double>>(fields["surcharges"]);
  experiments.discounts.resize(experiments.perturbed.size());
  const Rcpp::List discounts = fields["discounts"];
  const Rcpp::NumericVector amounts = discounts["amount"];
  const std::vector<Arc> arcs = as_arcs(discounts);
  for (std::size_t k = 0; k < arcs.size(); ++k) {
    experiments.discounts[arcs[k].to].push_back({arcs[k].from, amounts[k]});
  }
  return experiments;
}

additive::Coding as_coding(const Rcpp::List& fields) {
  using additive::Measurement;
  using Numbers = std::vector<double>;
  const auto measurement = Rcpp::as<std::string>(fields["measurement"]);
  additive::Coding coding;
  if (measurement == "ordered") coding.measurement = Measurement::kOrdered;
  if (measurement == "nominal") coding.measurement = Measurement::kNominal;
  coding.may_curve = Rcpp::as<bool>(fields["may_curve"]);
  coding.knots = Rcpp::as<Numbers>(fields["knots"]);
  coding.powers = Rcpp::as<Numbers>(fields["powers"]);
  coding.shift = Rcpp::as<double>(fields["shift"]);
  coding.lower = Rcpp::as<double>(fields["floor"]);
  coding.upper = Rcpp::as<double>(fields["ceiling"]);
  coding.borders = Rcpp::as<Numbers>(fields["borders"]);
  return coding;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_sparse(SEXP values, const Rcpp::List& prior, const Rcpp::List& options,
                           const Rcpp::Nullable<Rcpp::Function>& progress) {
  return glue::catching_failures([&] {
    const Table table = glue::as_table(values);
    Constraints constraints = as_constraints(prior, table.columns);
    constraints.most_parents = Rcpp::as<std::size_t>(options["max_parents"]);
    const Kernels& kernels = find_kernels(Rcpp::as<std::string>(options["simd"]));
    Monitor monitor = glue::as_monitor(progress);
    ThreadPool pool(threads_worth_starting({table}, Rcpp::as<std::size_t>(options["threads"])),
                    monitor);
    Observations observations(table, as_flags(options["is_two_valued"]));
    observations.unadjusted = glue::as_table(options["unadjusted"]);
    observations.covariates = glue::as_table(options["covariates"]);
    observations.effective_rows = Rcpp::as<std::size_t>(options["effective_rows"]);
    observations.experiments = as_experiments(options["experiments"]);
    const SparseFit fit =
        fit_sparse(observations, constraints, Rcpp::as<double>(options["penalty"]), direct_pilot,
                   kernels, pool);
    const auto shape = [&](double Shape::*field) {
      return field_of(fit.noises, [=](const Noise& noise) { return noise.shape.*field; });
    };
    const Rcpp::List stats = Rcpp::List::create(
        Named("backend") = "cpu", Named("simd") = kernels.name,
        Named("threads") = static_cast<int>(pool.threads()), Named("pair_tests") = NA_REAL,
        Named("order_seconds") = fit.search_seconds, Named("edge_seconds") = fit.edge_seconds);
    return Rcpp::List::create(
        Named("order") = glue::wrap(fit.order), Named("edges") = glue::wrap(fit.edges),
        Named("center") = field_of(fit.units, &Units::mean),
        Named("scale") = field_of(fit.units, &Units::deviation),
        Named("unexplained") = field_of(fit.noises, &Noise::share),
        Named("skewness") = shape(&Shape::skewness), Named("kurtosis") = shape(&Shape::kurtosis),
        Named("negentropy") = field_of(fit.noises, &Noise::negentropy),
        Named("is_logistic") = field_of(fit.noises, &Noise::is_logistic),
        Named("is_separated") = field_of(fit.noises, &Noise::is_separated),
        Named("log_odds") = field_of(fit.noises, &Noise::intercept),
        Named("deviance") = field_of(fit.noises, &Noise::deviance), Named("score") = fit.score,
        Named("base_price") = fit.base_price, Named("stats") = stats);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_additive(SEXP values, const Rcpp::List& prior, const Rcpp::List& options,
                             const Rcpp::Nullable<Rcpp::Function>& progress) {
  return glue::catching_failures([&] {
    const Stopwatch stopwatch;
    additive::AdditiveProblem problem = {glue::as_table(values),
                                         {},
                                         glue::as_table(options["covariates"]),
                                         Rcpp::as<std::size_t>(options["effective_rows"]),
                                         Rcpp::as<double>(options["penalty"]),
                                         as_experiments(options["experiments"])};
    for (const SEXP coding : Rcpp::List(options["codings"])) {
      problem.codings.push_back(as_coding(coding));
    }
    Constraints constraints = as_constraints(prior, problem.values.columns);
    constraints.most_parents = Rcpp::as<std::size_t>(options["max_parents"]);
    const Kernels& kernels = find_kernels(Rcpp::as<std::string>(options["simd"]));
    Monitor monitor = glue::as_monitor(progress);
    ThreadPool pool(Rcpp::as<std::size_t>(options["threads"]), monitor);
    const additive::AdditiveGraph graph =
        additive::fit_additive(problem, constraints, direct_pilot, kernels, pool);
    const auto end = [&](Variable additive::Term::*field) {
      return field_of(graph.terms, [=](const additive::Term& term) {
        return static_cast<int>(term.*field + 1);
      });
    };
    const Rcpp::List stats = Rcpp::List::create(
        Named("backend") = "cpu", Named("simd") = kernels.name,
        Named("threads") = static_cast<int>(pool.threads()), Named("pair_tests") = NA_REAL,
        Named("order_seconds") = stopwatch.seconds(), Named("edge_seconds") = 0.0);
    return Rcpp::List::create(
        Named("order") = glue::wrap(graph.order), Named("from") = end(&additive::Term::from),
        Named("to") = end(&additive::Term::to),
        Named("is_curved") = field_of(graph.terms, &additive::Term::is_curved),
        Named("powers") = graph.powers, Named("score") = graph.score,
        Named("base_price") = graph.base_price, Named("stats") = stats);
  });
}
