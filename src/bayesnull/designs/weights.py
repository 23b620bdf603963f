"""The `weights` of `contrast`: written out, all pairs, against a control, or trends."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
lazy from scipy.sparse import csr_array

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.checks import as_number
from bayesnull._util.names import Names, folded, listing, spelling, suggestion
from bayesnull.designs.columns import as_list
from bayesnull.designs.labels import Labels
from bayesnull.errors import BayesNullError

_DEGREES = ("linear", "quadratic", "cubic", "quartic", "quintic", "sextic")
type Weights = Mapping[Any, Any]

MAX_WEIGHTS = 20_000_000
_ROUNDING = 1e-9


class FactorWeights(NamedTuple):
    """Named rows of weights, with a column for each level of one factor."""

    names: list[str]
    weights: csr_array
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
        note = f"trend per {unit} of {spelling(factor.name)}"
        return FactorWeights(names, csr_array(weights), note)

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
    rows = np.tile(np.arange(len(plus)), 2)
    entries = np.repeat([1.0, -1.0], len(plus)), (rows, np.append(plus, minus))
    weights = csr_array(entries, shape=(len(plus), len(factor.levels)))
    text = np.array([spelling(level) for level in factor.levels], dtype=object)
    return FactorWeights((text[plus] + " - " + text[minus]).tolist(), weights)


@dataclass(frozen=True)
class AsGiven:
    """Weights of mixed sign that are meant not to sum to zero, for `contrast`.

    Such weights test the level of the scores as well as their differences, so they are refused
    unless they are marked in this way.

    Parameters
    ----------
    weights : dict
        ``{level: weight}``.

    Examples
    --------
    >>> import bayesnull as bn
    >>> import pingouin as pg
    >>> half = {"Group": bn.AsGiven({"Meditation": 1, "Control": -0.5})}
    >>> data = pg.read_dataset("mixed_anova")
    >>> bn.contrast(data, half, dv="Scores", between="Group", subject="Subject")["term"].tolist()
    ['Meditation - 0.5*Control']
    """

    weights: Mapping[Any, Any] | pd.Series


def sums_to_zero(weights: Floats | csr_array) -> Mask:
    """Mark the rows of weights that take a difference."""
    return np.abs(weights.sum(axis=-1)) <= _ROUNDING * abs(weights).sum(axis=-1)


def _refuse_unbalanced(factor: Labels, weights: Mapping[object, float]) -> None:
    """Refuse a would-be difference that holds a share of the grand mean."""
    values = np.array(list(weights.values()))
    plus, minus = values[values > 0].sum(), -values[values < 0].sum()
    if plus and minus and not sums_to_zero(values):
        likely = ", ".join(
            f"{level!r}: {_typed(weight / (plus if weight > 0 else minus))}"
            for level, weight in weights.items()
        )
        raise BayesNullError(
            f"The weights of {factor.name!r} have mixed signs but sum to {values.sum():.3g}, not "
            "zero, so they would find an effect even if all the means were equal. For a "
            f"difference of means, write {{{likely}}}. If they are meant, as in "
            "test - 0.5 * control, wrap them in bn.AsGiven({...})."
        )


def _typed(weight: float) -> str:
    """Write a weight so that it can be pasted without loss: -0.5, but -1/3."""
    short = f"{weight:g}"
    exact = abs(float(short) - weight) < 1e-12
    return short if exact else str(Fraction(weight).limit_denominator(10**6))


@dataclass(frozen=True)
class Written:
    """Weights written out level by level. A row that the user did not name has the name None."""

    by_name: Mapping[Any, Mapping[Any, Any]]
    as_given: bool = False

    def _rows(self, factor: Labels) -> FactorWeights:
        weights = np.zeros((len(self.by_name), len(factor.levels)))
        names = []
        for row, (name, written) in zip(weights, self.by_name.items(), strict=True):
            numbers = {
                level: as_number(weight, f"The weight of {level!r}")
                for level, weight in written.items()
            }
            row[factor.locate(numbers)] = list(numbers.values())
            if not row.any():
                raise BayesNullError(
                    f"No level of {factor.name!r} has a weight other than zero. Give some, or "
                    "leave the factor out to average over it."
                )
            if not self.as_given:
                _refuse_unbalanced(factor, numbers)
            names.append(_describe(numbers) if name is None else str(name))
        return FactorWeights(names, csr_array(weights))


type Rule = Written | Pairwise | Versus | Trend

_SHORTHAND: frozendict[str, Rule] = frozendict(
    pairwise=Pairwise(), linear=Trend(1), quadratic=Trend(2), cubic=Trend(3)
)


@dataclass(frozen=True)
class Request:
    """One entry of `weights`: a rule for each factor that it names."""

    name: str | None
    rules: dict[Hashable, Rule]


def read_requests(weights: object, factors: Sequence[Hashable], hint: str) -> list[Request]:
    """Read one contrast, or several named ones. `hint` says how to add a factor."""
    if not isinstance(weights, Mapping) or not weights:
        raise BayesNullError(
            "weights must be a dict such as {'Group': {'Drug': 1, 'Placebo': -1}}, or "
            f"{{name: such a dict}} for several contrasts, not {weights!r}."
        )
    if all(_is_named(name, value, factors) for name, value in weights.items()):
        return [Request(str(name), _rules(value, factors, hint)) for name, value in weights.items()]
    return [Request(None, _rules(weights, factors, hint))]


def match_factor(name: object, factors: Sequence[Hashable]) -> Hashable | None:
    """Find the factor that the user means, whatever its letter case and stray spaces."""
    found = [factors[at] for at in Names(factors).closest(name)]
    if len(found) > 1:
        raise BayesNullError(f"{name!r} could mean {listing(found)}. Spell it exactly.")
    return found[0] if found else None


def check_contrast_count(contrasts: int, cells: int) -> None:
    """Refuse more weights than fit comfortably in memory."""
    if contrasts * cells > MAX_WEIGHTS:
        raise BayesNullError(
            f"{contrasts:,} contrasts on {cells:,} cells pass the limit of {MAX_WEIGHTS:,} "
            "weights. Ask for fewer, for example with bn.Pairwise(levels=[...])."
        )


def named_levels(requests: Sequence[Request]) -> dict[Hashable, list[object]]:
    """List the levels of each factor that the user named."""
    named: dict[Hashable, list[object]] = {}
    for request in requests:
        for factor, rule in request.rules.items():
            levels = named.setdefault(factor, [])
            if isinstance(rule, Written):
                levels += [level for written in rule.by_name.values() for level in written]
            else:
                levels += [rule.control] if isinstance(rule, Versus) else as_list(rule.levels)
    return named


def _is_rule(value: object) -> bool:
    if isinstance(value, str):
        return folded(value) in _SHORTHAND
    return isinstance(value, Mapping | pd.Series | AsGiven | Pairwise | Versus | Trend)


def _is_named(name: object, value: object, factors: Sequence[Hashable]) -> bool:
    """Tell {name: {factor: rule}} from {factor: {name: {level: weight}}}, which nests as deep."""
    if not isinstance(value, Mapping) or not value or not all(map(_is_rule, value.values())):
        return False
    return match_factor(name, factors) is None or all(
        match_factor(key, factors) is not None for key in value
    )


def _rules(weights: Weights, factors: Sequence[Hashable], hint: str) -> dict[Hashable, Rule]:
    rules: dict[Hashable, Rule] = {}
    for name, value in weights.items():
        factor = match_factor(name, factors)
        if factor is None:
            close = f" {suggestion(name, factors)}" if factors else ""
            raise BayesNullError(f"weights names {name!r}, which is not a factor.{close} {hint}")
        if factor in rules:
            raise BayesNullError(f"weights names {factor!r} twice. Give each factor once.")
        rules[factor] = _rule(name, value)
    return rules


def _rule(factor: object, value: Any) -> Rule:
    if isinstance(value, AsGiven):
        rule = _rule(factor, value.weights)
        return replace(rule, as_given=True) if isinstance(rule, Written) else rule
    if not _is_rule(value):
        raise BayesNullError(
            f"The weights of {factor!r} must be {{level: weight}}, bn.Pairwise(), "
            f"bn.Versus(control), bn.Trend() or one of {listing(_SHORTHAND)}, not {value!r}."
        )
    if isinstance(value, Pairwise | Versus | Trend):
        return value
    if isinstance(value, str):
        return _SHORTHAND[folded(value)]
    written = dict(value.items())
    if written and all(isinstance(row, Mapping) for row in written.values()):
        return Written(written)
    return Written({None: written})


def _describe(weights: Mapping[object, float]) -> str:
    """Write weights as a sum, the positive ones first: "June - August"."""
    text = ""
    for level, weight in sorted(weights.items(), key=lambda item: item[1] < 0):
        if weight:
            size = "" if abs(weight) == 1 else f"{abs(weight):.3g}*"
            text += f" {'-' if weight < 0 else '+'} {size}{spelling(level)}"
    return text[3:] if text[1] == "+" else f"-{text[3:]}"
