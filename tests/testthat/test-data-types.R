with_column <- function(column) {
  X <- as.data.frame(chain_data(40))
  X$extra <- if (is.atomic(column)) rep(column, length.out = 40) else column
  X
}

test_that("columns of other types are refused, each with its remedy", {
  expect_refusal(paralingam(with_column(factor(c("f", "m")))), "not_numeric")
  expect_refusal(paralingam(with_column(factor(1:4))), "not_numeric")
  expect_refusal(paralingam(with_column(c("low", "high"))), "not_numeric")
  expect_refusal(paralingam(with_column(as.Date("2020-01-01") + 1:40)), "not_numeric")
  expect_refusal(paralingam(with_column(as.list(1:40))), "not_numeric")
  expect_refusal(paralingam(with_column(1i)), "not_numeric")
})

test_that("the usual accidents of reading a file are recognised", {
  numbers <- format(1:39 / 8)
  expect_refusal(paralingam(with_column(c("1,5", "2,25", "3"))), "not_numeric")
  expect_refusal(paralingam(with_column(c("1,500", "980"))), "not_numeric")
  expect_refusal(paralingam(with_column(c("<0.05", numbers))), "not_numeric")
  expect_refusal(paralingam(with_column(c("n/a", numbers))), "not_numeric")
  expect_refusal(paralingam(with_column(numbers)), "not_numeric")
  expect_refusal(paralingam(with_column(sprintf("P%03d", 1:40))), "not_numeric")
  expect_refusal(paralingam(read.csv(text = c("a;b", paste0(1:9, ";", 9:1 / 4)))), "not_numeric")
})

test_that("numbers with symbols or units are not taken for an ID", {
  for (form in c("\u2212%g", "(%g)", "%g-", "%g%%", "$%g", "%g mg/dL")) {
    expect_error(paralingam(with_column(sprintf(form, 1:40 / 8))), "symbols or units",
                 class = "paralingam_error_not_numeric")
  }
})

test_that("in a matrix of text, the column that made it text is blamed", {
  expect_refusal(paralingam(as.matrix(with_column(c("f", "m")))), "not_numeric")
})

test_that("text in a wrong encoding still gets a diagnosis", {
  expect_error(paralingam(with_column(c("caf\xe9", "th\xe9"))), "categories",
               class = "paralingam_error_not_numeric")
})

test_that("marks for missing values are not taken for categories", {
  expect_refusal(paralingam(with_column("*")), "not_numeric")
  expect_error(paralingam(with_column(c("*", ".", "n/a", "1"))), "na.strings")
  expect_error(paralingam(with_column(c("+", "-"))), "categories")
})

test_that("a title or a row of units is recognised, and the advice works", {
  lines <- capture.output(write.csv(chain_data(40), row.names = FALSE))
  expected <- paralingam(read.csv(text = lines))
  titled <- c("Trial 7,,", lines)
  expect_refusal(paralingam(read.csv(text = titled)), "heading")
  expect_same_fit(paralingam(read.csv(text = titled, skip = 1)), expected)

  expect_error(paralingam(read.csv(text = append(lines, "oops,1,2", 1))), "among its numbers")
  X <- read.csv(text = append(lines, "mg/dL,-,", 1))
  expect_error(paralingam(X), "X[-1, ]", fixed = TRUE, class = "paralingam_error_not_numeric")
  expect_same_fit(paralingam(type.convert(X[-1, ], as.is = TRUE)), expected)
})
