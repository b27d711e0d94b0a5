// One variable on one scale, as a parent and as a child.
#pragma once

#include "additive/response.h"

namespace paralingam::additive {

// What all the variables of a table share.
struct Setting {
  Rows rows;
  // Standardised, uncorrelated columns that span the covariates.
  std::vector<Column> covariates;
  // Of each coefficient of a term but its first.
  double column_price;
};

std::vector<Column> spanning_columns(Table covariates, const Rows& rows);

struct Basis {
  // A variable that cannot be a parent gets only the columns of its response.
  Basis(const double* recorded, const Coding& coding, double power, bool can_be_parent,
        const Setting& setting);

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

  Response response;
  // Of a continuous one: the share of its values' deviation that is in the first column, and what
  // takes a log likelihood of those values to one of what was recorded.
  double share = 1;
  double log_jacobian = 0;
};

}  // namespace paralingam::additive
