"""Which estimates from one fit are correlated, and so cannot be combined as separate studies."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayesnull._util.arrays import Codes, Floats
from bayesnull.adapters.statsmodels.degrees import Degrees, Satterthwaite
from bayesnull.adapters.statsmodels.design import LINEAR, model_name
from bayesnull.effects import Texts, fingerprint

# A correlation below this is rounding.
_UNCORRELATED = 1e-6


def coefficient_covariance(fit: Any, degrees: Degrees) -> Floats:
    """Give the covariance of a fit's parameters, up to scale."""
    if isinstance(degrees, Satterthwaite):
        # MixedLM's own links even disjoint groups slightly, through the variances that they share.
        return degrees.whitened @ degrees.whitened.T
    if model_name(fit) in LINEAR and fit.cov_type == "nonrobust":
        # `cov_params` builds a DataFrame, which would be a large part of reading the fit.
        return np.asarray(fit.model.normalized_cov_params)
    return np.asarray(fit.cov_params())


def overlap(params: Floats, covariance: Floats, contrasts: Floats | None = None) -> Texts:
    """Label the connected sets of correlated estimates, or of `contrasts` on them.

    `params` name the fit, so that labels from different fits differ.
    """
    if contrasts is None:
        sets = _connected(covariance.diagonal(), lambda row: covariance[row])
    else:
        mixed = contrasts @ covariance
        sets = _connected(np.sum(mixed * contrasts, axis=1), lambda row: contrasts @ mixed[row])
    name = fingerprint(params)
    if not sets.any():
        return name
    return np.array([f"{name}-{each}" if each else name for each in sets.tolist()], dtype=object)


def _connected(variances: Floats, covariances: Callable[[int], Floats]) -> Codes:
    """Name each set by its first row. One row's covariances are held at a time."""
    spread = np.sqrt(np.abs(variances))
    sets, is_free = np.arange(len(spread)), spread > 0
    while is_free.any():
        first = int(is_free.argmax())
        is_free[first], waiting = False, [first]
        while waiting and is_free.any():
            row = waiting.pop()
            linked = is_free & (np.abs(covariances(row)) > _UNCORRELATED * spread[row] * spread)
            sets[linked], is_free[linked] = first, False
            waiting += linked.nonzero()[0].tolist()
    return sets
