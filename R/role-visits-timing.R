# What the verbs do differently with visits. A row of the design is a subject, and has the variables
# and covariates of all visits side by side.

timing_visits <- function() {
  new_timing(
    windows = function(data, nodes) visit_windows(data),
    observed = function(data, windows) observed_windows(data, windows, windows),
    read_times = new_visits,
    by_row = function(values, windows, data, nodes, targets) {
      by_table_row(values, windows, nodes$visit[targets])
    },
    labelled = function(values, data, nodes) {
      long <- by_table_row(values, visit_windows(data), nodes$visit)
      `rownames<-`(long, row_labels(data))[order(row_positions(data)), , drop = FALSE]
    },
    draw_sources = sources_at_visits, as_table = as_long, effect_samples = visit_effect_samples,
    periods = visit_periods, print_order = print_visits
  )
}

# From a column for each of some variables at each visit, to a row for each row of the long table.
by_table_row <- function(wide, windows, visits) {
  long <- matrix(NA_real_, sum(!is.na(windows)), sum(visits == 1))
  for (visit in seq_len(ncol(windows))) {
    is_seen <- !is.na(windows[, visit])
    long[windows[is_seen, visit], ] <- wide[is_seen, visits == visit]
  }
  long
}

new_visits <- function(model, newdata, id, visit) {
  roles <- Map(function(given, source, argument) {
    if (is.null(given) && !source %in% colnames(newdata)) {
      fail("missing_column", "`newdata` needs each row's subject and visit.",
           "Give it the fit's columns, or pass them to `predict()` as `id` and `time`.")
    }
    take_role(newdata, given %||% source, argument)$labels
  }, list(id, visit), time_columns(model), c("id", "time"))
  labels <- model$visits$visit
  c(numbered_visits(roles[[1]], roles[[2]], labels),
    list(visits = labels, lags = model$settings$lags))
}

# By visit and then by subject. Where a subject has no row, what varies with time comes from another
# subject's.
sources_at_visits <- function(data, nodes, count, set) {
  windows <- visit_windows(data)
  observed <- observed_of(nodes, data, windows)
  subjects <- sample.int(nrow(windows), count, replace = TRUE)
  rows <- unlist(lapply(seq_along(data$visits), function(visit) {
    complete <- visit_set(visit, observed, data)$rows
    donors <- complete[sample.int(length(complete), count, replace = TRUE)]
    windows[ifelse(subjects %in% complete, subjects, donors), visit]
  }))
  own <- rep(match(unique(data$subject), data$subject)[subjects], length(data$visits))
  firsts <- match(data$subject, data$subject)
  is_fixed <- vapply(data$given, function(column) {
    !anyNA(column) && identical(unname(column), unname(take_cells(column, firsts)))
  }, logical(1))
  # A function of the visit alone, such as its number, is the same for those who left.
  at_visit <- match(data$time, data$time)
  is_shared <- vapply(data$given, function(column) {
    identical(unname(column), unname(take_cells(column, at_visit)))
  }, logical(1))
  borrowed <- setdiff(names(data$given)[!is_fixed & !is_shared], set)
  if (length(borrowed) > 0) warn_of_stayers(data, windows, borrowed)
  new_frame(Map(function(column, is_own) take_cells(column, if (is_own) own else rows), data$given,
                is_fixed), length(rows))
}

warn_of_stayers <- function(data, windows, columns) {
  p_values <- unlist(lapply(seq_len(ncol(windows) - 1), function(visit) {
    rows <- windows[!is.na(windows[, visit]), visit + 0:1, drop = FALSE]
    values <- cbind(data$values, data$covariates)[rows[, 1], , drop = FALSE]
    stays <- !is.na(rows[, 2])
    if (min(sum(stays), sum(!stays)) >= 5) {
      apply(values, 2, function(x) {
        x <- rank(x, na.last = "keep")
        score <- suppressWarnings(stats::cor(x, stays, "pairwise")) * sqrt(sum(!is.na(x)))
        2 * stats::pnorm(-abs(score))
      })
    }
  }))
  if (any(p_values < 0.01 / length(p_values), na.rm = TRUE)) {
    caution("drop_out",
            paste0("Subjects who drop out differ from those who stay, and are given the later ",
                   name_list(columns), " of those who stay."),
            "The later visits are then not those of the whole cohort.",
            "Fix these covariates with `intervene`, or fit them as variables.", columns = columns)
  }
}

as_long <- function(columns, model) {
  count <- length(columns[[1]])
  labels <- model$visits$visit
  if (is.character(labels)) labels <- ordered(labels, labels)
  names <- column_names(model)
  roles <- ifelse(is.na(time_columns(model)), c("id", "visit"), time_columns(model))
  roles <- utils::tail(make.unique(c(names, roles)), 2)
  c(rlang::set_names(list(rep(seq_len(count), length(labels)), rep(labels, each = count)), roles),
    lapply(split(columns, factor(model$nodes$base_name, names)), unlist, use.names = FALSE))
}

# With the covariates of the sources' visit, and the subjects seen at all the visits that count.
visit_effect_samples <- function(query, data, has_path, sets) {
  nodes <- query$nodes
  observed <- observed_of(nodes, data)
  visits <- list(from = nodes$visit[query$sources], to = nodes$visit[query$targets])
  pairs <- unique(cbind(visits$from[row(has_path)[has_path]], visits$to[col(has_path)[has_path]]))
  lapply(seq_len(nrow(pairs)), function(k) {
    is_wanted <- has_path & outer(visits$from == pairs[k, 1], visits$to == pairs[k, 2])
    also_at <- unique(c(pairs[k, 2], nodes$visit[unlist(sets[rowSums(is_wanted) > 0])]))
    sample <- sample_of(visit_set(pairs[k, 1], observed, data, also_at), observed)
    list(sample = with_aliasing(sample), is_wanted = is_wanted)
  })
}

visit_periods <- function(model) {
  variables <- column_names(model)
  lapply(seq_len(nrow(model$visits)), function(visit) {
    lags <- min(model$settings$lags, visit - 1)
    list(prior = prior_at(model$prior, model$visits$visit[visit], lags),
         nodes = new_nodes(variables, lags),
         numbers = columns_at(visit - 0:lags, length(variables)))
  })
}

print_visits <- function(model) {
  visits <- utils::head(model$visits, 12)
  orders <- split(base_names(model$nodes)[order_of(model)], model$nodes$visit)
  visits$order <- vapply(orders[seq_len(nrow(visits))], toString, character(1))
  visits$visit <- as.character(visits$visit)
  print_rows(visits, max(24, getOption("width") - 30))
  hidden <- nrow(model$visits) - 12
  if (hidden > 0) say("... and ", hidden, " more (`glance()` gives all).")
  say("The first ", ngettext(model$settings$lags, "visit lacks its", "visits lack some of their"),
      " past, which can pass for same-visit edges there.")
}
