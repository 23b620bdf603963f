"""How many participants a study needs."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from string.templatelib import Template
from typing import NamedTuple

from bayesnull._util.checks import as_number, check_proportion, checked_threshold
from bayesnull._util.progress import blocks
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.planning import wording
from bayesnull.planning.chances import chances_above
from bayesnull.planning.study import Study, plan
from bayesnull.planning.truth import Exact
from bayesnull.present.markup import markup_for
from bayesnull.priors import Prior

LARGEST_N = 10**9
# About the most sizes that two searches try, for the progress bar.
_MOST_TRIED = 128


class _Sizes(NamedTuple):
    h1: float
    h0: float


class SampleSize(_Sizes):
    """The total n for evidence for H1 if H1 is true, and for H0 if H0 is. inf if none is enough.

    It is a pair, and prints the truth that each n assumes.
    """

    _notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *self._notes])


def sample_size(
    se: float | None = None,
    n: int | None = None,
    prior: Prior | None = None,
    *,
    sd: float | None = None,
    effect: float | Prior | None = None,
    probability: float | None = None,
    groups: int = 1,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
) -> SampleSize:
    """Find the n needed for evidence for H1, and the n needed for evidence for H0.

    Parameters
    ----------
    se, n : float and int
        A pilot's SE and its total n. A standardized prior needs neither.
    prior : Prior
        The model of H1.
    sd : float, optional
        In place of a pilot: the SD of the scores, of the paired differences, or within each group.
    effect : float or Prior, optional
        The true effect if H1 holds, in the prior's units. By default the prior's centre, or its
        scale if it is centred on the null. Chances are averaged over a prior, so ``effect=prior``
        takes the effect to be as uncertain as H1 says.
    probability : float, optional
        The chance of success to reach. By default, find where the *expected* result first
        passes the threshold, which succeeds only about half the time. An uncertain effect has no
        one expected result, so its default is 0.5.
    groups : {1, 2}
        One sample or paired scores, or two equal groups.
    likelihood, against, threshold
        As in `bayes_factor`. The true effect if H0 holds is 0, unless `against` lies elsewhere:
        it is then chosen as `effect` is.

    Returns
    -------
    SampleSize
        ``h1`` and ``h0``: total numbers of participants, or inf if a billion are not enough.
        Printed, it states the truth assumed, and the best chance where none is enough.

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.sample_size(sd=7.2355, prior=bn.HalfNormal(1.42), probability=0.8, likelihood="t")
    SampleSize(h1=189, h0=1164)
    H1: if the effect is exactly 1.42, the chance of B > 3 reaches 80% at n = 189.
    H0: if the effect is exactly 0, the chance of B < 1/3 reaches 80% at n = 1,164.
    Scores are normal with SD 7.24, in one sample or pairs.
    """
    study = plan(se, n, sd, prior, effect, groups, likelihood, against)
    threshold = checked_threshold(threshold)
    if probability is not None:
        check_proportion(probability := as_number(probability, "probability"), "probability")
    progress = iter(blocks(_MOST_TRIED, 1, "Sample sizes"))
    h1, for_h1 = _needed(study, "H1", threshold, probability, progress)
    h0, for_h0 = _needed(study, "H0", 1 / threshold, probability, progress)
    sizes = SampleSize(h1, h0)
    sizes._notes = tuple(map(markup_for("text").write, (for_h1, for_h0, wording.noise(study))))
    return sizes


def _needed(
    study: Study, name: str, bound: float, probability: float | None, progress: Iterator[slice]
) -> tuple[float, Template]:
    """Find the n at which B passes `bound` if hypothesis `name` is true, and say what it means."""
    truth, level = study.truths[name], math.log(bound)
    opening, goal = t"{name}: if {wording.assumed(study, name)},", wording.passing(bound)

    @cache
    def chance(n: int) -> float:
        next(progress, None)
        above = float(chances_above(study, [truth], n, [level]).item())
        return above if level > 0 else 1 - above

    if probability is None and isinstance(truth, Exact):
        n, enough = _smallest(
            lambda n: study.log_bf(truth.effect, study.se(n), n).item() / level - 1, study.groups
        )
        if not enough:
            return math.inf, t"{opening} an estimate equal to it gives {goal} at no n."
        return n, (
            t"{opening} an estimate equal to it gives {goal} at n = {n:,}, where "
            t"the chance is {wording.percent(chance(n))}."
        )
    wanted = probability or 0.5
    n, enough = _smallest(lambda n: chance(n) - wanted, study.groups)
    asked = t"the chance of {goal} reaches {100 * wanted:.10g}%"
    if enough:
        return n, t"{opening} {asked} at n = {n:,}."
    where = t"with a billion participants" if 2 * n > LARGEST_N else t"at n = {n:,}"
    return (
        math.inf,
        t"{opening} {asked} at no n. Its best is {wording.percent(chance(n))}, {where}.",
    )


def _smallest(margin: Callable[[int], float], groups: int) -> tuple[int, bool]:
    """Give the first n with a positive margin and True, or else the best n and False."""

    @cache
    def each(size: int) -> float:
        return margin(size * groups)

    sizes = [2]
    while each(sizes[-1]) <= 0 and sizes[-1] * groups < LARGEST_N:
        sizes.append(min(2 * sizes[-1], LARGEST_N // groups))
    best = sizes[-1] if each(sizes[-1]) > 0 else _peak(each, sizes)
    if each(best) <= 0:
        return best * groups, False
    failed = max((size for size in sizes if size < best), default=1)
    return groups * bisect_left(
        range(best), True, failed + 1, key=lambda size: each(size) > 0
    ), True


def _peak(margin: Callable[[int], float], sizes: list[int]) -> int:
    """Look between the sizes tried, since a chance may rise and then fall as n grows."""
    # Rounding makes a plateau count as its far end.
    at = max(reversed(range(len(sizes))), key=lambda at: round(margin(sizes[at]), 7))
    if at == len(sizes) - 1:
        return sizes[at]
    low, best, high = sizes[max(at - 1, 0)], sizes[at], sizes[at + 1]
    while max(best - low, high - best) > max(1, best // 1000):
        tried = sorted({low, (low + best) // 2, best, (best + high) // 2, high})
        best = max(tried, key=margin)
        at = tried.index(best)
        low, high = tried[max(at - 1, 0)], tried[min(at + 1, len(tried) - 1)]
    return best
