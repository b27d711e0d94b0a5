method_names <- c(direct = "DirectLiNGAM", group = "Multi-group DirectLiNGAM",
                  var = "VAR-LiNGAM", ica = "ICA-LiNGAM")

say <- function(...) writeLines(strwrap(paste0(...), width = getOption("width"), exdent = 2))

#' @export
print.paralingam <- function(x, ...) {
  model <- model_of(x)
  print_heading(model)
  print_order(model)
  if (NROW(model$edges) > 0) {
    edges <- edge_table(model)
    strongest <- utils::head(order(-abs(edges$standardized)), 8)
    say(if (nrow(edges) > 8) "Strongest edges (`tidy()` gives all):" else "Edges:")
    print_rows(edges[strongest, ])
  }
  print_doubts(model)
  invisible(x)
}

#' @export
print.paralingam_groups <- function(x, ...) {
  models <- models_of(x)
  say(method_names[["group"]], ": ", counted(length(models), "group"), ", ",
      counted(length(models[[1]]$variables), "variable"), ", ", counted(nobs(x), "row"),
      omitted_text(models[[1]]))
  print_order(models[[1]])
  sizes <- glance(x)
  print_rows(utils::head(sizes[c("group", "nobs", "edges")], 10))
  if (length(models) > 10) say("... and ", length(models) - 10, " more (`glance()` gives all).")
  if (any(sizes$gaussian >= 2)) {
    say("! Two or more residuals look Gaussian in ", name_list(sizes$group[sizes$gaussian >= 2]),
        ". Their directions cannot be trusted unless other groups or a prior settle them.")
  }
  if (any(sizes$determined > 0)) print_determined(models[[1]])
  invisible(x)
}

omitted_text <- function(model) {
  if (model$omitted > 0) paste0(" (", count_text(model$omitted), " dropped for missing values)")
}

print_heading <- function(model) {
  edges <- if (is.null(model$edges)) "order only" else counted(nrow(model$edges), "edge")
  say(method_names[[model$method]], if (!is.null(model$group)) paste0(", ", quoted(model$group)),
      if (model$lags > 0) paste(" with", counted(model$lags, "lag")),
      if (!is.null(model$prior)) ", given a prior", ": ",
      counted(length(model$variables), "variable"), ", ", edges, ", ", counted(model$n, "row"),
      if (is.null(model$group)) omitted_text(model))
}

print_order <- function(model) {
  names <- encodeString(model$variables[model$order])
  shown <- max(1, sum(cumsum(nchar(names, "width") + 2) <= 2.5 * getOption("width")))
  say("Causal order: ", paste(names[seq_len(shown)], collapse = ", "),
      if (shown < length(names)) paste0(", ... and ", count_text(length(names) - shown), " more"))
}

# Each number gets its own significant digits, so that a small weight never prints as zero.
print_rows <- function(table, longest = 24) {
  cells <- lapply(names(table), function(name) {
    column <- table[[name]]
    if (is.character(column)) {
      return(format(c(name, abridged(column, longest))))
    }
    if (is.double(column)) column <- vapply(column, format, character(1), digits = 3)
    format(c(name, as.character(column)), justify = "right")
  })
  writeLines(paste0("  ", do.call(paste, c(cells, sep = "  "))))
}

# Long names often differ only at one end, so both ends stay. Those that would clash stay whole.
abridged <- function(names, longest) {
  whole <- encodeString(unique(names))
  size <- nchar(whole)
  half <- (longest - 2) %/% 2
  short <- paste0(substr(whole, 1, half), "..", substring(whole, size - half + 1))
  is_cut <- size > longest & !short %in% short[duplicated(short)]
  replace(whole, is_cut, short[is_cut])[match(names, unique(names))]
}

print_doubts <- function(model) {
  gaussian <- gaussian_looking(model)
  if (length(gaussian) >= 2) {
    say("! The residuals of ", name_list(gaussian), " look Gaussian, so the directions among them ",
        "cannot be trusted", if (!is.null(model$prior)) " unless the prior sets them", ".")
  }
  if (any(model$determined)) print_determined(model)
  near <- setdiff(model$dependences$to, which(model$determined))
  if (length(near) > 0) {
    say("! Nearly determined by others, so the graph around them cannot be trusted: ",
        name_list(model$variables[near], 3), ".")
  }
  if (is_unstable(model)) say("! The series do not look stationary.")
}

print_determined <- function(model) {
  say("! Exactly determined by others, so the graph around them cannot be trusted: ",
      name_list(model$variables[model$determined], 3), ".")
}

#' Summarise a fit
#'
#' @param object A fit from [paralingam()] or one of its variants.
#' @param ... Unused.
#' @return A list with a print method, or one such list for each group.
#' * `variables`: one row for each, in causal order, with its numbers of `parents` and `children`,
#'   its `intercept`, residual deviation `sigma` and `r.squared`, whether it is `determined`, and
#'   whether its residual looks `gaussian` (see [check_assumptions()]).
#' * `edges`: as from [tidy()][tidy.paralingam], or `NULL` if the fit has only an order.
#' * `dependences`: a sentence for each collinear set of variables.
#' @examples
#' set.seed(1)
#' summary(paralingam(simulate_lingam(1000, 5)$data))
#' @export
summary.paralingam <- function(object, ...) {
  model <- model_of(object)
  model[c("data", "row_names")] <- list(NULL)
  structure(
    list(variables = variable_table(model), edges = if (!is.null(model$edges)) edge_table(model),
         dependences = all_dependences(model), model = model),
    class = "summary.paralingam"
  )
}

#' @export
summary.paralingam_groups <- function(object, ...) lapply(unclass(object), summary)

variable_table <- function(model) {
  count <- length(model$variables)
  tally <- function(ends) if (is.null(model$edges)) NA_integer_ else tabulate(ends, count)
  parents <- tally(model$edges$to)
  table <- data.frame(
    variable = model$variables, parents = parents,
    children = tally(variable_of(model, model$edges$from)),
    intercept = model$intercept, sigma = model$sigma,
    r.squared = ifelse(rep_len(parents, count) == 0, 0,
                       1 - (model$sigma / model$scale)^2 * (model$n - parents - 1) / model$n),
    determined = model$determined, gaussian = model$variables %in% gaussian_looking(model)
  )[model$order, ]
  rownames(table) <- NULL
  table
}

all_dependences <- function(model) {
  unlist(lapply(c(TRUE, FALSE), function(exact) {
    sets <- model$dependences[model$determined[model$dependences$to] == exact, ]
    dependence_text(sets$from, sets$to, column_names(model), exact, most = Inf)
  }))
}

#' @export
print.summary.paralingam <- function(x, ...) {
  print_heading(x$model)
  say("Variables, in causal order:")
  columns <- if (is.null(x$edges)) c("variable", "gaussian") else names(x$variables)
  print_rows(x$variables[setdiff(columns, "determined")], longest = 40)
  if (NROW(x$edges) > 0) {
    strongest <- sort(utils::head(order(-abs(x$edges$standardized)), 100))
    say(if (nrow(x$edges) > 100) "The 100 strongest edges (`tidy()` gives all):" else "Edges:")
    print_rows(x$edges[strongest, ], longest = 40)
  }
  for (sentence in x$dependences) say(sentence)
  print_doubts(x$model)
  invisible(x)
}

# A data frame that prints how to read it.
noted <- function(table, ...) {
  structure(table, note = paste0(...), class = c("paralingam_table", "data.frame"))
}

#' @export
print.paralingam_table <- function(x, ...) {
  NextMethod()
  if (!is.null(attr(x, "note"))) say(attr(x, "note"))
  invisible(x)
}
