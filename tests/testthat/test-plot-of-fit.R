test_that("a neighbourhood has the chosen variables and those within reach", {
  fit <- paralingam(diamond_data())
  shown <- function(...) intersect(drawn_text(plot(fit, ...))$label, letters)
  expect_setequal(shown(), c("a", "b", "c", "d", "e"))
  expect_setequal(shown(around = "d"), c("b", "c", "d"))
  expect_setequal(shown(around = "d", steps = 2), c("a", "b", "c", "d"))
})

test_that("a large network shows its hubs, and a small one with too many edges a heat map", {
  fit <- hub_fit()
  degree <- sort(igraph::degree(fit), decreasing = TRUE)
  expect_identical(names(degree)[1:2], c("g1", "g2"))
  hubs <- function(...) grep("^g", drawn_text(plot(fit, ...), 3.5)$label, value = TRUE)
  expect_setequal(hubs(hubs = 2), sprintf("%s (%d)", names(degree), degree)[1:2])
  expect_length(hubs(), 8)
  expect_refusal(plot(fit, type = "hubs", around = "g1"), "argument")
  labels <- drawn_text(plot(paralingam(simulated(1, 1000, 30, "dense")$data)))$label
  expect_match(labels, "Row causes column", all = FALSE)
})

test_that("a neighbourhood of any size is a graph that names its centre", {
  fit <- hub_fit()
  for (inches in c(2, 7)) {
    labels <- drawn_text(plot(fit, around = c("g1", "g77"), steps = 2), inches)$label
    expect_true(all(c("g1", "g77") %in% labels))
    expect_false(any(grepl("Row causes column", labels)))
  }
  labels <- drawn_text(plot(fit, around = "g40", steps = 4, type = "heatmap"), 3.5)$label
  expect_identical(sum(labels == "g40"), 2L)
})

test_that("a threshold leaves edges out, and a crowded graph has faint ones, as the notes say", {
  fit <- crowded_fit()
  strength <- abs(tidy(fit)$standardized)
  expect_gt(length(strength), 48)
  expect_identical(drawn_arcs(plot(fit, threshold = 0.2)),
                   with(tidy(fit)[strength >= 0.2, ], sort(paste(from, to))))
  expect_match(drawn_text(plot(fit, threshold = 0.2))$label,
               paste("Left out:", sum(strength < 0.2), "edges .* under 0.2$"), all = FALSE)
  strong <- function(...) {
    sum(vapply(drawn(plot(fit, ...), "C_polygon"), `[[`, "", 3) %in% sign_colours)
  }
  note <- grep("^Faint", drawn_text(plot(fit))$label, value = TRUE)
  expect_identical(strong(), sum(strength >= as.numeric(sub(".* ", "", note))))
  expect_lt(strong(), 22)
  expect_identical(strong(threshold = 0), length(strength))
  expect_refusal(plot(fit, threshold = -1), "argument")
})

test_that("each weight is written on its own edge", {
  fit <- paralingam(diamond_data())
  tags <- drawn_boxes(plot(fit, edge_labels = "standardized"), 2)
  boxes <- drawn_boxes(plot(fit, edge_labels = "standardized"))
  lines <- lapply(drawn(plot(fit, edge_labels = "standardized"), "C_plotXY"), function(line) {
    line[[1]]$x + 1i * line[[1]]$y
  })
  box_at <- function(place) boxes$label[which.min(Mod(boxes$x + 1i * boxes$y - place))]
  arcs <- vapply(tags$x + 1i * tags$y, function(at) {
    line <- lines[[which.min(vapply(lines, function(line) min(Mod(line - at)), 1))]]
    paste(box_at(line[1]), box_at(line[length(line)]))
  }, "")
  expect_setequal(paste(arcs, tags$label),
                  with(tidy(fit), sprintf("%s %s %.2f", from, to, standardized)))
  expect_identical(overlap_count(rbind(tags, boxes)), 0L)
  expect_equal(sort(as.numeric(drawn_boxes(plot(fit, edge_labels = "estimate"), 2)$label)),
               sort(signif(tidy(fit)$estimate, 2)))
  expect_refusal(plot(fit, edge_labels = "probability"), "argument")
})

test_that("groups share one layout, series show their lags, and settings are put back", {
  groups <- multigroup_lingam(trial_data(), "arm")
  expect_identical(sum(drawn_text(plot(groups))$label == "marker"), 2L)
  expect_true("y (lag 1)" %in% drawn_text(plot(var_lingam(series_data())))$label)

  text <- drawn_text(plot(multigroup_lingam(transform(
    trial_data(), other = withr::with_seed(2, runif(1000)) + (arm == "drug") * marker
  ), "arm")))
  expect_identical(nrow(unique(text[text$label %in% c("marker", "outcome", "other"), ])), 3L)
  expect_refusal(drawn(plot(groups), "C_text", inches = 0.5), "small_device")

  withr::local_pdf(NULL)
  before <- par("mfrow", "mar", "oma", "cex")
  plot(groups, main = "Trial")
  expect_identical(par("mfrow", "mar", "oma", "cex"), before)
})
