// Triangular factors, and the equations that they solve.
#pragma once

#include <optional>

#include "algebra/matrix.h"

namespace paralingam {

// The QR decomposition of the first `predictors` columns, applied to the others too. It leaves Q in
// place of the former and their residuals in place of the latter, and returns R, with a row for
// each predictor and a column for each column. Squares of the values must be in range.
//
// A predictor is aliased if those before it leave at most `tolerance` of its length. Its column of
// Q and its row of R are then zero.
//
// This is modified Gram-Schmidt, whose R and residuals are as accurate as Householder's. Q itself
// is orthogonal only to a rounding times the condition number.
Matrix orthogonalize(Matrix& columns, std::size_t predictors, double tolerance,
                     Processor processor);

// The upper Cholesky factor, from the upper triangle, or nothing unless it is positive definite.
// Any columns beyond the leading square become the solutions of factor' x = column.
std::optional<Matrix> cholesky(Matrix symmetric, Processor processor);

// Solves triangle * x = column in place, for the columns from `first` on. The triangle is the
// leading square, and may be part of the same matrix. Where its diagonal is zero, so is x.
void back_substitute(const Matrix& triangle, Matrix& columns, std::size_t first,
                     Processor processor);

// The inverse of triangle' triangle.
Matrix inverse_from_factor(const Matrix& triangle, Processor processor);

}  // namespace paralingam
