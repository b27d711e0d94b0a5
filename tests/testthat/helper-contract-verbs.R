# Every verb of the contract. Each gives TRUE if its answer is right for the cell, and says what it
# `needs` for that.

new_verb <- function(code, needs = character(), package = "base") {
  code <- rlang::enquo(code)
  list(run = function() rlang::eval_tidy(code), needs = needs, package = package)
}

verb_makers <- function() {
  c(describing_verbs, row_verbs, drawing_verbs, refitting_verbs, effect_verbs, intervening_verbs,
    bootstrap_verbs, experiment_verbs, converting_verbs)
}

contract_verbs <- function(fit, cell) {
  do.call(c, lapply(verb_makers(), function(make) make(fit, cell)))
}

linear_traits <- c("linear_in_parents", "additive_noise")

is_near <- function(values, truth, within) length(values) > 0 && all(abs(values - truth) < within)

# An event says less than a measurement.
margin_of <- function(cell) if (has_traits(cell, "additive_noise")) 0.25 else 0.45

arc_values <- function(table, from, to, column = "estimate") {
  table[[column]][table$from == from & table$to == to & (table$lag %||% 0) == 0]
}

has_true_weights <- function(table, cell, column = "estimate") {
  is_near(arc_values(table, "a", "b", column), 1.5, 0.25) &&
    is_near(arc_values(table, "b", "d", column), 2, 0.25) &&
    is_near(arc_values(table, "b", "y", column), 1, margin_of(cell))
}

first_of <- function(x) if (rlang::is_bare_list(x)) x[[1]] else x

vertex_of <- function(name, cell) if ("visits" %in% cell$roles) paste0(name, ".1") else name

describing_verbs <- function(fit, cell) {
  vertices <- vertex_of(c("a", "b", "d", "y"), cell)
  list(
    print = new_verb({
      lines <- unlist(lapply(cell$roles, function(role) {
        declaration("role", role)$describe(models_of(fit)[[1]])
      }))
      all(vapply(c(glance(fit)$method[1], lines), grepl, TRUE, printed(fit), fixed = TRUE))
    }),
    summary = new_verb(identical(first_of(summary(fit))$variables$variable, causal_order(fit)) &&
                         grepl("in causal order", printed(summary(fit)))),
    order = new_verb(!is.unsorted(match(vertices[1:3], causal_order(fit)))),
    glance = new_verb(sum(glance(fit)$nobs) == nobs(fit) && all(glance(fit)$variables == 6)),
    stats = new_verb(search_stats(fit)$edge_seconds >= 0),
    types = new_verb({
      types <- variable_types(fit)
      identical(types$type[types$variable == "y"], kind_of(cell)$variable)
    }),
    curves = new_verb({
      curve <- suppressWarnings(edge_curves(fit, "a", "b"), classes = "paralingam_warning_no_data")
      is_near(diff(curve$estimate) / diff(curve$value), 1.5, 0.25)
    }, c("edges", "one_graph", "no_times")),
    determined = new_verb(nrow(determined_variables(fit)) == 0),
    pairs = new_verb(nrow(confounded_pairs(fit)) == 0, c("pairs", "one_graph")),
    igraph = new_verb({
      types <- igraph::vertex_attr(as.igraph(fit, full = TRUE), "equation", vertices)
      identical(types, c(rep("linear", 3), cell$type))
    }, "one_graph"),
    tidy = new_verb({
      edges <- as.data.frame(fit)
      has_true_weights(edges, cell) && identical(c(edges), c(tidy(fit))) &&
        all((arc_values(edges, "b", "y", "scale") %||% "linear") == kind_of(cell)$scale)
    }, "edges"),
    intervals = new_verb({
      edges <- suppressWarnings(tidy(fit, conf.int = TRUE, conf.level = 0.999),
                                classes = "paralingam_warning_no_data")
      all(arc_values(edges, "b", "y", "conf.low") < 1, arc_values(edges, "b", "y", "conf.high") > 1,
          is_near(arc_values(edges, "b", "y", "std.error"), 0.1, 0.1),
          confint(fit, level = 0.999)[, 1] == edges$conf.low)
    }, c("edges", "rows")),
    coef = new_verb(is_near(first_of(coef(fit))["b", "y"], 1, margin_of(cell)) &&
                      identical(coef(fit), adjacency_matrix(fit)), "edges"),
    plot = new_verb(all(c("a", "b", "y") %in% drawn_text(plot(fit))$label), "edges"),
    heatmap = new_verb(vertices[4] %in% drawn_text(plot(fit, type = "heatmap"))$label, "edges"),
    ggplot = new_verb(inherits(ggplot2::autoplot(fit), "ggplot"), "edges", "ggplot2"),
    compare = new_verb(all(compare_graphs(fit, tidy(fit))$f1 == 1), "edges"),
    saved = new_verb({
      opened <- unserialize(serialize(fit, NULL))
      !any(c("closure", "environment") %in% rapply(models_of(fit), typeof, how = "unlist")) &&
        identical(printed(opened), printed(fit))
    })
  )
}

leaves_noise <- function(residuals, fitted, cell) {
  if (has_traits(cell, "signal_by_level")) {
    # The probability of the other levels, which for three is 2/3 by chance.
    return(mean(residuals) < 0.55 && all(residuals > 0 & residuals < 1))
  }
  # On a log scale the noise multiplies.
  if (has_traits(cell, "noise_on_scale")) residuals <- residuals / fitted
  abs(mean(residuals)) < 0.02 && abs(cor(residuals, fitted)) < 0.1
}

row_verbs <- function(fit, cell) {
  X <- cell$X
  rows <- c("edges", "rows")
  follows_signal <- function(values, positions = seq_along(values)) {
    # The likeliest level is the second for a low signal, and the third for a high one.
    if (has_traits(cell, "signal_by_level")) {
      mean(values == 2 + (cell$signal[positions] > 0)) > 0.8
    } else {
      cor(values, cell$signal[positions], "complete.obs", "spearman") > 0.9
    }
  }
  list(
    fitted = new_verb(sd(first_of(fitted(fit))[, "d"]) > 1.5, rows),
    residuals = new_verb({
      left <- first_of(residuals(fit))
      sd(left[, "b"]) < 0.7 && all(is.na(left[grep("d", X$targets), "d"])) &&
        leaves_noise(left[, "y"], first_of(fitted(fit))[, "y"], cell)
    }, rows),
    augment = new_verb({
      table <- augment(fit)
      follows_signal(table$.fitted_y, table$.row) && sd(table$.resid_b, na.rm = TRUE) < 0.7
    }, rows),
    predict = new_verb(follows_signal(quiet(predict(fit, X))[, "y"]), c("edges", "one_graph")),
    likelihood = new_verb({
      # The noises of the diamond have an entropy of 4 * log(2), and a Gaussian fit 0.88 more. That
      # of y is at most the log of its number of levels, or of the number at risk. A perturbed d
      # adds nothing.
      missed <- sum(grepl("d", X$targets))
      per_row <- (missed * log(2) - c(logLik(fit))) / nobs(fit) - 4 * log(2)
      choices <- if (has_traits(cell, "one_number")) max(2, nlevels(X$y)) else nobs(fit)
      per_row > 0 && per_row < 0.8 + log(choices)
    }, c("edges", "own_likelihood", if (is.null(glance(fit)$logLik)) "rows")),
    held_out = new_verb({
      shuffled <- replace(X, "y", list(X$y[rev(seq_len(nrow(X)))]))
      logLik(fit, X) > logLik(fit, shuffled) + 50
    }, rows)
  )
}

drawing_verbs <- function(fit, cell) {
  rows <- c("edges", "rows")
  drawn_at <- function(...) simulate(fit, 1000, seed = 1, intervene = list(...))
  list(
    simulate = new_verb({
      drawn <- simulate(fit, 2000, seed = 1)
      values <- unclass(drawn$y)
      if (is.factor(drawn$y)) values <- as.double(values)
      model <- model_of(fit)
      equation <- new_equation(model$nodes, match(vertex_of("y", cell), variables_of(model)))
      again <- kind_of(cell)$fit(equation, list(parents = cbind(drawn$b), response = values))
      is_near(again$estimate, 1, margin_of(cell))
    }, c(rows, "one_graph")),
    intervene = new_verb({
      low <- drawn_at(b = 2)
      high <- drawn_at(b = 3)
      identical(low$a, high$a) && is_near(mean(high$d - low$d), 2, 0.25) &&
        !identical(low$y, high$y) && identical(drawn_at()$y, drawn_at(d = 0)$y)
    }, c(rows, "one_graph")),
    set = new_verb({
      value <- levels(cell$X$y)[2] %||% 1
      all(drawn_at(y = value)$y == value)
    }, c(rows, "one_graph", "one_number"))
  )
}

refitting_verbs <- function(fit, cell) {
  X <- cell$X
  rows <- c("edges", "rows")
  list(
    update = new_verb({
      again <- withr::with_seed(1, update(fit))
      # An outcome from outside the table is not kept for another table.
      outside <- if (!is.null(cell$imputed)) cell$arguments[names(cell$arguments) == "outcome"]
      anew <- withr::with_seed(1, do.call(update, c(list(again, cell$imputed %||% X), outside)))
      isTRUE(all.equal(models_of(again)[[1]]$edges, models_of(fit)[[1]]$edges)) &&
        identical(printed(anew), printed(fit))
    }, "rows"),
    checks = new_verb({
      checks <- check_assumptions(fit, alpha = 0.001)
      checks$independent && nrow(tidy(checks)) >= 10 && grepl("Verdict", printed(checks)) &&
        nrow(drawn_text(plot(checks))) > 9
    }, rows),
    edge_checks = new_verb({
      checks <- check_edges(fit, alpha = 0.001)
      all(nrow(checks) == nrow(tidy(fit)), checks$problem %in% c("none", NA),
          arc_values(checks, "b", "y", "p.curvature") > 0.001,
          length(drawn(plot(checks[checks$to == "y", ], most = 1), "C_plot_new")) == 2)
    }, rows)
  )
}

effect_verbs <- function(fit, cell) {
  # Beside subject effects or targets, they always come from the paths.
  adjusted <- c("edges", if (!any(c("subject_effects", "targets") %in% cell$roles)) "rows")
  effect <- function(from, to, ...) arc_values(total_effects(fit, from, to, ...), from, to)
  list(
    effects = new_verb(is_near(effect("a", "d"), 2.2, 0.4), adjusted),
    paths = new_verb(is_near(effect("a", "d", method = "path"), 2.2, 0.4), "edges"),
    effects_on_y = new_verb(is_near(effect("b", "y"), 1, margin_of(cell)),
                            c(adjusted, "linear_in_parents", "conditional_effects")),
    paths_to_y = new_verb(is_near(effect("a", "y", method = "path"), 1.5, 0.4),
                          c("edges", linear_traits)),
    slopes = new_verb({
      slopes <- covariate_effects(fit)
      is_near(slopes$estimate[slopes$to == "y"], 0.5, margin_of(cell))
    }, c("edges", "covariates"))
  )
}

intervening_verbs <- function(fit, cell) {
  needs <- c("edges", "rows", "no_times")
  raised <- function(name, to, ...) {
    quiet(intervention_effects(fit, rlang::set_names(list(function(x) x + 0.2), name), to, ...))
  }
  times <- if (has_field(cell, "risks")) stats::median(unclass(cell$X$y)[, 1])
  list(
    interventions = new_verb(is_near(raised("a", "d")$estimate / 0.2, 2.2, 0.4), needs),
    interventions_on_y = new_verb({
      parts <- raised("a", "y", through = "b", times = times)
      by_effect <- split(parts$estimate, parts$effect)
      # The last level is the one that the signal favours.
      indirect <- utils::tail(by_effect$indirect, 1)
      all(indirect > 0.01, abs(by_effect$direct) < indirect / 10,
          raised("d", "y", times = times)$estimate == 0)
    }, needs),
    sensitivity = new_verb({
      # b is 1.5 a plus as much noise as a has, which is a partial correlation of 0.83.
      is_near(arc_values(confounding_sensitivity(fit, "a", "b"), "a", "b", "robustness"), 0.75, 0.1)
    }, c("edges", "rows", "regression"))
  )
}

bootstrap_verbs <- function(fit, cell) {
  delayedAssign("made", tryCatch(
    quiet(withr::with_seed(1, bootstrap_lingam(fit, 6, cluster = cell$cluster))),
    paralingam_error = identity
  ))
  boot <- function() if (inherits(made, "error")) stop(made) else made
  # A half of these rows can show a false pair. test-model-pairs.R tests the warning.
  effect <- function(from, to) {
    suppressWarnings(arc_values(total_effects(boot(), from, to), from, to),
                     classes = "paralingam_warning_unidentified_replicates")
  }
  rows <- c("edges", "rows")
  group <- if ("group" %in% cell$roles) names(fit)[1]
  list(
    bootstrap = new_verb(all(
      has_true_weights(tidy(boot()), cell), is_near(effect("a", "b"), 1.5, 0.25),
      is_near(arc_values(path_probabilities(boot()), "a", "y", "path_probability"), 1, 0.01),
      identical(order_positions(boot())$variable, causal_order(fit)),
      grepl("6 replicates", printed(boot())),
      any(grepl("^a.* -> b", drawn_text(plot(boot()))$label))
    ), rows),
    resampled_effects = new_verb(is_near(effect("b", "y"), 1, margin_of(cell)),
                                 c(rows, "linear_in_parents", "conditional_effects")),
    resampled_slopes = new_verb({
      slopes <- covariate_effects(boot())
      is_near(slopes$estimate[slopes$to == "y"], 0.5, margin_of(cell))
    }, c(rows, "covariates")),
    replicate_equations = new_verb(remakes_equations(boot()), rows),
    resampled_ranks = new_verb({
      best <- utils::head(rank_edges(boot()), nrow(tidy(boot())))
      all(c("a b", "b d", "b y") %in% paste(best$from, best$to))
    }, rows),
    differences = new_verb(is_near(arc_values(edge_differences(boot()), "a", "b"), 0, 0.3),
                           c(rows, "groups")),
    consensus = new_verb({
      edges <- tidy(consensus_graph(boot(), 0.8, group = group))
      is_near(arc_values(edges, "a", "b", "probability"), 1, 0.01)
    }, rows),
    bn_strength = new_verb({
      strength <- quiet(as_bn_strength(boot(), group))
      arc_values(strength, vertex_of("a", cell), vertex_of("b", cell), "strength") == 1
    }, c(rows, "no_past"), "bnlearn")
  )
}

# Whether the first replicate's seed and edges give the equations that its fit had.
remakes_equations <- function(boot) {
  job <- replicate_job(boot$models, sampling_of(boot))
  drawn <- Map(function(part, group) {
    draw <- resamplings[[job$sampling]]$drawer(part, job$settings, group)
    complete_rows(draw(boot$seeds[1]), "fail")
  }, job$parts, seq_along(job$parts))
  refit <- fit_parts(find_estimator(job$method), drawn, job$settings, job$prior)[[1]]
  edges <- boot$edges[[1]][boot$edges[[1]]$replicate == 1, ]
  remade <- replicate_equations(boot$models[[1]], replicate_drawer(boot, 1)(boot$seeds[1]), edges)
  observed <- observed_of(refit$nodes, drawn[[1]])
  isTRUE(all.equal(map_signals(remade, observed), map_signals(equations_of(refit), observed),
                   tolerance = 1e-6))
}

experiment_verbs <- function(fit, cell) {
  needs <- c("edges", "rows", "targets")
  list(
    ranks = new_verb(compare_graphs(rank_edges(fit), fit)$aupr > 0.9, needs),
    perturbations = new_verb({
      effects <- perturbation_effects(fit)
      all(effects$predicted == 0, abs(effects$observed) < 4 * effects$std.error, effects$seen)
    }, c(needs, "one_graph", "no_times"))
  )
}

converting_verbs <- function(fit, cell) {
  graph <- c("edges", "one_graph", "no_past")
  b <- vertex_of("b", cell)
  y <- vertex_of("y", cell)
  list(
    prior = new_verb({
      arcs <- as_prior_knowledge(fit, directed = TRUE)
      required <- rbind(arcs$whitelist, arcs$at_visits[arcs$at_visits$required, 1:2])
      "a b" %in% paste(required$from, required$to)
    }, c("edges", "one_graph")),
    amat = new_verb(as_amat(fit)[y, b] == 1, graph),
    dagitty = new_verb(b %in% dagitty::parents(as_dagitty(fit), y), graph, "dagitty"),
    lavaan = new_verb(grepl(paste(y, "~", b), as_lavaan(fit)), c(graph, linear_traits)),
    bn_fit = new_verb(is_near(coef(as_bn_fit(fit)[[y]])[b], 1, 0.25), c(graph, linear_traits),
                      "bnlearn"),
    pardag = new_verb({
      network <- as_gauss_pardag(fit)
      is_near(network$weight.mat()[network$.nodes == b, network$.nodes == y], 1, 0.25)
    }, c(graph, linear_traits), "pcalg")
  )
}
