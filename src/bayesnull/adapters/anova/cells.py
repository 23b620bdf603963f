"""Derive n_eff and se from one ANOVA table, read as having equal cells.

A term of k factors has se² = 2ᵏ × MSE / (observations in each of its cells). Its n_eff is the
subjects in each of its cells, halved if it has a between-subject factor. NaN is "not fixed".
"""

import re
from collections.abc import Collection
from math import isclose, isfinite, nan, prod, sqrt
from typing import NamedTuple

from bayesnull.adapters.anova.programs import Design

type Size = tuple[float, float]
"""A term's n_eff and se."""

_UNKNOWN = (nan, nan)
_FACTOR = re.compile(r"(C|factor|as\.factor|ordered)\(.*\)")
_CALL = re.compile(r"(?!Q\()[\w.]+\(.*\)")
_CENTRED = re.compile(r"C\(.*,.*\b(Sum|Helmert|Poly|Diff|contr\.(sum|helmert|poly))\b.*\)")


class Term(NamedTuple):
    """A tested row. The intercept has no factors."""

    factors: tuple[str, ...]
    df1: float
    df: float
    mse: float
    epsilon: float


def sizes(design: Design, terms: list[Term], has_error_row: bool) -> list[Size]:
    """Give the size of each term of one table."""
    match design:
        case "one-way":
            return [_one_way(term) for term in terms]
        case "between" | "ancova" | "linear" if has_error_row:
            return _linear(design, terms)
        case "within" | "two within":
            complete = _is_crossed(terms) and len(terms) == (1 if design == "within" else 3)
            if complete:
                return _factorial(terms, between=())
            return [(term.df / term.df1 + 1, nan) for term in terms]
        case "mixed" if len(terms) == 3 and _is_crossed(terms):
            between = [name for name, term in _mains(terms).items() if not isfinite(term.epsilon)]
            if len(between) == 1:
                return _factorial(terms, between)
        case "factorial" if _is_crossed(terms):
            if (found := _between_factors(terms)) is not None:
                return _factorial(terms, found)
    return [_UNKNOWN] * len(terms)


def _one_way(term: Term) -> Size:
    # Welch's df are not whole, and do not count the subjects.
    n = (term.df1 + term.df + 1) / (term.df1 + 1) if term.df.is_integer() else nan
    return n / 2, nan


def _mains(terms: list[Term]) -> dict[str, Term]:
    return {term.factors[0]: term for term in terms if len(term.factors) == 1}


def _is_crossed(terms: list[Term]) -> bool:
    """Tell whether every main effect and interaction is there."""
    mains, effects = _mains(terms), [term for term in terms if term.factors]
    named = {name for term in effects for name in term.factors}
    return bool(mains) and named == mains.keys() and len(effects) == 2 ** len(mains) - 1


def _linear(design: Design, terms: list[Term]) -> list[Size]:
    """Size the terms of a model with one error term, among which may be slopes."""
    mains = _mains(terms)
    has_intercept = any(not term.factors for term in terms)
    total = sum(term.df1 for term in terms) + terms[0].df + (not has_intercept)

    def is_factor(name: str) -> bool:
        if design == "between" or _FACTOR.fullmatch(name):
            return True
        # One df may be two levels or a slope, and several may be a spline.
        return mains[name].df1 > 1 and (design == "ancova" or not _CALL.fullmatch(name))

    levels = {name: term.df1 + 1 for name, term in mains.items() if is_factor(name)}
    # Adjusting for a covariate widens the SE by an amount that the table does not show.
    has_units = design != "ancova" and all(set(term.factors) <= levels.keys() for term in terms)

    def size(term: Term) -> Size:
        own = set(term.factors)
        crossed = {name for other in terms if own < set(other.factors) for name in other.factors}
        if has_intercept and not all(map(_CENTRED.fullmatch, crossed - own)):
            # Type III with dummy coding tests the term at the others' reference levels only.
            return _UNKNOWN
        if len(own) == 1 and not own <= levels.keys():
            # Slopes and two-level factors have the same n_eff.
            return total / 4, nan
        counts = [levels.get(name, nan) for name in own]
        if prod(count - 1 for count in counts) != term.df1:
            return _UNKNOWN
        n = total / prod(counts)
        return n / 2, sqrt(2 ** len(own) * term.mse / n) if has_units else nan

    return list(map(size, terms))


def _between_factors(terms: list[Term]) -> list[str] | None:
    """Find the factors that leave a term's error as it is when they are crossed with it."""
    errors = {frozenset(term.factors): (term.df, term.mse) for term in terms}
    if len(terms) == 1:
        (name,), df1, df, *_ = terms[0]
        if not df1.is_integer():
            return []
        # A within-subject error has a multiple of the term's df, and a between-subject one may.
        return [name] if df % df1 else None
    return [
        name
        for name in _mains(terms)
        if all(errors[own | {name}] == error for own, error in errors.items())
    ]


def _factorial(terms: list[Term], between: Collection[str]) -> list[Size]:
    """Size the terms of a fully crossed design."""
    mains = _mains(terms)
    # Corrected df keep their ratio, but no longer count the levels.
    levels = {name: term.df1 + 1 if term.df1.is_integer() else nan for name, term in mains.items()}
    name, first = min(mains.items(), key=lambda main: main[0] not in between)
    subject_df = first.df if name in between else first.df / first.df1
    if isclose(subject_df, round(subject_df), rel_tol=0.01):
        subject_df = round(subject_df)
    subjects = subject_df + prod(levels[name] for name in between)
    observations = subjects * prod(n for name, n in levels.items() if name not in between)

    def size(term: Term) -> Size:
        groups = [levels[name] for name in term.factors if name in between]
        df = subject_df * prod(levels[name] - 1 for name in term.factors if name not in between)
        # afex divides the error's sum of squares by the corrected df.
        mse = term.mse * term.df / df
        n = observations / prod(levels[name] for name in term.factors)
        return subjects / prod(groups) / (2 if groups else 1), sqrt(
            2 ** len(term.factors) * mse / n
        )

    return list(map(size, terms))
