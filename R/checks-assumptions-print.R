#' @export
print.paralingam_checks <- function(x, ...) {
  warn_of_dots()
  checks <- read_stored(x, "checks")
  is_additive <- isTRUE(checks$is_additive)
  print_normality(checks$normality, is_additive, isTRUE(checks$has_targets))
  print_independence(checks$independence, is_additive)
  if (NROW(checks$equations) > 0) {
    say("Logistic and Cox equations: ", if (any(checks$equations$found)) "FAIL." else
      paste0("pass ", counted(nrow(checks$equations), "test"), "."))
    print_equation_findings(checks$equations, is_additive)
  }
  say("Verdict: ", verdict_of(checks))
  invisible(x)
}

verdict_of <- function(checks) {
  if (!checks$independent) {
    return(paste("the model does not fit these data. Do not read any edge as causal without other",
                 "evidence: those between variables not named above can be reversed too."))
  }
  if (any(checks$equations$found)) {
    misfit <- unique(checks$equations$to[checks$equations$found])
    return(paste0("the model does not fit ", name_list(misfit),
                  ". Do not trust the edges into it, nor their absence."))
  }
  if (!checks$non_gaussian && isTRUE(checks$has_targets)) {
    return(paste0("the noise does not settle the directions", experiments_clause, "."))
  }
  if (!checks$non_gaussian) {
    return(paste("the data do not settle the order. One wrong step misleads those after it, so",
                 "edges between variables not named above can be wrong too."))
  }
  if (all(is.na(checks$independence$p.value))) {
    return("nothing was found against the model, but its main assumption was not tested.")
  }
  "these checks find nothing against the model. They cannot prove it."
}

print_normality <- function(normality, is_additive, has_targets) {
  sets <- gaussian_sets(normality)
  if (nrow(normality) == 0) {
    say("Non-Gaussian noise: not tested. ",
        if (is_additive) "No line joins two variables with additive noise." else
          "No variable has a linear equation.")
    return(invisible())
  }
  if (length(sets) == 0) {
    say("Non-Gaussian noise: passes. ", count_text(sum(!normality$gaussian)), " of ",
        counted(nrow(normality), "residual is", "residuals are"), " clearly non-Gaussian",
        if (any(normality$gaussian)) ", and the model allows one that is not", ".")
    return(invisible())
  }
  named <- paste0(vapply(sets, name_list, character(1), 8), in_group(names(sets)))
  say("Non-Gaussian noise: FAILS. The residuals of ", listed(named, 3, "; and of "),
      " look Gaussian. The data cannot tell the directions among such variables, so those are ",
      "arbitrary", if (has_targets) experiments_clause, ".",
      " More rows or prior knowledge may settle them.")
}

print_independence <- function(independence, is_additive) {
  dependent <- independence[independence$dependent, ]
  untested <- sum(is.na(independence$p.value))
  tested <- counted(nrow(independence) - untested, "pair")
  if (untested == nrow(independence)) {
    say("Independent noise: not tested. There is no pair of residuals that can be.")
    return(invisible())
  }
  if (nrow(dependent) == 0) {
    say("Independent noise: passes. No dependence was found in ", tested, " of residuals.",
        if (untested > 0) paste0(" ", count_text(untested), " more could not be tested."))
    return(invisible())
  }
  say("Independent noise: FAILS. Residuals are dependent in ", count_text(nrow(dependent)), " of ",
      tested, ". That points to a hidden common cause, ",
      if (is_additive) "effects that multiply" else "a curved relation",
      ", or a spread that changes with a cause. Directions and weights can then be wrong. ",
      if (is_additive) "Try adding the missing cause." else
        "Try `additive_lingam()`, which fits curves and logs, or add the missing cause.",
      if (nrow(dependent) > 6) " The clearest:")
  columns <- intersect(c("group", "first", "second", "strength", "p.adjusted"), names(dependent))
  print_rows(utils::head(dependent[columns], 6))
}
