test_that("total effects stay a data frame", {
  withr::local_seed(1)
  effects <- total_effects(paralingam(simulate_lingam(200, 3)$data), level = 0.9)
  plain <- data.frame(as.list(effects))
  expect_s3_class(effects, c("paralingam_effects", "paralingam_table", "data.frame"), exact = TRUE)
  uses <- list(function(x) x[2:3, ], function(x) x["estimate"], function(x) x[, "estimate"],
               function(x) x[1, 3], function(x) x[, 3, drop = FALSE], function(x) x[],
               function(x) x[cbind(1, 3)], function(x) x[2, , drop = TRUE],
               function(x) subset(x, estimate != 0, c(to, estimate)), function(x) rbind(x, x),
               function(x) merge(x, x, "to"), function(x) transform(x, twice = 2 * estimate),
               function(x) split(x, x$to), function(x) cbind(x, one = 1), unique, summary)
  for (use in uses) {
    expect_equal(use(effects), use(plain), ignore_attr = c("class", "note", "paralingam_query"))
  }
  expect_match(printed(effects), "90% intervals take the graph as given")
  expect_identical(attr(subset(effects, estimate != 0), "paralingam_query"), list(level = 0.9))
  expect_null(attributes(effects[, "estimate"]))
})
