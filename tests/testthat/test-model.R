test_that("the validator names what is wrong with a model", {
  model <- model_of(var_lingam(series_data()))
  damaged <- function(part, field, value) {
    model[[part]][[field]] <- value
    validated_model(model)
  }
  expect_refusal(damaged("nodes", "place", c(1L, 2L, NA, NA)), "invalid_model")
  expect_error(damaged("nodes", "place", c(1L, 1L, NA, NA)), "edges follow its order")
  expect_error(damaged("nodes", "type", NA), "a place and an equation")
  expect_error(damaged("nodes", "role", c("past", "variable")), "its first nodes")
  expect_error(damaged("edges", "to", 3L), "from nodes to variables")
  expect_error(damaged("data", "variables", c("x", "y")), "its data have")
})

test_that("an order may be partial, and edges of other kinds are not taken for directed ones", {
  model <- model_of(paralingam(diamond_data()))
  model$nodes$place <- c(3L, 2L, 1L, 1L, 2L)
  model$edges[5, ] <- list(2L, 5L, "confounded", NA, NA)
  fit <- new_fit(validated_model(model))
  expect_identical(causal_order(fit), c("e", "a", "c", "b", "d"))
  expect_identical(arcs_of(fit), c("a b", "a c", "b d", "c d"))
  expect_equal(c(igraph::ecount(fit), glance(fit)$edges), c(4, 4))
})
