# For setup.sh: packages.R DESCRIPTION (missing | packaged APT_NAMES | install LIBRARY) NAME...

arguments <- commandArgs(trailingOnly = TRUE)
action <- arguments[2]
names <- arguments[-seq_len(if (action == "missing") 2 else 3)]

fields <- intersect(names, c("Imports", "LinkingTo", "Suggests"))
listed <- if (length(fields) > 0) unlist(strsplit(read.dcf(arguments[1], fields), ","))
entries <- trimws(c(setdiff(names, fields), listed))
packages <- sub("[ (].*", "", entries)
least <- ifelse(grepl(">=", entries), sub(".*>= *([0-9.-]+).*", "\\1", entries), "0.0")

is_installed <- function(package, least = "0.0") {
  nzchar(system.file(package = package)) && utils::packageVersion(package) >= least
}
missing <- unique(packages[!mapply(is_installed, packages, least)])

repositories <- getOption("repos")
repositories[repositories == "@CRAN@"] <- "https://cloud.r-project.org"

# What apt lacks is built from source, but apt may still have what that depends on.
packaged <- function(apt_names) {
  in_apt <- function(packages) {
    intersect(outer(c("r-cran-", "r-bioc-"), tolower(packages), paste0), apt_names)
  }
  unpackaged <- missing[lengths(lapply(missing, in_apt)) == 0]
  needed <- if (length(unpackaged) > 0) {
    unlist(tools::package_dependencies(unpackaged, utils::available.packages(repos = repositories)))
  }
  in_apt(c(missing, Filter(Negate(is_installed), needed)))
}

switch(action,
  missing = cat(missing),
  packaged = cat(packaged(readLines(arguments[3]))),
  install = utils::install.packages(missing, arguments[3], repositories)
)
