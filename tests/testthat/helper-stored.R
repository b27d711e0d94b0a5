# One object of each class and kind that users can have saved.
stored_objects <- function() {
  withr::local_seed(1)
  prior <- prior_knowledge(tiers = list("a", c("b", "c")), sinks = "d", whitelist = c("a", "b"))
  fit <- paralingam(diamond_data(150), prior = prior)
  groups <- multigroup_lingam(trial_data(c(80, 60)), "arm")
  series <- var_lingam(series_data(120))
  list(prior = prior, fit = fit, groups = groups, series = series, ica = ica_lingam(chain_data(99)),
       boot = bootstrap_lingam(fit, 10), groups_boot = bootstrap_lingam(groups, 10),
       series_boot = bootstrap_lingam(series, 10), checks = check_assumptions(fit),
       summary = summary(fit), effects = total_effects(fit), info = backend_info())
}

rarer_objects <- function() {
  withr::local_seed(2)
  gappy <- cbind(series_data(150), id = rep(1:3, each = 50))
  gappy$x[20] <- NA
  panel <- quiet(var_lingam(gappy, 2, id = "id", na_action = "omit"))
  named <- `rownames<-`(diamond_data(80), paste0("P", 1:80))
  named$total <- named$a + named$e
  list(panel = panel, panel_boot = bootstrap_lingam(panel, 5), collinear = quiet(paralingam(named)),
       shared = var_lingam(series_data(200), keep_data = FALSE),
       bare = paralingam(chain_data(99), edges = "none"),
       ica_boot = bootstrap_lingam(ica_lingam(chain_data(99)), 5), series_summary = summary(panel),
       groups_summary = summary(multigroup_lingam(trial_data(c(80, 60)), "arm")))
}

format_2_objects <- function() {
  lagged <- prior_knowledge(blacklist = data.frame(from = "y", to = "x", lag = 1))
  withr::local_seed(3)
  sparse <- sparse_lingam(trial_data(c(150, 100)))
  objects <- c(stored_objects(), rarer_objects(),
               list(lagged = var_lingam(series_data(120), prior = lagged), sparse = sparse,
                    sparse_boot = bootstrap_lingam(sparse, 6)))
  objects[names(objects) != "info"]
}

cohort_objects <- function() {
  withr::local_seed(4)
  claims <- claim_simulations()
  X <- cohort_data(c("dead", "time", "status"), n = 150)
  gappy <- X[c(1:5, 7)]
  gappy$a[1:20] <- NA
  imputed <- paralingam(mice::mice(gappy, 2, printFlag = FALSE), outcome = "dead",
                        covariates = ~ poly(age, 2) + stage)
  cox <- cohort_fit(X[-7], outcome = ~ survival::Surv(time, status))
  long <- cbind(claims$draw_levelled_panel(runif, 60, level = 0)[-c(70, 200), ], dose = runif(298))
  panel <- var_lingam(long, id = "id", time = "visit", subject_effects = TRUE, covariates = "dose")
  prior <- prior_knowledge(blacklist = data.frame(from = "c", to = "a", lag = 1, visit = 2))
  visits <- longitudinal_lingam(long[long$visit <= 3, ], "id", "visit", covariates = "dose",
                                prior = prior)
  list(imputed = imputed, cox = cox, panel = panel, visits = visits,
       imputed_boot = bootstrap_lingam(imputed, 4), panel_boot = bootstrap_lingam(panel, 4),
       cluster_boot = bootstrap_lingam(cox, 4, cluster = rep(1:50, 3)),
       visits_boot = bootstrap_lingam(visits, 4))
}

# Every class, estimator, role and kind of equation.
every_object <- function() {
  withr::local_seed(6)
  X <- cohort_data(c("dead", "time", "status"), n = 120)
  gappy <- transform(X[c(1:4, 7)], a = replace(X$a, 1:20, NA))
  long <- shuffled_panel(40)
  prior <- prior_knowledge(blacklist = data.frame(from = "c", to = "a", lag = 1, visit = 2))
  fits <- quiet(list(
    cox = cohort_fit(X[-7], outcome = ~ survival::Surv(time, status)),
    imputed = paralingam(mice::mice(gappy, 2, printFlag = FALSE), outcome = "dead",
                         covariates = "age"),
    groups = multigroup_lingam(X[c(1:4, 6:7)], "arm", covariates = "age", outcome = "dead"),
    ica = ica_lingam(chain_data(99)), sparse = sparse_lingam(X[c(1:3, 6:7)]),
    correlated = paralingam(diamond_data(99), prior = prior_knowledge(exogenous = c("a", "b"))),
    pairs = front_door_fit(front_door_data(600)),
    panel = var_lingam(long, id = "id", time = "visit", subject_effects = TRUE, covariates = "dose",
                       na_action = "omit"),
    visits = longitudinal_lingam(long[long$visit <= 3, ], "id", "visit", covariates = "dose",
                                 prior = prior)
  ))
  boots <- quiet(c(lapply(fits[-1], bootstrap_lingam, 4),
                   list(cluster = bootstrap_lingam(fits$cox, 4, cluster = rep(1:40, 3)))))
  c(fits, rlang::set_names(boots, paste0(names(boots), "_boot")), quiet(list(
    prior = as_prior_knowledge(paralingam(diamond_data(99))), summary = summary(fits$cox),
    groups_summary = summary(fits$groups), checks = check_assumptions(fits$visits),
    edge_checks = check_edges(fits$cox), effects = total_effects(fits$imputed),
    consensus = consensus_graph(halves(fits$correlated, 6))
  )))
}

# With what version 0.3.0 added to format 2.
reduced_objects <- function() {
  X <- diamond_data(99)
  X <- round(cbind(X, zero = 0, total = X$a + X$e, twice = 2 * X$c), 5)
  fit <- quiet(paralingam(X, constant = "drop", tolerance = 1e-4))
  list(reduced = fit, reduced_boot = withr::with_seed(7, quiet(bootstrap_lingam(fit, 4))),
       reduced_summary = summary(fit))
}

# With codings, competing causes and strata.
measured_objects <- function() {
  withr::local_seed(8)
  X <- transform(measured_data(300), site = c("north", "south"))
  X$end <- survival::Surv(rexp(300, sqrt(X$marker)), factor(sample(0:2, 300, TRUE)))
  fit <- quiet(additive_lingam(X, covariates = ~ strata(site), outcome = "end"))
  list(measured = fit, measured_boot = quiet(bootstrap_lingam(fit, 4)),
       measured_summary = summary(fit), measured_checks = check_edges(fit))
}

measured_answers_of <- function(x) {
  asked(x, list(curves = function(x) edge_curves(x, "age"), risks = function(x) {
    intervention_effects(x, list(marker = 2), times = 1)[c("mean", "reference", "conf.low")]
  }))
}

every_answer_of <- function(x) {
  if (inherits(x, c("paralingam_consensus", "paralingam_edge_checks"))) {
    return(edge_answers_of(x))
  }
  questions <- if (inherits(x, c("paralingam", "paralingam_groups"))) {
    list(slopes = covariate_effects, intervals = confint, likelihood = logLik,
         augmented = function(x) head(augment(x)), pairs = confounded_pairs,
         updated = function(x) withr::with_seed(1, tidy(update(x, penalty = 2))))
  } else if (inherits(x, "paralingam_bootstrap")) {
    list(slopes = covariate_effects, intervals = confint)
  }
  c(answers_of(x), asked(x, questions))
}

cohort_answers_of <- function(x) c(answers_of(x), list(covariates = covariate_effects(x)))

# What the public functions say of an object, as plain values. A refusal is its class.
answers_of <- function(x) {
  lagged <- function(x, ...) total_effects(x, lag = 2, ...)
  fit_questions <- list(
    order = causal_order, tidy = tidy, glance = glance, nobs = nobs, coef = coef,
    stats = search_stats, fitted = fitted, residuals = residuals, effects = total_effects,
    paths = function(x) total_effects(x, method = "path"), lagged = lagged, amat = as_amat,
    variables = function(x) summary(x)$variables, dependences = function(x) summary(x)$dependences,
    drawn = function(x) `attr<-`(simulate(x, 5, seed = 1), "seed", NULL),
    graph = function(x) igraph::as_data_frame(as.igraph(x), "both"), printed = printed
  )
  questions <- switch(class(x)[1],
    paralingam = , paralingam_var = fit_questions,
    paralingam_groups = fit_questions[names(fit_questions) != "graph"],
    paralingam_bootstrap = c(
      fit_questions[c("tidy", "glance", "effects", "paths", "lagged", "printed")],
      reach = path_probabilities, positions = order_positions, differences = edge_differences
    ),
    paralingam_checks = fit_questions[c("tidy", "glance")],
    paralingam_prior = list(printed = printed, tidy = function(x) {
      tidy(paralingam(diamond_data(150), prior = x))
    }),
    fit_questions["printed"]
  )
  asked(x, questions)
}

asked <- function(x, questions) {
  lapply(questions, function(ask) {
    tryCatch(without_plot_class(quiet(ask(x))), paralingam_error = function(error) class(error)[1])
  })
}

# Total effects were frozen before they had a class for `plot()`, and a record of their level.
without_plot_class <- function(answer) {
  if (!inherits(answer, "paralingam_effects")) {
    return(answer)
  }
  structure(answer, class = class(answer)[-1], paralingam_query = NULL)
}
