"""Multiply the weights of single factors into contrasts on the cells of a design."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
lazy from scipy.sparse import csr_array, eye_array, kron, vstack

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.names import listing, spelling
from bayesnull.designs.groups import one_each
from bayesnull.designs.labels import Labels
from bayesnull.designs.weights import FactorWeights, Request, check_contrast_count, sums_to_zero
from bayesnull.effects import Texts, join_notes
from bayesnull.errors import BayesNullError

MAX_CELLS = 10_000


class CellWeights(NamedTuple):
    """Sparse rows of weights on cells, and the row that each contrast uses."""

    rows: csr_array
    which: Codes

    @classmethod
    def of(cls, weights: Floats) -> CellWeights:
        """Give each row of `weights` to one contrast."""
        return cls(csr_array(weights), np.arange(len(weights)))

    @classmethod
    def joined(cls, requests: Sequence[CellWeights], repeats: int) -> CellWeights:
        """Join several requests in the order of `side_by_side`."""
        starts = np.cumsum([0, *(each.rows.shape[0] for each in requests[:-1])])
        which = [[each.which + start] for each, start in zip(requests, starts, strict=True)]
        rows = vstack([each.rows for each in requests], format="csr")
        return cls(rows, side_by_side(which, repeats)[0])


@dataclass(frozen=True)
class Contrasts:
    """The rows that one request asks for, repeated at each level of the `by=` factors."""

    terms: list[str]
    notes: Texts
    weights: dict[Hashable, csr_array]
    """For each factor, its distinct rows of weights, with a column per level."""
    picks: dict[Hashable, Codes]
    """For each factor, the row that each contrast uses."""
    averaged: frozenset[Hashable]
    """The factors that the request left out."""

    def crossed(self, factors: Sequence[Labels]) -> CellWeights:
        """Give the weights on the crossing of some factors, the last varying fastest."""
        parts = [self.weights[factor.name] for factor in factors]
        which = np.zeros(len(self.terms), dtype=np.intp)
        for factor, part in zip(factors, parts, strict=True):
            which = which * part.shape[0] + self.picks[factor.name]
        rows = reduce(partial(kron, format="csr"), parts or [np.ones((1, 1))])
        return CellWeights(csr_array(rows), which)

    def on_cells(self, factors: Sequence[Labels]) -> Floats:
        """Write out `crossed`, with a row for each contrast."""
        rows, which = self.crossed(factors)
        return rows[which].toarray()

    def compares_means(self, factors: Sequence[Labels]) -> Mask:
        """Mark the rows that take only averages, or differences of averages, of these factors.

        Only then is estimate / SD a Cohen's d: any other scale would rescale a standardized prior.
        """
        plain = np.ones(len(self.terms), dtype=bool)
        for factor in factors:
            weights = self.weights[factor.name]
            gross, net = abs(weights).sum(axis=1), weights.sum(axis=1)
            plus, minus = (gross + net) / 2, (gross - net) / 2
            is_plain = np.isclose(plus, 1) & (np.isclose(minus, 1) | (minus == 0))
            plain &= is_plain[self.picks[factor.name]]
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
    varied = {factor.name: eye_array(len(factor.levels), format="csr") for factor in by}
    varied |= {name: rows.weights for name, rows in asked.items()}
    weights = {
        name: csr_array(np.full((1, len(factor.levels)), 1 / len(factor.levels)))
        for name, factor in known.items()
        if name not in varied
    }
    weights = varied | weights
    places = np.indices([rows.shape[0] for rows in weights.values()]).reshape(len(weights), -1)
    picks = dict(zip(weights, places, strict=True))
    parts = list(asked.values())
    terms = _terms(request.name, parts)
    averaged = _averaged_note([factor for factor in factors if factor.name not in varied])
    notes = join_notes(*(part.note for part in parts), averaged, _unbalanced_note(parts))
    return Contrasts(
        terms * repeats, np.tile(notes, repeats), weights, picks, frozenset(known.keys() - varied)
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
    labelled = [zip(part.names, np.diff(part.weights.indptr), strict=True) for part in parts]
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
