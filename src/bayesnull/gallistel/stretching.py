"""How B between two theories changes with the size of one of them."""

from functools import cached_property
from typing import Any

import numpy as np

from bayesnull._util.arrays import Floats
from bayesnull._util.progress import blocks
from bayesnull.engine.likelihoods.normal import NormalLikelihood
from bayesnull.engine.marginal import normalised
from bayesnull.engine.regions import region
from bayesnull.engine.terrain import Terrain, against_sibling, survey
from bayesnull.gallistel.rivals import Factor, Prediction
from bayesnull.gallistel.study import Study, Theory
from bayesnull.priors import Form, Prior

LARGEST_FACTOR = 1e12
# This far outside its window, in log size, a curve is level or straight.
_MARGIN = 15
_ONE_ROW = np.zeros(1, dtype=np.intp)


def sized(theory: Theory) -> list[int]:
    """List the groups that a theory says may differ from the control."""
    return [
        at
        for at, each in theory.predictions.items()
        if (each.limits() != (1, 1) if isinstance(each, Factor) else each.lower or each.upper)
    ]


class TheoryCurve:
    """Log B of `theory` over `rival` against x, the log of its stretch: `Curves` with one row."""

    def __init__(self, study: Study, theory: Theory, rival: Theory, threshold: float) -> None:
        self.study, self.theory, self.rival, self.threshold = study, theory, rival, threshold
        self._groups = sized(theory)
        self._siblings = [
            at
            for at in self._groups
            if isinstance(mine := theory.predictions[at], Form)
            and isinstance(theirs := rival.predictions[at], Form)
            and mine.shares_parent(theirs)
        ]
        self._rival_evidence = study.log_evidence(rival)
        stated = {theory.stated[at] for at in self._groups}
        factors = [each for each in stated if isinstance(each, Factor)]
        self._has_factor = bool(factors)
        self.farthest = min(map(_farthest, factors), default=np.inf)
        # Sizes are in its units. Predictions that differ have only a multiple in common.
        self.shared: Prior | Factor | None = stated.pop() if len(stated) == 1 else None

    @property
    def size(self) -> float:
        """The size as stated. A factor's is its largest fold change, up or down."""
        if isinstance(self.shared, Factor):
            return max(self.shared.limits()[1], 1 / self.shared.lower)
        return 1.0 if self.shared is None else float(self.shared.size)

    def sizes_at(self, x: Floats) -> Floats:
        """Turn places on the curve into sizes."""
        return self.size ** np.exp(x) if isinstance(self.shared, Factor) else self.size * np.exp(x)

    def places_of(self, sizes: Floats) -> Floats:
        """Turn sizes into places on the curve."""
        if isinstance(self.shared, Factor):
            return np.asarray(np.log(np.log(sizes) / np.log(self.size)))
        return np.log(sizes / self.size)

    def own(self, rows: Any) -> Floats:
        """Give log B at the theory's own size."""
        return self.at(rows, np.zeros(1))

    def at(self, rows: Any, x: Floats) -> Floats:
        """Give log B at each x."""
        distinct, places = np.unique(x, return_inverse=True)
        values = np.empty(len(distinct))
        for block in blocks(len(distinct), 1, "Sensitivity"):
            values[block] = self._log_bf(np.exp(distinct[block.start]))
        return values[places]

    def _log_bf(self, stretch: float) -> float:
        rival = self._rival_evidence
        if self._siblings:
            rival = self._log_evidence(self.rival, self._siblings, stretch)
        return self._log_evidence(self.theory, self._groups, stretch) - rival

    def _log_evidence(self, theory: Theory, groups: list[int], stretch: float) -> float:
        changed = {at: _stretched(theory.predictions[at], stretch) for at in groups}
        if any(isinstance(each, Form) and np.isnan(each.lower) for each in changed.values()):
            return np.nan  # A cut leaves none of the prior.
        return self.study.log_evidence(theory._replace(predictions=theory.predictions | changed))

    def terrain(self, rows: Any) -> Terrain:
        """Describe the curve from the scales of the means and of the predictions."""
        terrain = self._survey(self.theory, self._groups)
        if self._siblings:
            both = against_sibling(terrain, self._survey(self.rival, self._siblings))
            highest = np.minimum(both.limits[1], terrain.limits[1])
            return both._replace(limits=(both.limits[0], highest))
        return terrain._replace(ends=(terrain.ends[0] - self._rival_evidence, terrain.ends[1]))

    def _survey(self, theory: Theory, groups: list[int]) -> Terrain:
        """Describe one theory's log evidence."""
        means = np.array([self.study.mean(at)[:2] for at in (theory.control, *theory.stated)])
        estimates, errors = means.T
        unit = errors.min()
        # Any group can pull the control mean, so any distance between two of them may matter.
        data = NormalLikelihood((np.ptp(estimates) + errors.max()) / unit)
        parts = [
            _survey_factor(each, data, (abs(estimates) + errors).max() / unit)
            if isinstance(each := theory.predictions[at], Factor)
            else survey(data, each.times(1 / unit))
            for at in groups
        ]
        (start, stop), (lowest, highest), (small, large) = np.moveaxis(np.array(parts), 0, -1)
        window = start.min() - np.log(len(groups)), stop.max()
        limits = (
            max(lowest.max(), min(window[0], 0) - _MARGIN),
            min(highest.min(), max(window[1], 0) + _MARGIN),
        )
        at_zero = small.sum() + self._log_evidence_of_no_change(theory, groups)
        # Where a prior is stretched out past its cut, the curve ends before it can fall away.
        is_cut_short = np.any(np.isnan(large) & (highest < stop + _MARGIN))
        falls = -np.inf in large and not is_cut_short
        return Terrain(window, limits, (at_zero, np.where(falls, -np.inf, np.nan)))

    def _log_evidence_of_no_change(self, theory: Theory, groups: list[int]) -> float:
        predictions = theory.predictions | dict.fromkeys(groups, Factor(1))
        return self.study.log_evidence(theory._replace(predictions=predictions))

    @cached_property
    def ends(self) -> Floats:
        """The x below and above 0 at which the verdict first changes."""
        with np.errstate(all="ignore"):
            own, level = self.own(_ONE_ROW), np.log(self.threshold)
            ends = region(self, _ONE_ROW, own, level)[:, 0]
            if self._has_factor and own[0] >= -level:
                # No straight line carries a factor's curve past the end of the search.
                highest = self.terrain(_ONE_ROW).limits[1]
                ends[1] = ends[1] if 0 <= ends[1] < highest else highest
        return ends

    def default_places(self) -> Floats:
        """Cover the theory's own size, the region's ends, and the turns of the curve."""
        (start, stop), limits, _ = self.terrain(_ONE_ROW)
        near = self.ends[(self.ends > limits[0]) & (self.ends < limits[1])]
        # A factor's size grows so fast that twice its log is a long way.
        reach = np.log(2 if self._has_factor else 10)
        stop = 0.0 if self._has_factor else stop
        start, stop = np.min([start, -reach, *near - 0.3]), np.max([stop, reach, *near + 0.3])
        start, stop = np.clip([start, stop], *limits)
        grid = np.linspace(start, stop, 60)
        if isinstance(self.shared, Factor):
            grid = 2 * np.log(np.linspace(np.exp(start / 2), np.exp(stop / 2), 60))
        return np.union1d(grid, [0.0, *near])


def _stretched(prediction: Prediction, stretch: float) -> Prediction:
    if isinstance(prediction, Factor):
        return prediction.power(stretch)
    return normalised(prediction.stretched(stretch, None))


def _farthest(factor: Factor) -> float:
    """Give the x at which a factor reaches the largest fold change that is followed."""
    return float(max(np.log(np.log(LARGEST_FACTOR) / abs(np.log(factor.limits())).max()), 0))


def _survey_factor(factor: Factor, data: NormalLikelihood, largest_mean: float) -> Terrain:
    """Describe a factor's curve. A small one adds its log times the control mean."""
    reach = abs(np.log(factor.limits())).max()
    start = np.log(0.2 / (1 + data.bulk()[0]) / largest_mean / reach)
    highest = _farthest(factor)
    return Terrain((start, highest), (min(np.log(1e-13 / reach), 0), highest), (0.0, -np.inf))
