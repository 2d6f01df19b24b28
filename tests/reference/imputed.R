# Writes imputed.json: what mice pools from the eight imputations in pbc_imputed.csv. Run from this folder.
library(mice)
stack <- read.csv("data/pbc_imputed.csv", stringsAsFactors = TRUE, na.strings = "")
sets <- split(stack, stack$Imputation_)[-1]
n <- nrow(sets[[1]])
tight <- glm.control(1e-13, 100)
fits <- function(f, family = binomial) lapply(sets, function(d) glm(f, family, d, control = tight))

# One number from each imputation, as c(estimate, variance), by Rubin's rules.
rubin <- function(each, k) {
  each <- simplify2array(each)
  p <- pool.scalar(each[1, ], each[2, ], n = n, k = k)
  reach <- qt(0.975, p$df) * sqrt(p$t)
  list(estimate = p$qbar, std_error = sqrt(p$t), conf_low = p$qbar - reach, conf_high = p$qbar + reach)
}
along <- function(models, weights) rubin(lapply(models, function(m) {
  w <- setNames(0 * coef(m), names(coef(m))); w[names(weights)] <- weights
  c(sum(w * coef(m)), drop(w %*% vcov(m) %*% w))
}), length(coef(models[[1]])))
d1 <- function(larger, smaller) { r <- D1(as.mira(larger), as.mira(smaller))$result; list(statistic = r[1, 1], p_value = r[1, 4]) }

main <- fits(died ~ age + copper + ascites + stage)
at <- function(m, d, level) { d$ascites[] <- level; X <- model.matrix(formula(m), d); p <- plogis(drop(X %*% coef(m)))
  list(risk = mean(p), gradient = colMeans(X * p * (1 - p))) }
difference <- Map(function(m, d) { a <- at(m, d, "yes"); b <- at(m, d, "no"); g <- a$gradient - b$gradient
  c(a$risk - b$risk, drop(g %*% vcov(m) %*% g)) }, main, sets)
slope <- Map(function(m, d) { X <- model.matrix(m); p <- fitted(m); b <- coef(m)[["copper"]]
  g <- b * colMeans(X * p * (1 - p) * (1 - 2 * p)) + (colnames(X) == "copper") * mean(p * (1 - p))
  c(b * mean(p * (1 - p)), drop(g %*% vcov(m) %*% g)) }, main, sets)
areas <- lapply(main, function(m) { r <- pROC::roc(m$y, fitted(m), quiet = TRUE); c(r$auc, pROC::var(r)) })

crossed <- fits(died ~ age + copper * stage)
apart <- fits(died ~ age + copper + stage)
linear <- lapply(sets, function(d) lm(age ~ copper + stage, d))
robust <- lapply(fits(died ~ copper + stage, poisson), function(m) c(coef(m)[["copper"]], sandwich::sandwich(m)["copper", "copper"]))

jsonlite::write_json(list(
  crude = along(fits(died ~ copper), c(copper = 1)),
  contrast = along(main, c(stageIV = 1, stageII = -1, copper = 50)),
  prediction = along(main, c("(Intercept)" = 1, age = 50, copper = 100, ascitesyes = 1, stageIII = 1)),
  omnibus = d1(main, fits(died ~ 1)),
  risk_difference = rubin(difference, 7), slope = rubin(slope, 7), auc = rubin(areas, 7),
  subgroup = along(crossed, c(copper = 1, "copper:stageIV" = 1)), interaction = d1(crossed, apart),
  in_stage_four = mean(sapply(sets, function(d) sum(d$stage == "IV"))),
  step = along(fits(died ~ age + copper), c(copper = 1)),
  older = local({ n <<- sum(sets[[1]]$age >= 50); on.exit(n <<- nrow(sets[[1]]))
    along(lapply(sets, function(d) glm(died ~ age + copper + stage, binomial, d[d$age >= 50, ], control = tight)), c(copper = 1)) }),
  linear = along(linear, c(copper = 1)), r_squared = pool.r.squared(as.mira(linear))[1],
  risk_ratio = rubin(robust, 5)
), "imputed.json", auto_unbox = TRUE, digits = 10, pretty = TRUE)
