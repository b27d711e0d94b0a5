# An axis has `ticks` with their `labels`, and `limits`. If it `is_log`, as for ratios, equal
# factors lie equally far apart.

# It covers the finite `values`. A log axis gives way to a plain one if any is not positive.
new_axis <- function(values, is_log = FALSE, count = 5) {
  values <- values[is.finite(values)]
  if (length(values) == 0) values <- as.double(is_log)
  is_log <- is_log && all(values > 0)
  ends <- range(values)
  if (diff(ends) <= 1e-10 * max(abs(ends))) {
    ends <- if (is_log) ends * c(0.5, 2) else ends + c(-1, 1) * max(abs(ends[1]) / 2, ends[1] == 0)
  }
  ticks <- if (is_log) ratio_ticks(ends, count) else pretty(ends, count)
  ends <- range(ends, ticks)
  limits <- if (is_log) exp(grDevices::extendrange(log(ends), f = 0.02)) else
    grDevices::extendrange(ends, f = 0.02)
  labels <- if (is_log) vapply(ticks, format, "", scientific = 3) else
    format(ticks, trim = TRUE, scientific = 3)
  list(ticks = ticks, labels = labels, limits = limits, is_log = is_log)
}

# Round numbers around `ends`, among which is 1 if that lies between them.
ratio_ticks <- function(ends, count) {
  if (ends[2] / ends[1] < 3) {
    ticks <- pretty(ends, count)
    return(ticks[ticks > 0])
  }
  powers <- log10(ends)
  decades <- floor(powers[1]):ceiling(powers[2])
  every <- ceiling(diff(powers) / count)
  ticks <- if (diff(powers) > 2.5) 10^decades[decades %% every == 0] else
    c(outer(if (diff(powers) < 1) c(1, 1.5, 2, 3, 5, 7) else c(1, 2, 5), 10^decades))
  ticks[ticks >= max(ticks[ticks <= ends[1]], 0) & ticks <= min(ticks[ticks >= ends[2]], Inf)]
}

# Where `values` lie when the axis runs between `ends`. What is infinite lies at an end.
place_on <- function(axis, values, ends = 0:1) {
  scaled <- if (axis$is_log) log else identity
  limits <- scaled(axis$limits)
  ends[1] + diff(ends) * (scaled(within_axis(axis, values)) - limits[1]) / diff(limits)
}

within_axis <- function(axis, values) pmin(pmax(values, axis$limits[1]), axis$limits[2])

# Which labels, of these `widths` and at these rising places, can be written without touching.
spaced_ticks <- function(at, widths, first = 1) {
  shown <- first
  for (k in order(abs(seq_along(at) - first))[-1]) {
    if (all(abs(at[k] - at[shown]) > (widths[k] + widths[shown]) / 2)) shown <- c(shown, k)
  }
  sort(shown)
}

# Along the bottom of a canvas in inches, from `ends[1]` to `ends[2]` at the height `bottom`.
draw_bottom_axis <- function(axis, ends, bottom, title, cex, mark = NULL) {
  width <- graphics::par("pin")[1]
  at <- place_on(axis, axis$ticks, ends)
  shown <- spaced_ticks(at, text_width(paste0(axis$labels, " "), cex),
                        c(which(axis$ticks %in% mark), 1)[1])
  graphics::text(at[shown], bottom - line_height(0.55), axis$labels[shown], cex = cex, xpd = NA)
  title_cex <- whole_points(min(1.15 * cex, width / text_width(title)))
  half <- text_width(title, title_cex) / 2
  graphics::text(max(half, min(mean(ends), width - half)), bottom - line_height(1.54), title,
                 cex = title_cex, xpd = NA)
}

axis_cex <- function() whole_points(min(0.75, max(0.58, graphics::par("pin")[1] / 6)))
