read_back <- function(graph) {
  file <- withr::local_tempfile()
  igraph::write_graph(graph, file, "graphml")
  expect_false(any(grepl(">NA<", readLines(file), fixed = TRUE)))
  tables <- igraph::as_data_frame(igraph::read_graph(file, "graphml"), "both")
  # igraph does not mark what it reads as UTF-8.
  rapply(tables, `Encoding<-`, "character", how = "replace", value = "UTF-8")
}

test_that("a fit's file has its names, weights, signs and kinds", {
  X <- diamond_data(300)
  names(X) <- c("a<b> & \"c\"", iconv("gr\u00f6\u00dfe", "UTF-8", "latin1"), odd_names[c(1, 4, 5)])
  fit <- paralingam(X)
  file <- read_back(fit)
  expect_identical(file$vertices$name, names(X))
  edges <- merge(tidy(fit), file$edges, by = c("from", "to"))
  expect_equal(edges$weight, edges$estimate)
  expect_equal(edges$strength, abs(edges$standardized.x))
  expect_identical(edges$sign, ifelse(edges$estimate < 0, "negative", "positive"))
  expect_identical(edges$kind, rep("directed", 4))
  expect_identical(nrow(read_back(paralingam(X[3:4]))$edges), 0L)
  absolute <- igraph::edge_attr(as.igraph(fit, "absolute", full = TRUE))
  expect_identical(absolute[c("weight", "sign")],
                   list(weight = abs(igraph::E(fit)$weight), sign = igraph::E(fit)$sign))
})

test_that("lagged edges and pairs are text on the vertices, and edges of the full graph", {
  series <- var_lingam(series_data())
  expect_identical(read_back(series)$vertices$lagged_parents, c("", "y (lag 1); x (lag 1)"))
  edges <- read_back(as.igraph(series, full = TRUE))$edges
  expect_setequal(paste(edges$from, edges$to, edges$lag, edges$sign),
                  c("x y 0 positive", "x x 1 positive", "y x 1 negative"))

  fit <- confounded_lingam(frailty_data())
  file <- read_back(fit)
  expect_identical(file$vertices$paired_with, c("marker", "", "falls"))
  expect_identical(file$edges$kind, "directed")
  edges <- read_back(as.igraph(fit, full = TRUE))$edges
  expect_identical(paste(edges$kind, edges$sign, is.na(edges$weight)),
                   c("directed positive FALSE", "confounded none TRUE"))
  expect_equal(log(edges$p.value[2]), log(confounded_pairs(fit)$p.value))

  required <- function(x) as_prior_knowledge(as.igraph(x, full = TRUE), TRUE)$whitelist$to
  expect_identical(c(required(series), required(fit)), c("y", "marker"))
})

test_that("outcomes, visits and groups are told apart, also in fits that were stored earlier", {
  stored <- readRDS(test_path("fixtures", "format-2-cohort.rds"))$objects
  file <- read_back(as.igraph(stored$cox, full = TRUE))
  expect_identical(file$vertices$equation, c("linear", "linear", "linear", "cox"))
  expect_identical(file$edges$scale == "log hazard", file$edges$to == "Surv(time, status)")
  file <- read_back(quiet(update(stored$visits)))
  expect_identical(with(file$vertices, paste(variable, visit, sep = ".")), file$vertices$name)
  expect_equal(sort(file$edges$lag), sort(tidy(stored$visits)$lag))
  expect_near(read_back(multigroup_lingam(trial_data(), "arm")[["drug"]])$edges$weight, 1, 0.2)
})

test_that("a consensus has probabilities and median weights, and once each in the full graph", {
  boot <- bootstrap_with(list(c("a b", "a c"), c("a b", "a c"), c("b a", "a c"), "a b"))
  boot$edges[[1]]$estimate <- c(1, -1, 2, -2, 0.5, -6, 6)
  consensus <- consensus_graph(boot, 0.7)
  edges <- read_back(consensus)$edges
  expect_identical(by_arc(edges, "estimate"), c(`a b` = 2, `a c` = -2, `b a` = 0.5))
  expect_identical(unname(by_arc(edges, "sign")), c("positive", "negative", "positive"))
  edges <- read_back(as.igraph(consensus, full = TRUE))$edges
  expect_identical(by_arc(edges, "probability"), c(`a b` = 1, `a c` = 0.75))
  expect_identical(by_arc(edges, "kind"), c(`a b` = "undecided", `a c` = "directed"))

  stored <- readRDS(test_path("fixtures", "format-2-edges.rds"))$objects$consensus
  expect_identical(read_back(as.igraph(stored, full = TRUE))$edges$kind, tidy(stored)$kind)
  series <- readRDS(test_path("fixtures", "format-1.rds"))$series_boot
  lagged <- consensus_graph(series, 0.5)
  expect_equal(read_back(as.igraph(lagged, full = TRUE))$edges$lag, tidy(lagged)$lag)
})
