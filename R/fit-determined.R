#' Constants, multiples and exact combinations
#'
#' Lists the columns that have no noise of their own, and what determines each. Such columns are
#' common where a table was computed: totals, ratios on a log scale, or the fluxes of a metabolic
#' model. [paralingam()] says when a variable counts as determined.
#'
#' @param fit A fit from [paralingam()] or one of its variants. It needs neither edges nor rows.
#' @return A data frame with a row for each term: the `variable`, its `kind`, the variable that it
#'   is determined `by`, and that one's `weight` in the table's units. Intercepts are left out.
#'   Groups add a `group` column, and time series the `lag` of `by`.
#'
#' | `kind` | meaning |
#' | --- | --- |
#' | `"constant"` | It was dropped by `constant = "drop"`. `by` and `weight` are `NA` |
#' | `"multiple"` | `by` is the first of its multiples in the order, and may be determined too |
#' | `"combination"` | Its parents determine it. `by` is `NA` if no term exceeds the `tolerance` |
#' | `"near"` | These terms leave under 1e-4 of its standard deviation, but it is not determined |
#' @examples
#' set.seed(1)
#' X <- data.frame(uptake = runif(500), leak = rexp(500), blocked = 1e-14 * rnorm(500))
#' X$outflow <- X$uptake - X$leak
#' X$export <- 2 * X$outflow
#'
#' fit <- suppressWarnings(paralingam(X, constant = "drop", tolerance = 1e-9))
#' determined_variables(fit)
#' @export
determined_variables <- function(fit) {
  by_group(models_of(fit), function(model, ...) {
    nodes <- model$nodes
    terms <- dependence_terms(model)
    table <- plain_frame(list(
      variable = nodes$name[terms$to], kind = terms$kind, by = nodes$name[terms$from],
      lag = if (has_past(nodes)) nodes$lag[terms$from], weight = terms$estimate
    ))
    constants <- table[rep(NA_integer_, length(model$dropped)), ]
    constants$variable <- as.character(model$dropped)
    constants$kind <- rep("constant", nrow(constants))
    rbind(constants, table)
  })
}

# The `from`, `to`, `estimate` and `kind` of each term, in the causal order.
dependence_terms <- function(model) {
  nodes <- model$nodes
  arcs <- model$diagnostics$dependences %||% list(from = integer(), to = integer())
  multiples <- model$diagnostics$multiples
  arcs$estimate <- arcs$estimate %||% weights_of_arcs(model, arcs)
  arcs <- lapply(arcs, `[`, !arcs$to %in% multiples$to)
  bare <- setdiff(which(nodes$determined), c(arcs$to, multiples$to))
  kinds <- c("combination", "multiple")[1 + (tabulate(arcs$to, nrow(nodes)) == 1)]
  kinds[!nodes$determined] <- "near"
  kinds[multiples$to] <- "multiple"
  terms <- data.frame(
    from = as.integer(c(arcs$from, multiples$from, rep(NA, length(bare)))),
    to = as.integer(c(arcs$to, multiples$to, bare)),
    estimate = as.double(c(arcs$estimate, multiples$estimate, rep(NA, length(bare))))
  )
  terms$kind <- kinds[terms$to]
  terms[order(nodes$place[terms$to], nodes$place[terms$from]), ]
}

# For a model whose dependences were stored without their weights.
weights_of_arcs <- function(model, arcs) {
  number <- function(arcs) as.double(arcs$from) * nrow(model$nodes) + arcs$to
  as.double(model$edges$estimate)[match(number(arcs), number(model$edges))]
}

# A sentence for each determined variable, and then for each nearly determined one.
dependent_sets <- function(model, most = 6, count = Inf) {
  arcs <- model$diagnostics$dependences
  targets <- sort(unique(as.integer(arcs$to)))
  targets <- utils::head(targets[order(!model$nodes$determined[targets])], count)
  labels <- node_labels(model$nodes)
  sources <- split(labels[arcs$from], factor(arcs$to, targets))
  paste0(quoted(labels[targets]), " is ", ifelse(model$nodes$determined[targets], "", "nearly "),
         "determined by ", vapply(sources, name_list, character(1), most), ".", recycle0 = TRUE)
}

dependent_nodes <- function(models) {
  unique(unlist(lapply(models, function(model) {
    c(model$diagnostics$dependences$to, which(model$nodes$determined))
  })))
}

# The first few sentences, and a count of the rest.
short_dependent_sets <- function(models, count, bytes = Inf) {
  sets <- utils::head(unique(unlist(lapply(models, dependent_sets, count = count))), count)
  sets <- utils::head(sets, max(1, sum(cumsum(nchar(sets, "bytes")) <= bytes)))
  hidden <- length(dependent_nodes(models)) - length(sets)
  c(sets, if (hidden > 0) {
    paste0("... and ", count_text(hidden), " more, which `determined_variables()` lists.")
  })
}

warn_of_dependences <- function(models) {
  dependent <- dependent_nodes(models)
  if (length(dependent) == 0) {
    return(invisible())
  }
  nodes <- models[[1]]$nodes
  advice <- if (any(nodes$name[dependent] %in% models[[1]]$diagnostics$extreme)) {
    "Extreme values can cause this by themselves, so deal with those first."
  } else {
    c(paste("Which member of a set comes last can rest on the order of the columns, and the",
            "graph around it is not to be trusted. Drop derived columns, such as totals."),
      residual_rounding_advice(models))
  }
  # R cuts a warning off at 1,000 bytes.
  sets <- short_dependent_sets(models, 8, bytes = 500)
  if (any(nodes$determined)) {
    caution("collinear",
            paste(counted(sum(nodes$determined), "variable is an exact combination",
                          "variables are exact combinations"), "of others."),
            sets, advice, columns = nodes$name[dependent])
  } else {
    caution("near_collinear", "Some variables are nearly exact combinations of others.", sets,
            advice, columns = nodes$name[dependent])
  }
}

# Columns of rounding have a warning of their own, and would make this value too small.
residual_rounding_advice <- function(models) {
  tolerances <- lapply(models, function(model) model$diagnostics$residual_tolerance)
  if (all(lengths(tolerances) > 0) && is.null(models[[1]]$diagnostics$rounding)) {
    paste0("If what is left of the nearly determined ones is rounding, `tolerance = ",
           code_text(max(unlist(tolerances))), "` keeps it from serving as a parent.")
  }
}
