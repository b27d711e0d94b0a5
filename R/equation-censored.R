# On its scale, the variable is its signal plus noise, but what lies beyond a limit is recorded as
# that limit. `shares` is the noise's distribution function at `noise_grid`, in units of sigma.
equation_censored <- function() {
  new_equation_kind(
    label = "censored", scale = "linear", traits = c("linear_in_parents", "one_number"),
    fit = regress_censored,
    example = function(parent, baseline) {
      pmax(parent + baseline + stats::runif(length(parent), -1, 1), -1)
    },
    predict = function(equation, signal) {
      shares <- (seq_len(100) - 0.5) / 100
      sums <- 0
      for (share in shares) sums <- sums + censored_values(equation, signal, share, step = 0)
      sums / length(shares)
    },
    log_likelihood = censored_likelihood,
    noise_in = function(equation, signal, response) {
      shares <- share_under(equation, standard_noise(equation, signal, response))
      sides <- sides_of(equation$coding, response)
      shares + stats::runif(length(shares)) * ((sides > 0) - shares * (sides != 0))
    },
    noise = function(equation, residuals) stats::runif(length(residuals)),
    own_noise = function(equation, residuals) residuals,
    respond = function(equation, signal, noise, own) censored_values(equation, signal, noise),
    extra_parameters = function(equation) 2 + (equation$coding$power != 1),
    check_values = check_on_scale
  )
}

noise_grid <- seq(-12, 12, by = 0.1)

# -1 at the floor, 1 at the ceiling, and otherwise 0.
sides_of <- function(coding, x) (x >= coding$ceiling) - (x <= coding$floor)

standard_noise <- function(equation, signal, response) {
  (on_scale(equation$coding, response) - signal) / equation$sigma
}

# The deviance is that of Gaussian noise, and so are the intercept and sigma, given the slopes.
regress_censored <- function(equation, rows) {
  coding <- equation$coding
  predictors <- predictors_in(rows)
  sides <- sides_of(coding, rows$response)
  standard <- function(x) (x - coding$center) / coding$spread
  values <- standard(on_scale(coding, rows$response))
  limits <- c(coding$floor, coding$ceiling)
  limits[is.finite(limits)] <- standard(on_scale(coding, limits[is.finite(limits)]))
  fit <- regress_link("censored", predictors, values, sides = sides)
  fit <- with_pairwise_slopes(fit, predictors, values, limits)
  left <- values - drop(predictors %*% replace(fit$estimates, is.na(fit$estimates), 0))
  fit$rest <- regress_link("censored", predictors[, 0, drop = FALSE], left - mean(left),
                           sides = sides)$rest
  intercept <- fit$rest[1] + mean(left)
  shape <- core_noise_shape((left - intercept) / fit$rest[2], sides)
  shares <- stats::approx(shape$at, shape$shares, noise_grid, yleft = 0, yright = 1)$y
  fit[c("estimates", "errors")] <- lapply(fit[c("estimates", "errors")], `*`, coding$spread)
  link_fit(fit, coding$center + coding$spread * intercept,
           list(shares = pmin(shares, 1), rows = length(values)), coding$spread * fit$rest[2])
}

share_under <- function(equation, z) {
  stats::approx(noise_grid, equation$parameters$shares, z, yleft = 0, yright = 1)$y
}

# Where the noise is at these `shares` of its distribution.
censored_values <- function(equation, signal, shares, step = equation$coding$step) {
  known <- equation$parameters$shares
  noise <- stats::approx(known, noise_grid, shares, rule = 2, ties = "ordered")$y
  coding <- replace(equation$coding, "step", step)
  ends <- on_scale(coding, c(coding$floor, coding$ceiling))
  latent <- signal + equation$sigma * noise
  values <- recorded_values(coding, from_scale(coding, latent))
  values[which(latent <= ends[1])] <- coding$lower
  values
}

# As in `noise_density()`, some new noise falls outside the old, and gets a Cauchy's tails.
censored_likelihood <- function(equation, signal, response, of_noise) {
  z <- standard_noise(equation, signal, response)
  sides <- sides_of(equation$coding, response)
  beyond <- 2 / (equation$parameters$rows + 2)
  under <- function(z) (1 - beyond) * share_under(equation, z) + beyond * stats::pcauchy(z)
  inside <- (share_under(equation, z + 0.05) - share_under(equation, z - 0.05)) / 0.1
  densities <- log((1 - beyond) * inside + beyond * stats::dcauchy(z)) - log(equation$sigma)
  densities[sides == 0] <- densities[sides == 0] +
    log_jacobian(equation$coding, response[sides == 0])
  ifelse(sides == 0, densities, log(ifelse(sides < 0, under(z), 1 - under(z))))
}
