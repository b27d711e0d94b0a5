genes <- t(as.matrix(diamond_data(200)))
colnames(genes) <- paste0("s", 1:200)
notes <- data.frame(batch = gl(2, 100), row.names = colnames(genes))
expected <- paralingam(data.frame(t(genes), notes), covariates = "batch")

test_that("an assay can be named, beside the notes on the samples and for new data", {
  skip_if_not_installed("SummarizedExperiment")
  X <- SummarizedExperiment::SummarizedExperiment(list(counts = exp(genes), logcounts = genes),
                                                  colData = notes)
  fit <- expect_silent(paralingam(X, covariates = "batch", assay = "logcounts"))
  expect_same_fit(fit, expected)
  expect_equal(expect_silent(predict(fit, X)), fitted(expected))
  expect_same_fit(update(fit, X), update(fit))
  expect_warning(samples_in_rows(X), 'use `assay = "logcounts"`')
  expect_refusal(paralingam(X, assay = "logcount"), "unknown_assay")
})

test_that("an ExpressionSet has its genes in rows", {
  skip_if_not_installed("Biobase")
  X <- Biobase::ExpressionSet(genes, Biobase::AnnotatedDataFrame(notes))
  expect_same_fit(paralingam(X, covariates = "batch"), expected)
})

test_that("the result of voom() has its genes in rows", {
  skip_if_not_installed("limma")
  X <- limma::voom(withr::with_seed(1, matrix(rpois(1000, 50), 5, dimnames = dimnames(genes))))
  X$E <- genes
  X$targets$batch <- notes$batch
  expect_same_fit(paralingam(X, covariates = "batch"), expected)
})
