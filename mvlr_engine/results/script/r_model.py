"""R text that reads the data, fits by least squares, and poses each term's hypothesis.

Only the parts that are filled in by `format` have names in braces.
"""

READING = """\
# Reproduces the coefficients and the {what}. Run it with Rscript, or source it from its own folder.
#
{record}

# The data hold the rows that were used, in time order, with dates as days since 1970 and levels as numbers.
script <- grep("^--file=", commandArgs(), value = TRUE)
folder <- if (length(script)) dirname(gsub("~+~", " ", substring(script, 8), fixed = TRUE)) else "."
data <- read.csv(file.path(folder, {file}), colClasses = "numeric")
{factors}options(width = 160)
"""

SETTINGS = """\
term_columns <- function(data, coding, centre = centres) list({terms}
)
{settings}
"""

CODING = """\
# Each term's columns are written out, because a formula would re-sort the terms and choose its own coding.
dummies <- function(data, name) {
  levels <- levels(data[[name]])
  columns <- diag(length(levels))[as.integer(data[[name]]), , drop = FALSE]
  structure(columns, dimnames = list(NULL, paste0(name, "[", levels, "]")))
}
treatment <- function(data, name, reference) dummies(data, name)[, -reference, drop = FALSE]
sum_to_zero <- function(data, name, reference) treatment(data, name, reference) - dummies(data, name)[, reference]
times <- function(a, b) {
  i <- rep(seq_len(ncol(a)), ncol(b))
  j <- rep(seq_len(ncol(b)), each = ncol(a))
  names <- paste(colnames(a)[i], colnames(b)[j], sep = ":")
  structure(a[, i, drop = FALSE] * b[, j, drop = FALSE], dimnames = list(NULL, names))
}
"""

LEAST_SQUARES = """\
# Weighted least squares is ordinary least squares on rows scaled by the root of their weight.
sqrt_weights <- function(data) if (is.null(data[["row_weight"]])) 1 else sqrt(data[["row_weight"]])
design <- function(data, terms) {
  constant <- cbind("(Intercept)" = rep(1, nrow(data)))[, intercept, drop = FALSE]
  sqrt_weights(data) * do.call(cbind, c(list(constant), unname(terms)))
}

# A column that repeats earlier ones is left out, and its coefficients are NA.
tolerance <- 1e-10
least_squares <- function(data) {
  every <- design(data, term_columns(data, treatment))
  kept <- with(qr(every, tol = tolerance)[c("pivot", "rank")], pivot[seq_len(rank)])
  X <- every[, kept, drop = FALSE]
  Y <- sqrt_weights(data) * as.matrix(data[responses])
  model <- lm(Y ~ 0 + X, tol = tolerance)
  residuals <- as.matrix(residuals(model))
  list(
    data = data, names = colnames(every), kept = kept, X = X, Y = Y, model = model,
    B = as.matrix(coef(model)), residuals = residuals, E = crossprod(residuals), df = model$df.residual,
    Q = qr.Q(model$qr), R_inverse = backsolve(qr.R(model$qr), diag(ncol(X))),
    singular = qr(cbind(X, Y), tol = tolerance)$rank < ncol(X) + ncol(Y)
  )
}

# with_errors(fit), below, adds three functions to a fit:
#   covariance(L), of the entries of L B, a response at a time;
#   df_of(L), the degrees of freedom of each entry, or NA where it has no standard error;
#   test(L, gap), the joint test of several restrictions, where gap is L B less its value under the hypothesis.
variances <- function(covariance, L) {
  do.call(rbind, lapply(seq_len(nrow(L)), function(i) diag(covariance(L[i, , drop = FALSE]))))
}
from_vcov <- function(vcov) function(L) {
  each <- diag(length(responses)) %x% L
  each %*% vcov %*% t(each)
}
only_p <- function(p) c(f = NA_real_, df1 = NA, df2 = NA, p = p)
f_test <- function(f, df1, df2) c(f = f, df1 = df1, df2 = df2, p = pf(f, df1, df2, lower.tail = FALSE))

# whitener(S) %*% S %*% t(whitener(S)) is the identity.
whitener <- function(S) t(backsolve(chol(S), diag(nrow(S))))
"""

TESTED_AFTER = {
    "I": """\
# Type I: each term is tested after those listed before it.
tested_coding <- treatment
others <- function(i, every) seq_len(i - 1)
""",
    "II": """\
# Type II: each term is tested after all others that do not contain it.
tested_coding <- treatment
containing <- list({containing})
others <- function(i, every) setdiff(every, c(i, containing[[i]]))
""",
    "III": """\
# Type III: each term is tested after all others, with factors coded to sum to zero.
tested_coding <- sum_to_zero
others <- function(i, every) every[-i]
""",
}

HYPOTHESES = """\
# The L of L B = 0, for the whole model and for each term: X, along an orthonormal basis of what the term adds.
hypotheses <- function(fit) {
  terms <- term_columns(fit$data, tested_coding, replace(centres, tested_at_zero, 0))
  every <- setNames(seq_along(terms), names(terms))
  added <- function(to, these) {
    before <- qr(design(fit$data, terms[to]), tol = tolerance)$rank
    after <- qr(design(fit$data, terms[c(to, these)]), tol = tolerance)
    crossprod(qr.Q(after)[, before + seq_len(after$rank - before), drop = FALSE], fit$X)
  }
  c(list("(Model)" = added(NULL, every)), lapply(every, function(i) added(others(i, every), i)))
}
"""

ONE_FIT = "fit <- with_errors(least_squares(data))\n"
