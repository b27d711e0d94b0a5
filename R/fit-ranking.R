#' Rank every possible edge
#'
#' Puts the pairs of variables in order of the evidence that the first directly causes the second,
#' for choosing what to follow up. Pairs that the graph does not join are ranked too.
#'
#' # The score
#' It is a weighted sum of these signs, and higher is better. It ranks, and is no probability.
#' * The share of replicates that have the edge, or whether the fit has it.
#' * What the edge adds to its equation, or would add.
#' * Whether the cause has many other children, as far as the graph has hubs at all, and whether
#'   perturbing it moved many variables.
#' * With `targets`, how far the effect moved when the cause was perturbed. That counts for less if
#'   the graph explains it by a longer path, or another target that moved could have passed it on.
#'
#' The weights were fitted to simulated networks with curves, cycles, hidden causes, weak knockdowns
#' and shifts off target. `vignette("experiments")` gives what the ranking reaches. Pairs that the
#' prior or the order of time rules out are left out.
#'
#' @param x A fit with `targets`, or any result of [bootstrap_lingam()].
#' @param ... Must be empty.
#' @param most The most pairs to list, in each group.
#' @return A data frame of `from`, `to` and `score`, the best first, with `group`, `visit` and `lag`
#'   where they apply. [compare_graphs()] scores it against a known graph.
#' @examples
#' set.seed(1)
#' truth <- simulate_lingam(100, 20, "random")
#' ranked <- rank_edges(bootstrap_lingam(sparse_lingam(truth$data), 50))
#' head(ranked)
#' compare_graphs(ranked, truth$adjacency)
#' @export
rank_edges <- function(x, ..., most = 1e5) {
  check_no_dots()
  most <- check_count(most, "most")
  boot <- if (inherits(x, "paralingam_bootstrap")) checked_bootstrap(x)
  models <- boot$models %||% models_of(x)
  if (is.null(boot) && !took_targets(models[[1]])) {
    fail("no_targets", "One fit without `targets` says too little about the edges that it lacks.",
         "Pass its `bootstrap_lingam()`.")
  }
  table <- by_group(models, function(model, group) {
    support <- if (is.null(boot)) fitted_support(model) else resampled_support(boot, group)
    best <- best_pairs(model, support, sign_weights(model, boot), most)
    plain_frame(c(named_arcs(model$nodes, best$from, best$to), best["score"]))
  })
  table <- `rownames<-`(table[order(-table$score), ], NULL)
  structure(table, class = c("paralingam_ranking", "data.frame"),
            paralingam_query = list(variables = column_names(models[[1]])))
}

# The arcs `from` and `to` that some graph has, and the `share` that have each.
fitted_support <- function(model) {
  c(as.list(edges_of(model)[c("from", "to")]), list(share = rep(1, edge_count(model))))
}

resampled_support <- function(boot, group) {
  edges <- boot$edges[[group]]
  arc <- row_numbers(edges$from, edges$to)
  is_first <- !duplicated(arc)
  list(from = edges$from[is_first], to = edges$to[is_first],
       share = tabulate(arc, sum(is_first)) / length(boot$seeds))
}

# Logistic regressions of the truth on the signs, which inst/bench/run-ranking-weights.R makes.
ranking_weights <- list(
  plain = c(root_share = 4.38, gain = 0.7, hub = 0.97),
  experiments = c(share = 1.7, gain = 0.79, hub = 0.8, moved = 1.72, moved_by_path = -0.32,
                  moved_by_relay = -0.38, moved_many = 0.21, share_alone = -1.33,
                  moved_alone = 1.15, moved_by_path_alone = -1.04, moved_by_relay_alone = -0.25)
)

sign_weights <- function(model, boot) {
  experiments <- if (took_targets(model)) ranking_weights$experiments
  if (is.null(boot)) experiments else
    c(ranking_weights$plain, experiments[grepl("moved", names(experiments))])
}

best_pairs <- function(model, support, weights, most) {
  signs_into <- edge_signs(model, support)
  best <- list(from = integer(), to = integer(), score = numeric())
  for (targets in column_blocks(variable_nodes(model$nodes), 8 * nrow(model$nodes))) {
    scores <- Reduce(`+`, Map(`*`, signs_into(targets)[names(weights)], weights))
    cells <- which(scores > if (length(best$score) == most) best$score[most] else -Inf)
    found <- list(from = row(scores)[cells], to = targets[col(scores)[cells]],
                  score = scores[cells])
    is_open <- found$from != found$to & !is_ruled_out(model, found$from, found$to)
    best <- Map(c, best, lapply(found, `[`, is_open))
    best <- lapply(best, `[`, utils::head(order(-best$score), most))
  }
  best
}

# Gives a function of some `targets`: for each sign, a matrix of all the nodes by those.
edge_signs <- function(model, support) {
  data <- completed_table(1, data_of(model))
  columns <- ranked_columns(model, data)
  edges <- edges_of(model)
  count <- nrow(model$nodes)
  rows <- node_rows(model)
  gains <- held_edge_gains(model, edges)
  hubs <- hub_signs(support, count)
  experiment_signs <- if (has_targets(data)) perturbation_signs(model, data, columns$design)
  function(targets) {
    with_arcs <- function(cells, arcs, values) {
      is_here <- arcs$to %in% targets
      replace(cells, cbind(arcs$from, match(arcs$to, targets))[is_here, , drop = FALSE],
              values[is_here])
    }
    offers <- cross_product(columns$design, columns$noise(targets))^2 *
      rep(rows[targets], each = count)
    share <- with_arcs(0 * offers, support, support$share)
    signs <- list(share = share, root_share = sqrt(share), hub = hubs + 0 * share,
                  gain = log1p(with_arcs(offers, edges, gains)))
    c(signs, if (!is.null(experiment_signs)) experiment_signs(targets, signs))
  }
}

# The nodes' `design`, and a function for some variables' `noise`. Each column has length 1, and is
# 0 where it is not known.
ranked_columns <- function(model, data) {
  nodes <- model$nodes
  observed <- observed_of(nodes, data)
  design <- if (is_coded(nodes)) on_scales(nodes, observed$design) else observed$design
  if (!is.null(data$covariates) && !has_times(nodes)) {
    design <- adjust(design, data$covariates)$residuals
  }
  noise <- function(targets) {
    left <- map_signals(equations_of(model, targets), observed, function(equation, signal) {
      kind <- kind_of(equation)
      left_by <- if (has_residuals(nodes)[equation$node]) kind$noise_in else kind$residual
      left_by(equation, signal, response_of(equation, observed))
    })
    left[, nodes$determined[targets]] <- 0
    unit_lengths(without_perturbed(left, data, nodes$name[targets]))
  }
  list(design = unit_lengths(design), noise = noise)
}

unit_lengths <- function(values) {
  for (k in seq_len(ncol(values))) {
    is_known <- !is.na(values[, k])
    known <- scaled_predictors(cbind(values[is_known, k]))$values
    values[, k] <- replace(numeric(nrow(values)), is_known, known / sqrt(length(known)))
  }
  values
}

# About the square of each edge's statistic. An equation of categories has noise of about 2.
held_edge_gains <- function(model, edges) {
  nodes <- model$nodes
  noise <- ifelse(has_residuals(nodes), pmax(nodes$sigma / spreads_of(nodes), near_share), 2)
  gains <- node_rows(model)[edges$to] * (edges$standardized / noise[edges$to])^2
  replace(gains, is.na(gains), 0)
}

# The log of each node's number of children over the mean. It is shrunk as a negative binomial's
# would be, so it is 0 unless the numbers vary more than by chance.
hub_signs <- function(support, count) {
  children <- c(rowsum(c(support$share, numeric(count)), c(support$from, seq_len(count))))
  usual <- mean(children)
  excess <- mean((children - usual)^2) - sum(support$share^2) / count
  shape <- usual^2 / excess
  if (excess <= 0) numeric(count) else log((children + shape) / (usual + shape))
}
