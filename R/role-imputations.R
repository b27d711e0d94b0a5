# Multiple imputations. Their data set stacks the completed tables, and has each row's `imputation`,
# each variable's `imputed_shares`, and the share of rows with an `imputed_outcome`.

role_imputation <- function() {
  new_role(
    is_in = function(data) !is.null(data$imputation),
    is_given = function(X, options) is_imputed(X), refuse = refuse_imputations,
    read = function(X, input, rest) {
      imputed <- imputations_of(X)
      input$labels <- lapply(input$labels, repeated_labels, imputed)
      as_imputed(rest(imputed$stacked, replace(input, "copies", imputed$count)), imputed)
    },
    by_row = "imputation", kept = c("imputation", "imputed_shares", "imputed_outcome"),
    carried = c("imputation", "imputed_shares", "imputed_outcome"), finish = with_pooled_weights,
    describe = function(model) paste0("Pooled over ", model$imputations, " imputations."), rank = 5
  )
}

refuse_imputations <- function(estimator) {
  advice <- "Pass the table itself, with `na_action = \"omit\"`."
  if (takes_times(estimator)) {
    fail("imputations", "A series cannot come from multiple imputations.",
         "Rows that were imputed one by one have lost part of their lagged effects.", advice)
  }
  fail("imputations", paste(estimator$label, "does not take multiple imputations."), advice)
}

# These number the imputation and the row in the long tables of mice, SAS, SPSS and Stata.
imputation_columns <- c(".imp", "_Imputation_", "X_Imputation_", "Imputation_", "_mi_m", "X_mi_m")
imputed_row_columns <- c(".id", "_mi_id", "X_mi_id", "_mi_miss", "X_mi_miss")

is_imputed <- function(X) {
  inherits(X, c("mids", "mild")) ||
    any(names(X) %in% imputation_columns) && is.data.frame(X) &&
      length(unique(imputation_numbers(X))) > 1
}

imputation_numbers <- function(X) plain_column(X[[intersect(names(X), imputation_columns)[1]]])

# The completed tables, `stacked`, with their `count`, the `row_names` of one, and `where` its
# cells were imputed. From a long table, also the `rows` of it that were stacked.
imputations_of <- function(X) {
  imputed <- if (inherits(X, "mids")) {
    need_package("mice", "Reading imputations")
    list(stacked = do.call(rbind, unname(mice::complete(X, "all"))), count = X$m,
         row_names = rownames(X$data), where = X$where)
  } else if (is.data.frame(X)) {
    long_imputations(as.data.frame(X))
  } else {
    long_imputations(do.call(rbind, unname(Map(cbind, X, .imp = as.integer(names(X))))))
  }
  if (imputed$count < 2) {
    fail("imputations", "One imputation cannot show the doubt that missing values leave.",
         "Use `m = 5` or more in `mice::mice()`.")
  }
  rownames(imputed$stacked) <- NULL
  imputed
}

# The number 0 marks the table before imputation.
long_imputations <- function(X) {
  numbers <- imputation_numbers(X)
  id <- intersect(imputed_row_columns[1:3], names(X))
  ids <- if (length(id) > 0) X[[id[1]]] else position_within(numbers)
  rows <- which(!numbers %in% 0)
  rows <- rows[order(numbers[rows], match(ids, ids)[rows])]
  tables <- split(ids[rows], numbers[rows], drop = TRUE)
  if (anyNA(numbers) || length(unique(tables)) > 1) {
    fail("imputations", "`X` holds stacked imputations, but they do not all have the same rows.",
         "Choose the rows before imputing, or the same ones in each imputation.")
  }
  stacked <- X[rows, !names(X) %in% c(imputation_columns, imputed_row_columns), drop = FALSE]
  size <- length(tables[[1]])
  where <- vapply(stacked, function(column) {
    cells <- matrix(as.vector(unclass(column)), size * length(tables))
    differs <- rowSums(cells != cells[rep(seq_len(size), length(tables)), , drop = FALSE], TRUE)
    rowSums(matrix(differs, size)) > 0
  }, logical(size))
  list(stacked = stacked, count = length(tables), row_names = as.character(tables[[1]]),
       where = rbind(where), rows = rows, long_rows = nrow(X))
}

# For an argument that is a column's name, or has a value for each row of one table or of all.
repeated_labels <- function(labels, imputed) {
  if (rlang::is_string(labels) && any(imputed$where[, colnames(imputed$where) == labels])) {
    fail("missing_values", paste0(columns_that(labels), " imputed, so a row's group is not fixed."),
         "Drop the rows without a group before imputing.", columns = labels)
  }
  if (is.atomic(labels) && length(labels) == nrow(imputed$where)) {
    return(rep(labels, imputed$count))
  }
  if (identical(length(labels), imputed$long_rows)) labels[imputed$rows] else labels
}

as_imputed <- function(data, imputed) {
  rows <- nrow(imputed$where)
  data$imputation <- (row_positions(data) - 1L) %/% rows + 1L
  data$position <- (row_positions(data) - 1L) %% rows + 1L
  data$row_names <- imputed$row_names[data$position]
  data$table_rows <- rows
  shares <- colMeans(imputed$where)
  data$imputed_shares <- shares[names(shares) %in% data$variables]
  is_source <- names(shares) %in% data$formulas$outcome$sources
  if (any(shares[is_source] > 0)) {
    data$imputed_outcome <- mean(rowSums(imputed$where[, is_source, drop = FALSE]) > 0)
  }
  data
}

imputation_count <- function(data) max(1L, data$imputation)

# The rows of one completed table.
table_size <- function(data) nrow(data$values) %/% imputation_count(data)

tables_of <- function(data) {
  if (is.null(data$imputation)) {
    return(list(data))
  }
  lapply(seq_len(imputation_count(data)), completed_table, data)
}

completed_table <- function(number, data) {
  if (is.null(data$imputation)) {
    return(data)
  }
  table <- take_rows(data, which(data$imputation == number))
  table$imputation <- NULL
  table
}

# Imputed cells repeat the chance correlations of the observed ones, and so pass for evidence.
imputed_penalty <- function(penalty, data) {
  if (is.null(data$imputation)) penalty else penalty / max(1 - mean(data$imputed_shares), 0.1)^2
}

# Where a `share` of the evidence is imputed, the mean over the tables of a false edge's gain is
# about (chi-squared + share) / (1 - share).
imputed_price <- function(price, share) (price + share) / pmax(1 - share, 0.1)

# The penalty allows for the average share of imputed cells. This drops the edges that do not pay
# the price of their own ends' shares, where those are clearly greater.
without_imputed_edges <- function(model, data, settings, prior) {
  shares <- unname(data$imputed_shares[model$nodes$name])
  edges <- model$edges
  price <- log(table_size(data))
  prices <- settings$penalty / imputed_penalty(1, data) *
    imputed_price(price, 1 - (1 - shares[edges$from]) * (1 - shares[edges$to]))
  is_required <- arc_text(model$nodes$name[edges$from], model$nodes$name[edges$to]) %in%
    arc_text(prior$whitelist$from, prior$whitelist$to)
  is_dear <- (prices > 1.3 * settings$penalty * price) %in% TRUE & !is_required &
    !model$nodes$determined[edges$to]
  if (!any(is_dear) || identical(settings$edges, "ols")) {
    return(model)
  }
  tables <- lapply(tables_of(data), samples_of, nodes = model$nodes)
  kept <- lapply(split(seq_along(edges$to), edges$to), stepwise, function(incoming) {
    node <- edges$to[incoming[1]]
    if (any(is_dear[incoming])) {
      gains <- mean_squares(lapply(tables, function(samples) {
        regress_node(model$nodes, node, edges$from[incoming], set_with(node, samples))
      }), length(incoming))
      paid <- replace(gains / prices[incoming], !is_dear[incoming], Inf)
      if (min(paid) < 1) incoming[-which.min(paid)]
    }
  })
  model$edges <- plain_frame(lapply(edges, `[`, sort(unlist(kept, use.names = FALSE))))
  model$nodes <- with_terms(model$nodes, model$edges)
  model
}

mean_of <- function(fits, field) Reduce(`+`, lapply(fits, `[[`, field)) / length(fits)

# Rubin's rules. Each of `fits` has an `estimate`, its `std.error` and its `freedom`.
pooled <- function(fits) {
  result <- fits[[1]]
  if (length(fits) == 1) {
    return(result)
  }
  need_package("mice", "Pooling imputations")
  across <- function(field) {
    matrix(unlist(lapply(fits, function(fit) rep_len(fit[[field]], length(fit$estimate)))),
           ncol = length(fits))
  }
  estimates <- across("estimate")
  errors <- across("std.error")
  freedom <- across("freedom")[, 1]
  result$estimate[] <- rowMeans(estimates)
  result$std.error[] <- rowMeans(errors)
  result$freedom <- replace(result$estimate, TRUE, freedom)
  for (k in which(result$std.error > 0)) {
    unit <- result$std.error[k]
    rubin <- mice::pool.scalar(estimates[k, ] / unit, (errors[k, ] / unit)^2, freedom[k] + 1)
    result$std.error[k] <- unit * sqrt(rubin$t)
    result$freedom[k] <- if (is.nan(rubin$df)) freedom[k] else rubin$df
  }
  result
}

# The graph was found on the stack. Its weights are the means of those in the completed tables.
with_pooled_weights <- function(model, data, settings, prior) {
  model$n <- table_size(data)
  model$imputations <- imputation_count(data)
  model$diagnostics$log_likelihood <- NULL
  if (!is.null(model$edges)) model <- without_imputed_edges(model, data, settings, prior)
  with_refitted_equations(model, data, seq_along(data$variables))
}

check_same_aliasing <- function(samples, recipe) {
  counts <- Reduce(`+`, lapply(samples, function(sample) as.logical(sample$aliasing$is_aliased)))
  odd <- recipe$names[!counts %in% c(0, length(samples))]
  if (length(odd) > 0) {
    fail("imputations",
         paste0("The effect of ", name_list(odd), " can be estimated in only some imputations."),
         "Merge the rare levels or drop the term.", columns = odd)
  }
}
