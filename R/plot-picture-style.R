# The labels, colours and groups of a model's nodes, from arguments or from igraph's attributes.

# What users have set on these igraphs. Of groups, the first that has an attribute gives it.
igraph_style <- function(graphs) {
  # A stored fit is drawn even if this version of igraph complains of it, or cannot read it.
  read <- function(attributes) {
    tryCatch(suppressMessages(do.call(c, lapply(unname(graphs), attributes))),
             error = function(error) NULL)
  }
  vertices <- read(igraph::vertex_attr)
  edge_names <- read(igraph::edge_attr_names)
  styles <- "^(size|frame[.]|label[.]|arrow[.]|width$|lty$|curved$)"
  vertex_styles <- paste0(styles, "|^shape")
  edge_styles <- paste0(styles, "|^(color|label)$")
  ignored <- unique(c(sprintf("V(x)$%s", grep(vertex_styles, names(vertices), value = TRUE)),
                      sprintf("E(x)$%s", grep(edge_styles, edge_names, value = TRUE))))
  if (length(ignored) > 0) {
    caution("ignored_attribute",
            paste0("This plot does not use ", listed(backticked(ignored), last = " or "), "."),
            "`igraph::plot.igraph()` does.")
  }
  colours <- vertices[["color"]]
  if (is.character(colours)) colours <- utils::type.convert(colours, as.is = TRUE)
  if (is.numeric(colours) || is.factor(colours)) {
    colours <- igraph::categorical_pal(8)[(as.integer(colours) - 1) %% 8 + 1]
  }
  list(labels = unname(vertices[["label"]]), names = vertices[["name"]], colours = unname(colours),
       layout = read(igraph::graph_attr)[["layout"]])
}

# Calls `make_figure(style)`. Attributes may be meant for another program, so a fault in them is no
# error.
with_igraph_style <- function(graphs, make_figure) {
  tryCatch(make_figure(igraph_style(graphs)), paralingam_error = function(error) {
    figure <- make_figure(list())
    caution("ignored_attribute", "The igraph's `label`, `color` and `layout` are not used.",
            rlang::cnd_header(error))
    figure
  })
}

# For each node its label, fill and group, and the `palette` of the groups.
node_style <- function(nodes, view, attributes = list()) {
  groups <- groups_of_nodes(view$node_groups, nodes)
  palette <- group_palette(levels(groups), if (!is.null(groups)) view$colours)
  colours <- if (is.null(groups)) view$colours %||% attributes$colours
  if (length(colours) == 1 && is.null(names(colours))) {
    colours <- rep(colours, length(variable_nodes(nodes)))
  }
  own <- own_labels(nodes, view$labels, attributes)
  list(own_labels = own, labels = full_labels(nodes, own), palette = palette,
       fills = checked_colours(for_nodes(colours, nodes, "colours")),
       groups = rep_len(as.character(groups %||% NA), nrow(nodes)),
       layout = checked_layout(view$layout %||% attributes$layout, nodes))
}

# A value for each node, or NA. Lagged nodes and those of visits go by their variable's name too.
for_nodes <- function(values, nodes, argument) {
  if (is.null(values)) {
    return(rep(NA_character_, nrow(nodes)))
  }
  if (is.list(values) && all(lengths(values) == 1)) values <- unlist(values)
  if (!is.atomic(values)) fail_argument(argument, "a vector, named by variable", values)
  variables <- unique(base_names(nodes))
  names <- names(values) %||% default_names(values, nodes, argument)
  # A table of annotations may hold more than the variables, but a part of them may hold a slip.
  if (!all(variables %in% names)) locate(names, union(variables, node_labels(nodes)), argument)
  position <- match(node_labels(nodes), names)
  position[is.na(position)] <- match(base_names(nodes), names)[is.na(position)]
  unname(values[position])
}

default_names <- function(values, nodes, argument) {
  choices <- list(nodes$name[variable_nodes(nodes)], unique(base_names(nodes)))
  Find(function(names) length(names) == length(values), choices) %||%
    fail("argument", paste0("`", argument, "` has ", counted(length(values), "value"), " for ",
                            counted(length(choices[[2]]), "variable"), "."),
         "Name them by variable, or give one for each.")
}

# What users call each node, or NA. A vertex that was renamed goes by its new name.
own_labels <- function(nodes, labels, attributes = list()) {
  own <- as.character(for_nodes(labels, nodes, "labels"))
  renamed <- as.character(attributes$names)
  renamed[renamed == nodes$name[variable_nodes(nodes)]] <- NA
  for (fallback in list(attributes$labels, renamed)) {
    if (length(fallback) > 0) own[is.na(own)] <- for_nodes(fallback, nodes, "label")[is.na(own)]
  }
  own
}

full_labels <- function(nodes, own, longest = 40) {
  labels <- abridged(node_labels(nodes), longest)
  suffix <- if (has_visits(nodes)) {
    paste0(" (", nodes$label_of_visit, ")")
  } else {
    ifelse(nodes$lag > 0, paste0(" (lag ", nodes$lag, ")"), "")
  }
  ifelse(is.na(own), labels, paste0(own, suffix))
}

checked_colours <- function(colours) {
  if (is.factor(colours)) colours <- as.character(colours)
  given <- unique(colours[!is.na(colours)])
  is_colour <- vapply(given, function(colour) {
    !inherits(try(grDevices::col2rgb(colour), silent = TRUE), "try-error")
  }, logical(1))
  if (!all(is_colour)) {
    fail("argument",
         paste0("R has no colour ", listed(quoted(given[!is_colour]), last = " or "), "."),
         "Use names from `colours()`, or codes such as \"#56B4E9\". For groups, use `node_groups`.")
  }
  # Edges would show through a transparent box.
  opacity <- grDevices::col2rgb(colours, alpha = TRUE)["alpha", ] / 255
  replace(tinted(colours, opacity), is.na(colours), NA)
}

groups_of_nodes <- function(groups, nodes) {
  if (is.null(groups)) {
    return(NULL)
  }
  if (inherits(groups, "communities")) {
    groups <- c(unclass(igraph::membership(groups)))
    groups[tabulate(groups)[groups] == 1] <- NA
  }
  if (is.list(groups)) groups <- members_by_group(groups)
  groups <- factor(for_nodes(groups, nodes, "node_groups"))
  if (nlevels(groups) > 20) {
    fail("argument", paste0("`node_groups` has ", count_text(nlevels(groups)), " groups, and at ",
                            "most 20 can be told apart."), "Merge some, or set them to NA.")
  }
  groups
}

members_by_group <- function(groups) {
  if (is.data.frame(groups) || !rlang::is_dictionaryish(groups)) {
    fail_argument("node_groups", "a list with a name for each group, or a vector", groups)
  }
  members <- lapply(groups, function(names) unique(check_names(names, "node_groups")))
  names <- as.character(unlist(members))
  if (anyDuplicated(names)) {
    repeated <- unique(names[duplicated(names)])
    fail("argument", paste(columns_that(repeated), "in more than one of `node_groups`."),
         "A variable has one colour.", columns = repeated)
  }
  rlang::set_names(factor(rep(names(groups), lengths(members)), names(groups)), names)
}

group_palette <- function(groups, colours) {
  palette <- if (length(groups) <= 8) {
    tinted(grDevices::palette.colors(9, "Okabe-Ito")[c(4, 5, 8, 3, 2, 9, 6, 7)], 0.55)
  } else {
    tinted(grDevices::palette.colors(22, "Polychrome 36")[-(1:2)], 0.55)
  }
  palette <- rlang::set_names(palette[seq_along(groups)], as.character(groups))
  if (!is.null(colours) && is.null(names(colours)) && length(colours) != length(groups)) {
    fail("argument", paste0("`colours` has ", counted(length(colours), "value"), " for ",
                            counted(length(groups), "group"), "."),
         "Name them by group, or give one for each.")
  }
  if (!is.null(colours)) {
    palette[locate(names(colours), groups, "colours", "group")] <- checked_colours(colours)
  }
  palette
}
