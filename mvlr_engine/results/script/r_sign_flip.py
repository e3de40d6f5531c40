"""R text for the sign-flip test, which no R package has."""

SIGN_FLIP = """\
# The sign-flip test: how often would flipping the sign of each unit's scores (a row of S) give estimates as far out?
# Over the flips e the statistic is e'Ae, and p is from the shifted chi-square with its first three moments.
sign_flip <- function(estimates, S) {
  axes <- svd(S)
  precision <- (axes$d^2 > 1e-12 * axes$d[1]^2) / (axes$d^2 + sum(axes$d^2) / nrow(S))
  statistic <- sum(crossprod(axes$v, c(estimates))^2 * precision)
  shares <- axes$d^2 * precision
  diagonal <- axes$u^2 %*% shares
  variance <- 2 * (sum(shares^2) - sum(diagonal^2))
  third <- 8 * (sum(shares^3) - 3 * sum(diagonal * axes$u^2 %*% shares^2) + 2 * sum(diagonal^3))
  if (!isTRUE(variance > 1e-12)) return(only_p(NA))
  df <- 8 * variance^3 / max(third, 1e-3 * variance^1.5)^2
  only_p(pchisq(df + (statistic - sum(shares)) * sqrt(2 * df / variance), df, lower.tail = FALSE))
}
"""

FLIPPING_UNITS = """\
# Each row's spread, up to a constant: eight damped steps of a gamma regression of the residuals' size on the
# predictors, shrunk by 1 - 1/F so that an even spread stays even.
relative_spread <- function(fit) {
  h <- rowSums(fit$Q^2)
  used <- h < full_leverage
  points <- fit$Q / sqrt_weights(fit$data)
  axes <- svd(points[used, , drop = FALSE])
  basis <- points %*% t(t(axes$v) / axes$d)[, axes$d > 1e-8 * axes$d[1], drop = FALSE]
  sizes <- sqrt(colSums(t(fit$residuals)^2 / diag(fit$E)) * inflation(h, 1))[used]
  spread <- function(trend) exp(pmin(pmax(c(basis %*% trend), -3), 3))
  trend <- rep(0, ncol(basis))
  for (step in 1:8) {
    relative <- sizes / spread(trend)[used]
    relative <- relative / mean(relative)
    trend <- trend + 0.7 * crossprod(basis[used, , drop = FALSE], pmin(relative - 1, 5))
  }
  f <- var((basis %*% trend)[used]) / max(ncol(basis) - 1, 1) / (var(relative) / (sum(used) - ncol(basis)))
  spread(trend * (1 - 1 / max(f, 1, na.rm = TRUE)))
}

# A few units have few ways to flip, however large the effect. This p, as if all the restrictions were one and then
# times four, lets a large one be found.
cautious_p <- function(fit, covariance, gap, carriers) {
  metric <- crossprod(whitener(fit$E))
  f <- sum(gap %*% metric * gap) / sum(metric %x% diag(nrow(gap)) * covariance) * (fit$df - ncol(gap) + 1) / fit$df
  4 * pf(f, 1, carriers - 1, lower.tail = FALSE)
}

# What is flipped is the residuals of the model under the hypothesis, fitted with the units' precisions.
flipping <- function(fit, units, covariance) {
  if (units$count < 6) return(list(why_no_tests = "There are too few groups or rows for a joint test."))
  list(test = function(L, gap) {
    by_rows <- whitener(tcrossprod(L %*% fit$R_inverse))
    D <- by_rows %*% L %*% fit$R_inverse
    by_columns <- t(whitener(fit$E + crossprod(by_rows %*% gap)))
    estimates <- by_rows %*% gap %*% by_columns
    along <- tcrossprod(units$Q, D)
    precision <- 1 / c(tapply(relative_spread(fit)^2, units$of_row, mean))[units$id]
    bearing <- function(precision) {
      shares <- rowsum(rowSums(along^2) / precision, units$id)
      sum(shares)^2 / sum(shares^2)
    }
    carriers <- bearing(precision)  # the units that bear on it
    if (max(carriers, bearing(1)) < 2.5) return(only_p(NA))

    V <- solve(crossprod(units$Q, precision * units$Q))
    pull <- V %*% t(D) %*% solve(D %*% V %*% t(D))
    residuals <- units$residuals %*% by_columns
    shift <- V %*% crossprod(precision * units$Q, residuals)
    restricted <- residuals - units$Q %*% (shift - pull %*% (estimates + D %*% shift))
    h <- precision * rowSums(units$Q %*% (V - pull %*% D %*% V) * units$Q)
    found <- sign_flip(estimates, rowsum(times(along, restricted * inflation(h, 0.5)), units$id))
    if (carriers < 50) pmin(found, cautious_p(fit, covariance(by_rows %*% L), by_rows %*% gap, carriers)) else found
  })
}
"""
