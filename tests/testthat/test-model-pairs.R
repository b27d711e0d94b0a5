test_that("pairs are printed, drawn, and not tested again", {
  fit <- confounded_lingam(frailty_data())
  expect_snapshot_output(print(fit))
  expect_match(printed(summary(fit)), "Pairs that no edge explains")
  expect_true(check_assumptions(fit)$independent)
  expect_true(pair_key %in% drawn_text(plot(fit))$label)
  # The edge has one head, and the pair two.
  expect_length(drawn(plot(fit), "C_polygon"), 3)
  expect_true(pair_key %in% drawn_text(plot(fit, type = "heatmap"))$label)
})

test_that("lavaan gets a covariance, and forms without one refuse", {
  X <- front_door_data()
  fit <- front_door_fit(X)
  expect_match(as_lavaan(fit), "\ny ~~ x\n")
  expect_refusal(as_amat(fit), "confounded")
  prior <- as_prior_knowledge(fit, directed = TRUE)
  expect_false(any(c("x y", "y x") %in% do.call(paste, rbind(prior$blacklist, prior$whitelist))))
  skip_if_not_installed("lavaan")
  fit <- confounded_lingam(frailty_data())
  refitted <- lavaan::coef(lavaan::sem(as_lavaan(fit), frailty_data()))
  expect_near(refitted[c("marker~dose", grep("falls~~marker|marker~~falls", names(refitted),
                                             value = TRUE))], c(1, 1), 0.15)
})

test_that("dagitty gets a two-headed arc, and bnlearn refuses", {
  skip_if_not_installed("dagitty")
  skip_if_not_installed("bnlearn")
  fit <- confounded_lingam(frailty_data())
  expect_identical(dagitty::spouses(as_dagitty(fit), "falls"), "marker")
  expect_error(as_bn_fit(fit), class = "paralingam_error_confounded")
  expect_error(as_bn_strength(halves(fit, 2)), class = "paralingam_error_confounded")
})

test_that("pcalg refuses a pair", {
  skip_if_not_installed("pcalg")
  expect_error(as_gauss_pardag(confounded_lingam(frailty_data())),
               class = "paralingam_error_confounded")
})

test_that("an effect that a pair leaves unidentified is NA, and the others are right", {
  fit <- front_door_fit()
  for (method in c("adjusted", "path")) {
    effects <- quiet(total_effects(fit, c("x", "m"), c("m", "y", "z"), method = method))
    estimates <- by_arc(effects, "estimate")
    expect_named(which(is.na(estimates)), c("x y", "x z"))
    expect_near(estimates[c("x m", "m y", "m z")], c(1, 0.5, 0.5), 0.07)
  }
  effects <- expect_caution(total_effects(fit, "x", "y"), "unidentified_effect")
  expect_match(printed(effects), "An NA estimate is not identified")
  # The prior rules out an edge this way.
  expect_identical(total_effects(fit, "y", "x")$estimate, 0)
  expect_match(printed(covariate_effects(fit)), "\"x\" and \"y\" may not be direct")
})

test_that("an effect is NA if adjusting for a partner would open a path", {
  model <- model_of(paralingam(diamond_data(100)))
  node <- function(...) match(c(...), model$nodes$name)
  model$prior <- prior_knowledge(exogenous = "e", blacklist = rbind(c("e", "a"), c("e", "b")))
  is_open <- function(...) {
    unidentified_effects(model, list(sources = node("a"), targets = node("b")),
                         list(from = node("a"), to = node("b")),
                         list(first = rep(node("e"), ...length()), second = node(...)))[1, 1]
  }
  expect_identical(c(is_open("a"), is_open("b"), is_open("a", "b")), c(FALSE, FALSE, TRUE))
})

test_that("a bootstrap draws halves, and leaves out replicates that cannot identify an effect", {
  boot <- withr::with_seed(1, bootstrap_lingam(front_door_fit(), 10))
  expect_match(printed(boot), "half the rows.*Pairs do not count as edges")
  expect_identical(quiet(total_effects(boot, "x", "y"))$estimate, NA_real_)
  expect_near(subset(covariate_effects(boot), to == "y")$estimate, 1, 0.1)
  boot$pairs[1:2] <- list(list(first = 3L, second = 2L))
  effect <- expect_caution(total_effects(boot, "m", "y"), "unidentified_replicates")
  expect_near(c(effect$conf.low, effect$conf.high), c(0.5, 0.5), 0.1)
  boot$pairs[1:6] <- boot$pairs[1]
  expect_identical(quiet(total_effects(boot, "m", "y"))$estimate, NA_real_)
})

test_that("simulation keeps a pair's dependence, and warns of an intervention across it", {
  X <- frailty_data()
  fit <- confounded_lingam(X)
  expect_near(cor(simulate(fit, 5000, seed = 1)[names(X)]), cor(X), 0.05)
  expect_caution(simulate(fit, 5, seed = 1, intervene = list(marker = 1)), "unidentified_effect")
})

test_that("intervals around a pair cover the truth", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  expect_gte(min(claim_simulations()$front_door_cover(40, rexp)), 0.9)
})
