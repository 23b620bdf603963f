"""What kind of model was fitted, and what its design determines."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Mask

LINEAR = ("OLS", "WLS", "GLS", "GLSAR")
# In these, the first parameters are the coefficients of `exog`. The rest are variances,
# dispersions or thresholds.
REGRESSIONS = frozenset(
    "OLS WLS GLS GLSAR QuantReg RLM GLM GEE Logit Probit Poisson NegativeBinomial "  # noqa: SIM905
    "NegativeBinomialP GeneralizedPoisson OrderedModel MixedLM PHReg BetaModel "
    "ConditionalLogit ConditionalPoisson".split()
)
WITHOUT_LEVEL = ("PHReg", "OrderedModel", "ConditionalLogit", "ConditionalPoisson")
"""These absorb the intercept in a baseline hazard, thresholds or strata."""


def model_name(fit: Any) -> str:
    """Name the statsmodels class that was fitted."""
    return _own_class(fit.model)


def _own_class(value: Any) -> str:
    """Look through a user's subclass."""
    kinds = type(value).__mro__
    own = (kind for kind in kinds if kind.__module__.startswith("statsmodels."))
    return next(own, kinds[0]).__name__


def family_name(model: Any) -> str:
    """Name a model's family, or the statsmodels class that stands for one."""
    return _own_class(getattr(model, "family", model))


def weighted_rows(model: Any) -> Mask:
    """Mark the rows that have a weight above zero."""
    counted = np.ones(len(model.endog), dtype=bool)
    # An iterative fit leaves its working weights in `weights`.
    is_own = not hasattr(model, "freq_weights") or hasattr(model, "cov_struct")
    for name in ("weights",) if is_own else ("freq_weights", "var_weights", "n_trials"):
        if np.shape(weights := getattr(model, name, 1)) == counted.shape:
            counted &= np.asarray(weights) > 0
    return counted


def null_space(design: Floats) -> Floats:
    """Give, as rows, the directions in which `design` leaves the coefficients undetermined.

    Columns are scaled to unit length first, so that the answer does not depend on their units.
    """
    lengths = np.linalg.norm(design, axis=0)
    triangle = np.linalg.qr(design / np.where(lengths > 0, lengths, 1), mode="r")
    _, strengths, directions = np.linalg.svd(triangle)
    floor = strengths.max(initial=0) * max(design.shape) * np.finfo(float).eps
    return directions[np.count_nonzero(strengths > floor) :]


def unlabelled(numbers: Any) -> Floats:
    """Give a fit's numbers as an array. `np.asarray` would first search their labels, slowly."""
    return numbers.to_numpy() if isinstance(numbers, pd.Series | pd.DataFrame) else numbers
