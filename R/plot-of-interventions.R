interventions_figure <- function(x, ..., type = c("auto", "forest", "dose", "risk", "time"),
                                 labels = NULL, main = NULL) {
  check_no_dots()
  type <- match_option(type, "type", c("auto", "forest", "dose", "risk", "time"))
  query <- query_of_interventions(x, if (type == "risk") c("mean", "reference"))
  table <- with_interval_columns(x)
  table$to <- as.character(table$to)
  if (nrow(table) == 0) {
    return(forest_figure(table, main = main))
  }
  view <- interventions_view(table, query, relabeller(labels), main)
  check_one_scale(table, view$is_ratio)
  is_percent <- view$measures[table$to] != "mean" & !view$is_ratio
  table[interval_columns] <- table[interval_columns] * ifelse(is_percent, 100, 1)
  make <- switch(if (type == "auto") inferred_type(table, view) else type,
                 forest = interventions_forest, dose = dose_figure, risk = risk_figure,
                 time = time_figure)
  make(table, view)
}

# The `query`, with the `keys` that labels and notes must give, and the `horizon` that titles do.
interventions_view <- function(table, query, named, main) {
  times <- unique(stats::na.omit(table[["time"]]))
  # Total effects need no name unless their parts are there too.
  said <- c(if (all(table[["effect"]] == "total")) "effect", if (length(times) == 1) "time")
  query$versus <- named("reference", query$versus %||% NA)
  c(query, list(named = named, main = main, is_ratio = identical(query$scale, "ratio"),
                keys = setdiff(intersect(intervention_keys(query), names(table)), said),
                horizon = if (length(times) == 1) horizon_text(times, named("time")) else ""))
}

# After `rbind()`, the attribute speaks only for the first table.
check_one_scale <- function(table, is_ratio) {
  agrees <- function(compare) {
    abs(compare(table[["mean"]], table[["reference"]]) / table$estimate - 1) < 1e-6
  }
  is_other <- if (is_ratio) agrees(`-`) & !agrees(`/`) else agrees(`/`) & !agrees(`-`)
  if (any(is_other, na.rm = TRUE)) {
    fail("argument", "The table of effects holds both differences and ratios.",
         "Plot each by itself.")
  }
}

#' @rdname plot.paralingam_effects
#' @export
plot.paralingam_interventions <- function(x, ...,
                                          type = c("auto", "forest", "dose", "risk", "time"),
                                          labels = NULL, main = NULL) {
  if (!all(c("to", "estimate") %in% names(x))) {
    return(NextMethod())
  }
  draw_figure(interventions_figure(x, ..., type = type, labels = labels, main = main))
  invisible(x)
}

# How many numbers each of these columns has.
number_counts <- function(table, keys) {
  vapply(keys, function(key) {
    if (is.numeric(table[[key]])) sum(is.finite(unique(table[[key]]))) else 0L
  }, integer(1))
}

inferred_type <- function(table, view) {
  doses <- max(0, number_counts(table, view$settings))
  has_risks <- all(c("time", "mean", "reference") %in% names(table)) && !anyNA(table$time)
  times <- if (has_risks) number_counts(table, "time") else 0
  if (doses >= 3 && doses > times) "dose" else if (times >= 2) "risk" else "forest"
}

# As in "Difference in risk of death by 5 years (percentage points)", for each row. The `extra` goes
# into the brackets.
effect_titles <- function(table, view, extra = "", targets = view$named(table$to)) {
  measures <- unname(view$measures[table$to])
  titles <- if (view$is_ratio) {
    c(mean = "Ratio of means of", probability = "Ratio of probabilities of",
      risk = "Risk ratio for")
  } else {
    c(mean = "Difference in mean", probability = "Difference in probability of",
      risk = "Difference in risk of")
  }
  units <- ifelse(measures == "mean" | view$is_ratio, extra,
                  paste0("percentage points", if (nzchar(extra)) ", ", extra))
  paste0(with_targets(titles[measures], targets), ifelse(measures == "risk", view$horizon, ""),
         ifelse(nzchar(units), paste0(" (", units, ")"), ""))
}

# A label such as "Years" is the time's unit.
horizon_text <- function(time, label) {
  time <- number_texts(time)
  if (!grepl("^[[:alpha:]]+s$", label)) {
    return(paste(" by time", time))
  }
  paste(" by", time, tolower(if (time == "1") sub("s$", "", label) else label))
}

part_colours <- c(total = "#000000", direct = "#0072B2", indirect = "#D55E00")

interventions_forest <- function(table, view) {
  keys <- varying(table, view$keys)
  if (length(keys) == 0) keys <- view$settings
  labels <- key_texts(table, keys, view$named)
  is_apart <- length(unique(table$to)) <= most_forest_panels
  if (!is_apart) labels <- paste0(view$named(table$to), ": ", labels)
  titles <- effect_titles(table, view, interval_text(table, view$level, "", ""),
                          if (is_apart) view$named(table$to))
  notes <- context_notes(table, setdiff(view$keys, keys), view)
  rows <- c(table[interval_columns], list(
    label = ifelse(nzchar(labels), labels, key_texts(table, view$settings, view$named)),
    colour = if ("effect" %in% keys) unname(part_colours[as.character(table$effect)])
  ))
  forest_figure(plain_frame(rows), titles, view$is_ratio, view$main, notes)
}

# What the rows share, and what they are compared with.
context_notes <- function(table, keys, view) {
  c(constants_note(table, keys, view$named),
    if (!is.na(view$versus)) paste("Reference:", view$versus))
}

dose_figure <- function(table, view) {
  counts <- number_counts(table, view$settings)
  if (max(0, counts) < 2) {
    fail("argument", "`type = \"dose\"` needs several numbers for one variable.",
         "Give them in `set`, as in `list(dose = 1:5)`, or use `type = \"forest\"`.")
  }
  dose <- view$settings[which.max(counts)]
  effect_lines(table, view, dose, view$named(dose))
}

timed_rows <- function(table, type) {
  if (number_counts(table, "time") < 2) {
    fail("argument", paste0("`type = \"", type, "\"` needs risks at several times."),
         "Give them in `times`, for a survival outcome, or use `type = \"forest\"`.")
  }
  table[!is.na(table$time), ]
}

time_figure <- function(table, view) {
  effect_lines(timed_rows(table, "time"), view, "time", view$named("time", "Time"))
}

# The effect against the column `along`. One other column can tell lines apart, and the rest make
# panels.
effect_lines <- function(table, view, along, title) {
  keys <- setdiff(view$keys, along)
  changing <- varying(table, keys)
  is_few <- lengths(lapply(table[changing], unique)) <= length(level_colours)
  preferred <- c("effect", view$by, "group", "level", view$settings, "time")
  by_line <- utils::head(intersect(preferred, changing[is_few]), 1)
  labels <- key_texts(table, by_line, view$named)
  labels[!nzchar(labels)] <- view$named(table$to)[!nzchar(labels)]
  if (length(by_line) == 0) labels[] <- ""
  series <- series_styles(unique(labels))
  if (identical(by_line, "effect")) {
    series$colour <- unname(part_colours[as.character(table$effect[!duplicated(labels)])])
  }
  lines <- data.frame(x = table[[along]], y = table$estimate, low = table$conf.low,
                      high = table$conf.high, series = match(labels, series$label))
  panels <- line_panels(lines, table$to, key_texts(table, setdiff(changing, by_line), view$named),
                        title, effect_titles(table, view), as.double(view$is_ratio))
  bands <- interval_text(table, view$level, "Bands: pointwise ", "")
  lines_figure(panels, series, view$main,
               one_note(c(context_notes(table, keys, view), bands[nzchar(bands)])), view$is_ratio)
}

# Line types tell them apart in grey too.
series_styles <- function(labels) {
  count <- length(labels)
  is_few <- count <= length(level_colours)
  data.frame(
    label = labels,
    colour = if (is_few) unname(level_colours)[seq_len(count)] else
      grDevices::hcl.colors(count + 1, "viridis")[seq_len(count)],
    lty = if (is_few) c("solid", "42", "12", "4212", "73", "2262")[seq_len(count)] else "solid"
  )
}

most_line_panels <- 16

line_panels <- function(lines, targets, titles, x_title, y_titles, mark = NULL) {
  panel <- row_numbers(match(targets, targets), match(titles, titles))
  rows <- split(seq_along(panel), factor(panel, unique(panel)))
  if (length(rows) > most_line_panels) {
    fail("too_many_panels",
         paste0("That is ", counted(length(rows), "panel"), ", and the limit is ", most_line_panels,
                "."), "Choose some of the rows with `subset()`.")
  }
  if (anyDuplicated(data.frame(panel, lines[c("x", "series")]))) {
    fail("argument", "Some rows of the table of effects differ only in their numbers.",
         "Keep the columns that tell them apart, or use `type = \"forest\"`.")
  }
  panels <- lapply(unname(rows), function(own) {
    list(lines = lines[own, ], axes = c(x_title, y_titles[own[1]]), mark = mark)
  })
  if (any(nzchar(titles))) names(panels) <- titles[!duplicated(panel)]
  panels
}

risk_figure <- function(table, view) {
  table <- timed_rows(table, "risk")
  # The parts of an effect are no further curves of risk.
  if (any(table[["effect"]] == "total")) {
    table <- table[table$effect == "total", ]
    view$keys <- setdiff(view$keys, "effect")
  }
  keys <- setdiff(view$keys, c("time", view$settings))
  settings <- key_texts(table, view$settings, view$named)
  titles <- key_texts(table, varying(table, keys), view$named)
  reference <- if (is.na(view$versus)) "reference" else view$versus
  series <- rbind(series_styles(unique(settings)),
                  data.frame(label = reference, colour = "grey35", lty = "22"))
  once <- reference_rows(table, paste(table$to, titles, table$time, sep = "\r"))
  rows <- c(seq_len(nrow(table)), once)
  lines <- data.frame(x = table$time[rows], y = 100 * c(table$mean, table$reference[once]),
                      low = NA_real_, high = NA_real_,
                      series = c(match(settings, unique(settings)),
                                 rep(nrow(series), length(once))))
  panels <- line_panels(lines, table$to[rows], titles[rows], view$named("time", "Time"),
                        paste0("Risk of ", view$named(table$to[rows]), " (%)"))
  lines_figure(lapply(panels, from_no_risk), series, view$main,
               constants_note(table, keys, view$named), floor = 0)
}

# Every setting repeats the reference of its cell.
reference_rows <- function(table, cells) {
  if (any(abs(table$reference - table$reference[match(cells, cells)]) > 1e-3, na.rm = TRUE)) {
    fail("argument", "The rows of the table of effects have different references.",
         "Plot those of one `versus` and one kind of `effect`, or use `type = \"time\"`.")
  }
  which(!duplicated(cells))
}

# Risks start from 0, unless the first time is too late for a line from there to be a fair guess.
from_no_risk <- function(panel) {
  times <- sort(unique(panel$lines$x))
  if (times[1] > 0 && times[1] <= 1.001 * max(0, diff(times))) {
    starts <- panel$lines[!duplicated(panel$lines$series), ]
    panel$lines <- rbind(replace(starts, c("x", "y"), 0), panel$lines)
  }
  panel
}
