# Chooses an equation's parents one at a time.

# Takes the first of the steps `...` that gives a better state, until all give NULL. This is all
# stepwise selection in R. Only the steps differ, by what is cheap to update: the fits of any kind
# here, an inverse in `pruned_weights()`, and a whole corrected system in `panel_edges()`.
stepwise <- function(state, ...) {
  repeat {
    for (step in list(...)) {
      better <- step(state)
      if (!is.null(better)) break
    }
    if (is.null(better)) return(state)
    state <- better
  }
}

# By the BIC, on the equation's sample in each completed table. `rules` has the parents that are
# `allowed`, those that are `required`, the `price` of one, the `column_price` of each further
# coefficient of its term, and the `most`. Steps from no parents miss those that only count
# together, so where the `events` can bear it they also start from all.
with_chosen_parents <- function(equation, samples, rules, events) {
  fitted <- function(equation) {
    fits <- lapply(samples, fit_equation, equation = equation)
    list(parents = equation$parents, equation = equation, fits = fits,
         score = mean_of(fits, "deviance") + rules$price * length(equation$parents) +
           rules$column_price * extra_columns(equation))
  }
  scored <- function(parents) {
    stepwise(fitted(replace(equation, "parents", list(parents))), function(present) {
      with_best_bend(present, fitted, samples, rules$column_price)
    })
  }
  drop_one <- function(present) with_weakest_dropped(present, scored, rules$required, rules$price)
  add_one <- function(present) {
    if (length(present$parents) < rules$most) {
      with_best_added(present, scored, samples, rules)
    }
  }
  given <- length(samples[[1]]$aliasing$is_aliased) - sum(equation$parameters$strata != 0)
  is_roomy <- length(rules$allowed) <= min(rules$most, 50, events / 5 - given)
  starts <- unique(list(rules$required, if (is_roomy) rules$allowed else rules$required))
  ends <- lapply(starts, function(parents) stepwise(scored(parents), drop_one, add_one))
  ends[[which.min(vapply(ends, `[[`, numeric(1), "score"))]]$equation
}

extra_columns <- function(equation) sum(term_widths(equation)) - length(equation$parents)

with_best_bend <- function(present, fitted, samples, column_price) {
  equation <- present$equation
  open <- Filter(function(parent) isTRUE(equation$all_codings[[parent]]$may_curve),
                 setdiff(equation$parents, equation$curved))
  if (length(open) > 0) {
    gains <- mean_gains(present, samples, open, column_price)
    bent <- lapply(open[order(-gains)][sort(gains, TRUE) > -column_price], function(parent) {
      replace(equation, "curved", list(c(equation$curved, parent)))
    })
    best_step(present, utils::head(bent, 2), fitted)
  }
}

mean_gains <- function(present, samples, open, column_price) {
  gains <- Map(score_statistics, present$fits, samples,
               MoreArgs = list(present$equation, open, column_price))
  Reduce(`+`, gains) / length(gains)
}

# The best of the sets of parents `tried`, or NULL if none is better than the `present` one.
best_step <- function(present, tried, scored) {
  steps <- lapply(tried, scored)
  scores <- vapply(steps, `[[`, numeric(1), "score")
  if (any(scores < present$score - 1e-6, na.rm = TRUE)) steps[[which.min(scores)]]
}

# The Wald statistics of the last `count` estimates, averaged over `fits`.
mean_squares <- function(fits, count) {
  squares <- lapply(fits, function(fit) fit$squares %||% (fit$estimate / fit$std.error)^2)
  squares <- utils::tail(Reduce(`+`, squares) / length(squares), count)
  replace(squares, is.na(squares), 0)
}

# Wald and score statistics only choose which steps to fit.
with_weakest_dropped <- function(present, scored, required, price) {
  parents <- present$parents
  squares <- mean_squares(present$fits, length(parents))
  weak <- setdiff(parents[order(squares)][sort(squares) < 2 * price], required)
  tried <- utils::head(weak, if (any(squares[!parents %in% required] < price / 2)) 1 else 3)
  best_step(present, lapply(tried, setdiff, x = parents), scored) %||%
    best_step(present, lapply(setdiff(weak, tried), setdiff, x = parents), scored)
}

with_best_added <- function(present, scored, samples, rules) {
  open <- setdiff(rules$allowed, present$parents)
  if (length(open) == 0) {
    return(NULL)
  }
  gains <- mean_gains(present, samples, open, rules$column_price)
  tried <- utils::head(open[order(-gains)][sort(gains, TRUE) > rules$price / 3], 3)
  best_step(present, lapply(tried, function(parent) sort(c(present$parents, parent))), scored)
}

# For adding each of `open`, or for bending it if it is a parent. Each is that of its best term,
# less the price of the term's further columns.
score_statistics <- function(fit, sample, equation, open, column_price) {
  roots <- sqrt(fit$information)
  working <- ifelse(roots > 0, fit$score / roots, 0)
  known <- roots * cbind(1, scaled_predictors(known_columns(equation, sample))$values)
  weighted <- function(columns) roots * scaled_predictors(columns)$values
  least <- 1e-12 * sum(fit$information)
  if (is.null(equation$all_codings)) {
    left <- residuals_on(known, weighted(sample$design[, open, drop = FALSE]), 1e-7)
    return(ifelse(colSums(left^2) > least, drop(working %*% left)^2 / colSums(left^2), 0))
  }
  known <- qr(known)
  vapply(open, function(parent) {
    coding <- equation$all_codings[[parent]]
    is_new <- !parent %in% equation$parents
    max(vapply(unique(c(coding$may_curve, if (is_new) FALSE)), function(is_curved) {
      left <- qr.resid(known, weighted(term_columns(coding, sample$design[, parent], is_curved)))
      left <- left[, colSums(left^2) > least, drop = FALSE]
      sum((working - residuals_on(left, working))^2) - column_price * max(0, ncol(left) - is_new)
    }, numeric(1)))
  }, numeric(1))
}
