"""A prior as plain numbers, which is all that the engine sees of it."""

from functools import reduce
from itertools import batched, starmap
from typing import Any, NamedTuple

import numpy as np

from bayesnull._util.arrays import Floats, Values, is_endless, magnitude, pick, some
lazy from bayesnull.priors.base import Prior

type Limits = tuple[Values, Values]

_UNMOVED = (0.0, np.inf, -np.inf)
LOG_HALF = np.log(0.5)
# Below this, a probability has lost digits to underflow.
LOG_TINY = -660.0


class Form(NamedTuple):
    """A family's kernel, moved to `location`, widened by `scale` and cut to the limits.

    Each number is a constant or has one value per row.

    Examples
    --------
    >>> import bayesnull as bn
    >>> form = bn.HalfNormal(-5).form()
    >>> form.family.__name__, float(form.scale), float(form.upper)
    ('Normal', 5.0, 0.0)
    """

    family: type[Prior]
    location: Values
    scale: Values
    lower: Values = -np.inf
    upper: Values = np.inf
    shape: tuple[Values, ...] = ()
    """Further arguments of the family's kernel."""
    log_mass: Values = np.nan
    """Log of the kernel's integral between the limits. The engine integrates where it is NaN."""
    cuts: tuple[Values, ...] = ()
    """Of a cut prior: its family's two limits, two that the user fixed, and two for each gap."""

    def numbers(self) -> tuple[Values, ...]:
        """List the numbers that define the density."""
        return (self.location, self.scale, self.lower, self.upper, *self.shape, *self.cuts)

    def take(self, rows: Any) -> Form:
        """Keep some rows."""
        return Form(
            self.family,
            pick(self.location, rows),
            pick(self.scale, rows),
            pick(self.lower, rows),
            pick(self.upper, rows),
            self.shape and tuple(pick(values, rows) for values in self.shape),
            pick(self.log_mass, rows),
            self.cuts and tuple(pick(values, rows) for values in self.cuts),
        )

    def times(self, factor: Values) -> Form:
        """Multiply the effect by a positive factor, as a change of units does."""
        return Form(
            self.family,
            _scaled(self.location, factor),
            self.scale * factor,
            _scaled(self.lower, factor),
            _scaled(self.upper, factor),
            self.shape,
            self.log_mass,
            self.cuts and tuple(values * factor for values in self.cuts),
        )

    def plus(self, shift: Values) -> Form:
        """Add a constant to the effect."""
        return self._replace(
            location=self.location + shift,
            lower=self.lower + shift,
            upper=self.upper + shift,
            cuts=tuple(values + shift for values in self.cuts),
        )

    def truncated(self, lower: Values, upper: Values) -> Form:
        """Cut at limits that stay where they are when the prior is stretched."""
        whole, fixed = self.uncut(), self.fixed_limits((lower, upper))
        return self.narrowed(lower, upper)._replace(
            cuts=(whole.lower, whole.upper, *fixed, *self.gaps)
        )

    def excluding(self, lower: Values, upper: Values) -> Form:
        """Leave out an interval that stays where it is. The engine finds the mass that is left."""
        cuts = self.cuts or (self.lower, self.upper, -np.inf, np.inf)
        return self._replace(log_mass=np.nan, cuts=(*cuts, lower, upper))

    @property
    def gaps(self) -> tuple[Values, ...]:
        """The two ends of each interval that is left out."""
        return self.cuts[4:]

    def sides(self) -> tuple[Form, Limits, Limits]:
        """Give this without its last gap, and the ranges on either side of that gap."""
        return self._replace(cuts=self.cuts[:-2]), (-np.inf, self.cuts[-2]), (self.cuts[-1], np.inf)

    def uncut(self) -> Form:
        """Give the parent that this was cut from. Its mass is left unknown."""
        if not self.cuts:
            return self
        return self._replace(lower=self.cuts[0], upper=self.cuts[1], log_mass=np.nan, cuts=())

    def fixed_limits(self, also: Limits | None = None) -> Limits:
        """Give the range that the cuts leave, within a further range if there is one."""
        floor, ceiling = self.cuts[2:4] or (-np.inf, np.inf)
        return (
            (np.maximum(floor, also[0]), np.minimum(ceiling, also[1])) if also else (floor, ceiling)
        )

    def stretched(self, factor: Values, support: Limits | None) -> Form:
        """Multiply the size, keeping to the cuts and to the effects that are possible."""
        form = self.family.stretch(self.uncut(), factor)
        if not self.cuts and not support:
            return form
        form = form.narrowed(*self.fixed_limits(support))
        if self.gaps:
            form = form._replace(log_mass=np.nan, cuts=self.cuts)
        return form._replace(lower=np.where(form.lower > form.upper, np.nan, form.lower))

    def shares_parent(self, other: Form) -> Any:
        """Say in which rows both were cut from the same prior."""
        if not (self.cuts and other.cuts and self.family is other.family):
            return False
        pairs = zip(self.uncut().numbers(), other.uncut().numbers(), strict=True)
        return reduce(np.logical_and, starmap(np.equal, pairs))

    def narrowed(self, lower: Values, upper: Values) -> Form:
        """Narrow the limits and renormalise."""
        lower, upper = np.maximum(self.lower, lower), np.minimum(self.upper, upper)
        with np.errstate(all="ignore"):
            log_mass = self.family.log_mass(
                (lower - self.location) / self.scale,
                (upper - self.location) / self.scale,
                *self.shape,
            )
        return self._replace(lower=lower, upper=upper, log_mass=np.nan if self.gaps else log_mass)

    def is_symmetric(self) -> Any:
        """Say in which rows an effect and its negative are equally plausible, or are missing."""
        probes = np.multiply.outer(
            [0.3, 0.6, 0.9], self.extent(2)[1] + 0 * sum(self.shape, self.scale)
        )
        bare = self._replace(log_mass=0.0)
        with np.errstate(all="ignore"):
            slopes = np.abs(bare.log_density(probes) - bare.log_density(-probes))
        is_lopsided = np.any(slopes > 1e-9, axis=0)
        for lower, upper in batched((self.lower, self.upper, *self.gaps), 2, strict=True):
            is_lopsided = is_lopsided | (lower < -upper) | (lower > -upper)
        return ~is_lopsided

    def bulk(self) -> tuple[Values, Values]:
        """Give the centre and spread of the kernel, before any cut."""
        centre, spread = self.family.bulk(*self.shape)
        return self.location + self.scale * centre, self.scale * spread

    def extent(self, spreads: float) -> tuple[Values, Values]:
        """Give the range within so many spreads of the centre, inside the limits."""
        centre, spread = self.bulk()
        centre = np.clip(centre, self.lower, self.upper)
        low, high = centre - spreads * spread, centre + spreads * spread
        return np.maximum(low, self.lower), np.minimum(high, self.upper)

    def log_density(self, effect: Floats) -> Floats:
        """Give the log density, which is −inf outside the limits."""
        with np.errstate(all="ignore"):
            kernel = self.family.log_kernel((effect - self.location) / self.scale, *self.shape)
        inside = (effect >= self.lower) & (effect <= self.upper)
        for lower, upper in batched(self.gaps, 2, strict=True):
            inside &= (effect <= lower) | (effect >= upper)
        return np.where(inside, kernel - np.log(self.scale) - self.log_mass, -np.inf)


def _scaled(place: Values, factor: Values) -> Values:
    # Zero and infinity stay constants, which spares the formulas many passes over the rows.
    return place if isinstance(place, float) and place in _UNMOVED else place * factor


def half_form(family: type[Prior], scale: Values) -> Form:
    """Keep the half of a symmetric, normalised kernel that the sign of `scale` points to."""
    if isinstance(scale, float) and scale > 0:
        return Form(family, 0.0, scale, 0.0, np.inf, (), LOG_HALF)
    far = scale * np.inf
    return Form(
        family, 0.0, magnitude(scale), np.minimum(far, 0.0), np.maximum(far, 0.0), (), LOG_HALF
    )


def log_difference(high: Values, low: Values) -> Values:
    """Give log(exp(high) − exp(low)), or NaN where cancellation would cost accuracy."""
    gap = low - high
    return np.where(gap < 1e-5 * (high - 1), high + np.log(-np.expm1(gap)), np.nan)


def symmetric_log_mass(log_cdf: Any, lower: Values, upper: Values) -> Values:
    """Give the log mass between two limits, working in the left tail where CDFs are exact."""
    if is_endless(upper):
        return log_cdf(-lower)
    high, low = log_cdf(np.minimum(upper, -lower)), np.minimum(lower, -upper)
    if not some(low > -np.inf):
        return high
    return log_difference(high, log_cdf(low))
