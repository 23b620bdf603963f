"""Give the rows of a table their priors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import aligned, as_numbers, refuse
from bayesnull._util.columns import find_column
from bayesnull._util.names import listing, suggestion
from bayesnull._util.terms import flat_terms, is_intercept
from bayesnull.effects import COLUMNS, Effects
from bayesnull.errors import BayesNullError
from bayesnull.priors import Prior
from bayesnull.priors.base import check_prior
from bayesnull.priors.parameters import Parameter
from bayesnull.result.analysis import Assignment
from bayesnull.result.layout import Layout

_SUGGESTED = 1000


@dataclass(frozen=True)
class Census:
    """What one part of a table needs to know about the whole."""

    terms: list[Any]
    """The terms that the prior may be naming, and some others to suggest."""
    has_effects: bool
    """Whether any row is more than an intercept."""


def census_of(effects: Effects, names: list[Any]) -> Census:
    """Survey one part of a table."""
    distinct = flat_terms(effects.term).unique() if names else effects.term[:0]
    terms = distinct[_shortlist(distinct, names)].tolist()
    return Census(terms, _has_effects(effects, is_intercept(effects.term)))


def merge_censuses(parts: list[Census], names: list[Any]) -> Census:
    """Join the surveys of all parts, and refuse names that are in none."""
    terms = list(dict.fromkeys(term for part in parts for term in part.terms))
    _terms_named(names, terms)
    return Census(terms, any(part.has_effects for part in parts))


def needs_units(prior: Prior | Mapping[Any, Prior]) -> bool:
    """Check the priors, and say whether any is in raw units."""
    priors = list(prior.values()) if isinstance(prior, Mapping) else [prior]
    if not priors:
        raise BayesNullError("prior names no term. Write it as {'dose': bn.HalfNormal(5)}.")
    for each in priors:
        check_prior(each)
    return not all(each.standardized for each in priors)


def assign(
    prior: Prior | Mapping[Any, Prior], effects: Effects, whole: Census | None = None
) -> list[Assignment]:
    """Bind one prior to every row but an intercept among others, or each prior to its term."""
    if isinstance(prior, Mapping):
        pairs = list(zip(prior.values(), _rows_of(list(prior), effects.term, whole), strict=True))
    else:
        intercept = is_intercept(effects.term)
        skip = intercept.any() and (
            whole.has_effects if whole else _has_effects(effects, intercept)
        )
        pairs = [(prior, np.flatnonzero(~intercept) if skip else None)]
    assignments = [Assignment(bind_to_table(each, effects, rows), rows) for each, rows in pairs]
    for each, rows in assignments:
        if each.standardized:
            _check_sample_size(effects, rows)
    return assignments


def bind_to_table(prior: Prior, effects: Effects, rows: Any = None) -> Prior:
    """Turn the prior's column names, Series and arrays into one value for each of `rows`."""
    table = effects.table

    def resolve(value: Parameter) -> Floats:
        if isinstance(value, pd.Series):
            value = _on_groups_or_rows(value, table)
            by_term = (
                not table.index.isin(value.index).all() and effects.term.isin(value.index).any()
            )
            if by_term:
                index = effects.term if rows is None else effects.term[rows]
                return aligned(value, index, "A parameter of the prior").to_numpy()
        values = column_values(table, value, "A parameter of the prior")
        if rows is not None and values.shape == rows.shape:
            return values
        values = Layout((len(table),)).flat(values)
        return values if rows is None else values[rows]

    return prior.bound(resolve, table.index if rows is None else table.index[rows])


def group_columns(table: pd.DataFrame) -> list[Any]:
    """Name the columns before `term` in an effects table, which is where `by=` puts its labels."""
    columns = table.columns.tolist()
    return columns[: columns.index("term")] if set(COLUMNS).issubset(columns) else []


def on_groups(value: Any, table: pd.DataFrame) -> Any:
    """Give each row its group's value, if `value` is a Series indexed by `by=` labels."""
    if not isinstance(value, pd.Series) or not (keys := group_columns(table)):
        return value
    named = set(value.index.names) <= set(keys)
    labels = table.set_index(list(value.index.names) if named else keys).index
    found = labels.isin(value.index) if labels.nlevels == value.index.nlevels else np.array(False)
    fits = found.all() or (found.any() and not table.index.isin(value.index).all())
    if named or (fits and not value.index.equals(table.index)):
        return aligned(value, labels, "A Series of values by group").set_axis(table.index)
    return value


def _on_groups_or_rows(value: pd.Series, table: pd.DataFrame) -> pd.Series:
    """Refuse a Series whose labels could as well be a finished table's rows as its groups."""
    grouped: pd.Series = on_groups(value, table)
    could_be_rows = value.index.names == table.index.names and table.index.isin(value.index).all()
    is_doubtful = grouped is not value and could_be_rows
    if is_doubtful and not grouped.equals(aligned(value, table.index, "A Series")):
        raise BayesNullError(
            "The labels of the prior's Series fit both the table's rows and its groups. For "
            f"groups, name its index: .rename_axis({group_columns(table)[0]!r}). For rows, add it "
            "to the table as a column."
        )
    return grouped


def column_values(table: pd.DataFrame, value: Any, name: str) -> Floats:
    """Read a column name, a Series aligned on the index, or plain values."""
    if isinstance(value, str):
        return as_numbers(find_column(table, value, name), f"Column {value!r}").copy()
    if isinstance(value, pd.Series):
        value = aligned(value, table.index, name)
    return as_numbers(value, name)


def _has_effects(effects: Effects, intercept: Any) -> bool:
    others = ~intercept
    # A row with neither a name nor an estimate is a blank line of the table.
    return bool(
        (others & ~np.isnan(effects.estimate)).any()
        or flat_terms(effects.term[others]).notna().any()
    )


def _rows_of(names: list[Any], terms: pd.Index, whole: Census | None) -> list[Any]:
    """Find the rows of each name."""
    codes, distinct = pd.factorize(flat_terms(terms), use_na_sentinel=False)
    listed = _shortlist(distinct, names)
    candidates = (distinct if len(listed) == len(distinct) else distinct[listed]).tolist()
    named = _terms_named(names, whole.terms if whole else candidates)
    owner_of = {term: number for number, found in enumerate(named) for term in found}
    # Small integers sort in linear time.
    owners = np.full(len(distinct), len(names), dtype=np.min_scalar_type(len(names)))
    owners[listed] = [owner_of.get(term, len(names)) for term in candidates]
    owners = owners[codes]
    counts = np.bincount(owners, minlength=len(names) + 1)
    return np.split(np.argsort(owners, kind="stable"), np.cumsum(counts))[: len(names)]


def _shortlist(distinct: Any, names: list[Any]) -> Any:
    """Give the positions of the terms that may match a name, and of some to suggest."""
    if len(distinct) <= _SUGGESTED:
        return np.arange(len(distinct))
    squeezed = distinct.astype(str).str.lower().str.replace("[\\s\xa0]", "", regex=True)
    wanted = ["".join(_spelling(name).lower().split()) for name in names]
    kept = squeezed.isin(wanted) | distinct.isin(names)
    kept[:_SUGGESTED] = True
    return np.flatnonzero(kept)


def _spelling(term: Any) -> str:
    """Spell a MultiIndex label as `tidy` does, so that either form names it."""
    return " ".join((": ".join(map(str, term)) if isinstance(term, tuple) else str(term)).split())


def _terms_named(names: list[Any], terms: list[Any]) -> list[list[Any]]:
    """Match names to terms. Letter case counts only where it tells two terms apart."""
    alike: dict[str, list[Any]] = {}
    for term in terms:
        alike.setdefault(_spelling(term).casefold(), []).append(term)
    named = []
    claimed: set[Any] = set()
    for name in names:
        found = alike.get(_spelling(name).casefold(), [])
        # "x" and "X" can be two predictors, but "x" and "x " cannot.
        found = [term for term in found if _spelling(term) == _spelling(name)] or found
        if terms and not found:
            raise BayesNullError(
                f"The prior names {name!r}, which is not a term. {suggestion(name, terms)}"
            )
        if len(set(map(_spelling, found))) > 1 or claimed.intersection(found):
            raise BayesNullError(
                f"The prior's term {name!r} is ambiguous: it matches {listing(found)}. "
                "Name each term once, spelt as in the table."
            )
        claimed.update(found)
        named.append(found)
    return named


def _check_sample_size(effects: Effects, rows: Any) -> None:
    """Refuse a standardized prior where the design does not fix n_eff."""
    at = slice(None) if rows is None else rows
    estimate, se, df, n_eff = map(effects.per_row, ("estimate", "se", "df", "n_eff"))
    t = estimate / se if effects.t is None else effects.t
    tested, unknown = ~np.isnan(t[at] + 0 * np.sign(df[at])), np.isnan(n_eff[at])
    if (unknown | ~tested).all():
        refuse(
            tested,
            np.nan,
            "A standardized prior needs n_eff",
            "Pass n_eff= to attach or bayes_factor: n for one sample or n pairs, or "
            "n1 * n2 / (n1 + n2) for two groups. A slope or a general contrast has none, so give "
            "it a prior in its own units.",
            effects.table.index[at],
        )
