# The contract between estimators and verbs. An estimator joins it by being declared.

declared_estimators <- function() {
  sub("^estimator_", "", ls(asNamespace("paralingam"), pattern = "^estimator_"))
}

# Where each visit has vertices of its own, test-estimator-longitudinal.R tries the verbs.
has_plain_vertices <- function(name) !"visit" %in% find_estimator(name)$roles

# Fits the diamond, with a value for each role that the estimator declares.
contract_fit <- function(estimator, X = diamond_data(600), ...) {
  for (package in estimator$packages) skip_if_not_installed(package)
  rows <- seq_len(nrow(X))
  roles <- list(group = list(group = rows %% 2), subject = list(id = (rows - 1) %/% 150),
                time = list(time = rows), levels = list(subject_effects = TRUE))
  arguments <- unlist(unname(roles[estimator$roles]), recursive = FALSE)
  withr::with_seed(1, do.call(estimator$entry, c(list(X), arguments, list(...))))
}

new_verb <- function(run, needs = character(), package = NULL) mget(c("run", "needs", "package"))

# Each `run` is true if the answer is right for the diamond.
contract_verbs <- function(fit) {
  X <- diamond_data(600)
  first <- function(x) if (is.matrix(x) || inherits(x, "summary.paralingam")) x else x[[1]]
  has_arc <- function(table, column = "estimate", value = 1.5) {
    chosen <- table$from == "a" & table$to == "b" & (table$lag %||% 0) == 0
    any(chosen) && all(abs(table[[column]][chosen] - value) < 0.25)
  }
  boot <- function(fit) quiet(withr::with_seed(1, bootstrap_lingam(fit, 6)))
  rows <- c("edges", "rows")
  convertible <- c("edges", "one_graph", "no_past")
  list(
    print = new_verb(function(fit) grepl(glance(fit)$method[1], printed(fit), fixed = TRUE)),
    summary = new_verb(function(fit) {
      identical(first(summary(fit))$variables$variable, causal_order(fit)) &&
        grepl("in causal order", printed(summary(fit)))
    }),
    order = new_verb(function(fit) !is.unsorted(match(c("a", "b", "d"), causal_order(fit)))),
    glance = new_verb(function(fit) sum(glance(fit)$nobs) == nobs(fit)),
    stats = new_verb(function(fit) search_stats(fit)$edge_seconds >= 0),
    igraph = new_verb(function(fit) igraph::vcount(as.igraph(fit)) == 5, "one_graph"),
    tidy = new_verb(function(fit) has_arc(tidy(fit)), "edges"),
    intervals = new_verb(function(fit) has_arc(quiet(tidy(fit, conf.int = TRUE))), "edges"),
    coef = new_verb(function(fit) abs(first(coef(fit))["a", "b"] - 1.5) < 0.25, "edges"),
    plot = new_verb(function(fit) all(names(X) %in% drawn_text(plot(fit))$label), "edges"),
    heatmap = new_verb(function(fit) "d" %in% drawn_text(plot(fit, type = "heatmap"))$label,
                       "edges"),
    fitted = new_verb(function(fit) sd(first(fitted(fit))[, "d"]) > 1.5, rows),
    residuals = new_verb(function(fit) sd(first(residuals(fit))[, "d"]) < 0.7, rows),
    predict = new_verb(function(fit) {
      cor(quiet(predict(fit, X))[, "d"], X$d, use = "complete.obs") > 0.9
    }, c("edges", "one_graph")),
    simulate = new_verb(function(fit) {
      abs(mean(simulate(fit, 2000, seed = 1, intervene = list(a = 10))$b) - 16) < 1
    }, c(rows, "one_graph")),
    effects = new_verb(function(fit) has_arc(total_effects(fit)), rows),
    paths = new_verb(function(fit) has_arc(total_effects(fit, method = "path")), "edges"),
    checks = new_verb(function(fit) {
      checks <- check_assumptions(fit, alpha = 0.001)
      checks$independent && grepl("Verdict", printed(checks)) && nrow(drawn_text(plot(checks))) > 9
    }, rows),
    bootstrap = new_verb(function(fit) {
      replicates <- boot(fit)
      # A half of these rows can show a false pair. test-pairs.R tests the warning.
      effects <- suppressWarnings(total_effects(replicates),
                                  classes = "paralingam_warning_unidentified_replicates")
      all(has_arc(tidy(replicates)), has_arc(effects),
          has_arc(path_probabilities(replicates), "path_probability", 1),
          identical(order_positions(replicates)$variable, causal_order(fit)),
          grepl("6 replicates", printed(replicates)),
          "a -> b" %in% drawn_text(plot(replicates))$label)
    }, rows),
    edge_checks = new_verb(function(fit) {
      checks <- check_edges(fit, alpha = 0.001)
      all(nrow(checks) == nrow(tidy(fit)), checks$problem %in% c("none", NA),
          length(drawn(plot(checks, most = 1), "C_plot_new")) == 2)
    }, rows),
    consensus = new_verb(function(fit) {
      group <- if (inherits(fit, "list")) names(fit)[1]
      has_arc(tidy(consensus_graph(boot(fit), 0.8, group = group)), "probability", 1)
    }, rows),
    likelihood = new_verb(function(fit) {
      # The five uniform noises have an entropy of 4 * log(2), and a Gaussian fit 0.88 more.
      per_row <- -c(logLik(fit)) / nobs(fit)
      per_row > 4 * log(2) - 0.1 && per_row < 4 * log(2) + 0.8
    }, c("edges", if (is.null(glance(fit)$logLik)) "rows")),
    augment = new_verb(function(fit) sd(augment(fit)$.resid_d, na.rm = TRUE) < 0.7, rows),
    compare = new_verb(function(fit) all(compare_graphs(fit, tidy(fit))$f1 == 1), "edges"),
    prior = new_verb(function(fit) {
      "a b" %in% do.call(paste, as_prior_knowledge(fit, directed = TRUE)$whitelist)
    }, c("edges", "one_graph")),
    amat = new_verb(function(fit) as_amat(fit)["b", "a"] == 1, convertible),
    lavaan = new_verb(function(fit) grepl("b ~ a", as_lavaan(fit)), convertible),
    bn_fit = new_verb(function(fit) "a" %in% as_bn_fit(fit)$b$parents, convertible, "bnlearn"),
    bn_strength = new_verb(function(fit) {
      has_arc(as_bn_strength(boot(fit), if (inherits(fit, "list")) names(fit)[1]), "strength", 1)
    }, c(rows, "no_past"), "bnlearn"),
    pardag = new_verb(function(fit) as_gauss_pardag(fit)$weight.mat()[4, 5] > 1, convertible,
                      "pcalg"),
    dagitty = new_verb(function(fit) "a" %in% dagitty::parents(as_dagitty(fit), "b"), convertible,
                       "dagitty")
  )
}

refusals <- c(edges = "no_edges", rows = "no_data", one_graph = "several_groups",
              no_past = "time_series")

expect_contract <- function(fit, lacks) {
  verbs <- Filter(function(verb) rlang::is_installed(verb$package %||% "base"), contract_verbs(fit))
  for (name in names(verbs)) {
    unmet <- intersect(verbs[[name]]$needs, lacks)
    # Within subjects, effects always come from the paths.
    if (name == "effects" && !is.null(models_of(fit)[[1]]$subjects)) unmet <- setdiff(unmet, "rows")
    if (length(unmet) == 0) {
      expect_true(verbs[[name]]$run(fit), label = name)
    } else {
      error <- expect_error(verbs[[name]]$run(fit), class = "paralingam_error", label = name)
      expect_true(inherits(error, paste0("paralingam_error_", refusals[unmet])), label = name)
    }
  }
}

test_that("every exported estimator is declared", {
  exported <- grep("lingam$", getNamespaceExports("paralingam"), value = TRUE)
  entries <- lapply(declared_estimators(), function(name) find_estimator(name)$entry)
  is_declared <- vapply(exported, function(name) {
    any(vapply(entries, identical, logical(1), getExportedValue("paralingam", name)))
  }, logical(1))
  expect_setequal(exported[!is_declared], c("bootstrap_lingam", "simulate_lingam"))
})

for (name in Filter(has_plain_vertices, declared_estimators())) {
  estimator <- find_estimator(name)
  takes <- function(option) option %in% names(formals(estimator$entry))
  lacks <- c(if ("group" %in% estimator$roles) "one_graph",
             if ("time" %in% estimator$roles) "no_past")

  test_that(paste(estimator$label, "answers every verb, or refuses for what it lacks"), {
    expect_contract(contract_fit(estimator), lacks)
    expect_contract(contract_fit(estimator, keep_data = FALSE), c(lacks, "rows"))
    if (takes("edges")) expect_contract(contract_fit(estimator, edges = "none"), c(lacks, "edges"))
    if (takes("prior")) {
      prior <- prior_knowledge(exogenous = c("a", "e"), whitelist = c("e", "c"))
      fit <- contract_fit(estimator, prior = prior)
      expect_true("e c" %in% arcs_of(fit))
      expect_contract(fit, lacks)
    }
  })

  test_that(paste(estimator$label, "adjusts for a factor that drives every variable"), {
    site <- withr::with_seed(1, sample(c("north", "south", "west"), 600, TRUE))
    X <- data.frame(diamond_data(600) + outer(match(site, sort(unique(site)))^2, c(1, -2, 3, 1, 2)),
                    site)
    fit <- contract_fit(estimator, X, covariates = ~ site)
    edges <- tidy(fit)
    expect_near(mean(edges$estimate[edges$from == "a" & edges$to == "b"]), 1.5, 0.2)
    expect_false("e" %in% c(edges$from, edges$to))
    expect_match(printed(fit), "Adjusted for site")
    expect_true(check_assumptions(fit, alpha = 0.001)$independent)
    for (source in list(fit, quiet(withr::with_seed(1, bootstrap_lingam(fit, 6))))) {
      direct <- subset(covariate_effects(source), term == "sitesouth" & to == "e")
      expect_near(mean(direct$estimate), 9, 0.15)
      total <- subset(total_effects(source, "site", "b"), from == "sitewest")
      expect_near(mean(total$estimate), 16, 0.4)
    }
  })

  test_that(paste(estimator$label, "drops constants, and its verbs take rows that have them"), {
    X <- data.frame(zero = 0, diamond_data(600), site = "north")
    expect_message(fit <- contract_fit(estimator, X, constant = "drop"),
                   '2 constant columns: "zero" and "site"', class = "paralingam_message_constant")
    expect_same_fit(fit, contract_fit(estimator))
    expect_match(printed(fit), 'Dropped as constant: "zero" and "site"')
    expect_setequal(determined_variables(fit)$variable, c("zero", "site"))
    again <- withr::with_seed(1, quiet(update(fit, penalty = 2)))
    expect_identical(determined_variables(again), determined_variables(fit))
    one <- if ("group" %in% estimator$roles) fit[[1]] else fit
    for (verb in list(predict, logLik, function(fit, X) augment(fit, newdata = X)$.resid_d)) {
      expect_identical(quiet(verb(one, X)), quiet(verb(one, diamond_data(600))))
    }
  })

  test_that(paste(estimator$label, "is saved whole, as plain data"), {
    fit <- contract_fit(estimator)
    file <- withr::local_tempfile()
    saveRDS(fit, file)
    expect_identical(answers_of(readRDS(file)), answers_of(fit))
    types <- rapply(models_of(fit), typeof, how = "unlist")
    expect_true(all(types %in% c("logical", "integer", "double", "character", "NULL")))
  })

  test_that(paste(estimator$label, "refuses bad input in the user's terms"), {
    error <- expect_error(contract_fit(estimator, transform(diamond_data(600), e = 1)),
                          class = "paralingam_error_constant_column")
    expect_identical(error$columns, "e")
    expect_error(contract_fit(estimator, penalty = -1), class = "paralingam_error_argument")
    expect_error(contract_fit(estimator, nonsense = 1), class = "paralingam_error_argument")
    gappy <- transform(diamond_data(600), e = replace(e, 7, NA))
    expect_error(contract_fit(estimator, gappy), class = "paralingam_error_missing_values")
    expect_identical(glance(quiet(contract_fit(estimator, gappy, na_action = "omit")))$omitted[1],
                     1L)
  })

  if (is.null(estimator$quick_replicates)) next
  test_that(paste(estimator$label, "has the same replicates by its quick path as by its fit"), {
    X <- transform(diamond_data(600), rare = c(1:4, numeric(596)))
    job <- replicate_job(models_of(quiet(contract_fit(estimator, X, threads = 1))))
    plain <- function(result) {
      lapply(result$replicates, function(replicate) {
        c(replicate$failure, replicate$order, replicate$determined,
          unlist(lapply(replicate$edges, `[`, c("from", "to", "estimate")), use.names = FALSE))
      })
    }
    seeds <- 1:120
    quick <- plain(estimator$quick_replicates(job$parts, seeds, job$settings, job$prior))
    expect_true("constant_column" %in% unlist(quick))
    expect_identical(quick, plain(refit_each(estimator, job$parts, seeds, job$settings, job$prior)))
  })
}
