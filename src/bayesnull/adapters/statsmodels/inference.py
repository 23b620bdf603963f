"""Whether a fit's tests can be trusted. Every route from a fit to a Bayes factor asks here."""

from typing import Any

import numpy as np

from bayesnull._util.arrays import Mask
from bayesnull.adapters.statsmodels.design import LINEAR, family_name, model_name, unlabelled
from bayesnull.adapters.statsmodels.separation import is_separated
from bayesnull.errors import BayesNullError

_CONTINUOUS = (*LINEAR, "RLM", "QuantReg", "Gaussian", "Gamma", "InverseGaussian")
_UNRECORDED = ("PHReg", "ConditionalLogit", "ConditionalPoisson")
# Residuals this small, relative to the outcome, are the rounding of an exact fit.
_EXACT = 1e-14
_COLLAPSED = 1e-7


def check_unpenalized(fit: Any) -> None:
    """Refuse estimates that were shrunk or selected, whichever way statsmodels did it."""
    model, name = fit.model, model_name(fit)
    # These two `fit_regularized` leave no mark, except that they omit what `fit` records.
    record = {"GEE": "converged", "MixedLM": "reml"}.get(name, "model")
    if (
        type(fit).__name__.startswith(("Regularized", "L1"))
        or getattr(fit, "regularized", False)
        or not hasattr(fit, record)
        or getattr(model, "fe_pen", None) is not None
        or (hasattr(model, "penal") and np.any(model.pen_weight))
    ):
        raise BayesNullError(
            "A penalized or regularized fit has shrunken estimates and no valid standard errors. "
            "Use .fit() instead of .fit_regularized(), on a model without a penalty."
        )


def check_fit(fit: Any) -> None:
    """Refuse a fit of a kind that we read if its SEs mean nothing, or its signs are reversed."""
    name = model_name(fit)
    if np.ndim(fit.params) > 1 and name != "MNLogit":
        raise BayesNullError("This model has several outcomes. Fit one outcome at a time.")
    if fit.model.exog is not None and _is_exact(fit):
        raise BayesNullError(
            "The model fits its rows exactly, so its standard errors mean nothing. Use fewer "
            "predictors or more rows, and check that the outcome varies and is not a predictor."
        )
    # fit_constrained() wraps the real fit in one of no iterations.
    solved = getattr(fit, "results_constrained", fit)
    optimiser = getattr(solved, "mle_retvals", None) or {}
    # Each of GLSAR's iterations is a valid estimator.
    converged = name == "GLSAR" or getattr(solved, "converged", True)
    if not (converged and optimiser.get("converged", True)) or _stopped_short(fit):
        raise BayesNullError(
            "The fit did not converge, so its estimates and standard errors mean nothing. Refit "
            "with a larger maxiter=, another method= or a simpler model, and check for separation."
        )
    if not _has_covariance(fit):
        raise BayesNullError(
            "The fit has no standard errors. Drop redundant predictors, check for separation, "
            "and refit without skip_hessian=, cov_type='none' or remove_data()."
        )
    if fit.model.exog is not None and _counts_weightless_rows(fit):
        raise BayesNullError(
            "statsmodels counts rows with a weight of zero as residual df, which makes every "
            "standard error too small. Drop those rows, and refit."
        )
    _check_outcome_coding(fit.model)
    if is_separated(fit):
        raise BayesNullError(
            "The fit did not converge to finite coefficients: a predictor separates the outcomes "
            "perfectly, as in a group with no events. Merge or drop that level or predictor."
        )


def has_no_residuals(fit: Any, count: int) -> Mask:
    """Mark the coefficients whose HC SE is mere rounding, as in a group with constant outcomes."""
    is_linear = family_name(fit.model) in (*LINEAR, "Gaussian")
    if not (is_linear and _cov_type(fit).startswith("HC")) or fit.model.exog is None:
        return np.zeros(count, dtype=bool)
    usual = fit.scale * np.diagonal(fit.normalized_cov_params)
    return np.asarray(np.diagonal(fit.cov_params()) < _EXACT * usual)


def _cov_type(fit: Any) -> str:
    return str(getattr(fit, "cov_type", "nonrobust"))


def _counts_weightless_rows(fit: Any) -> bool:
    """See whether the residual variance was shared among rows that have no part in it."""
    model, name = fit.model, model_name(fit)
    if name not in ("WLS", "GLM") or _cov_type(fit) != "nonrobust" or fit.scale == 1:
        return False
    return not np.all(model.weights if name == "WLS" else model.var_weights[model.freq_weights > 0])


def _is_exact(fit: Any) -> bool:
    if family_name(fit.model) not in _CONTINUOUS or _cov_type(fit).startswith("fixed"):
        return False
    outcome = fit.model.endog
    if model_name(fit) == "RLM" and fit.scale < _COLLAPSED * outcome.std():
        # It has fitted over half the rows exactly, and given the rest no weight.
        return True
    errors = fit.ssr if model_name(fit) == "OLS" else np.sum((outcome - fit.predict()) ** 2)
    return bool(fit.df_resid <= 0 or errors <= _EXACT**2 * (outcome @ outcome))


def _has_covariance(fit: Any) -> bool:
    covariance = getattr(fit, "cov_params_default", None)
    if covariance is None and getattr(fit, "scale", 1) is not None:
        covariance = fit.normalized_cov_params
    return covariance is not None and bool(np.isfinite(unlabelled(covariance)).any())


def _stopped_short(fit: Any) -> bool:
    """Where convergence is not recorded, see whether a Newton step would move over 0.1 SE."""
    if model_name(fit) not in _UNRECORDED or fit.model.exog is None or not _has_covariance(fit):
        return False
    score = fit.model.score(np.asarray(fit.params))
    return bool(score @ np.asarray(fit.cov_params()) @ score > 0.1**2)


def _check_outcome_coding(model: Any) -> None:
    if family_name(model) != "Binomial" or not isinstance(model.endog_names, list):
        return
    first, second = map(str, model.endog_names[:2])
    # A formula expands a bool or text outcome to y[False], y[True] and models the first.
    are_levels = first.endswith("]") and first.rpartition("[")[0] == second.rpartition("[")[0]
    if are_levels and np.all(getattr(model, "n_trials", 1) == 1):
        raise BayesNullError(
            f"This model predicts {first}, not {second}, which reverses the usual sign of "
            "every coefficient. Recode the outcome as 0 and 1, with 1 for the event, and refit."
        )
