#' @section Which estimator?:
#' **Start with [additive_lingam()]**, which takes skewed values, curved effects, factors and
#' detection limits as they are. `vignette("paralingam")` walks through a first fit. The other
#' estimators are linear, and each is for one further need.
#'
#' | your data | use | guide |
#' | --- | --- | --- |
#' | A table as it was measured | [additive_lingam()] | `measured` |
#' | Many thousands of variables, or hundreds with many parents | [sparse_lingam()] | `omics` |
#' | 10 to 20 rows a variable or more, for DirectLiNGAM's answer | [paralingam()] | `clinical` |
#' | Many rows, for a second opinion on that | [ica_lingam()] | `edges` |
#' | Arms or sites that share an order | [multigroup_lingam()] | `clinical` |
#' | A common cause may be unmeasured | [confounded_lingam()] | `edges` |
#' | A time series, or visits with one mechanism | [var_lingam()] | `repeated` |
#' | Visits with a mechanism that changes | [longitudinal_lingam()] | `repeated` |
#'
#' Read a guide with `vignette("measured")` and so on. Where a help page speaks of a fit from
#' `paralingam()` or one of its variants, it means any of these.
#'
#' @section What else do you have?:
#' | you have | give | to |
#' | --- | --- | --- |
#' | Age, sex, batch or arm | [covariates][paralingam-tables] | any of those |
#' | A binary or survival endpoint | an [outcome][paralingam-tables] | the first five |
#' | Missing values | [imputations][paralingam-tables] | the first five |
#' | Knockouts or drugs | `targets`, as in `vignette("experiments")` | the first three |
#' | Known directions | [prior_knowledge()] | all but `ica_lingam()` |
#' | A graph from pcalg or bnlearn | [as_prior_knowledge()] | all but `ica_lingam()` |
#' | Families or centres | `cluster` | [bootstrap_lingam()] |
#'
#' @section Which question?:
#' | to ask | use |
#' | --- | --- |
#' | What is the graph? | [plot()][plot.paralingam], [tidy()][tidy.paralingam], [causal_order()] |
#' | What are its weights as a matrix? | [adjacency_matrix()] |
#' | What shape has each effect? | [edge_curves()], [variable_types()] |
#' | Does the model hold? | [check_assumptions()] |
#' | What does each direction rest on? | [check_edges()] |
#' | Would another sample agree? | [bootstrap_lingam()], [consensus_graph()] |
#' | Do two groups differ? | [edge_differences()] |
#' | What would an intervention do? | [intervention_effects()] |
#' | What is the slope through all paths? | [total_effects()], [covariate_effects()] |
#' | Could a hidden cause explain that? | [confounding_sensitivity()] |
#' | What is this subject's value or risk? | [predict()][predict.paralingam] |
#' | Does the graph predict experiments? | [perturbation_effects()] |
#' | Which edges are worth an experiment? | [rank_edges()] |
#' | Which of two fits is better? | [logLik()][logLik.paralingam] |
#' | How near is it to a known graph? | [compare_graphs()], [simulate_lingam()] |
#' | Which columns are sums of others? | [determined_variables()] |
#' | How do I hand it on? | [as_dagitty()] and the others there, [graphml] |
#' | Can it use my GPU? | [backend_info()] |
#'
#' `vignette("accuracy")` says how many rows you need, and what a wrong model does.
#'
#' @section Conditions:
#' Errors inherit from `paralingam_error` and warnings from `paralingam_warning`. Each also has a
#' class for its cause, such as `paralingam_error_missing_values` or
#' `paralingam_warning_collinear`, so a program can handle one cause and leave the rest. Errors
#' carry your `call`. Where particular columns are at fault, the field `columns` names them.
#'
#' @section Saved objects:
#' Fits, priors, bootstraps, checks and consensus graphs are plain R data. What `saveRDS()` wrote
#' opens in every later version of the package.
#'
#' This package's functions do not need a fit's igraph part, so they work whichever igraph
#' saved it. For igraph's own functions, `as.igraph(fit)` makes the graph anew. igraph suggests
#' `upgrade_graph()`, which drops the fit's class. To renew the fit itself, put the class back:
#' `fit <- structure(igraph::upgrade_graph(fit), class = class(fit))`.
#'
#' @aliases paralingam-package NULL
#' @useDynLib paralingam, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||%
#' @importFrom stats coef confint fitted logLik nobs predict residuals simulate update
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom igraph as.igraph
#' @export
igraph::as.igraph
