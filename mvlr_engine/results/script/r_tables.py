"""R text that prints the two tables which every kind of errors has."""

COEFFICIENTS = """\
estimates_of <- function(L) {
  estimate <- std_error <- df <- matrix(NA_real_, length(fit$names), length(responses))
  estimate[fit$kept, ] <- L %*% fit$B
  df[fit$kept, ] <- fit$df_of(L)
  std_error[fit$kept, ] <- sqrt(variances(fit$covariance, L))
  std_error[is.na(df)] <- NA
  margin <- qt((1 + confidence) / 2, df) * std_error
  data.frame(
    response = rep(responses, each = length(fit$names)), coefficient = fit$names,
    estimate = c(estimate), std_error = c(std_error), t = c(estimate / std_error), df = c(df),
    p = c(2 * pt(-abs(estimate / std_error), df)), ci_low = c(estimate - margin), ci_high = c(estimate + margin)
  )
}
coefficients <- estimates_of(diag(ncol(fit$X)))
if (length(centres)) {
  effects_at_means <- coefficients
  cat("Effects at the means\\n")
  print(effects_at_means, row.names = FALSE)
  # Each centred column is a combination of the natural ones, which carries the coefficients across.
  columns <- function(centre) design(fit$data, term_columns(fit$data, treatment, centre))[, fit$kept, drop = FALSE]
  coefficients <- estimates_of(qr.coef(qr(columns(0 * centres), LAPACK = TRUE), columns(centres)))
}
cat("Coefficients\\n")
print(coefficients, row.names = FALSE)
"""

JOINT_TESTS = """\
# A single restriction has its t test, so that it never disagrees with its coefficient.
joint_test <- function(L) {
  gap <- L %*% fit$B
  if (nrow(L) == 0 || fit$singular || length(fit$why_no_tests)) return(only_p(NA))
  if (length(gap) > 1) return(fit$test(L, gap))
  df <- c(fit$df_of(L))
  if (is.na(df)) only_p(NA) else f_test(c(gap^2 / fit$covariance(L)), 1, df)
}
tested <- hypotheses(fit)
joint_tests <- data.frame(term = names(tested), t(sapply(tested, joint_test)))
writeLines(c("", "Joint tests", fit$why_no_tests))
print(joint_tests, row.names = FALSE)
"""
