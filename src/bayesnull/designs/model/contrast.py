"""Contrasts on the estimated marginal means of a fitted formula model."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.names import suggestion
from bayesnull.adapters.statsmodels import check_fit, inference_df
from bayesnull.adapters.statsmodels.inference import model_name
from bayesnull.designs.columns import Names, as_list
from bayesnull.designs.contrasts import build_contrasts, level_grid, side_by_side
from bayesnull.designs.model.formula import formula_spec
from bayesnull.designs.model.linear import combine_coefficients
from bayesnull.designs.model.reference_grid import (
    Axis,
    Predictors,
    covariate_axis,
    factor_axis,
    grid_rows,
    held_note,
    read_predictors,
)
from bayesnull.designs.tables import join_notes, refuse_failures, with_keys
from bayesnull.designs.weights import (
    Request,
    Weights,
    Written,
    match_factor,
    named_levels,
    read_requests,
)
from bayesnull.effects import effects_table
from bayesnull.errors import BayesNullError

_HINT = "Name a column that the right-hand side of the formula uses, as 'dose' for C(dose)."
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


def model_contrast_table(fit: Any, weights: Weights, *, by: Names, null: float) -> pd.DataFrame:
    """Give the effects table of contrasts on a fit. `by=` factors give simple effects."""
    spec = formula_spec(fit)
    check_fit(fit)
    predictors = read_predictors(fit, spec)
    requests = read_requests(weights, list(predictors.frame), _HINT)
    named = named_levels(requests)
    simple = {
        name: factor_axis(predictors.frame[name], ())
        for name in _by_factors(by, list(predictors.frame))
    }
    factors = simple | {
        name: factor_axis(column, named.get(name))
        for name, column in predictors.frame.items()
        if name not in predictors.covariates and name not in simple
    }
    held = [axis.labels for axis in simple.values()]
    grids: dict[object, pd.DataFrame] = {}
    parts = []
    for request in requests:
        varied = _covariate_axes(request, predictors, named)
        axes = list((varied | factors).values())
        labels = [axis.labels for axis in axes]
        contrasts = build_contrasts(request, labels, held)
        key = tuple((name, *axis.labels.levels) for name, axis in varied.items())
        if key not in grids:
            grids[key] = grid_rows(fit, spec, predictors, axes)
        estimate, se, failure = combine_coefficients(fit, contrasts.on_cells(labels), grids[key])
        n_eff = np.where(
            contrasts.compares_means(labels), _effective_n(fit, predictors, se), np.nan
        )
        notes = join_notes(_scale_note(fit), held_note(predictors, axes), contrasts.notes, failure)
        parts.append((contrasts.terms, estimate, se, n_eff, notes))

    keys = level_grid(held)
    term, estimate, se, n_eff, notes = side_by_side(parts, len(keys))
    used = len(predictors.frame)
    table = effects_table(
        term,
        estimate,
        se,
        inference_df(fit),
        null,
        n_eff,
        n=used,
        n_dropped=len(pd.DataFrame(fit.model.data.frame)) - used,
        error_term=_error_term(fit),
        note=notes,
    )
    refuse_failures(table, grouped=bool(simple))
    return with_keys(table, keys)


def _by_factors(by: Names, columns: Sequence[Hashable]) -> list[Hashable]:
    found = [match_factor(name, columns) for name in as_list(by)]
    if None in found:
        unknown = as_list(by)[found.index(None)]
        raise BayesNullError(
            f"by={unknown!r} is not a predictor of the model. {suggestion(unknown, columns)}"
        )
    return found


def _covariate_axes(
    request: Request, predictors: Predictors, named: Mapping[Hashable, Sequence[object]]
) -> dict[Hashable, Axis]:
    """Vary the covariates that a request weights: at the values it names, or else all seen."""
    axes = {}
    for name, rule in request.rules.items():
        if name in predictors.covariates:
            is_listed = isinstance(rule, Written) or getattr(rule, "levels", None) is not None
            column = predictors.frame[name]
            axes[name] = covariate_axis(name, named[name]) if is_listed else factor_axis(column, ())
    return axes


def _is_classical(fit: Any) -> bool:
    return model_name(fit) == "OLS" and fit.cov_type == "nonrobust"


def _effective_n(fit: Any, predictors: Predictors, se: Floats) -> Floats:
    """Give n_eff where the model is an ANOVA, whose residual SD is the SD within a cell."""
    return fit.scale / se**2 if _is_classical(fit) and not predictors.covariates else np.nan


def _error_term(fit: Any) -> str:
    if _is_classical(fit):
        return "model residual"
    kind = getattr(fit, "cov_type", "nonrobust")
    return f"{model_name(fit)} covariance" + ("" if kind == "nonrobust" else f" ({kind})")


def _scale_note(fit: Any) -> str:
    link = getattr(getattr(fit.model, "family", fit.model), "link", None)
    name = model_name(fit) if link is None else type(link).__name__
    scale = _SCALES.get(model_name(fit)) or _SCALES.get(name, "" if link is None else name.lower())
    return "" if scale in ("", "identity") else f"{scale} scale"
