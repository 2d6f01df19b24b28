# R's answers for agreement.R's mixed and survey models. Each is fitted on orthonormal columns, and mapped back.
grouped <- function(f, d, random, kind, o) {
  used <- complete.cases(d[all.vars(f)]) & (if (random == "") d$weight > 0 else TRUE); part <- droplevels(d[used, ])
  X <- estimable(model.matrix(f, part)); back <- backsolve(qr.R(qr(X, tol = 0)), diag(ncol(X))) * sqrt(nrow(X))
  if (kind != "linear" && isTRUE(separable(sides(X, part$y, kind)))) return(list(separated = TRUE))
  part$Z <- X %*% back; link <- link_of(kind)
  m <- if (random == "") by_survey(d, used, part$Z, link, o) else if (kind == "linear") by_lmer(part, random, back) else
    if (random == "g") by_glmer(part, link) else by_grid(part)
  m$extreme <- kind != "linear" && !isTRUE(max(abs(part$Z %*% m$b)) < 30)
  c(list(estimate = back %*% m$b, std_error = sqrt(rowSums((back %*% as.matrix(m$V)) * back))), m[-(1:2)])
}

by_survey <- function(d, used, Z, link, o) {
  options(survey.lonely.psu = "adjust"); named <- function(name) if (!is.null(name)) reformulate(name)
  design <- survey::svydesign(if (is.null(o$cluster)) ~1 else ~unit, strata = named(o$survey_strata), weights = ~weight,
                              fpc = named(o$survey_population), nest = TRUE, data = d)
  y <- d$y[used]; w <- d$weight[used] / mean(d$weight); family <- switch(link, identity = gaussian(), log = quasipoisson(), quasibinomial(link))
  m <- glm.fit(Z, y, w, family = family, control = exact); m <- glm.fit(Z, y, w, start = coef(m), family = family, control = exact)
  influence <- matrix(0, nrow(d), ncol(Z))  # svyglm's own, but with rows outside the model kept in the design
  influence[used, ] <- (Z * m$residuals * m$weights) %*% solve(crossprod(Z, Z * m$weights)) / d$weight[used]
  list(b = coef(m), V = vcov(survey::svytotal(influence, design)), df = survey::degf(design), by = "survey")
}

by_lmer <- function(d, random, back) {
  m <- lmerTest::lmer(as.formula(sprintf("y ~ 0 + Z + (1 | %s)", random)), d,
                      control = lme4::lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10), check.conv.singular = "ignore"))
  list(b = lme4::fixef(m), V = vcov(m), t_df = lmerTest::contest(m, back, joint = FALSE)$df,
       sds = rev(sqrt(unlist(lme4::VarCorr(m)))), by = "lmerTest")
}

# The top of a deviance whose first parameters are standard deviations, with errors from its curvature in them all.
polished <- function(deviance, start, levels, by) {
  even <- function(p) deviance(c(abs(p[1:levels]), p[-(1:levels)]))
  top <- nlminb(start, even, scale = 10, control = list(rel.tol = 1e-9))$par
  slopes <- numDeriv::genD(function(step) even(top + step), 0 * top, method.args = list(eps = 0.02, r = 2))$D
  H <- diag(length(top)); H[upper.tri(H, TRUE)] <- slopes[-seq_along(top)]; H[lower.tri(H)] <- t(H)[lower.tri(H)]
  top <- top - solve(H, slopes[seq_along(top)])
  list(b = top[-(1:levels)], V = 2 * solve(H)[-(1:levels), -(1:levels)], sds = abs(top[1:levels]), deviance = even(top), by = by)
}

by_glmer <- function(d, link) {
  deviance <- lme4::glmer(y ~ 0 + Z + (1 | g), d, binomial(link), nAGQ = 40, devFunOnly = TRUE, control = lme4::glmerControl(tolPwrss = 1e-12))
  polished(deviance, c(1, coef(glm(y ~ 0 + Z, binomial(link), d))), 1, "lme4")
}

# lme4 has no quadrature for two levels, so both are summed over an even grid.
by_grid <- function(d) {
  u <- seq(-6, 6, 0.4); w <- dnorm(u) / sum(dnorm(u)); sign <- 2 * d$y - 1; owner <- d$g[!duplicated(d$t)]
  over_inner <- kronecker(w, diag(length(u)))
  deviance <- function(p) {
    odds_against <- exp(-sign * drop(d$Z %*% p[-(1:2)])) * exp(outer(c(1, -1), c(outer(p[1] * u, p[2] * u, "+"))))[d$y + 1, ]
    inner <- exp(-rowsum(log1p(odds_against), d$t, reorder = FALSE)) %*% over_inner
    -2 * sum(log(exp(rowsum(log(inner), owner)) %*% w))
  }
  polished(deviance, c(1, 1, coef(glm(y ~ 0 + Z, binomial, d))), 2, "the grid")
}
