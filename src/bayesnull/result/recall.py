"""Read back the analysis that a result table recorded. No heading is guessed at."""

import json
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Mask
from bayesnull._util.checks import (
    as_numbers,
    check_choice,
    check_correlation,
    check_counts,
    check_quantity,
    checked_threshold,
    refuse,
)
from bayesnull._util.columns import find_column
from bayesnull._util.names import Names, listing
from bayesnull._util.progress import blocks
from bayesnull.effects import JOINT, REMARKS, Effects
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LIKELIHOODS
from bayesnull.engine.likelihoods.base import Observed
from bayesnull.errors import BayesNullError, warn
from bayesnull.priors.stored import read_priors
from bayesnull.result.hypotheses import DEFAULT_THRESHOLD, Assignment, Hypotheses
from bayesnull.result.record import DEFAULTS, RECORD, VERSION

_TEXTS = (
    "prior",
    "against",
    "likelihood",
    "test",
    "statistic",
    "term",
    "term_column",
    "t_column",
    *REMARKS,
)
_FIELDS = frozendict.fromkeys(_TEXTS, str) | {"v": int, "by": list}
_NUMBERS = {"threshold", "t", *DEFAULTS, *JOINT}
# Files round numbers a little, which a reported B would not show.
_LOG_TOLERANCE = 0.005
# What `round(3)` does to an ordinary table, which may show in the last digit of B.
_ROUNDED = 0.05


class Recalled(NamedTuple):
    """The data and hypotheses of one set of results."""

    effects: Effects
    hypotheses: Hypotheses
    counts: Observed | None
    """Given in place of estimates, if the likelihood was binomial or that of r."""
    suffix: str

    def confirm(self, log_bf: Floats) -> None:
        """Refuse a table whose own results no longer follow from its numbers and record."""
        table, name = self.effects.table, f"log_bf10{self.suffix}"
        if not Names(table.columns).find(name):
            return
        stored = as_numbers(find_column(table, name, name), f"Column {name!r}")
        with np.errstate(invalid="ignore"):
            agrees = np.isclose(log_bf, stored, rtol=_LOG_TOLERANCE / 10, atol=_LOG_TOLERANCE)
            is_near = np.isclose(log_bf, stored, rtol=_ROUNDED / 5, atol=_ROUNDED)
        differs = ~agrees & ~np.isnan(stored)
        is_rounded = is_near & (stored == stored.round(6))
        refuse(
            differs & ~is_rounded,
            stored,
            f"Column {name!r} must follow from the table's numbers and its record",
            "They were edited, rounded or joined to other results since. Use the table as it "
            "was made, or pass the prior to analyse the numbers as they stand.",
            table.index,
        )
        if differs.any():
            warn(
                "The table was rounded, so Bayes factors from its numbers differ from its own by "
                f"up to {np.expm1(np.abs(log_bf - stored)[differs].max()):.1%}. For exact values, "
                "use the table as it was made."
            )


def recorded_suffixes(source: object) -> list[str]:
    """List the sets of results that a table has a record of."""
    labels = source.columns.tolist() if isinstance(source, pd.DataFrame) else []
    texts = (str(label[0] if isinstance(label, tuple) else label).strip() for label in labels)
    return [text[len(RECORD) :] for text in texts if text.lower().startswith(RECORD)]


def recall(table: pd.DataFrame, suffix: str) -> Recalled:
    """Read the set of results that has this suffix."""
    if table.columns.nlevels > 1:
        labels: list[Any] = table.columns.tolist()
        headings = [label if any(label[1:]) else label[0] for label in labels]
        plain = table.set_axis(pd.Index(headings, tupleize_cols=False), axis=1)
    else:
        plain = table
    column = find_column(plain, RECORD + suffix, "suffix")
    try:
        records = _Records(plain, column)
        hypotheses = records.hypotheses()
        numbers = {role: records.given(role) for role in (*DEFAULTS, *JOINT, "t")}
    except (ValueError, TypeError, SyntaxError, RecursionError) as error:
        raise BayesNullError(
            f"The record in column {column.name!r} cannot be read: {str(error).rstrip('.')}. "
            "Restore it from the original table, or drop that column and pass the prior and any "
            "other settings again."
        ) from None
    is_counts = bool(np.all(hypotheses.likelihood == "binomial")) and len(table) > 0
    is_r = bool(np.all(hypotheses.likelihood == "correlation")) and len(table) > 0
    values: dict[str, Any] = {
        role: records.used(role, *numbers[role], is_counts or is_r) for role in DEFAULTS
    }
    if "statistic" in records.fields:
        values |= {role: records.of_f_test(role, *numbers[role]) for role in JOINT}
    t = records.statistic(*numbers["t"], values)
    effects = Effects(
        term=records.terms(),
        **values,
        t=t,
        keys=records.keys(),
        **{name: records.texts(name, "") for name in REMARKS if name in records.fields},
        source=table,
    )
    counts = None
    if is_counts:
        hits, tries = (records.column(name) for name in ("successes", "trials"))
        check_counts(hits, tries, table.index)
        counts = {"successes": hits, "trials": tries, "null": values["null"]}
    if is_r:
        counts = {name: records.column(name) for name in ("r", "n")}
        check_correlation(counts["r"], counts["n"], table.index)
    return Recalled(effects, hypotheses, counts, suffix)


class _Records:
    """The distinct records of a column. The last is empty, and stands for rows that have none."""

    def __init__(self, table: pd.DataFrame, column: pd.Series) -> None:
        self.table, self.headings = table, Names(table.columns)
        self.codes, texts = pd.factorize(column)
        parts = blocks(len(texts), 20_000, "Records")
        self.records = [*(_parsed(text) for part in parts for text in texts[part].tolist()), {}]
        self.fields = set().union(*self.records)

    def field(self, name: str, default: Any = None) -> list[Any]:
        return [record.get(name, default) for record in self.records]

    def per_row(self, values: Any) -> Any:
        """Spread one value per record over the rows, unless they all share it."""
        used = values if np.any(self.codes < 0) or len(values) == 1 else values[:-1]
        return used[0] if np.all(used == used[0]) else values[self.codes]

    def texts(self, name: str, default: str) -> Any:
        return self.per_row(np.array(self.field(name, default), dtype=object))

    def hypotheses(self) -> Hypotheses:
        h1, h0 = (
            [
                Assignment(prior, None if len(rows) == len(self.codes) else rows)
                for prior, rows in read_priors(self.field(name), self.codes)
            ]
            for name in ("prior", "against")
        )
        # Rows without a record, such as empty ones, go along with the first that has one.
        first = self.records[0]
        likelihood = self.texts("likelihood", first.get("likelihood", DEFAULT_LIKELIHOOD))
        thresholds = self.field("threshold", first.get("threshold", DEFAULT_THRESHOLD))
        checked = {value: checked_threshold(value) for value in set(thresholds)}
        threshold = self.per_row(np.array([checked[value] for value in thresholds]))
        return Hypotheses(h1, h0, likelihood, threshold if np.ndim(threshold) else float(threshold))

    def given(self, role: str) -> tuple[Mask, Floats]:
        """Say which rows have a number in their record, and what it is."""
        has = np.array([role in record for record in self.records])[self.codes]
        return has, np.array(self.field(role, np.nan), dtype=float)[self.codes]

    def column(self, name: str, rows: Mask | None = None) -> Floats:
        """Read a column, or those of its cells that are in `rows`."""
        if not self.headings.find(name):
            raise BayesNullError(
                f"The table has lost its column {name!r}, which its analysis used. Keep that "
                "column when you select from a result table."
            )
        column = find_column(self.table, name, name)
        return as_numbers(column if rows is None else column.where(rows), f"Column {name!r}")

    def used(self, role: str, has: Mask, given: Floats, is_counts: bool) -> Floats:
        """Take a number from the record, or else from the column of its name."""
        values = given
        is_optional = (
            role in ("null", "n_eff") or is_counts or self.fields & {"t", "t_column", "statistic"}
        )
        if not has.all() and (self.headings.find(role) or not is_optional):
            values = np.where(has, given, self.column(role, ~has if has.any() else None))
        is_z = role == "df" and self.texts("test", "") == "z"
        values = np.where(np.isnan(values) & ~has, np.where(is_z, np.inf, DEFAULTS[role]), values)
        check_quantity(role, values, self.table.index, f"Column {role!r}")
        return values

    def of_f_test(self, role: str, has: Mask, given: Floats) -> Floats:
        """Read F or its numerator df, in the rows that have one."""
        wanted = (self.texts("statistic", "") == "F") & ~has
        values = np.where(wanted, self.column(role, wanted), given) if wanted.any() else given
        check_quantity(role, values, self.table.index, f"Column {role!r}")
        return values

    def statistic(self, has: Mask, given: Floats, values: dict[str, Floats]) -> Floats | None:
        if not self.fields & {"t", "t_column"}:
            return None
        t = np.where(has, given, (values["estimate"] - values["null"]) / values["se"])
        for name, rows in self._pointers("t_column"):
            t = np.where(rows, self.column(name, rows), t)
        return t

    def terms(self) -> pd.Index:
        pointers = [("term", np.ones(len(self.codes), dtype=bool)), *self._pointers("term_column")]
        named = [
            find_column(self.table, name, name).where(rows).reset_index(drop=True)
            for name, rows in pointers
            if self.headings.find(name)
        ]
        if "term" in self.fields:
            named.append(pd.Series(np.array(self.field("term"), dtype=object)[self.codes]))
        if not named:
            # read_csv puts an index that had no name in a column.
            saved = None if "Unnamed: 1" in self.table else self.table.get("Unnamed: 0")
            return self.table.index if saved is None else pd.Index(saved).rename(None)
        if self.table.index.dtype.kind == "O" and named[-1].hasnans:
            # After `concat`, some rows may have their names in the index and others in a column.
            names = pd.Series(self.table.index.get_level_values(-1).array)
            named.insert(0, names.where(names.map(lambda name: isinstance(name, str))))
        terms = named.pop()
        while named:
            terms = terms.astype(object).where(terms.notna(), named.pop())
        return pd.Index(terms.infer_objects(), name="term")

    def keys(self) -> pd.DataFrame | None:
        names = dict.fromkeys(name for names in self.field("by", []) for name in names)
        found = [at for name in names for at in self.headings.closest(name)[:1]]
        return self.table.iloc[:, found] if found else None

    def _pointers(self, field: str) -> list[tuple[str, Mask]]:
        names = np.array(self.field(field), dtype=object)
        return [(name, (names == name)[self.codes]) for name in dict.fromkeys(names) if name]


def _parsed(text: Any) -> dict[str, Any]:
    if isinstance(text, str) and not text.strip():
        return {}
    try:
        record = json.loads(text)
        version = record["v"]
    except ValueError, TypeError, KeyError:
        raise ValueError(f"{str(text)[:60]!r} is not a whole record") from None
    if version != VERSION:
        raise ValueError(f"its format is {version!r}, and a later bayesnull may be needed")
    odd = {"likelihood", "threshold"} - record.keys() or [
        name
        for name, value in record.items()
        if not isinstance(value, int | float | str if name in _NUMBERS else _FIELDS.get(name, ()))
    ]
    if odd:
        raise ValueError(f"its {listing(odd)} is missing or not as it was written")
    if record["likelihood"] not in ("binomial", "correlation"):
        check_choice(record["likelihood"], "likelihood", LIKELIHOODS)
    return record
