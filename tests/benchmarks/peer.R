# Rscript peer.R FILE [everything]. Prints the seconds that the analysis took once the data were in memory.
suppressMessages(library(car))
arguments <- commandArgs(trailingOnly = TRUE)
data <- if (endsWith(arguments[1], ".xlsx")) readxl::read_excel(arguments[1]) else data.table::fread(arguments[1])
model <- as.formula(sprintf("cbind(%s) ~ %s", paste0("y", 1:10, collapse = ", "), paste0("x", 1:20, collapse = " + ")))
cat(system.time({
  fit <- lm(model, data)
  tests <- capture.output(Anova(fit))
  if (length(arguments) > 1) results <- list(summary(fit), hatvalues(fit))
})[["elapsed"]])
