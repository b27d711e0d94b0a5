test_that("intervals of edges are those of least squares on the parents", {
  X <- diamond_data(200)
  edges <- tidy(paralingam(X), conf.int = TRUE, conf.level = 0.9)
  expected <- lm(d ~ b + c, X)
  into_d <- edges[edges$to == "d", ]
  expect_equal(as.matrix(into_d[c("std.error", "conf.low", "conf.high")]),
               cbind(sqrt(diag(vcov(expected))), confint(expected, level = 0.9))[into_d$from, ],
               ignore_attr = TRUE)
  expect_match(printed(edges), "90% intervals take the graph as given")

  X <- series_data()
  edges <- tidy(var_lingam(X), conf.int = TRUE)
  expect_equal(sort(edges$std.error[edges$to == "x"]),
               sort(sqrt(diag(vcov(lm(X$x[-1] ~ as.matrix(X[-1500, ])))))[-1]), ignore_attr = TRUE)
})

test_that("intervals that cannot be had are NA, with a warning", {
  fit <- paralingam(chain_data(), keep_data = FALSE)
  expect_identical(expect_caution(tidy(fit, conf.int = TRUE), "no_data")$conf.low, c(NA_real_, NA))
  expect_identical(nrow(tidy(paralingam(diamond_data()[c("a", "e")]), conf.int = TRUE)), 0L)
})

test_that("p-values are those of the regression, and come only with the intervals", {
  X <- cohort_data("dead", n = 200)
  fit <- cohort_fit(X, outcome = "dead", edges = "ols")
  expect_named(tidy(fit), c("from", "to", "estimate", "standardized", "scale"))
  edges <- tidy(fit, conf.int = TRUE)
  models <- list(c = lm(c ~ a + b + age + stage + arm, X),
                 dead = glm(dead ~ ., binomial, X))
  for (name in names(models)) {
    into <- edges[edges$to == name, ]
    expected <- coef(summary(models[[name]]))[into$from, ]
    expect_equal(into$statistic, unname(expected[, 3]), tolerance = 1e-6)
    expect_equal(log(into$p.value), unname(log(expected[, 4])), tolerance = 1e-6)
  }
  expect_match(printed(edges), "P-values and 95% intervals take the graph as given")
})

test_that("an edge has no p-value where a Wald test means nothing", {
  X <- diamond_data(200)
  fit <- quiet(paralingam(transform(X, total = a + e)))
  edges <- tidy(fit, conf.int = TRUE)
  determined <- subset(summary(fit)$variables, determined)$variable
  expect_identical(is.na(edges$p.value), edges$to %in% determined)
  cut <- data.frame(a = X$a, high = X$a > 1)
  for (fit in quiet(list(sparse_lingam(cut), paralingam(cut, outcome = "high")))) {
    expect_identical(tidy(fit, conf.int = TRUE)$p.value, NA_real_)
  }
})
