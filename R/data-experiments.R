# Bioconductor's containers, which have their features in rows and notes on their samples.

is_experiment <- function(X) {
  isS4(X) && inherits(X, c("SummarizedExperiment", "ExpressionSet", "EList", "DGEList"))
}

# Features by samples.
experiment_values <- function(X) {
  if (inherits(X, "DGEList")) {
    fail("raw_counts", "A DGEList holds raw counts, whose spread grows with their level.",
         "Pass its `limma::voom()`, or `t(edgeR::cpm(X, log = TRUE))`.")
  }
  if (inherits(X, "EList")) {
    return(X$E)
  }
  if (inherits(X, "ExpressionSet")) {
    return(Biobase::exprs(X))
  }
  need_package("SummarizedExperiment", "Reading a SummarizedExperiment")
  names <- SummarizedExperiment::assayNames(X)
  if (length(names) > 1) {
    other <- c(intersect("logcounts", names[-1]), names[2])[1]
    caution("several_assays", paste0("The first assay, ", quoted(names[1]), ", is used."),
            paste0(if (other == "logcounts") "Logs suit the model better than counts: use " else
              "Name the one that you mean, as in ", "`assay = ", quoted(other), "`."))
  }
  SummarizedExperiment::assay(X)
}

sample_notes <- function(X) {
  as.list(if (inherits(X, c("EList", "DGEList"))) X$targets else
    if (inherits(X, "ExpressionSet")) Biobase::pData(X) else SummarizedExperiment::colData(X))
}

samples_in_rows <- function(X) {
  if (!is_experiment(X)) {
    return(X)
  }
  values <- experiment_values(X)
  check_width(nrow(values), "X")
  t(as.matrix(values))
}

# Leaves a SummarizedExperiment with only that `assay`.
with_one_assay <- function(X, assay) {
  if (!is.null(assay) && is_table_list(X)) {
    return(lapply(X, with_one_assay, assay))
  }
  if (is.null(assay) || !isS4(X) || !inherits(X, "SummarizedExperiment")) {
    return(X)
  }
  chosen <- locate(assay, as.character(SummarizedExperiment::assayNames(X)), "assay", "assay")
  SummarizedExperiment::`assays<-`(X, value = SummarizedExperiment::assays(X)[chosen])
}
