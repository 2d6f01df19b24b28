# mice's defaults for benchmarks/imputation.py: Rscript imputation.R studies.csv formula
arguments <- commandArgs(TRUE)
studies <- read.csv(arguments[1], stringsAsFactors = TRUE, na.strings = "")
pooled <- lapply(split(studies, studies$run), function(study) {
  imputed <- mice::mice(study[names(study) != "run"], m = 20, printFlag = FALSE, seed = study$run[1])
  fits <- lapply(mice::complete(imputed, "all"), glm, formula = as.formula(arguments[2]), family = binomial)
  summary(mice::pool(fits), conf.int = TRUE)[c("term", "estimate", "2.5 %", "97.5 %")]
})
write.csv(setNames(do.call(rbind, pooled), c("term", "estimate", "conf_low", "conf_high")), row.names = FALSE)
