# Writes expected.json, the values from R that the cases do not cover. Run from this folder: Rscript expected.R
suppressMessages({ library(rms); library(survival); library(splines) })
read <- function(name) {
  folder <- if (file.exists(file.path("data", name))) "data" else "../../notebooks/data"
  read.csv(file.path(folder, name), stringsAsFactors = TRUE, na.strings = "")
}
births <- read("birthwt.csv"); visits <- read("respiratory.csv"); infert <- read("infert.csv"); flc <- read("flchain.csv")
exact <- glm.control(1e-14, 100)
binary <- function(f, d, link = "logit") {
  environment(f) <- environment()
  glm(f, binomial(link), d, etastart = glm(f, binomial(link), d, control = exact)$linear.predictors, control = exact)
}
table_of <- function(b, V) list(estimate = unname(b), std_error = unname(sqrt(diag(V))))
model_of <- function(m) table_of(coef(m), vcov(m))
out <- list()

knots_of <- function(x, k) suppressWarnings(Hmisc::rcspline.eval(x, nk = k, knots.only = TRUE))
samples <- list(plain = births$lwt, small = births$lwt[1:40], zeros = pmax(births$bwt - 2200, 0), few = births$ftv,
                capped = pmin(births$bwt, 3800), ages = flc$age[seq(1, 7874, 20)])
out$knots <- lapply(samples, function(x) list(x = x, knots = lapply(3:7, function(k) unname(knots_of(x, k)))))

out$formulas <- lapply(c(
  "low ~ rcs(lwt, 4)", "low ~ bs(lwt, df = 5)", "low ~ poly(age, 2)", "low ~ scale(lwt) + sqrt(age)",
  "low ~ cut(age, c(0, 20, 25, Inf))", "low ~ smoke + offset(log(lwt))", "low ~ 0 + race + age", "low ~ race / age",
  "low ~ I(age > 25 & smoke == 'yes')", "low ~ I(race %in% c('black', 'other')) + I(lwt / age^2)",
  "low ~ (age + smoke + ui)^2", "low ~ ifelse(ptl > 0, log(ptl + 1), 0) + pmin(lwt, 150)", "I(bwt < 3000) ~ smoke"
), function(text) { m <- binary(as.formula(text), births); c(list(formula = text, deviance = m$deviance), model_of(m)) })
out$natural_deviance <- binary(low ~ ns(lwt, 3), births)$deviance

m <- binary(low ~ rcs(lwt, 4) + smoke, births)
out$curve <- list(nonlinear = binary(low ~ lwt + smoke, births)$deviance - m$deviance,
                  overall = binary(low ~ smoke, births)$deviance - m$deviance)
d <- datadist(births); options(datadist = "d")
k <- contrast(lrm(low ~ rcs(lwt, 4) + smoke, births, eps = 1e-10), list(lwt = c(100, 180)), list(lwt = 121))
out$curve$estimate <- unname(k$Contrast); out$curve$std_error <- unname(k$SE)
out$score_test <- anova(binary(low ~ lwt + smoke, births), m, test = "Rao")$Rao[2]

new <- data.frame(lwt = c(100, 160), race = c("white", "black"), smoke = c("no", "yes"))
m <- binary(low ~ lwt + race + smoke, births); p <- predict(m, new, se.fit = TRUE)
out$predict <- lapply(list(probability = 0, conf_low = -1, conf_high = 1), function(s) unname(plogis(p$fit + s * qnorm(0.975) * p$se.fit)))
slope <- function(b) mean(dlogis(model.matrix(m) %*% b)) * b[2]
gradient <- sapply(seq_along(coef(m)), function(j) { h <- 1e-7 * (seq_along(coef(m)) == j); (slope(coef(m) + h) - slope(coef(m) - h)) / 2e-7 })
out$marginal <- list(estimate = unname(slope(coef(m))), std_error = sqrt(drop(gradient %*% vcov(m) %*% gradient)))
out$nested <- anova(binary(low ~ lwt, births), m)$Deviance[2]
out$sensitivity <- as.vector(prop.test(sum(fitted(m) >= 0.3 & m$y), sum(m$y), correct = FALSE)$conf.int)
best <- pROC::coords(pROC::roc(m$y, fitted(m), quiet = TRUE), "best"); out$youden <- c(best$sensitivity, best$specificity)
out$links <- lapply(c(probit = "probit", cloglog = "cloglog"), function(link) model_of(binary(low ~ lwt + smoke, births, link)))
out$aic_selection <- labels(terms(step(glm(low ~ age + lwt + race + smoke + ptl + ht + ui + ftv, binomial, births), trace = 0)))

m <- lm(bwt ~ lwt + race + smoke, births); squares <- resid(m)^2
out$linear <- list(sums = car::Anova(m)[["Sum Sq"]], aic = AIC(m), cook = max(cooks.distance(m)),
                   breusch_pagan = nrow(births) * summary(lm(squares ~ lwt + race + smoke, births))$r.squared,
                   mean = unname(predict(m, new, interval = "confidence")), one = unname(predict(m, new, interval = "prediction")))
set.seed(1); out$linear$corrected <- as.list(validate(ols(bwt ~ lwt + race + smoke, births, x = TRUE, y = TRUE), B = 4000)[, "index.corrected"])
set.seed(1); out$corrected <- as.list(validate(lrm(low ~ lwt + race + smoke, births, x = TRUE, y = TRUE), B = 4000)[, "index.corrected"])

uneven <- visits[seq_len(nrow(visits)) %% 7 != 0 & seq_len(nrow(visits)) %% 5 != 0, ]
m <- lm(age ~ treat + visit + outcome, uneven); out$linear_cluster <- table_of(coef(m), sandwich::vcovCL(m, cluster = ~patient))
m <- binary(outcome ~ treat, uneven); out$crude_cluster <- table_of(coef(m), sandwich::vcovCL(m, cluster = uneven$patient))
m <- geepack::geeglm(outcome ~ treat + visit + age, binomial, uneven, id = patient, corstr = "exchangeable",
                     control = geepack::geese.control(epsilon = 1e-12))
out$gee <- c(model_of(m), list(correlation = unname(m$geese$alpha)))
m <- clogit(case ~ spontaneous + induced + strata(pooled.stratum), infert, eps = 1e-12, toler.chol = 1e-13)
out$pooled_sets <- c(model_of(m), list(deviance = -2 * m$loglik[2]))

invisible(capture.output(out$sample_size <- list(
  cox_snell = pmsampsize::pmsampsize("b", csrsquared = 0.288, parameters = 24, prevalence = 0.174)$results_table[1:3, 1],
  nagelkerke = pmsampsize::pmsampsize("b", nagrsquared = 0.15, parameters = 10, prevalence = 0.05)$results_table[1:3, 1],
  auc = pmsampsize::pmsampsize("b", cstatistic = 0.8, parameters = 20, prevalence = 0.1)$results_table[1:3, 1],
  continuous = pmsampsize::pmsampsize("c", rsquared = 0.2, parameters = 25, intercept = 1.9, sd = 0.6)$results_table[1:4, 1]
)))
out$two_by_two <- list(fisher = fisher.test(matrix(c(30, 29, 44, 86), 2))$p.value,
                       chi_square = unname(chisq.test(matrix(c(30, 29, 44, 86), 2), correct = FALSE)$statistic),
                       zero_high = fisher.test(matrix(c(0, 6, 12, 9), 2))$conf.int[2])
jsonlite::write_json(out, "expected.json", auto_unbox = TRUE, digits = I(12))
