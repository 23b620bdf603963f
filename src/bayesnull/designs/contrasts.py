"""Multiply the weights of single factors into contrasts on the cells of a design."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.names import listing, spelling
from bayesnull.designs.groups import one_each
from bayesnull.designs.labels import Labels
from bayesnull.designs.weights import FactorWeights, Request, check_contrast_count, sums_to_zero
from bayesnull.effects import Texts, join_notes
from bayesnull.errors import BayesNullError

MAX_CELLS = 10_000


@dataclass(frozen=True)
class Contrasts:
    """The rows that one request asks for, repeated at each level of the `by=` factors."""

    terms: list[str]
    notes: Texts
    weights: dict[Hashable, Floats]
    """For each factor, a row per contrast and a column per level."""
    averaged: frozenset[Hashable]
    """The factors that the request left out."""

    def on_cells(self, factors: Sequence[Labels]) -> Floats:
        """Give the weights on the crossing of some factors, the last varying fastest."""
        cells = np.ones((len(self.terms), 1))
        for factor in factors:
            cells = cells[:, :, None] * self.weights[factor.name][:, None, :]
            cells = cells.reshape(len(self.terms), -1)
        return cells

    def compares_means(self, factors: Sequence[Labels]) -> Mask:
        """Mark the rows that take only averages, or differences of averages, of these factors.

        Only then is estimate / SD a Cohen's d: any other scale would rescale a standardized prior.
        """
        plain = np.ones(len(self.terms), dtype=bool)
        for factor in factors:
            weights = self.weights[factor.name]
            plus, minus = (np.maximum(sign * weights, 0).sum(axis=1) for sign in (1, -1))
            plain &= np.isclose(plus, 1) & (np.isclose(minus, 1) | (minus == 0))
        return plain


def build_contrasts(request: Request, factors: Sequence[Labels], by: Sequence[Labels]) -> Contrasts:
    """Cross the request's rules. Factors that it leaves out are averaged with equal weights."""
    cells = count_cells(factors)
    known = {factor.name: factor for factor in factors}
    asked = {name: rule._rows(known[name]) for name, rule in request.rules.items()}
    for factor in by:
        if factor.name in asked:
            raise BayesNullError(
                f"{factor.name!r} is in both weights and by=. Weight its levels, or test at "
                "each of them, but not both."
            )
    repeats = math.prod(len(factor.levels) for factor in by)
    sizes = [len(rows.names) for rows in asked.values()]
    check_contrast_count(repeats * math.prod(sizes), cells)
    varied = {factor.name: np.eye(len(factor.levels)) for factor in by}
    varied |= {name: rows.weights for name, rows in asked.items()}
    picks = np.indices([len(rows) for rows in varied.values()]).reshape(len(varied), -1)
    weights = {
        name: np.full((picks.shape[1], len(factor.levels)), 1 / len(factor.levels))
        for name, factor in known.items()
    }
    weights |= {name: rows[pick] for (name, rows), pick in zip(varied.items(), picks, strict=True)}
    parts = list(asked.values())
    terms = _terms(request.name, parts)
    averaged = _averaged_note([factor for factor in factors if factor.name not in varied])
    notes = join_notes(*(part.note for part in parts), averaged, _unbalanced_note(parts))
    return Contrasts(
        terms * repeats, np.tile(notes, repeats), weights, frozenset(known.keys() - varied)
    )


def lone_levels(level: Codes, person: Codes, count: int) -> Codes:
    """Find the levels that have one subject where others have more, from each row's codes."""
    level, person = level[level >= 0], person[level >= 0]
    example = one_each(level, person, count)
    several = np.bincount(level[person != example[level]], minlength=count) > 0
    return np.flatnonzero((example >= 0) & ~several & several.any())


def refuse_lone_level(factor: Labels, lone: Codes) -> None:
    """Refuse to give one subject a whole level's share of an average."""
    if len(lone):
        raise BayesNullError(
            f"The contrast would average over {factor.name!r}, but only one subject has "
            f"{listing(factor.levels[lone], 5)}, and would count as much as a whole level. "
            "Correct the label if it is mistyped, drop that subject, or weight the levels of "
            f"{factor.name!r} yourself."
        )


def level_grid(by: Sequence[Labels]) -> pd.DataFrame:
    """List the combinations of the `by=` factors in the order that `build_contrasts` uses."""
    grid = pd.DataFrame(index=pd.RangeIndex(1))
    for factor in by:
        grid = grid.merge(pd.DataFrame({factor.name: factor.levels}), how="cross")
    return grid


def side_by_side(requests: Sequence[Sequence[Any]], repeats: int) -> list[Any]:
    """Join each field of several requests, keeping the rows of each `by=` level together."""
    fields = []
    for parts in zip(*requests, strict=True):
        runs = [np.reshape(part, (repeats, -1, *np.shape(part)[1:])) for part in parts]
        fields.append(np.concatenate(np.hstack(runs)))
    return fields


def count_cells(factors: Sequence[Labels]) -> int:
    """Count the cells of the full crossing, refusing too many."""
    cells = math.prod(len(factor.levels) for factor in factors)
    if cells > MAX_CELLS:
        sizes = ", ".join(f"{factor.name!r} has {len(factor.levels):,}" for factor in factors)
        raise BayesNullError(
            f"The design has {cells:,} cells, and the limit is {MAX_CELLS:,}. Of levels, {sizes}. "
            "Check that no ID or continuous column is used as a factor, or use fewer factors."
        )
    return cells


def _terms(name: str | None, parts: Sequence[FactorWeights]) -> list[str]:
    labelled = [zip(part.names, np.count_nonzero(part.weights, 1), strict=True) for part in parts]
    terms = [_term(pieces) for pieces in product(*labelled)]
    if name is None:
        return terms
    return [name] if len(terms) == 1 else [f"{name}: {term}" for term in terms]


def _term(pieces: Sequence[tuple[str, int]]) -> str:
    """Name a product of weights, each given with the number of levels that it involves."""
    compared = [spelling(text) for text, levels in pieces if levels > 1]
    held = ", ".join(text for text, levels in pieces if levels == 1)
    if len(compared) > 1:
        compared = [f"({text})" for text in compared]
    return " at ".join(filter(None, [" x ".join(compared), held]))


def _averaged_note(factors: Sequence[Labels]) -> str:
    """Count the levels averaged over, since a mistyped label would be one with a full share."""
    counts = [f"{spelling(f.name)} ({len(f.levels)} levels)" for f in factors if len(f.levels) > 1]
    return f"averaged over {', '.join(counts)}" if counts else ""


def _unbalanced_note(parts: Sequence[FactorWeights]) -> Texts:
    """Flag the rows that test a level rather than a difference, as a mistyped weight would."""
    balanced = [sums_to_zero(part.weights) for part in parts]
    is_difference = np.any(np.meshgrid(*balanced, indexing="ij"), axis=0).ravel()
    return np.where(is_difference, "", "the weights do not sum to zero")
