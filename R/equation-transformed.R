# The variable's log or root is its signal plus noise. `excess` is what that noise adds to its
# expected value: the mean of its exponential, or of its square.
equation_transformed <- function() {
  new_equation_kind(
    label = "transformed", scale = "log", ratio = "ratio",
    traits = c("linear_in_parents", "noise_on_scale", "one_number"),
    fit = function(equation, rows) {
      predictors <- predictors_in(rows)
      response <- on_scale(equation$coding, rows$response)
      fit <- regress_linear(predictors, response)
      noise <- response - fit$intercept -
        drop(predictors %*% replace(fit$estimate, is.na(fit$estimate), 0))
      excess <- if (equation$coding$power == 0) mean(exp(noise)) else mean(noise^2)
      c(fit, list(parameters = list(excess = excess)))
    },
    example = function(parent, baseline) {
      exp(parent + baseline + stats::runif(length(parent), -1, 1))
    },
    predict = function(equation, signal) {
      excess <- equation$parameters$excess
      mean <- if (equation$coding$power == 0) exp(signal) * excess else pmax(signal, 0)^2 + excess
      pmax(mean - equation$coding$shift, 0)
    },
    log_likelihood = function(equation, signal, response, of_noise) {
      of_noise(on_scale(equation$coding, response) - signal) +
        log_jacobian(equation$coding, response)
    },
    noise_in = function(equation, signal, response) on_scale(equation$coding, response) - signal,
    respond = function(equation, signal, noise, own) {
      recorded_values(equation$coding, from_scale(equation$coding, signal + noise))
    },
    extra_parameters = function(equation) 3, check_values = check_on_scale
  )
}

check_on_scale <- function(equation, values) {
  wrong <- values[is.na(on_scale(equation$coding, values)) & !is.na(values)]
  if (length(wrong) > 0) {
    fail("off_scale",
         paste0(columns_that(equation$name, "holds"), " ", format(wrong[1]), ", which has no ",
                scale_names(list(equation$coding)), "."),
         paste0("Its least value in the fit was ", format(equation$coding$least), ". To keep it ",
                "on its own scale, leave it out of `scales`."), columns = equation$name)
  }
}

scale_names <- function(codings) {
  powers <- vapply(codings, function(coding) coding$power %||% 1, numeric(1))
  names(powers_of_scales)[match(powers, powers_of_scales)]
}
