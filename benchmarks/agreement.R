# R's answers for the models that agreement.py wrote: Rscript agreement.R FOLDER
suppressMessages({ library(survival); library(rms); library(splines); library(jsonlite) })
folder <- commandArgs(TRUE)[1]
for (script in c("firth_search.R", "grouped.R", "categories.R", "combined.R"))
  source(file.path(dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))), script))
exact <- glm.control(epsilon = 1e-13, maxit = 200)

binary_fit <- function(f, d, link) {
  environment(f) <- environment()
  family <- if (link == "log") poisson() else binomial(link)
  first <- glm(f, family, d, control = exact)
  glm(f, family, d, etastart = first$linear.predictors, control = exact)  # so that vcov is at the solution
}

hosmer <- function(y, p) {
  p <- signif(p, 12); levels <- sort(unique(p)); size <- as.vector(table(match(p, levels)))
  aim <- floor(length(p) / 10 + 0.5); label <- 1; filled <- size[1]
  for (s in size[-1]) {
    joins <- max(label) == 10 || (filled < aim && filled + floor(s / 2) <= aim)
    label <- c(label, max(label) + !joins); filled <- s + filled * joins
  }
  if (filled < aim / 2) label <- pmin(label, max(label) - 1)
  g <- label[match(p, levels)]
  if (length(unique(g)) < 3) return(NULL)
  seen <- tapply(y, g, sum); due <- tapply(p, g, sum)
  sum((seen - due)^2 / (due * (1 - due / table(g))), na.rm = TRUE)
}

# Separation by lpSolve: the most that rows can lie on the right side of a plane when none lies on the wrong side.
separable <- function(A) {
  A <- A[rowSums(abs(A)) > 0, , drop = FALSE]; A <- qr.Q(qr(A, LAPACK = TRUE)); A <- unique(round(A / pmax(sqrt(rowSums(A^2)), 1e-9), 11)); k <- ncol(A); B <- cbind(A, -A)
  best <- lpSolve::lp("max", colSums(B), rbind(B, diag(2 * k)), rep(c(">=", "<="), c(nrow(B), 2 * k)), rep(0:1, c(nrow(B), 2 * k)), scale = 0)
  if (best$status == 0) best$objval > 1e-4 else NA
}
# A risk has no ceiling under the log link, so a direction must leave the events where they are.
sides <- function(X, y, kind) if (kind == "modified-poisson") rbind(X[y == 1, , drop = FALSE], -X) else X * (2 * y - 1)
link_of <- function(kind) switch(kind, logistic = "logit", linear = "identity", `modified-poisson` = "log", kind)
estimable <- function(X) { q <- qr(scale(X[, -1, drop = FALSE], scale = FALSE)); X[, c(1, 1 + sort(q$pivot[seq_len(q$rank)])), drop = FALSE] }

vif_by_qr <- function(m) {
  X <- model.matrix(m) * sqrt(if (inherits(m, "glm")) m$weights else 1); term <- attr(model.matrix(m), "assign")
  size <- function(kept) 2 * sum(log(abs(diag(qr.R(qr(X[, kept | term == 0], tol = 0))))[-1]))
  sapply(seq_len(max(term)), function(j) exp(size(term == j) + size(term != j) - size(TRUE)))
}

read <- function(name) read.csv(file.path(folder, paste0(name, ".csv")), stringsAsFactors = TRUE, na.strings = "")
answer <- function(case, d = read(case$id)) {
  f <- as.formula(case$formula); o <- case$options; kind <- if (is.null(o$kind)) "logistic" else o$kind
  if (!is.null(o$impute)) return(pooled(case, d))
  if (!is.null(o$trials)) { d <- d[rep(seq_len(nrow(d)), d$total), ]; d$y <- 1 * (sequence(read(case$id)$total) <= d$y) }
  if (kind %in% c("ordinal", "multinomial")) return(categories(f, d, kind, o))
  if (!is.null(case$random)) return(grouped(f, d, case$random, kind, o))
  d <- droplevels(na.omit(d[c(all.vars(f), o$cluster, o$strata, o$weights)]))
  if (!is.null(o$weights)) d <- d[rep(seq_len(nrow(d)), d[[o$weights]]), ]
  if (!is.null(o$penalty)) return(shrunk(f, d, kind, o))
  if (!is.null(o$strata)) {
    X <- model.matrix(f, d)[, -1, drop = FALSE]; who <- data.frame(g = d$g, row = seq_len(nrow(d)))
    pairs <- merge(who[d$y == 1, ], who[d$y == 0, ], by = "g")
    gaps <- X[pairs$row.x, , drop = FALSE] - X[pairs$row.y, , drop = FALSE]; q <- qr(gaps)
    kept <- sort(q$pivot[seq_len(q$rank)]); gaps <- gaps[, kept, drop = FALSE]
    if (any(apply(gaps, 2, function(x) all(x >= 0) || all(x <= 0))) || isTRUE(separable(gaps))) return(list(separated = TRUE))
    back <- backsolve(qr.R(qr(gaps, tol = 0)), diag(ncol(gaps))); Z <- scale(X[, kept, drop = FALSE], scale = FALSE) %*% back  # clogit loses digits on raw columns
    m <- clogit(d$y ~ Z + strata(d$g), eps = 1e-12, iter.max = 100, toler.chol = 1e-13)
    if (anyNA(coef(m)) || any(diag(vcov(m)) == 0)) return(list(failed = "clogit finds the information singular"))
    return(list(estimate = back %*% coef(m), std_error = sqrt(rowSums((back %*% t(chol(vcov(m))))^2)), deviance = -2 * m$loglik[2]))
  }
  link <- link_of(kind)
  m <- if (kind == "linear") lm(f, d) else binary_fit(f, d, link)
  X <- estimable(model.matrix(m))
  empty <- function(term) { v <- d[all.vars(reformulate(term))]; all(sapply(v, is.factor)) && any(tapply(d$y, v, mean) %in% c(0, link != "log")) }
  found <- list(n = nrow(d), aliased = anyNA(coef(m)), extreme = kind != "linear" && max(abs(m$linear.predictors)) > 30,
                separated = kind != "linear" && (any(sapply(labels(terms(m)), empty)) || isTRUE(separable(sides(X, d$y, kind)))))
  if (found$separated || identical(o$method, "firth")) {
    if (kind != "logistic" || !is.null(o$cluster)) return(found)
    if (!is.null(o$select)) return(c(found, list(failed = "step has no Firth's fit")))
    X <- X[, -1, drop = FALSE]; unit <- apply(X, 2, sd); X <- scale(X); y <- m$y
    if (isTRUE(case$search)) {
      searched <- firth_search(cbind(1, X), y, profile = !found$aliased, starts = if (length(y) <= 100) 240 else 60)  # few rows, many peaks
      for (name in intersect(names(searched), c("slopes", "conf_low", "conf_high"))) searched[[name]] <- searched[[name]] / unit
      return(c(found, searched))
    }
    m <- try(logistf::logistf(y ~ X, control = logistf::logistf.control(maxit = 2000, maxstep = 0.5, xconv = 1e-9, gconv = 1e-9),
                              plcontrol = logistf::logistpl.control(maxit = 2000, maxstep = 0.2, xconv = 1e-8)), silent = TRUE)
    if (inherits(m, "try-error")) return(c(found, list(failed = "logistf stops with an error")))
    found$penalized <- m$loglik[["full"]] - determinant(crossprod(cbind(1, X)))$modulus / 2  # the same on any basis
    if (found$aliased) return(found)  # the two programs may drop different columns
    found$slopes <- coef(m)[-1] / unit
    if (max(m$pl.iter) >= 2000) return(c(found, list(failed = "logistf's profile does not converge")))
    return(c(found, list(conf_low = m$ci.lower[-1] / unit, conf_high = m$ci.upper[-1] / unit, p_value = m$prob[-1])))
  }
  if (kind != "linear" && m$deviance > m$null.deviance + 1e-6) return(c(found, list(failed = "glm diverges")))
  if (!is.null(o$select)) return(c(found["separated"], selected(f, d, kind)))
  V <- vcov(m)
  if (!is.null(o$correlation)) {
    d <- d[order(d$g), ]; X <- model.matrix(m)[rownames(d), !is.na(coef(m))]; environment(f) <- environment()
    m <- geepack::geeglm(d$y ~ 0 + X, if (kind == "linear") gaussian() else binomial(link), id = d$g, corstr = "exchangeable",
                         control = geepack::geese.control(epsilon = 1e-11, maxit = 200))
    if (!isTRUE(max(abs(m$linear.predictors)) < 1e8)) return(list(error = "geeglm diverges"))
    found$extreme <- m$geese$error != 0
    return(c(found, list(estimate = coef(m), std_error = sqrt(diag(vcov(m))))))
  }
  if (!is.null(o$cluster) || link == "log") {  # on orthonormal columns, as a sandwich of raw ones loses digits
    X <- model.matrix(m)[, !is.na(coef(m)), drop = FALSE]; back <- backsolve(qr.R(qr(X, tol = 0)), diag(ncol(X))); Z <- X %*% back
    turned <- if (kind == "linear") lm(d$y ~ 0 + Z) else binary_fit(y ~ 0 + Z, list(y = d$y, Z = Z), link)
    V <- back %*% (if (is.null(o$cluster)) sandwich::sandwich(turned) else sandwich::vcovCL(turned, cluster = d$g)) %*% t(back)
  }
  found <- c(found, list(estimate = na.omit(coef(m)), std_error = na.omit(sqrt(diag(V)))))
  if (!is.null(o$cluster) || link == "log") return(found)
  found$aic <- AIC(m); cook <- cooks.distance(m); found$cook <- max(cook[hatvalues(m) < 1 - 1e-9], na.rm = TRUE)
  if (!found$aliased) {
    found$term_tests <- if (kind == "linear") head(car::Anova(m)$F, -1) else car::Anova(m, test = "LR")[[1]]
    if (kind != "linear" && max(found$term_tests) > m$null.deviance) found$term_tests <- NULL  # a refit by glm diverged
    if (length(labels(terms(m))) > 1) found$vif <- as.matrix(suppressMessages(car::vif(m)))[, 1]
    if (max(0, found$vif) > 1e15) found$vif <- vif_by_qr(m)  # car's determinants have lost their digits
  }
  if (kind != "linear") {
    # glm clips its fitted values, and its matrix product can give equal rows unequal ones.
    eta <- ave(m$linear.predictors, apply(X, 1, function(row) paste(signif(row, 13), collapse = " ")), FUN = function(own) own[1])
    p <- switch(link, logit = plogis(eta), probit = pnorm(eta), cloglog = -expm1(-exp(eta)))
    found$hosmer <- hosmer(m$y, p)
    found$auc <- as.numeric(pROC::ci.auc(m$y, signif(p, 12), levels = 0:1, direction = "<"))
  }
  if (identical(o$ci, "profile")) {
    X <- model.matrix(m)[, !is.na(coef(m))]; b <- na.omit(coef(m)); j <- length(b); se <- tail(found$std_error, 1)
    loss <- function(at) glm.fit(X[, -j, drop = FALSE], m$y, offset = at * X[, j], family = m$family, control = exact)$deviance - m$deviance - qchisq(0.95, 1)
    found$last_limits <- c(uniroot(loss, b[j] - c(2.5 * se, 0), extendInt = "downX", tol = 1e-10 * se)$root,
                           uniroot(loss, b[j] + c(0, 2.5 * se), extendInt = "upX", tol = 1e-10 * se)$root)
  }
  found
}

answers <- parallel::mclapply(read_json(file.path(folder, "cases.json")), function(case)
  tryCatch(lapply(suppressWarnings(answer(case)), function(x) I(as.vector(x))), error = function(e) list(error = conditionMessage(e))))
write_json(answers, file.path(folder, "answers.json"), digits = I(15), na = "null")
