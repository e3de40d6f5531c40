"""R text for the errors that trust only the independence of units, which are rows or groups, and for HAC errors."""

LEVERAGE = """\
# Residuals are inflated to undo their shrinking in the fit. A row that is fitted exactly has none to inflate.
full_leverage <- 1 - 1e-10
inflation <- function(h, power) ifelse(h < full_leverage, (1 - h)^-power, 0)
"""

UNITS = """\
# The units are the groups, or else the rows. Each unit's rows are rotated so that its block of the hat matrix is
# diagonal, after which a group has leverages h just as rows do.
units_of <- function(fit) {
  of_row <- if (is.null(fit$data[["row_group"]])) seq_len(nrow(fit$X)) else fit$data[["row_group"]]
  rotated <- lapply(split(seq_along(of_row), of_row), function(rows) {
    axes <- svd(fit$Q[rows, , drop = FALSE])
    list(Q = axes$d * t(axes$v), residuals = crossprod(axes$u, fit$residuals[rows, , drop = FALSE]))
  })
  parts <- function(part) lapply(rotated, `[[`, part)
  Q <- do.call(rbind, parts("Q"))
  list(
    of_row = of_row, count = length(rotated), id = rep(seq_along(rotated), sapply(parts("Q"), nrow)),
    Q = Q, residuals = do.call(rbind, parts("residuals")), h = rowSums(Q^2)
  )
}

# What rests on a single unit left no residual, and has no standard error. In a joint test, the others' spread stands
# in for its own.
lone_part <- function(fit, units) {
  (fit$E / fit$df) %x% crossprod(tcrossprod(units$Q[units$h >= full_leverage, , drop = FALSE], fit$R_inverse))
}
unless_lone <- function(df, fit, units, L) {
  along <- L %*% fit$R_inverse
  lone <- rowSums(tcrossprod(along, units$Q[units$h >= full_leverage, , drop = FALSE])^2) > 1e-14 * rowSums(along^2)
  matrix(ifelse(lone, NA, df), nrow(L), ncol(fit$Y))
}
"""

SATTERTHWAITE = """\
# Bell and McCaffrey's degrees of freedom, tr(G)^2 / tr(G^2), without the units-by-units matrix G of clubSandwich.
satterthwaite <- function(fit, units, L, power) apply(L %*% fit$R_inverse, 1, function(along) {
  a <- c(units$Q %*% along) * inflation(units$h, power)
  reach <- rowsum(a * units$Q, units$id)
  fitted <- rowSums(reach^2)
  diagonal <- rowsum(a^2, units$id) - fitted
  sum(diagonal)^2 / (sum(diagonal^2) + sum(crossprod(reach)^2) - sum(fitted^2))
})
"""

HC3 = """\
# HC3 errors. The weights are those of type = "HC3", but that a row which is fitted exactly spoils no other error.
with_errors <- function(fit) {
  units <- units_of(fit)
  vcov <- sandwich::vcovHC(fit$model, omega = function(residuals, h, df) residuals^2 * inflation(h, 2))
  covariance <- from_vcov(vcov + lone_part(fit, units))
  c(fit, flipping(fit, units, covariance), list(
    covariance = covariance,
    df_of = function(L) unless_lone(satterthwaite(fit, units, L, 1), fit, units, L)
  ))
}
"""

CLUSTERED = """\
# Cluster-robust (CR2) errors. Their degrees of freedom depend on the design alone, so one response serves for all.
invisible(suppressMessages(loadNamespace("clubSandwich")))
with_errors <- function(fit) {
  units <- units_of(fit)
  cr2 <- function(model) clubSandwich::vcovCR(model, cluster = units$of_row, type = "CR2")
  # In their own units, a large response's rounding would swamp a small one.
  sizes <- ifelse(diag(fit$E) > 0, sqrt(diag(fit$E)), 1)
  scaled <- as.matrix(cr2(lm(t(t(fit$Y) / sizes) ~ 0 + fit$X, tol = tolerance)))
  first <- lm(fit$Y[, 1] ~ 0 + fit$X, tol = tolerance)
  of_first <- cr2(first)
  covariance <- from_vcov(scaled * tcrossprod(rep(sizes, each = ncol(fit$X))) + lone_part(fit, units))
  c(fit, flipping(fit, units, covariance), list(
    covariance = covariance,
    df_of = function(L) unless_lone(clubSandwich::linear_contrast(first, of_first, unname(L))$df, fit, units, L)
  ))
}
"""

BOOTSTRAP = """\
# Bootstrap errors, from refits to resampled units, with the degrees of freedom of CR2 errors.
cat("R draws its own resamples, so standard errors differ from MvLR's by Monte Carlo error, about 2%.\\n\\n")
set.seed(1)
with_errors <- function(fit) {
  units <- units_of(fit)
  shifts <- replicate(2000, simplify = FALSE, {
    drawn <- tabulate(sample.int(units$count, replace = TRUE), units$count)[units$id] * units$Q
    # The small ridge leaves a coefficient as it was when its few rows are all missed.
    c(fit$R_inverse %*% solve(crossprod(drawn, units$Q) + 1e-8 * diag(ncol(drawn)), crossprod(drawn, units$residuals)))
  })
  # Resampling runs low by the share of the data that the fit uses up.
  shortfall <- units$count / (units$count - 1) * (nrow(fit$X) - 1) / fit$df
  covariance <- from_vcov(cov(do.call(rbind, shifts)) * shortfall)
  c(fit, flipping(fit, units, covariance), list(
    covariance = covariance,
    df_of = function(L) unless_lone(satterthwaite(fit, units, L, 0.5), fit, units, L)
  ))
}
"""

HAC = """\
# HAC (Newey-West) errors, with their rule of thumb for the lags.
with_errors <- function(fit) {
  rows <- nrow(fit$X)
  vcov <- sandwich::NeweyWest(fit$model, lag = floor(4 * (rows / 100)^(2 / 9)), prewhite = FALSE, adjust = FALSE)
  c(fit, list(
    covariance = from_vcov(vcov * rows / fit$df),
    df_of = function(L) unless_lone(fit$df, fit, units_of(fit), L),
    why_no_tests = "HAC errors have no joint test, because theirs finds effects that are not there."
  ))
}
"""
