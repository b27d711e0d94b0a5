effects_figure <- function(x, ..., type = "forest", most = 30, labels = NULL, main = NULL) {
  check_no_dots()
  match_option(if (identical(type, "auto")) "forest" else type, "type", "forest")
  check_effect_columns(x, c("from", "to", "estimate"))
  named <- relabeller(labels)
  chosen <- forest_choice(with_interval_columns(x), check_count(most, "most"))
  table <- chosen$table
  scales <- as.character(table[["scale"]] %||% rep("linear", nrow(table)))
  ratios <- ratio_names(scales)
  is_ratio <- !is.na(ratios)
  is_pathless <- is_pathless(table)
  table[is_ratio, interval_columns] <- exp(table[is_ratio, interval_columns])
  is_apart <- length(unique(table$to)) <= most_forest_panels
  changes <- ifelse(scales == "linear", "Change in", paste("Change in", scales))
  titles <- with_targets(ifelse(is_ratio, paste(capitalised(ratios), "for"), changes),
                         if (is_apart) named(table$to))
  rows <- named(table$from)
  if (!is_apart) rows <- paste(rows, "->", named(table$to))
  details <- key_texts(table, varying(table, c("lag", "visit", "group")), named)
  table$label <- paste0(rows, ifelse(nzchar(details), paste0(" (", details, ")"), ""))
  table$text <- ifelse(is_pathless, "no path", NA)
  titles <- paste0(titles, " per unit", interval_text(table, attr(x, "paralingam_query")$level))
  forest_figure(table, titles, is_ratio, main,
                c(constants_note(table, c("lag", "visit", "group"), named), chosen$note))
}

most_forest_panels <- 4

# Without `targets`, the titles lose the word that leads to them.
with_targets <- function(titles, targets) {
  if (is.null(targets)) sub(" (in|of|for)$", "", titles) else paste(titles, targets)
}

interval_columns <- c("estimate", "conf.low", "conf.high")

with_interval_columns <- function(effects) {
  table <- list2DF(c(effects))
  for (name in interval_columns) {
    table[[name]] <- as.double(table[[name]] %||% (NA * table$estimate))
  }
  table
}

is_pathless <- function(table) {
  table$estimate %in% 0 & is.na(table$conf.low) & (table[["path_probability"]] %||% 0) %in% 0
}

# Of too many rows, those stay that lie furthest from 0 for their intervals.
forest_choice <- function(table, most) {
  if (nrow(table) <= min(most, 12)) {
    return(list(table = table))
  }
  is_empty <- is_pathless(table)
  if (all(is_empty)) is_empty[] <- FALSE
  clarity <- abs(table$estimate) / (table$conf.high - table$conf.low)
  kept <- utils::head(setdiff(order(-clarity, -abs(table$estimate)), which(is_empty)), most)
  hidden <- sum(!is_empty) - length(kept)
  parts <- c(if (any(is_empty)) paste(counted(sum(is_empty), "pair"), "without a path"),
             if (hidden > 0) paste(counted(hidden, "less clear effect"), "(raise `most`)"))
  list(table = table[sort(kept), ],
       note = if (length(parts) > 0) paste("Not shown:", listed(parts)))
}

# What the exponentials of weights on these `scales` are, where papers report those.
ratio_names <- function(scales) {
  kinds <- Filter(function(kind) startsWith(kind$scale, "log "), declared("equation"))
  field <- function(name) unname(vapply(kinds, `[[`, character(1), name))
  field("ratio")[match(scales, field("scale"))]
}

# A panel for each of the `titles`. The `table` has each row's `label`, and may have its `colour`
# and a `text` to write in place of its numbers.
forest_figure <- function(table, titles, is_ratio, main, notes) {
  if (nrow(table) == 0) {
    return(new_figure("rows", list(new_rows(character(), numeric())), main))
  }
  is_ratio <- rep_len(is_ratio, nrow(table))
  panels <- lapply(split(seq_len(nrow(table)), factor(titles, unique(titles))), function(own) {
    rows <- table[own, ]
    is_log <- is_ratio[own[1]]
    texts <- estimate_texts(rows, least = 2 * is_log)
    if (!is.null(rows[["text"]])) texts <- ifelse(is.na(rows$text), texts, rows$text)
    new_rows(rows$label, rows$estimate, rows$conf.low, rows$conf.high, titles[own[1]],
             rows[["colour"]] %||% sign_colours[["positive"]], mark = as.double(is_log),
             notes = texts, is_log = is_log)
  })
  stacked_figure(panels, main, one_note(notes))
}

one_note <- function(notes) if (length(notes) > 0) paste(notes, collapse = ". ")

# As in "1.52 (1.21 to 1.90)". A typical row has two digits of its interval's width, and a row with
# a far narrower one has more decimals.
estimate_texts <- function(rows, least = 0) {
  has_interval <- !is.na(rows$conf.low) & !is.na(rows$conf.high)
  sizes <- ifelse(has_interval, rows$conf.high - rows$conf.low, abs(rows$estimate) / 10)
  sizes <- ifelse(is.finite(sizes) & sizes > 1e-9 * abs(rows$estimate), sizes, NA)
  needed <- 1 - floor(log10(sizes))
  usual <- if (all(is.na(needed))) 2 else ceiling(stats::median(needed, na.rm = TRUE))
  decimals <- pmax(needed - 1, usual, least, na.rm = TRUE)
  texts <- lapply(rows[interval_columns], function(values) {
    as.character(Map(function(value, decimals) {
      is_extreme <- decimals > 6 || isTRUE(abs(value) >= 1e6)
      if (is_extreme) format(value, digits = 3, scientific = TRUE) else
        format(round(value, decimals), nsmall = decimals, scientific = FALSE, digits = 15)
    }, values, decimals))
  })
  intervals <- ifelse(has_interval, paste0(" (", texts$conf.low, " to ", texts$conf.high, ")"), "")
  ifelse(is.na(rows$estimate), "not estimated", paste0(texts$estimate, intervals))
}

interval_text <- function(table, level, before = " (", after = ")") {
  if (all(is.na(table$conf.low))) "" else
    paste0(before, if (!is.null(level)) paste0(100 * level, "% "), "CI", after)
}

capitalised <- function(text) paste0(toupper(substr(text, 1, 1)), substring(text, 2))

# A function from names to what is written for them.
relabeller <- function(labels) {
  if (is.list(labels) && all(lengths(labels) == 1)) labels <- unlist(labels)
  if (!is.null(labels) && (!is.atomic(labels) || is.null(names(labels)))) {
    fail_argument("labels", "named by variable", labels)
  }
  function(names, otherwise = abridged(names, 40)) {
    names <- as.character(names)
    own <- as.character(labels)[match(names, names(labels))]
    ifelse(is.na(own), otherwise, own)
  }
}

varying <- function(table, keys) {
  Filter(function(key) length(unique(table[[key]])) > 1, intersect(keys, names(table)))
}

# For each row, its values of the columns `keys`, as in "dose = 2, sex: f, direct".
key_texts <- function(table, keys, named) {
  texts <- lapply(keys, function(key) {
    values <- table[[key]]
    text <- if (is.numeric(values)) number_texts(values) else named(values)
    is_bare <- key %in% c("effect", "group", "level") && !is.numeric(values)
    link <- if (key %in% c("lag", "visit")) " " else if (is.numeric(values)) " = " else ": "
    prefix <- if (is_bare) "" else paste0(named(key), link)
    replace(paste0(prefix, text, recycle0 = TRUE), is.na(values),
            if (key %in% optional_keys) NA else paste0(prefix, "NA"))
  })
  vapply(seq_len(nrow(table)), function(row) {
    paste(stats::na.omit(vapply(texts, `[`, character(1), row)), collapse = ", ")
  }, character(1))
}

# In these, NA says that the column does not apply to a row.
optional_keys <- c("time", "level", "lag", "visit")

# With as few digits as tell them apart, and at least four.
number_texts <- function(values) {
  distinct <- unique(values)
  for (digits in 4:15) {
    texts <- vapply(distinct, format, character(1), digits = digits, scientific = 3)
    if (!anyDuplicated(texts)) break
  }
  texts[match(values, distinct)]
}

# What all the rows share, and so no label says.
constants_note <- function(table, keys, named) {
  keys <- setdiff(intersect(keys, names(table)), varying(table, keys))
  text <- key_texts(utils::head(table, 1), keys, named)
  text[nzchar(text)]
}

#' Draw effects
#'
#' Draws the result of [total_effects()] or [intervention_effects()], or any of its rows. For
#' intervals that include doubt about the graph, take the effects from a bootstrap.
#'
#' | `type` | what it shows | `"auto"` chooses it for |
#' | --- | --- | --- |
#' | `"forest"` | A row for each effect, with its interval and its numbers | Anything else |
#' | `"dose"` | The effect against the value that was set, with its band | Three or more values |
#' | `"risk"` | The risk against time, for each setting and the reference | Several times |
#' | `"time"` | The effect on the risk against time, with its band | |
#'
#' With several values and several times, `"auto"` takes whichever are more. Total effects have only
#' the forest plot. Risk curves have no bands, since the intervals are those of the effect.
#'
#' Ratios are on a log axis, with a line at 1, and log odds and log hazards are shown as ratios.
#' Risks and probabilities are in percent, and their differences in percentage points. Each target
#' has a panel. Subgroups, levels and direct and indirect parts become rows of a forest plot, or
#' else lines and further panels.
#'
#' @param x,object The result of [total_effects()] or [intervention_effects()].
#' @param ... Must be empty.
#' @param type What to draw.
#' @param most The most total effects to show: those that differ most clearly from 0. Of over 12
#'   rows, pairs without a path are left out too. A note counts both.
#' @param labels What to write for variables, subgroups, levels, `time` and the `reference`, as in
#'   `c(bili = "Bilirubin (mg/dl)", time = "Years", reference = "usual care")`.
#' @param main A title.
#' @return `plot()` returns `x`, invisibly, and `autoplot()` a ggplot.
#' @examples
#' set.seed(1)
#' X <- data.frame(salt = runif(400, 0, 3))
#' X$pressure <- X$salt + rexp(400)
#' X$stroke <- rlogis(400) < X$pressure - 3
#' boot <- bootstrap_lingam(paralingam(X, outcome = "stroke"), 30)
#'
#' plot(total_effects(boot, c("salt", "pressure"), "stroke"))
#' doses <- intervention_effects(boot, list(salt = 1:5 / 2), "stroke")
#' plot(doses, labels = c(salt = "Salt (g/day)"))
#' plot(doses, type = "forest")
#' @export
plot.paralingam_effects <- function(x, ..., type = "forest", most = 30, labels = NULL,
                                    main = NULL) {
  # A few columns of the table give a scatter plot, as those of any data frame do.
  if (!all(c("from", "to", "estimate") %in% names(x))) {
    return(NextMethod())
  }
  draw_figure(effects_figure(x, ..., type = type, most = most, labels = labels, main = main))
  invisible(x)
}
