# Multiple imputations from mice. Their data set stacks the completed tables, and has each row's
# `imputation`, and each variable's `imputed_shares`.

is_imputed <- function(X) inherits(X, "mids")

stacked_imputations <- function(imputed) {
  need_package("mice", "Reading imputations")
  if (imputed$m < 2) {
    fail("imputations", "One imputation cannot show the doubt that missing values leave.",
         "Use `m = 5` or more in `mice::mice()`.")
  }
  stacked <- do.call(rbind, unname(mice::complete(imputed, "all")))
  rownames(stacked) <- NULL
  stacked
}

# For an argument that is a column's name, or has a value for each row of one table.
repeated_labels <- function(labels, X) {
  if (!is_imputed(X)) {
    return(labels)
  }
  if (rlang::is_string(labels) && anyNA(X$data[[labels]])) {
    fail("missing_values", paste0(columns_that(labels), " imputed, so a row's group is not fixed."),
         "Drop the rows without a group before imputing.", columns = labels)
  }
  if (is.atomic(labels) && length(labels) == nrow(X$data)) rep(labels, X$m) else labels
}

as_imputed <- function(data, imputed) {
  rows <- nrow(imputed$data)
  data$imputation <- (data$position - 1L) %/% rows + 1L
  data$position <- (data$position - 1L) %% rows + 1L
  data$row_names <- rownames(imputed$data)[data$position]
  data$table_rows <- rows
  shares <- colMeans(imputed$where)
  data$imputed_shares <- shares[names(shares) %in% data$variables]
  data
}

# Of the variables' cells. Rows that a fit kept have only this, and not the shares behind it.
observed_share <- function(data) {
  data$observed %||% if (is.null(data$imputed_shares)) 1 else 1 - mean(data$imputed_shares)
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
imputed_penalty <- function(penalty, data) penalty / max(observed_share(data), 0.1)^2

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
with_pooled_weights <- function(model, data) {
  model$n <- table_size(data)
  model$imputations <- imputation_count(data)
  model$diagnostics$log_likelihood <- NULL
  if (is.null(model$edges)) {
    return(model)
  }
  nodes <- model$nodes
  data$outcome <- NULL
  blocks <- lapply(tables_of(data), function(table) blocks_of(nodes, table)[[1]])
  check_same_spans(blocks, data$recipe)
  is_used <- !as.logical(blocks[[1]]$span$is_aliased)
  into <- edges_into(model$edges$to, nrow(nodes))
  for (node in setdiff(free_nodes(model), match(model$diagnostics$separated, nodes$name))) {
    fits <- lapply(blocks, regress_node, nodes = nodes, node = node,
                   parents = model$edges$from[into[[node]]])
    estimates <- mean_of(fits, "estimate")
    if (anyNA(estimates)) next
    model$edges$estimate[into[[node]]] <- utils::tail(estimates, length(into[[node]]))
    if (any(is_used)) model$covariates$slopes[is_used, node] <- utils::head(estimates, sum(is_used))
    model$nodes$intercept[node] <- mean_of(fits, "intercept")
    model$nodes$sigma[node] <- mean_of(fits, "sigma")
  }
  with_standardized(model)
}

check_same_spans <- function(blocks, recipe) {
  counts <- Reduce(`+`, lapply(blocks, function(block) as.logical(block$span$is_aliased)))
  odd <- recipe$names[!counts %in% c(0, length(blocks))]
  if (length(odd) > 0) {
    fail("imputations",
         paste0("The effect of ", name_list(odd), " can be estimated in only some imputations."),
         "Merge the rare levels or drop the term.", columns = odd)
  }
}
