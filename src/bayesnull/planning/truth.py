"""The true effect that a plan assumes: one value, or a distribution of them."""

from dataclasses import dataclass
from functools import cached_property
from string.templatelib import Template
from typing import Any

import numpy as np
from scipy.special import log_ndtr, ndtr

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.progress import blocks
from bayesnull.engine.likelihoods.base import Likelihood
from bayesnull.engine.marginal import BLOCK_ROWS, log_bf, normalised
from bayesnull.engine.solvers import find_roots
from bayesnull.present import rounding
from bayesnull.priors import Form

type Truth = Exact | Uncertain

_NEGLIGIBLE = 1e-8
# Quantiles are sought within sinh(this) spreads of the centre.
_REACH = 60.0


@dataclass(frozen=True)
class Exact:
    """Every study has this effect."""

    effect: float

    @property
    def words(self) -> Template:
        """What the effect is, to follow "the effect is"."""
        return t"exactly {rounding.constant(self.effect):number}"

    @property
    def span(self) -> Floats:
        """The least and the greatest effect."""
        return np.full(2, self.effect)

    def draw(self, count: int, random: np.random.Generator) -> Floats:
        """Give each study its effect."""
        return np.full(count, self.effect)

    def chance_above(self, estimates: Floats, se: float) -> Floats:
        """Give the chance that a study with this true SE gets an estimate above each of these."""
        return np.asarray(ndtr((self.effect - estimates) / se))


@dataclass(frozen=True)
class Uncertain:
    """Each study has its own effect, drawn from a normalised density."""

    form: Form
    notation: str

    @property
    def words(self) -> Template:
        """What the effect is, to follow "the effect is"."""
        return t"drawn from {self.notation:number}"

    @cached_property
    def span(self) -> Floats:
        """The effects between which all but a negligible share lie."""
        return self._quantiles(np.array([_NEGLIGIBLE, 1 - _NEGLIGIBLE]))

    def draw(self, count: int, random: np.random.Generator) -> Floats:
        """Give each study its effect."""
        shares = random.random(count)
        parts = blocks(count, BLOCK_ROWS, "True effects")
        return np.concatenate([self._quantiles(shares[part]) for part in parts])

    def chance_above(self, estimates: Floats, se: float) -> Floats:
        """Give the chance that a study with this true SE gets an estimate above each of these."""
        with np.errstate(all="ignore"):
            return np.asarray(np.exp(log_bf(_Exceeding(estimates / se), self.form.times(1 / se))))

    def _quantiles(self, shares: Floats) -> Floats:
        """Invert the distribution function, which every prior has, a user's own included."""
        form = self.form
        centre, spread = form.bulk()
        origin, unit = np.clip(centre, form.lower, form.upper), min(spread, form.upper - form.lower)

        def excess(which: Any, steps: Floats) -> Floats:
            below = normalised(form.narrowed(-np.inf, origin + unit * np.sinh(steps)))
            return np.nan_to_num(np.exp(below.log_mass - form.log_mass)) - shares[which]

        low, high = (
            np.full(len(shares), np.clip(np.arcsinh((limit - origin) / unit), -_REACH, _REACH))
            for limit in (form.lower, form.upper)
        )
        with np.errstate(all="ignore"):
            steps = find_roots(excess, low, high, -shares, 1 - shares)
        return np.asarray(origin + unit * np.sinh(steps))


@dataclass
class _Exceeding(Likelihood):
    """All that is known of an estimate is that it is above `z`. Effects are in true SEs."""

    z: Values

    def log_ratio(self, effect: Floats) -> Floats:
        return np.asarray(log_ndtr(effect - self.z))

    def bulk(self) -> tuple[Values, Values]:
        return self.z, 1.0
