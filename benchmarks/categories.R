# R's answers for the ordinal and multinomial models of agreement.py: clm and vglm, on orthonormal columns.

# vglm puts a floor under each row's information. So that is found here, and nlminb takes over if vglm stops short.
nominal <- function(Z, y, w) {
  J <- max(y) - 1; seen <- diag(J + 1)[y, ]; spread <- function(e) Z[, rep(seq_len(ncol(Z)), each = J), drop = FALSE] * e[, 1 + rep(1:J, ncol(Z))]
  logs <- function(b) { eta <- cbind(0, Z %*% matrix(b, ncol(Z), byrow = TRUE)); eta <- eta - apply(eta, 1, max); eta - log(rowSums(exp(eta))) }
  loss <- function(b) -sum(w * seen * logs(b))
  scores <- function(b) w * spread(seen - exp(logs(b)))
  information <- function(b) { A <- spread(exp(logs(b))); own <- rep(1:J, ncol(Z))
    crossprod(A * w, spread(1 + 0 * seen)) * outer(own, own, "==") - crossprod(A * w, A) }
  b <- tryCatch(VGAM::coef(VGAM::vglm(factor(y) ~ 0 + Z, VGAM::multinomial(refLevel = 1), weights = w, epsilon = 1e-11, maxit = 100)),
                error = function(e) rep(0, J * ncol(Z)))
  if (!isTRUE(max(abs(colSums(scores(b)))) < 1e-6))
    b <- nlminb(0 * seq_along(b), loss, function(b) -colSums(scores(b)), information, control = list(rel.tol = 1e-15, sing.tol = 1e-20, iter.max = 500, eval.max = 1000))$par
  list(coefficients = b, logLik = -loss(b), information = information(b), scores = scores(b))
}

categories <- function(f, d, kind, o) {
  if (!is.null(o$weights)) d <- d[rep(seq_len(nrow(d)), d$w), ]
  whole <- d; ordinal <- kind == "ordinal"; surveyed <- !is.null(o$survey_weights)
  w <- if (surveyed) d$weight / mean(d$weight) else rep(1, nrow(d))
  used <- complete.cases(d[all.vars(f)]) & w > 0; d <- droplevels(d[used, ]); w <- w[used]
  y <- as.integer(factor(d$y)); J <- max(y) - 1; all <- model.matrix(f, d); X <- estimable(all); k <- ncol(X)
  basis <- function(X) {
    if (ncol(X) == 1) return(list(Z = X))
    means <- colMeans(X)[-1]; centred <- scale(X[, -1, drop = FALSE], scale = FALSE)
    back <- backsolve(qr.R(qr(centred, tol = 0)), diag(ncol(centred))) * sqrt(nrow(X))
    list(Z = cbind(1, centred %*% back), back = rbind(c(1, -means %*% back), cbind(0, back)))
  }
  fit <- function(Z, shift = 0 * y) {
    if (!ordinal) return(nominal(Z, y, w))
    g <- if (ncol(Z) == 1) factor(y) ~ 1 else factor(y) ~ Z[, -1]
    ordinal::clm(update(g, ~ . + offset(shift)), weights = w, control = list(gradTol = 1e-9, relTol = 1e-9))
  }
  lost <- function(m) -2 * m$logLik
  own <- basis(X); Z <- own$Z; unit <- diag(J + 1)

  # A direction separates if no row's own category loses by it, against a neighbouring cut or any other category.
  sides <- lapply(seq_len(J + !ordinal), function(j) if (ordinal)
    (cbind(unit[rep(j, length(y)), 1:J], Z[, -1]) * (2 * (y > j) - 1))[y %in% c(j, j + 1), , drop = FALSE] else
    do.call(cbind, lapply(1 + 1:J, function(l) Z * ((y == l) - (j == l)))))
  empty <- function(term) { v <- d[all.vars(reformulate(term))]; all(sapply(v, is.factor)) && {
    cells <- table(interaction(v, drop = TRUE), y)
    if (ordinal) any(cells[, c(1, J + 1)] == rowSums(cells)) else any(cells == 0) } }
  if (any(sapply(labels(terms(f)), empty)) || isTRUE(separable(do.call(rbind, sides)))) return(list(separated = TRUE))

  # The programme can miss a direction among many nearly parallel rows. It is sought again among the directions that
  # move the rows of one level alone.
  for (name in Filter(function(v) is.factor(d[[v]]), all.vars(f))) for (level in levels(d[[name]])) if (!ordinal) {
    inside <- d[[name]] == level; within <- MASS::Null(t(Z[!inside, , drop = FALSE]))
    if (ncol(within) && isTRUE(separable(do.call(rbind, lapply(sides, function(A) A[inside, , drop = FALSE] %*% kronecker(diag(J), within))))))
      return(list(separated = TRUE))
  }

  m <- fit(Z); b <- coef(m); V <- if (ordinal) vcov(m) else solve(m$information)
  back <- if (ordinal) cbind(matrix(0, k - 1, J), own$back[-1, -1, drop = FALSE]) else kronecker(own$back, diag(J))
  found <- list(n = length(y), estimate = back %*% b)
  if (!is.null(o$cluster)) {
    scores <- if (ordinal) sandwich::estfun(m) else m$scores
    influence <- matrix(0, nrow(whole), length(b)); influence[used, ] <- scores %*% V
    options(survey.lonely.psu = "adjust"); whole$one <- 1
    V <- vcov(if (surveyed) survey::svytotal(influence, survey::svydesign(~unit, strata = ~stratum, weights = ~one, nest = TRUE, data = whole))
      else survey::svytotal(influence[used, ], survey::svydesign(~g, weights = ~one, data = whole[used, ])))
  }
  found$std_error <- sqrt(diag(back %*% V %*% t(back)))
  if (!is.null(o$cluster)) return(found)
  found$deviance <- lost(m); found$aic <- lost(m) + 2 * length(b)
  if (k == ncol(all)) {
    inside <- attr(terms(f), "factors") > 0
    without <- function(terms) lost(fit(basis(all[, !attr(all, "assign") %in% terms, drop = FALSE])$Z))
    found$term_tests <- sapply(seq_len(ncol(inside)), function(j) {
      holders <- which(colSums(inside[inside[, j], , drop = FALSE]) == sum(inside[, j]))
      without(holders) - if (length(holders) == 1) lost(m) else without(setdiff(holders, j))
    })
  }
  if (identical(o$ci, "profile")) {
    last <- tail(found$estimate, 1)[1]; se <- tail(found$std_error, 1); rest <- basis(X[, -k, drop = FALSE])$Z
    x <- lm.fit(rest, X[, k])$residuals
    loss <- function(at) lost(fit(rest, at * x)) - lost(m) - qchisq(0.95, 1)
    found$last_limits <- c(uniroot(loss, last - c(2.5 * se, 0), extendInt = "downX", tol = 1e-9 * se)$root,
                           uniroot(loss, last + c(0, 2.5 * se), extendInt = "upX", tol = 1e-9 * se)$root)
  }
  found
}
