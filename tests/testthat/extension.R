# The example of CONTRIBUTING.md: a kind of equation, a role and an estimator. As `R/extension.R` it
# would be part of the package. test-contract.R takes it through every verb.

# An outcome that is a parabola in each parent, plus noise. A weight is the slope at the mean.
equation_parabola <- function() {
  squares <- function(parents, centers) sweep(parents, 2, centers)^2
  new_equation_kind(
    label = "parabolic", scale = "slope at the mean", traits = c("additive_noise", "one_number"),
    fit = function(equation, rows) {
      centers <- colMeans(rows$parents)
      design <- cbind(rows$given, rows$parents, squares(rows$parents, centers))
      is_square <- seq_len(ncol(design)) > ncol(design) - length(centers)
      fit <- regress_linear(design, rows$response)
      slopes <- replace(fit$estimate, is.na(fit$estimate), 0)
      residuals <- rows$response - fit$intercept - drop(design %*% slopes)
      c(lapply(fit[c("estimate", "std.error")], `[`, !is_square),
        fit[c("freedom", "intercept", "sigma")],
        list(parameters = list(centers = centers, bends = slopes[is_square]),
             deviance = length(residuals) * (1 + log(2 * pi * mean(residuals^2))),
             is_unbounded = logical(sum(!is_square)), score = residuals / fit$sigma^2,
             information = rep(1 / fit$sigma^2, length(residuals))))
    },
    terms = function(equation, parents) {
      drop(parents %*% equation$weights +
             squares(parents, equation$parameters$centers) %*% equation$parameters$bends)
    },
    extra_parameters = function(equation) 2 + length(equation$parents),
    read = function(column, name) {
      if (is.vector(column, "numeric") && length(unique(column)) > 10) list(values = matrix(column))
    },
    example = function(parent, baseline) {
      parent + 0.3 * parent^2 + baseline + stats::runif(length(parent), -1, 1)
    }
  )
}

# Names, for each row, any variable that was set by hand. Its equation does not hold in that row.
role_forced <- function() {
  new_role(
    is_in = function(data) !is.null(data$forced), by_row = "forced",
    read = function(X, input, rest) {
      taken <- take_role(X, input$labels$forced, "forced")
      c(rest(taken$X, input), list(forced = taken$labels))
    },
    rows = function(sets, data, observed) {
      forced <- match(data$forced, data$variables, nomatch = 0)
      lapply(sets[[1]]$nodes, function(node) {
        replace(sets[[1]], c("nodes", "rows"), list(node, which(forced != node)))
      })
    },
    finish = function(model, data, settings, prior) with_refitted_equations(model, data),
    arguments = function(models, changed) list(forced = models[[1]]$data$forced),
    describe = function(model) "Each equation leaves out the rows that forced its variable."
  )
}

# Takes the columns' own order.
listed_lingam <- with_fit_options(
  without = c("prior", "backend", "search"),
  function(X, forced, ...) {
    settings <- checked_options()
    estimate("listed", X, settings, list(forced = forced))
  }
)

estimator_listed <- function() {
  new_estimator(
    label = "Listed order", entry = listed_lingam, roles = c("forced", "outcome"),
    fit = function(data, settings, prior) {
      result <- regress_in_order(data$values, seq_along(data$variables), settings)
      linear_model(new_nodes(data$variables), result$groups[[1]], nrow(data$values), settings,
                   flags = NULL, stats = result$stats)
    }
  )
}
