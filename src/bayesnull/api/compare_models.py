"""The Bayes factor for a block of predictors."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull.api.pipeline import Settings, attach_to_design
from bayesnull.api.table_priors import Priors
from bayesnull.designs.model.nested import nested_effects
from bayesnull.effects import Effects
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.errors import BayesNullError
from bayesnull.priors import Prior


def compare_models(
    reduced: Any,
    full: Any,
    prior: Prior | None = None,
    *,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
    robustness: bool = True,
    suffix: str = "",
) -> pd.DataFrame:
    """Test the block of predictors that one statsmodels fit adds to another.

    The test is Wald's, with the full fit's covariance. For ordinary least squares, that is the
    usual F for the change in R².

    Parameters
    ----------
    reduced, full : statsmodels results
        Fits of the same kind to the same rows. `full` must be able to make every prediction that
        `reduced` can, however the two name or code their predictors.
    prior : Prior, optional
        The size of the added effects, centred on 0. A block of several slopes takes a
        standardized prior, such as `JZS`. One slope or one factor takes raw units too.
        Without a prior, the result is a plain effects table.
    likelihood, against, threshold, robustness, suffix
        As in `attach`.

    Returns
    -------
    DataFrame
        One row, with the columns of `anova`.

    Examples
    --------
    >>> import bayesnull as bn
    >>> import statsmodels.api as sm
    >>> import statsmodels.formula.api as smf
    >>> states = sm.datasets.statecrime.load_pandas().data.drop("District of Columbia")
    >>> reduced = smf.ols("murder ~ single", states).fit()
    >>> full = smf.ols("murder ~ single + white + urban", states).fit()
    >>> bn.compare_models(reduced, full, bn.JZS())[["term", "f", "df1", "df", "bf10"]].round(2)
                term     f  df1    df  bf10
    0  white + urban  1.41  2.0  46.0  0.34
    """
    settings = Settings(likelihood, against, threshold)
    effects = nested_effects(reduced, full)
    check_fit_prior(effects, prior)
    return attach_to_design(effects, prior, settings, robustness, suffix)


def check_fit_prior(effects: Effects, prior: Priors | None) -> None:
    """Refuse a prior that suits none of a fit's joint tests."""
    if not isinstance(prior, Prior):
        return
    has_n_eff = not np.isnan(effects.n_eff).all()
    if not prior.standardized and np.isnan(effects.se).all():
        fix = (
            "Use a standardized prior, such as bn.JZS()."
            if has_n_eff
            else "Add one term at a time, or pass this F to bn.bayes_factor_f with n_eff=."
        )
        raise BayesNullError(
            f"The coefficients of {effects.term[0]!r} share no unit for a prior in raw units. {fix}"
        )
    if prior.standardized and not has_n_eff:
        raise BayesNullError(
            "A standardized prior needs n_eff, which only OLS with plain or HC errors has. Use a "
            "prior in the coefficients' units, such as bn.Normal(0, 0.5), or pass a row's F to "
            "bn.bayes_factor_f with n_eff=."
        )
