"""Give the rows of a table their priors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, compress
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.checks import aligned, as_numbers, refuse
from bayesnull._util.columns import find_column
from bayesnull._util.names import Names, listing, shortlist, suggestion
from bayesnull._util.terms import flat_terms, is_intercept
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError
from bayesnull.priors import Point, Prior
from bayesnull.priors.base import check_prior
from bayesnull.priors.parameters import Parameter, frozen
from bayesnull.result.hypotheses import Assignment, spread
from bayesnull.result.layout import Layout

type Priors = Prior | Mapping[Any, Prior | Mapping[Any, Prior]]


@dataclass(frozen=True)
class Census:
    """What one part of a table needs to know about the whole."""

    terms: list[Any]
    """The terms that the prior may be naming, and some others to suggest."""
    has_effects: bool
    """Whether any row is more than an intercept."""
    has_n_eff: bool
    has_se: bool


def census_of(effects: Effects, names: list[Any]) -> Census:
    """Survey one part of a table."""
    distinct = flat_terms(effects.term).unique() if names else effects.term[:0]
    terms = distinct[shortlist(distinct, [_flat(name) for name in names])].tolist()
    return Census(
        terms,
        _has_effects(effects, is_intercept(effects.term)),
        not np.isnan(effects.n_eff).all(),
        not np.isnan(effects.se).all(),
    )


def merge_censuses(parts: list[Census], names: list[Any]) -> Census:
    """Join the surveys of all parts, and refuse names that are in none."""
    terms = list(dict.fromkeys(term for part in parts for term in part.terms))
    _terms_named(names, terms)
    return Census(
        terms,
        any(part.has_effects for part in parts),
        any(part.has_n_eff for part in parts),
        any(part.has_se for part in parts),
    )


def by_name(priors: Mapping[Any, Any]) -> dict[Any, Prior]:
    """Write ``{group: {term: prior}}`` as ``{(group, term): prior}``."""
    named: dict[Any, Prior] = {}
    for name, prior in priors.items():
        if isinstance(prior, Mapping):
            named |= {
                (*_parts(name), *_parts(inner)): each for inner, each in by_name(prior).items()
            }
        else:
            named[name] = prior
    return named


def needs_units(prior: Priors) -> bool:
    """Check the priors, and say whether any is in raw units."""
    priors = list(by_name(prior).values()) if isinstance(prior, Mapping) else [prior]
    if not priors:
        raise BayesNullError("prior names no term. Write it as {'dose': bn.HalfNormal(5)}.")
    for each in priors:
        check_prior(each)
    return not all(each.standardized for each in priors)


def assign(prior: Priors, effects: Effects, whole: Census | None = None) -> list[Assignment]:
    """Bind one prior to every row but an intercept among others, or each prior to its term."""
    if isinstance(prior, Mapping):
        priors = by_name(prior)
        names = list(priors)
        if groups := not whole and _rows_of_groups(names, effects):
            rows_of = [rows[_beside_intercepts(effects.term[rows])] for rows in groups]
        else:
            rows_of = _rows_of(names, effects.term, whole)
        pairs: list[tuple[Prior, Codes | None]] = list(zip(priors.values(), rows_of, strict=True))
    else:
        intercept = is_intercept(effects.term)
        skip = intercept.any() and (
            whole.has_effects if whole else _has_effects(effects, intercept)
        )
        pairs = [(prior, np.flatnonzero(~intercept) if skip else None)]
    assignments = [Assignment(bind_to_table(each, effects, rows), rows) for each, rows in pairs]
    for each, rows in assignments:
        if each.standardized and not (whole and whole.has_n_eff):
            _check_sample_size(effects, rows)
        elif not each.standardized and effects.f is not None and not (whole and whole.has_se):
            _check_units(effects, rows)
    return assignments


def bind_to_table(prior: Prior, effects: Effects, rows: Any = None) -> Prior:
    """Turn the prior's column names, Series and arrays into one value for each of `rows`."""
    if prior.is_fixed():
        return prior
    table = effects.table

    def resolve(value: Parameter) -> Floats:
        if isinstance(value, pd.Series):
            value = _on_groups(value, effects)
            if not table.index.isin(value.index).all():
                terms = effects.term if rows is None else effects.term[rows]
                if not effects.term.isin(value.index).any() and terms.dtype == "str":
                    # A Series by term also serves stacked results, such as "crude: dose".
                    terms = terms.str.replace(r"^.*: ", "", regex=True)
                if terms.isin(value.index).any():
                    return aligned(value, terms, "A parameter of the prior").to_numpy()
        values = column_values(table, value, "A parameter of the prior")
        if rows is not None and values.shape == rows.shape:
            return values
        values = Layout((len(table),)).flat(values)
        return values if rows is None else values[rows]

    return prior.bound(resolve, table.index if rows is None else table.index[rows])


def _on_groups(value: pd.Series, effects: Effects) -> pd.Series:
    """Give each row its group's value, if `value` is indexed by `by=` labels."""
    keys, index = effects.keys, effects.index
    if keys is None or keys.columns.empty:
        return value
    named = set(value.index.names) <= set(keys.columns)
    labels = keys.set_index(list(value.index.names if named else keys.columns)).index
    found = labels.isin(value.index) if labels.nlevels == value.index.nlevels else np.array(False)
    covers_rows = bool(index.isin(value.index).all())
    if effects.source is None and not effects.term.astype(object).isin(value.index).any():
        # The caller has not seen these rows, so only a Series of exactly their numbers means them.
        covers_rows = value.index.equals(index) and bool(found.all() or not found.any())
        named |= not covers_rows
    fits = found.all() or (found.any() and not covers_rows)
    if not named and (not fits or value.index.equals(index)):
        return value
    grouped = aligned(value, labels, "A Series of values by group").set_axis(index)
    # Only a table that the caller holds has row labels that a Series could mean.
    could_be_rows = effects.source is not None and covers_rows and value.index.names == index.names
    if could_be_rows and not grouped.equals(aligned(value, index, "A Series")):
        raise BayesNullError(
            "The labels of the prior's Series fit both the table's rows and its groups. For "
            f"groups, name its index: .rename_axis({keys.columns[0]!r}). For rows, add it "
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


def per_effect(effects: Effects, value: Any, name: str) -> Floats:
    """Read a number, array, Series, column, or a dict of them by term.

    Terms that a dict leaves out get NaN, and so does an intercept among others unless it is named.
    """
    # A Point carries the numbers through the rules that match priors to rows.
    points: Priors = (
        {term: Point(frozen(each, name)) for term, each in value.items()}
        if isinstance(value, Mapping)
        else Point(frozen(value, name))
    )
    pieces = [(next(point.parameters()), rows) for point, rows in assign(points, effects)]
    return np.broadcast_to(spread(pieces, len(effects), np.nan), len(effects))


def _has_effects(effects: Effects, intercept: Any) -> bool:
    others = ~intercept
    # A row with neither a name nor an estimate is a blank line of the table.
    return bool(
        (others & ~np.isnan(effects.estimate)).any()
        or flat_terms(effects.term[others]).notna().any()
    )


def _beside_intercepts(terms: pd.Index) -> Mask:
    """Mark what a prior for all these terms is about: not an intercept, unless all are."""
    intercept = is_intercept(terms)
    return ~intercept | intercept.all()


def _parts(name: Any) -> tuple[Any, ...]:
    return name if isinstance(name, tuple) else (name,)


def _rows_of_groups(names: list[Any], effects: Effects) -> list[Codes] | None:
    """Find the rows of each group, or group and term, unless the names are meant as terms."""
    if effects.keys is None or effects.keys.columns.empty:
        return None
    columns = [*(pd.Index(column) for _, column in effects.keys.items()), flat_terms(effects.term)]
    codes, levels = zip(
        *(pd.factorize(each, use_na_sentinel=False) for each in columns), strict=True
    )
    known = [Names(each) for each in levels]
    if any(known[-1].find(_flat(name)) for name in names):
        return None
    depths = {len(_parts(name)) for name in names}
    cells = pd.Series(codes[0])
    rows_at = {n: cells.groupby(list(codes[:n])).indices for n in depths if n <= len(columns)}
    found, is_taken = [], np.zeros(len(effects), dtype=bool)
    for name in names:
        cell = [each.closest(part) for part, each in zip(_parts(name), known, strict=False)]
        key = tuple(at[0] if at else -1 for at in cell)
        rows = rows_at.get(len(_parts(name)), {}).get(key if len(key) > 1 else key[0])
        if rows is None or is_taken[rows].any():
            problem = (
                "is not a term, a group or a (group, term)" if rows is None else "is named twice"
            )
            choices = [label for each in known for label in each.labels]
            raise BayesNullError(f"The prior's {name!r} {problem}. {suggestion(name, choices)}")
        is_taken[rows] = True
        found.append(np.asarray(rows))
    return found


def _rows_of(names: list[Any], terms: pd.Index, whole: Census | None) -> list[Any]:
    """Find the rows of each name."""
    try:
        codes, distinct = pd.factorize(flat_terms(terms), use_na_sentinel=False)
    except TypeError as error:
        raise BayesNullError(
            "The terms hold lists or other collections, which no prior can name. Make them text "
            "with .astype(str)."
        ) from error
    listed = shortlist(distinct, [_flat(name) for name in names])
    candidates = (distinct if len(listed) == len(distinct) else distinct[listed]).tolist()
    named = _terms_named(names, whole.terms if whole else candidates)
    owner_of = {term: number for number, found in enumerate(named) for term in found}
    # Small integers sort in linear time.
    owners = np.full(len(distinct), len(names), dtype=np.min_scalar_type(len(names)))
    owners[listed] = [owner_of.get(term, len(names)) for term in candidates]
    owners = owners[codes]
    counts = np.bincount(owners, minlength=len(names) + 1)
    return np.split(np.argsort(owners, kind="stable"), np.cumsum(counts))[: len(names)]


def _flat(term: Any) -> Any:
    """Write a MultiIndex label as `tidy` does, so that either form names it."""
    return ": ".join(map(str, term)) if isinstance(term, tuple) else term


def _holding(name: Any, terms: Sequence[Any]) -> list[int]:
    """Find the terms that have `name` as a part, as "crude: dose" has "dose"."""
    owners, runs = [], []
    for at, term in enumerate(terms):
        parts = str(_flat(term)).split(": ")
        for start, stop in combinations(range(len(parts) + 1), 2):
            owners.append(at)
            runs.append(": ".join(parts[start:stop]))
    return list(dict.fromkeys(owners[at] for at in Names(runs).find(name)))


def _terms_named(names: list[Any], terms: list[Any]) -> list[list[Any]]:
    """Match names to terms, each of which may be named once."""
    known, named, claimed = Names(map(_flat, terms)), [], set[Any]()
    for name in names:
        found = [terms[at] for at in known.find(_flat(name)) or _holding(_flat(name), terms)]
        if len(found) > 1:
            kept = _beside_intercepts(pd.Index(list(map(_flat, found)), dtype=object))
            found = list(compress(found, kept))
        if terms and not found:
            raise BayesNullError(
                f"The prior names {name!r}, which is not a term. {suggestion(name, terms)}"
            )
        if claimed.intersection(found):
            raise BayesNullError(
                f"The prior's term {name!r} is ambiguous: it matches {listing(found)}. "
                "Name each term once, spelt as in the table."
            )
        claimed.update(found)
        named.append(found)
    return named


def _tested(effects: Effects) -> Mask:
    estimate, se, df = map(effects.per_row, ("estimate", "se", "df"))
    has_t = ~np.isnan(estimate / se if effects.t is None else effects.t)
    return (has_t if effects.f is None else has_t | ~np.isnan(effects.f)) & ~np.isnan(df)


def _check_units(effects: Effects, rows: Any) -> None:
    """Refuse a prior in raw units where no F has an se."""
    at = slice(None) if rows is None else rows
    if np.isnan(effects.per_row("se")[at]).all():
        refuse(
            _tested(effects)[at],
            np.nan,
            "F has no units, so a prior in raw units needs se",
            "Use bayesnull.anova on the data or the fit, or a standardized prior such as JZS(). "
            "Or pass se=, the SE of a difference between two levels, or for one numerator df the "
            "signed effect as estimate=. A table gives se only with sums of squares (pingouin's "
            "detailed=True) and terms that are all plainly factors, such as C(group).",
            effects.index[at],
        )


def _check_sample_size(effects: Effects, rows: Any) -> None:
    """Refuse a standardized prior where the design does not fix n_eff."""
    at = slice(None) if rows is None else rows
    tested, unknown = _tested(effects)[at], np.isnan(effects.per_row("n_eff")[at])
    if (unknown | ~tested).all():
        if effects.f is not None:
            refuse(
                tested & ~np.isnan(effects.per_row("f")[at]),
                np.nan,
                "A standardized prior needs n_eff. It must be known",
                "This source does not fix it. Use bayesnull.anova on the data or the fit, or "
                "bayesnull.compare_models. Or pass n_eff=: the subjects per level of the term, "
                "halved if it has a between-subject factor, or N / 4 for slopes.",
                effects.index[at],
            )
        refuse(
            tested,
            np.nan,
            "A standardized prior needs n_eff. It must be known",
            "Pass n_eff= to attach or bayes_factor: n for one sample or n pairs, or "
            "n1 * n2 / (n1 + n2) for two groups. A slope or a general contrast has none, so give "
            "it a prior in its own units.",
            effects.index[at],
        )
