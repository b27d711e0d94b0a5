derived_data <- function() {
  X <- diamond_data()
  total <- X$a + 2 * X$e
  cbind(X, total, twice = 1 - 2 * total, feet = 3.28 * X$b, rounded = round(X$c + X$d, 6), zero = 0)
}

derived_fit <- function(X = derived_data(), ...) {
  tiers <- list(c("a", "b", "c", "d", "e"), c("total", "twice", "feet", "rounded"))
  quiet(paralingam(X, constant = "drop", prior = prior_knowledge(tiers = tiers), ...))
}

test_that("each kind is listed with its weights, whatever else the fit keeps", {
  sorted <- function(table) `rownames<-`(table[order(table$variable, table$by), ], NULL)
  expected <- data.frame(
    variable = c("feet", "rounded", "rounded", "total", "total", "twice", "zero"),
    kind = c("multiple", "near", "near", "combination", "combination", "multiple", "constant"),
    by = c("b", "c", "d", "a", "e", "total", NA), weight = c(3.28, 1, 1, 1, 2, -2, NA)
  )
  for (fit in list(derived_fit(), derived_fit(edges = "none", keep_data = FALSE))) {
    expect_equal(sorted(determined_variables(fit)), expected, tolerance = 1e-6)
  }
  expect_identical(determined_variables(paralingam(diamond_data())), expected[0, ])
})

test_that("the terms give back each determined flux, and each pathway is one set of multiples", {
  X <- flux_data(600, 20)
  fit <- quiet(paralingam(X, constant = "drop", tolerance = 1e-9))
  terms <- subset(determined_variables(fit), kind != "constant")
  expect_setequal(terms$variable, names(which(setNames(igraph::V(fit)$determined,
                                                       igraph::V(fit)$name))))
  left <- vapply(split(terms, terms$variable), function(own) {
    deviation(X[, own$variable[1]] - X[, own$by, drop = FALSE] %*% own$weight)
  }, numeric(1))
  expect_lt(max(left), 1e-9)
  multiples <- terms[terms$kind == "multiple", ]
  pathway <- function(step) as.integer(sub("step", "", step)) %% 20
  expect_identical(pathway(multiples$variable), pathway(multiples$by))
  expect_identical(c(unname(table(multiples$by))), rep(2L, 20))
})

test_that("groups, lags and the other estimators are listed too", {
  X <- transform(trial_data(), twice = ifelse(arm == "drug", 2, 3) * other)
  groups <- determined_variables(quiet(multigroup_lingam(X, "arm")))
  expect_equal(groups[c("group", "weight")], data.frame(group = c("placebo", "drug"), weight = 3:2))
  series <- transform(series_data(), change = x - c(0, x[-1500]))
  terms <- determined_variables(quiet(var_lingam(series, 1)))
  expect_equal(as.list(terms[order(terms$lag), ]),
               list(variable = c("change", "change"), kind = c("combination", "combination"),
                    by = c("x", "x"), lag = 0:1, weight = c(1, -1)))
  sparse <- determined_variables(quiet(sparse_lingam(transform(diamond_data(), feet = 3.28 * e))))
  expect_setequal(c(sparse$variable, sparse$by), c("e", "feet"))
  expect_equal(abs(log(sparse$weight)), log(3.28))
})

test_that("a fit that was saved in format 1 gives its combination", {
  terms <- determined_variables(readRDS(test_path("fixtures", "format-1-rarer.rds"))$collinear)
  expect_setequal(c(terms$variable, terms$by), c("a", "e", "total"))
  expect_equal(abs(terms$weight), c(1, 1))
})

test_that("the warning, print and summary stay short with a thousand determined variables", {
  X <- simulated(1, 1100, 8)$data
  X <- cbind(X, X %*% withr::with_seed(1, matrix(sample(-2:2, 8000, TRUE) + 0.5, 8)))
  colnames(X) <- paste0("R", 1:1008)
  warning <- quiet(expect_warning(fit <- paralingam(X), class = "paralingam_warning_collinear"))
  expect_lt(nchar(conditionMessage(warning), "bytes"), getOption("warning.length"))
  expect_length(warning$columns, 1000)
  expect_lt(length(capture.output(print(fit))), 25)
  expect_lt(length(capture.output(print(summary(fit)))), 170)
  expect_length(summary(fit)$dependences, 1000)
  expect_lt(nrow(drawn_text(plot(fit))), 60)
})
