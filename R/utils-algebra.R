# Linear algebra in the core. Base R's cannot be interrupted, and is slow with the reference BLAS.

algebra_options <- function(threads = 1L) list(simd = simd_level(), threads = threads)

checked_result <- function(result) {
  stop_on_failure(result)
  result
}

matrix_product <- function(left, right) {
  checked_result(core_product(left, right, FALSE, algebra_options()))$value
}

cross_product <- function(left, right = left) {
  checked_result(core_product(left, right, TRUE, algebra_options()))$value
}

# It is NA unless the matrix is positive definite.
positive_inverse <- function(symmetric) {
  checked_result(core_positive_inverse(symmetric, algebra_options()))$value %||% (NA * symmetric)
}

# Regressions without an intercept, on columns whose squares are in range. As in `qr()`, a predictor
# is aliased if those before it leave no more than `tolerance` of it. Its `coefficients` are then 0,
# as is its row of the `factor`: R of the QR decomposition, with further columns for the responses.
least_squares <- function(predictors, responses, tolerance, threads = 1L) {
  checked_result(core_least_squares(predictors, responses, tolerance, algebra_options(threads)))
}

triangular_factor <- function(values, tolerance = 0, threads = 1L) {
  least_squares(values, values[, 0, drop = FALSE], tolerance, threads)$factor
}

aliased_columns <- function(values, tolerance, threads = 1L) {
  which(diag(triangular_factor(values, tolerance, threads)) == 0)
}

spectral_radius <- function(square, threads = 1L) {
  checked_result(core_spectral_radius(square, algebra_options(threads)))$value
}
