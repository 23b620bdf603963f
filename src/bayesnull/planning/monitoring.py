"""The running Bayes factor, as participants arrive."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.checks import as_number
from bayesnull._util.frames import takes_polars
from bayesnull._util.verdicts import VERDICTS, verdict_codes
from bayesnull.api.pipeline import Settings, attach_to_design
from bayesnull.api.sources import with_prior_last
from bayesnull.designs.groups import ratio
from bayesnull.designs.long.scores import (
    EqualVariance,
    check_equal_var,
    compare_cells,
    subject_scores,
)
from bayesnull.designs.long.ttest import TDesign, read_t_design
from bayesnull.effects import Effects
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.errors import BayesNullError
from bayesnull.planning.study import fixed_priors, stopping_thresholds, whole_number
from bayesnull.present import rounding
from bayesnull.priors import Prior
lazy from bayesnull.planning.plots import plot_running


class Crossing(NamedTuple):
    """Where B first passed a threshold."""

    n: int
    evidence: str
    bf10: float


@dataclass(frozen=True, repr=False, eq=False)
class RunningBayesFactor:
    """B at each test of a running study. Make one with `sequential`.

    Attributes
    ----------
    table : DataFrame
        One row per test: the estimate so far, ``n``, and the columns that `attach` adds. As in any
        result table, ``evidence`` is judged by `threshold` and its reciprocal.
    threshold, h0_threshold : float
        The study stops for H1 when B is above the first, and for H0 when it is below the second.

    Examples
    --------
    >>> import bayesnull as bn
    >>> running = bn.sequential([4, 7, 3, 6, 5, 8], bn.HalfNormal(5), min_n=4)
    >>> running.table["n"].tolist(), running.first_crossing.n
    ([4, 5, 6], 5)
    """

    table: pd.DataFrame
    threshold: float
    h0_threshold: float

    @property
    def first_crossing(self) -> Crossing | None:
        """The ``n``, ``evidence`` and ``bf10`` where B first passed a threshold, or None."""
        if (at := self._crossed_at) is None:
            return None
        n, log_bf, bf10 = self.table.iloc[at][["n", "log_bf10", "bf10"]]
        return Crossing(int(n), self._verdict(log_bf), float(bf10))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw B against n, with the thresholds and the first crossing.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. A new figure by default.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> import bayesnull as bn
        >>> ax = bn.sequential([4, 7, 3, 6, 5, 8], bn.HalfNormal(5), min_n=4).plot()
        """
        n, log_bf = self.table["n"].to_numpy(), self.table["log_bf10"].to_numpy()
        return plot_running(n, log_bf, self.threshold, self.h0_threshold, self._crossed_at, ax)

    def __repr__(self) -> str:
        def described(at: int) -> str:
            n, log_bf = self.table.iloc[at][["n", "log_bf10"]]
            b = rounding.bayes_factor(
                log_bf, self.threshold if log_bf > 0 else 1 / self.h0_threshold
            )
            return f"n = {n:,}, B = {b} ({self._verdict(log_bf)})"

        levels = f"{self.threshold:g} or 1/{1 / self.h0_threshold:g}"
        first = "none" if (at := self._crossed_at) is None else described(at)
        return f"First past {levels}: {first}\nLatest: {described(-1)}"

    def _verdict(self, log_bf: float) -> str:
        return VERDICTS[int(verdict_codes(log_bf, self.threshold, self.h0_threshold))]

    @property
    def _crossed_at(self) -> int | None:
        codes = verdict_codes(self.table["log_bf10"].to_numpy(), self.threshold, self.h0_threshold)
        crossed = np.flatnonzero(np.isin(codes, [VERDICTS.index("H0"), VERDICTS.index("H1")]))
        return int(crossed[0]) if len(crossed) else None


@takes_polars
def sequential(
    data: Any,
    dv: Hashable | None = None,
    prior: Prior | None = None,
    *,
    between: Hashable | None = None,
    within: Hashable | None = None,
    subject: Hashable | None = None,
    levels: Sequence[object] | None = None,
    null: float = 0,
    equal_var: bool | Literal["auto"] = "auto",
    min_n: int = 10,
    max_n: int | None = None,
    step: int = 1,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
    h0_threshold: float | None = None,
) -> RunningBayesFactor:
    """Repeat a t-test's Bayes factor as participants arrive.

    Participants arrive in the order of their first rows, so sort the data by time. Those who
    lack data are skipped. Each row equals `ttest` on the participants so far.

    Parameters
    ----------
    data : DataFrame, array or Series
        Long data, or one score per participant.
    dv, between, within, subject, levels, null, equal_var
        For long data, as in `ttest`.
    prior : Prior
        The model of H1.
    min_n : int
        The total n at the first test. Tests also wait until there is a standard error.
    max_n, step, h0_threshold
        The rest of a stopping rule, as in `simulate_stopping`. Only its planned tests are made.
    likelihood, against, threshold
        As in `bayes_factor`.

    Returns
    -------
    RunningBayesFactor

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.sequential([4, 7, 3, 6, 5, 8], bn.HalfNormal(5), min_n=4)
    First past 3 or 1/3: n = 5, B = 53.66 (H1)
    Latest: n = 6, B = 179.02 (H1)
    """
    prior, data, dv = with_prior_last(prior, data, dv)
    fixed_priors(prior, against)
    check_equal_var(equal_var)
    min_n, null = whole_number(min_n, "min_n", 1), as_number(null, "null")
    step = whole_number(step, "step", 1)
    max_n = None if max_n is None else whole_number(max_n, "max_n", min_n)
    thresholds = stopping_thresholds(threshold, h0_threshold)
    if dv is None:
        if not pd.api.types.is_list_like(data) or np.ndim(np.asarray(data, dtype=object)) != 1:
            raise BayesNullError("Give one score per participant, or a DataFrame and its dv=.")
        data, dv = pd.Series(data).to_frame("score"), "score"
    design = read_t_design(data, dv, between, within, subject, levels, None)
    effects = _running_tests(design, null, equal_var, min_n, max_n, step)
    table = attach_to_design(effects, prior, Settings(likelihood, against, threshold), False, "")
    return RunningBayesFactor(table, *thresholds)


def _running_tests(
    design: TDesign, null: float, equal_var: EqualVariance, min_n: int, max_n: int | None, step: int
) -> Effects:
    """Make the planned tests, in one pass, from the first n that has a standard error."""
    within, between = design.weights
    scores, rounding = (values.ravel() for values in subject_scores(design.means.means, within))
    used = ~np.isnan(scores) & (design.means.cell >= 0)
    if not used.any():
        raise BayesNullError(f"No subject has all the data that {design.term!r} needs.")
    member = design.means.cell[used, None] == np.arange(between.shape[1])
    moments = _running_moments(scores[used, None], member)
    floor = np.cumsum(member * np.square(rounding[used, None]), axis=0)
    tests = compare_cells([*moments, floor], between, equal_var)
    n, se = tests["n"], tests["se"]
    if np.isnan(se[-1]):
        raise BayesNullError(f"{design.term!r} cannot be estimated: {tests['note'][-1]}.")
    if n[-1] < min_n:
        raise BayesNullError(f"min_n is {min_n}, but only {n[-1]} have data. Lower it, or wait.")
    last = max_n or np.inf
    rows = (n >= min_n) & (n <= last) & (((n - min_n) % step == 0) | (n == last))
    rows[: np.argmin(np.isnan(se))] = False
    if not rows.any():
        raise BayesNullError(
            f"{design.term!r} had no standard error at any planned test so far. Wait for more "
            "data, or change min_n, max_n or step."
        )
    return Effects(
        # One category spares a text for each of perhaps a million rows.
        term=pd.CategoricalIndex([design.term]).repeat(len(n[rows])),
        null=null,
        details=frozendict(n=n[rows]),
        **{role: tests[role][rows] for role in ("estimate", "se", "df", "n_eff")},
    )


def _running_moments(scores: Floats, member: Mask) -> tuple[Codes, Floats, Floats]:
    """Give each group's n, mean and sum of squares so far, by Welford's update."""
    n = np.cumsum(member, axis=0)
    # Measuring from each group's first score keeps the digits of data that lie far from zero.
    origin = scores[member.argmax(axis=0), 0]
    offsets = np.where(member, scores - origin, 0)
    mean = ratio(np.cumsum(offsets, axis=0), n)
    added = np.where(member & (n > 1), np.square(offsets - mean) * ratio(n, n - 1), 0)
    return n, origin + mean, np.cumsum(added, axis=0)
