"""Whether a coefficient is on its way to infinity, though the optimiser reported convergence."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bayesnull._util.arrays import Floats
from bayesnull.adapters.statsmodels.design import (
    WITHOUT_LEVEL,
    family_name,
    model_name,
    null_space,
    weighted_rows,
)

_BINARY = ("Binomial", "Logit", "Probit")
_WITH_ZEROS = ("Poisson", "NegativeBinomial", "NegativeBinomialP", "GeneralizedPoisson", "Tweedie")
# A fitted value this close to a boundary outcome is on its way to that boundary.
_PERFECT_FIT = 1e-3
# These four are on the scale of a linear predictor, or of the log likelihood.
_VAST_SE = 20
_SETTLED = 0.05
_FAR = 10
_FLAT = 0.1


def is_separated(fit: Any) -> bool:
    """Judge by the fitted means where they tell, and otherwise by the shape of the likelihood."""
    model, name = fit.model, model_name(fit)
    is_discrete = family_name(model) in _BINARY + _WITH_ZEROS
    if model.exog is None:
        # After remove_data(), the sign that is left is a robust SE far below the model's own.
        if not (is_discrete and fit.cov_type != "nonrobust" and name != "GEE"):
            return False
        own = np.diagonal(fit.normalized_cov_params)
        return bool(np.any(own * fit.scale > _VAST_SE**4 * np.diagonal(fit.cov_params())))
    if is_discrete and name not in ("NominalGEE", "OrdinalGEE"):
        return _fits_boundary_exactly(fit)
    if name in ("MNLogit", *WITHOUT_LEVEL):
        return _runs_away(fit, model.exog - model.exog.mean(axis=0), slice(None))
    if name.startswith("ZeroInflated"):
        count = model.exog.shape[1]
        return _runs_away(fit, model.exog, slice(model.k_inflate, model.k_inflate + count))
    return False


def has_endless_inflation(fit: Any) -> bool:
    """Say whether a zero-inflated model finds that some rows have no extra zeros, or only those."""
    model = fit.model
    if model.k_inflate == 1 and fit.cov_type == "nonrobust":
        # The model's own SE of a lone intercept shows that it is unknown.
        return False
    return model.exog is not None and _runs_away(fit, model.exog_infl, slice(model.k_inflate))


def _fits_boundary_exactly(fit: Any) -> bool:
    """See whether some coefficient is determined only by rows that are predicted perfectly."""
    model, counted = fit.model, weighted_rows(fit.model)
    is_binary = family_name(model) in _BINARY
    outcome, design = np.asarray(model.endog)[counted], model.exog[counted]
    # The `fittedvalues` of discrete models are on the link scale.
    means = fit.fittedvalues if model_name(fit) in ("GLM", "GEE") else fit.predict()
    errors = np.abs(outcome - np.asarray(means)[counted])
    at_boundary = (outcome == 0) | (is_binary & (outcome == 1))
    perfect = at_boundary & (errors < _PERFECT_FIT * outcome.mean())
    if not outcome.any() or perfect.all():
        return True
    if not perfect.any():
        return False
    is_split = is_binary and at_boundary.all() and np.all(errors < 0.5)
    return bool(is_split) or len(null_space(design[~perfect])) > len(null_space(design))


def _runs_away(fit: Any, design: Floats, block: slice) -> bool:
    """Look for a direction in which predictions can move far while the likelihood stays level.

    Far along it they have a vast SE, which correlated predictors alone do not give. Earlier, a
    Newton step still moves them. Both use the likelihood's curvature, which a robust SE hides.
    """
    model, params = fit.model, np.asarray(fit.params).ravel(order="F")
    if model_name(fit) == "PHReg" and model.groups is not None:
        covariance = np.linalg.pinv(-model.hessian(params))
    else:
        covariance = np.asarray(fit.normalized_cov_params)
    step = np.zeros(len(params))
    step[block] = (covariance @ model.score(params))[block]
    moved = 0.0
    for own in _equations(fit, block, design.shape[1]):
        variance = np.sum(design @ covariance[own, own] * design, axis=1)
        if np.any(np.abs(variance) > np.maximum(_VAST_SE, 3 * np.abs(design @ params[own])) ** 2):
            return True
        moved = max(moved, np.abs(design @ step[own]).max())
    if not moved > _SETTLED:
        return False
    with np.errstate(all="ignore"):
        return bool(model.loglike(params + step * _FAR / moved) > model.loglike(params) - _FLAT)


def _equations(fit: Any, block: slice, width: int) -> Iterator[slice]:
    """Give the coefficients of each linear predictor. A multinomial model has one per outcome."""
    first = block.start or 0
    for number in range(np.shape(fit.params)[1] if np.ndim(fit.params) == 2 else 1):
        yield slice(first + number * width, first + (number + 1) * width)
