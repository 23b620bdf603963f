"""The numbers found so far, from the caller's overrides to the finished effects."""

import re
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Mask, Values
from bayesnull._util.checks import aligned, as_numbers, check_quantity, refuse, se_from_t
from bayesnull._util.columns import find_column, with_columns
from bayesnull._util.names import folded, listing
from bayesnull._util.printed import interval_ends, read_p
from bayesnull.adapters.tables.programs import RATIO_WORD
from bayesnull.adapters.tables.rounding import Span, printed
from bayesnull.adapters.tables.sheet import LOG_RATIO, Sheet, described, is_among, key, roles_of
from bayesnull.adapters.tables.terms import as_index, find_terms
from bayesnull.effects import NUMBERS, Effects, Texts
from bayesnull.errors import BayesNullError

LOG_FIX = (
    "The prior goes on the log ratio. Pass ratio=True, or estimate=np.log(table[{name!r}]) with "
    "se= that of the log."
)
_NO_TEST = 999
"""What Mplus prints for the test of a fixed parameter."""
_COEFFICIENTS = "coef | coeff | coefficient | coefficients | slope"
_ORDER = ("term", "estimate", "se", "t", "df", "null", "n_eff")


@dataclass
class Draft:
    """A table being read. A quantity is None until it is found, and may be one number."""

    sheet: Sheet
    needs_units: bool
    given: frozenset[str]
    term: pd.Index | None = None
    estimate: Values | None = None
    se: Values | None = None
    t: Values | None = None
    df: Values | None = None
    null: Values | None = None
    n_eff: Values | None = None
    annotations: dict[str, Any] = field(default_factory=dict)
    """Columns that the result needs in order to be understood, such as `scale`."""
    scale: Texts | None = None
    notes: Texts | None = None
    overlap: Texts | None = None
    same_people: list[int] = field(default_factory=list)
    """The label columns whose values do not stand for separate samples."""
    printed: dict[str, Any] = field(default_factory=dict)
    """The caller's `ci`, `level`, `p` and `ratio`, with any columns read."""
    columns: dict[str, Any] = field(default_factory=dict)
    """The label of the column that each quantity came from."""
    is_joint: bool = False
    """Whether the reading of a row has leant on other rows."""
    units_fix: str = ""
    """What to tell the user if the estimate or SE stays unknown."""

    @classmethod
    def start(cls, sheet: Sheet, overrides: dict[str, Any], needs_units: bool) -> Self:
        """Take the caller's overrides, then the columns that bear this package's own names."""
        draft = cls(sheet, needs_units, frozenset(overrides))
        draft._take_printed(overrides)
        for role in _ORDER:
            if role not in overrides:
                continue
            if role == "term":
                draft.term = draft._given_terms(overrides[role])
            else:
                draft._set(role, *draft._given(overrides[role], role))
        for role in NUMBERS:
            if role in sheet.headings:
                if [sheet.headings[at] for at in sheet.candidates(role)] == [role]:
                    draft.take(role)
            elif role in draft.index.names and role not in overrides and not sheet.has(role):
                draft._set(role, draft.index.get_level_values(role), f"Index level {role!r}")
        if sheet.is_result and any(map(sheet.has, ("t", "z", "statistic"))):
            draft._forget_blank_units()
        is_open = (
            draft.estimate is None and sheet.only is None and "estimate" in sheet.keys.values()
        )
        if sheet.log_ratio is not None and (is_open or draft.estimate_key == "estimate"):
            draft._recall_ratio()
        return draft

    @property
    def reading(self) -> str:
        """A sentence that says which column was read as what."""
        read = [f"{label!r} as the {role}" for role, label in self.columns.items()]
        return f" The table was read with {', '.join(read)}." if read else ""

    @property
    def se_column(self) -> str:
        """The heading that the caller named as `se`."""
        return str(self.columns.get("se", "")) if "se" in self.given else ""

    @property
    def estimate_key(self) -> str:
        """The heading that the estimate came from, as a key."""
        label = self.columns.get("estimate", "")
        return key(str(label[-1] if isinstance(label, tuple) else label))

    @property
    def index(self) -> pd.Index:
        """The row labels, for messages."""
        return self.sheet.frame.index

    @property
    def has_new_se(self) -> bool:
        """Whether the caller gave an SE other than the table's own, which need not fit its t."""
        own = {str(self.sheet.labels[at]) for at in self.sheet.positions("se")}
        return "se" in self.given and not (self.se_column and own <= {self.se_column})

    @property
    def effect(self) -> Floats:
        """The estimate − null."""
        return self.rows(self.estimate) - self.null_or_zero

    @property
    def null_or_zero(self) -> Values:
        """The null, which is zero unless something says otherwise."""
        return 0.0 if self.null is None else self.null

    def take(self, role: str, heading: str | None = None) -> None:
        """Fill a quantity from its column, unless it is known already."""
        if getattr(self, role) is None and not (role == "se" and self.given & {"ci", "p"}):
            column = self.sheet.column(heading or role)
            if column is not None:
                self._set(role, *self._column(column, role))

    def offer(self, **found: Any) -> None:
        """Fill the quantities that are still unknown, refusing impossible values."""
        for role, values in found.items():
            if getattr(self, role) is None and values is not None:
                if role != "term":
                    check_quantity(role, values, self.index)
                setattr(self, role, values)

    def rows(self, values: Values | None) -> Floats:
        """Spread a constant over the rows without copying it. What is unknown is NaN."""
        return np.broadcast_to(np.nan if values is None else values, len(self.index))

    def _set(self, role: str, values: Any, name: str) -> None:
        numbers = as_numbers(values, name)
        self._check_length(role, numbers)
        if role in ("se", "df") and role in self.columns and not numbers.all():
            numbers = np.where((numbers == 0) & self._base_levels(), np.nan, numbers)
        check_quantity(role, numbers, self.index, name)
        setattr(self, role, numbers)

    def _base_levels(self) -> Mask:
        """Mark the rows that a model fixed, such as base levels, and so did not test."""
        sheet, is_ratio = self.sheet, "ratio" in self.printed
        estimate = self.estimate
        if estimate is None:
            estimate = sheet.clues("ratio" if is_ratio and sheet.has("ratio") else "estimate")
        kinds = [role for role in ("t", "z", "statistic", "wald", "chi_square") if sheet.has(role)]
        is_untested = np.isnan(np.array([sheet.clues(role) for role in kinds])).all(axis=0)
        # Where the table has no tests, an SE of 0 beside another value may only be rounded.
        is_fixed = np.equal(estimate, int(is_ratio)) | np.isnan(estimate) | bool(kinds)
        return np.asarray((is_fixed & is_untested) | (sheet.clues("p") == _NO_TEST))

    def _column(self, column: pd.Series, role: str) -> tuple[pd.Series, str]:
        self.columns[role] = column.name
        cells = self.sheet.cells(column)
        if role == "se" and cells.dtype.kind in "OU":
            cells = cells.str.replace(r"^\((.*)\)$", r"\1", regex=True)
        return cells, described(column)

    def _given(self, value: Any, role: str, argument: str = "") -> tuple[Any, str]:
        """Give the cells that an argument stands for, and what to call them."""
        if self._names_a_column(value, role):
            return self._column(find_column(self.sheet.frame, value, argument or role), role)
        return self._aligned(value, role), role

    def _take_printed(self, overrides: dict[str, Any]) -> None:
        ways = [name for name in ("se", "t", "ci", "p") if name in overrides]
        if len(ways) > 1 and ways != ["se", "t"]:
            raise BayesNullError(f"{ways[-2]}= and {ways[-1]}= each give the SE. Pass only one.")
        self.printed = {name: overrides[name] for name in ("level", "ratio") if name in overrides}
        if "p" in overrides:
            self.printed["p"] = read_p(*self._given(overrides["p"], "p"))
        if "ci" in overrides:
            for role, end in zip(("lower", "upper"), interval_ends(overrides["ci"]), strict=True):
                self.printed[role] = as_numbers(*self._given(end, role, "ci"))
        for role, values in self.printed.items():
            self._check_length(role, values)

    def _given_terms(self, value: Any) -> pd.Index:
        if self._names_a_column(value, "term"):
            if len(self.index) == 1 and isinstance(value, str) and not self._has_label(value):
                return pd.Index([value])
            return as_index(find_column(self.sheet.frame, value, "term"))
        values = aligned(value, self.index, "term") if isinstance(value, pd.Series) else value
        terms: pd.Index = pd.Index(values if pd.api.types.is_list_like(values) else [values])
        self._check_length("term", terms)
        return terms

    def _has_label(self, name: str) -> bool:
        return (
            self.sheet.has(name)
            or key(name) in map(key, self.sheet.headings)
            or name in self.index.names
        )

    def _names_a_column(self, value: Any, role: str) -> bool:
        if isinstance(value, tuple):
            return value in self.sheet.labels
        if type(value) is int and value in self.sheet.labels and (role, value) != ("null", 0):
            if role in ("df", "null", "n_eff"):
                raise BayesNullError(
                    f"{role}={value} could be a number or the column {value}. "
                    f"Write {role}={value}.0 or {role}=table[{value}]."
                )
            return True
        return isinstance(value, str)

    def _aligned(self, value: Any, role: str) -> Any:
        if not isinstance(value, pd.Series):
            return value
        # Rows that are only numbered can be matched by name, as with se=fit.HC3_se.
        by_name = value.index.dtype.kind in "OU" and self.index.dtype.kind in "iu"
        if not by_name:
            return aligned(value, self.index, role)
        return aligned(value, find_terms(self.sheet) if self.term is None else self.term, role)

    def _check_length(self, role: str, values: Any) -> None:
        if np.ndim(values) and np.shape(values) != (len(self.index),):
            raise BayesNullError(
                f"{role} has shape {np.shape(values)}, but the table has {len(self.index)} rows. "
                "Give a column name, or one value per row."
            )

    def _recall_ratio(self) -> None:
        """Take logs again where an earlier result shows that `estimate` holds ratios."""
        estimate = self.sheet.clues("estimate") if self.estimate is None else self.estimate
        is_ratio, self.is_joint = are_ratios(self.sheet, self.rows(estimate)), True
        if is_ratio.any():
            refuse(
                ~is_ratio & ~np.isnan(estimate),
                estimate,
                f"Column 'estimate' holds ratios, so {LOG_RATIO!r} must be its log",
                "Keep ratios and other estimates in separate tables.",
                self.index,
            )
            self.printed["ratio"] = True

    def _forget_blank_units(self) -> None:
        """Pass over the empty columns left by a standardized prior that needed only t."""
        for role in {"estimate", "se"}.intersection(self.sheet.headings) - self.given:
            if len(self.index) and np.isnan(getattr(self, role)).all():
                setattr(self, role, None)
                self.sheet.ignore(self.sheet.headings.index(role))


def are_ratios(sheet: Sheet, estimate: Floats) -> Mask:
    """Mark the estimates whose log stands in the table's `LOG_RATIO`."""
    if sheet.log_ratio is None:
        return np.zeros(len(estimate), dtype=bool)
    logs = sheet.clues(sheet.log_ratio)
    with np.errstate(over="ignore"):
        agrees = printed(estimate, 0.1).meets(Span(*np.exp(printed(logs, 0.1))))
    return agrees & ~np.isnan(logs + estimate)


def complete(draft: Draft) -> Effects:
    """Turn a filled draft into effects."""
    derive_units(draft)
    _refuse_corrected_se(draft)
    _refuse_named_ratio(draft)
    if draft.estimate is None or draft.se is None:
        has_no_cells = draft.sheet.frame.shape == (0, 0)
        if (draft.needs_units or draft.t is None) and not has_no_cells:
            raise BayesNullError(draft.units_fix or _missing_columns(draft))
    is_result = draft.sheet.is_result
    draft.offer(estimate=np.nan, se=np.nan, df=np.inf, null=0.0, n_eff=np.nan)
    return Effects(
        source=_annotated(draft),
        term=find_terms(draft.sheet) if draft.term is None else draft.term,
        **{role: getattr(draft, role) for role in NUMBERS},
        t=_t_without_units(draft),
        scale=draft.sheet.texts("scale") if draft.scale is None and is_result else draft.scale,
        symbol="b" if is_among(draft.estimate_key, _COEFFICIENTS) else None,
        notes=draft.notes,
        overlap=draft.overlap,
    )


def derive_units(draft: Draft, tested: Values | None = None) -> None:
    """Get the SE from the estimate and t, or the estimate from the SE and t where asked to.

    `tested` is the value that t was computed against, where that need not be the draft's null.
    """
    if draft.t is None:
        return
    tested = draft.null_or_zero if tested is None else tested
    if draft.estimate is None:
        if draft.se is not None and draft.given & {"se", "t"}:
            draft.offer(estimate=tested + draft.t * draft.se)
    elif draft.se is None or ("t" in draft.given and "se" not in draft.given):
        effect, t = draft.rows(draft.estimate - tested), draft.rows(draft.t)
        if not draft.needs_units:
            effect = np.where((effect == 0) | (t == 0), np.nan, effect)
            t = np.where(np.isnan(effect), np.nan, t)
        draft.se = se_from_t(effect, t, draft.index)


def _refuse_corrected_se(draft: Draft) -> None:
    if (
        folded(draft.se_column).startswith("se_corrected")
        and draft.df is not None
        and np.any(draft.df < 30)
    ):
        raise BayesNullError(
            f"Column {draft.se_column!r} has had the small-df correction, which would be applied "
            "again. Leave se= out, so that the uncorrected SE is read."
        )


def _refuse_named_ratio(draft: Draft) -> None:
    name, heading = draft.columns.get("estimate", ""), draft.estimate_key
    is_ratio = "ratio" in roles_of(heading, tuple(draft.sheet.programs))
    is_ratio |= bool(re.search(RATIO_WORD, str(name))) and not re.search("log|ln", heading)
    if is_ratio and "ratio" not in draft.printed and not np.any(draft.rows(draft.estimate) < 0):
        raise BayesNullError(
            f"Column {name!r} is headed as a ratio. {LOG_FIX.format(name=name)} If it holds "
            f"something else, pass its values, as in estimate=table[{name!r}]."
        )


def _t_without_units(draft: Draft) -> Floats | None:
    if draft.needs_units or draft.t is None:
        return None
    rebuilt = draft.effect / draft.rows(draft.se)
    lacking = np.isnan(rebuilt) & ~np.isnan(draft.t)
    return np.where(lacking, draft.t, rebuilt) if lacking.any() else None


def _annotated(draft: Draft) -> pd.DataFrame:
    """Add what the table does not show and could not be read back without."""
    sheet, added = draft.sheet, dict(draft.annotations)
    # A column of nulls is kept whatever it holds, so that all parts of a table get one layout.
    per_row = "null" in draft.given and np.ndim(draft.null_or_zero)
    if not sheet.has("null") and (per_row or np.any(np.abs(draft.null_or_zero) > 0)):
        added["null"] = np.exp(draft.null_or_zero) if LOG_RATIO in added else draft.null
    added = {name: values for name, values in added.items() if name not in sheet.headings}
    return with_columns(sheet.frame, added) if added else sheet.frame


def _missing_columns(draft: Draft) -> str:
    sheet, hint = draft.sheet, ""
    if draft.estimate is not None:
        problem = "no standard error or t value. Name the column or give values with se= or t=, "
        problem += "or else ci=(lower, upper) or p=."
    elif draft.t is not None:
        problem = "a test statistic but no estimate, so no units. Give it with estimate=."
    else:
        problem = "no estimate. Name the columns or give values with estimate= and se= (or t=)."
    if len(sheet.labels) == 1:
        hint = " If the headings are further down the file, read it with header= or skiprows=."
    elif sheet.has("group_t", "meandiff"):
        hint = " Pass the result of pairwise_tukeyhsd itself, which has the SEs."
    elif sheet.frame.shape == (2, 2) and draft.estimate is None:
        hint = " For a 2×2 table of counts, use bayesnull.log_odds_ratio."
    elif draft.estimate is None and draft.t is None:
        hint = " For raw data, use bayesnull.ttest or bayesnull.contrast."
    return f"The table has {problem}{draft.reading} Its columns are {listing(sheet.labels)}.{hint}"
