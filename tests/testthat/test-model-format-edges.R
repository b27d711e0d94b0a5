test_that("stored pairs, checks of edges and consensus graphs give the answers that they gave", {
  frozen <- readRDS(test_path("fixtures", "format-2-edges.rds"))
  # What to try next follows what the package can do. The findings must stay.
  without_advice <- function(answers) {
    rapply(answers, function(text) gsub(" Try [^.]*[.]", "", text), "character", how = "replace")
  }
  expect_equal(without_advice(lapply(frozen$objects, edge_answers_of)),
               without_advice(frozen$answers), tolerance = 1e-9)
  for (object in frozen$objects) expect_gt(nrow(expect_silent(drawn_text(plot(object)))), 1)
})

test_that("checks of edges and consensus graphs from a later version are refused", {
  stored <- readRDS(test_path("fixtures", "format-2-edges.rds"))$objects
  attr(stored$checks, "source")$format_version <- 99L
  attr(stored$consensus, "paralingam_consensus")$models[[1]]$format_version <- 99L
  for (object in stored[c("checks", "consensus")]) {
    for (method in c(print, plot, tidy)) {
      expect_error(method(object), class = "paralingam_error_newer_format")
    }
  }
})

test_that("fits and bootstraps in format 1 have checks of edges and a consensus", {
  stored <- readRDS(test_path("fixtures", "format-1.rds"))
  for (fit in stored[c("fit", "groups", "series", "ica")]) {
    expect_identical(nrow(check_edges(fit)), nrow(tidy(fit)))
  }
  for (boot in stored[c("boot", "series_boot")]) expect_gt(glance(consensus_graph(boot))$edges, 0)
})
