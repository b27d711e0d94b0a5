X <- measured_data(300)

test_that("text is the factor of its values", {
  expect_same_fit(additive_lingam(transform(X, group = as.character(group))), additive_lingam(X))
})

test_that("unused levels, and the order of a factor's levels, do not change the graph", {
  Y <- transform(X, group = factor(group, c("O", "none", "B", "A")))
  expect_identical(arcs_of(additive_lingam(Y)), arcs_of(additive_lingam(X)))
})

test_that("two values are one variable however they are held, and are drawn as they were held", {
  is_high <- X$stage > "II"
  columns <- list(is_high, is_high + 0, is_high + 1, factor(is_high, labels = c("low", "up")))
  for (column in columns) {
    fit <- in_given_order(data.frame(marker = X$marker, high = column))
    expect_equal(tidy(fit)$estimate, coef(glm(is_high ~ log(X$marker), binomial))[[2]],
                 tolerance = 1e-6)
    expect_identical(sort(unique(simulate(fit, seed = 1)$high)), sort(unique(column)))
  }
})

test_that("an identifier is refused, as text or as a factor", {
  expect_refusal(additive_lingam(cbind(X, id = paste0("P", 1:300))), "identifier")
  expect_error(additive_lingam(cbind(X, id = factor(1:300))), class = "paralingam_error_identifier")
  expect_refusal(additive_lingam(cbind(X, site = paste0("S", 1:60))), "too_many_levels")
})

test_that("numbers that were read as text are no categories", {
  expect_error(additive_lingam(transform(X, crp = replace(format(crp), 1, "<0.3"))), "crp",
               class = "paralingam_error_not_numeric")
  expect_error(additive_lingam(cbind(X, grade = c("1", "2", "n/a"))), "grade",
               class = "paralingam_error_not_numeric")
})

test_that("levels that differ only in their spelling get a warning", {
  expect_caution(additive_lingam(cbind(X, sex = c("male", "female", "Male "))), "similar_levels")
  expect_no_warning(additive_lingam(cbind(X, genotype = c("AA", "Aa", "aa"))))
})
