"""Log B as a function of x, the log of the factor by which H1 is stretched."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Protocol, Self

import numpy as np

from bayesnull._util.arrays import EVERY, Floats, Mask, Values, pick
from bayesnull._util.progress import blocks
from bayesnull.engine.likelihoods.base import Likelihood
from bayesnull.engine.marginal import log_bf, normalised
from bayesnull.engine.terrain import Terrain, against_sibling, survey
from bayesnull.priors import Form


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
    sibling: Form | None = None
    """The model of H0, if in any row it was cut from the same parent as H1."""
    has_sibling: Mask | bool = False

    def own(self, rows: Any) -> Floats:
        """Give log B at the prior's own size."""
        if rows is EVERY:
            return np.asarray(log_bf(self.data, self.prior.times(self.per_unit)) - self.rival)
        return log_bf(self.data.take(rows), self._in_units(self.prior, rows)) - pick(
            self.rival, rows
        )

    def at(self, rows: Any, x: Floats) -> Floats:
        """Give log B with the prior stretched, and its sibling too."""
        data, factor, rival = self.data.take(rows), np.exp(x), pick(self.rival, rows)
        if self.sibling:
            stretched = _stretched_log_bf(data, self._in_units(self.sibling, rows), factor)
            rival = np.where(pick(self.has_sibling, rows), stretched, rival)
        return np.asarray(_stretched_log_bf(data, self._in_units(self.prior, rows), factor) - rival)

    def terrain(self, rows: Any) -> Terrain:
        """Describe the curves from the scales of the data and of the priors."""
        data = self.data.take(rows)
        alone = survey(data, self._in_units(self.prior, rows))
        terrain = alone._replace(ends=(alone.ends[0] - pick(self.rival, rows), alone.ends[1]))
        if not self.sibling:
            return terrain
        both = against_sibling(alone, survey(data, self._in_units(self.sibling, rows)))
        mask = pick(self.has_sibling, rows)
        pairs = zip(both, terrain, strict=True)
        return Terrain(*((np.where(mask, a, c), np.where(mask, b, d)) for (a, b), (c, d) in pairs))

    def _in_units(self, prior: Form, rows: Any) -> Form:
        return prior.take(rows).times(pick(self.per_unit, rows))


def _stretched_log_bf(data: Likelihood, prior: Form, factor: Floats) -> Values:
    return log_bf(data, normalised(prior.stretched(factor, data.support())))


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
        rows = np.arange(*rows.indices(len(self.place))) if isinstance(rows, slice) else rows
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
