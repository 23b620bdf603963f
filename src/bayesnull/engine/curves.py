"""Log B as a function of x, the log of the factor by which H1 is stretched."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from bayesnull._util.arrays import Floats, Values, magnitude, pick
from bayesnull._util.progress import blocks
from bayesnull.engine.likelihoods.base import Likelihood
from bayesnull.engine.marginal import log_bf, normalised
from bayesnull.priors import Beta, Form

# Sizes are searched to 1e100 SEs and down to its reciprocal, where squares still fit a float.
_FARTHEST = np.log(1e100)
_BETA_SIZES = (1e-8, 1e8)


class Terrain(NamedTuple):
    """What is known of a curve without evaluating it. Each pair is (small end, large end)."""

    window: tuple[Values, Values]
    """The x between which the curve may turn. It is monotone outside."""
    limits: tuple[Values, Values]
    """The x between which it can be evaluated."""
    ends: tuple[Values, Values]
    """The values that it tends to, or NaN where they are unknown."""


class Curves(Protocol):
    """One curve per row."""

    def own(self, rows: Any) -> Floats:
        """Give log B at the prior's own size."""

    def at(self, rows: Any, x: Floats) -> Floats:
        """Evaluate the curve of each of `rows` at its x."""

    def terrain(self, rows: Any) -> Terrain:
        """Describe the curves of `rows`."""


@dataclass
class PriorCurves:
    """Each row's data against its own stretched prior."""

    data: Likelihood
    prior: Form
    """Normalised, in the user's units."""
    per_unit: Values
    """Turns the user's units into the likelihood's."""
    rival: Values
    """Log B of what H1 is compared with, against the point null."""

    def own(self, rows: Any) -> Floats:
        """Give log B at the prior's own size."""
        return log_bf(self.data.take(rows), self._prior_of(rows)) - pick(self.rival, rows)

    def at(self, rows: Any, x: Floats) -> Floats:
        """Give log B with the prior stretched, and cut to the effects that are possible."""
        data = self.data.take(rows)
        prior = self.prior.family.stretch(self._prior_of(rows), np.exp(x))
        if support := data.support():
            prior = prior.cut(*support)
            prior = prior._replace(lower=np.where(prior.lower > prior.upper, np.nan, prior.lower))
        return log_bf(data, normalised(prior)) - pick(self.rival, rows)

    def terrain(self, rows: Any) -> Terrain:
        """Describe the curves from the scales of the data and of the prior."""
        data, prior = self.data.take(rows), self._prior_of(rows)
        peak, width = data.bulk()
        if prior.family in _TERRAINS:
            return _TERRAINS[prior.family](prior, width)
        centre, spread = prior.bulk()
        # Bounded, so that even a point at zero has a search that ends.
        reach = np.clip(np.maximum(*map(magnitude, prior.extent(2))), 1e-200, 1e200)
        detail = np.minimum(spread, reach)
        for place in (centre, prior.lower, prior.upper):
            detail = np.minimum(detail, np.where(place == 0, np.inf, magnitude(place)))
        # A prior far from the null, in its own spreads, reaches data on the other side late.
        remoteness = 1 + np.maximum(abs(centre), reach - 2 * spread) / spread
        fine = np.minimum(width, 1)
        start = np.log(0.2 * fine / (1 + magnitude(peak) / fine) / reach)
        farthest = max([magnitude(place) for place, _ in data.lesser_peaks()], default=0.0)
        stop = np.log(3 * (np.maximum(magnitude(peak), farthest) + width) * remoteness / detail)
        lowest, highest = -_FARTHEST - np.log(reach), _FARTHEST - np.log(reach)
        top: Values = -np.inf
        if support := data.support():
            nearest = np.clip(0.0, prior.lower, prior.upper)
            room = np.where(nearest < 0, support[0], support[1]) / nearest
            highest, top = np.minimum(stop + 20, np.log(abs(room)) - 1e-9), np.nan
        limits = np.minimum(lowest, 0), np.maximum(highest, 0)
        return Terrain((start, stop), limits, (-pick(self.rival, rows), top))

    def _prior_of(self, rows: Any) -> Form:
        return self.prior.take(rows).times(pick(self.per_unit, rows))


def _beta_terrain(prior: Form, width: Values) -> Terrain:
    size = prior.shape[0] + prior.shape[1]
    window = np.log(0.1 / size), np.log(30 * np.square(prior.scale / width) / size)
    lowest, highest = (np.log(limit / size) for limit in _BETA_SIZES)
    return Terrain(window, (np.minimum(lowest, 0), np.maximum(highest, 0)), (np.nan, np.nan))


# Families whose size is not a width.
_TERRAINS = frozendict({Beta: _beta_terrain})


@dataclass
class MixedCurves:
    """Rows that differ in their likelihood, or in the family of their prior."""

    parts: list[PriorCurves]
    part_of: Any
    """Each row's place in `parts`, or −1 if it has no prior."""
    place: Any
    """Each row's place in its part."""

    @classmethod
    def of(cls, pieces: Sequence[tuple[PriorCurves, Any]], count: int) -> Self:
        """Join curves that are each for some of `count` rows."""
        part_of, place = np.full((2, count), -1)
        for number, (_, rows) in enumerate(pieces):
            part_of[rows], place[rows] = number, np.arange(len(rows))
        return cls([curves for curves, _ in pieces], part_of, place)

    def own(self, rows: Any) -> Floats:
        """Give log B at each prior's own size."""
        return self._gather(rows, lambda part, members, _: [part.own(members)], 1)[0]

    def at(self, rows: Any, x: Floats) -> Floats:
        """Give log B with each prior stretched."""
        return self._gather(rows, lambda part, members, at: [part.at(members, x[at])], 1)[0]

    def terrain(self, rows: Any) -> Terrain:
        """Describe each row's curve."""
        values = self._gather(rows, lambda part, members, _: chain(*part.terrain(members)), 6)
        return Terrain(*values.reshape(3, 2, -1))

    def _gather(
        self, rows: Any, compute: Callable[[PriorCurves, Any, Any], Iterable[Values]], count: int
    ) -> Floats:
        rows = np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows
        part_of, gathered = self.part_of[rows], np.full((count, len(rows)), np.nan)
        for number, part in enumerate(self.parts):
            if len(at := np.flatnonzero(part_of == number)):
                for line, values in zip(
                    gathered, compute(part, self.place[rows[at]], at), strict=True
                ):
                    line[at] = values
        return gathered


@dataclass
class SummedCurves:
    """One curve: the sum over `rows`, with every row's prior stretched by the same factor."""

    parts: Curves
    rows: Any

    def own(self, rows: Any) -> Floats:
        """Sum the parts at their own sizes."""
        return self.at(rows, np.zeros(1))

    def at(self, rows: Any, x: Floats) -> Floats:
        """Sum the parts at each x."""
        total = np.zeros(len(x))
        for block in blocks(len(x) * len(self.rows), 16_384, "Combining"):
            point, row = np.divmod(np.arange(block.start, block.stop), len(self.rows))
            total += np.bincount(point, self.parts.at(self.rows[row], x[point]), len(x))
        return total

    def terrain(self, rows: Any) -> Terrain:
        """Cover the windows of all parts, within the limits of each."""
        (start, stop), (lowest, highest), ends = self.parts.terrain(self.rows)
        small, large = (np.broadcast_to(end, len(self.rows)).sum() for end in ends)
        # Many rows together feel a smaller H1 than any one does.
        window = np.min(start) - np.log(len(self.rows)), np.max(stop)
        return Terrain(window, (np.max(lowest), np.min(highest)), (small, large))
