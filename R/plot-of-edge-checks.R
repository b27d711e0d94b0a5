edge_checks_figure <- function(x, ..., most = 3, labels = NULL, main = NULL) {
  check_no_dots()
  most <- check_count(most, "most", most = 6)
  models <- checked_source(x, "x")$models
  labels <- own_labels(models[[1]]$nodes, labels)
  table <- tidy(x)
  if (nrow(table) == 0) {
    return(new_figure("rows", list(new_rows(character(), numeric())), main))
  }
  problems <- sum(table$problem %in% problem_kinds)
  chosen <- utils::head(worst_first(table), if (problems > 0) min(most, problems) else most)
  panels <- lapply(chosen, function(k) {
    edge_panels(table[k, ], models[[table$group[k] %||% 1]], labels)
  })
  new_figure("residuals", do.call(c, panels), main)
}

#' Draw the residuals behind the checks of edges
#'
#' Each edge gets two panels. The first has the residuals of the effect against the cause, with a
#' smooth of their mean and a band of one smoothed absolute deviation each way. Both are flat if the
#' model holds. The second is a normal QQ plot of the residuals of both ends: the further from the
#' line, the better the noise can tell the direction.
#'
#' Values are standardised, with any covariates regressed out. Of imputations, the first is drawn.
#' An edge into a logistic or Cox equation has its response or martingale residuals.
#'
#' @param x,object The result of [check_edges()]. Choose edges by their rows, as in
#'   `plot(checks[2, ])`.
#' @param most The most edges to draw, up to 6. The most doubtful come first, and if any has a
#'   problem, only those that have one are drawn.
#' @inheritParams plot.paralingam
#' @inherit plot.paralingam return
#' @examples
#' set.seed(1)
#' x <- runif(1000, 0, 3)
#' plot(check_edges(paralingam(data.frame(x, y = 3 * x + (1 + x) * runif(1000, -1, 1)))))
#' @export
plot.paralingam_edge_checks <- plot_method(edge_checks_figure)

checked_source <- function(checks, argument) {
  source <- if (inherits(checks, "paralingam_edge_checks")) source_of_checks(checks)
  source %||% fail("argument",
                   paste0("`", argument, "` must be the result of `check_edges()`, with all its ",
                          "columns."), "Choose rows with `checks[rows, ]`.")
}

view_of_edge <- function(model, ends) {
  data <- completed_table(1, data_of(model))
  edges <- edges_of(model)
  view <- if (has_targets(data)) {
    family_view(experiment_design(data, model), edges, ends$to, ends$to) %||%
      fail("too_few_rows", paste0("The equation of ", quoted(model$nodes$name[ends$to]),
                                  " has too few rows to check."))
  } else {
    Find(function(view) ends$to %in% view$nodes,
         edge_views(model, data, edges[edges$to %in% unlist(ends), ]))
  }
  c(view, list(node = ends$to))
}

edge_panels <- function(row, model, labels) {
  ends <- arc_nodes(model$nodes, row)
  view <- view_of_edge(model, ends)
  ends <- lapply(ends, match, view$members %||% seq_len(nrow(model$nodes)))
  residuals <- if (view$has_residuals[ends$to]) {
    view$noise[, ends$to]
  } else {
    observed <- observed_of(model$nodes, completed_table(1, model$data))
    residuals_of(equations_of(model, view$node), observed)[view$rows %||% view$unadjusted$rows]
  }
  causes <- if (has_own_weights(view, ends$to)) view$noise else view$design
  values <- unit_columns(cbind(causes[, ends$from], residuals, view$noise[, ends$from]))
  own <- labels[match(c(row$from, row$to), base_names(model$nodes))]
  names <- ifelse(is.na(own), abridged(c(row$from, row$to), 20), own)
  finding <- if (is.na(row$problem)) "not tested" else sub("none", "no problem found", row$problem)
  scatter <- if (row$reverse_is_simpler) {
    both <- reversible_ends(view, ends$from, ends$to)
    finding <- paste(finding, "in the reverse")
    scatter_panel(both[, 2], residuals_on(both[, 2, drop = FALSE], both[, 1]), rev(names))
  } else {
    scatter_panel(values[, 1], values[, 2], names)
  }
  rlang::set_names(list(scatter, quantile_panel(values[, 3:2], names)),
                   c(paste0(edge_texts(row, names[1], names[2]), ": ", finding),
                     paste("Oriented by", row$oriented_by)))
}

# More points than this only hide each other. The smooths use them all.
most_points <- 3000

evenly_chosen <- function(count) unique(round(seq(1, count, length.out = min(count, most_points))))

# A panel has `points`, the `slope` of a line through the origin, `curves`, and titles of `axes`.
scatter_panel <- function(cause, residuals, names) {
  shown <- order(cause)[evenly_chosen(length(cause))]
  allow_interrupt()
  middle <- stats::lowess(cause, residuals, f = 0.4, iter = 0)
  allow_interrupt()
  spread <- stats::lowess(middle$x, abs(residuals[order(cause)] - middle$y), f = 0.4, iter = 0)$y
  allow_interrupt()
  is_new <- !duplicated(round(middle$x, 2))
  list(points = data.frame(x = cause[shown], y = residuals[shown],
                           colour = grDevices::grey(0.3, min(0.8, 12 / sqrt(length(shown))))),
       curves = data.frame(x = middle$x[is_new], side = rep(-1:1, each = sum(is_new)),
                           y = c((middle$y + outer(spread, -1:1))[is_new, ])),
       slope = 0, axes = c(names[1], paste("Residual of", names[2])))
}

quantile_panel <- function(residuals, names) {
  shown <- evenly_chosen(nrow(residuals))
  list(points = data.frame(x = stats::qnorm(stats::ppoints(nrow(residuals)))[shown],
                           y = c(apply(residuals, 2, sort)[shown, ]),
                           colour = rep(unname(sign_colours), each = length(shown))),
       slope = 1, axes = c("Normal quantile", "Residual"), key = names)
}

draw_residual_panels <- function(panels, main) {
  old <- graphics::par(c("mfrow", "mar", "oma", "mgp", "tcl", "cex"))
  on.exit(graphics::par(old))
  edges <- length(panels) / 2
  graphics::par(mfrow = if (edges > 3) c(ceiling(edges / 2), 4) else c(edges, 2),
                mar = c(2.6, 2.6, 1.6, 0.5), oma = c(0, 0, 2 * !is.null(main), 0),
                mgp = c(1.4, 0.3, 0), tcl = -0.2)
  graphics::par(cex = min(graphics::par("cex"), max(0.58, graphics::par("fin")[1] / 3)))
  check_room("Enlarge it, or lower `most`.")
  Map(draw_residual_panel, panels, names(panels))
  graphics::title(main, outer = TRUE)
}

draw_residual_panel <- function(panel, title) {
  graphics::plot(panel$points$x, panel$points$y, pch = 16, cex = 0.5, col = panel$points$colour,
                 xlab = panel$axes[1], ylab = panel$axes[2])
  graphics::abline(0, panel$slope, col = "grey60")
  for (side in unique(panel$curves$side)) {
    graphics::lines(panel$curves[panel$curves$side == side, c("x", "y")], lty = 1 + abs(side),
                    col = sign_colours[["negative"]], lwd = 2.5 - abs(side))
  }
  if (!is.null(panel$key)) {
    graphics::legend("topleft", panel$key, col = sign_colours, pch = 16, bty = "n", cex = 0.85)
  }
  graphics::title(title, cex.main = fitted_cex(title, 1))
}

mark_letters <- c(curvature = "C", spread = "S", dependence = "D")

mark_key <- "Marks: C curvature, S spread, D other dependence, ? direction not settled"

# For each model, a mark for each of its edges. NULL without `checks`.
edge_marks <- function(checks, fit, models) {
  if (is.null(checks) || isFALSE(checks)) {
    return(NULL)
  }
  if (isTRUE(checks)) checks <- check_edges(fit)
  checked <- checked_source(checks, "checks")$models
  lapply(models, function(model) {
    if (!any(vapply(checked, function(other) identical(other$edges, model$edges), logical(1)))) {
      fail("other_fit", "`checks` are those of another fit.", "Use `checks = TRUE`.")
    }
    table <- tidy(checks)
    if (!is.null(table$group)) table <- table[table$group == model$group, ]
    marks <- paste0(c(mark_letters, "")[match(table$problem, names(mark_letters), 4)],
                    ifelse(table$oriented_by == "nothing", "?", ""))
    ends <- arc_nodes(model$nodes, table)
    edges <- edges_of(model)
    c(marks, "")[match(paste(edges$from, edges$to), paste(ends$from, ends$to), length(marks) + 1)]
  })
}
