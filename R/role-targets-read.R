# Reads `targets`, however they were written down.

read_targets <- function(X, input, rest) {
  if (input$copies > 1) {
    fail("imputations", "`targets` cannot be used with multiple imputations.",
         "A perturbed value would have been imputed as if its equation held.",
         "Pass the table itself, with `na_action = \"omit\"`.")
  }
  used <- unlist(lapply(Filter(rlang::is_formula, input$options), all.vars))
  taken <- take_targets(X, input$labels$targets, used)
  input$labels$targets <- NULL
  data <- rest(taken$X, input)
  data <- with_conditions(data, taken$labels, data$variables)
  warn_of_other_labels(data)
  data
}

refuse_targets <- function(estimator) {
  reason <- if (takes_times(estimator)) {
    "A perturbation acts on later times too, which it does not model."
  } else {
    "It fits all its equations to the same rows, and a perturbed variable's does not hold in all."
  }
  fail("targets", paste(estimator$label, "does not take `targets`."), reason,
       "Give it the unperturbed rows, or use `sparse_lingam()` or `additive_lingam()`.")
}

# The `labels`, one entry for each row, and `X` without their column unless that is still `used`.
take_targets <- function(X, targets, used = NULL) {
  if (!is_experiment(X)) check_tabular(X, "X")
  taken <- list(X = X, labels = targets)
  if (rlang::is_string(targets) && length(dim(X)) == 2) {
    taken <- take_target_column(X, targets, used)
  }
  if (isS4(taken$labels) && inherits(taken$labels, "List")) taken$labels <- as.list(taken$labels)
  rows <- if (is_experiment(X)) ncol(X) else NROW(X)
  if (!is_one_for_each(taken$labels, rows)) {
    expected <- paste("a column's name, or have", counted(rows, "entry", "entries"), "(one a row)")
    fail_argument("targets", expected, taken$labels,
                  "Each names the variables that its row perturbed, or is \"\" or NA.")
  }
  taken
}

take_target_column <- function(X, name, used) {
  if (is_experiment(X)) {
    notes <- sample_notes(X)
    position <- locate(name, as.character(names(notes)), "targets", "column")
    return(list(X = X, labels = notes[[position]]))
  }
  position <- locate(name, checked_names(colnames(X), ncol(X)), "targets", "column")
  if (is.data.frame(X)) X <- as.data.frame(X)
  list(X = if (name %in% used) X else without_columns(X, position),
       labels = if (is.data.frame(X)) X[[position]] else X[, position])
}

is_one_for_each <- function(targets, rows) {
  is_plain <- function(entry) is.null(entry) || is.atomic(entry) && length(dim(entry)) < 2
  length(targets) == rows && !is.data.frame(targets) &&
    (is_plain(targets) || is.list(targets) && all(vapply(targets, is_plain, logical(1))))
}

with_conditions <- function(data, targets, variables) {
  if (!is.list(targets)) targets <- as_label_text(plain_column(targets), variables)
  distinct <- unique(targets)
  sets <- lapply(distinct, function(entry) labels_in(as_label_text(entry, variables), variables))
  labels <- as.character(unique(unlist(sets)))
  # `read.csv()` changes the names of columns, such as HLA-A, and not the cells that name them.
  mended <- ifelse(labels %in% variables | !make.names(labels) %in% variables, labels,
                   make.names(labels))
  sets <- lapply(sets, function(set) sort(unique(mended[match(set, labels)]), method = "radix"))
  data$conditions <- unique(sets)
  data$condition <- match(sets, data$conditions)[match(targets, distinct)]
  data
}

# A number could be a position or a name, as of an Entrez gene.
as_label_text <- function(entry, variables) {
  if (is.character(entry) || is.factor(entry) || all(is.na(entry))) {
    return(as.character(entry))
  }
  text <- if (is.numeric(entry)) {
    replace(format(entry, scientific = FALSE, trim = TRUE), is.na(entry), NA)
  }
  if (!any(text %in% variables | make.names(text) %in% variables & !is.na(text))) {
    fail("argument",
         paste0("`targets` must hold names of variables, not ",
                value_text(as.vector(entry[!is.na(entry)][1])), "."),
         if (is.numeric(entry)) "For positions, pass the names at them, as in `colnames(X)[k]`.")
  }
  text
}

labels_in <- function(text, variables) {
  text <- text[!is.na(text)]
  parts <- unlist(strsplit(text[!text %in% variables], ";", fixed = TRUE))
  is_name <- parts %in% variables
  labels <- c(text[text %in% variables], parts[is_name], trimws(parts[!is_name], , "[\\h\\v]"))
  labels[nzchar(labels)]
}

warn_of_other_labels <- function(data) {
  others <- setdiff(unlist(data$conditions), data$variables)
  if (length(others) == 0) {
    return(invisible())
  }
  hints <- unlist(lapply(utils::head(others, 20), label_hint, data$variables))
  caution("unknown_target",
          paste0("In `targets`, ", name_list(others),
                 ngettext(length(others), " is not a variable, and is treated as a condition.",
                          " are not variables, and are treated as conditions.")),
          utils::head(hints, 3),
          "A condition may shift any variable. Its rows count for every equation.",
          "To make them controls, give them \"\" or NA.", columns = others)
}

label_hint <- function(label, variables) {
  parts <- strsplit(label, "[,+|&/_[:space:]]+")[[1]]
  if (length(parts) > 1 && all(parts %in% variables)) {
    return(paste0("If ", quoted(label), " is several targets, part them with \";\"."))
  }
  if (sum(parts %in% variables) == 1) variables <- intersect(parts, variables)
  nearest <- if (length(variables) == 1 && variables %in% parts) {
    paste0("Did you mean ", quoted(variables), "?")
  } else {
    suggestion(label, variables)
  }
  if (!is.null(nearest)) paste0(quoted(label), ": ", nearest)
}

# New rows get their conditions from `targets`, or else from the column that the fit had them in.
with_new_targets <- function(data, model, newdata, targets = NULL) {
  column <- model$specification[["targets"]]
  known <- if (is_experiment(newdata)) names(sample_notes(newdata)) else colnames(newdata)
  targets <- targets %||% if (any(column %in% known)) column
  if (is.null(targets)) {
    return(data)
  }
  with_conditions(data, take_targets(newdata, targets)$labels, c(data$variables, model$dropped))
}

warn_of_no_new_targets <- function(model, data) {
  if (took_targets(model) && !has_targets(data)) {
    caution("no_targets",
            "`newdata` does not say what was perturbed, so its rows count as controls.",
            "Give the fit its `targets` as a column's name, and `newdata` that column.")
  }
}
