"""How many subjects show an effect."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import aligned, as_number, as_numbers, check_choice, check_proportion
from bayesnull.engine.prevalence import PrevalencePosterior
from bayesnull.present.sentences import counted
from bayesnull.result.analysis import Analysis, analyse
from bayesnull.result.layout import Layout


class Prevalence:
    """The posterior of the fraction of subjects for whom H1 holds, under a flat prior.

    Make one with `BayesFactor.prevalence`.

    Examples
    --------
    >>> import bayesnull as bn
    >>> correct = [14, 17, 16, 15, 18, 13, 16, 27]
    >>> prevalence = bn.bayes_factor_binomial(correct, 32, prior=bn.Uniform(0, 0.5)).prevalence()
    >>> round(prevalence.mean, 5), prevalence.probabilities.round(2)[-2:]
    (0.25472, array([0.08, 1.  ]))
    """

    def __init__(self, log_bf: Floats, layout: Layout) -> None:
        self._known, self._layout = ~np.isnan(log_bf), layout
        self._posterior = PrevalencePosterior(log_bf[self._known])

    @property
    def mean(self) -> float:
        """The posterior mean of the fraction."""
        return self._posterior.mean()

    @cached_property
    def probabilities(self) -> Any:
        """Each subject's probability that H1 holds for them, given everyone's data."""
        values = np.full(len(self._known), np.nan)
        values[self._known] = self._posterior.probabilities()
        return self._layout.wrap(values, "probability")

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Give the central credible interval of the fraction.

        Parameters
        ----------
        level : float
            The posterior probability inside the interval.

        Returns
        -------
        tuple of float

        Examples
        --------
        >>> import bayesnull as bn
        >>> result = bn.bayes_factor([9, 8, 10], 1, prior=bn.HalfNormal(5))
        >>> [round(end, 3) for end in result.prevalence().interval()]
        [0.398, 0.994]
        """
        level = as_number(level, "level")
        check_proportion(level, "level")
        lower, upper = self._posterior.quantiles(np.array([1 - level, 1 + level]) / 2)
        return float(lower), float(upper)

    def __repr__(self) -> str:
        lower, upper = self.interval()
        return (
            f"Prevalence of H1, from {counted(int(self._known.sum()), 'subject')}: "
            f"mean {self.mean:.3g}, 95% interval [{lower:.3g}, {upper:.3g}]"
        )


def probabilities(analysis: Analysis, layout: Layout, h1: Any) -> Floats:
    """Give each row's posterior probability of H1, from a prior one or a rule for it."""
    if isinstance(h1, str):
        check_choice(h1, "h1", ("family", "estimated"))
        rows = analysis.known_rows()
        if h1 == "estimated" and not analysis.combined:
            # Rows that share people still give a fair estimate of the fraction, if a less sure one.
            log_bf = analyse(analysis.sample, analysis.hypotheses, "product").log_bf
            return np.asarray(Prevalence(log_bf, Layout(log_bf.shape)).probabilities)
        h1 = -np.expm1(np.log(0.5) / len(rows))
    if isinstance(h1, pd.Series) and layout.labels is not None:
        h1 = aligned(h1, layout.labels, "h1")
    chance = layout.flat(as_numbers(h1, "h1"))
    check_proportion(chance, "h1", layout.labels)
    return expit(analysis.log_bf + logit(chance))
