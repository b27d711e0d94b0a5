# A variable's *coding* says how it was recorded, and so how it enters equations:
#   measurement      "continuous", "ordered" or "nominal". Two values are ordered
#   knots            of a curve in it: the outer two, and then the inner ones. Unless it is
#                    continuous, its values
#   may_curve        whether a term in it may be other than a line
#   power, shift     its scale: that power of its value plus the shift, with 0 for the log. Until a
#                    fit has chosen, `power` holds all that it may have
#   center, spread   its mean and standard deviation on that scale
#   least, greatest  of its values
#   lower, upper     what is recorded at its limits, or infinite
#   floor, ceiling   where it is censored. A laboratory may record half its limit, or 0
#   step             what it was rounded to, or 0

# Numbers with no more values than this are levels.
most_numeric_levels <- 5

knot_shares <- c(0.025, 0.975, 0.5, 0.25, 0.75)

powers_of_scales <- c(linear = 1, sqrt = 0.5, log = 0)

# `settings` has the `curves`, `scales` and `limits` of `additive_lingam()`.
find_codings <- function(values, data, settings) {
  is_allowed <- function(choice, name) if (is.character(choice)) name %in% choice else choice
  perturbed <- if (has_targets(data)) perturbed_rows(data)
  lapply(seq_along(data$variables), function(k) {
    allow_interrupt()
    name <- data$variables[k]
    runs <- rle(sort(values[, k]))
    runs$lengths <- runs$lengths / imputation_count(data)
    limits <- if (isFALSE(settings$limits)) c(-Inf, Inf) else settings$limits[[name]]
    levels <- data$levels[[name]]
    is_short <- length(runs$values) <= most_numeric_levels && !any(is.finite(limits))
    coding <- if (!is.null(levels) || is_short || length(runs$values) <= 2) {
      levels_coding(runs$values, !is.null(levels) && !is_ordered(levels))
    } else {
      continuous_coding(runs, limits, is_allowed(settings$scales, name),
                        end_heaps(values[, k], runs, perturbed[[k]]))
    }
    coding$may_curve <- length(coding$knots) > 2 && is_allowed(settings$curves, name)
    coding
  })
}

# Whether its least and its greatest value are heaps. That of a knockout's zeros is no limit.
end_heaps <- function(x, runs, perturbed) {
  own <- if (length(perturbed) > 0) rle(sort(x[-perturbed])) else runs
  c(isTRUE(is_heap(own$lengths)), isTRUE(is_heap(rev(own$lengths)))) &
    range(own$values) == range(runs$values)
}

new_coding <- function(measurement, values) {
  list(measurement = measurement, knots = numeric(), may_curve = FALSE, power = 1, shift = 0,
       center = 0, spread = 1, least = values[1], greatest = values[length(values)], lower = -Inf,
       upper = Inf, floor = -Inf, ceiling = Inf, step = 0)
}

levels_coding <- function(values, is_unordered) {
  measurement <- if (is_unordered && length(values) > 2) "nominal" else "ordered"
  replace(new_coding(measurement, values), "knots", list(values))
}

# `runs` has the distinct `values`, and the `lengths` of their runs in one sorted table.
continuous_coding <- function(runs, limits, may_scale, are_heaps) {
  coding <- with_limits(new_coding("continuous", runs$values), runs, limits, are_heaps)
  is_within <- runs$values > coding$floor & runs$values < coding$ceiling
  coding$knots <- curve_knots(runs$values[is_within], runs$lengths[is_within])
  if (may_scale && coding$least >= 0) {
    coding$power <- unname(powers_of_scales)
    # For counts, the log is then `log1p()`.
    if (max(coding$least, coding$floor) == 0) coding$shift <- runs$values[2]
  }
  coding
}

with_limits <- function(coding, runs, given, are_heaps) {
  values <- runs$values
  limits <- given %||% ifelse(are_heaps, c(coding$least, coding$greatest), c(-Inf, Inf))
  is_within <- values > limits[1] & values < limits[2]
  inside <- values[is_within]
  step <- rounding_step(inside, sum(runs$lengths[is_within]))
  ends <- if (is.null(given)) {
    c(censoring_point(limits[1], inside, step), -censoring_point(-limits[2], -rev(inside), step))
  } else {
    # A limit that is on the grid stands for its whole cell.
    limits + c(1, -1) * step / 2 * (abs(range(inside) - limits) > 0.75 * step)
  }
  replace(coding, c("lower", "upper", "floor", "ceiling", "step"), as.list(c(limits, ends, step)))
}

# Whether the first of these counts is far more than the next two would lead one to expect.
is_heap <- function(counts) {
  counts[1] >= max(5, sum(counts) / 50) && counts[1] > 3 * counts[2] * max(1, counts[2] / counts[3])
}

# Just under the values that were measured.
censoring_point <- function(limit, inside, step) {
  gap <- if (step > 0) step / 2 else (inside[4] - inside[1]) / 3
  if (is.finite(limit)) max(inside[1] - gap, (limit + inside[1]) / 2) else limit
}

often_ties <- function(distinct, rows) distinct >= 2 && distinct <= rows / 2

# Of the grid that these distinct `values` lie on, if their `rows` often tie.
rounding_step <- function(values, rows) {
  if (!often_ties(length(values), rows)) {
    return(0)
  }
  gaps <- diff(values)
  steps <- gaps / min(gaps)
  if (max(steps) < 1e6 && all(abs(steps - round(steps)) < 1e-3)) signif(min(gaps), 10) else 0
}

# They are values of the variable, and so lie at the same quantiles on every scale.
curve_knots <- function(values, counts) {
  knots <- values[findInterval(knot_shares * sum(counts) - 1e-6, cumsum(counts)) + 1]
  inner <- unique(knots[-(1:2)])
  inner <- inner[inner > knots[1] & inner < knots[2]]
  if (length(inner) > 0) c(knots[1:2], inner) else numeric()
}

# Where values often tie, each stands for a cell that reaches half way to its neighbours.
cell_borders <- function(coding, x, copies) {
  within <- x[x > coding$floor & x < coding$ceiling]
  values <- if (is_continuous(coding)) unique(within)
  if (!often_ties(length(values), length(within) / copies)) {
    return(numeric())
  }
  values <- sort(values)
  halves <- diff(values) / 2
  least <- if (any(coding$power != 1)) (values[1] - coding$shift) / 2
  c(max(values[1] - halves[1], least), values + c(halves, halves[length(halves)]))
}

with_scale <- function(coding, power, x) {
  coding$power <- power
  if (power == 1) coding$shift <- 0
  units <- scaled_predictors(cbind(on_scale(coding, x)))
  replace(coding, c("center", "spread"), list(units$center, units$scale))
}

is_continuous <- function(coding) identical(coding$measurement, "continuous")

has_limits <- function(coding) any(is.finite(c(coding$floor, coding$ceiling)))

# A line in such a variable is a weight times its value.
is_plain_coding <- function(coding) {
  is.null(coding) || coding$power == 1 && !has_limits(coding) && coding$measurement != "nominal"
}

# A value that its scale cannot take becomes NA. Without a coding, it stays as it is.
on_scale <- function(coding, x) {
  if (is_plain_coding(coding)) {
    return(x)
  }
  x <- pmin(pmax(x, coding$floor), coding$ceiling)
  if (coding$power == 1) {
    return(x)
  }
  x <- replace(x + coding$shift, which(x + coding$shift <= 0), NA)
  if (coding$power == 0) log(x) else x^coding$power
}

# A root has no negative values, so those are reflected.
from_scale <- function(coding, z) {
  if (coding$power == 1) {
    return(z)
  }
  pmax((if (coding$power == 0) exp(z) else abs(z)^(1 / coding$power)) - coding$shift, 0)
}

log_jacobian <- function(coding, x) {
  if (coding$power == 1) 0 else
    (coding$power - 1) * log(x + coding$shift) + if (coding$power == 0) 0 else log(coding$power)
}

# As it would have been recorded: rounded, and at a limit if it is beyond one.
recorded_values <- function(coding, x) {
  is_low <- x <= coding$floor
  is_high <- x >= coding$ceiling
  if (coding$step > 0) {
    origin <- c(coding$knots, coding$least)[1]
    x <- origin + round((x - origin) / coding$step) * coding$step
    if (coding$power != 1) x[x < 0 | x + coding$shift < coding$step / 100] <- coding$least
  }
  replace(replace(x, is_low, coding$lower), is_high, coding$upper)
}
