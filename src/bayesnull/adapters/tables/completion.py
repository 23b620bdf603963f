"""Derive what a draft still lacks, or say what to pass."""

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import se_from_t
from bayesnull._util.columns import with_columns
from bayesnull._util.names import folded, listing
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.terms import find_terms
from bayesnull.effects import COLUMNS, Effects
from bayesnull.errors import BayesNullError


def complete(draft: Draft) -> Effects:
    """Turn a filled draft into effects."""
    derive_units(draft)
    _refuse_corrected_se(draft)
    if draft.estimate is None or draft.se is None:
        has_no_cells = draft.sheet.frame.shape == (0, 0)
        if (draft.needs_units or draft.t is None) and not has_no_cells:
            raise BayesNullError(draft.units_fix or _missing_columns(draft))
    draft.offer(estimate=np.nan, se=np.nan, df=np.inf, null=0.0, n_eff=np.nan)
    return Effects(
        source=_annotated(draft),
        term=find_terms(draft.sheet) if draft.term is None else draft.term,
        **{role: draft.rows(getattr(draft, role)) for role in COLUMNS[1:]},
        t=_t_without_units(draft),
    )


def derive_units(draft: Draft, tested: Floats = None) -> None:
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


def _t_without_units(draft: Draft) -> Floats | None:
    if draft.needs_units or draft.t is None:
        return None
    rebuilt = draft.rows(draft.effect / draft.se)
    lacking = np.isnan(rebuilt) & ~np.isnan(draft.t)
    return np.where(lacking, draft.t, rebuilt) if lacking.any() else None


def _annotated(draft: Draft) -> pd.DataFrame:
    """Add what the table does not show and could not be read back without."""
    sheet, added = draft.sheet, dict(draft.annotations)
    # A column of nulls is kept whatever it holds, so that all parts of a table get one layout.
    per_row = "null" in draft.given and np.ndim(draft.null)
    if not sheet.has("null") and (per_row or np.any(np.abs(draft.null) > 0)):
        added["null"] = draft.null
    added = {name: values for name, values in added.items() if name not in sheet.headings}
    return with_columns(sheet.frame, added) if added else sheet.frame


def _missing_columns(draft: Draft) -> str:
    headings = draft.sheet.headings
    if draft.estimate is not None:
        problem = "no standard error or t value. Name the column or give values with se= or t=."
    elif draft.t is not None:
        problem = "a test statistic but no estimate, so no units. Give it with estimate=."
    else:
        problem = "no estimate. Name the columns or give values with estimate= and se= (or t=)."
    hint = ""
    if any(mark in heading for heading in headings[:2] for mark in [*";\t|", "sep="]):
        hint = " The file seems to use another separator: read it with sep=."
    elif len(headings) == 1 or sum(text.startswith("Unnamed:") for text in headings) > 1:
        hint = " If the headings are further down the file, read it with header= or skiprows=."
    elif draft.sheet.has("group_t", "meandiff"):
        hint = " Pass the result of pairwise_tukeyhsd itself, which has the SEs."
    elif draft.sheet.frame.shape == (2, 2) and draft.estimate is None:
        hint = " For a 2×2 table of counts, use bayesnull.log_odds_ratio."
    elif draft.estimate is None and draft.t is None:
        hint = " For raw data, use bayesnull.ttest or bayesnull.contrast."
    return f"The table has {problem} Its columns are {listing(draft.sheet.labels)}.{hint}"
