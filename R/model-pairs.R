# A model's *pairs* are variables whose dependence the estimator could not put down to an edge. They
# are its edges of the kind "confounded", which run in causal order and have no weight.

# A list of `first`, `second`, `p.value` and `verdict`. NULL if the estimator does not look.
pairs_of <- function(model) {
  edges <- model$edges
  if (!is.null(edges$verdict)) {
    is_pair <- edges$kind == "confounded"
    list(first = edges$from[is_pair], second = edges$to[is_pair], p.value = edges$p.value[is_pair],
         verdict = edges$verdict[is_pair])
  }
}

# For a model that has none yet.
with_pair_edges <- function(model, pairs) {
  counts <- c(length(model$edges$to), length(pairs$first))
  after <- function(directed, own) c(rep_len(directed, counts[1]), rep_len(own, counts[2]))
  model$edges <- plain_frame(list(
    from = c(model$edges$from, pairs$first), to = c(model$edges$to, pairs$second),
    kind = after("directed", "confounded"), estimate = after(model$edges$estimate, NA_real_),
    standardized = after(model$edges$standardized, NA_real_),
    p.value = after(NA_real_, pairs$p.value %||% NA),
    verdict = after(NA_character_, pairs$verdict %||% NA)
  ))
  model
}

has_pairs <- function(model) length(pairs_of(model)$first) > 0

# Whether each `first` and `second` is one of `pairs`, in that order.
is_among <- function(first, second, pairs) {
  keys <- row_numbers(c(first, pairs$first), c(second, pairs$second))
  keys[seq_along(first)] %in% keys[length(first) + seq_along(pairs$first)]
}

pair_text <- function(model, chosen = TRUE, most = 5) {
  ends <- lapply(pairs_of(model)[c("first", "second")], function(end) model$nodes$name[end[chosen]])
  listed(paste(quoted(ends$first), "<->", quoted(ends$second)), most)
}

paired_columns <- function(model, chosen = TRUE) {
  pairs <- pairs_of(model)
  model$nodes$name[union(pairs$first[chosen], pairs$second[chosen])]
}

#' @rdname confounded_lingam
#' @export
confounded_pairs <- function(fit) {
  model <- model_of(fit)
  if (is.null(pairs_of(model))) {
    fail("no_pairs", paste(label_of(model), "assumes that there is no hidden common cause."),
         "`confounded_lingam()` looks for them, and `check_edges()` for their symptoms.")
  }
  pair_table(model)
}

pair_table <- function(model) {
  pairs <- pairs_of(model)
  list2DF(list(first = model$nodes$name[pairs$first], second = model$nodes$name[pairs$second],
               verdict = pairs$verdict, p.value = pairs$p.value))
}

print_pairs <- function(model) {
  pairs <- pairs_of(model)
  if (is.null(pairs)) {
    return(invisible())
  }
  if (!has_pairs(model)) {
    return(say("No pair shows a hidden common cause. That cannot prove that there is none."))
  }
  say("Pairs that no edge explains",
      if (length(pairs$first) > 8) " (`confounded_pairs()` gives all)", ":")
  print_rows(utils::head(pair_table(model), 8))
  say("Each may have a hidden common cause, a curved relation or a changing spread.")
}

pair_caveats <- function(model) {
  pairs <- pairs_of(model)
  edges <- edges_of(model)
  is_edge <- is_among(pairs$first, pairs$second, list(first = edges$from, second = edges$to))
  if (any(is_edge)) {
    problem <- paste0("The prior requires an edge within ", pair_text(model, is_edge),
                      ", whose dependence it does not explain, so its weight may be biased.")
    list(new_caveat("confounded_edge", problem, columns = paired_columns(model, is_edge),
                    c(problem, "Add the common cause to the table, or try a transform.")))
  }
}

# The errors of `pairs` are `correlated` too.
with_pairs <- function(correlated, pairs) {
  if (length(pairs$first) == 0) {
    return(correlated)
  }
  is_other <- !is_among(correlated$first, correlated$second, pairs)
  count <- length(pairs$first)
  list(first = c(correlated$first[is_other], pairs$first),
       second = c(correlated$second[is_other], pairs$second),
       is_exogenous = c(correlated$is_exogenous[is_other], logical(count)),
       is_clear = c(correlated$is_clear[is_other], rep(TRUE, count)))
}

check_drawn_once <- function(model, sampling) {
  if (sampling == "rows" && !is.null(pairs_of(model))) {
    fail("repeated_rows", paste(label_of(model), "would take repeated rows for dependence."),
         "Use `sampling = \"halves\"`, which is its default.")
  }
}

refuse_pairs <- function(model, target) {
  if (has_pairs(model)) {
    fail("confounded",
         paste0(target, " cannot hold ", ngettext(length(pairs_of(model)$first), "the pair ",
                                                  "the pairs "), pair_text(model), "."),
         "Use `as_dagitty()` or `as_lavaan()`, which can.", columns = paired_columns(model))
  }
}
