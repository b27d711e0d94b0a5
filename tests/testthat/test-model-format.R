format_1_objects <- function() {
  c(readRDS(test_path("fixtures", "format-1.rds")),
    readRDS(test_path("fixtures", "format-1-rarer.rds")))
}

# The one correction to those answers: an effect without a path had an interval from 0 to 0.
without_point_intervals <- function(answer) {
  if (is.data.frame(answer) && !is.null(answer$std.error)) {
    is_point <- which(answer$conf.low == 0 & answer$conf.high == 0)
    answer[is_point, c("std.error", "conf.low", "conf.high")] <- NA
  }
  answer
}

# Two results on an outcome were corrected, and have tests of their own. Its pooled intervals have
# mice's degrees of freedom, and its total effects allow for its other causes.
without_corrected <- function(answers, name) {
  if (name == "groups_boot") answers$effects <- answers$effects[answers$effects$to != "dead", ]
  if (name == "imputed") {
    for (question in intersect(c("effects", "slopes", "covariates"), names(answers))) {
      answers[[question]][answers[[question]]$to == "dead", c("conf.low", "conf.high")] <- NA
    }
    answers$intervals <- answers$intervals[!grepl("dead$", rownames(answers$intervals)), ]
  }
  answers
}

# Versions of mice differ slightly in their degrees of freedom where little is missing. Those of
# survival differ in whether a `Surv()` has a `clabel`.
expect_frozen <- function(answers, frozen, name) {
  expect_equal(without_corrected(answers, name), without_corrected(frozen, name),
               ignore_attr = "clabel",
               tolerance = if (name == "imputed") 1e-5 else 1e-7, label = name)
}

test_that("every kind of object in format 1 gives the answers that its own version gave", {
  stored <- format_1_objects()
  frozen <- readRDS(test_path("fixtures", "format-1-answers.rds"))
  expect_named(frozen, names(stored))
  # The advice that is printed after these facts is not stored.
  expect_match(printed(stored$info), sub("Install it.*", "", frozen$info$printed), fixed = TRUE)
  for (name in setdiff(names(stored), "info")) {
    expect_equal(answers_of(stored[[name]]), lapply(frozen[[name]], without_point_intervals),
                 tolerance = 1e-9, label = name)
  }
  expect_match(printed(stored$checks), "5 of 5 residuals.*passes.*10 pairs")
})

test_that("every kind of object in format 2 gives the answers that it gave", {
  frozen <- readRDS(test_path("fixtures", "format-2.rds"))
  expect_equal(lapply(frozen$objects, answers_of), frozen$answers, tolerance = 1e-9)
})

test_that("stored fits of cohorts and repeated measures give the answers that they gave", {
  skip_if_not_installed("mice")
  skip_if_not_installed("survival")
  frozen <- readRDS(test_path("fixtures", "format-2-cohort.rds"))
  for (name in names(frozen$objects)) {
    expect_frozen(cohort_answers_of(frozen$objects[[name]]), frozen$answers[[name]], name)
  }
})

for (file in c("format-2-last.rds", "format-2-reduced.rds", "format-3.rds",
               "format-3-measured.rds")) {
  frozen <- readRDS(test_path("fixtures", file))

  test_that(paste("every object in", file, "gives the answers that it gave"), {
    skip_if_not_installed("mice")
    skip_if_not_installed("survival")
    for (name in names(frozen$objects)) {
      expect_frozen(every_answer_of(frozen$objects[[name]]), frozen$answers[[name]], name)
    }
  })

  test_that(paste("the seeds of each bootstrap in", file, "give its replicates"), {
    skip_if_not_installed("survival")
    for (name in grep("_boot$", names(frozen$objects), value = TRUE)) {
      boot <- read_stored(frozen$objects[[name]], "bootstrap")
      job <- replicate_job(boot$models, sampling_of(boot))
      again <- run_replicates(boot$seeds, job, job$settings)
      expect_equal(stack_edges(1, again$replicates), boot$edges[[1]], tolerance = 1e-7,
                   label = name)
    }
  })
}

test_that("a stored fit with codings and causes gives the curves and the risks that it gave", {
  skip_if_not_installed("survival")
  frozen <- readRDS(test_path("fixtures", "format-3-measured.rds"))
  expect_equal(lapply(frozen$objects[1:2], measured_answers_of), frozen$measured, tolerance = 1e-6)
})

test_that("stored tables of effects can be drawn, and give their E-values", {
  stored <- readRDS(test_path("fixtures", "format-3-effects.rds"))
  expect_written(stored$total, "Odds ratio for stroke per unit (95% CI)")
  expect_written(stored$doses, "Ratio of probabilities of stroke")
  ratios <- stored$doses$estimate
  expect_equal(confounding_sensitivity(stored$doses)$e.value, ratios + sqrt(ratios * (ratios - 1)))
})

test_that("stored experiments give the answers that they gave, and their seeds the same rows", {
  frozen <- readRDS(test_path("fixtures", "format-3-experiments.rds"))
  expect_equal(experiment_answers_of(frozen$objects), frozen$answers, tolerance = 1e-6)
})

test_that("the stored objects are of every class that has a method", {
  classes <- unlist(lapply(c(readRDS(test_path("fixtures", "format-2-last.rds"))$objects,
                             readRDS(test_path("fixtures", "format-3-effects.rds")),
                             readRDS(test_path("fixtures", "format-3-experiments.rds"))$objects),
                           class))
  # One is a fact about the machine, in format 1, and the others live only within a call.
  ours <- grep("paralingam", getNamespaceInfo("paralingam", "S3methods")[, 2], value = TRUE)
  expect_setequal(setdiff(ours, classes),
                  c("paralingam_backend_info", "paralingam_graph", "paralingam_row_view"))
})

test_that("objects in format 1 can be drawn, checked and resampled", {
  stored <- format_1_objects()
  for (name in c("fit", "groups", "series", "ica", "panel", "boot", "panel_boot", "checks")) {
    expect_gt(nrow(drawn_text(plot(stored[[name]]))), 1)
  }
  expect_true(check_assumptions(stored$panel)$non_gaussian)
  for (name in c("groups", "series")) {
    boot <- stored[[paste0(name, "_boot")]]
    job <- replicate_job(models_of(stored[[name]]))
    again <- run_replicates(boot$seeds, job, job$settings)
    expect_equal(stack_edges(1, again$replicates), boot$edges[[1]])
  }
})

test_that("a fit saved under another igraph can be read, and renewed as the help says", {
  fit <- format_1_objects()$fit
  expect_setequal(do.call(paste, as_prior_knowledge(fit, directed = TRUE)$whitelist), arcs_of(fit))
  renewed <- structure(igraph::upgrade_graph(fit), class = class(fit))
  expect_identical(tidy(renewed), tidy(fit))
  expect_silent(expect_equal(igraph::ecount(renewed), nrow(tidy(fit))))
  expect_silent(expect_true(igraph::is_dag(as.igraph(fit))))
})

test_that("an object from a later version is refused by every method, also inside another", {
  later <- function(x) replace(x, "format_version", 99L)
  prior <- prior_knowledge(sinks = "z")
  fit <- paralingam(chain_data(), prior = prior)
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 3))
  with_model <- function(change) `attr<-`(fit, "paralingam", change(model_of(fit)))
  objects <- list(
    later(prior), later(boot), later(check_assumptions(fit)), with_model(later),
    with_model(function(model) replace(model, "prior", list(later(prior)))),
    replace(boot, "models", list(lapply(boot$models, later))),
    replace(summary(fit), "model", list(later(model_of(fit)))),
    new_groups(list(a = with_model(later)))
  )
  generics <- c("print", "summary", "tidy", "glance", "plot", "coef", "nobs", "fitted", "residuals")
  for (object in objects) {
    for (generic in generics) {
      if (is.null(getS3method(generic, class(object)[1], optional = TRUE))) next
      expect_error(get(generic)(object), class = "paralingam_error_newer_format", label = generic)
    }
  }
  expect_error(total_effects(objects[[6]]), class = "paralingam_error_newer_format")
  expect_error(paralingam(chain_data(), prior = later(prior)),
               class = "paralingam_error_newer_format")
  expect_refusal(glance(with_model(function(model) replace(model, "method", "later"))),
                 "newer_format")
})
