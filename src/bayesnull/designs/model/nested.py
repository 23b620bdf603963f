"""The test of what one fit adds to another that is nested in it."""

from typing import Any

import numpy as np

from bayesnull._util.arrays import Floats, Mask
from bayesnull.adapters.statsmodels.degrees.base import orthonormal
from bayesnull.adapters.statsmodels.design import WITHOUT_LEVEL, model_name, weighted_rows
from bayesnull.designs.model.anova import term_hypotheses
from bayesnull.designs.model.linear import check_linear, coefficient_names, column_lengths
from bayesnull.designs.model.wald import Hypothesis, independent_rows, slopes_n_eff, wald_effects
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError

# A column with less than this share outside a span lies in it. Single precision rounds by less.
_INSIDE = 1e-6


def nested_effects(reduced: Any, full: Any) -> Effects:
    """Test, with the full fit's covariance, that its predictions lie in the reduced model."""
    for fit in reduced, full:
        check_linear(fit, "compare_models")
    _check_alike(reduced, full)
    small, large = (orthonormal(_design(fit))[0] for fit in (reduced, full))
    added = _outside(large, small)
    if np.linalg.norm(_outside(small, large)) > _INSIDE:
        is_reversed = np.linalg.norm(added) <= _INSIDE
        raise BayesNullError(
            "The first model is the larger one. Pass them as compare_models(reduced, full)."
            if is_reversed
            else "The models are not nested: the reduced one has a predictor that the full one "
            "cannot reproduce. Add it to the full model, and fit both to the same rows."
        )
    if small.shape == large.shape:
        raise BayesNullError(
            "The two models make the same predictions, so there is nothing to test. The full "
            "model must add a predictor that the others do not determine."
        )
    design = full.model.exog[weighted_rows(full.model)]
    directions = np.linalg.svd(added, full_matrices=False).U[:, : large.shape[1] - small.shape[1]]
    rows = directions.T @ design
    is_added = np.linalg.norm(rows, axis=0) > _INSIDE * _spread(design)
    rows[:, ~is_added] = 0
    return wald_effects(full, [_named(full, rows, is_added)._replace(n_eff=slopes_n_eff(full))])


def _design(fit: Any) -> Floats:
    design = np.asarray(fit.model.exog, dtype=float)[weighted_rows(fit.model)]
    if model_name(fit) in WITHOUT_LEVEL:
        return np.column_stack([design, np.ones(len(design))])
    return design


def _outside(columns: Floats, basis: Floats) -> Floats:
    return columns - basis @ (basis.T @ columns)


def _spread(design: Floats) -> Floats:
    """Measure columns about their means, so that one far from zero does not pass for a constant."""
    centred = np.linalg.norm(design - design.mean(axis=0), axis=0)
    return np.maximum(centred, _INSIDE * column_lengths(design))


def _named(full: Any, rows: Floats, is_added: Mask) -> Hypothesis:
    """Give the block its name and, if it is one term or one coefficient, its units."""
    try:
        terms = term_hypotheses(full)
    except BayesNullError:
        # The test needs no formula and no marginal means. Only its name and units do.
        terms = []
    design, inside = full.model.exog, []
    for term in terms:
        own = independent_rows(term.rows, design)
        both = np.concatenate([independent_rows(rows, design), own])
        if len(own) and len(independent_rows(both, design)) == len(rows):
            inside.append((term, len(own)))
    if sum(df for _, df in inside) == len(rows):
        if len(inside) == 1:
            return inside[0][0]
        return Hypothesis(" + ".join(term.term for term, _ in inside), rows, False, np.nan)
    name = " + ".join(np.array(coefficient_names(full))[is_added])
    is_single = is_added.sum() == 1
    return Hypothesis(name, 1.0 * is_added[None] if is_single else rows, is_single, np.nan)


def _check_alike(reduced: Any, full: Any) -> None:
    first, second = _make_up(reduced), _make_up(full)
    sizes = len(reduced.model.endog), len(full.model.endog)
    if sizes[0] != sizes[1]:
        raise BayesNullError(
            f"The models were fitted to different rows: {sizes[0]} and {sizes[1]} of them. Drop "
            "the rows that lack any variable of the full model, and refit both."
        )
    if any(hasattr(fit, "results_constrained") for fit in (reduced, full)):
        raise BayesNullError(
            "A constrained fit has a smaller model than its design shows. Write the constraint "
            "into the formula, as I(a + b) does for equal slopes, and refit."
        )
    if different := [part for part in first if not _is_same(first[part], second[part])]:
        raise BayesNullError(
            f"The models differ in their {different[0]}. Fit the same kind of "
            "model to the same rows in the same order, and change only the fixed predictors."
        )


def _make_up(fit: Any) -> dict[str, list[Any]]:
    """List all that makes a model, other than its predictors."""
    model, name = fit.model, model_name(fit)

    def read(owner: Any, *names: str) -> list[Any]:
        return [getattr(owner, each, None) for each in names]

    family = getattr(model, "family", model)
    link, norm, dependence, distribution = (
        getattr(family, "link", None),
        *read(model, "M", "cov_struct", "distr"),
    )
    own_weights = ("weights",) if name in ("WLS", "GEE") else ("freq_weights", "var_weights")
    return {
        "family or link": [
            name,
            *(type(each).__name__ for each in (family, link, norm, distribution)),
            *read(family, "var_power", "alpha", "loglike_method", "parameterization"),
            *read(link, "power"),
            *read(fit, "q"),
        ],
        "outcome or rows": read(model, "endog", "status", "entry", "n_trials"),
        "weights": read(model, *own_weights, "sigma" if name == "GLS" else "exog_precision"),
        "offset or exposure": read(model, "offset", "exposure"),
        "groups or random effects": [
            *read(model, "groups", "strata", "exog_re"),
            *read(getattr(model, "exog_vc", None), "names", "colnames"),
            *read(getattr(fit, "freepat", None), "cov_re", "vcomp"),
            type(dependence).__name__,
        ],
    }


def _is_same(first: Any, second: Any) -> bool:
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_is_same, first, second, strict=True))
    return np.array_equal(first, second)
