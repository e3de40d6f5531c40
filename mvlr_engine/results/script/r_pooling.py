"""R text that pools the fits to the completed copies of the data."""

POOLED_FIT = """\
# The data hold every completed copy, numbered by `imputation`. A 1 in a column whose name starts with imputed_ marks
# a value that MvLR drew and nobody observed. Each copy is fitted alone, and the fits are pooled by Rubin's rules.
pooled <- function(copies) {
  count <- length(copies)
  mean_of <- function(part) Reduce(`+`, lapply(copies, part)) / count
  between <- function(L) (1 + 1 / count) * cov(do.call(rbind, lapply(copies, function(copy) c(L %*% copy$B))))
  covariance <- function(L) mean_of(function(copy) copy$covariance(L)) + between(L)
  first <- copies[[1]]
  modifyList(first, list(
    B = mean_of(function(copy) copy$B),
    covariance = covariance,
    # Barnard and Rubin's.
    df_of = function(L) {
      lost <- variances(between, L) / variances(covariance, L)
      complete <- mean_of(function(copy) copy$df_of(L))
      1 / (lost^2 / (count - 1) + (complete + 3) / ((complete + 1) * complete * (1 - lost)))
    },
    # The median of 15 copies' own tests of the pooled estimates, shrunk for the relative increase in variance.
    test = function(L, gap) {
      white <- whitener(mean_of(function(copy) copy$E))
      within <- sum(crossprod(white) %x% diag(nrow(L)) * first$covariance(L)) / ncol(gap)
      spread <- Reduce(`+`, lapply(seq_len(nrow(L)), function(i) between(L[i, , drop = FALSE])))
      increase <- eigen(white %*% spread %*% t(white) / within, symmetric = TRUE)
      axes <- t(white) %*% increase$vectors
      shrunk <- gap %*% axes %*% (t(increase$vectors) / sqrt(1 + increase$values)) %*% solve(t(white), tol = 0)
      tests <- sapply(copies[1:15], function(copy) copy$test(L, shrunk))
      tests[, order(tests["p", ])[8]]
    }
  ))
}
fit <- pooled(lapply(split(data, data$imputation), function(copy) with_errors(least_squares(copy))))
"""
