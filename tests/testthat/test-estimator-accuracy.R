test_that("the guide's scores agree with compare_graphs(), and a wrong model lowers them", {
  claims <- new.env()
  sys.source(system.file("bench", "claims-accuracy.R", package = "paralingam"), claims)
  withr::local_seed(1)

  truth <- claims$flawed_table(1000, 10, "Gaussian noise")
  fit <- paralingam(truth$data)
  counts <- claims$edge_counts(tidy(fit), truth$edges)
  compared <- compare_graphs(fit, truth$edges)
  expect_equal(counts, unlist(compared[names(counts)]))
  expect_equal(claims$pooled_f1(claims$edge_learners$paralingam, list(truth)), compared$f1)

  expect_gt(claims$flaw_claims(2, 1000, "none")[["paralingam"]], 0.9)
  curved <- claims$flaw_claims(2, 1000, "curvature")
  expect_lt(curved[["paralingam"]], 0.8)
  expect_identical(curved[["unnoticed"]], 0)
})
