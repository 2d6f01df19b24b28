# Writes categories.json: ordinal and multinomial models of the stage in pbc.csv. Run from this folder.
library(splines)
read <- function(file) read.csv(file.path("data", file), stringsAsFactors = TRUE, na.strings = "")
d <- na.omit(read("../../../notebooks/data/pbc.csv")[c("stage", "age", "sex", "bili", "albumin", "hepato", "died")])
row <- seq_len(nrow(d)) - 1
d <- transform(d, unit = row %% 40, stratum = row %% 4, weight = 1 + row %% 7, band = cut(age, c(0, 45, 55, 99)))
stack <- read("pbc_imputed.csv"); sets <- split(stack, stack$Imputation_)
sets <- lapply(sets[-1], function(set) set[!is.na(sets[[1]]$stage), ]) # an imputed outcome is not used
design <- survey::svydesign(~unit, strata = ~stratum, weights = ~weight, data = d)
main <- stage ~ age + bili + sex

answers <- function(ordinal) {
  # `own` has the coefficients of the report's table, in its order. `shares` gives the probabilities at any estimates.
  fit <- function(f, d, w = rep(1, nrow(d))) {
    environment(f) <- environment(); k <- ncol(model.matrix(f, d))
    m <- if (ordinal) ordinal::clm(f, data = d, weights = w, control = list(gradTol = 1e-10, relTol = 1e-10)) else
      VGAM::vglm(f, VGAM::multinomial(refLevel = 1), d, weights = w, epsilon = 1e-12)
    shares <- function(b, d) {
      X <- model.matrix(f, d)
      if (ordinal) return(t(apply(cbind(0, plogis(outer(-drop(X[, -1, drop = FALSE] %*% b[-(1:3)]), b[1:3], "+")), 1), 1, diff)))
      odds <- exp(cbind(0, X %*% matrix(b, k, byrow = TRUE))); odds / rowSums(odds)
    }
    list(m = m, b = VGAM::coef(m), V = VGAM::vcov(m), deviance = -2 * c(VGAM::logLik(m)), shares = shares,
         own = if (ordinal) 3 + seq_len(k - 1) else c(t(matrix(1:(3 * k), 3))))
  }
  table <- function(m, V = m$V, keep = "") {
    own <- m$own[grepl(keep, names(m$b)[m$own])]
    list(estimate = I(unname(m$b[own])), std_error = I(unname(sqrt(diag(V))[own])))
  }
  gain <- function(larger, smaller) fit(smaller, d)$deviance - fit(larger, d)$deviance
  p_of <- function(larger, smaller) pchisq(gain(larger, smaller), if (ordinal) 1 else 3, lower.tail = FALSE)
  scores <- function(m) numDeriv::jacobian(function(b) log(m$shares(b, d)[cbind(row + 1, as.integer(d$stage))]), m$b)
  delta <- function(m, g) { G <- numDeriv::jacobian(g, m$b); list(estimate = g(m$b), std_error = sqrt(diag(G %*% m$V %*% t(G)))) }
  at <- function(m, b, level) { d$sex[] <- level; m$shares(b, d) }
  difference <- function(m, b) at(m, b, "m") - at(m, b, "f")

  m <- fit(main, d); weighted <- fit(main, d, d$weight); influence <- scores(weighted) %*% weighted$V
  moved <- difference(weighted, weighted$b); mean_moved <- function(b) colSums(difference(weighted, b) * d$weight) / sum(d$weight)
  linearized <- influence %*% t(numDeriv::jacobian(mean_moved, weighted$b)) + sweep(moved, 2, mean_moved(weighted$b)) / sum(d$weight)
  crossed <- fit(stage ~ age * sex + bili, d)
  limit <- function(side) { # of the last coefficient
    j <- length(m$b); se <- sqrt(m$V[j, j])
    loss <- function(b) -2 * sum(log(pmax(m$shares(b, d)[cbind(row + 1, as.integer(d$stage))], 1e-300)))
    root <- t(chol(m$V[-j, -j]))
    least <- function(value) nlminb(0 * m$b[-j], function(u) loss(c(m$b[-j] + root %*% u, value)))$objective
    uniroot(function(value) least(value) - m$deviance - qchisq(0.95, 1), m$b[j] + side * se * c(1, 3), tol = 1e-9)$root
  }
  each <- lapply(sets, function(d) fit(stage ~ age + copper, d)); k <- length(each[[1]]$b)
  pooled <- sapply(each[[1]]$own, function(j) with(mice::pool.scalar(sapply(each, function(m) m$b[j]),
    sapply(each, function(m) m$V[j, j]), n = nrow(sets[[1]]), k = k), c(qbar, sqrt(t), qbar - qt(0.975, df) * sqrt(t))))
  spline <- stage ~ ns(bili, df = 3) + age; scored <- stage ~ as.integer(band) + bili

  list(
    clusters = table(m, crossprod(rowsum(scores(m), d$unit) %*% m$V) * 40 / 39),
    survey = table(weighted, vcov(survey::svytotal(influence, design))),
    survey_difference = list(estimate = mean_moved(weighted$b), std_error = unname(survey::SE(survey::svytotal(linearized, design)))),
    pooled = list(estimate = pooled[1, ], std_error = pooled[2, ], conf_low = pooled[3, ]),
    offset = if (ordinal) table(fit(stage ~ age + offset(albumin), d)),
    crude = table(fit(stage ~ sex, d), keep = "sex"),
    term_tests = sapply(c("age", "bili", "sex"), function(term) gain(main, update(main, paste(". ~ . -", term))), USE.NAMES = FALSE),
    interaction = p_of(stage ~ age * sex + bili, main),
    age_in_men = delta(crossed, function(b) unname(b[grepl("^age(:[1-3])?$", names(b))] + b[grepl("age:sex", names(b))])),
    spline = list(deviance = fit(spline, d)$deviance, nonlinear = gain(spline, stage ~ bili + age)),
    trend = if (ordinal) coef(summary(fit(scored, d)$m))[4, 4] else p_of(scored, stage ~ bili),
    profile = c(limit(-1), limit(1)),
    difference = delta(m, function(b) colMeans(difference(m, b))),
    standardized = delta(m, function(b) qlogis(colMeans(at(m, b, "m")))),
    predicted = delta(m, function(b) qlogis(m$shares(b, d[1:2, ])[1, ]))
  )
}
jsonlite::write_json(list(ordinal = answers(TRUE), multinomial = answers(FALSE)), "categories.json", digits = I(10), auto_unbox = TRUE, null = "null")
