"""The coefficients of fitted models."""

from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd
lazy from statsmodels.tsa.statespace.tools import diff

from bayesnull._util.arrays import Codes, Floats, Mask, Values
from bayesnull._util.names import listing
from bayesnull.adapters.advice import refusal
from bayesnull.adapters.statsmodels.comparisons import read_frame
from bayesnull.adapters.statsmodels.degrees import (
    Constant,
    Degrees,
    degrees_of_freedom,
    missing_df_notes,
)
from bayesnull.adapters.statsmodels.design import (
    REGRESSIONS,
    model_name,
    null_space,
    unlabelled,
    weighted_rows,
)
from bayesnull.adapters.statsmodels.inference import check_fit, check_unpenalized, has_no_residuals
from bayesnull.adapters.statsmodels.overlap import coefficient_covariance, overlap
from bayesnull.adapters.statsmodels.separation import has_endless_inflation
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError, warn

_STATE_SPACE = ("ARIMA", "SARIMAX")
_INFLATED = (
    "ZeroInflatedPoisson",
    "ZeroInflatedGeneralizedPoisson",
    "ZeroInflatedNegativeBinomialP",
)
_READ = REGRESSIONS | {"MNLogit", "AutoReg", "ARDL", *_STATE_SPACE, *_INFLATED}
# Estimates whose correlation matrix has an eigenvalue below this are one estimate.
_SINGULAR = 1e-11
_NEGLIGIBLE_LOADING = 1e-8


def read_fit(fit: Any) -> Effects:
    """Give one row per coefficient."""
    _check_readable(fit)
    if model_name(fit) in REGRESSIONS:
        return _read_regression(fit)
    return _read_multinomial(fit) if model_name(fit) == "MNLogit" else _read_parameters(fit)


def _check_readable(fit: Any) -> None:
    if not hasattr(fit, "model") or not hasattr(fit, "params"):
        raise refusal(fit)
    check_unpenalized(fit)
    if (name := model_name(fit)) not in _READ:
        raise BayesNullError(
            f"There is no adapter for {name} models. Pass a DataFrame of the estimates, standard "
            "errors and df that you want, or add one with bayesnull.register_adapter."
        )
    check_fit(fit)


def _read_parameters(fit: Any) -> Effects:
    """Read a model whose coefficients are not just those of one design."""
    model, name = fit.model, model_name(fit)
    term = pd.Index(getattr(model, "param_names", None) or model.exog_names)
    count = len(term) - _variance_count(model, name)
    term, estimate, se = term[:count], unlabelled(fit.params)[:count], unlabelled(fit.bse)[:count]
    untested = _undetermined(fit)[:count]
    _warn_of_aliasing(term[untested])
    if name in _INFLATED and has_endless_inflation(fit):
        untested[: model.k_inflate] = True
        warn(
            "The inflation part did not converge to finite coefficients, so its results are "
            "missing. Simplify exog_infl, or fit a model without inflation."
        )
    estimate, se = np.where(untested, np.nan, estimate), np.where(untested, np.nan, se)
    columns = _columns(fit, term.str.removeprefix("inflate_"))
    return _with_inference(
        Effects(term=term, estimate=estimate, se=se), fit, np.arange(count), columns
    )


def _variance_count(model: Any, name: str) -> int:
    """Count the variances and dispersions, which come last. A regressor may share their names."""
    if name not in _STATE_SPACE:
        return int(name in _INFLATED and name != "ZeroInflatedPoisson")
    return sum(model.model_orders[kind] for kind in model.param_terms if "variance" in kind)


def _undetermined(fit: Any) -> Mask:
    """Mark the parameters that are fixed, or that the others determine, by their covariance."""
    model, name = fit.model, model_name(fit)
    # A clustered covariance can be singular for want of clusters.
    undetermined = _singular(fit.normalized_cov_params if name in _INFLATED else fit.cov_params())
    if name in _STATE_SPACE and model.exog is not None and model.mle_regression:
        # What differencing removes is left with a trace of information from the first rows.
        changes = diff(model.exog, model.k_diff, model.k_seasonal_diff, model.seasonal_periods)
        first = model.param_names.index(model.exog_names[0])
        undetermined[first : first + changes.shape[1]] |= _in_null_space(changes)
    return undetermined


def _singular(covariance: Any) -> Mask:
    covariance = np.asarray(covariance)
    free: Mask = covariance.diagonal() > 0
    spread = np.sqrt(covariance.diagonal()[free])
    strengths, axes = np.linalg.eigh(covariance[np.ix_(free, free)] / np.outer(spread, spread))
    undetermined = ~free
    undetermined[free] = np.linalg.norm(axes[:, strengths < _SINGULAR], axis=1) > 1e-4
    return undetermined


def read_margins(margins: Any) -> Effects:
    """Give marginal effects, which are in the outcome's units."""
    _check_readable(margins.results)
    if margins.margeff_options["at"] == "all":
        raise BayesNullError("get_margeff(at='all') has no standard errors. Use at='overall'.")
    table: pd.DataFrame = margins.summary_frame()
    aliased = _aliased(margins.results, list(margins.results.model.exog_names))
    if aliased.any():
        raise BayesNullError(
            "The model has aliased coefficients, so its marginal effects are arbitrary. "
            "Drop the redundant predictors and refit."
        )
    fit, effects = margins.results, read_frame(table.assign(scale=table.columns[0]))
    degrees = degrees_of_freedom(fit)
    # Where a marginal effect is zero, it varies with its own coefficient alone.
    df = _column_df(fit, degrees, _columns(fit, table.index.get_level_values(-1)))
    return replace(
        effects,
        df=df,
        symbol="b",
        df_rule=degrees.rule,
        notes=missing_df_notes(df, effects.se),
        overlap=overlap(unlabelled(fit.params), margins.margeff_cov),
    )


def refuse_unfitted(source: Any) -> NoReturn:
    """Point from a model or its printed summary to the fit."""
    raise BayesNullError(
        f"Cannot read effects from {type(source).__name__}. Pass the result of .fit() itself."
    )


def _read_regression(fit: Any) -> Effects:
    count = _coefficient_count(fit.model)
    terms = list(fit.model.exog_names[:count])
    aliased = _aliased(fit, terms)
    estimate, se = (unlabelled(numbers)[:count] for numbers in (fit.params, fit.bse))
    # A constraint can fix a coefficient, which leaves nothing to test.
    is_constrained = hasattr(fit, "results_constrained") or getattr(fit.model, "constraint", None)
    untested = aliased | (se == 0) if is_constrained else aliased
    if (unvaried := has_no_residuals(fit, count) & ~untested).any():
        untested = untested | unvaried
        warn(
            f"The rows that determine {listing(np.array(terms)[unvaried])} are fitted exactly, so "
            "a robust SE is zero and the results are missing. Use a model-based SE."
        )
    estimate, se = np.where(untested, np.nan, estimate), np.where(untested, np.nan, se)
    effects = Effects(term=pd.Index(terms), estimate=estimate, se=se, n_eff=_effective_n(fit))
    return _with_inference(effects, fit, np.arange(count), np.arange(count))


def _with_inference(effects: Effects, fit: Any, parameters: Codes, columns: Codes) -> Effects:
    """Add df and overlap, given each row's place among the parameters and in the design."""
    degrees = degrees_of_freedom(fit)
    df = _column_df(fit, degrees, columns)
    covariance = coefficient_covariance(fit, degrees)[parameters[:, None], parameters]
    return replace(
        effects,
        df=df,
        symbol="b",
        df_rule=degrees.rule,
        notes=missing_df_notes(df, effects.se),
        overlap=overlap(unlabelled(fit.params), covariance),
    )


def _columns(fit: Any, terms: pd.Index) -> Codes:
    """Find terms among the columns of the design, with -1 for those that are not there."""
    names = fit.model.exog_names or []
    if model_name(fit).startswith("ZeroInflated"):
        names = names[fit.model.k_inflate :]
    places = {name: place for place, name in enumerate(names)}
    return np.array([places.get(term, -1) for term in terms], dtype=np.intp)


def _column_df(fit: Any, degrees: Degrees, columns: Codes) -> Values:
    """Give the df of the design's coefficients. A term from outside it gets the fewest."""
    if isinstance(degrees, Constant):
        return degrees.df
    df = np.asarray(degrees.each(np.eye(_coefficient_count(fit.model))))
    return np.where(columns < 0, np.fmin.reduce(df), df[columns])


def _coefficient_count(model: Any) -> int:
    if model.exog is not None:
        return int(model.exog.shape[1])
    # remove_data() has dropped the design.
    return int(getattr(model, "k_fe", len(model.exog_names) - getattr(model, "k_extra", 0)))


def _read_multinomial(fit: Any) -> Effects:
    model = fit.model
    outcomes = _outcomes(model)
    aliased = _aliased(fit, model.exog_names)[:, None]
    terms = [f"{level} vs {outcomes[0]}: {x}" for level in outcomes[1:] for x in model.exog_names]
    estimate, se = (np.where(aliased, np.nan, each).T.ravel() for each in (fit.params, fit.bse))
    effects, rows = Effects(term=pd.Index(terms), estimate=estimate, se=se), np.arange(len(terms))
    return _with_inference(effects, fit, rows, rows % len(model.exog_names))


def _outcomes(model: Any) -> list[str]:
    given = model.data.orig_endog
    if np.ndim(given) == 2 and given.shape[1] > 1:
        return [str(name) for name in getattr(given, "columns", range(given.shape[1]))]
    column = given.iloc[:, 0] if isinstance(given, pd.DataFrame) else given
    levels = pd.Categorical(column if isinstance(column, pd.Series) else np.ravel(column))
    return [f"{level:g}" if isinstance(level, float) else str(level) for level in levels.categories]


def _aliased(fit: Any, terms: list[str]) -> Mask:
    """Mark the coefficients that the design does not determine, and warn about them."""
    model, rank = fit.model, getattr(fit.model, "rank", None)
    if rank == len(terms):
        return np.zeros(len(terms), dtype=bool)
    if model.exog is None:
        # remove_data() has dropped the design, whose aliases still show in this covariance.
        covariance = fit.normalized_cov_params
        is_kept = covariance is not None and not hasattr(fit, "results_constrained")
        block = (
            np.asarray(covariance)[: len(terms), : len(terms)] if is_kept else np.eye(len(terms))
        )
        aliased = _singular(block)
    else:
        aliased = _in_null_space(model.exog[weighted_rows(model)] if rank is None else model.wexog)
    if aliased.any():
        _warn_of_aliasing(np.array(terms)[aliased])
    elif rank is not None:
        raise BayesNullError(
            f"statsmodels found rank {rank} for {len(terms)} columns, so the coefficients are "
            "unreliable. Centre and rescale the predictors, or drop redundant ones, and refit."
        )
    return aliased


def _in_null_space(design: Floats) -> Mask:
    return np.asarray((np.abs(null_space(design)) > _NEGLIGIBLE_LOADING).any(axis=0))


def _warn_of_aliasing(terms: Any) -> None:
    if len(terms):
        warn(
            f"The design does not determine {listing(terms)} (aliased coefficients), so their "
            "results are missing. Drop redundant predictors or empty cells."
        )


def _effective_n(fit: Any) -> Values:
    """Give n_eff where the regression is a one-sample or pooled two-sample t-test."""
    design = fit.model.exog
    if model_name(fit) != "OLS" or fit.cov_type != "nonrobust" or design is None:
        return np.nan
    n, columns = design.shape
    if columns > 2:
        return np.nan
    constant = np.ptp(design, axis=0) == 0
    if columns == 1:
        return float(n) if constant[0] else np.nan
    predictor = design[:, np.argmin(constant)]
    n1, n2 = (np.count_nonzero(predictor == end) for end in (predictor.min(), predictor.max()))
    is_two_groups = constant.sum() == 1 and n1 + n2 == n
    return np.where(constant, np.nan, n1 * n2 / n) if is_two_groups else np.nan
