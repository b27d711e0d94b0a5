# The subjects of an intervention: the fitted rows, with any imputations stacked, or new ones.
#   design, covariates   as in `observed_of()`. New subjects have NA in what they need not have
#   given                the covariates' sources
#   is_new, predicted    whether they are new, and the targets whose own values they then lack
#   is_counted           for fitted rows, whether each is a subject. Perturbed ones are not
#   subgroup, subgroups  each one's number, and a data frame with a row for each number
#   set, versus          the query's sides, with the `columns` of the covariates that they change,
#                        and `inputs`: for each position and then each of those columns, a matrix
#                        of subjects by settings

subjects_of <- function(model, query, newdata, boot, group) {
  if (!is.null(query$causes)) {
    if (is.null(newdata)) check_one_row_each(model)
    warn_of_late_times(model, query$times)
  }
  check_by_unmoved(model, query)
  subjects <- if (is.null(newdata)) fitted_subjects(model, query) else
    new_subjects(model, query, newdata, boot, group)
  subjects[c("subgroup", "subgroups")] <- subgroups_of(subjects$by, nrow(subjects$design))
  subjects$set <- with_inputs(query$set, model, subjects)
  # Once is enough to hear of such terms.
  if (length(query$set$sources) > 0) model$covariates$whole_column <- NULL
  subjects$versus <- with_inputs(query$versus, model, subjects)
  subjects
}

fitted_subjects <- function(model, query) {
  data <- data_of(model)
  subjects <- c(observed_of(model$nodes, data)[c("design", "covariates")],
                list(given = data$given, is_new = FALSE, is_counted = TRUE))
  if (isTRUE(model$targets$unperturbed >= least_rows)) {
    subjects$is_counted <- seq_len(model$n) %in% unperturbed_rows(data)
  }
  if (!is.null(query$by)) {
    known <- model$nodes$name[has_traits(model$nodes, "one_number")]
    used <- intersect(all.vars(query$by), known)
    columns <- lapply(rlang::set_names(used), own_values, model, subjects)
    subjects$by <- by_columns(query$by, new_frame(c(columns, data$given), nrow(data$values)),
                              c(known, names(data$given)))
  }
  subjects
}

# Of a variable, as the table had them.
own_values <- function(name, model, subjects) {
  values <- unname(subjects$design[, match(name, model$nodes$name)])
  if (is.null(model$levels[[name]])) values else as_categories(values, model$levels[[name]])
}

# As `tables_for()`, or NULL without `newdata`.
new_subject_tables <- function(models, newdata) {
  if (is.null(newdata)) {
    return(NULL)
  }
  newdata <- with_one_assay(newdata, models[[1]]$specification$assay)
  group <- models[[1]]$specification[["group"]]
  if (!is.null(names(models)) && !any(group %in% colnames(newdata))) {
    fail("missing_column",
         "`newdata` needs each row's group, in the column that the fit had it in.",
         "If the fit had no such column, pass one group's fit, or fit again with one.")
  }
  tables_for(models, newdata, NULL)
}

new_subjects <- function(model, query, newdata, boot, group) {
  table <- samples_in_rows(newdata)
  check_tabular(table, "newdata")
  columns <- take_columns(newdata, c(variables_of(model), all.vars(query$by)), NULL)
  is_filled <- vapply(columns$columns, function(column) !all(is.na(column)), logical(1))
  present <- intersect(measured_nodes(model), match(names(which(is_filled)), model$nodes$name))
  predicted <- setdiff(query$targets[query$measures == "mean"], present)
  needed <- needed_nodes(model, query, predicted, boot, group)
  edges <- edges_of(model)
  helpful <- intersect(edges$from[edges$to %in% set_nodes(query)], present)
  data <- withCallingHandlers(
    new_dataset_for(model, newdata, union(needed, helpful), NULL, NULL),
    paralingam_error_missing_column = function(error) fail_lacking(error$columns, model, boot)
  )
  subjects <- list(design = data$values, covariates = data$covariates)
  if (!is.null(model$covariates)) subjects$given <- new_sources(model$covariates, newdata, NULL)
  if (!is.null(query$by)) {
    subjects$by <- by_columns(query$by, new_frame(columns$columns, columns$rows), columns$known)
  }
  subjects <- lapply(Filter(Negate(is.null), subjects), take_cells,
                     complete_subjects(subjects, needed, model))
  check_possible(model, subjects$design)
  check_predictable(model, subjects$covariates)
  warn_of_far_values(model, subjects$design, setdiff(c(query$targets, needed), set_nodes(query)))
  c(subjects, list(is_new = TRUE, predicted = predicted))
}

# Those whose own values some graph reads.
needed_nodes <- function(model, query, predicted, boot, group) {
  read_in <- function(edges, order, seed) {
    plan <- intervention_plan(query, edges, order, predicted)
    c(plan$pushed, edges$from[edges$to %in% plan$evaluated])
  }
  unique(c(set_nodes(query), setdiff(query$targets[query$measures == "mean"], predicted),
           read_in(edges_of(model), order_of(model)),
           if (!is.null(boot)) unlist(each_replicate(boot, group, read_in))))
}

fail_lacking <- function(lacking, model, boot) {
  fail("missing_column", paste0("`newdata` lacks ", name_list(lacking), "."),
       paste0("It needs ", if (!is.null(model$covariates)) "the covariates, ", "what is set, the ",
              "variables on the way to `to`, and their parents",
              if (!is.null(boot)) ", in every replicate's graph", "."),
       columns = lacking)
}

complete_subjects <- function(subjects, needed, model) {
  values <- cbind(subjects$design[, needed, drop = FALSE], subjects$covariates)
  names <- c(model$nodes$name[needed], model$covariates$names)
  check_no_infinite(names[colSums(is.infinite(values)) > 0])
  is_complete <- stats::complete.cases(values)
  if (!any(is_complete)) {
    gaps <- names[colSums(is.na(values)) > 0]
    fail("missing_values", "`newdata` has no complete row.",
         if (length(gaps) > 0) paste0("Values are missing in ", name_list(gaps), "."),
         columns = gaps)
  }
  if (!all(is_complete)) {
    rlang::inform(paste("Left out", counted(sum(!is_complete), "row"),
                        "of `newdata` for missing values."), class = "paralingam_message_omitted")
  }
  which(is_complete)
}

check_predictable <- function(model, covariates) {
  if (is.null(covariates)) {
    return(invisible())
  }
  has_risks <- any(has_field(model$nodes, "risks")) && !is.null(model$data)
  if (any(is_unpredictable(model, covariates), if (has_risks) is_new_stratum(model, covariates))) {
    fail("beyond_covariates",
         paste0("The fit saw no such combination of covariates", in_group(model$group),
                ", and has no effect for it."),
         "`covariate_effects()` shows the aliased terms as NA.")
  }
}

check_by_unmoved <- function(model, query) {
  edges <- edges_of(model)
  moved <- c(moved_nodes(query, edges, order_of(model)), query$targets)
  wrong <- intersect(all.vars(query$by), model$nodes$name[setdiff(moved, set_nodes(query))])
  if (length(wrong) > 0) {
    fail("argument",
         paste0("`by` uses ", name_list(wrong), ", which is a target or an effect of `set`."),
         "Subgroups must be fixed before it. If this was measured earlier, make it a covariate.",
         columns = wrong)
  }
}

most_numeric_subgroups <- 12

# A data frame with a column for each term.
by_columns <- function(by, table, known) {
  columns <- evaluated(lapply(by_terms(by), eval, table, environment(by)), by, "by", table, known)
  for (k in seq_along(columns)) {
    column <- columns[[k]]
    term <- deparse1(by_terms(by)[[k]], backtick = TRUE)
    if (!is.atomic(column) || length(column) != nrow(table)) {
      check_formula_names(by, "by", table, known)
      fail("argument", paste0("In `by`, ", backticked(term), " must have a value for each of ",
                              counted(nrow(table), "row"), "."),
           "For a column that the fit did not use, pass the table as `newdata`.")
    }
    if (is.numeric(column) && length(unique(column)) > most_numeric_subgroups) {
      fail("argument", paste0("In `by`, ", backticked(term), " has ",
                              counted(length(unique(column)), "value"),
                              ", too many for subgroups."),
           paste0("Cut it, as in `by = ~ cut(", term, ", 3)`, or put it in `factor()`."))
    }
    oldClass(columns[[k]]) <- setdiff(oldClass(column), "AsIs")
  }
  new_frame(rlang::set_names(lapply(columns, function(x) unname(c(x))), seq_along(columns)),
            nrow(table))
}

# Only the combinations that occur, in order. A missing value is a subgroup of its own.
subgroups_of <- function(columns, count) {
  if (is.null(columns)) {
    return(list(rep(1L, count), new_frame(list(), 1)))
  }
  numbers <- Reduce(row_numbers, lapply(columns, function(x) match(x, unique(x))))
  first <- which(!duplicated(numbers))
  first <- first[do.call(order, c(unname(take_cells(columns, first)), method = "radix"))]
  list(match(numbers, numbers[first]), take_cells(columns, first))
}

with_inputs <- function(side, model, subjects) {
  count <- nrow(subjects$design)
  side$columns <- unique(unlist(lapply(side$sources, covariate_columns, model$covariates)))
  check_memory(8 * 4 * count * nrow(side$grid) * length(c(side$positions, side$columns)),
               "Use fewer settings.")
  side$inputs <- lapply(side$positions, function(node) {
    name <- model$nodes$name[node]
    own <- own_values(name, model, subjects)
    values <- vapply(side$choices[[name]], function(choice) {
      values <- chosen_values(choice, own, name, side$argument, model)
      rep_len(coded_setting(values, model, node, side$argument), count)
    }, numeric(count))
    matrix(values, count)[, side$grid[, name], drop = FALSE]
  })
  if (length(side$sources) > 0) {
    side$inputs <- c(side$inputs, covariate_inputs(side, model, subjects))
  }
  side
}

# One value, or one for each subject.
chosen_values <- function(choice, own, name, argument, model) {
  allow_interrupt()
  if (!is.function(choice)) {
    return(choice)
  }
  subject <- paste0("In `", argument, "`, the function for ", quoted(name))
  advice <- "It gets all the subjects' values at once, so use `ifelse()` or `pmin()`, not `if`."
  values <- tryCatch(choice(own), error = function(error) {
    fail("argument", paste(subject, "failed."), advice, columns = name, parent = error)
  })
  lengths <- c(1, length(own), if (length(own) == NROW(model$data$values)) model$n)
  if (!is.atomic(values) || !length(values) %in% lengths) {
    fail("argument", paste0(subject, " must give 1 or ", counted(length(own), "value"), ", not ",
                            value_text(values), "."), columns = name)
  }
  if (anyNA(values)) {
    fail("argument", paste0(subject, " gave NA for ", counted(sum(is.na(values)), "row"), "."),
         "To leave a subject as it is, give back its own value.", columns = name)
  }
  values
}

# A variable of categories takes their names, and one of two takes 0 and 1 as well.
coded_setting <- function(values, model, node, argument) {
  name <- model$nodes$name[node]
  levels <- model$levels[[name]]
  is_coded <- length(levels) == 2 && !is_categorical(values) && all(values %in% 0:1) &&
    !all(values %in% levels)
  if (!is.null(levels) && !is_coded) values <- as_codes(values, levels, name)
  is_wrong <- !(is.numeric(values) || is.logical(values)) | !is.finite(values)
  if (any(is_wrong)) {
    fail("argument", paste0("In `", argument, "`, ", quoted(name), " needs finite numbers, not ",
                            value_text(as.vector(values[is_wrong][1])), "."),
         columns = name)
  }
  equation <- new_equation(model$nodes, node)
  kind_of(equation)$check_values(equation, unique(as.double(values)))
  as.double(values)
}

covariate_inputs <- function(side, model, subjects) {
  choices <- lapply(rlang::set_names(side$sources), function(name) {
    own <- subjects$given[[name]]
    if (NCOL(own) > 1) {
      fail("argument", paste0("The covariate ", quoted(name), " is a matrix, and cannot be set."),
           "Fit again with a column for each of its parts.", columns = name)
    }
    lapply(side$choices[[name]], function(choice) {
      set_source(own, chosen_values(choice, own, name, side$argument, model), name)
    })
  })
  settings <- interruptible_list(nrow(side$grid), function(k) {
    given <- subjects$given
    for (name in side$sources) given[[name]] <- choices[[name]][[side$grid[k, name]]]
    recipe <- model$covariates
    if (k > 1) recipe$whole_column <- NULL
    changed <- covariates_from(recipe, given)[, side$columns, drop = FALSE]
    if (!all(is.finite(changed))) {
      fail("argument", paste0("With ", setting_text(side, k), ", a term of the covariates is ",
                              "infinite or missing."), columns = side$sources)
    }
    check_predictable(model, `[<-`(subjects$covariates, , side$columns, changed))
    changed
  })
  lapply(seq_along(side$columns), function(column) {
    do.call(cbind, lapply(settings, function(changed) changed[, column]))
  })
}

# The `design` and `covariates` of `observed`, which are those `rows` of the subjects, under setting
# number `k`. For several, `observed` repeats the rows. Nothing has followed from them yet.
with_setting <- function(observed, side, k, rows = seq_len(nrow(observed$design))) {
  count <- length(side$positions)
  for (j in seq_len(count)) observed$design[, side$positions[j]] <- side$inputs[[j]][rows, k]
  for (j in seq_along(side$columns)) {
    observed$covariates[, side$columns[j]] <- side$inputs[[count + j]][rows, k]
  }
  observed
}
