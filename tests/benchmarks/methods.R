# Rscript methods.R FILE METHOD [COUNT]. Prints the seconds that the method took once the data were in memory.
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
count <- as.integer(arguments[3])
predictors <- grep("^x", names(data), value = TRUE)
responses <- grep("^y", names(data), value = TRUE)

clusters <- function() {
  for (y in responses) {
    clubSandwich::coef_test(lm(reformulate(predictors, y), data), vcov = "CR2", cluster = data$group)
  }
}

imputation <- function() {
  completed <- mice::complete(mice::mice(data, m = count, method = "norm", printFlag = FALSE, seed = 1), "all")
  for (y in responses) summary(mice::pool(lapply(completed, function(each) lm(reformulate(predictors, y), each))))
}

bootstrap <- function() {
  x <- cbind(1, as.matrix(data[predictors]))
  y <- as.matrix(data[responses])
  refitted <- function(all, rows) .lm.fit(x[rows, ], y[rows, ])$coefficients
  apply(boot::boot(seq_len(nrow(data)), refitted, count)$t, 2, sd)
}

pls <- function() {
  x <- as.matrix(data[predictors])
  y <- as.matrix(data[responses])
  pls::mvr(y ~ x, count, scale = TRUE, validation = "CV")
}

invisible(loadNamespace(c(clusters = "clubSandwich", imputation = "mice", bootstrap = "boot", pls = "pls")[[arguments[2]]]))
cat(min(replicate(if (arguments[2] %in% c("bootstrap", "pls")) 3 else 1, system.time(get(arguments[2])())[["elapsed"]])))
