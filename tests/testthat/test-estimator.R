# What every declared estimator must do. helper-contract.R describes the contract.

# With a value for each role that the estimator always reads.
contract_fit <- function(estimator, X = diamond_data(600), ...) {
  cell_fit(new_cell(estimator, X = X), ...)
}

test_that("every exported estimator is declared", {
  exported <- grep("lingam$", getNamespaceExports("paralingam"), value = TRUE)
  entries <- lapply(declared("estimator"), `[[`, "entry")
  is_declared <- vapply(exported, function(name) {
    any(vapply(entries, identical, logical(1), getExportedValue("paralingam", name)))
  }, logical(1))
  expect_setequal(exported[!is_declared], c("bootstrap_lingam", "simulate_lingam"))
})

for (estimator in declared("estimator")) {
  takes <- function(option) option %in% names(formals(estimator$entry))

  test_that(paste(estimator$label, "answers every verb, or refuses for what it lacks"), {
    cell <- new_cell(estimator)
    expect_contract(cell_fit(cell), cell)
    expect_contract(cell_fit(cell, keep_data = FALSE), cell, "rows")
    if (takes("edges")) expect_contract(cell_fit(cell, edges = "none"), cell, "edges")
    if (takes("prior")) {
      prior <- prior_knowledge(exogenous = c("a", "e"), whitelist = c("e", "c"))
      fit <- cell_fit(cell, prior = prior)
      expect_true("e c" %in% arcs_of(fit))
      expect_contract(fit, cell)
    }
  })

  # Each visit has vertices of its own, and test-estimator-longitudinal.R tries the rest with those.
  if ("visits" %in% estimator$roles) next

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
