# Each kind of equation and of term, against the regression that R has for it.

withr::with_seed(1, {
  x <- runif(500, -2, 2)
  z <- 0.5 * x + rexp(500) - 1
  group <- factor(sample(c("a", "b", "c"), 500, TRUE))
  noise <- rnorm(500)
})

edges_into_y <- function(fit) subset(tidy(fit, conf.int = TRUE), to == "y")

test_that("a curve is a natural spline, and a factor has a value for each level", {
  skip_if_not_installed("splines")
  y <- sin(1.5 * x) + 0.5 * z + c(0, 1, -1)[group] + 0.3 * noise
  fit <- in_given_order(data.frame(group, x, z, y))
  knots <- model_of(fit)$nodes$coding[[2]]$knots
  own <- lm(y ~ group + splines::ns(x, knots = knots[-(1:2)], Boundary.knots = knots[1:2]) + z)
  expect_identical(edges_into_y(fit)$shape, c("levels", "curve", "line"))
  expect_equal(unname(fitted(fit)[, "y"]), unname(fitted(own)))
  expect_coefficients(edges_into_y(fit)[3, ], own, "z")
  expect_coefficients(total_effects(fit, "z", "y"), own, "z")
  terms <- predict(own, type = "terms", se.fit = TRUE)
  curve <- edge_curves(fit, "x", "y")[1, ]
  expect_equal(curve$estimate, terms$fit[which.min(x), 2], ignore_attr = TRUE)
  expect_equal((curve$conf.high - curve$estimate) / qt(0.975, own$df.residual),
               terms$se.fit[which.min(x), 2], ignore_attr = TRUE)
})

test_that("a variable on a log scale has the regression of its log", {
  y <- exp(0.7 * x - 0.5 * z + 0.5 * noise)
  expect_coefficients(edges_into_y(in_given_order(data.frame(x, z, y))), lm(log(y) ~ x + z),
                      c("x", "z"))
})

test_that("slopes under limits leave no trend in the clamped differences between rows", {
  for (limits in list(c(-0.5, Inf), c(-Inf, 1), c(-1, 1))) {
    y <- pmin(pmax(x - 0.5 * z + noise, limits[1]), limits[2])
    edges <- edges_into_y(in_given_order(data.frame(x, z, y), limits = list(y = limits)))
    signal <- drop(cbind(x, z) %*% edges$estimate)
    floors <- outer(limits[1] - signal, limits[1] - signal, pmax)
    ceilings <- pmax(outer(limits[2] - signal, limits[2] - signal, pmin), floors)
    clamped <- pmin(pmax(floors, y - signal), ceilings)
    trends <- vapply(list(x, z), function(v) mean(outer(v, v, `-`) * (clamped - t(clamped))), 0)
    expect_near(trends, c(0, 0), 1e-6)
    expect_near((edges$estimate - c(1, -0.5)) / edges$std.error, c(0, 0), 3)
  }
})

test_that("an ordered factor has an ordered logit", {
  skip_if_not_installed("MASS")
  y <- ordered(findInterval(x - z + qlogis(pnorm(noise)), c(-1, 0, 2)))
  fit <- in_given_order(data.frame(x, z, y))
  own <- MASS::polr(y ~ x + z, Hess = TRUE)
  expect_near(edges_into_y(fit)$estimate, coef(own), 1e-3)
  expect_near(edges_into_y(fit)$std.error, sqrt(diag(vcov(own)))[1:2], 1e-3)
  expect_near(as.matrix(predict(fit, data.frame(x, z), "y", type = "probability")), fitted(own),
              1e-3)
})

test_that("a factor's probabilities solve the equations of the multinomial likelihood", {
  utilities <- withr::with_seed(2, cbind(0, 1.5 * x, -1.5 * z) - log(rexp(1500)))
  y <- factor(max.col(utilities, "first"), labels = c("k", "l", "m"))
  fit <- in_given_order(data.frame(x, z, y))
  shares <- as.matrix(predict(fit, data.frame(x, z), "y", type = "probability"))
  expect_near(crossprod(cbind(1, x, z), outer(y, levels(y), `==`) - shares), numeric(9), 1e-3)
  expect_near(coef(lm(log(shares[, 2] / shares[, 1]) ~ x + z)), c(0, 1.5, 0), 0.4)
})
