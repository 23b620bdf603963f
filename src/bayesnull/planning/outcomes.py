"""What a study of a given size is likely to find."""

import math
from typing import Any

import numpy as np
import pandas as pd
from pandas.plotting import PlotAccessor

from bayesnull._util.checks import check_limit, checked_threshold
from bayesnull._util.progress import blocks
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.planning import wording
from bayesnull.planning.chances import chances_above
from bayesnull.planning.study import Study, plan, whole_number
from bayesnull.present.markup import Format, markup_for
from bayesnull.priors import Prior
lazy from bayesnull.planning.plots import plot_outcomes


class OutcomeProbabilities(pd.DataFrame):
    """A DataFrame that prints the truth that it assumes, and plots itself against n.

    `round` keeps both. Any other table made from it is a plain DataFrame.
    """

    _metadata = ["_study", "_threshold"]  # noqa: RUF012
    _study: Study
    _threshold: float

    @classmethod
    def _of(cls, table: pd.DataFrame, study: Study, threshold: float) -> OutcomeProbabilities:
        made = cls(table)
        made._study, made._threshold = study, threshold
        return made

    @property
    def plot(self) -> _Plots:
        """``plot(ax=None)`` draws the chances against n. Any other use is pandas' own."""
        return _Plots(self)

    def round(self, *args: Any, **kwargs: Any) -> OutcomeProbabilities:
        """Round as pandas does."""
        return self._of(super().round(*args, **kwargs), self._study, self._threshold)

    def __repr__(self) -> str:
        return self._captioned(repr(pd.DataFrame(self)), "text")

    def _repr_html_(self) -> str:
        return self._captioned(pd.DataFrame(self).to_html(max_rows=60), "html")

    def _captioned(self, table: str, format: Format) -> str:
        markup = markup_for(format)
        caption = markup.paragraphs(list(map(markup.write, wording.assumptions(self._study))))
        return f"{table}\n{caption}"


class _Plots(PlotAccessor):
    def __init__(self, table: OutcomeProbabilities) -> None:
        super().__init__(table)
        self._table = table

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if args or kwargs.keys() - {"ax"}:
            return super().__call__(*args, **kwargs)
        table = self._table
        return plot_outcomes(table, table._study, table._threshold, kwargs.get("ax"))


def outcome_probabilities(
    se: float | None = None,
    n: int | None = None,
    prior: Prior | None = None,
    *,
    at: Any,
    sd: float | None = None,
    effect: float | Prior | None = None,
    groups: int = 1,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
) -> OutcomeProbabilities:
    """Give the chance of each verdict at given sample sizes, if H1 is true and if H0 is.

    Scores are taken to be normal with the given SD. The study's own SE is left to vary.

    Parameters
    ----------
    se, n, prior, sd, effect, groups, likelihood, against, threshold
        As in `sample_size`.
    at : int or list of int
        The total sample sizes: at most 10,000 of them.

    Returns
    -------
    DataFrame
        Indexed by ``truth`` and ``n``, with columns ``H1``, ``insensitive`` and ``H0``.
        It prints the truth that it assumes, and its ``plot()`` draws the chances against n.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.outcome_probabilities(0.8, 82, prior=bn.HalfNormal(1.42), at=200).round(2)
                 H1  insensitive    H0
    truth n
    H1    200  0.82         0.18  0.00
    H0    200  0.03         0.48  0.49
    Under H1 the effect is exactly 1.42; under H0 the effect is exactly 0.
    Scores are normal with SD 7.24, in one sample or pairs.
    """
    study = plan(se, n, sd, prior, effect, groups, likelihood, against)
    level = math.log(threshold := checked_threshold(threshold))
    check_limit(np.size(at), 10_000, "The number of sample sizes", "Space them out.")
    sizes = [whole_number(size, "Each n in at", study.fewest) for size in np.ravel(at)]
    truths, above = list(study.truths.values()), np.empty((2, len(sizes), 2))
    for block in blocks(len(sizes), 1, "Sample sizes"):
        above[:, block.start] = chances_above(study, truths, sizes[block.start], (level, -level))
    h1, not_h0 = above.reshape(-1, 2).T
    index = pd.MultiIndex.from_product([list(study.truths), sizes], names=["truth", "n"])
    columns = {"H1": h1, "insensitive": np.maximum(not_h0 - h1, 0), "H0": 1 - not_h0}
    return OutcomeProbabilities._of(pd.DataFrame(columns, index=index), study, threshold)
