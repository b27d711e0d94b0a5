#include "common/column_facts.h"
#include "fit/bootstrap.h"
#include "glue.h"

using Rcpp::Named;
using namespace paralingam;

namespace {

template <typename Item, typename Field>
Rcpp::RObject field_of(const std::vector<Item>& items, Field field) {
  std::vector<std::decay_t<std::invoke_result_t<Field, Item>>> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(std::invoke(field, item));
  return Rcpp::wrap(values);
}

Rcpp::List wrap_group(const CausalOrder& order, const Edges& edges) {
  return Rcpp::List::create(
      Named("order") = glue::wrap(order.order), Named("free") = glue::wrap(order.free),
      Named("center") = field_of(order.units, &Units::mean),
      Named("scale") = field_of(order.units, &Units::deviation), Named("share") = order.share,
      Named("skewness") = field_of(order.shapes, &Shape::skewness),
      Named("kurtosis") = field_of(order.shapes, &Shape::kurtosis),
      Named("edges") = glue::wrap(edges.kept), Named("banned") = glue::wrap(edges.banned),
      Named("dependences") = glue::wrap(edges.dependences),
      Named("unexplained") = edges.unexplained);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit(const Rcpp::List& tables, const Rcpp::List& options,
                    const Rcpp::Nullable<Rcpp::Function>& progress) {
  return glue::catching_failures([&] {
    Monitor monitor = glue::as_monitor(progress);
    const Fit fit =
        fit_tables(glue::as_tables(tables), glue::as_options(options), glue::gpu(), monitor);
    Rcpp::List groups;
    for (std::size_t g = 0; g < fit.edges.size(); ++g) {
      groups.push_back(wrap_group(fit.ordered.groups[g], fit.edges[g]));
    }
    const Rcpp::List stats = Rcpp::List::create(
        Named("backend") = fit.ordered.used_gpu ? "cuda" : "cpu", Named("simd") = fit.simd,
        Named("threads") = static_cast<int>(fit.threads),
        Named("pair_tests") = static_cast<double>(fit.ordered.groups.front().pair_tests),
        Named("order_seconds") = fit.order_seconds, Named("edge_seconds") = fit.edge_seconds);
    return Rcpp::List::create(Named("groups") = groups, Named("stats") = stats,
                              Named("fallback") = glue::wrap(fit.ordered.device_failure));
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_replicates(const Rcpp::List& tables, const Rcpp::IntegerVector& seeds,
                           const Rcpp::List& options) {
  return glue::catching_failures([&] {
    Monitor monitor = glue::as_monitor(R_NilValue);
    const std::vector<Replicate> replicates =
        run_replicates(glue::as_tables(tables), {seeds.begin(), seeds.end()},
                       glue::as_options(options), glue::gpu(), monitor);
    Rcpp::List results(seeds.size());
    Rcpp::RObject fallback;
    for (R_xlen_t k = 0; k < seeds.size(); ++k) {
      const Replicate& replicate = replicates[k];
      if (replicate.device_failure) fallback = glue::wrap(replicate.device_failure);
      if (replicate.order.empty()) continue;
      Rcpp::List edges;
      for (const std::vector<Edge>& group : replicate.edges) edges.push_back(glue::wrap(group));
      results[k] = Rcpp::List::create(Named("order") = glue::wrap(replicate.order),
                                      Named("determined") = static_cast<int>(replicate.determined),
                                      Named("edges") = edges);
    }
    return Rcpp::List::create(Named("replicates") = results, Named("fallback") = fallback);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_resample_rows(int seed, int group, int rows) {
  const std::vector<std::size_t> drawn = resample_rows(seed, group - 1, rows);
  return Rcpp::IntegerVector(drawn.begin(), drawn.end()) + 1;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_column_facts(SEXP values) {
  const Table table = glue::as_tables(Rcpp::List::create(values)).front();
  std::vector<ColumnFacts> facts;
  for (std::size_t column = 0; column < table.columns; ++column) {
    facts.push_back(facts_of(table.column(column), table.rows));
  }
  return Rcpp::List::create(Named("missing") = field_of(facts, &ColumnFacts::missing),
                            Named("infinite") = field_of(facts, &ColumnFacts::infinite),
                            Named("least") = field_of(facts, &ColumnFacts::least),
                            Named("greatest") = field_of(facts, &ColumnFacts::greatest),
                            Named("constant") = field_of(facts, &ColumnFacts::is_constant),
                            Named("two_valued") = field_of(facts, &ColumnFacts::is_two_valued),
                            Named("counter") = field_of(facts, &ColumnFacts::is_counter));
}

// [[Rcpp::export(rng = false)]]
bool core_wants_threads(const Rcpp::List& tables) {
  return threads_worth_starting(glue::as_tables(tables), 2) > 1;
}
