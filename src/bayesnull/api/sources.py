"""Read what a verb was given: plain numbers, a source, or a table of earlier results."""

import numbers
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.names import listing
from bayesnull._util.printed import interval_ends
from bayesnull._util.terms import is_intercept
from bayesnull.adapters.reading import (
    is_effects_table,
    overridden,
    read_effects,
    refuse_unrecorded_ratios,
)
from bayesnull.adapters.tables.stacked import told_apart
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError
from bayesnull.priors import Prior
from bayesnull.result.layout import lay_out
from bayesnull.result.recall import Recalled, recall, recorded_suffixes

# By exact type, since scipy's test results are tuples too.
_PLAIN = frozenset({float, int, list, tuple, range, str, type(None), type(pd.NA)})


def is_source(first: object) -> bool:
    """Say whether an argument is a table, model or test, as opposed to numbers."""
    if type(first) in _PLAIN or isinstance(first, numbers.Number | pd.Series):
        return False
    # Arrays of any library are numbers, unless they have named columns.
    return not hasattr(first, "__array__") or hasattr(first, "columns")


def read(
    source: Any, overrides: dict[str, Any], needs_units: bool = True, suffix: str = ""
) -> tuple[Effects, Recalled | None]:
    """Read a source. A result table is read by its record, from the first set unless named."""
    effects, recalled = read_rows(source, overrides, needs_units, suffix)
    if not recalled and effects.overlap is not None and not effects.symbol:
        effects = replace(effects, symbol="b") if is_intercept(effects.term).any() else effects
    if effects.source is None or overrides.get("term") is not None:
        return effects, recalled
    named = told_apart(effects, as_keys=recalled is not None or is_effects_table(effects.source))
    if recalled and effects is recalled.effects:
        recalled = recalled._replace(effects=named)
    return named, recalled


def read_rows(
    source: Any, overrides: dict[str, Any], needs_units: bool = True, suffix: str = ""
) -> tuple[Effects, Recalled | None]:
    """Read a source, or part of a long table, without what only the whole can show."""
    if not (sets := recorded_suffixes(source)):
        return read_effects(source, needs_units=needs_units, **overrides), None
    recalled = recall(source, next(each for each in (suffix, "", sets[0]) if each in sets))
    effects = recalled.effects
    refuse_unrecorded_ratios(effects)
    if given := {role: value for role, value in overrides.items() if value is not None}:
        effects = overridden(effects, given, needs_units)
    if needs_units and effects.t is not None and np.isnan(effects.se).all():
        raise BayesNullError(
            "The table has a test statistic but no estimate, so no units. Give it with estimate=."
        )
    return effects, recalled


def check_recorded(source: Any, suffix: str) -> None:
    """Refuse a source that has no one analysis to repeat."""
    sets = recorded_suffixes(source)
    if not sets:
        raise BayesNullError(
            "There is no prior, and no record of one, such as attach adds to a table. Give a "
            "model of H1, as in bayes_factor(table, bn.HalfNormal(5))."
        )
    if suffix not in sets and (suffix or len(sets) > 1):
        raise BayesNullError(
            f"Choose a set of results with suffix=. The table has {listing(sets)}."
        )


def as_effects(first: Any, **overrides: Any) -> Effects:
    """Read estimates or a source."""
    if not is_source(first):
        given = {"estimate": first} | {k: v for k, v in overrides.items() if v is not None}
        layout, values = lay_out(given)
        index = pd.RangeIndex(layout.rows) if layout.labels is None else layout.labels
        first, overrides = pd.DataFrame(dict(zip(given, values, strict=True)), index=index), {}
    return read(first, overrides)[0]


def with_prior_last(prior: Any, *given: Any) -> tuple[Any, ...]:
    """Give the prior and the other arguments, when it may have taken the place of any of them."""
    for at, value in enumerate(given):
        if isinstance(value, Prior) or (at and isinstance(value, dict)):
            if prior is not None or any(later is not None for later in given[at + 1 :]):
                raise BayesNullError("Give the prior once: after the data, or as prior=.")
            return value, *given[:at], *[None] * (len(given) - at)
    return prior, *given


def once(name: str, by_position: Any, by_name: Any) -> Any:
    """Take an argument that may be given in either way."""
    if by_position is not None and by_name is not None:
        raise BayesNullError(f"{name} is given twice, by position and as {name}=. Drop one.")
    return by_name if by_position is None else by_position


def as_printed(ci: Any, level: float | None, p: Any, ratio: bool) -> dict[str, Any]:
    """Check the arguments that stand for an SE or a ratio, and give those that are set."""
    if ci is None and level is None and p is None and ratio is False:
        return {}
    if not isinstance(ratio, bool | np.bool_):
        raise BayesNullError(f"ratio must be True or False, not {ratio!r}.")
    if level is not None and ci is None:
        raise BayesNullError("level= is that of an interval. Give ci=(lower, upper) too.")
    ci = None if ci is None else interval_ends(ci)
    return {"ci": ci, "level": level, "p": p, "ratio": bool(ratio) or None}
