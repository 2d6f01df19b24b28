# R's answers for agreement.R's imputed, penalized and selected models.

# Each copy is fitted as any other model is, by Firth's fit if one of them is separated, and mice pools them.
pooled <- function(case, d) {
  case$options$impute <- NULL; name <- paste0(case$id, "-copies")
  if (!file.exists(file.path(folder, paste0(name, ".csv")))) return(answer(case, d))
  copies <- read(name); copies <- split(copies, copies$Imputation_)[-1]
  each <- lapply(copies, answer, case = case); separated <- any(sapply(each, function(own) isTRUE(own$separated)))
  if (separated || !is.null(case$options$method)) {
    case$options$method <- "firth"; each <- lapply(copies, answer, case = case)
    if (any(sapply(each, function(own) is.null(own$slopes)))) return(list(separated = separated, failed = "logistf gives no slopes for a copy"))
    return(list(separated = separated, slopes = rowMeans(rbind(sapply(each, `[[`, "slopes")))))
  }
  if (length(unique(lengths(lapply(each, `[[`, "estimate")))) > 1) return(list(failed = "copies have different columns"))
  across <- function(name) rbind(sapply(each, `[[`, name)); Q <- across("estimate"); U <- across("std_error")^2
  total <- sapply(seq_len(nrow(Q)), function(j) mice::pool.scalar(Q[j, ], U[j, ])$t)
  list(estimate = rowMeans(Q), std_error = sqrt(total), by = paste(c(each[[1]]$by, "mice"), collapse = " and "))
}

# The fitted values are unique, even where a lasso's coefficients are not.
shrunk <- function(f, d, kind, o) {
  X <- cbind(model.matrix(f, d)[, -1, drop = FALSE], 0)
  m <- glmnet::glmnet(X, d$y, if (kind == "linear") "gaussian" else "binomial", alpha = 1 * (o$penalty == "lasso"),
                      lambda = o$strength * c(8, 4, 2, 1), control = list(thresh = 1e-20, maxit = 1e7))
  if (length(m$lambda) < 4) return(list(failed = "glmnet does not converge"))
  rows <- !grepl(".", rownames(d), fixed = TRUE)  # not the copies of a counted row
  list(deviance = tail(deviance(m), 1), eta = quantile(predict(m, X[rows, ])[, 4], 0:4 / 4))
}

selected <- function(f, d, kind) {
  environment(f) <- environment()
  m <- step(if (kind == "linear") lm(f, d) else glm(f, binomial, d, control = exact), trace = 0)
  list(deviance = deviance(m), eta = quantile(predict(m), 0:4 / 4))
}
