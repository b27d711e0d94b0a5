# The score of sparse_lingam(), written plainly. It shares nothing with the package.

reference_misfit <- function(X, target, parents) {
  y <- X[, target]
  design <- cbind(1, X[, parents, drop = FALSE])
  if (length(unique(y)) == 2) {
    return(glm.fit(design, y == max(y), family = binomial())$deviance)
  }
  residual <- lm.fit(design, unit(y))$residuals
  evidence <- 2 * nrow(X) * ((1 + log(2 * pi)) / 2 - reference_entropy(unit(residual)))
  nrow(X) * log(mean(residual^2)) - evidence^2 / (evidence + 4)
}

# `counts` holds each variable's number of parents.
reference_price <- function(counts, n, base) {
  pairs <- choose(length(counts), 2)
  price <- function(edges) base + 2 * log(pmax(1, (pairs - edges + 1) / (edges + 1)))
  surcharges <- n / (n - sequence(counts) - 1.5) - 1
  sum(price(seq_len(sum(counts)) - 1)) + price(sum(counts)) * sum(surcharges)
}

reference_score <- function(X, is_edge, base) {
  misfits <- vapply(seq_len(ncol(X)), function(k) reference_misfit(X, k, which(is_edge[, k])), 1)
  sum(misfits) + reference_price(colSums(is_edge), nrow(X), base)
}

# Every DAG on p variables, as a row of its variables' parent sets, each in the bits of a number.
all_dags <- function(p) {
  orders <- as.matrix(expand.grid(rep(list(seq_len(p)), p)))
  orders <- orders[apply(orders, 1, anyDuplicated) == 0, ]
  unique(do.call(rbind, lapply(seq_len(nrow(orders)), function(row) {
    earlier <- c(0, cumsum(2^(orders[row, ] - 1)))[order(orders[row, ])]
    sets <- 0:(2^p - 1)
    as.matrix(expand.grid(lapply(earlier, function(mask) sets[bitwAnd(sets, mask) == sets])))
  })))
}

least_score <- function(X, dags, base) {
  p <- ncol(X)
  members <- lapply(0:(2^p - 1), function(set) which(bitwAnd(set, 2^(seq_len(p) - 1)) > 0))
  misfits <- vapply(seq_len(p), function(k) {
    vapply(members, function(set) if (k %in% set) NA else reference_misfit(X, k, set), 1)
  }, numeric(2^p))
  counts <- matrix(lengths(members)[dags + 1], ncol = p)
  shape <- drop(counts %*% p^seq_len(p))
  is_first <- !duplicated(shape)
  prices <- apply(counts[is_first, ], 1, reference_price, nrow(X), base)
  min(rowSums(matrix(misfits[cbind(c(dags) + 1, c(col(dags)))], ncol = p)) +
        prices[match(shape, shape[is_first])])
}

f1_of <- function(fit, truth) {
  is_edge <- adjacency_matrix(fit) != 0
  2 * sum(is_edge & truth$adjacency != 0) / (sum(is_edge) + sum(truth$adjacency != 0))
}
