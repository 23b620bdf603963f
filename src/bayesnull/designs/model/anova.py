"""Type III tests of a formula fit's terms, on its marginal means and slopes.

A term is tested through the formula's predictions, never through its coefficients, so the coding
of the factors does not matter. A formula's columns depend only on their own term's predictors.
So each term has a small grid of its own, and no grid crosses all the factors.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.linalg import helmert, qr

from bayesnull._util.arrays import Codes, Floats
from bayesnull._util.names import spelling
from bayesnull.adapters.statsmodels.design import weighted_rows
from bayesnull.designs.groups import combine
from bayesnull.designs.model.formula import Product, formula_products, formula_spec
from bayesnull.designs.model.linear import (
    check_linear,
    coefficient_names,
    column_lengths,
    is_classical,
    is_estimable,
)
from bayesnull.designs.model.reference_grid import (
    Axis,
    Predictors,
    factor_axis,
    read_predictors,
    rows_at,
)
from bayesnull.designs.model.steps import check_steps, find_steps
from bayesnull.designs.model.wald import Hypothesis, has_effect_size, slopes_n_eff, wald_effects
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError


@dataclass(frozen=True, eq=False)
class _Term:
    """A term of the formula: factors, times numerical expressions such as `np.log(age)`."""

    name: str
    factors: tuple[Hashable, ...]
    slopes: frozenset[str]
    covariates: tuple[Hashable, ...]
    columns: Codes


type _Grids = dict[tuple[frozenset[str], _Term], Floats]
"""A term's columns in each of its cells, or their changes along some of its slopes. The axes are
the changes, each factor, and the columns."""


def model_anova_effects(fit: Any) -> Effects:
    """Test each term of a formula fit within the whole model."""
    check_linear(fit, "anova")
    return wald_effects(fit, term_hypotheses(fit))


def term_hypotheses(fit: Any) -> list[Hypothesis]:
    """State what it means for each term to be absent."""
    spec = formula_spec(fit)
    predictors = read_predictors(fit, spec)
    axes = _factor_axes(predictors)
    places = {name: place for place, name in enumerate(coefficient_names(fit))}
    products = formula_products(spec, predictors.frame.columns)
    terms = [_read_term(each, predictors, places) for each in products]
    if not terms:
        raise BayesNullError("The model has only an intercept. Test that with bn.attach.")
    terms.sort(key=lambda term: len(term.factors) + len(term.slopes))
    grids = _grids(fit, spec, predictors, axes, terms)
    hypotheses, steps = [], find_steps(spec, predictors)
    for term, margins in _margins(terms):
        check_steps(steps, term.factors + term.covariates, term.covariates)
        rows = np.concatenate([_rows(term, each, axes, grids, len(places)) for each in margins])
        unit = _unit(term, grids) if len(margins) == 1 else None
        if unit is not None:
            # Each factor's orthonormal contrasts are 1 / √2 of a difference.
            rows = np.tensordot(unit, rows.reshape(len(unit), -1, len(places)), 1)
            rows *= np.sqrt(2) ** len(term.factors)
        is_block = bool(term.slopes) or len(margins) > 1
        n_eff = slopes_n_eff(fit) if is_block else _n_eff(fit, term, axes, rows, predictors)
        note = _held_note(term, terms, predictors)
        hypotheses.append(Hypothesis(term.name, rows, unit is not None, n_eff, note))
    if not is_estimable(fit, np.concatenate([each.rows for each in hypotheses])).all():
        _refuse_empty_cell(fit, terms, axes)
    return hypotheses


def _factor_axes(predictors: Predictors) -> dict[Hashable, Axis]:
    axes = {
        name: factor_axis(column, ())
        for name, column in predictors.frame.items()
        if name not in predictors.covariates
    }
    for name, axis in axes.items():
        if len(axis.values) < 2:
            raise BayesNullError(
                f"{name!r} has only one level, so it has nothing to compare. Leave it out of "
                "the formula, and refit."
            )
    return axes


def _read_term(term: Product, predictors: Predictors, places: Mapping[str, int]) -> _Term:
    names, slopes, read = [], [], list[Hashable]()
    for code, columns, _ in term.parts:
        read += columns
        if is_slope := not columns or any(name in predictors.covariates for name in columns):
            slopes.append(code)
        is_column = len(columns) == 1 and (not is_slope or code.startswith("Q("))
        names.append(spelling(columns[0]) if is_column else code)
    read = list(dict.fromkeys(read))
    return _Term(
        " x ".join(names),
        tuple(name for name in read if name not in predictors.covariates),
        frozenset(slopes),
        tuple(name for name in read if name in predictors.covariates),
        np.array([places[name] for name in term.names], dtype=np.intp),
    )


def _margins(terms: Sequence[_Term]) -> Iterator[tuple[_Term, list[tuple[Hashable, ...]]]]:
    """Give each term its own effect, and those below it that the formula leaves out.

    In `a + a:b`, the second term holds the main effect of b as well as the interaction.
    """
    taken: set[tuple[frozenset[str], frozenset[Hashable]]] = {(frozenset(), frozenset())}
    for term in terms:
        sizes = range(len(term.factors) + 1)
        below = [margin for size in sizes for margin in combinations(term.factors, size)]
        if own := [margin for margin in below if (term.slopes, frozenset(margin)) not in taken]:
            taken |= {(term.slopes, frozenset(margin)) for margin in own}
            yield term, own


def _grids(
    fit: Any,
    spec: Any,
    predictors: Predictors,
    axes: Mapping[Hashable, Axis],
    terms: Sequence[_Term],
) -> _Grids:
    """Put every grid through the formula at once."""
    points = {frozenset[str](): pd.DataFrame(index=[0])}
    for term in terms:
        if term.slopes not in points:
            points[term.slopes] = _points(fit, predictors, term)
    frames, shapes = [], {}
    for (slopes, values), term in product(points.items(), terms):
        if slopes <= term.slopes:
            shape = len(values), *(len(axes[name].values) for name in term.factors)
            point, *levels = np.indices(shape).reshape(len(shape), -1)
            at = dict.fromkeys(axes, 0 * point) | dict(zip(term.factors, levels, strict=True))
            cells: dict[Hashable, Any] = dict(predictors.covariates)
            cells |= {name: axes[name].values.array[at[name]] for name in axes}
            cells |= {name: column.to_numpy()[point] for name, column in values.items()}
            frames.append(pd.DataFrame(cells, index=range(len(point))))
            shapes[slopes, term] = shape
    rows = rows_at(fit, spec, predictors, pd.concat(frames, ignore_index=True))
    design = rows[coefficient_names(fit)].to_numpy(dtype=float)
    blocks = np.split(design, np.cumsum([len(frame) for frame in frames])[:-1])
    grids: _Grids = {}
    for ((slopes, term), shape), block in zip(shapes.items(), blocks, strict=True):
        grid = block[:, term.columns].reshape(*shape, -1)
        grids[slopes, term] = grid[1:] - grid[0] if slopes else grid
    return grids


def _points(fit: Any, predictors: Predictors, term: _Term) -> pd.DataFrame:
    """Pick a few of the fitted values of a term's covariates, which span all of its columns."""
    values = predictors.frame[list(term.covariates)].astype(float)
    columns = np.column_stack([np.ones(len(values)), fit.model.exog[:, term.columns]])
    spanning = qr((columns / column_lengths(columns)).T, mode="r", pivoting=True)[1]
    ends = values.to_numpy().argmin(axis=0), values.to_numpy().argmax(axis=0)
    return values.take(np.unique(np.r_[spanning[: columns.shape[1]], *ends]))


def _rows(
    term: _Term,
    margin: Sequence[Hashable],
    axes: Mapping[Hashable, Axis],
    grids: _Grids,
    width: int,
) -> Floats:
    """Give orthonormal contrasts among a margin's cells, averaged over all other factors."""
    counts = [len(axes[name].values) - 1 for name in margin]
    rows = np.zeros((len(grids[term.slopes, term]), *counts, width))
    for (slopes, other), grid in grids.items():
        if slopes == term.slopes and set(margin) <= set(other.factors):
            kept = [1 + other.factors.index(name) for name in margin]
            moved = np.moveaxis(grid, kept, range(1, len(kept) + 1))
            means = moved.mean(axis=tuple(range(len(kept) + 1, grid.ndim - 1)))
            for axis, count in enumerate(counts, start=1):
                means = np.moveaxis(np.tensordot(helmert(count + 1), means, (1, axis)), 0, axis)
            # What is left after equal terms cancel is rounding, and would pass for an effect.
            gross = np.abs(grid).max(axis=tuple(range(grid.ndim - 1)))
            rows[..., other.columns] = np.where(np.abs(means) > 1e-13 * gross, means, 0)
    return rows.reshape(-1, width)


def _unit(term: _Term, grids: _Grids) -> Floats | None:
    """Give the weights that turn changes into a slope per unit, if the term has just one slope."""
    if not term.slopes:
        return np.ones(1)
    for (slopes, other), grid in grids.items():
        if slopes == other.slopes == term.slopes and grid.shape[1:] == (1,) and grid.any():
            return grid[:, 0] / np.sum(grid**2)
    return None


def _n_eff(
    fit: Any, term: _Term, axes: Mapping[Hashable, Axis], rows: Floats, predictors: Predictors
) -> float:
    """Give half the subjects in each of a term's cells, by the harmonic mean of all cells."""
    if not has_effect_size(fit):
        return np.nan
    if len(rows) == len(term.factors) == 1 and is_classical(fit) and not predictors.covariates:
        # This is a `contrast`, and the same as below unless the model leaves out an interaction.
        variance = rows[0] @ np.asarray(fit.normalized_cov_params) @ rows[0]
        return float(1 / variance) if variance > 0 else np.nan
    sizes = np.bincount(combine([axis.labels for axis in axes.values()], len(fit.model.exog)).codes)
    levels = np.prod([len(axes[name].values) for name in term.factors])
    return float(len(sizes) ** 2 / np.sum(1 / sizes) / levels / 2)


def _held_note(term: _Term, terms: Sequence[_Term], predictors: Predictors) -> str:
    """Say where the covariates that a term interacts with are held."""
    above = [t for t in terms if term.slopes <= t.slopes and set(term.factors) <= set(t.factors)]
    held = {name for other in above for name in other.covariates} - set(term.covariates)
    means = [
        f"{spelling(k)} = {mean:.4g}" for k, mean in predictors.covariates.items() if k in held
    ]
    return f"at mean {', '.join(means)}" if means else ""


def _refuse_empty_cell(fit: Any, terms: Sequence[_Term], axes: Mapping[Hashable, Axis]) -> None:
    counted = weighted_rows(fit.model)
    for term in terms:
        factors = [axes[name].labels for name in term.factors]
        is_empty = np.ones([len(factor.levels) for factor in factors], dtype=bool)
        is_empty[tuple(factor.codes[counted] for factor in factors)] = False
        if is_empty.any():
            cell = ", ".join(
                f"{spelling(factor.name)} = {spelling(factor.levels[level])}"
                for factor, level in zip(factors, np.argwhere(is_empty)[0].tolist(), strict=True)
            )
            raise BayesNullError(
                f"The cell {cell} is empty, so {term.name!r} and its marginal means cannot be "
                "estimated. Drop or merge a level, or leave the interaction out, and refit. "
                "bn.compare_models tests as much of an interaction as the data determine."
            )
