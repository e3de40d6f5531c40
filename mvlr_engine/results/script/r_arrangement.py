"""R text for blocks of terms and for repeated measures, with classical errors."""

BLOCKS = """\
# Each block against the one before, in the model that ends with it.
up_to <- function(end) {
  found <- qr(design(data, term_columns(data, treatment, 0 * centres)[seq_len(end)]), tol = tolerance)
  list(E = crossprod(qr.resid(found, fit$Y)), df = nrow(data) - found$rank)
}
steps <- lapply(c(0, cumsum(block_sizes)), up_to)
blocks <- do.call(rbind, lapply(seq_along(block_sizes), function(block) {
  total <- diag(steps[[1]]$E)
  left <- diag(steps[[block + 1]]$E)
  gain <- diag(steps[[block]]$E) - left
  df2 <- steps[[block + 1]]$df
  df1 <- steps[[block]]$df - df2
  f <- (gain / df1) / (left / df2)
  data.frame(
    response = responses, block, r2 = 1 - left / total, r2_change = gain / total,
    f_change = f, df1, df2, p = pf(f, df1, df2, lower.tail = FALSE)
  )
}))
blocks <- blocks[order(match(blocks$response, responses)), ]
cat("\\nBlocks\\n")
print(blocks, row.names = FALSE)
"""

REPEATED = """\
# Repeated measures: L B M = 0, where M is the responses' mean or their orthonormal contrasts.
contrasts_of <- function(factors) {
  M <- matrix(1, length(responses))
  for (levels in repeated[factors]) {
    among <- contr.helmert(length(unique(levels)))[match(levels, unique(levels)), , drop = FALSE]
    M <- do.call(cbind, lapply(seq_len(ncol(among)), function(j) M * among[, j]))
  }
  qr.Q(qr(M))
}
every_version <- function(L, M, term) {
  gap <- whitener(tcrossprod(L %*% fit$R_inverse)) %*% L %*% fit$B %*% M
  errors <- qr(fit$residuals %*% M, tol = tolerance)
  E <- crossprod(qr.R(errors))
  d <- ncol(M)
  q <- nrow(L)
  f <- (sum(gap^2) / q) / (sum(diag(E)) / fit$df)
  p <- function(epsilon) pf(f, q * d * epsilon, fit$df * d * epsilon, lower.tail = FALSE)
  gg <- if (d > 1) sum(diag(E))^2 / (d * sum(E^2)) else NA
  hf <- min(1, ((fit$df + 1) * d * gg - 2) / (d * (fit$df - d * gg)))
  whole <- errors$rank == d
  eigenvalues <- function() c(svd(gap %*% solve(qr.R(errors)))$d^2, numeric(max(d - q, 0)))
  pillai <- if (whole) stats:::Pillai(eigenvalues(), q, fit$df) else rep(NA, 4)
  data.frame(
    term, f, df1 = q * d, df2 = fit$df * d, p = p(1),
    mauchly_w = if (whole && d > 1) prod(diag(qr.R(errors))^2 / mean(diag(E))) else NA,
    gg_epsilon = gg, gg_p = p(gg), hf_epsilon = hf, hf_p = p(hf),
    pillai = pillai[1], pillai_p = pf(pillai[2], pillai[3], pillai[4], lower.tail = FALSE)
  )
}
between <- Filter(nrow, c(list(rbind(constant)), tested[-1]))
factor_sets <- unique(c(list(NULL), as.list(names(repeated)), list(names(repeated))))
repeated_measures <- do.call(rbind, lapply(factor_sets, function(factors) {
  do.call(rbind, lapply(setdiff(seq_along(between), if (is.null(factors)) 1), function(i) {
    every_version(between[[i]], contrasts_of(factors), paste(c(if (i > 1) names(between)[i], factors), collapse = ":"))
  }))
}))
cat("\\nRepeated measures. The p to report is gg_p, where there is one\\n")
print(repeated_measures, row.names = FALSE)
"""

MEAN_OF_SUBJECTS = "constant <- colSums(sqrt_weights(data) * fit$X)\n"
MEAN_OF_GROUPS = """\
# Type III: every level of a factor counts equally, and each number is held at one value.
evenly <- function(data, name, reference) 0 * treatment(data, name, reference) + 1 / nlevels(data[[name]])
held <- data[1, ]
held[{names}] <- list({values})
constant <- design(held, term_columns(held, evenly))[, fit$kept]
"""
NOT_REPRODUCED = 'cat("\\nThis script gives blocks and repeated measures only with classical errors.\\n")\n'
