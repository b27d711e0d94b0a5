# Chooses what a graph or a heat map shows. A picture has `nodes` in causal order, `edges` between
# their positions, and the distinct `arcs` among the edges of all panels, which share one layout.

network_types <- c("auto", "graph", "hubs", "heatmap")

fit_numbers <- c("estimate", "standardized")

# The options that all graphs take, from the caller's arguments.
checked_view <- function(edge_labels, types = network_types, frame = parent.frame()) {
  view <- mget(c("type", "around", "steps", "hubs", "threshold", "labels", "colours", "node_groups",
                 "layout", "edge_labels", "main"), frame)
  # Released programs may pass these choices on, as `match.arg()` allows.
  released <- list(c("auto", "graph", "heatmap"), network_types)
  if (list(view$type) %in% released) view$type <- "auto"
  view$type <- match_option(view$type, "type", types)
  view$steps <- check_count(view$steps, "steps")
  view$hubs <- check_count(view$hubs, "hubs", most = 100)
  if (!is.null(view$threshold) && !(is_number(view$threshold) && view$threshold >= 0)) {
    fail_argument("threshold", "a number of at least 0", view$threshold)
  }
  if (identical(view$edge_labels, "probability") && !"probability" %in% edge_labels) {
    fail("argument", "A fit has no probabilities to write on its edges.",
         "Use `plot(bootstrap_lingam(fit), type = \"graph\")`.")
  }
  view$edge_labels <- match_option(view$edge_labels, "edge_labels", c("none", edge_labels))
  if (view$type == "hubs" && !is.null(view$around)) {
    fail("argument", "`around` and `type = \"hubs\"` each choose what to draw.",
         "Give one of them.")
  }
  view
}

# `edges` has `from`, `to`, `kind`, `panel`, `mark`, and the column `measure` that ranks them.
network_figure <- function(model, edges, measure, view, style = list(), titles = NULL,
                           notes = NULL) {
  style <- node_style(model$nodes, view, style)
  edges$score <- abs(edges[[measure]])
  is_weak <- edges$score < (view$threshold %||% 0) - 1e-9 & !is.na(edges$score)
  edges <- edges[!is_weak, ]
  type <- chosen_type(model$nodes, edges, view, style$layout)
  part <- chosen_part(model, edges, type, view)
  picture <- new_picture(model, part, style)
  picture$edges$text <- edge_numbers(picture$edges, view$edge_labels)
  notes <- c(notes, part$note, weak_note("Left out", sum(is_weak), measure, view$threshold))
  if (type != "heatmap") picture$edges$mark <- with_shape_marks(picture$edges)
  shapes <- if (type != "heatmap") intersect(names(shape_marks), picture$edges$shape)
  notes <- c(notes, shape_key[shapes])
  picture <- if (type == "heatmap") {
    as_heatmap(picture, measure, view)
  } else {
    as_graph(picture, measure, view, style$layout)
  }
  panels <- lapply(seq_len(max(1, length(titles))), function(panel) {
    replace(picture, "edges", list(picture$edges[picture$edges$panel == panel, ]))
  })
  groups <- data.frame(label = as.character(names(style$palette)), colour = unname(style$palette),
                       is_node = rep(TRUE, length(style$palette)))
  new_figure(if (type == "heatmap") type else "graph", rlang::set_names(panels, titles), view$main,
             c(picture$notes, notes, if ("confounded" %in% picture$edges$kind) pair_key,
               adjustment_text(model, 6)),
             key = rbind(picture$key, groups[groups$label %in% picture$nodes$group, ]))
}

shape_marks <- c(curve = "~", levels = "#")

shape_key <- c(curve = "~ a curve, coloured by its overall slope", levels = "# a term by level")

with_shape_marks <- function(edges) {
  marks <- shape_marks[edges$shape %||% rep("line", nrow(edges))]
  paste0(replace(marks, is.na(marks), ""), edges$mark)
}

pair_key <- "Dashed: a pair that no edge explains, as with a hidden common cause"

weak_note <- function(fate, count, measure, limit) {
  if (count > 0) {
    paste0(fate, ": ", counted(count, "edge"), " with a ", measure_text(measure), " under ", limit)
  }
}

measure_text <- function(measure) if (measure == "probability") measure else "standardised weight"

arc_numbers <- function(edges) {
  row_numbers(row_numbers(edges$from, edges$to), 1 + (edges$kind == "confounded"))
}

chosen_type <- function(nodes, edges, view, layout) {
  if (view$type != "auto") {
    return(view$type)
  }
  if (!is.null(view$around) || !is.null(layout) || has_visits(nodes)) {
    return("graph")
  }
  if (length(variable_nodes(nodes)) > 40) {
    return("hubs")
  }
  if (max(0, arc_numbers(edges)) > 120) "heatmap" else "graph"
}

# The nodes that are `shown`, the `focus` among them, and their `edges`.
chosen_part <- function(model, edges, type, view) {
  if (type == "hubs") {
    return(hubs_part(model$nodes, edges, view$hubs))
  }
  if (is.null(view$around)) {
    return(list(shown = c(variable_nodes(model$nodes), edges$from), edges = edges, is_whole = TRUE))
  }
  neighbourhood(edges, locate_nodes(view$around, model, "around"),
                min(view$steps, nrow(model$nodes)))
}

neighbourhood <- function(edges, focus, steps) {
  shown <- focus
  for (step in seq_len(steps)) {
    is_shown <- edges$from %in% shown | edges$to %in% shown
    shown <- unique(c(shown, edges$from[is_shown], edges$to[is_shown]))
  }
  list(shown = shown, focus = focus, edges = edges[is_shown, ])
}

hubs_part <- function(nodes, edges, count) {
  arcs <- edges[!duplicated(arc_numbers(edges)), ]
  degree <- tabulate(c(arcs$from, arcs$to), nrow(nodes))
  hubs <- utils::head(order(-degree), min(count, sum(degree > 0)))
  part <- neighbourhood(edges, hubs, 1)
  part$degree <- degree
  part$note <- paste0(counted(length(hubs), "hub"), " of ",
                      counted(length(variable_nodes(nodes)), "variable"), ". In brackets: edges",
                      if (any(edges$panel > 1)) " in any group")
  part
}

new_picture <- function(model, part, style) {
  all <- model$nodes
  shown <- order(-all$lag, all$place[all$column])
  shown <- shown[shown %in% part$shown]
  nodes <- data.frame(node = shown, name = node_labels(all)[shown], label = style$labels[shown],
                      fill = style$fills[shown], group = style$groups[shown],
                      is_lagged = all$lag[shown] > 0, is_focus = shown %in% part$focus)
  has_ring <- !is.null(part$degree) && nrow(nodes) > 40
  if (!is.null(part$degree)) {
    hubs <- which(nodes$is_focus)
    nodes$label[hubs] <- sprintf("%s (%d)", nodes$label[hubs], part$degree[shown[hubs]])
    if (has_ring) nodes$label[-hubs] <- ""
  }
  edges <- part$edges
  edges[c("from", "to")] <- lapply(edges[c("from", "to")], match, shown)
  edges$arc <- arc_numbers(edges)
  list(nodes = nodes, edges = edges, arcs = edges[!duplicated(edges$arc), c("from", "to", "kind")],
       palette = style$palette, has_ring = has_ring,
       visits = if (has_visits(all) && isTRUE(part$is_whole)) visit_grid(model, shown, style))
}

percent_text <- function(share) {
  paste0(ifelse(share > 0 & share < 0.01, "<1", floor(100 * share + 1e-9)), "%", recycle0 = TRUE)
}

edge_numbers <- function(edges, column) {
  if (column == "none") {
    return(character(nrow(edges)))
  }
  values <- edges[[column]]
  text <- switch(column, probability = percent_text(values), standardized = sprintf("%.2f", values),
                 estimate = vapply(values, format, character(1), digits = 2))
  replace(text, is.na(values), "")
}

# Gives the edges their widths and colours, and settles the layout as far as any page allows.
as_graph <- function(picture, measure, view, layout) {
  edges <- picture$edges
  is_signed <- !is.null(edges$standardized)
  strength <- if (is_signed) abs(edges$standardized) else 2 * edges$probability - 1.25
  edges$strength <- replace(pmin(1, pmax(0, strength)), is.na(strength), 0.15)
  sign <- names(sign_colours)[1 + (edges$standardized < 0)]
  edges$sign <- if (is_signed) sign else rep(NA_character_, nrow(edges))
  count <- nrow(picture$nodes)
  fullest <- max(0, tabulate(edges$panel))
  is_crowded <- fullest > max(20, 2.5 * count)
  limit <- if (is_crowded && is.null(view$threshold)) faint_limit(edges, 1.5 * count) else 0
  edges$is_faint <- edges$score < limit & !is.na(edges$score)
  picture$edges <- edges
  picture$has_tags <- any(nzchar(edges$text))
  picture$is_crowded <- nrow(picture$arcs) > max(20, 2.5 * count)
  signs <- sign_colours[names(sign_colours) %in% edges$sign]
  if (nrow(edges) > 0) signs[if (is_signed) "wider is stronger" else "wider is more probable"] <- NA
  picture$key <- data.frame(label = names(signs), colour = unname(signs),
                            is_node = logical(length(signs)))
  picture$notes <- c(
    if ("undecided" %in% edges$kind) "An edge without a head is undecided",
    weak_note("Faint", sum(edges$is_faint), measure, limit)
  )
  with_layout(picture, layout)
}

# A round value that about `kept` edges of each panel reach.
faint_limit <- function(edges, kept) {
  scores <- sort(edges$score, decreasing = TRUE)
  floor(100 * c(scores, 0)[min(length(scores) + 1, ceiling(kept) * max(edges$panel))]) / 100
}

# An edge of a consensus has a cell for each way in which it may run.
as_heatmap <- function(picture, measure, view) {
  if (!is.null(view$layout)) caution("ignored_argument", "`layout` has no effect on a heat map.")
  edges <- picture$edges
  edges$value <- edges[[measure]]
  if (!is.null(edges$direction)) {
    edges <- consensus_arcs(list(edges = edges))
    edges$value <- edges$probability * ifelse(edges$kind == "confounded", 1, edges$direction)
    edges$text <- edge_numbers(list2DF(list(probability = edges$value)), view$edge_labels)
  }
  picture$edges <- edges
  picture$measure <- measure
  picture$key <- heatmap_key(measure)
  picture$notes <- paste0("Row causes column. Shade is the ", measure_text(measure))
  picture
}
