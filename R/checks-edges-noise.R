# What its parents leave of each node, in one of `edge_views()`.

# Adds the `noise`, and the `further` columns of terms. `sample` is the one behind the view.
with_noise <- function(view, sample) {
  nodes <- unique(view$edges$to)
  if (is_coded(view$model$nodes)) {
    view$further[nodes] <- lapply(nodes, function(node) {
      further_columns(view$model$nodes, node, parents_in(view, node), sample)
    })
  }
  is_plain <- !has_own_weights(view, nodes) & lengths(view$further[nodes]) == 0
  sets <- lapply(nodes[is_plain], function(node) as.integer(c(node, parents_in(view, node))))
  left <- core_regression_residuals(view$design, sets, algebra_options(view_threads(view)))
  if (!is.null(left$failure)) fail_test_memory()
  view$noise <- view$design
  view$noise[, nodes[is_plain]] <- left$value
  for (node in nodes[!is_plain]) {
    parents <- view$design[, parents_in(view, node), drop = FALSE]
    view$noise[, node] <- if (has_own_weights(view, node)) {
      view$design[, node] - parents %*% view$edges$standardized[view$into[[node]]]
    } else {
      residuals_on(cbind(parents, view$further[[node]]), view$design[, node])
    }
  }
  view
}

view_threads <- function(view) threads_for(list(view$design), view$model$settings)
