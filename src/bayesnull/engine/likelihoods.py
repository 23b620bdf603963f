"""Likelihoods of the effect, as log ratios to their value at the null.

Effects are in standard errors, except under the binomial, where they are proportions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import xlog1py

from bayesnull._util.arrays import Floats, pick
from bayesnull.priors.student import NORMAL_DF

CORRECTED_BELOW_DF = 30


def corrected_se(se: Floats, df: Floats) -> Floats:
    """Apply the small-df correction of Dienes (2015)."""
    return se * (1 + 20 / (df * df) * (df < CORRECTED_BELOW_DF))


def _log1p(x: Floats) -> Floats:
    """Give log(1 + x) to rounding error, sooner than `np.log1p` where that has no SIMD form."""
    total = 1 + x
    lost = total - 1
    lost -= x
    lost /= total
    return np.log(total) - lost


class Likelihood:
    """Data that weigh each effect against the null. Each field is a constant or one per row."""

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(effect) − log L(0). Rows run along the last axis."""
        raise NotImplementedError

    def bulk(self) -> tuple[Floats, Floats]:
        """Give roughly where the likelihood peaks, and how wide it is there."""
        raise NotImplementedError

    def lesser_peaks(self) -> Sequence[tuple[float, float]]:
        """Give the place and width of any further peaks."""
        return ()

    def support(self) -> tuple[Floats, Floats] | None:
        """Give the limits of possible effects, if there are any."""
        return None

    def numbers(self) -> tuple[Floats, ...]:
        """List the per-row data."""
        return tuple(vars(self).values())

    def take(self, rows: Any) -> Self:
        """Keep some rows."""
        return type(self)(*[pick(values, rows) for values in self.numbers()])


@dataclass
class NormalLikelihood(Likelihood):
    """An estimate `z` standard errors from the null."""

    z: Floats

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(effect) − log L(0)."""
        return effect * (self.z - 0.5 * effect)

    def bulk(self) -> tuple[Floats, Floats]:
        """Give the estimate and its SE."""
        return self.z, 1.0


@dataclass
class StudentLikelihood(Likelihood):
    """A t distribution around an estimate `t` standard errors from the null."""

    t: Floats
    df: Floats

    def __post_init__(self) -> None:
        self.df = np.minimum(self.df, NORMAL_DF)

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(effect) − log L(0)."""
        per_df, power = 1 / self.df, (self.df + 1) / 2
        at_null = np.log1p(self.t * self.t * per_df)
        return (at_null - _log1p(np.square(effect - self.t) * per_df)) * power

    def bulk(self) -> tuple[Floats, Floats]:
        """Give the estimate and its SE."""
        return self.t, 1.0


@dataclass
class BinomialLikelihood(Likelihood):
    """Successes and failures. The effect is the proportion minus `null`."""

    successes: Floats
    failures: Floats
    null: Floats

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(effect) − log L(0)."""
        # Rounding may carry an effect just past a proportion of 0 or 1.
        hits = xlog1py(self.successes, np.maximum(effect / self.null, -1))
        return hits + xlog1py(self.failures, np.maximum(effect / (self.null - 1), -1))

    def bulk(self) -> tuple[Floats, Floats]:
        """Give the mean and SD of the effect under a flat prior."""
        total = self.successes + self.failures + 2
        rate = (self.successes + 1) / total
        return rate - self.null, np.sqrt(rate * (1 - rate) / (total + 1))

    def support(self) -> tuple[Floats, Floats]:
        """Give the effects that make the proportion 0 and 1."""
        return -self.null, 1 - self.null
