// Conversions between R's values and the core's. Indices are 1-based on R's side.
#pragma once

#include <Rcpp.h>

#include "fit/fit.h"

namespace glue {

// The one GPU of this R process.
paralingam::Gpu& gpu();

paralingam::Table as_table(SEXP matrix);
paralingam::Tables as_tables(const Rcpp::List& matrices);

// The result borrows the prior from `options`.
paralingam::FitOptions as_options(const Rcpp::List& options);

// Checks for interrupts, and calls `progress` unless it is NULL.
paralingam::Monitor as_monitor(const Rcpp::Nullable<Rcpp::Function>& progress);

// Each new_ function gives an unprotected value. They serve thousands of small results, for which
// Rcpp's bookkeeping and a copy of the names in each would take most of the time.
SEXP new_record(SEXP names);
SEXP new_indices(const paralingam::Variables& variables);

class EdgeLists {
 public:
  SEXP new_list(const std::vector<paralingam::Edge>& edges) const;

 private:
  Rcpp::CharacterVector names_ = {"from", "to", "estimate", "standardized"};
};

Rcpp::IntegerVector wrap(const paralingam::Variables& variables);
Rcpp::List wrap(const std::vector<paralingam::Edge>& edges);
Rcpp::RObject wrap(const std::optional<paralingam::DeviceError>& error);

// One field of each item, as a vector.
template <typename Item, typename Field>
Rcpp::RObject field_of(const std::vector<Item>& items, Field field) {
  std::vector<std::decay_t<std::invoke_result_t<Field, Item>>> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(std::invoke(field, item));
  return Rcpp::wrap(values);
}

Rcpp::List failure(const std::string& cause, const std::string& detail);
Rcpp::List failure(const paralingam::DeviceError& error);

// The failures that users can cause come back as values, for R to word.
template <typename Work>
Rcpp::List catching_failures(const Work& work) {
  try {
    return work();
  } catch (const paralingam::DeviceError& error) {
    return failure(error);
  } catch (const std::bad_alloc&) {
    return failure("memory", "");
  } catch (const paralingam::PartlyDetermined& error) {
    Rcpp::List result = failure("partly_determined", "");
    result["variable"] = error.variable + 1;
    result["group"] = static_cast<int>(error.group + 1);
    return result;
  }
}

}  // namespace glue
