# write-reference-tables.R FIXTURES FILE: the tables of test-reference.R and their answers, as
# tests/core/test_reference_tables.cpp reads them. The public ones need PARALINGAM_TEST_DATA.

arguments <- commandArgs(trailingOnly = TRUE)
output <- file(arguments[2], "wb")
write_numbers <- function(numbers) writeBin(as.double(c(length(numbers), numbers)), output)

weight_matrix <- function(edges, variables) {
  weights <- matrix(0, length(variables), length(variables), dimnames = list(variables, variables))
  replace(weights, cbind(edges$from, edges$to), edges$weight)
}

write_case <- function(folder, name, X, flags = NULL, group = rep("", nrow(X))) {
  answer <- function(ending) file.path(folder, paste0(name, ending))
  edges <- if (file.exists(answer("_edges.csv"))) read.csv(answer("_edges.csv"))
  groups <- split(X, group)
  write_numbers(utf8ToInt(name))
  write_numbers(match(readLines(answer("_order.txt")), names(X)) - 1)
  write_numbers(flags)
  write_numbers(vapply(groups, nrow, integer(1)))
  for (k in seq_along(groups)) {
    own <- if (is.null(edges$group)) edges else edges[edges$group == names(groups)[k], ]
    write_numbers(as.matrix(groups[[k]]))
    write_numbers(if (!is.null(own)) weight_matrix(own, names(X)))
  }
}

tiers <- list("age", c("bili", "chol", "albumin", "copper", "alk.phos", "ast", "trig"),
              c("platelet", "protime"))
pbc <- na.omit(survival::pbc[unlist(tiers)])
write_case(arguments[1], "boston", MASS::Boston)
write_case(arguments[1], "pbc", pbc)
write_case(arguments[1], "pbc_tiers", pbc,
           paralingam:::prior_flags(paralingam::prior_knowledge(tiers = tiers), names(pbc)))

public <- Sys.getenv("PARALINGAM_TEST_DATA")
if (nzchar(public)) {
  answers <- file.path(public, "..", "reference")
  read_public <- function(file) read.csv(file.path(public, file), check.names = FALSE)
  files <- c(sachs_obs = "sachs_obs.csv", netsim4 = "netsim4.csv", netsim6 = "netsim6.csv",
             pbmc_lognorm = "pbmc_lognorm_700x200.csv", flux = "ecoli_core_flux.csv.gz")
  for (name in names(files)) write_case(answers, name, read_public(files[[name]]))
  sachs <- read_public("sachs_full.csv")
  write_case(answers, "sachs_groups", sachs[names(sachs) != "condition"], group = sachs$condition)
}
close(output)
