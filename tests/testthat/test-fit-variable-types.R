test_that("the table and the printed fit say what was taken for each variable", {
  fit <- additive_lingam(measured_data())
  expect_identical(variable_types(fit), data.frame(
    variable = c("stage", "crp", "marker", "age", "group"),
    type = c("ordinal", rep("continuous", 3), "nominal"), scale = c(NA, "log", "log", "linear", NA),
    lower = c(NA, 0.3, -Inf, -Inf, NA), upper = c(NA, Inf, Inf, Inf, NA), shift = c(NA, 0, 0, 0, NA)
  ))
  expect_match(printed(fit), fixed = TRUE, paste(
    "Log scale: crp and marker. As recorded: age. Floor: crp (0.3).",
    "Ordinal: stage (4 levels). Nominal: group (3 levels)."
  ))
})

test_that("other estimators take numbers as they are", {
  types <- variable_types(sparse_lingam(transform(diamond_data(200)[1:3], high = 1:200 %% 2)))
  expect_identical(types$type, c(rep("continuous", 3), "binary"))
  expect_identical(types$scale, c(rep("linear", 3), NA))
})
