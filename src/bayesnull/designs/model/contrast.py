"""Contrasts on the estimated marginal means of a fitted formula model."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.names import suggestion
from bayesnull.adapters.statsmodels import degrees_of_freedom
from bayesnull.adapters.statsmodels.degrees import missing_df_notes
from bayesnull.adapters.statsmodels.design import WITHOUT_LEVEL, model_name
from bayesnull.adapters.statsmodels.overlap import coefficient_covariance, overlap
from bayesnull.designs.columns import ColumnNames, as_list
from bayesnull.designs.contrasts import build_contrasts, level_grid, side_by_side
from bayesnull.designs.groups import refuse_failures, repeat_keys
from bayesnull.designs.model.formula import formula_spec
from bayesnull.designs.model.linear import (
    check_linear,
    coefficient_names,
    fit_details,
    is_classical,
    is_estimable,
    scale_note,
)
from bayesnull.designs.model.lone_levels import check_averages
from bayesnull.designs.model.reference_grid import (
    Axis,
    Predictors,
    covariate_axis,
    factor_axis,
    grid_rows,
    held_note,
    read_predictors,
)
from bayesnull.designs.model.steps import check_steps, find_steps
from bayesnull.designs.weights import (
    Request,
    Weights,
    Written,
    match_factor,
    named_levels,
    read_requests,
)
from bayesnull.effects import Effects, Texts, join_notes
from bayesnull.errors import BayesNullError

_RATIOS = frozendict(
    {
        "log odds scale": "log odds ratio",
        "log hazard scale": "log hazard ratio",
        "log scale": "log ratio",
    }
)
_HINT = "Name a column that the right-hand side of the formula uses, as 'dose' for C(dose)."
_NEGLIGIBLE = 1e-8
_FAILURES = (
    "the model does not determine it, because a cell that it needs is empty or predictors are "
    "aliased, so weight only the cells that were observed or fit a simpler model",
    "it has no reliable standard error, so check that the model holds the effect and has "
    "residual variance, and centre its covariates or drop redundant ones",
)


def model_contrast_effects(fit: Any, weights: Weights, *, by: ColumnNames, null: float) -> Effects:
    """Test contrasts on a fit. `by=` factors give simple effects."""
    check_linear(fit, "contrast")
    spec = formula_spec(fit)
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
    parts, steps = [], find_steps(spec, predictors)
    for request in requests:
        varied = _covariate_axes(request, predictors, named)
        axes = list((varied | factors).values())
        labels = [axis.labels for axis in axes]
        contrasts = build_contrasts(request, labels, held)
        compared = [
            name
            for name, rows in contrasts.weights.items()
            if np.all(np.abs(rows.sum(axis=1)) <= _NEGLIGIBLE * np.abs(rows).sum(axis=1))
        ]
        check_steps(steps, compared, varied | simple)
        key = tuple((name, *axis.labels.levels) for name, axis in varied.items())
        if key not in grids:
            grids[key] = grid_rows(fit, spec, predictors, axes)
        rows, estimate, se, failure = _combine_coefficients(
            fit, contrasts.on_cells(labels), grids[key]
        )
        n_eff = np.where(
            contrasts.compares_means(labels), _effective_n(fit, predictors, se), np.nan
        )
        check_averages(fit, contrasts, labels, grids[key])
        notes = join_notes(scale_note(fit), held_note(predictors, axes), contrasts.notes, failure)
        is_ratio = contrasts.compares_means(labels) & bool(compared)
        scale = np.where(is_ratio, _ratio_scale(fit, len(compared)), "").astype(object)
        parts.append((contrasts.terms, rows, estimate, se, n_eff, notes, scale))

    keys = level_grid(held)
    term, rows, estimate, se, n_eff, notes, scale = side_by_side(parts, len(keys))
    degrees, count = degrees_of_freedom(fit), rows.shape[1]
    df, covariance = degrees.each(rows), coefficient_covariance(fit, degrees)[:count, :count]
    if (unseen := missing_df_notes(df, se)) is not None:
        notes = join_notes(notes, unseen)
        estimate, se = (np.where(np.isnan(df), np.nan, each) for each in (estimate, se))
    effects = Effects(
        term=pd.Index(term.tolist()),
        estimate=estimate,
        se=se,
        df=df,
        null=null,
        n_eff=n_eff,
        keys=repeat_keys(keys, len(term)),
        scale=scale if scale.any() else None,
        notes=notes,
        overlap=overlap(np.asarray(fit.params), covariance, rows),
        df_rule=degrees.rule,
        details=fit_details(fit),
    )
    return refuse_failures(effects, grouped=bool(simple))


def _ratio_scale(fit: Any, differences: int) -> str:
    """Name a difference of logs. A difference of such differences is only a ratio of ratios."""
    scale = _RATIOS.get(scale_note(fit), "")
    return "log ratio" if scale and differences > 1 else scale


def _by_factors(by: ColumnNames, columns: Sequence[Hashable]) -> list[Hashable]:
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


def _effective_n(fit: Any, predictors: Predictors, se: Floats) -> Values:
    """Give n_eff where the model is an ANOVA, whose residual SD is the SD within a cell."""
    return fit.scale / se**2 if is_classical(fit) and not predictors.covariates else np.nan


def _combine_coefficients(
    fit: Any, weights: Floats, cells: pd.DataFrame
) -> tuple[Floats, Floats, Floats, Texts]:
    """Give the contrast on the coefficients, estimate, SE and any failure of weights on cells."""
    design = cells[coefficient_names(fit)].to_numpy(dtype=float)
    count = design.shape[1]
    rows, gross = weights @ design, np.abs(weights) @ np.abs(design)
    # What is left after equal terms cancel is rounding, and would pass for a tiny effect.
    rows[np.abs(rows) <= 1e-13 * gross] = 0
    covariance = np.asarray(fit.cov_params())[:count, :count]
    variance = ((rows @ covariance) * rows).sum(axis=1)
    rounding = np.finfo(float).eps * ((abs(rows) @ abs(covariance)) * abs(rows)).sum(axis=1)
    undetermined = ~is_estimable(fit, rows)
    if model_name(fit) in WITHOUT_LEVEL:
        undetermined |= np.abs(weights.sum(axis=1)) > _NEGLIGIBLE * np.abs(weights).sum(axis=1)
    unreliable = ~np.isfinite(variance) | (variance <= 1e4 * rounding)
    failure = np.select([undetermined, unreliable], [1, 2], 0)
    estimate = np.where(failure, np.nan, rows @ np.asarray(fit.params)[:count])
    se = np.sqrt(np.where(failure, np.nan, variance))
    return rows, estimate, se, np.array(["", *_FAILURES], dtype=object)[failure]
