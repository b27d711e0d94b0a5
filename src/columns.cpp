#include "common/column_facts.h"
#include "common/regression.h"
#include "glue.h"

using glue::field_of;
using Rcpp::Named;
using namespace paralingam;

// [[Rcpp::export(rng = false)]]
Rcpp::List core_column_facts(SEXP values) {
  const Table table = glue::as_table(values);
  std::vector<ColumnFacts> facts;
  facts.reserve(table.columns);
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

// `columns` count from 1, and have no infinite values.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_deviations(SEXP values, const std::vector<int>& columns,
                                    const std::vector<double>& least,
                                    const std::vector<double>& greatest) {
  const Table table = glue::as_table(values);
  std::vector<double> deviations(columns.size());
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const double factor = unit_factor(std::max(-least[k], greatest[k]));
    deviations[k] = deviation_of(table.column(columns[k] - 1), table.rows, least[k], factor);
  }
  return deviations;
}

// `ends` holds each column's least value, and then each one's greatest.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_extremes(SEXP values, const std::vector<double>& ends) {
  const Table table = glue::as_table(values);
  std::vector<Extreme> extremes(ends.size());
  for (std::size_t column = 0; column < table.columns; ++column) {
    for (const std::size_t end : {column, column + table.columns}) {
      extremes[end] = extreme_of(table.column(column), table.rows, ends[end]);
    }
  }
  return Rcpp::List::create(Named("count") = field_of(extremes, &Extreme::count),
                            Named("gap") = field_of(extremes, &Extreme::gap));
}
