"""Wald tests of several constraints at once, with the fit's covariance and our df."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull.adapters.statsmodels import degrees_of_freedom
from bayesnull.adapters.statsmodels.design import model_name
from bayesnull.adapters.statsmodels.overlap import coefficient_covariance, overlap
from bayesnull.designs.model.linear import column_lengths, fit_details, is_estimable, scale_note
from bayesnull.effects import Effects, join_notes
from bayesnull.errors import BayesNullError

_NEGLIGIBLE = 1e-9
_ALIASED = "the model does not determine it, so drop the predictors that others make redundant"
_UNRELIABLE = (
    "it has no reliable covariance, so check that the model has residual variance and more "
    "clusters than the term has df, and centre its covariates"
)
_NO_UNIT = "a block with no one unit, so it has no SE and no B for a prior in raw units"


class Hypothesis(NamedTuple):
    """That some contrasts on a fit's coefficients are all zero."""

    term: str
    rows: Floats
    is_in_units: bool
    """Whether the mean variance of the rows is that of the term's simple differences."""
    n_eff: float
    note: str = ""


def has_effect_size(fit: Any) -> bool:
    """Say whether the rows are independent and the residual SD is that of one observation."""
    return model_name(fit) == "OLS" and fit.cov_type.lower().startswith(("nonrobust", "hc"))


def slopes_n_eff(fit: Any) -> float:
    """Give N / 4, which puts a slope on the scale of d between groups two SDs apart."""
    return len(fit.model.exog) / 4 if has_effect_size(fit) else np.nan


def independent_rows(rows: Floats, design: Floats) -> Floats:
    """Give a basis of the rows' span, whatever the units of the design's columns."""
    lengths = column_lengths(design)
    _, strengths, directions = np.linalg.svd(rows / lengths, full_matrices=False)
    basis: Floats = directions[strengths > _NEGLIGIBLE * strengths.max(initial=0)] * lengths
    return basis


def wald_effects(fit: Any, hypotheses: Sequence[Hypothesis]) -> Effects:
    """Give a row for each hypothesis. One that cannot be tested gets a note, unless all fail."""
    degrees, count = degrees_of_freedom(fit), fit.model.exog.shape[1]
    params, covariance = np.asarray(fit.params), np.asarray(fit.cov_params())[:count, :count]
    bases = [independent_rows(each.rows, fit.model.exog) for each in hypotheses]
    ends = np.cumsum([len(basis) for basis in bases])[:-1]
    estimable = np.split(is_estimable(fit, np.concatenate(bases)), ends)
    tests, notes = np.full((len(bases), 4), np.nan), []
    for test, each, basis, is_known in zip(tests, hypotheses, bases, estimable, strict=True):
        if not (len(basis) and is_known.all()):
            notes.append(_ALIASED)
            continue
        f = _wald(basis, params[:count], covariance)
        # Satterthwaite's df depend a little on the rows, and the term's own ignore its coding.
        df, scale = degrees.joint(each.rows if len(each.rows) == len(basis) else basis)
        if np.isnan(f + df):
            notes.append(_UNRELIABLE)
            continue
        variance = np.sum(each.rows @ covariance * each.rows) / len(each.rows)
        test[:] = scale * f, len(basis), df, np.sqrt(variance) if each.is_in_units else np.nan
        notes.append("" if each.is_in_units else _NO_UNIT)
    fs, df1, dfs, se = tests.T
    if np.isnan(fs).all():
        raise BayesNullError(f"{hypotheses[0].term!r} cannot be tested: {notes[0]}.")
    links = _links(bases, coefficient_covariance(fit, degrees)[:count, :count])
    return Effects(
        term=pd.Index([each.term for each in hypotheses]),
        estimate=se * np.sqrt(fs),
        se=se,
        df=dfs,
        n_eff=np.array([each.n_eff for each in hypotheses]),
        f=fs,
        df1=df1,
        notes=join_notes(scale_note(fit), [each.note for each in hypotheses], notes),
        overlap=overlap(params, links),
        df_rule=degrees.rule,
        details=fit_details(fit),
    )


def _wald(basis: Floats, params: Floats, covariance: Floats) -> float:
    """Give χ² per constraint, or NaN if the covariance of the rows is lost in rounding."""
    gross = np.sqrt(np.sum(abs(basis) @ abs(covariance) * abs(basis), axis=1))
    if not np.all(gross > 0):
        return np.nan
    rows = basis / gross[:, None]
    variances, axes = np.linalg.eigh(rows @ covariance @ rows.T)
    if variances[0] <= 1e3 * np.finfo(float).eps * max(variances[-1], 1):
        return np.nan
    return float(np.mean((rows @ params @ axes) ** 2 / variances))


def _links(bases: Sequence[Floats], covariance: Floats) -> Floats:
    """Give the largest correlation between the rows of each pair of hypotheses."""
    rows = np.concatenate(bases)
    products = np.abs(rows @ covariance @ rows.T)
    spread = np.sqrt(products.diagonal())
    spread[spread == 0] = 1
    owners = np.repeat(np.arange(len(bases)), [len(basis) for basis in bases])
    links = np.eye(len(bases))
    np.fmax.at(links, np.ix_(owners, owners), products / np.outer(spread, spread))
    return links
