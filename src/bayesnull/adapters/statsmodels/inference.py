"""Whether a fit's tests can be trusted."""

from typing import Any

import numpy as np

from bayesnull._util.arrays import Floats, Mask
from bayesnull.errors import BayesNullError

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
# A fitted value this close to a boundary outcome is on its way to that boundary.
_PERFECT_FIT = 1e-3
_VAST_SE = 20


def model_name(fit: Any) -> str:
    """Name the statsmodels class that was fitted, looking through a user's subclass."""
    kinds = type(fit.model).__mro__
    own = (kind for kind in kinds if kind.__module__.startswith("statsmodels."))
    return next(own, kinds[0]).__name__


def check_fit(fit: Any) -> None:
    """Refuse a fit that is penalised, did not converge, is separated, or has reversed signs."""
    if type(fit).__name__.startswith(("Regularized", "L1")) or getattr(fit, "regularized", False):
        raise BayesNullError(
            "A regularized fit has shrunken estimates and no valid standard errors. "
            "Use .fit() instead of .fit_regularized()."
        )
    # fit_constrained() wraps the real fit in one of no iterations.
    solved = getattr(fit, "results_constrained", fit)
    optimiser = getattr(solved, "mle_retvals", None) or {}
    converged = optimiser.get("converged", True) and getattr(solved, "converged", True)
    if not converged or _stopped_short(fit):
        raise BayesNullError(
            "The fit did not converge, so its estimates and standard errors mean nothing. Refit "
            "with a larger maxiter=, another method= or a simpler model, and check for separation."
        )
    _check_outcome_coding(fit.model)
    if _is_separated(fit):
        raise BayesNullError(
            "The fit did not converge to finite coefficients: a predictor separates the outcomes "
            "perfectly, as in a group with no events. Merge or drop that level or predictor."
        )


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


def _stopped_short(fit: Any) -> bool:
    """Where convergence is not recorded, see whether a Newton step would move over 0.1 SE."""
    if model_name(fit) not in ("PHReg", "ConditionalLogit", "ConditionalPoisson"):
        return False
    if fit.model.exog is None:
        return False
    score = fit.model.score(np.asarray(fit.params))
    return bool(score @ np.asarray(fit.cov_params()) @ score > 0.1**2)


def _family(model: Any) -> str:
    return type(getattr(model, "family", model)).__name__


def _check_outcome_coding(model: Any) -> None:
    if _family(model) != "Binomial" or not isinstance(model.endog_names, list):
        return
    first, second = map(str, model.endog_names[:2])
    # A formula expands a bool or text outcome to y[False], y[True] and models the first.
    are_levels = first.endswith("]") and first.rpartition("[")[0] == second.rpartition("[")[0]
    if are_levels and np.all(getattr(model, "n_trials", 1) == 1):
        raise BayesNullError(
            f"This model predicts {first}, not {second}, which reverses the usual sign of "
            "every coefficient. Recode the outcome as 0 and 1, with 1 for the event, and refit."
        )


def _is_separated(fit: Any) -> bool:
    """Optimisers can report convergence while a coefficient runs off to infinity."""
    model = fit.model
    if model_name(fit) in ("MNLogit", "OrderedModel", "PHReg") and model.exog is not None:
        return _has_runaway_predictions(fit)
    is_binary = _family(model) in ("Binomial", "Logit", "Probit")
    is_count = _family(model) in ("Poisson", "NegativeBinomial", "NegativeBinomialP")
    if not (is_binary or is_count) or model.exog is None:
        return False
    outcome = np.asarray(model.endog)
    # The `fittedvalues` of discrete models are on the link scale.
    fitted = np.asarray(fit.fittedvalues if model_name(fit) in ("GLM", "GEE") else fit.predict())
    at_boundary = (outcome == 0) | (is_binary & (outcome == 1))
    perfect = at_boundary & (np.abs(outcome - fitted) < _PERFECT_FIT * outcome.mean())
    if not perfect.any():
        return False
    is_split = is_binary and at_boundary.all() and np.all(np.abs(outcome - fitted) < 0.5)
    if is_split or perfect.all():
        return True
    return len(null_space(model.exog[~perfect])) > len(null_space(model.exog))


def _has_runaway_predictions(fit: Any) -> bool:
    """Look for fitted log odds with a vast SE, which correlated predictors alone do not give."""
    if fit.normalized_cov_params is None:
        return False
    design = fit.model.exog - fit.model.exog.mean(axis=0)
    count, covariance = design.shape[1], np.asarray(fit.cov_params())
    # A multinomial model has a column of coefficients per outcome.
    equations = np.reshape(np.asarray(fit.params).T, (-1, len(fit.params)))[:, :count]
    for number, coefficients in enumerate(equations):
        block = slice(number * count, (number + 1) * count)
        variance = np.sum(design @ covariance[block, block] * design, axis=1)
        if np.any(variance > np.maximum(_VAST_SE, 3 * np.abs(design @ coefficients)) ** 2):
            return True
    return False
