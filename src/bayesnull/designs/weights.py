"""Read the `weights` argument of `contrast`."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.checks import as_number
from bayesnull._util.names import folded, listing, spelling, suggestion
from bayesnull.designs.columns import as_list
from bayesnull.designs.families import FactorWeights, Pairwise, Trend, Versus
from bayesnull.designs.labels import Labels
from bayesnull.errors import BayesNullError

type Weights = Mapping[Any, Any]

_SHORTHAND = {
    "pairwise": Pairwise(),
    "linear": Trend(1),
    "quadratic": Trend(2),
    "cubic": Trend(3),
}


@dataclass(frozen=True)
class Written:
    """Weights written out level by level. A row that the user did not name has the name None."""

    by_name: Mapping[Any, Mapping[Any, Any]]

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
            names.append(_describe(numbers) if name is None else str(name))
        return FactorWeights(names, weights)


type Rule = Written | Pairwise | Versus | Trend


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
    found = [f for f in factors if f == name] or [f for f in factors if folded(f) == folded(name)]
    if len(found) > 1:
        raise BayesNullError(f"{name!r} could mean {listing(found)}. Spell it exactly.")
    return found[0] if found else None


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
    return isinstance(value, Mapping | pd.Series | Pairwise | Versus | Trend)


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
    if not _is_rule(value):
        raise BayesNullError(
            f"The weights of {factor!r} must be {{level: weight}}, bn.Pairwise(), "
            f"bn.Versus(control), bn.Trend() or one of {listing(_SHORTHAND)}, not {value!r}."
        )
    if isinstance(value, Pairwise | Versus | Trend):
        return value
    if isinstance(value, str):
        return _SHORTHAND[folded(value)]  # type: ignore[return-value]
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
