random_matrix <- function(rows, columns) matrix(rnorm(rows * columns), rows, columns)

for_each_simd_level <- function(check) {
  for (level in core_simd_levels()) withr::with_envvar(c(PARALINGAM_SIMD = level), check())
}

test_that("products are base R's, in every shape", {
  withr::local_seed(1)
  shapes <- list(c(1, 1, 1), c(7, 3, 5), c(530, 50, 61), c(9, 530, 2), c(17000, 2, 3), c(4, 0, 2),
                 c(4, 2, 0))
  for_each_simd_level(function() {
    for (shape in shapes) {
      left <- random_matrix(shape[1], shape[2])
      right <- random_matrix(shape[2], shape[3])
      beside <- random_matrix(shape[1], shape[3])
      expect_equal(matrix_product(left, right), left %*% right, tolerance = 1e-12)
      expect_equal(cross_product(left, beside), crossprod(left, beside), tolerance = 1e-12)
      expect_equal(cross_product(left), crossprod(left), tolerance = 1e-12)
    }
  })
})

test_that("least squares skips the predictors that `qr()` does, and agrees on the rest", {
  withr::local_seed(1)
  X <- random_matrix(301, 110)
  X[, 2] <- 0
  X[, 30] <- X[, 1] - X[, 29]
  X[, 100] <- X[, 5] + X[, 60] + 1e-9 * rnorm(301)
  Y <- random_matrix(301, 27)
  expected <- lm.fit(X, Y, tol = 1e-7)
  for_each_simd_level(function() {
    fit <- least_squares(X, Y, 1e-7)
    expect_equal(fit$residuals, expected$residuals, tolerance = 1e-11)
    expect_equal(fit$coefficients, replace(coef(expected), is.na(coef(expected)), 0),
                 tolerance = 1e-11, ignore_attr = TRUE)
  })
  expect_identical(aliased_columns(X, 1e-7), c(2L, 30L, 100L))
  expect_identical(aliased_columns(X, 1e-11), c(2L, 30L))
})

test_that("least squares is as accurate as `qr()` where the normal equations fail", {
  withr::local_seed(1)
  rotation <- function(size) qr.Q(qr(random_matrix(size, size)))
  basis <- rotation(200)
  X <- basis[, 1:100] %*% (10^seq(0, -10, length.out = 100) * rotation(100))
  weights <- random_matrix(100, 10)
  noise <- 1e-12 * basis[, 101:110]
  Y <- X %*% weights + noise
  fit <- least_squares(X, Y, 0)
  expected <- .lm.fit(X, Y, tol = 0)
  expect_lt(norm(fit$coefficients - weights), 3 * norm(expected$coefficients - weights))
  expect_lt(norm(fit$residuals - noise), 3 * norm(expected$residuals - noise))
  expect_equal(diag(triangular_factor(X)) / abs(diag(qr.R(qr(X, tol = 0)))), rep(1, 100),
               tolerance = 1e-5)
})

test_that("the inverse of a matrix that is not positive definite is NA", {
  withr::local_seed(1)
  for (size in c(1, 5, 48, 110)) {
    products <- crossprod(random_matrix(200, size))
    expect_equal(positive_inverse(products), solve(products), tolerance = 1e-12)
    products[size, size] <- 0
    expect_true(all(is.na(positive_inverse(products))))
  }
  expect_true(all(is.na(positive_inverse(matrix(NaN, 2, 2)))))
})

test_that("the spectral radius is that of `eigen()`", {
  withr::local_seed(1)
  turn <- matrix(c(cos(1), sin(1), -sin(1), cos(1)), 2)
  squares <- list(matrix(-0.3), 0.97 * turn, diag(c(0.5, -0.5, 0.4999)), random_matrix(70, 70),
                  1e200 * random_matrix(5, 5), 1e-200 * random_matrix(5, 5),
                  matrix(c(0.2, 0, 1e6, 0.9), 2), matrix(c(0.9, 0, 1, 0.9), 2))
  for (square in squares) {
    expected <- max(Mod(eigen(square, symmetric = FALSE, only.values = TRUE)$values))
    expect_equal(spectral_radius(square) / expected, 1, tolerance = 1e-7)
  }
  expect_identical(spectral_radius(upper.tri(diag(4)) + 0), 0)
  expect_equal(largest_root(rbind(0.5, 0.3)), max(Mod(1 / polyroot(c(1, -0.5, -0.3)))))
  # A repeated root is the worst case.
  expect_equal(largest_root(rbind(2 * 0.99, -0.99^2)), 0.99, tolerance = 1e-4)
})

test_that("standardising keeps the names, and the bits of R's arithmetic", {
  X <- matrix(c(1, 2, 4, NA, 0.1, 0.3), 3, dimnames = list(letters[1:3], c("x", "y")))
  expect_identical(standardized(X, c(0.7, 2), c(3, 0.1)), t((t(X) - c(0.7, 2)) / c(3, 0.1)))
})
