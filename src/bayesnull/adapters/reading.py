"""The way in for every source."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.checks import check_quantity
from bayesnull._util.terms import flat_terms
from bayesnull.adapters.anova.programs import is_anova_table
from bayesnull.adapters.anova.rows import settled, with_f
from bayesnull.adapters.anova.table import read_anova
from bayesnull.adapters.layouts import fill_draft
from bayesnull.adapters.pingouin.associations import FISHER_Z, check_is_fisher_z
from bayesnull.adapters.registry import adapt
from bayesnull.adapters.tables.agreement import Statistic, check_statistic
from bayesnull.adapters.tables.draft import Draft, complete
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.effects import COLUMNS, NUMBERS, Effects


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


def _read_foreign(frame: pd.DataFrame, given: dict[str, Any], needs_units: bool) -> Effects:
    if is_anova_table(frame):
        return read_anova(frame, lambda term: _resolved(frame, term, given))
    draft = Draft.start(Sheet(frame), given, needs_units)
    fill_draft(draft)
    return complete(draft)


def _resolved(frame: pd.DataFrame, term: pd.Index, given: dict[str, Any]) -> dict[str, Any]:
    """Turn overrides that name a column, or are labelled by term, into values."""
    draft = Draft.start(Sheet(frame, only=()), {"term": term} | given, needs_units=False)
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
    effects = settled(with_f(_finished(draft), frame), given)
    return replace(
        effects,
        keys=frame.iloc[:, :first] if first else None,
        scale=effects.scale if "scale" in rest else None,
        notes=sheet.texts("note") if "note" in rest else None,
    )


def _details(frame: pd.DataFrame) -> frozendict[str, Any]:
    """Keep the further columns of an effects table that an adapter wrote."""
    rest = frame.columns[frame.columns.tolist().index("term") :]
    return frozendict({name: frame[name].array for name in rest if name not in COLUMNS})


def overridden(effects: Effects, given: dict[str, Any], needs_units: bool) -> Effects:
    """Replace fields. The table only lets an override name a column or be aligned on the terms."""
    draft = Draft.start(Sheet(effects.table, only=["term"]), given, needs_units)
    if np.all(effects.scale == FISHER_Z) and draft.given.isdisjoint({"se", "t"}):
        check_is_fisher_z(draft, np.tanh(effects.estimate))
    known = {role: getattr(effects, role) for role in NUMBERS}
    if effects.t is not None:
        # Rows that have only t may now get their units.
        known = {role: v for role, v in known.items() if not np.isnan(v).all()} | {"t": effects.t}
    draft.offer(**known)
    new = _finished(draft)
    numbers = {role: getattr(new, role) for role in NUMBERS}
    return settled(replace(effects, term=flat_terms(new.term), t=new.t, **numbers), given)


def _finished(draft: Draft) -> Effects:
    if draft.given >= {"t", "se"}:
        check_statistic(draft, Statistic("t", draft.rows(draft.t)))
    return complete(draft)
