claims <- claim_simulations()

test_that("a bad sample is named by its row in the table, and not by its name", {
  X <- withr::with_seed(1, claims$draw_bad_samples())[c(2:7, 1, 8:100), ]
  X[2, 1] <- NA
  rownames(X) <- paste0("patient", 1:100)
  fit <- suppressMessages(quiet(sparse_lingam(X, na_action = "omit", keep_data = FALSE)))
  expect_match(printed(fit), "edges rest on 3 rows or fewer, above all on row 7.")
  expect_length(grepRaw("patient7", serialize(fit, NULL)), 0)
})

test_that("rare genes, bad samples and noisy batches are warned of, and the advice works", {
  withr::local_seed(1)
  figures <- rbind(
    claims$row_fault_claims(2, claims$draw_rare_genes, function(X) X[, colSums(X != 0) >= 10]),
    claims$row_fault_claims(2, function() claims$draw_bad_samples(3), function(X) X[-(1:3), ]),
    claims$row_fault_claims(2, claims$draw_noisy_batch, claims$scaled_within_batches,
                            covariates = "batch")
  )
  expect_identical(figures[, "warned"], c(1, 1, 1))
  expect_true(all(figures[, "edges"] > 10, figures[, "edges_after_advice"] <= 1))
  expect_caution(sparse_lingam(claims$draw_noisy_batch(3)[1:60]), "shared_spread")
})

test_that("valid tables of ratings, counts and long tails are left alone", {
  skip_if_simulated_elsewhere()
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  for (noise in claims$noises[c("Poisson", "Likert", "zero-inflated", "log-normal")]) {
    expect_identical(max(claims$valid_tables_warned(3, noise)), 0)
  }
})
