#' Covariates, outcomes, imputations, and warnings about a table
#'
#' What the estimators have in common. [The overview][paralingam-package] says which takes what.
#'
#' # Covariates
#' Covariates are causes that are given and not modelled, such as age, sex, centre or treatment arm.
#' They may be factors, and may depend on each other, but none may be an effect of a variable. The
#' order and the edges are found with them held fixed. Every equation, effect, check and resample
#' then holds them all, unpruned. As in [lm()], an aliased term is left out and its effects are
#' `NA`. [covariate_effects()] gives their direct effects.
#'
#' # An outcome
#' An `outcome` is a last vertex, with a logistic equation if it has two values and a Cox equation
#' if it is a `Surv()` time. It takes no part in the order. Its parents are chosen in steps by the
#' BIC, which for Cox counts events and not rows, at a price of at least twice the logarithm of the
#' number of candidates. Weights into it are those of [glm()] or `survival::coxph()`: conditional
#' log odds of the greater value or second level, or log hazard ratios. The fit warns of separation,
#' and of under five events a coefficient. [check_assumptions()] tests for curved risks, and for
#' hazards that are not proportional.
#'
#' With `strata(site)` among the `covariates`, a Cox equation has a baseline hazard for each site in
#' place of a coefficient, so the sites' hazards need not be proportional. Other equations take it
#' for a factor. `strata(site, sex)` has one for each combination. It must be a term of its own,
#' without options.
#'
#' # Competing causes
#' With `outcome = ~ survival::Surv(time, factor(status))`, the first level is censoring. Each other
#' level that occurs is a vertex, with its own parents and a Cox equation for its cause-specific
#' hazard. It is named by its level, in a prior too, so give the factor `labels`. A weight of 0 does
#' not mean that the risk of that cause stays the same: what raises one hazard leaves fewer subjects
#' for the others. [predict()][predict.paralingam] gives the cumulative incidences. Every cause ends
#' the follow-up, so states that a subject passes through are not modelled.
#'
#' # Multiple imputation
#' `X` may be a `mids` from `mice::mice()`, or a long table of imputations as mice, SAS, SPSS or
#' Stata write it. One graph is found from the completed tables together. Edges are priced at the
#' rows of one table, and `penalty` is divided by the square of the share of cells that was
#' observed. Edges cost more at a variable or an outcome that has more than its share of imputed
#' values. Weights and effects are pooled by Rubin's rules, with the degrees of freedom of
#' `mice::pool()`. `vignette("clinical")` says when this is sound.
#'
#' # Warnings about the table
#' Warnings name an extreme value that is repeated and stands apart, as a code such as -99 for
#' missing values does, and a single row so far from the rest that it outweighs them all.
#'
#' Rows must be independent and alike. Warnings name a column that looks like an identifier, edges
#' that rest on three rows or fewer, and rows with a wider spread than others in most variables.
#' Rows that are copies of each other, or one subject's start-stop intervals, get a warning too. If
#' 45% or more are such repeats, edges are priced at the number of distinct rows or subjects.
#' `print()` names variables with a floor, a ceiling or a short scale, which [check_edges()] allows
#' for. `vignette("accuracy")` says how often these warnings are right.
#'
#' @name paralingam-tables
NULL
