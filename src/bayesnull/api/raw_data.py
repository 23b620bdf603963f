"""t-tests and ANOVA contrasts from raw data or a fit, with Bayes factors attached."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal

import pandas as pd

from bayesnull._util.checks import as_number
from bayesnull._util.frames import takes_polars
from bayesnull.api.group_values import GroupedData
from bayesnull.api.pipeline import Settings, attach_to_design
from bayesnull.api.table_priors import Priors
from bayesnull.designs.columns import ColumnNames
from bayesnull.designs.long.contrast import long_contrast_effects
from bayesnull.designs.long.scores import check_equal_var
from bayesnull.designs.long.ttest import ttest_effects
from bayesnull.designs.long.wide import Outcome
from bayesnull.designs.model.contrast import model_contrast_effects
from bayesnull.designs.weights import Weights
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.errors import BayesNullError
from bayesnull.priors import Prior


@takes_polars
def ttest(
    data: pd.DataFrame,
    dv: Hashable,
    prior: Priors | None = None,
    *,
    between: Hashable | None = None,
    within: Hashable | None = None,
    subject: Hashable | None = None,
    levels: Sequence[object] | None = None,
    null: float | str | pd.Series = 0,
    equal_var: bool | Literal["auto"] = "auto",
    by: ColumnNames = None,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
    robustness: bool = True,
    suffix: str = "",
) -> pd.DataFrame:
    """Run a one-sample, paired or independent t-test on long data.

    Parameters
    ----------
    data : DataFrame
        One observation per row.
    dv : column name, or two
        The outcome. True and False count as 1 and 0. For wide data, ``("post", "pre")`` gives
        the paired test of post − pre.
    between, within : column name, optional
        The factor of an independent or a paired test. With neither, the mean is tested.
    subject : column name, optional
        Subject IDs, needed with `within`. Pairs are matched on them, and a subject's repeated
        trials in a cell are averaged. Without them, each row is a subject.
    levels : (a, b)
        Needed with a factor. The estimate is a − b; other levels are left out.
    null : float, column name or Series, default 0
        The mean or difference that H0 predicts. A column must be constant in each `by` group.
    equal_var : bool or "auto", default "auto"
        Pool the groups' variances, or use Welch's test. "auto" pools when the sizes are equal.
    by : column name or list of them, optional
        Run a separate test in each group. A group that cannot be tested gets a missing result
        and a note.
    prior : Prior, optional
        The model of H1. Without one, the result is a plain effects table. To give each group its
        own value, make a parameter a column of the data or a Series indexed by the `by` labels.
    likelihood, against, threshold, robustness, suffix
        As in `attach`.

    Returns
    -------
    DataFrame
        The `by` columns, the effects table, `n` (subjects used), `n_dropped` (subjects lacking
        data), `error_term` and `note`, then the columns that `attach` adds.

    Examples
    --------
    >>> import bayesnull as bn
    >>> import pingouin as pg
    >>> table = bn.ttest(
    ...     pg.read_dataset("mixed_anova"), "Scores", within="Time", subject="Subject",
    ...     levels=("June", "August"), by="Group", prior=bn.HalfNormal(0.9),
    ... )
    >>> table[["Group", "term", "estimate", "se", "df", "evidence"]].round(2)
            Group           term  estimate    se    df     evidence
    0     Control  June - August      0.08  0.28  29.0  insensitive
    1  Meditation  June - August      0.91  0.21  29.0           H1
    """
    settings = Settings(likelihood, against, threshold)
    effects = ttest_effects(
        data,
        dv,
        between=between,
        within=within,
        subject=subject,
        levels=levels,
        equal_var=equal_var,
        by=by,
    )
    grouped = GroupedData(data, by)
    effects = grouped.with_null(effects, null)
    prior, settings = grouped.bind(effects, prior, settings)
    return attach_to_design(effects, prior, settings, robustness, suffix)


@takes_polars
def contrast(
    source: Any,
    weights: Weights,
    prior: Priors | None = None,
    *,
    dv: Outcome | None = None,
    between: ColumnNames = None,
    within: ColumnNames = None,
    subject: Hashable | None = None,
    by: ColumnNames = None,
    null: float | str | pd.Series = 0,
    equal_var: bool | Literal["auto"] = "auto",
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
    robustness: bool = True,
    suffix: str = "",
) -> pd.DataFrame:
    """Test ANOVA contrasts on long data, or on the marginal means of a fitted formula model.

    A design may have up to 10,000 cells, and contrasts × cells may be up to 20 million.

    Parameters
    ----------
    source : DataFrame or statsmodels result
        Long data, or a model fitted from a formula. A model's covariates are held at their
        means, and its estimates are on the scale of its linear predictor.
    weights : dict
        ``{factor: {level: weight}}``, or ``{name: such a dict}`` for several contrasts. Weights
        are used as given, so they set the units. Several factors multiply, giving an
        interaction, and factors left out are averaged with equal weights. `Pairwise`, `Versus`
        or `Trend` may stand in for ``{level: weight}``, as may "pairwise", "linear",
        "quadratic" and "cubic". Weights of mixed sign must sum to zero, or be wrapped in `AsGiven`.
    dv : column name, or several
        The outcome. For wide data, list a column for each condition, and name that factor in
        `within`. For several such factors, give ``{column: (level, level)}``.
    between, within : column name or list of them
        Every factor of the design, for long data.
    subject : column name, optional
        Subject IDs, needed with `within`. Repeated trials in a subject's cell are averaged.
        A subject who lacks a cell with a weight other than zero is dropped from that contrast.
    by : column name or list of them, optional
        A factor of the design or model gives the simple effect at each of its levels. Any other
        column splits long data into separate analyses.
    null : float, default 0
        The value that H0 predicts. For long data it may vary by group, as in `ttest`.
    equal_var : bool or "auto", default "auto"
        For long data: pool the variance of all between-subject cells, as an ANOVA does, or use
        Welch's error term. "auto" pools just the weighted cells, and only if they are equal in
        size and in absolute weight.
    prior : Prior or {term: Prior}, optional
        The model of H1. Without one, the result is a plain effects table.
    likelihood, against, threshold, robustness, suffix
        As in `attach`.

    Returns
    -------
    DataFrame
        The columns of `ttest`, with a row per contrast. For a model, `n` and `n_dropped` count
        observations.

    Examples
    --------
    >>> import bayesnull as bn
    >>> import pingouin as pg
    >>> table = bn.contrast(
    ...     pg.read_dataset("mixed_anova"),
    ...     {"Time": {"June": 1, "August": -1}, "Group": {"Meditation": 1, "Control": -1}},
    ...     dv="Scores", within="Time", between="Group", subject="Subject",
    ...     prior=bn.HalfNormal(0.9),
    ... )
    >>> table[["term", "estimate", "se", "df", "bf10"]].round(2)
                                           term  estimate    se    df  bf10
    0  (June - August) x (Meditation - Control)      0.83  0.35  58.0  8.22
    """
    settings = Settings(likelihood, against, threshold)
    check_equal_var(equal_var)
    design: dict[str, Any] = {"dv": dv, "between": between, "within": within, "subject": subject}
    if isinstance(source, pd.DataFrame):
        effects = long_contrast_effects(source, weights, **design, by=by, equal_var=equal_var)
        grouped = GroupedData(source, by)
        effects = grouped.with_null(effects, null)
        prior, settings = grouped.bind(effects, prior, settings)
    else:
        effects = model_contrast_effects(source, weights, by=by, null=as_number(null, "null"))
        refuse_design(design | {"equal_var": None if equal_var else equal_var})
    return attach_to_design(effects, prior, settings, robustness, suffix)


def refuse_design(arguments: Mapping[str, object]) -> None:
    """Refuse the arguments for long data that were given beside a fit."""
    given = [f"{name}=" for name, value in arguments.items() if value is not None]
    if given:
        raise BayesNullError(
            f"A fitted model fixes its own design and error term. Leave out {', '.join(given)} "
            "or pass the long data in place of the model."
        )
