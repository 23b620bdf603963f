"""Estimate linear combinations of a fit's coefficients."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull.adapters.statsmodels import null_space
from bayesnull.adapters.statsmodels.inference import model_name
from bayesnull.errors import BayesNullError

# These absorb the intercept in a baseline hazard, thresholds or strata.
_WITHOUT_LEVEL = ("PHReg", "OrderedModel", "ConditionalLogit", "ConditionalPoisson")
_NEGLIGIBLE = 1e-8
_FAILURES = (
    "the model does not determine it, because a cell that it needs is empty or predictors are "
    "aliased, so weight only the cells that were observed or fit a simpler model",
    "it has no reliable standard error, so check that the model holds the effect and has "
    "residual variance, and centre its covariates or drop redundant ones",
)


def combine_coefficients(
    fit: Any, weights: Floats, cells: pd.DataFrame
) -> tuple[Floats, Floats, Any]:
    """Give the estimate, SE and any failure of each row of weights on the cells' design rows."""
    count = fit.model.exog.shape[1]
    names = list(fit.model.exog_names[:count])
    if np.ndim(fit.params) != 1 or not set(names) <= set(cells.columns):
        raise BayesNullError(
            f"A {model_name(fit)} model has more than one linear predictor, so it has no single "
            "marginal mean. Fit each part on its own, or pass its coefficients to bn.attach."
        )
    design = cells[names].to_numpy(dtype=float)
    rows, gross = weights @ design, np.abs(weights) @ np.abs(design)
    # What is left after equal terms cancel is rounding, and would pass for a tiny effect.
    rows[np.abs(rows) <= 1e-13 * gross] = 0
    covariance = np.asarray(fit.cov_params())[:count, :count]
    variance = ((rows @ covariance) * rows).sum(axis=1)
    rounding = np.finfo(float).eps * ((np.abs(rows) @ np.abs(covariance)) * np.abs(rows)).sum(
        axis=1
    )
    undetermined = ~_is_estimable(fit, rows)
    if model_name(fit) in _WITHOUT_LEVEL:
        undetermined |= np.abs(weights.sum(axis=1)) > _NEGLIGIBLE * np.abs(weights).sum(axis=1)
    unreliable = ~np.isfinite(variance) | (variance <= 1e4 * rounding)
    failure = np.select([undetermined, unreliable], [1, 2], 0)
    estimate = np.where(failure, np.nan, rows @ np.asarray(fit.params)[:count])
    se = np.sqrt(np.where(failure, np.nan, variance))
    return estimate, se, np.array(["", *_FAILURES], dtype=object)[failure]


def _is_estimable(fit: Any, rows: Floats) -> Any:
    """Mark the rows that lie in the span of the design's rows."""
    # The whitened design leaves out observations with a weight of zero.
    design = fit.model.wexog if model_name(fit) == "WLS" else fit.model.exog
    lengths = np.linalg.norm(design, axis=0)
    scaled = rows / np.where(lengths > 0, lengths, 1)
    stray = np.linalg.norm(scaled @ null_space(design).T, axis=1)
    return stray <= _NEGLIGIBLE * np.linalg.norm(scaled, axis=1)
