"""The Bayes factor for an F that a paper printed."""

from typing import Any, Literal

import numpy as np

from bayesnull._util.arrays import Values
from bayesnull._util.checks import check_choice, check_quantity
from bayesnull.api.pipeline import Settings, weigh
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.errors import BayesNullError
from bayesnull.priors import JZS, Prior
from bayesnull.result.bayes_factor import BayesFactor
from bayesnull.result.layout import lay_out

_DEFAULT_JZS = JZS()
_N_EFF = frozendict(
    between=lambda df1, df2: (df1 + df2 + 1) / (df1 + 1) / 2,
    within=lambda df1, df2: df2 / df1 + 1,
    regression=lambda df1, df2: (df1 + df2 + 1) / 4,
)


def bayes_factor_f(
    f: Any,
    df1: Any,
    df2: Any,
    prior: Prior = _DEFAULT_JZS,
    *,
    n_eff: Any = None,
    se: Any = None,
    design: Literal["between", "within", "regression"] | None = None,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
) -> BayesFactor:
    """Give the Bayes factor for an F, which asks whether any of a term's differences is real.

    Parameters
    ----------
    f, df1, df2 : float, array or Series
        F and its numerator and denominator df. For a χ², give χ² / df1 and a `df2` of inf.
    prior : Prior
        The size of the differences: `JZS`, or a `Normal`, `Cauchy` or `StudentT` centred on 0,
        in raw units or wrapped in `Standardized`.
    n_eff : float, array or Series, optional
        For a standardized prior: the subjects per level of the term, halved if it has a
        between-subject factor. For slopes it is N / 4.
    se : float, array or Series, optional
        For a prior in raw units: the SE of a difference between two levels.
    design : {"between", "within", "regression"}, optional
        Gives `n_eff` from the df, for a one-way test with equal groups and uncorrected df.
    likelihood, against, threshold
        As in `bayes_factor`. With df1 > 1, ``"auto"`` is the multivariate t.

    Returns
    -------
    BayesFactor

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.bayes_factor_f(0.24, 2, 57, design="between").report()
    'F(2, 57) = 0.24, p = .787, B_JZS = 0.16, RR [0.373, inf]: the data support H0.'
    """
    settings = Settings(likelihood, against, threshold)
    inputs = {"f": f, "df1": df1, "df2": df2}
    inputs |= {name: value for name, value in (("se", se), ("n_eff", n_eff)) if value is not None}
    layout, numbers = lay_out(inputs, prior, *settings.rivals)
    observed: dict[str, Values] = {}
    for name, values in zip(inputs, numbers, strict=True):
        role = name.removesuffix("2")
        check_quantity(role, values, layout.labels, name)
        observed[role] = values
    if design is not None:
        check_choice(design, "design", _N_EFF)
        if n_eff is not None:
            raise BayesNullError("Give either design or n_eff: design only serves to find n_eff.")
        observed["n_eff"] = _N_EFF[design](observed["df1"], observed["df"])
        check_quantity("n_eff", observed["n_eff"], layout.labels)
    if prior.standardized and "n_eff" not in observed:
        raise BayesNullError(
            "A standardized prior needs the sample size. For a one-way test, pass "
            "design='between', 'within' or 'regression'. Otherwise pass n_eff=."
        )
    if se is not None:
        observed = {"estimate": observed["se"] * np.sqrt(observed["f"]), "null": 0.0} | observed
    elif not prior.standardized:
        raise BayesNullError(
            "F has no units. For a prior in raw units, pass se=, the SE of a difference between "
            "two levels: sqrt(2 * MSE / n) with n per level."
        )
    return weigh(observed, layout, prior, settings)
