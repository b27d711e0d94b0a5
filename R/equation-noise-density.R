# How likely a linear equation's residuals are, in the data's units.

# For each, minus their entropy, by Hyvarinen's approximation, as in the core.
approximate_log_likelihood <- function(residuals) {
  units <- column_units(matrix(residuals))
  z <- abs(residuals - units$center) / units$scale
  log_cosh <- z + log1p(exp(-2 * z)) - log(2)
  negentropy <- 79.047 * (mean(log_cosh) - 0.37457)^2 +
    7.4129 * mean(sign(residuals - units$center) * z * exp(-z^2 / 2))^2
  rep(negentropy - log(units$scale) - (1 + log(2 * pi)) / 2, length(z))
}

# A function that gives the log density of new noise: a kernel estimate from `noise`, which came
# from so many `rows`. asinh() widens the kernels in the tails. The bandwidth follows the standard
# deviation, since one from quartiles or cross-validation would shrink to nothing on tied values.
noise_density <- function(noise, rows = length(noise)) {
  center <- stats::median(noise)
  scale <- column_units(matrix(noise))$scale
  compressed <- asinh((noise - center) / scale)
  kernel <- stats::density(compressed, 0.9 * stats::sd(compressed) * rows^-0.2, n = 1024, cut = 4)
  area <- sum(diff(kernel$x) * (kernel$y[-1] + kernel$y[-length(kernel$y)]) / 2)
  # About so many new values fall outside the range of the old, and get a Cauchy's tails.
  beyond <- 2 / (rows + 2)
  function(values) {
    z <- (values - center) / scale
    inside <- stats::approx(kernel$x, kernel$y / area, asinh(z), yleft = 0, yright = 0)$y
    log((1 - beyond) * inside / sqrt(1 + z^2) + beyond * stats::dcauchy(z)) - log(scale)
  }
}
