test_that("an experiment on either end orients an edge, and so do those before it", {
  oriented <- function(target) {
    X <- chain_experiment(rep(c("", target), c(400, 200)), skewed_noise)
    check_edges(sparse_lingam(X, targets = "target"))$oriented_by
  }
  expect_identical(oriented("a"), c("experiment", "structure", "structure"))
  expect_identical(oriented("d"), c("noise", "noise", "experiment"))
  expect_identical(oriented("e"), rep("noise", 3))
})

test_that("perturbed rows and shifts raise no alarm, and a curve in the other rows does", {
  target <- rep(c("a", "b", "c", "d"), 200)
  shift <- 3 * (target == "d")
  X <- chain_experiment(target, skewed_noise, list(c = shift, e = shift))
  fit <- sparse_lingam(X, targets = "target")
  checks <- check_edges(fit)
  expect_identical(checks$problem, rep("none", 3))
  expect_true(check_assumptions(fit)$independent)
  expect_match(printed(checks), "2 from experiments")
  expect_length(drawn(plot(checks), "C_plot_new"), 6)

  X$d <- X$d + 0.15 * X$c^2 * (target != "d")
  bent <- quiet(update(fit, X, prior = prior_knowledge(tiers = list("a", "b", "c", "d"))))
  expect_identical(subset(check_edges(bent), from == "c" & to == "d")$problem, "curvature")

  X$e <- X$e * ifelse(X$a > 0, 3, 1)
  expect_false(check_assumptions(quiet(update(fit, X)))$independent)
})
