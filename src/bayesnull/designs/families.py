"""Sets of contrasts on one factor: all pairs, each level against a control, and trends."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats
from bayesnull._util.names import folded, listing, spelling
from bayesnull.designs.columns import as_list
from bayesnull.designs.labels import Labels
from bayesnull.designs.limits import check_contrast_count
from bayesnull.errors import BayesNullError

_DEGREES = ("linear", "quadratic", "cubic", "quartic", "quintic", "sextic")


class FactorWeights(NamedTuple):
    """Named rows of weights, with a column for each level of one factor."""

    names: list[str]
    weights: Floats
    note: str = ""


@dataclass(frozen=True)
class Pairwise:
    """Every difference between two levels of a factor, for `contrast`.

    Parameters
    ----------
    levels : sequence, optional
        The levels to compare. Each difference is the earlier minus the later. The default is
        all levels, in category, numerical or else alphabetical order.

    Examples
    --------
    >>> import bayesnull as bn
    >>> import pingouin as pg
    >>> pairs = bn.Pairwise(["June", "January", "August"])
    >>> data = pg.read_dataset("mixed_anova")
    >>> table = bn.contrast(data, {"Time": pairs}, dv="Scores", within="Time", subject="Subject")
    >>> table["term"].tolist()
    ['June - January', 'June - August', 'January - August']
    """

    levels: Sequence[object] | None = None

    def _rows(self, factor: Labels) -> FactorWeights:
        chosen = _chosen(factor, self.levels, at_least=2)
        check_contrast_count(len(chosen) * (len(chosen) - 1) // 2, len(factor.levels))
        earlier, later = np.triu_indices(len(chosen), 1)
        return _differences(factor, chosen[earlier], chosen[later])


@dataclass(frozen=True)
class Versus:
    """Each other level of a factor minus a control level, for `contrast`.

    Parameters
    ----------
    control
        The level that is subtracted.

    Examples
    --------
    >>> import bayesnull as bn
    >>> import pingouin as pg
    >>> data = pg.read_dataset("mixed_anova")
    >>> weights = {"Time": bn.Versus("August")}
    >>> bn.contrast(data, weights, dv="Scores", within="Time", subject="Subject")["term"].tolist()
    ['January - August', 'June - August']
    """

    control: object

    def _rows(self, factor: Labels) -> FactorWeights:
        control = factor.locate([self.control])
        others = np.delete(_chosen(factor, None, at_least=2), control)
        check_contrast_count(len(others), len(factor.levels))
        return _differences(factor, others, control.repeat(len(others)))


@dataclass(frozen=True)
class Trend:
    """A polynomial trend across the levels of a factor, for `contrast`.

    The weights are orthogonal polynomials, scaled so that the estimate is the leading
    coefficient of the polynomial fitted to the means. A linear trend is thus a slope: per unit
    where the levels are numbers, per day where they are dates or durations, and otherwise per
    step from one level to the next.

    Parameters
    ----------
    degree : int or sequence of int, default 1
        1 is linear, 2 quadratic, and so on up to 6. Several give a row each.
    levels : sequence, optional
        The levels, from first to last. Needed unless they are numbers, dates or categories
        that have been put in order.

    Examples
    --------
    >>> import bayesnull as bn
    >>> import pingouin as pg
    >>> trends = bn.Trend([1, 2], levels=["August", "January", "June"])
    >>> data = pg.read_dataset("mixed_anova")
    >>> table = bn.contrast(data, {"Time": trends}, dv="Scores", within="Time", subject="Subject")
    >>> table[["term", "estimate"]].round(3)
                 term  estimate
    0     Time linear     0.249
    1  Time quadratic    -0.068
    """

    degree: int | Sequence[int] = 1
    levels: Sequence[object] | None = None

    def _rows(self, factor: Labels) -> FactorWeights:
        degrees = as_list(self.degree)
        if not degrees or any(degree not in range(1, len(_DEGREES) + 1) for degree in degrees):
            raise BayesNullError(
                f"degree must be a whole number from 1 to {len(_DEGREES)}, or a list of them, "
                f"not {self.degree!r}. Name the levels with levels=."
            )
        orders = np.array(degrees, dtype=int)
        chosen = _chosen(factor, self.levels, at_least=orders.max() + 1)
        values, unit = _values_of(factor)
        if values is None:
            places = np.arange(len(chosen), dtype=float)
            self._require_order(factor)
        else:
            places = values[chosen]
            self._refuse_reordering(factor, places)
        weights = np.zeros((len(orders), len(factor.levels)))
        weights[:, chosen] = _leading_coefficients(places, orders.max())[orders]
        names = [f"{spelling(factor.name)} {_DEGREES[order - 1]}" for order in orders]
        return FactorWeights(names, weights, f"trend per {unit} of {spelling(factor.name)}")

    def _require_order(self, factor: Labels) -> None:
        if self.levels is None and not _has_own_order(factor.levels):
            raise BayesNullError(
                f"A trend needs the order of {factor.name!r}, and the alphabet may not give it. "
                f"Pass bn.Trend(levels=[...]) with {listing(factor.levels)} from first to last."
            )

    def _refuse_reordering(self, factor: Labels, places: Floats) -> None:
        if self.levels is not None and (np.diff(places) < 0).any():
            raise BayesNullError(
                f"The levels of {factor.name!r} have values, and a trend follows them. "
                "List them in rising order, or write out the weights for another order."
            )


def _values_of(factor: Labels) -> tuple[Floats | None, str]:
    """Give the levels' places on their own scale, if they have one, and the unit of a trend."""
    levels: Any = pd.Index(factor.levels.tolist())
    if levels.dtype.kind in "mM":
        return ((levels - levels[0]) / pd.Timedelta(days=1)).to_numpy(), "day"
    return factor.numbers, "step" if factor.numbers is None else "unit"


def _has_own_order(levels: pd.Index) -> bool:
    if not isinstance(levels.dtype, pd.CategoricalDtype):
        return False
    # astype("category") sorts the labels, which says nothing of their true order.
    text = levels.astype(object).map(str)
    is_sorted = text.is_monotonic_increasing or text.map(folded).is_monotonic_increasing
    return bool(levels.dtype.ordered) or not is_sorted


def _leading_coefficients(places: Floats, degree: int) -> Floats:
    """Give the weights whose row k is the coefficient of x**k in a fit of degree k."""
    centred = places - places.mean()
    spread = np.abs(centred).max()
    q, r = np.linalg.qr(np.vander(centred / spread, degree + 1, increasing=True))
    # An exact zero lets a subject lack the cell, as with written-out weights.
    q[np.abs(q) < 1e-13] = 0
    return (q / (np.diag(r) * spread ** np.arange(degree + 1))).T


def _chosen(factor: Labels, levels: Sequence[object] | None, at_least: int) -> Codes:
    if isinstance(levels, set | frozenset):
        raise BayesNullError("A set has no order. Give levels= as a list.")
    chosen = np.arange(len(factor.levels)) if levels is None else factor.locate(as_list(levels))
    if len(chosen) < at_least:
        raise BayesNullError(
            f"This contrast needs at least {at_least} levels of {factor.name!r}, but has only "
            f"{listing(factor.levels[chosen])}. Choose a simpler contrast or another factor."
        )
    return chosen


def _differences(factor: Labels, plus: Codes, minus: Codes) -> FactorWeights:
    weights = np.zeros((len(plus), len(factor.levels)))
    weights[np.arange(len(plus)), plus] = 1
    weights[np.arange(len(plus)), minus] = -1
    text = np.array([spelling(level) for level in factor.levels], dtype=object)
    return FactorWeights((text[plus] + " - " + text[minus]).tolist(), weights)
