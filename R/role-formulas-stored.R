# A formula as a fit keeps it, and as it is read again in new rows.

# Plain data: its `terms`, the names of the `sources` that it reads, its `bindings`, and an empty
# one of each source that has units (`prototypes`).
plain_formula <- function(formula, sources) {
  plain <- list(terms = call("~", formula[[2]]), sources = names(sources),
                bindings = bindings_of(formula, names(sources)))
  prototypes <- lapply(Filter(has_units, unclass(sources)), `[`, 0)
  if (length(prototypes) > 0) plain$prototypes <- prototypes
  plain
}

formula_of <- function(plain) {
  if (!is.null(plain)) rlang::new_formula(NULL, plain$terms[[2]], environment_of(plain$bindings))
}

# A formula's environment may hold the data, and is not saved. A package's function is named.
bindings_of <- function(formula, sources) {
  objects <- objects_around(environment(formula), setdiff(all.names(formula), all.vars(formula)),
                            setdiff(all.vars(formula), sources))
  objects <- Filter(Negate(is.primitive), objects)
  Map(function(object, name) {
    home <- if (is.function(object)) environment(object)
    is_exported <- isNamespace(home) && name %in% getNamespaceExports(home)
    if (is_exported) call("::", as.name(getNamespaceName(home)), as.name(name)) else
      without_surroundings(object)
  }, objects, names(objects))
}

objects_around <- function(where, functions, variables) {
  objects <- c(lapply(rlang::set_names(functions), get0, where, mode = "function"),
               lapply(rlang::set_names(variables), get0, where))
  Filter(Negate(is.null), objects)
}

# A function that was made inside another keeps only what it uses of that one's variables.
without_surroundings <- function(object, seen = list()) {
  if (typeof(object) != "closure") {
    return(object)
  }
  where <- environment(object)
  for (pair in seen) if (identical(pair$object, object)) return(pair$lean)
  lean <- utils::removeSource(object)
  top <- topenv(where)
  if (identical(where, top)) {
    return(lean)
  }
  environment(lean) <- new.env(parent = top)
  used <- codetools::findGlobals(object, merge = FALSE)
  objects <- objects_around(where, used$functions, setdiff(used$variables, "..."))
  for (name in names(objects)) {
    if (identical(objects[[name]], get0(name, top))) next
    assign(name, without_surroundings(objects[[name]], c(seen, list(mget(c("object", "lean"))))),
           environment(lean))
  }
  lean
}

warn_of_kept_objects <- function(bindings, argument) {
  held <- function(objects, depth = 0) {
    unlist(Map(function(object, name) {
      where <- if (typeof(object) == "closure") environment(object)
      if (is.data.frame(object) || is.environment(object) || length(object) > 50) name else
        if (!is.null(where) && !identical(where, topenv(where)) && depth < 3) {
          held(as.list(where), depth + 1)
        }
    }, objects, names(objects)), use.names = FALSE)
  }
  names <- unique(held(bindings))
  if (length(names) > 0) {
    caution("kept_object",
            paste0("The fit holds ", listed(backticked(names)), " despite `keep_data = FALSE`, ",
                   "since `", argument, "` reads it from its environment."),
            "Make the term a column of the table before you fit.")
  }
}

environment_of <- function(bindings) {
  list2env(parent = baseenv(), lapply(bindings, function(object) {
    if (rlang::is_call(object, "::")) eval(object, baseenv()) else object
  }))
}

# `term`, with the values that its summaries of the `sources` have now, as of `mean(age)` or a
# nested `scale(age)`. New rows would otherwise bring summaries of their own.
frozen_summaries <- function(term, sources, where) {
  is_read <- is.call(term) & any(all.vars(term) %in% names(sources))
  if (!is_read || rlang::is_call(term, c("function", "$", "~"))) {
    return(term)
  }
  value <- quiet_value(term, sources, where)
  if (rlang::is_atomic(value) && NROW(value) != nrow(sources)) {
    return(value)
  }
  for (k in which(vapply(term, is.call, logical(1)))) {
    term[[k]] <- frozen_summaries(term[[k]], sources, where)
  }
  if (is.matrix(value) && !rlang::is_call(term, "I")) stats::makepredictcall(value, term) else term
}

# NULL if it has none.
quiet_value <- function(term, sources, where) {
  tryCatch(suppressWarnings(eval(term, sources, where)), error = function(error) NULL)
}

# Whether a row's value still depends on the other rows, as with `rank(age)` or `cut(age, 3)`.
reads_other_rows <- function(term, sources, where) {
  plain <- function(value) if (is.factor(value)) as.character(value) else as.vector(unclass(value))
  whole <- if (is.call(term)) quiet_value(term, sources, where)
  rows <- spread_over(nrow(sources), 4)
  !is.null(whole) && any_of(c(list(rev(rows)), as.list(rows)), function(few) {
    part <- lapply(take_cells(sources, few), function(x) if (is.factor(x)) droplevels(x) else x)
    part <- quiet_value(term, part, where)
    !is.null(part) && !isTRUE(all.equal(plain(part), plain(take_cells(whole, few))))
  })
}

# The sources of `plain`, from `newdata`.
new_sources <- function(plain, newdata, advice) {
  columns <- take_columns(newdata, plain$sources, plain$sources)
  lacking <- setdiff(plain$sources, names(columns$columns))
  if (length(lacking) > 0) {
    fail("missing_column", paste0("`newdata` lacks ", name_list(lacking), "."), advice,
         columns = lacking)
  }
  new_frame(Map(function(column, name) in_fitted_units(column, plain$prototypes[[name]], name),
                columns$columns, names(columns$columns)), columns$rows)
}

has_units <- function(column) inherits(column, c("difftime", "Date", "POSIXt", "units"))

# Plain numbers are taken to be in the fit's units.
in_fitted_units <- function(column, prototype, name) {
  if (!has_units(column)) {
    return(column)
  }
  both <- function(classes) inherits(column, classes) && inherits(prototype, classes)
  if (both(c("difftime", "units"))) {
    units(column) <- units(prototype)
  } else if (both(c("Date", "POSIXt"))) {
    column <- if (!inherits(prototype, "Date")) as.POSIXct(column) else as.Date(as.POSIXlt(column))
  } else if (is.null(prototype)) {
    caution("units", paste(columns_that(name, "has"), "units here, which the fit did not record."),
            "Its numbers are used as they are. Check that they are in the units of the fit.",
            columns = name)
  } else {
    fail("units", paste0(columns_that(name), " ", class_text(column), " here, and was ",
                         class_text(prototype), " in the fit."),
         "Convert it to the same units.", columns = name)
  }
  column
}
