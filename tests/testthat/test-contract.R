# Every kind of equation, with every role, through every verb. Kinds, roles and estimators join by
# being declared, as those of the example in CONTRIBUTING.md do here.

skip_if_not_installed("survival")

# The bootstrap takes clusters from the fit of any estimator. The plainest estimators come first.
estimators_with <- function(roles) {
  estimators <- Filter(function(estimator) all(roles %in% c(estimator$roles, "cluster")),
                       declared("estimator"))
  estimators[order(lengths(lapply(estimators, required_roles)),
                   lengths(lapply(estimators, `[[`, "types")))]
}

# CRAN's time is short, so there each kind and each role is tried, but not each pair of them.
expect_cell <- function(estimator, roles, type) {
  if (type != "linear" && any(roles != "outcome")) skip_on_cran()
  cell <- new_cell(estimator, roles, type)
  expect_contract(cell_fit(cell), cell)
}

test_variable <- function(type, role) {
  roles <- setdiff(role, "no role")
  fitting <- Filter(function(estimator) type %in% estimator$types, estimators_with(roles))
  if (length(fitting) > 0) {
    test_that(paste("a", type, "variable with", role, "answers every verb, or refuses"), {
      expect_cell(fitting[[1]], roles, type)
    })
  }
}

test_outcome <- function(type, role) {
  roles <- union(role, "outcome")
  test_that(paste("a", type, "outcome with", role, "answers every verb, or refuses"), {
    if (length(estimators_with(roles)) > 0) {
      expect_cell(estimators_with(roles)[[1]], roles, type)
    } else {
      expect_error(cell_fit(new_cell(estimators_with(role)[[1]], roles, type)), "`outcome`",
                   class = "paralingam_error_argument")
    }
  })
}

can_be_outcome <- function(kind) {
  !is.null(kind$read(withr::with_seed(1, kind$example(numeric(99), 0)), "y"))
}

test_that("a kind that reads no column is refused as an outcome", {
  for (type in names(Filter(Negate(can_be_outcome), declared("equation")))) {
    expect_error(cell_fit(new_cell(declaration("estimator", "direct"), "outcome", type)),
                 class = "paralingam_error_outcome")
  }
})

local({
  local_extension()
  estimators <- declared("estimator")
  roles <- names(declared("role"))
  for (type in names(declared("equation"))) {
    for (role in c("no role", setdiff(roles, "outcome"))) test_variable(type, role)
    for (role in roles[can_be_outcome(declaration("equation", type))]) test_outcome(type, role)
  }

  test_that("a new kind's own terms reach predictions and draws", {
    cell <- new_cell(estimators$direct, "outcome", "parabola")
    fit <- cell_fit(cell)
    b <- mean(cell$X$b) + c(-2, 0, 2)
    expect_near(predict(fit, data.frame(b), "y")[, 1], c(-0.8, 0, 3.2), 0.2)
    expect_near(mean(simulate(fit, 2000, seed = 1, intervene = list(b = b[3]))$y), 3.2, 0.2)
    expect_gt(logLik(fit) - logLik(paralingam(cell$X)), 30)
  })

  test_that("a new role's rows reach the weights, their errors, the counts and the draws", {
    cell <- new_cell(estimators$listed)
    fit <- cell_fit(cell)
    edges <- subset(tidy(fit, conf.int = TRUE), to == "d")
    own <- lm(reformulate(edges$from, "d"), cell$X, subset = forced != "d")
    expect_coefficients(edges, own, edges$from)
    expect_equal(subset(summary(fit)$variables, variable == "d")$sigma, sigma(own))
    expect_identical(sort(node_rows(model_of(fit))), c(480L, rep(600L, 5)))
    expect_lt(sd(with(simulate(fit, seed = 1), d - 2 * b - c)), 0.7)
  })
})

test_that("the contract has every exported verb", {
  generics <- getNamespaceInfo("paralingam", "S3methods")
  verbs <- c(getNamespaceExports("paralingam"), generics[generics[, 2] == "paralingam", 1])
  makers <- c(grep("lingam$", verbs, value = TRUE), "prior_knowledge", "backend_info",
              "cuda_available")
  tried <- lapply(verb_makers(), function(verbs) all.names(body(verbs)))
  expect_identical(setdiff(verbs, c(makers, "print", unlist(tried))), character())
})
