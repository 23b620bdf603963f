"""Simulate a rule of the form "test as you go, and stop at a threshold"."""

from dataclasses import dataclass
from string.templatelib import Template
from typing import NamedTuple

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.checks import check_limit
from bayesnull._util.progress import blocks
from bayesnull._util.verdicts import VERDICTS, verdict_codes
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.planning import wording
from bayesnull.planning.boundaries import Crossings
from bayesnull.planning.chances import crossings_by_n
from bayesnull.planning.study import Rule, Study, plan, stopping_thresholds, whole_number
from bayesnull.present.markup import Format, markup_for
from bayesnull.priors import Prior
from bayesnull.result.evidence import verdicts
lazy from bayesnull.planning.plots import plot_stopping

MOST_STUDIES = 1_000_000
MOST_PARTICIPANTS = 100_000
# For the plot: the studies of each truth whose paths are kept, and the most looks on a path.
_PATHS, _MOST_POINTS = 30, 1000
_LOOKS_SOLVED_TOGETHER = 64
_HEADINGS = (
    *("Truth", "For H1", "Insensitive", "For H0", "Misleading"),
    *("Mean *n*", "Median *n*", "90% end by"),
)


class _Results(NamedTuple):
    """What some studies had found, each at some n."""

    study: Codes
    n: Codes
    estimate: Floats
    se: Floats


@dataclass(frozen=True, repr=False, eq=False)
class StoppingSimulation:
    """Simulated studies that follow one stopping rule, under H1 and under H0.

    Attributes
    ----------
    studies : DataFrame
        One row per study: its ``truth``, final ``n``, ``log_bf10`` and ``evidence``.

    Examples
    --------
    >>> import bayesnull as bn
    >>> run = bn.simulate_stopping(0.8, 82, prior=bn.HalfNormal(1.42), max_n=50, studies=100)
    >>> run.studies.columns.tolist()
    ['truth', 'n', 'log_bf10', 'evidence']
    """

    studies: pd.DataFrame
    _study: Study
    _rule: Rule
    _paths: _Results

    @property
    def summary(self) -> pd.DataFrame:
        """For each truth, the rate of each verdict and of misleading ones, and the spread of n."""
        studies = self.studies
        rates = pd.get_dummies(studies["evidence"])[["H1", "insensitive", "H0"]]
        wrong = np.where(studies["truth"] == "H1", rates["H0"], rates["H1"])
        summary = rates.assign(misleading=wrong).groupby(studies["truth"], sort=False).mean()
        n = studies.groupby("truth", sort=False)["n"]
        # A study can end only at a look, so this is never interpolated between two.
        n_90 = n.quantile(0.9, interpolation="higher").astype(float)
        return summary.assign(mean_n=n.mean(), median_n=n.median(), n_90=n_90)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw B against n for 30 studies of each truth, above the distribution of the final n.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            A subplot, whose space the two panels share. A new figure by default.

        Returns
        -------
        matplotlib.axes.Axes
            The panel of paths.

        Examples
        --------
        >>> import bayesnull as bn
        >>> ax = bn.simulate_stopping(sd=7, prior=bn.HalfNormal(2), max_n=99, studies=99).plot()
        """
        study, n, estimate, se = self._paths
        log_bf = self._study.log_bf(estimate, se, n)
        paths = pd.DataFrame({"n": n, "log_bf10": log_bf}, index=study)
        return plot_stopping(self.studies, paths, self._study, self._rule, ax)

    def report(self, format: Format = "text") -> str:
        """Write the test, the rule and its simulated rates as a paragraph for a preregistration.

        Parameters
        ----------
        format : {"text", "markdown", "latex", "html"}
            The markup to write.

        Returns
        -------
        str

        Examples
        --------
        >>> import bayesnull as bn
        >>> run = bn.simulate_stopping(sd=7, prior=bn.HalfNormal(2), max_n=99, studies=99)
        >>> print(run.report())
        We will compute the Bayes factor (B) for H1 over H0 with bayesnull ...
        """
        return wording.preregistration(self._study, self._rule, self.summary, markup_for(format))

    def __repr__(self) -> str:
        title, *notes = map(markup_for("text").write, self._captions())
        return "\n".join([title, str(self.summary.round(3)), *notes])

    def _repr_html_(self) -> str:
        markup = markup_for("html")
        header = [t"{name:words}" for name in _HEADINGS]
        rows = [
            [t"{truth:words}", *(t"{x:.1%}" for x in row[:4]), *(t"{x:,.0f}" for x in row[4:])]
            for truth, *row in self.summary.itertuples()
        ]
        table = markup.table(header, rows, [name != "Truth" for name in _HEADINGS])
        title, *notes = map(markup.write, self._captions())
        return markup.paragraphs([title, table, *notes])

    def _captions(self) -> list[Template]:
        rule = self._rule
        return [
            t"{rule.studies:,} simulated studies for each truth, stopping at "
            t"{wording.passing(rule.upper)} or {wording.passing(rule.lower)}",
            t"Tested {wording.schedule(rule)}.",
            *wording.assumptions(self._study),
        ]


def simulate_stopping(
    se: float | None = None,
    n: int | None = None,
    prior: Prior | None = None,
    *,
    max_n: int,
    min_n: int = 10,
    step: int = 1,
    sd: float | None = None,
    effect: float | Prior | None = None,
    groups: int = 1,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
    h0_threshold: float | None = None,
    studies: int = 10_000,
    seed: int = 0,
) -> StoppingSimulation:
    """Simulate studies that stop as soon as B passes a threshold.

    Parameters
    ----------
    se, n, prior, sd, effect, groups, likelihood, against
        As in `sample_size`. If `effect` is a prior, each study draws its own effect from it.
    min_n, max_n : int
        The total n at the first test, and at which a study ends whatever B is.
    step : int
        The participants between tests. Two groups always gain one each at a time.
    threshold : float
        Stop for H1 when B is above this.
    h0_threshold : float, optional
        Stop for H0 when B is below this. By default, 1 / `threshold`.
    studies : int
        How many to simulate with the true effect, and how many again under H0.
    seed : int
        The same seed gives the same studies.

    Returns
    -------
    StoppingSimulation

    Examples
    --------
    >>> import bayesnull as bn
    >>> run = bn.simulate_stopping(0.8, 82, prior=bn.HalfNormal(1.42), max_n=200, threshold=6)
    >>> run.summary[["misleading", "median_n"]].round(2)
           misleading  median_n
    truth
    H1            0.0      82.0
    H0            0.1     200.0
    """
    study = plan(se, n, sd, prior, effect, groups, likelihood, against)
    min_n = whole_number(min_n, "min_n", study.fewest)
    max_n = whole_number(max_n, "max_n", min_n)
    studies = whole_number(studies, "studies", 1)
    check_limit(studies, MOST_STUDIES, "The number of studies", "That many fix any rate to 0.1%.")
    check_limit(max_n, MOST_PARTICIPANTS, "max_n", "For a fixed n, use outcome_probabilities.")
    upper, lower = stopping_thresholds(threshold, h0_threshold)
    planned = np.arange(min_n, max_n, whole_number(step, "step", 1))
    # Groups stay equal: a test waits for them, but never past max_n.
    looks = np.union1d(planned + -planned % study.groups, max_n - max_n % study.groups)
    rule = Rule(tuple(looks.tolist()), upper, lower, studies, whole_number(seed, "seed", 0))
    final, paths = _run(study, rule)
    log_bf = study.log_bf(final.estimate, final.se, final.n)
    columns = {
        "truth": np.repeat(list(study.truths), studies),
        "n": final.n,
        "log_bf10": log_bf,
        "evidence": verdicts(log_bf, upper, lower),
    }
    return StoppingSimulation(pd.DataFrame(columns), study, rule, paths)


class _Judge:
    """Says which studies go on. Under a prior on d, it needs no B for each of them."""

    def __init__(self, study: Study, rule: Rule) -> None:
        self._study, self._rule = study, rule
        self._crossings: list[Crossings] = []

    def go_on(self, look: int, estimate: Floats, se: Floats) -> Mask:
        """Mark the insensitive results. Looks must come in order."""
        study, (looks, upper, lower, *_) = self._study, self._rule
        if not study.prior.standardized:
            codes = verdict_codes(study.log_bf(estimate, se, looks[look]), upper, lower)
            return np.asarray(codes == VERDICTS.index("insensitive"))
        if not (case := look % _LOOKS_SOLVED_TOGETHER):
            n = np.array(looks[look : look + _LOOKS_SOLVED_TOGETHER])
            levels = np.log([upper, lower]).tolist()
            self._crossings = crossings_by_n(study, list(study.truths.values()), n, levels)
        t = estimate / se
        for_h1, not_for_h0 = (level.is_above(case, t) for level in self._crossings)
        return not_for_h0 & ~for_h1


def _run(study: Study, rule: Rule) -> tuple[_Results, _Results]:
    """Give each study's last result, and the results along the paths that are kept."""
    random, judge = np.random.default_rng(rule.seed), _Judge(study, rule)
    effects = np.concatenate([truth.draw(rule.studies, random) for truth in study.truths.values()])
    running = np.arange(len(effects))
    final = _Results(running, np.zeros_like(running), *np.zeros((2, len(effects))))
    is_traced, paths = running % rule.studies < _PATHS, []
    drawn = set(np.geomspace(1, len(rule.looks), _MOST_POINTS).round().astype(int) - 1)
    means, squares = np.zeros((study.groups, len(effects))), np.zeros(len(effects))
    signs, look = np.array([1, -1])[: study.groups], 0
    # Each turn adds a participant to each group of every running study.
    for block in blocks(rule.looks[-1] // study.groups, 1, "Participants"):
        size, n = block.stop, block.stop * study.groups
        surprise = random.standard_normal(means.shape) - means
        means += surprise / size
        squares += np.square(surprise).sum(axis=0) * (1 - 1 / size)
        if n < rule.looks[look]:
            continue
        estimate = effects[running] + study.sd * (signs @ means)
        se = study.se(n) * np.sqrt(squares / (n - study.groups))
        final.n[running], final.estimate[running], final.se[running] = n, estimate, se
        if look in drawn:
            traced = running[is_traced[running]]
            paths.append([values[traced] for values in final])
        going = judge.go_on(look, estimate, se)
        running, means, squares = running[going], means[:, going], squares[going]
        look += 1
        if not len(running):
            break
    return final, _Results(*map(np.concatenate, zip(*paths, strict=True)))
