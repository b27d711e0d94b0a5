library(paralingam)
options(warn = 1)

read_table <- function(path, missing, skip) {
  text <- readr::read_file(path)
  is_csv2 <- grepl(";", text, fixed = TRUE, useBytes = TRUE) &&
    !grepl("[0-9][.][0-9]", text, useBytes = TRUE)
  # Codes that are numbers are matched by value, so that -99 covers -99.0 too.
  codes <- suppressWarnings(as.numeric(missing))
  # The reader only warns when it leaves lines out, and a graph of half a file would mislead.
  X <- withCallingHandlers(
    data.table::fread(text = text, dec = if (is_csv2) "," else ".", data.table = FALSE,
                      blank.lines.skip = TRUE, integer64 = "double", encoding = "UTF-8",
                      na.strings = unique(c("", "NA", missing[is.na(codes)])),
                      skip = if (is.na(skip)) "__auto__" else skip),
    warning = function(problem) stop("The file is not one table. ", conditionMessage(problem))
  )
  names(X) <- trimws(names(X), whitespace = "[\\h\\v]")
  X[] <- lapply(X, function(column) replace(column, is.numeric(column) & column %in% codes, NA))
  # Spreadsheets save empty rows, and empty columns that the reader names V1, V2 and so on.
  is_filled <- !is.na(as.matrix(X))
  is_padding <- colSums(is_filled) == 0 & names(X) == paste0("V", seq_along(X))
  X[rowSums(is_filled) > 0, !is_padding, drop = FALSE]
}

# `text` has a line for each use of the option. A column's name may itself hold a comma or a tilde.
read_covariates <- function(text, columns) {
  lines <- strsplit(text, "\n", fixed = TRUE)[[1]]
  is_column <- lines %in% columns
  if (length(lines) == 1 && !is_column && startsWith(trimws(lines), "~")) {
    return(as.formula(lines, globalenv()))
  }
  listed <- scan(text = lines[!is_column], what = "", sep = ",", quote = "\"", na.strings = NULL,
                 strip.white = TRUE, quiet = TRUE)
  c(lines[is_column], listed[nzchar(listed)])
}

liver_table <- function() {
  pbc <- survival::pbc
  data.frame(age = pbc$age, sex = pbc$sex, albumin = pbc$albumin, bilirubin = pbc$bili,
             cholesterol = pbc$chol, copper = pbc$copper, AST = pbc$ast,
             death = survival::Surv(pbc$time / 365.25, pbc$status == 2))
}

run_demo <- function(path, covariates, ...) {
  fit <- if (nzchar(path)) {
    X <- read_table(path, ...)
    paralingam(X, covariates = read_covariates(covariates, names(X)), na_action = "omit",
               constant = "drop", progress = isatty(stderr()))
  } else {
    cat("Patients with primary biliary cirrhosis, from the Mayo Clinic (survival::pbc).\n\n")
    additive_lingam(liver_table(), covariates = ~ age + sex, outcome = "death", na_action = "omit")
  }
  print(fit)
  side <- if (igraph::vcount(fit) <= 10) 6 else 8
  grDevices::png("paralingam-demo.png", side, side, "in", res = 130)
  plot(fit)
  grDevices::dev.off()
  cat("\nThe graph is drawn in paralingam-demo.png\n")
}

# The package's advice is for those who read the file in R.
in_demo_terms <- function(condition) {
  text <- gsub("`(covariates|na.strings|skip)`", "`--\\1`", conditionMessage(condition))
  sub("drop it: `type.convert[^`]*`", "delete it from the file", text)
}

tryCatch(
  withCallingHandlers(
    run_demo(Sys.getenv("PARALINGAM_DEMO_FILE"), Sys.getenv("PARALINGAM_DEMO_COVARIATES"),
             missing = trimws(strsplit(Sys.getenv("PARALINGAM_DEMO_MISSING"), ",")[[1]]),
             skip = as.integer(Sys.getenv("PARALINGAM_DEMO_SKIP"))),
    paralingam_warning = function(warning) {
      message("Warning: ", in_demo_terms(warning))
      invokeRestart("muffleWarning")
    }
  ),
  error = function(error) {
    message("Error: ", in_demo_terms(error))
    quit(status = 1)
  }
)
