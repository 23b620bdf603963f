"""What every test on a fit's linear predictor needs to know about the fit."""

from typing import Any

import numpy as np

from bayesnull._util.arrays import Floats, Mask
from bayesnull._util.checks import refuse_other_frames
from bayesnull.adapters.statsmodels import check_fit, check_unpenalized, null_space
from bayesnull.adapters.statsmodels.design import REGRESSIONS, model_name, weighted_rows
from bayesnull.designs.model.formula import given_rows
from bayesnull.errors import BayesNullError

_SCALES = {
    "Logit": "log odds",
    "OrderedModel": "latent",
    "PHReg": "log hazard",
    "Poisson": "log",
    "NegativeBinomial": "log",
    "NegativeBinomialP": "log",
    "GeneralizedPoisson": "log",
    "Probit": "probit",
}
_NEGLIGIBLE = 1e-8


def check_linear(fit: Any, verb: str) -> None:
    """Refuse all but a sound fit with one linear predictor."""
    refuse_other_frames(fit)
    if not hasattr(getattr(fit, "model", None), "data") or not hasattr(fit, "params"):
        data = "" if verb == "compare_models" else "a pandas DataFrame in long form or "
        raise BayesNullError(
            f"{verb} takes {data}a fitted statsmodels formula model, not {type(fit).__name__}. "
            "For a model, pass the result of .fit()."
        )
    check_unpenalized(fit)
    if model_name(fit) not in REGRESSIONS:
        raise BayesNullError(
            f"{model_name(fit)} has more than one linear predictor, or one that {verb} cannot "
            "read. Fit each part on its own, or pass a table of its coefficients to bn.attach."
        )
    if fit.model.exog is None:
        raise BayesNullError("This fit has no formula and data left after remove_data(). Refit it.")
    check_fit(fit)


def coefficient_names(fit: Any) -> list[str]:
    """Name the columns of the design."""
    return list(fit.model.exog_names[: fit.model.exog.shape[1]])


def is_classical(fit: Any) -> bool:
    """Say whether the fit is the least squares of an ordinary ANOVA."""
    return model_name(fit) == "OLS" and fit.cov_type == "nonrobust"


def fit_details(fit: Any) -> frozendict[str, Any]:
    """Give the columns that describe a test on a fit."""
    used, frame = len(fit.model.exog), getattr(fit.model.data, "frame", None)
    missing = getattr(fit.model.data, "missing_row_idx", ())
    dropped = len(missing) if frame is None else len(given_rows(fit)) - used
    return frozendict(n=used, n_dropped=dropped, error_term=_error_term(fit))


def _error_term(fit: Any) -> str:
    if is_classical(fit):
        return "model residual"
    kind = getattr(fit, "cov_type", "nonrobust")
    return f"{model_name(fit)} covariance" + ("" if kind == "nonrobust" else f" ({kind})")


def scale_note(fit: Any) -> str:
    """Name the scale of the linear predictor, unless it is the outcome's."""
    link = getattr(getattr(fit.model, "family", fit.model), "link", None)
    name = model_name(fit) if link is None else type(link).__name__
    scale = _SCALES.get(model_name(fit)) or _SCALES.get(name, "" if link is None else name.lower())
    return "" if scale in ("", "identity") else f"{scale} scale"


def is_estimable(fit: Any, rows: Floats) -> Mask:
    """Mark the rows that lie in the span of the design's rows."""
    design = fit.model.exog[weighted_rows(fit.model)]
    scaled = rows / column_lengths(design)
    stray = np.linalg.norm(scaled @ null_space(design).T, axis=1)
    return stray <= _NEGLIGIBLE * np.linalg.norm(scaled, axis=1)


def column_lengths(design: Floats) -> Floats:
    """Give the divisors that free a design of its columns' units."""
    lengths = np.linalg.norm(design, axis=0)
    return np.where(lengths > 0, lengths, 1)
