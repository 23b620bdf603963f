"""Rank tests from raw data, with Bayes factors attached."""

from collections.abc import Hashable, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from bayesnull._util.frames import takes_polars
from bayesnull.api.group_values import GroupedData
from bayesnull.api.pipeline import Settings, attach_to_design
from bayesnull.api.table_priors import Priors
from bayesnull.designs.columns import ColumnNames, as_list
from bayesnull.designs.groups import refuse_failures
from bayesnull.designs.long.ranks import rank_effects
from bayesnull.designs.long.scores import check_equal_var
from bayesnull.designs.long.ttest import read_t_design
from bayesnull.effects import Effects
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.priors import Prior


@takes_polars
def rank_test(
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
    """Run a Mann–Whitney test, with `between`, or else a signed-rank test.

    The estimate is the rank-biserial correlation, from −1 to 1. Its SE is that under H0, corrected
    for ties. Zero differences are dropped.

    Parameters
    ----------
    data, dv, between, within, subject, levels, by
        As in `ttest`.
    prior : Prior, optional
        The model of H1, on the rank-biserial correlation. A standardized prior is on Cohen's d,
        with 3/π of the t-test's `n_eff`. Without one, the result is a plain effects table.
    null : float, column name or Series, default 0
        The centre or shift that H0 predicts, in the units of `dv`. It is taken off before ranking.
    equal_var : bool or "auto", default "auto"
        H0 is that two groups have the same distribution, and "auto" adds a note if their spreads
        seem to differ. With False, H0 is only that neither tends to score higher.
    likelihood, against, threshold, robustness, suffix
        As in `attach`.

    Returns
    -------
    DataFrame
        The `by` columns, the effects table, `n`, `n_dropped` (subjects lacking data, or with a
        zero difference), `test`, `scale` and `note`, then the columns that `attach` adds.

    Examples
    --------
    >>> import bayesnull as bn
    >>> import pandas as pd
    >>> data = pd.DataFrame({"gain": [3, -1, 4, 0, 5, 9, -2, 6]})
    >>> bn.rank_test(data, "gain", bn.HalfNormal(0.5))[["estimate", "se", "n"]].round(2)
       estimate    se  n
    0      0.79  0.42  7
    """
    settings = Settings(likelihood, against, threshold)
    check_equal_var(equal_var)
    design = read_t_design(data, dv, between, within, subject, levels, by)
    grouped, groups = GroupedData(data, by), design.groups
    terms = pd.Index([design.term] * len(groups))
    untested = Effects(term=terms, estimate=np.nan, se=np.nan, keys=groups.keys)
    effects = rank_effects(design, grouped.with_null(untested, null).per_row("null"), equal_var)
    effects = refuse_failures(effects, grouped=bool(as_list(by)))
    prior, settings = grouped.bind(effects, prior, settings)
    return attach_to_design(effects, prior, settings, robustness, suffix)
