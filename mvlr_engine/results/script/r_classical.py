"""R text for the textbook errors and the four multivariate statistics."""

ROOTS = """\
# The eigenvalues of H over E. The statistics made from them, and their F approximations, are those of summary.manova.
roots <- function(fit, L, gap) {
  white <- whitener(tcrossprod(L %*% fit$R_inverse)) %*% gap %*% t(whitener(fit$E))
  eigen(crossprod(white), symmetric = TRUE)$values
}
"""

CLASSICAL = """\
# Classical errors, and Wilks' test.
with_errors <- function(fit) c(fit, list(
  covariance = function(L) (fit$E / fit$df) %x% tcrossprod(L %*% fit$R_inverse),
  df_of = function(L) matrix(fit$df, nrow(L), ncol(fit$Y)),
  test = function(L, gap) {
    wilks <- stats:::Wilks(roots(fit, L, gap), nrow(L), fit$df)
    if (wilks[4] > 0) f_test(wilks[2], wilks[3], wilks[4]) else only_p(NA)
  }
))
"""

FOUR_STATISTICS = """\
statistics <- list(pillai = stats:::Pillai, wilks = stats:::Wilks, hotelling_lawley = stats:::HL, roy = stats:::Roy)
four_tests <- function(L, label) {
  values <- matrix(NA_real_, 4, 4, dimnames = list(NULL, c("value", "f", "df1", "df2")))
  if (nrow(L) > 0 && !fit$singular) {
    found <- roots(fit, L, L %*% fit$B)
    values[] <- t(sapply(statistics, function(statistic) statistic(found, nrow(L), fit$df)))
    values[values[, "df2"] <= 0, -1] <- NA
  }
  p <- pf(values[, "f"], values[, "df1"], values[, "df2"], lower.tail = FALSE)
  data.frame(term = label, test = names(statistics), values, p)
}
multivariate_tests <- do.call(rbind, Map(four_tests, tested, names(tested)))
"""

AS_THEY_ARE = """\
cat("\\nMultivariate tests\\n")
print(multivariate_tests, row.names = FALSE)
"""

AS_CLASSICAL = """\
cat("\\nMultivariate tests (classical): they ignore the chosen errors, so draw no conclusion from them\\n")
print(multivariate_tests, row.names = FALSE)
"""
