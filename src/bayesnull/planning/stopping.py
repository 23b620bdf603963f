"""Simulate a rule of the form "test as you go, and stop at a threshold"."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats
from bayesnull._util.checks import check_limit
from bayesnull._util.progress import blocks
from bayesnull._util.verdicts import VERDICTS, verdict_codes
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.planning.study import Study, plan, stopping_thresholds, whole_number
from bayesnull.priors import Prior
from bayesnull.result.evidence import verdicts

MOST_STUDIES = 1_000_000
MOST_PARTICIPANTS = 100_000


@dataclass(frozen=True, repr=False)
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

    @property
    def summary(self) -> pd.DataFrame:
        """For each truth, the rate of each verdict and of misleading ones, and the spread of n."""
        studies = self.studies
        rates = pd.get_dummies(studies["evidence"])[["H1", "insensitive", "H0"]]
        wrong = np.where(studies["truth"] == "H1", rates["H0"], rates["H1"])
        summary = rates.assign(misleading=wrong).groupby(studies["truth"], sort=False).mean()
        n = studies.groupby("truth", sort=False)["n"]
        return summary.assign(mean_n=n.mean(), median_n=n.median(), n_90=n.quantile(0.9))

    def __repr__(self) -> str:
        return (
            f"{len(self.studies) // 2:,} simulated studies for each truth\n{self.summary.round(3)}"
        )


def simulate_stopping(
    se: float | None = None,
    n: int | None = None,
    prior: Prior | None = None,
    *,
    max_n: int,
    min_n: int = 10,
    step: int = 1,
    effect: float | None = None,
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
    se, n, prior, effect, groups, likelihood, against
        As in `sample_size`.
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
    study = plan(se, n, prior, effect, groups, likelihood, against)
    min_n = whole_number(min_n, "min_n", study.fewest)
    max_n = whole_number(max_n, "max_n", min_n)
    studies = whole_number(studies, "studies", 1)
    check_limit(studies, MOST_STUDIES, "The number of studies", "That many fix any rate to 0.1%.")
    check_limit(max_n, MOST_PARTICIPANTS, "max_n", "For a fixed n, use outcome_probabilities.")
    upper, lower = stopping_thresholds(threshold, h0_threshold)

    # From here on, sizes are per group.
    last = max_n // study.groups
    tests = {
        -(-size // study.groups) for size in range(min_n, max_n, whole_number(step, "step", 1))
    }
    effects = np.repeat([study.effect, study.h0_effect], studies)
    random = np.random.default_rng(whole_number(seed, "seed", 0))
    final_n, log_bf = _run(study, effects, tests | {last}, (upper, lower), random)
    columns = {
        "truth": np.repeat(["H1", "H0"], studies),
        "n": final_n,
        "log_bf10": log_bf,
        "evidence": verdicts(log_bf, upper, lower),
    }
    return StoppingSimulation(pd.DataFrame(columns))


def _run(
    study: Study,
    effects: Floats,
    tests: set[int],
    thresholds: tuple[float, float],
    random: np.random.Generator,
) -> tuple[Codes, Floats]:
    """Add a participant to each group of every running study, updating its means and squares."""
    final_n, log_bf = np.zeros(len(effects), dtype=int), np.zeros(len(effects))
    running = np.arange(len(effects))
    means, squares = np.zeros((study.groups, len(effects))), np.zeros(len(effects))
    signs = np.array([1, -1])[: study.groups]
    for block in blocks(max(tests), 1, "Participants"):
        size, n = block.stop, block.stop * study.groups
        surprise = random.standard_normal(means.shape) - means
        means += surprise / size
        squares += np.square(surprise).sum(axis=0) * (1 - 1 / size)
        if size in tests:
            se = study.se(n) * np.sqrt(squares / (n - study.groups))
            now = study.log_bf(effects[running] + study.sd * (signs @ means), se, n)
            final_n[running], log_bf[running] = n, now
            going = verdict_codes(now, *thresholds) == VERDICTS.index("insensitive")
            running, means, squares = running[going], means[:, going], squares[going]
            if not len(running):
                break
    return final_n, log_bf
