"""The fixed text of the R script. Braces are doubled in the parts that are filled in."""

DATA = """\
# Reproduces the coefficients and the joint tests. Run it with Rscript, or source it from its own folder.
#
{record}

# The data hold the rows that were used, in time order, with dates as days since 1970 and levels as numbers.
script <- grep("^--file=", commandArgs(), value = TRUE)
folder <- if (length(script)) dirname(gsub("~+~", " ", substring(script, 8), fixed = TRUE)) else "."
data <- read.csv(file.path(folder, {file}), colClasses = "numeric")
{factors}options(width = 160)
"""

CODING = """\
# Each term's columns are written out, because a formula would re-sort the terms and choose its own coding.
dummies <- function(name) {
  levels <- levels(data[[name]])
  columns <- diag(length(levels))[as.integer(data[[name]]), , drop = FALSE]
  structure(columns, dimnames = list(NULL, paste0(name, "[", levels, "]")))
}
treatment <- function(name, reference) dummies(name)[, -reference, drop = FALSE]
sum_to_zero <- function(name, reference) treatment(name, reference) - dummies(name)[, reference]
times <- function(a, b) {
  i <- rep(seq_len(ncol(a)), ncol(b))
  j <- rep(seq_len(ncol(b)), each = ncol(a))
  names <- paste(colnames(a)[i], colnames(b)[j], sep = ":")
  structure(a[, i, drop = FALSE] * b[, j, drop = FALSE], dimnames = list(NULL, names))
}
"""

MODEL = """\
term_columns <- function(coding) list({terms}
)
intercept <- {intercept}
responses <- {responses}

# Weighted least squares is ordinary least squares on rows scaled by the root of their weight.
sqrt_weights <- sqrt({weights})
constant <- cbind("(Intercept)" = rep(1, nrow(data)))[, intercept, drop = FALSE]
design <- function(terms) sqrt_weights * do.call(cbind, c(list(constant), unname(terms)))
X <- design(term_columns(treatment))
Y <- sqrt_weights * as.matrix(data[responses])

# A column that repeats earlier ones is left out, and its coefficients are NA.
tolerance <- 1e-10
kept <- with(qr(X, tol = tolerance)[c("pivot", "rank")], pivot[seq_len(rank)])
fit <- lm(Y ~ 0 + X[, kept], tol = tolerance)
df_error <- fit$df.residual
E <- crossprod(as.matrix(residuals(fit)))
"""

COVARIANCE = {
    "classical": "variances <- outer(diag(chol2inv(qr.R(fit$qr))), diag(E) / df_error)\n",
    "HC3": """\
covariance <- sandwich::vcovHC(fit, type = "HC3")
variances <- diag(covariance)
""",
    "HAC": """\
covariance <- sandwich::NeweyWest(fit, lag = {lags}, prewhite = FALSE, adjust = FALSE) * nrow(X) / df_error
variances <- diag(covariance)
""",
}

COEFFICIENTS = """\
estimate <- std_error <- matrix(NA_real_, ncol(X), ncol(Y))
estimate[kept, ] <- coef(fit)
std_error[kept, ] <- sqrt(variances)
margin <- qt((1 + {confidence}) / 2, df_error) * std_error
coefficients <- data.frame(
  response = rep(responses, each = ncol(X)), coefficient = colnames(X),
  estimate = c(estimate), std_error = c(std_error),
  t = c(estimate / std_error), p = c(2 * pt(-abs(estimate / std_error), df_error)),
  ci_low = c(estimate - margin), ci_high = c(estimate + margin)
)
cat("Coefficients\\n")
print(coefficients, row.names = FALSE)
"""

COMPARED_WITH = {
    "I": """\
# Type I: each term is tested after those listed before it.
terms <- term_columns(treatment)
others <- function(i) seq_len(i - 1)
""",
    "II": """\
# Type II: each term is tested after all others that do not contain it.
terms <- term_columns(treatment)
containing <- list({containing})
others <- function(i) setdiff(seq_along(terms), c(i, containing[[i]]))
""",
    "III": """\
# Type III: each term is tested after all others, with factors coded to sum to zero.
terms <- term_columns(sum_to_zero)
others <- function(i) seq_along(terms)[-i]
""",
}

JOINT_TESTS = """\
# An orthonormal basis of what some terms add to others. H is the cross-product of Y along it.
added <- function(to, these) {
  before <- qr(design(terms[to]), tol = tolerance)$rank
  after <- qr(design(terms[c(to, these)]), tol = tolerance)
  qr.Q(after)[, before + seq_len(after$rank - before), drop = FALSE]
}
bases <- c(list(added(NULL, seq_along(terms))), lapply(seq_along(terms), function(i) added(others(i), i)))
labels <- c("(Model)", names(terms))

# The statistics and their F approximations are those of summary.manova.
statistics <- list(pillai = stats:::Pillai, wilks = stats:::Wilks, hotelling_lawley = stats:::HL, roy = stats:::Roy)
singular <- qr(cbind(X, Y), tol = tolerance)$rank < length(kept) + ncol(Y)
joint_test <- function(Q, label) {
  values <- matrix(NA_real_, 4, 4, dimnames = list(NULL, c("value", "f", "df1", "df2")))
  if (ncol(Q) > 0 && !singular) {
    whitened <- crossprod(Q, Y) %*% backsolve(chol(E), diag(ncol(Y)))
    roots <- eigen(crossprod(whitened), symmetric = TRUE)$values
    values[] <- t(sapply(statistics, function(statistic) statistic(roots, ncol(Q), df_error)))
    values[values[, "df2"] <= 0, -1] <- NA
  }
  p <- pf(values[, "f"], values[, "df1"], values[, "df2"], lower.tail = FALSE)
  data.frame(term = label, test = names(statistics), values, p)
}
multivariate_tests <- do.call(rbind, Map(joint_test, bases, labels))
cat("\\nMultivariate tests\\n")
print(multivariate_tests, row.names = FALSE)
"""

ROBUST_TESTS = """\
# Wald tests of all responses together, with the robust covariance, in Hotelling's F form.
wald_test <- function(Q, label) {
  L <- diag(ncol(Y)) %x% crossprod(Q, X[, kept])
  effects <- c(crossprod(Q, Y))
  testable <- length(effects) > 0 && length(effects) <= df_error && !singular && !anyNA(covariance)
  df1 <- if (testable) length(effects) else NA
  df2 <- df_error - df1 + 1
  chi2 <- if (testable) sum(effects * solve(L %*% covariance %*% t(L), effects, tol = 0)) else NA
  f <- chi2 * df2 / (df_error * df1)
  data.frame(term = label, chi2, f, df1, df2, p = pf(f, df1, df2, lower.tail = FALSE))
}
robust_tests <- do.call(rbind, Map(wald_test, bases, labels))
cat("\\nRobust joint tests\\n")
print(robust_tests, row.names = FALSE)
"""
