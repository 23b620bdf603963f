"""The weighted design and the clusters on which a fit's sandwich covariance rests."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats, Values
from bayesnull.adapters.statsmodels.design import LINEAR, WITHOUT_LEVEL, model_name


def working_design(fit: Any) -> Floats:
    """Weight the design so that the working model's errors have equal variances."""
    model, name = fit.model, model_name(fit)
    if name in LINEAR:
        return np.asarray(model.wexog, dtype=float)
    design = np.asarray(model.exog, dtype=float)
    if name in WITHOUT_LEVEL:
        design = np.column_stack([design, np.ones(len(design))])
    return design * np.reshape(np.sqrt(_weights(fit)), (-1, 1))


def _weights(fit: Any) -> Values:
    """Give the information in each row about its linear predictor, if one number can say it."""
    model, params = fit.model, np.asarray(fit.params)
    weights: Values = 1.0
    match model_name(fit):
        case "GLM":
            weights = model.hessian_factor(params, scale=1.0, observed=False)
        case "Logit" | "Poisson":
            weights = np.abs(model.hessian_factor(params))
        case "Probit":
            linear = fit.predict(which="linear")
            variance = model.cdf(linear) * model.cdf(-linear)
            weights = model.pdf(linear) ** 2 / np.maximum(variance, np.finfo(float).tiny)
        case "NegativeBinomial":
            mean, dispersion = fit.predict(), params[-1] if model.k_extra else 1
            power = model.loglike_method != "nb1"
            weights = mean / (1 + dispersion * mean**power)
        case "NegativeBinomialP" | "GeneralizedPoisson":
            weights = fit.predict() ** 2 / fit.predict(which="var")
    return weights


def cluster_ways(fit: Any) -> list[Codes | None]:
    """Give each way in which the covariance groups the rows. A model-based one has none."""
    if model_name(fit) == "PHReg":
        return [] if fit.model.groups is None else [_codes(fit.model.groups)]
    kind = getattr(fit, "cov_type", "nonrobust").lower()
    if kind.startswith("hc"):
        return [None]
    if kind.startswith("cluster"):
        groups = np.asarray(fit.cov_kwds["groups"])
        return [_codes(way) for way in groups.reshape(len(groups), -1).T]
    return [_stretches(fit, kind)] if kind.startswith("hac") else []


def _codes(labels: Any) -> Codes:
    return pd.factorize(np.asarray(labels), use_na_sentinel=False)[0]


def _stretches(fit: Any, kind: str) -> Codes:
    """Cut time into clusters whose sandwich is as variable as the kernel's."""
    options, rows = fit.cov_kwds, np.arange(len(working_design(fit)))
    lags = options["maxlags"]
    if lags is None:
        lags = int(4 * (len(rows) / 100) ** (2 / 9))  # statsmodels' own choice
    length = round(2 * np.sum(options["weights_func"](lags) ** 2) - 1)
    if kind == "hac":
        return rows // length
    if kind == "hac-groupsum":
        return np.unique(options["time"], return_inverse=True)[1] // length
    if options["groups"] is None:
        is_first = np.diff(np.asarray(options["time"]), prepend=np.asarray(options["time"])[0]) < 0
    else:
        is_first = np.diff(_codes(options["groups"]), prepend=0) != 0
    elapsed = rows - np.maximum.accumulate(rows * is_first)
    return np.cumsum(elapsed % length == 0)


def gee_design(fit: Any) -> tuple[Floats, Codes]:
    """Give rows whose cross-products are each cluster's information, and their clusters."""
    model, blocks = fit.model, []
    for number, design in enumerate(model.cluster_list(model.exog)):
        mean, linear = model.cached_means[number]
        slopes = model.mean_deriv(design, linear)
        if model.weights is not None:
            slopes = slopes * np.sqrt(model.weights_li[number])[:, None]
        basis, triangle = np.linalg.qr(slopes)
        spread = np.sqrt(model.family.variance(mean))
        (solved,) = model.cov_struct.covariance_matrix_solve(mean, number, spread, (basis,))
        strengths, axes = np.linalg.eigh(basis.T @ solved)
        # An estimated working correlation need not be positive definite.
        blocks.append((axes * np.sqrt(np.abs(strengths))).T @ triangle)
    return np.concatenate(blocks), np.repeat(np.arange(len(blocks)), list(map(len, blocks)))
