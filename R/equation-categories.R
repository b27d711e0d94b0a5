# Variables with more than two levels, whose values are the `knots` of their coding.

# The log odds of passing each of the `cuts` are the signal less that cut.
equation_ordinal <- function() {
  category_kind(
    label = "ordered logit", variable = "ordinal", traits = "linear_in_parents",
    fit = function(equation, rows) {
      fit <- regress_link("ordered", predictors_in(rows), rows$response)
      # A level that these rows lack has no room between its cuts.
      passed <- cumsum(equation$coding$knots %in% rows$response)
      cuts <- c(-absent_odds, fit$rest, absent_odds)[1 + utils::head(passed, -1)]
      link_fit(fit, -fit$offsets, list(cuts = cuts))
    },
    example = function(parent, baseline) {
      ordered(findInterval(parent + baseline + stats::rlogis(length(parent)), c(-1, 0, 1.5)))
    },
    probabilities = function(equation, signal) {
      cuts <- c(-Inf, equation$parameters$cuts, Inf)
      # As a product, since a difference of two shares near 1 would lose its digits.
      stats::plogis(outer(-signal, cuts[-1], `+`)) *
        stats::plogis(outer(signal, cuts[-length(cuts)], `-`)) *
        rep(-expm1(-diff(cuts)), each = length(signal))
    },
    predict = function(equation, signal) {
      drop(kind_of(equation)$probabilities(equation, signal) %*% equation$coding$knots)
    },
    residual = function(equation, signal, response) {
      response - kind_of(equation)$predict(equation, signal)
    },
    extra_parameters = function(equation) length(equation$coding$knots) - 1
  )
}

# Log odds that stand for never.
absent_odds <- 30

# Each level but the first has a signal: its log odds against the first. `baselines` has a row for
# their intercepts, and one for each covariate that is not aliased and each shift.
equation_multinomial <- function() {
  category_kind(
    label = "multinomial", variable = "nominal", traits = "signal_by_level",
    fit = regress_multinomial,
    example = function(parent, baseline) {
      utilities <- outer(parent + baseline, c(0, -1, 1)) - log(stats::rexp(3 * length(parent)))
      factor(letters[max.col(utilities, "first")])
    },
    signal = function(equation, terms, covariates) {
      used <- c(integer(), equation$given[!as.logical(equation$aliasing$is_aliased)],
                equation$shifted)
      terms + cbind(rep(1, nrow(terms)), given_columns(covariates %||% terms[, 0], used)) %*%
        equation$parameters$baselines
    },
    probabilities = function(equation, signal) {
      signal <- cbind(rep(0, nrow(signal)), signal)
      odds <- exp(signal - signal[cbind(seq_len(nrow(signal)), max.col(signal, "first"))])
      odds / rowSums(odds)
    },
    predict = function(equation, signal) {
      equation$coding$knots[max.col(kind_of(equation)$probabilities(equation, signal), "first")]
    },
    residual = function(equation, signal, response) 1 - own_probability(equation, signal, response),
    extra_parameters = function(equation) {
      signals <- length(equation$coding$knots) - 1
      signals + (signals - 1) *
        sum(term_widths(equation), equation$aliasing$is_aliased == 0, length(equation$shifts))
    }
  )
}

regress_multinomial <- function(equation, rows) {
  is_present <- equation$coding$knots %in% rows$response
  fit <- regress_link("nominal", predictors_in(rows), rows$response, sum(is_present) - 1)
  intercepts <- replace(rep(-absent_odds, length(is_present)), is_present,
                        c(0, fit$rest - fit$offsets))
  # The core's signals are against the first level that is present, and only for the others.
  has_signal <- (is_present & cumsum(is_present) > 1)[-1]
  for (field in c("estimates", "errors")) {
    whole <- matrix(NA_real_, nrow(fit[[field]]), length(has_signal))
    whole[, has_signal] <- fit[[field]]
    fit[[field]] <- whole
  }
  among <- fit$correlation()
  fit$correlation <- function() correlation_of(among, rep(has_signal, each = nrow(whole)))
  slopes <- fit$estimates[seq_len(nrow(whole) - ncol(rows$parents)), , drop = FALSE]
  baselines <- rbind(intercepts[-1] - intercepts[1], replace(slopes, is.na(slopes), 0))
  link_fit(fit, baselines[1, ncol(baselines)], list(baselines = baselines))
}

own_probability <- function(equation, signal, response) {
  shares <- kind_of(equation)$probabilities(equation, signal)
  shares[cbind(seq_along(response), match(response, equation$coding$knots))]
}

# Its noise is uniform, and falls into one level's share.
category_kind <- function(traits, ...) {
  shares_up_to <- function(equation, signal) {
    shares <- kind_of(equation)$probabilities(equation, signal)
    shares %*% upper.tri(diag(ncol(shares)), diag = TRUE)
  }
  new_equation_kind(
    ..., scale = "log odds", ratio = "odds ratio", traits = c(traits, "one_number"),
    log_likelihood = function(equation, signal, response, of_noise) {
      log(own_probability(equation, signal, response))
    },
    noise_in = function(equation, signal, response) {
      own <- cbind(seq_along(response), match(response, equation$coding$knots))
      shares_up_to(equation, signal)[own] -
        stats::runif(length(response)) * own_probability(equation, signal, response)
    },
    noise = function(equation, residuals) stats::runif(length(residuals)),
    own_noise = function(equation, residuals) residuals,
    respond = function(equation, signal, noise, own) {
      values <- equation$coding$knots
      values[pmin(1 + rowSums(shares_up_to(equation, signal) < noise), length(values))]
    },
    check_values = function(equation, values) {
      check_known_levels(as.character(unique(values)), as.character(equation$coding$knots),
                         equation$name)
    }
  )
}
