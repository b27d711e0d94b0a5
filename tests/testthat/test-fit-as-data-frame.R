test_that("every result becomes its tidy table, with nothing attached", {
  fit <- paralingam(diamond_data(200))
  boot <- halves(fit, 4)
  results <- list(fit, multigroup_lingam(trial_data(), "arm"), boot, consensus_graph(boot),
                  check_assumptions(fit), check_edges(fit))
  for (result in results) {
    expect_identical(as.data.frame(result), list2DF(c(tidy(result))))
    expect_identical(data.frame(result), as.data.frame(result))
  }
  expect_identical(class(as.data.frame(fit, conf.int = TRUE)["p.value"]), "data.frame")
  expect_s3_class(as.data.frame(fit, stringsAsFactors = TRUE)$from, "factor")
})
