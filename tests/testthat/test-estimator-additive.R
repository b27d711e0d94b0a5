X <- measured_data()
fit <- additive_lingam(X)

test_that("a raw table gives its graph, with the shape and the scale of each edge", {
  expect_identical(arcs_of(fit), measured_arcs)
  edges <- tidy(fit)
  edges <- edges[order(edges$from), ]
  expect_identical(edges$shape, c("curve", "levels", "line"))
  expect_identical(edges$scale, c("log", "log", "log odds per log"))
  expect_near(edges$estimate[3], 1.5, 0.25)
  expect_identical(igraph::vertex_attr(fit, "name"), names(X))
})

test_that("threads, units and the order of rows and columns change nothing", {
  graph <- withr::with_seed(4, claim_simulations()$everything_graph(300, 15))
  shapes_of <- function(X, ...) {
    with(tidy(quiet(additive_lingam(X, ...))), sort(paste(from, to, shape, scale)))
  }
  expect_same_fit(quiet(additive_lingam(graph$data, threads = 2)),
                  quiet(additive_lingam(graph$data, threads = 1)))
  expected <- shapes_of(graph$data)
  expect_gt(length(expected), 15)
  expect_identical(shapes_of(graph$data[300:1, 15:1]), expected)
  rescaled <- Map(function(x, unit) if (is.factor(x)) x else x * unit, graph$data,
                  10^(-7:7 * 10))
  expect_identical(shapes_of(list2DF(rescaled)), expected)
})

test_that("it draws no random numbers", {
  withr::local_seed(1)
  before <- .Random.seed
  additive_lingam(X)
  expect_identical(.Random.seed, before)
})

test_that("`curves`, `scales` and `limits` turn each off, or name variables", {
  shapes <- function(...) tidy(quiet(additive_lingam(X, ...)))$shape
  expect_false("curve" %in% shapes(curves = FALSE))
  expect_identical(shapes(curves = "age"), shapes())
  types <- function(...) variable_types(quiet(additive_lingam(X, ...)))
  expect_identical(types(scales = FALSE)$scale, c(NA, rep("linear", 3), NA))
  expect_identical(types(scales = "marker")$scale, c(NA, "linear", "log", "linear", NA))
  expect_identical(types(limits = FALSE)$lower, c(NA, rep(-Inf, 3), NA))
  given <- types(limits = list(age = c(NA, 75)))
  expect_identical(c(given$upper[4], given$lower[2]), c(75, 0.3))
})

test_that("arguments that cannot be meant are refused with the reason", {
  expect_refusal(additive_lingam(X, curves = 1), "argument")
  expect_error(additive_lingam(X, curves = "agee"), "agee", class = "paralingam_error")
  expect_refusal(additive_lingam(X, scales = "group"), "argument")
  expect_refusal(additive_lingam(X, limits = c(0.3, Inf)), "argument")
  expect_refusal(additive_lingam(X, limits = list(crp = 0.3)), "argument")
  expect_refusal(additive_lingam(X, limits = list(stage = c(1, 3))), "argument")
  expect_refusal(additive_lingam(X, limits = list(age = c(100, 200))), "argument")
})

test_that("a table past the memory is refused before it is read", {
  skip_if_not_installed("Matrix")
  expect_error(additive_lingam(Matrix::sparseMatrix(1, 1, x = 1, dims = c(2e7, 2e4))),
               class = "paralingam_error_memory")
})

test_that("priors and `max_parents` hold", {
  prior <- prior_knowledge(whitelist = c("stage", "age"), blacklist = c("age", "crp"))
  arcs <- arcs_of(quiet(additive_lingam(X, prior = prior)))
  expect_identical(c("stage age", "age crp") %in% arcs, c(TRUE, FALSE))
  expect_identical(nrow(tidy(additive_lingam(X, max_parents = 0))), 0L)
})

test_that("rare levels and separation give finite weights, and a warning", {
  Y <- withr::with_seed(1, data.frame(x = rexp(200), rare = c("z", "y", rep(c("a", "b"), 99))))
  Y$band <- cut(Y$x, c(0, 0.5, 1.5, Inf), ordered_result = TRUE)
  separated <- expect_caution(in_given_order(Y), "separation")
  expect_identical(arcs_of(separated), "x band")
  expect_true(all(is.finite(c(tidy(separated)$estimate, logLik(separated)))))
  boot <- quiet(withr::with_seed(1, bootstrap_lingam(separated, 8)))
  expect_identical(glance(boot)$degenerate, 0L)
})

test_that("an outcome's equation has curves", {
  skip_if_not_installed("survival")
  Y <- withr::with_seed(1, transform(X, time = rexp(600, exp(((age - 50) / 20)^2)),
                                     ill = rlogis(600) < 2 - ((age - 50) / 12)^2))
  for (outcome in list(~ survival::Surv(time), ~ ill)) {
    edges <- tidy(additive_lingam(Y[c(names(X), all.vars(outcome))], outcome = outcome))
    edges <- edges[!edges$to %in% names(X), ]
    expect_identical(paste(edges$from, edges$shape), "age curve")
  }
})

test_that("draws have the table's classes, signs, limits and curves", {
  drawn <- simulate(fit, 4000, seed = 1)
  expect_identical(lapply(drawn, attributes), lapply(X, attributes))
  expect_identical(min(drawn$crp), 0.3)
  expect_gt(min(drawn$marker), 0)
  expect_near(mean(drawn$crp == 0.3), mean(X$crp == 0.3), 0.03)
  expect_near(c(table(drawn$stage)) / 4000, c(table(X$stage)) / 600, 0.03)
  at <- function(...) simulate(fit, 2000, seed = 1, intervene = list(...))
  expect_near(median(log(at(age = 75)$crp)), 2.25 - 0.5, 0.25)
  expect_near(mean(log(at(group = "B")$marker / at(group = "O")$marker)), 2, 0.15)
})

test_that("predictions are means in the table's units, or the probabilities of levels", {
  means <- predict(fit, data.frame(group = c("A", "B", "O")), "marker")[, 1]
  expect_near(means / (exp(c(0, 1, -1)) * sinh(1)), rep(1, 3), 0.1)
  shares <- predict(fit, data.frame(marker = 1), "stage", type = "probability")
  expect_near(c(as.matrix(shares)), diff(c(0, plogis(c(-1, 0.5, 2)), 1)), 0.05)
  expect_refusal(predict(fit, data.frame(group = "AB"), "marker"), "new_level")
  off <- expect_caution(predict(fit, data.frame(marker = -1), "stage"), "off_scale")
  expect_identical(c(off), NA_real_)
})

test_that("beyond the data a curve goes on as a line, and `predict()` says so", {
  Y <- withr::with_seed(1, transform(data.frame(x = runif(400, -2, 2)), y = x^2 + runif(400) - 2))
  curved <- additive_lingam(Y)
  far <- expect_caution(predict(curved, data.frame(x = c(10, 20, 30)), "y"), "extrapolation")
  expect_equal(far[3] - far[2], far[2] - far[1])
  expect_no_warning(predict(curved, Y))
})

test_that("the likelihood is of the table as recorded, so that it compares scales", {
  Y <- withr::with_seed(1, transform(data.frame(x = rexp(1000) - 1), y = exp(x + runif(1000))))
  logged <- transform(Y, y = log(y))
  held_out <- function(estimator, Y) c(logLik(estimator(Y[1:500, ]), Y[-(1:500), ]))
  expect_equal(held_out(additive_lingam, Y),
               held_out(sparse_lingam, logged) - sum(logged$y[-(1:500)]))
})

test_that("converters keep the graph, and refuse to make its equations linear", {
  expect_identical(sum(as_amat(fit) != 0), 3L)
  expect_refusal(as_lavaan(fit), "logistic")
})

test_that("a total effect is a number only along plain lines", {
  effect <- expect_caution(total_effects(fit, "age", "crp"), "logistic_path")
  expect_identical(effect$estimate, NA_real_)
  expect_near(total_effects(additive_lingam(diamond_data(600)), "a", "d")$estimate, 2.2, 0.3)
})

test_that("the checks of a linear fit name it, and that advice mends them", {
  Y <- withr::with_seed(1, transform(data.frame(x = runif(600, -1, 3)), y = x^2 + rexp(600) - 2))
  expect_match(printed(check_edges(paralingam(Y))), "additive_lingam()", fixed = TRUE)
  expect_match(printed(check_assumptions(paralingam(Y))), "additive_lingam()", fixed = TRUE)
  expect_identical(check_edges(additive_lingam(Y))$problem, "none")
  expect_true(check_assumptions(additive_lingam(Y))$independent)
})

test_that("measured tables give the true graph, and unrelated columns none", {
  skip_if_simulated_elsewhere()
  claims <- claim_simulations()
  for (case in claims$measured_cases[c("curved", "logged", "categories", "limits", "everything")]) {
    f1 <- claims$measure_accuracy(replace(case, "tables", 1), claims$measured_methods[[1]])[["f1"]]
    expect_gt(f1, 0.9)
  }
  withr::local_seed(1)
  expect_lt(claims$edges_by_chance(3, claims$noises$`zero-inflated`), 1)
  expect_gt(claims$held_out_gain(2, logged = 0.5), 0.3)
})

test_that("weights on a scale, under a floor and into a score are unbiased and covered", {
  skip_if_simulated_elsewhere()
  claims <- claim_simulations()
  withr::local_seed(1)
  for (response in c("log", "floor", "score")) {
    figures <- claims$weight_claims(25, claims$noises$exponential, response)
    expect_lt(abs(figures[["bias"]]), 0.08)
    expect_gte(min(figures[c("coverage", "right_scale")]), 0.84)
  }
})
