"""Choose a fit's degrees of freedom by how well it knows its SEs, whatever test it printed."""

from typing import Any

import numpy as np

from bayesnull._util.arrays import Values
from bayesnull.adapters.statsmodels.degrees.base import Constant, Degrees, Joint
from bayesnull.adapters.statsmodels.degrees.mixed import Satterthwaite
from bayesnull.adapters.statsmodels.degrees.sandwich import BellMcCaffrey
from bayesnull.adapters.statsmodels.degrees.working import cluster_ways, gee_design, working_design
from bayesnull.adapters.statsmodels.design import LINEAR, model_name
from bayesnull.effects import Texts
from bayesnull.errors import warn

__all__ = [
    "Constant",
    "Degrees",
    "Joint",
    "Satterthwaite",
    "degrees_of_freedom",
    "missing_df_notes",
]

_UNSEEN = (
    "it rests on a single cluster or observation, whose error a robust SE cannot measure, so "
    "use a model-based SE, such as that of a mixed model"
)


def degrees_of_freedom(fit: Any) -> Degrees:
    """Give the rule for the df of contrasts on a fit's coefficients, singly or jointly."""
    name = model_name(fit)
    ways = [] if name in ("AutoReg", "ARDL") else cluster_ways(fit)
    if not ways and name not in ("GEE", "MixedLM"):
        if not _has_estimated_scale(fit, name):
            return Constant(np.inf)
        return Constant(float(fit.df_resid), None if fit.use_t else "residual")
    if fit.model.exog is None:
        warn(
            "The df of this fit depend on its data, which remove_data() has dropped, so its "
            "results are missing. Refit it, or pass df=."
        )
        return Constant(np.nan)
    if name == "MixedLM":
        return Satterthwaite(fit)
    if name == "GEE":
        design, clusters = gee_design(fit)
        return BellMcCaffrey(design, [clusters], is_sandwich=fit.cov_type != "naive")
    return BellMcCaffrey(working_design(fit), ways)


def missing_df_notes(df: Values, se: Values) -> Texts | None:
    """Explain the rows that have an SE but no df, if there are any."""
    if np.ndim(df) == 0 or not (unseen := np.isnan(df) & ~np.isnan(se)).any():
        return None
    return np.where(unseen, _UNSEEN, "").astype(object)


def _has_estimated_scale(fit: Any, name: str) -> bool:
    if name in LINEAR:
        return fit.cov_type not in ("fixed scale", "fixed_scale")
    if name == "GLM":
        has_unit_scale = type(fit.family).__name__ in ("Binomial", "Poisson", "NegativeBinomial")
        return bool(fit.scale != fit.model.scaletype and not (has_unit_scale and fit.scale == 1))
    return name in ("QuantReg", "RLM", "AutoReg", "ARDL")
