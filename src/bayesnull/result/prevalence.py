"""How many subjects show an effect."""

from functools import cached_property
from typing import Any

import numpy as np

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import as_number, check_proportion
from bayesnull.engine.prevalence import PrevalencePosterior
from bayesnull.present.sentences import counted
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
