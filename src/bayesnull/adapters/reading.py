"""The way in for every source."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.checks import check_quantity, refuse
from bayesnull._util.terms import flat_terms
from bayesnull.adapters.anova.programs import is_anova_table
from bayesnull.adapters.anova.rows import settled, with_f
from bayesnull.adapters.anova.table import read_anova
from bayesnull.adapters.layouts import fill_draft
from bayesnull.adapters.pingouin.associations import FISHER_SCALES, check_is_fisher_z
from bayesnull.adapters.registry import adapt
from bayesnull.adapters.tables.agreement import Statistic, check_statistic
from bayesnull.adapters.tables.draft import Draft, are_ratios, complete
from bayesnull.adapters.tables.overlap import find_overlap
from bayesnull.adapters.tables.printed import fill_printed
from bayesnull.adapters.tables.sheet import LOG_RATIO, Sheet, is_counter
from bayesnull.adapters.tables.terms import find_labels
from bayesnull.effects import COLUMNS, NUMBERS, Effects, Texts
from bayesnull.errors import BayesNullError


def read_effects(source: Any, *, needs_units: bool = True, **overrides: Any) -> Effects:
    """Reduce a source to checked effects. `overrides` are those of `tidy`; None is no override.

    `needs_units` is False for standardized priors, which need only t, df and n_eff. Rows that
    lack an estimate or SE are then served through `Effects.t` instead of being refused.
    """
    given = {role: value for role, value in overrides.items() if value is not None}
    adapted = adapt(source)
    if isinstance(adapted, Effects):
        if given:
            return overridden(adapted, given, needs_units)
        for role in NUMBERS:
            check_quantity(role, getattr(adapted, role), adapted.term)
        return adapted
    is_own = is_effects_table(adapted)
    effects = (_read_own if is_own else _read_foreign)(adapted, given, needs_units)
    if adapted is source:
        return effects
    details = _details(adapted) if is_own else effects.details
    return replace(effects, source=None, term=flat_terms(effects.term), details=details)


def is_effects_table(frame: pd.DataFrame) -> bool:
    """Tell a table of ours, which has all of `COLUMNS`, from a foreign one."""
    labels = frame.columns.tolist()
    if not all(name in labels for name in COLUMNS):
        return False
    # `attach` puts what a foreign table lacked just before its results, which may complete the set.
    first = next((at for at, name in enumerate(labels) if str(name).startswith("se_corrected")), 0)
    return first == 0 or labels[first - 1] not in ("estimate", "se", "df", "null")


def refuse_unrecorded_ratios(effects: Effects) -> None:
    """Refuse the rows of a result table whose ratios pass for logs, having lost their record."""
    estimate = effects.per_row("estimate")
    refuse(
        are_ratios(Sheet(effects.table, only=()), estimate),
        estimate,
        "A ratio in column 'estimate' must have its record",
        "Restore the column 'bayesnull_record', or drop it.",
        effects.index,
    )


class Part(NamedTuple):
    """Some rows of a long table, read without the others."""

    effects: Effects
    choices: str = ""
    """Which column was read as what. All parts must agree on it."""
    has_other_labels: bool = False
    """Whether rows of one name would be told apart by further columns."""


def read_part(frame: pd.DataFrame, overrides: dict[str, Any], needs_units: bool) -> Part | None:
    """Read part of a table, or give None if the other rows could change the reading."""
    given = {role: value for role, value in overrides.items() if value is not None}
    if is_effects_table(frame):
        return Part(_read_own(frame, given, needs_units))
    if is_anova_table(frame):
        return None
    draft = _filled(Sheet(frame), given, needs_units)
    effects, labels = complete(draft), find_labels(draft.sheet)
    if "term" in given:
        return None if draft.is_joint else Part(effects, repr(draft.columns))
    if draft.is_joint or (effects.term.name is None and effects.term is not frame.index):
        return None
    has_index = labels.main is not None and frame.index.dtype.kind not in "iu"
    return Part(effects, repr((draft.columns, labels.main)), bool(labels.others) or has_index)


def _read_foreign(frame: pd.DataFrame, given: dict[str, Any], needs_units: bool) -> Effects:
    if is_anova_table(frame):
        return read_anova(frame, lambda term: _resolved(frame, term, given))
    sheet = Sheet(frame)
    try:
        draft = _filled(sheet, given, needs_units)
        effects = complete(draft)
    except BayesNullError as error:
        if fix := sheet.reading_fix():
            raise BayesNullError(f"{error}{fix}") from None
        raise
    if effects.overlap is not None:
        return effects
    return replace(effects, overlap=find_overlap(sheet, effects, draft.same_people))


def _filled(sheet: Sheet, given: dict[str, Any], needs_units: bool) -> Draft:
    draft = Draft.start(sheet, given, needs_units)
    fill_draft(draft)
    return draft


def _resolved(frame: pd.DataFrame, term: pd.Index, given: dict[str, Any]) -> dict[str, Any]:
    """Turn overrides that name a column, or are labelled by term, into values."""
    draft = Draft.start(Sheet(frame, only=()), {"term": term} | given, needs_units=False)
    if draft.printed:
        raise BayesNullError("ci=, p= and ratio= do not apply to F tests. Pass estimate= or se=.")
    return {role: getattr(draft, role) for role in given}


def _read_own(frame: pd.DataFrame, given: dict[str, Any], needs_units: bool) -> Effects:
    """Read an effects table by its exact names, so that no other heading means anything."""
    labels = frame.columns.tolist()
    first = labels.index("term")
    rest, sheet = labels[first:], Sheet(frame, only=COLUMNS)
    # The results of a standardized prior may rest on t alone, in rows that have no units.
    if sheet.is_result and "t" in rest and np.isnan(sheet.clues("se")).any():
        sheet = Sheet(frame, only=(*COLUMNS, "t"))
    draft = Draft.start(sheet, given, needs_units)
    draft.take("t")
    draft.scale = sheet.texts("scale") if "scale" in rest else None
    effects = settled(with_f(_finished(draft), frame), given)
    keys = [at for at in range(first) if not is_counter(frame, at)]
    effects = replace(
        effects,
        keys=frame.iloc[:, keys] if keys else None,
        scale=draft.scale,
        notes=sheet.texts("note") if "note" in rest else None,
    )
    return replace(effects, overlap=find_overlap(sheet, effects, []))


def _details(frame: pd.DataFrame) -> frozendict[str, Any]:
    """Keep the further columns of an effects table that an adapter wrote."""
    rest = frame.columns[frame.columns.tolist().index("term") :]
    return frozendict({name: frame[name].array for name in rest if name not in COLUMNS})


def overridden(effects: Effects, given: dict[str, Any], needs_units: bool) -> Effects:
    """Replace fields. The table only lets an override name a column or be aligned on the terms."""
    draft = Draft.start(Sheet(effects.table, only=["term"]), given, needs_units)
    is_fisher_z = np.isin(np.asarray(effects.scale, dtype=object), FISHER_SCALES).all()
    if is_fisher_z and draft.given.isdisjoint({"se", "t", "ci", "p"}):
        check_is_fisher_z(draft, np.tanh(effects.estimate))
    known = {role: getattr(effects, role) for role in NUMBERS}
    if effects.t is not None:
        # Rows that have only t may now get their units.
        known = {role: v for role, v in known.items() if not np.isnan(v).all()} | {"t": effects.t}
    if "ratio" in given and "estimate" not in given and not _is_logged(effects.scale):
        raise BayesNullError(
            "ratio=True is for ratios as they are printed, and this source has been read already. "
            "Leave it out: a model's coefficients are on the link scale, such as log odds."
        )
    if "ratio" in draft.printed and "estimate" in given:
        known["null"] = np.exp(known.get("null", 0.0))
    draft.offer(**known)
    draft.scale = effects.scale
    new = _finished(draft)
    numbers = {role: getattr(new, role) for role in NUMBERS}
    term = flat_terms(new.term if "term" in given else effects.term)
    return settled(replace(effects, term=term, t=new.t, scale=draft.scale, **numbers), given)


def _is_logged(scale: Texts | None) -> bool:
    return scale is not None and all(text.startswith("log ") for text in set(np.ravel(scale)))


def _finished(draft: Draft) -> Effects:
    if "ratio" in draft.printed and "estimate" not in draft.given and _is_logged(draft.scale):
        # The logs were taken when this table was made, and its scale stands.
        scale, draft.estimate = draft.scale, np.exp(draft.rows(draft.estimate))
        if "null" not in draft.given:
            draft.null = np.exp(draft.null_or_zero)
        fill_printed(draft)
        draft.scale = scale
        draft.annotations.pop(LOG_RATIO, None)
    elif draft.printed:
        fill_printed(draft, None if draft.t is None else Statistic("t", draft.rows(draft.t)))
    elif draft.given >= {"t", "se"}:
        check_statistic(draft, Statistic("t", draft.rows(draft.t)))
    return complete(draft)
