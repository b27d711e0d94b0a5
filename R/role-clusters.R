# The units that a bootstrap draws, when they are not single rows. Each model's data set gets a
# `cluster` for each row, and `clusters`: their `count`, their `noun`, and whether they
# `cross_groups`.

# It is the bootstrap's argument, so no fit reads or keeps it.
role_cluster <- function() new_role(function(data) !is.null(data$clusters), by_row = "cluster")

with_clusters <- function(models, cluster, sampling) {
  has_units <- !is.null(models[[1]]$data$subject %||% models[[1]]$settings$worth)
  if (is.null(cluster) && (!has_units || sampling == "residuals")) {
    return(models)
  }
  labels <- lapply(models, function(model) {
    if (is.null(cluster)) model$data$subject %||% repeat_labels(model) else
      cluster_labels(model, cluster)
  })
  cross_groups <- anyDuplicated(unlist(lapply(labels, unique))) > 0
  noun <- if (is.null(cluster)) "subject" else "cluster"
  models <- Map(function(model, own) {
    known <- unique(if (cross_groups) unlist(labels) else own)
    model$data$cluster <- match(own, known)
    model$data$clusters <- list(count = length(known), cross_groups = cross_groups, noun = noun)
    check_subjects_whole(model)
    model
  }, models, labels)
  counts <- vapply(labels, function(own) length(unique(own)), integer(1))
  if (min(counts) < 4) {
    fail("few_clusters",
         paste0("There ", ngettext(min(counts), "is", "are"), " only ", counted(min(counts), noun),
                in_group(names(models)[which.min(counts)]), " to resample."),
         if (is.null(cluster)) "Give `cluster` for blocks of times, or leave out `sampling`.",
         "A few centres are better adjusted for, in `covariates`.")
  }
  models
}

repeat_labels <- function(model) {
  table <- completed_table(1, model$data)
  units <- repeated_units(table) %||% seq_len(nrow(table$values))
  rep(paste(model$group, units), imputation_count(model$data))
}

cluster_labels <- function(model, cluster) {
  data <- model$data
  if (!has_positions(model)) {
    fail("no_positions", "This fit was saved without the places of its rows in the table.",
         "Fit it again to use `cluster`.")
  }
  rows <- max(data$table_rows, table_size(data), na.rm = TRUE)
  if (!is.atomic(cluster) || length(cluster) != rows) {
    fail_argument("cluster", paste(counted(rows, "value"), "(one for each row of the table)"),
                  cluster, "Pass the column itself, as in `cluster = X$centre`.")
  }
  cluster <- plain_column(cluster)
  labels <- match(cluster, unique(cluster), incomparables = NA)[row_positions(data)]
  if (anyNA(labels)) {
    fail("missing_values", "`cluster` is missing in some of the fitted rows.",
         "Give each row a cluster. One that stands alone needs a value of its own.")
  }
  labels
}

# A series without subject effects may be cut into runs of times.
check_subjects_whole <- function(model) {
  data <- model$data
  if (!has_periods(model$nodes) && !isTRUE(data$has_subject_effects)) {
    return(invisible())
  }
  if (any(data$cluster != data$cluster[match(data$subject, data$subject)])) {
    fail("split_subject", "`cluster` changes within a subject.",
         "All of a subject's rows are drawn together, so they need the same cluster.")
  }
}

cluster_caveats <- function(models) {
  counts <- unlist(lapply(models, function(model) model$data$clusters$count))
  if (length(counts) == 0) {
    return(list())
  }
  clusters <- models[[1]]$data$clusters
  count <- if (clusters$cross_groups) counts[[1]] else min(counts)
  if (count < 30) {
    problem <- paste0("With only ", counted(count, clusters$noun),
                      ", the intervals are too narrow.")
    list(new_caveat("few_clusters", problem, c(problem, "They need 30 or more.")))
  }
}
