// One variable on one scale, as a parent and as a child.
#pragma once

#include <optional>

#include "additive/response.h"
#include "sparse/experiments.h"

namespace paralingam::additive {

// What all the variables of a table share.
struct Setting {
  Rows rows;
  // Standardised, uncorrelated columns that span the covariates.
  std::vector<Column> covariates;
  // Of each coefficient of a term but its first.
  double column_price;
  sparse::Experiments experiments = {};
};

// The rows of an equation that leaves some out.
struct KeptRows {
  KeptRows(const sparse::RowNumbers& left_out, const Rows& all);

  const sparse::RowNumbers& left_out;
  sparse::RowNumbers numbers;
  Rows rows;
};

std::vector<Column> spanning_columns(Table covariates, const Rows& rows);

struct Basis {
  // A variable that cannot be a parent gets only the columns of its response. It borrows `kept`,
  // which is null if its equation has every row.
  Basis(const double* recorded, const Coding& coding, double power, bool can_be_parent,
        const KeptRows* kept, const Setting& setting);

  // In these rows, or beside the covariates.
  bool is_constant() const { return columns.empty(); }

  double power;
  // Standardised and uncorrelated, also with the covariates. A term in the variable takes as many
  // of the first as one of `widths` says.
  std::vector<Column> columns;
  std::vector<std::size_t> widths;
  // The width of a line, with a step at each limit. Any term that is wider is a curve.
  std::size_t line_width = 0;
  // So many of the first columns stand for it as a child.
  std::size_t responses = 0;

  // In all the rows, and in those of its equation.
  Response response;
  const Response& own_response() const { return kept != nullptr ? *kept_response : response; }
  const KeptRows* kept;
  std::optional<Response> kept_response;
  // Of a continuous one: the share of its values' deviation that is in the first column, and what
  // takes a log likelihood of those values to one of what was recorded, in its equation's rows.
  double share = 1;
  double log_jacobian = 0;

 private:
  void build(const double* recorded, const Coding& coding, bool can_be_parent,
             const Setting& setting);
};

}  // namespace paralingam::additive
