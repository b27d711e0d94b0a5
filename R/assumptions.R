#' Does the model hold?
#'
#' Tests the two assumptions that the residuals can speak to, and prints a verdict in plain words.
#'
#' # Non-Gaussian noise
#' Directions can be told only if at most one variable has Gaussian noise. Each residual gets
#' D'Agostino and Pearson's test of skewness and kurtosis. It counts as non-Gaussian if its
#' Holm-adjusted p-value is at most 0.01. With few rows, noise can look Gaussian when it is not, but
#' then there are too few rows to tell directions from it as well.
#'
#' # Independent noise
#' A hidden common cause, a curved relation, a spread that changes with a cause, or a wrong order
#' each leave residuals dependent, though not correlated. Each pair gets a chi-squared test on the
#' first four cosines of their ranks. That is HSIC with a kernel of four features, and its time
#' grows only linearly with the rows. The earlier residual's linear part is removed from its
#' features, which allows for the regression that was fitted. The p-values are Holm-adjusted.
#'
#' Passing is not proof. In simulations, a hidden cause that explains half of two variables'
#' variance was found half the time with 1,000 rows, and always with 3,000. One that is itself
#' Gaussian can go unseen. False alarms were near `alpha` for flat noise, and up to twice that for
#' very skewed noise. With very many rows, departures too small to matter are flagged, so read
#' `strength` too. Determined variables have no noise and are left out.
#'
#' @param fit A fit from [paralingam()] or one of its variants, with its edges and its rows.
#' @param ... Must be empty.
#' @param alpha The chance of finding any dependent pair when the model holds. Groups share it.
#' @param x The result of `check_assumptions()`.
#' @return A list of class `paralingam_checks`, with print and [plot][plot.paralingam_bootstrap]
#'   methods. With groups, its tables have a `group` column.
#' * `normality`: for each `variable`, its residual's `skewness`, `kurtosis` (3 if Gaussian),
#'   `statistic`, `p.value`, `p.adjusted`, and whether it looks `gaussian`.
#' * `independence`: for each pair, `first` and `second` in causal order, the `statistic`, its `df`,
#'   the `strength` (the root sum of squared correlations between the features), `p.value`,
#'   `p.adjusted`, and whether it is `dependent`. The most dependent come first. `tidy()` gives it.
#' * `non_gaussian`, `independent`: whether each assumption passed. `glance()` gives them.
#' @examples
#' set.seed(1)
#' x <- runif(1000)
#' check_assumptions(paralingam(data.frame(x, y = x + runif(1000))))
#' check_assumptions(paralingam(data.frame(x, y = 4 * x^3 + runif(1000))))
#' @export
check_assumptions <- function(fit, ..., alpha = 0.05) {
  check_no_dots()
  check_proportion(alpha, "alpha")
  models <- models_of(fit)
  noises <- lapply(models, scaled_noise)
  normality <- by_group(models, function(model, group) {
    noise <- noises[[group]]
    normality_table(colnames(noise), unname(colMeans(noise^3)), unname(colMeans(noise^4)),
                    nrow(noise))
  })
  independence <- by_group(models, function(model, group) independence_table(noises[[group]]))
  independence$p.adjusted <- stats::p.adjust(independence$p.value, "holm")
  independence$dependent <- !is.na(independence$p.value) & independence$p.adjusted <= alpha
  independence <- independence[order(independence$p.value, -independence$strength), ]
  rownames(independence) <- NULL
  structure(
    list(format_version = format_version, normality = normality, independence = independence,
         non_gaussian = length(gaussian_sets(normality)) == 0,
         independent = !any(independence$dependent), alpha = alpha),
    class = "paralingam_checks"
  )
}

# The standardised residuals of the free variables, in causal order.
scaled_noise <- function(model) {
  unit_scaled(residuals_of(model)[, model$order[!model$determined[model$order]], drop = FALSE])
}

# For each group that has two or more, the variables whose residuals look Gaussian.
gaussian_sets <- function(normality) {
  group <- normality$group %||% character(nrow(normality))
  sets <- split(normality$variable[normality$gaussian], group[normality$gaussian])
  sets[lengths(sets) >= 2]
}

independence_table <- function(noise) {
  features <- lapply(seq_len(ncol(noise)), function(k) rank_features(noise[, k]))
  field <- function(name) lapply(features, `[[`, name)
  owner <- rep(seq_along(features), each = feature_count)
  products <- crossprod(do.call(cbind, field("earlier")), do.call(cbind, field("later")))
  squares <- t(rowsum(t(rowsum(products^2, owner)), owner))
  pairs <- which(upper.tri(squares), arr.ind = TRUE)
  df <- unlist(field("earlier_count"))[pairs[, 1]] * unlist(field("later_count"))[pairs[, 2]]
  statistic <- (nrow(noise) - 2) * squares[pairs]
  list2DF(list(first = colnames(noise)[pairs[, 1]], second = colnames(noise)[pairs[, 2]],
               statistic = statistic, df = df, strength = sqrt(squares[pairs]),
               p.value = replace(stats::pchisq(statistic, df, lower.tail = FALSE), df == 0, NA)))
}

feature_count <- 4L

# Orthonormal features for each role in a pair. Ties can leave fewer, and zeros fill their place.
rank_features <- function(x) {
  # Rounding keeps the ties of a discrete variable that arithmetic has blurred.
  cosines <- cos(pi * outer((rank(round(x, 10)) - 0.5) / length(x), seq_len(feature_count)))
  beyond <- function(known) {
    decomposition <- qr(cbind(known, cosines))
    count <- decomposition$rank - ncol(known)
    picks <- matrix(0, length(x), feature_count)
    picks[cbind(ncol(known) + seq_len(count), seq_len(count))] <- 1
    list(values = qr.qy(decomposition, picks), count = count)
  }
  earlier <- beyond(cbind(1, x))
  later <- beyond(matrix(1, length(x)))
  list(earlier = earlier$values, earlier_count = earlier$count,
       later = later$values, later_count = later$count)
}

#' @export
print.paralingam_checks <- function(x, ...) {
  print_normality(check_format(x)$normality)
  print_independence(x$independence)
  if (x$non_gaussian && x$independent) {
    say("Verdict: these checks find nothing against the model. They cannot prove it.")
  } else {
    say("Verdict: do not read the edges among the variables named above as causal without other ",
        "evidence. The rest of the order may be affected too.")
  }
  invisible(x)
}

in_group <- function(group) ifelse(nzchar(group), paste(" in group", quoted(group)), "")

print_normality <- function(normality) {
  sets <- gaussian_sets(normality)
  if (length(sets) == 0) {
    say("Non-Gaussian noise: passes. ", count_text(sum(!normality$gaussian)), " of ",
        counted(nrow(normality), "residual"), " are clearly non-Gaussian",
        if (any(normality$gaussian)) ", and the model allows one that is not", ".")
    return(invisible())
  }
  named <- paste0(vapply(sets, name_list, character(1), 8), in_group(names(sets)))
  say("Non-Gaussian noise: FAILS. The residuals of ", listed(named, 3, "; and of "),
      " look Gaussian. The data cannot tell the directions among such variables, so those are ",
      "arbitrary. More rows or prior knowledge may settle them.")
}

print_independence <- function(independence) {
  dependent <- independence[independence$dependent, ]
  tested <- counted(sum(!is.na(independence$p.value)), "pair")
  if (nrow(dependent) == 0) {
    say("Independent noise: passes. No dependence was found in ", tested, " of residuals.")
    return(invisible())
  }
  say("Independent noise: FAILS. Residuals are dependent in ", count_text(nrow(dependent)), " of ",
      tested, ". That points to a hidden common cause, a curved relation, or a spread that ",
      "changes with a cause. Directions and weights can then be wrong. Try transforms such as ",
      "logs, or add the missing cause.", if (nrow(dependent) > 6) " The clearest:")
  columns <- intersect(c("group", "first", "second", "strength", "p.adjusted"), names(dependent))
  print_rows(utils::head(dependent[columns], 6))
}

#' @rdname check_assumptions
#' @export
tidy.paralingam_checks <- function(x, ...) check_format(x)$independence

#' @rdname check_assumptions
#' @export
glance.paralingam_checks <- function(x, ...) {
  data.frame(non_gaussian = x$non_gaussian, independent = x$independent,
             gaussian_residuals = sum(x$normality$gaussian),
             dependent_pairs = sum(x$independence$dependent))
}
