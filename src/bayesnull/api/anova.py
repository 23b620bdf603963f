"""A Bayes factor for every term of an ANOVA."""

from collections.abc import Hashable, Mapping
from typing import Any, Literal

import pandas as pd

from bayesnull._util.frames import takes_polars
from bayesnull.api.compare_models import check_fit_prior
from bayesnull.api.group_values import GroupedData
from bayesnull.api.pipeline import Settings, attach_to_design
from bayesnull.api.raw_data import refuse_design
from bayesnull.api.table_priors import Priors
from bayesnull.designs.columns import ColumnNames
from bayesnull.designs.long.anova import long_anova_effects
from bayesnull.designs.long.scores import check_equal_var
from bayesnull.designs.long.wide import Outcome
from bayesnull.designs.model.anova import model_anova_effects
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.errors import BayesNullError
from bayesnull.priors import Prior


@takes_polars
def anova(
    source: Any,
    dv: Outcome | Priors | None = None,
    prior: Priors | None = None,
    *,
    between: ColumnNames = None,
    within: ColumnNames = None,
    subject: Hashable | None = None,
    equal_var: bool | Literal["auto"] = "auto",
    by: ColumnNames = None,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
    robustness: bool = True,
    suffix: str = "",
) -> pd.DataFrame:
    """Ask of each main effect and interaction whether any of its differences is real.

    Each term is tested within the full model. A design may have up to 10,000 cells.

    Parameters
    ----------
    source : DataFrame or statsmodels result
        Long data, or a model fitted from a formula. The prior may follow a model directly.
        Its terms get Type III tests with its own covariance, and covariates at their means.
    dv : column name, or several
        The outcome. For wide data, list a column for each condition, and name that factor in
        `within`. For several such factors, give ``{column: (level, level)}``.
    prior : Prior or {term: Prior}, optional
        The size of a term's differences: `JZS`, or a `Normal`, `Cauchy` or `StudentT` centred on
        0. For a directional theory, use `contrast`. Without a prior, the result is a plain
        effects table.
    between, within : column name or list of them
        The factors, for long data.
    subject : column name, optional
        Subject IDs, needed with `within`. Repeated trials in a subject's cell are averaged, and
        a subject who lacks a cell is dropped.
    equal_var : bool or "auto", default "auto"
        True gives Type III tests on the pooled variance, with Greenhouse and Geisser's df. False
        lets each group keep its own (Brunner, Dette & Munk, 1997). "auto" pools only where the
        groups are equal in size and the term's between-subject part has one df at most.
    by : column name or list of them, optional
        Run a separate ANOVA in each group, on the levels that it has. A group that cannot be
        tested gets missing results and a note.
    likelihood, against, threshold, robustness, suffix
        As in `attach`.

    Returns
    -------
    DataFrame
        The columns of `ttest` with `f` and `df1`, and a row per term. `df` is the denominator's.
        `se` is the root mean square SE of the term's simple differences, and `estimate`, which is
        `se` × √f, is their typical size.

    Examples
    --------
    >>> import bayesnull as bn
    >>> import pingouin as pg
    >>> table = bn.anova(
    ...     pg.read_dataset("mixed_anova"), "Scores", bn.JZS(),
    ...     between="Group", within="Time", subject="Subject",
    ... )
    >>> table[["term", "f", "df1", "df", "bf10"]].round(2)
               term     f  df1      df  bf10
    0         Group  5.05  1.0   58.00  2.10
    1          Time  4.03  2.0  115.78  1.17
    2  Group x Time  2.73  2.0  115.78  0.86
    """
    settings = Settings(likelihood, against, threshold)
    check_equal_var(equal_var)
    if isinstance(dv, Prior | Mapping) and _holds_priors(dv):
        if prior is not None:
            raise BayesNullError("The prior is given twice. Give it once, as prior=.")
        dv, prior = None, dv
    design: dict[str, Any] = {"dv": dv, "between": between, "within": within, "subject": subject}
    if isinstance(source, pd.DataFrame):
        effects = long_anova_effects(source, **design, by=by, equal_var=equal_var)
        prior, settings = GroupedData(source, by).bind(effects, prior, settings)
    else:
        effects = model_anova_effects(source)
        refuse_design(design | {"by": by, "equal_var": None if equal_var else equal_var})
        check_fit_prior(effects, prior)
    return attach_to_design(effects, prior, settings, robustness, suffix)


def _holds_priors(value: Priors) -> bool:
    return isinstance(value, Prior) or any(isinstance(each, Prior) for each in value.values())
