"""R text that fits partial least squares with base R alone, and cross-validates it on the same folds."""

PLS = """\
X <- do.call(cbind, c(list(matrix(0, nrow(data), 0)), unname(term_columns(data, treatment))))
Y <- as.matrix(data[responses])
w <- if (is.null(data[["row_weight"]])) rep(1, nrow(data)) else data[["row_weight"]]

# NIPALS, with each weight vector at convergence. It gives the coefficients for 0, 1, 2 ... components.
pls <- function(rows, most) {
  prepared <- function(A) {
    centre <- colSums(w[rows] * A) / sum(w[rows])
    A <- sqrt(w[rows]) * sweep(A, 2, centre)
    spread <- sqrt(colSums(A^2) / sum(w[rows]))
    by <- ifelse(spread > 1e-13 * abs(centre), if (scaled) spread else 1, Inf)
    list(A = sweep(A, 2, by, "/"), centre = centre, by = by)
  }
  x <- prepared(X[rows, , drop = FALSE])
  y <- prepared(Y[rows, , drop = FALSE])
  W <- P <- NULL
  slopes <- matrix(0, ncol(X), ncol(Y))
  found <- list(rbind(y$centre, slopes))
  for (a in seq_len(most)) {
    first <- svd(crossprod(x$A, y$A), nu = 1, nv = 0)
    if (a == 1) floor <- 1e-11 * first$d[1]
    if (first$d[1] > floor) {
      t <- x$A %*% first$u
      W <- cbind(W, first$u)
      P <- cbind(P, crossprod(x$A, t) / sum(t^2))
      x$A <- x$A - tcrossprod(t, P[, ncol(P)])
      rotation <- (W %*% solve(crossprod(P, W)))[, ncol(W)]
      own_units <- sqrt(w[rows]) * sweep(Y[rows, , drop = FALSE], 2, y$centre)
      slopes <- slopes + (rotation / x$by) %*% crossprod(t, own_units) / sum(t^2)
    }
    found[[a + 1]] <- rbind(y$centre - x$centre %*% slopes, slopes)
  }
  found
}

B <- pls(seq_len(nrow(X)), components)[[components + 1]]
if (length(centres)) {
  # The same predictions, from the columns in natural units. Made-up rows keep those columns apart.
  set.seed(1)
  spread_out <- as.data.frame(lapply(data, function(column) {
    drawn <- sample(column, 20 * nrow(B), replace = TRUE)
    if (is.factor(column)) drawn else drawn + rnorm(length(drawn), sd = sd(column))
  }))
  columns <- function(centre) cbind(1, do.call(cbind, unname(term_columns(spread_out, treatment, centre))))
  B <- qr.coef(qr(columns(0 * centres), LAPACK = TRUE), columns(centres) %*% B)
}
coefficients <- data.frame(
  response = rep(responses, each = nrow(B)), coefficient = c("(Intercept)", colnames(X)), estimate = c(B)
)
cat("Coefficients\\n")
print(coefficients, row.names = FALSE)

squares <- 0
for (fold in unique(data$row_fold)) {
  out <- data$row_fold == fold
  missed <- function(B) colSums(w[out] * (Y[out, , drop = FALSE] - cbind(1, X[out, , drop = FALSE]) %*% B)^2)
  squares <- squares + sapply(pls(which(!out), tried), missed)
}
cross_validation <- data.frame(
  components = rep(0:tried, each = ncol(Y)), response = responses, rmse = sqrt(c(squares) / sum(w))
)
cat("\\nCross-validation\\n")
print(cross_validation, row.names = FALSE)
"""
