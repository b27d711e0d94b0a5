test_that("every kind of table gives the fit of the clean matrix", {
  for (package in c("tibble", "data.table", "Matrix", "haven", "bit64")) {
    skip_if_not_installed(package)
  }
  X <- round(1000 * chain_data())
  frame <- as.data.frame(X)
  integers <- X
  storage.mode(integers) <- "integer"
  tables <- list(
    frame, tibble::as_tibble(frame), data.table::as.data.table(frame), ts(X), integers,
    Matrix::Matrix(X), Matrix::Matrix(X, sparse = TRUE), I(X),
    replace(frame, "x", list(haven::labelled(frame$x, c(low = 0), "Dose"))),
    replace(frame, "x", list(bit64::as.integer64(frame$x))),
    replace(frame, "x", list(matrix(frame$x)))
  )
  expected <- paralingam(X)
  for (table in tables) expect_same_fit(paralingam(table), expected)
  expect_equal(adjacency_matrix(paralingam(scale(X))), coef(expected, standardized = TRUE))
})

test_that("a matrix column is spread as as.matrix() spreads it", {
  X <- chain_data()
  frame <- data.frame(z = X[, "z"])
  frame$lab <- X[, c("x", "y")]
  expect_same_fit(paralingam(frame), paralingam(as.matrix(frame)))
  expect_identical(causal_order(paralingam(frame)), c("lab.x", "lab.y", "z"))
})

test_that("SPSS codes for missing values are missing", {
  skip_if_not_installed("haven")
  X <- as.data.frame(chain_data())
  coded <- X
  coded$x <- haven::labelled_spss(replace(X$x, 1:3, 999), na_values = 999)
  expect_same_fit(quiet(paralingam(coded, na_action = "omit")), paralingam(X[-(1:3), ]))
})

test_that("units and offsets change only the weights", {
  X <- simulated(2, 500, 8, "dense")$data
  fit <- paralingam(X)
  for (factor in c(1e-170, 1e-6, 1e8, 1e160)) {
    for (units in list(rep(factor, 8), replace(rep(1, 8), 3, factor))) {
      scaled <- paralingam(X * rep(units, each = 500))
      expect_identical(causal_order(scaled), causal_order(fit))
      expect_equal(adjacency_matrix(scaled) / outer(1 / units, units), adjacency_matrix(fit))
      expect_equal(igraph::V(scaled)$sigma / units, igraph::V(fit)$sigma)
      expect_equal(check_assumptions(scaled), check_assumptions(fit))
    }
  }
  expect_same_fit(paralingam(X + 1e9), fit, tolerance = 1e-6)
})

test_that("columns without names become V1, V2, and so on", {
  expect_identical(causal_order(paralingam(unname(chain_data()))), c("V2", "V3", "V1"))
})

test_that("odd names survive in every output", {
  X <- setNames(diamond_data(), odd_names)
  fit <- paralingam(X, prior = prior_knowledge(sinks = odd_names[1]))
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 5))
  outputs <- list(
    causal_order(fit), igraph::V(fit)$name, rownames(adjacency_matrix(fit)), colnames(fitted(fit)),
    colnames(predict(fit, X)), names(simulate(fit, seed = 1)), unique(total_effects(fit)$from),
    summary(fit)$variables$variable, order_positions(boot)$variable,
    check_assumptions(fit)$normality$variable
  )
  for (names in outputs) expect_setequal(names, odd_names)
  expect_match(printed(fit), "{stop('ran')}", fixed = TRUE)
  expect_match(printed(boot), "IL-6 (pg/mL)", fixed = TRUE)
})

test_that("duplicate and empty names are refused", {
  X <- chain_data()
  expect_refusal(paralingam(`colnames<-`(X, c("a", "b", "a"))), "names")
  expect_refusal(paralingam(`colnames<-`(X, c("", "b", NA))), "names")
})

test_that("what is not a table, or an empty one, is refused", {
  X <- as.data.frame(chain_data())
  expect_refusal(paralingam(X[0, ]), "empty_table")
  expect_refusal(paralingam(X[0]), "empty_table")
  expect_refusal(paralingam("trial.csv"), "not_a_table")
  expect_refusal(paralingam(as.list(X)), "not_a_table")
  expect_refusal(paralingam(NULL), "not_a_table")
  expect_refusal(paralingam(array(1, c(9, 2, 2))), "not_a_table")
})

test_that("too many variables are refused before the table is copied", {
  expect_refusal(paralingam(matrix(0, 2, 30001)), "too_many_variables")
  skip_if_not_installed("Matrix")
  expect_refusal(paralingam(Matrix::sparseMatrix(1, 1, x = 1, dims = c(1e6, 1e5))),
                 "too_many_variables")
})
