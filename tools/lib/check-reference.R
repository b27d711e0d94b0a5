# check-reference.R [PACKAGE_FOLDER]: fails unless _pkgdown.yml lists every help topic and vignette,
# and nothing else. As for pkgdown, any alias stands for its topic, and internal topics are
# optional. Entries must be plain names, not pkgdown's selectors. The package's own help page must
# link to the topic of every export.

setwd(c(commandArgs(trailingOnly = TRUE), ".")[1])
site <- yaml::read_yaml("_pkgdown.yml")

read_topic <- function(file) {
  page <- tools::parse_Rd(file)
  tags <- vapply(page, attr, character(1), "Rd_tag")
  values <- function(tag) unlist(page[tags == tag])
  list(names = c(values("\\name"), values("\\alias")),
       is_optional = "internal" %in% values("\\keyword"))
}

read_vignette <- function(file) {
  list(names = tools::file_path_sans_ext(basename(file)), is_optional = FALSE)
}

problems_in <- function(section, files, read) {
  listed <- unlist(lapply(site[[section]], `[[`, "contents"))
  pages <- lapply(files, read)
  is_covered <- vapply(pages, function(page) page$is_optional || any(page$names %in% listed), NA)
  unknown <- setdiff(listed, unlist(lapply(pages, `[[`, "names")))
  c(sprintf("%s is missing from `%s`.", files[!is_covered], section),
    sprintf("`%s` names %s, which does not exist.", section, unknown))
}

problems <- c(problems_in("reference", Sys.glob("man/*.Rd"), read_topic),
              problems_in("articles", Sys.glob("vignettes/*.Rmd"), read_vignette))
if (length(problems) > 0) {
  stop("Bring _pkgdown.yml up to date:\n", paste(problems, collapse = "\n"), call. = FALSE)
}

overview <- paste(readLines("man/paralingam-package.Rd"), collapse = " ")
exports <- parseNamespaceFile(".", ".")$exports
for (topic in lapply(Sys.glob("man/*.Rd"), read_topic)) {
  is_linked <- vapply(paste0("\\link[=", topic$names, "]"), grepl, NA, overview, fixed = TRUE)
  if (any(topic$names %in% exports) && !topic$is_optional && !any(is_linked)) {
    stop("R/paralingam-package.R does not lead to ", topic$names[1], ".", call. = FALSE)
  }
}
cat("_pkgdown.yml lists every help topic and vignette.\n")
