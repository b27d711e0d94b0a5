# What a plot put on the page, from the device's own record: the arguments of each call to `what`.
drawn <- function(code, what, inches = 7) {
  withr::local_pdf(NULL, width = inches, height = inches)
  dev.control("enable")
  force(code)
  calls <- lapply(recordPlot()[[1]], function(entry) as.list(entry[[2]]))
  lapply(Filter(function(call) identical(call[[1]]$name, what), calls), `[`, -1)
}

drawn_text <- function(code, inches = 7) {
  do.call(rbind, lapply(drawn(code, "C_text", inches), function(arguments) {
    data.frame(x = arguments[[1]]$x, y = arguments[[1]]$y, label = arguments[[2]],
               points = 12 * arguments[[7]], colour = arguments[[8]] %||% "black")
  }))
}

# The `k`th set of boxes, with the text in the middle of each.
drawn_boxes <- function(code, k = 1, inches = 7) {
  code <- rlang::enquo(code)
  box <- drawn(rlang::eval_tidy(code), "C_rect", inches)[[k]]
  text <- drawn_text(rlang::eval_tidy(code), inches)
  middles <- complex(real = box[[1]] + box[[3]], imaginary = box[[2]] + box[[4]]) / 2
  nearest <- vapply(middles, function(at) which.min(Mod(text$x + 1i * text$y - at)), 1L)
  data.frame(left = box[[1]], bottom = box[[2]], right = box[[3]], top = box[[4]], fill = box$col,
             text[nearest, ])
}

overlap_count <- function(boxes) {
  is_clear <- outer(boxes$right, boxes$left, `<=`) | outer(boxes$top, boxes$bottom, `<=`)
  sum(!is_clear & !t(is_clear)) - nrow(boxes)
}

# Each head's arc, read off the page: the boxes nearest to its line's start and to its tip.
drawn_arcs <- function(code, inches = 7) {
  code <- rlang::enquo(code)
  boxes <- drawn_boxes(!!code, 1, inches)
  touched <- function(x, y) {
    gap <- pmax(boxes$left - x, x - boxes$right, boxes$bottom - y, y - boxes$top)
    if (min(abs(gap)) < 0.01) boxes$label[which.min(abs(gap))] else "nothing"
  }
  lines <- drawn(rlang::eval_tidy(code), "C_plotXY", inches)
  heads <- drawn(rlang::eval_tidy(code), "C_polygon", inches)
  sort(unlist(Map(function(line, head) {
    paste(touched(line[[1]]$x[1], line[[1]]$y[1]), touched(head[[1]][3], head[[2]][3]))
  }, lines, heads)))
}

# The grobs of a class that a ggplot put on the page.
drawn_grobs <- function(plot, class, inches = 7) {
  withr::local_pdf(NULL, width = inches, height = inches)
  print(plot)
  grid::grid.force()
  leaves <- function(grob) {
    if (inherits(grob, "gTree")) do.call(c, lapply(unname(grob$children), leaves)) else list(grob)
  }
  Filter(function(grob) inherits(grob, class), leaves(grid::grid.get(grid::getNames()[1])))
}

grob_text <- function(plot, ...) unlist(lapply(drawn_grobs(plot, "text", ...), `[[`, "label"))

# Eleven variables, and an edge between nearly every two.
crowded_fit <- function() {
  withr::local_seed(1)
  X <- matrix(runif(55000, -1, 1), 5000, dimnames = list(NULL, paste0("marker", 1:11)))
  for (k in 2:11) X[, k] <- X[, k] + X[, 1:(k - 1), drop = FALSE] %*% runif(k - 1, 0.1, 0.3)
  paralingam(X)
}

# Two hubs, with 50 and 30 children, among 100 variables.
hub_fit <- function() {
  withr::local_seed(1)
  X <- matrix(runif(1e5, -1, 1), 1000, dimnames = list(NULL, paste0("g", 1:100)))
  X[, 3:52] <- X[, 3:52] + X[, 1]
  X[, 51:80] <- X[, 51:80] - X[, 2]
  sparse_lingam(X)
}

# Base graphics and ggplot2 both draw `x` in silence, and write all of `texts`.
expect_written <- function(x, texts, ...) {
  expect_silent(written <- drawn_text(plot(x, ...))$label)
  expect_identical(setdiff(texts, written), character())
  if (rlang::is_installed("ggplot2")) {
    expect_silent(written <- grob_text(ggplot2::autoplot(x, ...)))
    written <- paste(gsub("\n", " ", written), collapse = " ")
    expect_identical(Filter(function(text) !grepl(text, written, fixed = TRUE), texts), character())
  }
}
