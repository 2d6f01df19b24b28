# Writes grouped.json: mixed models by lme4 and lmerTest, and surveys by survey. Run from this folder.
suppressMessages({ library(lmerTest); library(survey) })
tight <- glm.control(1e-13, 100)
visits <- read.csv("../../notebooks/data/respiratory.csv", stringsAsFactors = TRUE)
teeth <- read.csv("../../notebooks/data/bleeding.csv", stringsAsFactors = TRUE)

# Each row's errors are from the curvature in all the parameters, the standard deviation included.
binary <- function(f, link = "logit", d = visits) {
  m <- glmer(f, d, binomial(link), nAGQ = 40, control = glmerControl("bobyqa", tolPwrss = 1e-12, optCtrl = list(rhoend = 1e-9)))
  deviance <- update(m, devFunOnly = TRUE, data = d, formula = f, family = binomial(link))
  at <- c(getME(m, "theta"), fixef(m)); V <- 2 * solve(numDeriv::hessian(deviance, at, method.args = list(d = 0.05, r = 3)))
  list(model = m, deviance = deviance, at = at, V = V,
       row = list(estimate = fixef(m), std_error = sqrt(diag(V))[-1], sd = at[[1]], deviance = deviance(at)))
}
f <- outcome ~ treat + baseline + visit + (1 | patient)
main <- binary(f)
profile <- function(sd) nlminb(main$at[-1], function(b) main$deviance(c(sd, b)))$objective - main$row$deviance - qchisq(0.95, 1)
effects <- as.data.frame(ranef(main$model, condVar = TRUE))

# The mean over the random intercept, and its interval by the delta method.
X <- getME(main$model, "X"); u <- seq(-8, 8, 0.05)
averaged <- function(p, X) mean(plogis(outer(drop(X %*% p[-1]), p[1] * u, "+")) %*% (dnorm(u) * 0.05))
risk <- function(p, placebo) { X[, "treatP"] <- placebo; averaged(p, X) }
delta <- function(g, back = identity) { slope <- numDeriv::grad(g, main$at)
  back(g(main$at) + c(0, -1, 1) * qnorm(0.975) * sqrt(drop(slope %*% main$V %*% slope))) }

linear <- function(f, d) {
  m <- lmer(f, d, control = lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10)))
  s <- coef(summary(m)); a <- anova(m, type = 2)
  list(estimate = s[, 1], std_error = s[, 2], t_df = s[, 3], p_value = s[, 5], f = a[["F value"]], f_p = a[["Pr(>F)"]],
       sds = rev(sqrt(unlist(VarCorr(m)))), sigma = sigma(m), effects = ranef(m)$patient[[1]],
       ratio = 2 * c(logLik(m) - logLik(lm(lme4::nobars(f), d), REML = TRUE)))
}
teeth <- transform(teeth, depth = plaque + bleeding + patient %% 5 / 3 + (patient * tooth) %% 7 / 5, third = letters[1 + patient %% 3])
uneven <- teeth[seq_len(nrow(teeth)) %% 7 > teeth$patient %% 5, ]

mixed <- list(
  logistic = main$row, probit = binary(f, "probit")$row, cloglog = binary(f, "cloglog")$row,
  counts = binary(f, d = visits[rep(seq_len(nrow(visits)), 1 + visits$visit %% 2), ])$row,
  offset = binary(outcome ~ treat + offset(age / 50) + (1 | patient))$row,
  crude = binary(outcome ~ treat + (1 | patient))$row,
  limits = c(uniroot(profile, c(0.5, main$at[1]), tol = 1e-6)$root, uniroot(profile, c(main$at[1], 5), tol = 1e-6)$root),
  ratio = deviance(glm(lme4::nobars(f), binomial, visits)) - main$row$deviance,
  effects = effects$condval, effect_errors = effects$condsd,
  prediction = delta(function(p) qlogis(averaged(p, rbind(c(1, 1, 1, 2)))), plogis),
  risk = delta(function(p) qlogis(risk(p, 1)), plogis),
  risk_difference = delta(function(p) risk(p, 1) - risk(p, 0)),
  risk_ratio = delta(function(p) log(risk(p, 1) / risk(p, 0)), exp),
  linear = linear(depth ~ molar + third + site + (1 | patient), uneven),
  linear_nested = linear(depth ~ molar + third + site + (1 | patient/tooth), uneven)
)

options(survey.lonely.psu = "adjust")
people <- na.omit(read.csv("data/nhanes.csv", stringsAsFactors = TRUE))
design_of <- function(d) svydesign(~SDMVPSU, strata = ~SDMVSTRA, weights = ~WTMEC2YR, nest = TRUE, data = d)
whole <- design_of(people); t <- qt(0.975, degf(whole))
fit <- function(f, family = quasibinomial(), design = whole) {
  first <- svyglm(f, design, family = family, control = tight)
  eval(bquote(svyglm(.(f), design, family = family, control = tight, start = .(coef(first)))))  # so that vcov is at the solution
}
row <- function(...) { m <- fit(...); list(estimate = coef(m), std_error = SE(m)) }
both <- function(x) c(coef(x), SE(x))
f <- high_chol ~ race + sex; m <- fit(f)

# Each row's influence on a standardized risk: by its own prediction, and through the coefficients.
w <- weights(whole); X <- model.matrix(m); p <- fitted(m)
pull <- (X * (people$high_chol - p)) %*% solve(crossprod(X, X * w * p * (1 - p)))
standardized <- function(male) { X[, "sexmale"] <- male; q <- plogis(drop(X %*% coef(m))); risk <- weighted.mean(q, w)
  list(risk = risk, influence = (q - risk) / sum(w) + drop(pull %*% colSums(X * w * q * (1 - q))) / sum(w)) }
around <- function(estimate, influence) estimate + c(0, -t, t) * c(SE(svytotal(influence, whole)))
a <- standardized(1); b <- standardized(0)

# The weighted AUC, and each row's influence on it with the predictions held fixed.
p <- signif(p, 10); y <- people$high_chol == 1
share <- function(rows) sapply(sort(unique(p)), function(v) weighted.mean((p[rows] < v) + (p[rows] == v) / 2, w[rows]))[factor(p)]
below <- share(!y); above <- 1 - share(y); auc <- weighted.mean(below[y], w[y])

surveyed <- list(
  linear = row(f, gaussian()), probit = row(f, quasibinomial("probit")), cloglog = row(f, quasibinomial("cloglog")),
  poisson = row(f, quasipoisson()), crude = row(high_chol ~ sex),
  contrast = both(svycontrast(m, c(racewhite = 1, racehispanic = -1, sexmale = 1))),
  risk = plogis(around(qlogis(a$risk), a$influence / (a$risk * (1 - a$risk)))),
  risk_difference = around(a$risk - b$risk, a$influence - b$influence),
  risk_ratio = exp(around(log(a$risk / b$risk), a$influence / a$risk - b$influence / b$risk)),
  auc = around(auc, ifelse(y, (below - auc) / sum(w[y]), (above - auc) / sum(w[!y]))),
  lone = row(f, design = design_of(subset(people, SDMVSTRA != 83 | SDMVPSU == 1))),
  zeros = row(f, design = subset(whole, SDMVSTRA != 83 | SDMVPSU == 1)),
  subgroup = row(high_chol ~ sex, design = subset(whole, race == "other"))
)
jsonlite::write_json(list(mixed = mixed, survey = surveyed), "grouped.json", digits = I(9), auto_unbox = TRUE)
