"""An analysis as the columns of a table."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull.effects import join_notes
from bayesnull.present.finding import OPPOSITE
from bayesnull.result.analysis import Analysis
from bayesnull.result.caveats import notes, opposite, with_note
from bayesnull.result.evidence import evidence_columns
from bayesnull.result.record import RECORD, grouped_by, record, unshown
from bayesnull.result.robustness import regions

RESULTS = ("se_corrected", "prior", "bf10", "log_bf10", "evidence")
_FEW, _PIECE = 100, 32_768
REGION = ("rr_lower", "rr_upper")


def result_columns(analysis: Analysis, robustness: bool) -> dict[str, Any]:
    """Give `RESULTS`, `REGION` if it is asked for, and our caveats."""
    count, columns = len(analysis), dict[str, Any]()
    if "se" in analysis.sample.observed:
        columns["se_corrected"] = np.full(count, analysis.se_used())
    notation, size, _, _ = analysis.description
    if np.ndim(size):
        notation = np.where(np.isnan(size), np.array(None), notation)
    columns["prior"] = text_column(notation, count)
    columns |= evidence_columns(analysis.log_bf, analysis.hypotheses.threshold)
    if robustness:
        columns |= zip(REGION, regions(analysis, np.arange(count)), strict=True)
    columns["note"] = _note_column(analysis)
    return columns


def results_frame(analysis: Analysis, robustness: bool) -> pd.DataFrame:
    """Give a table of the rows' names, the data and the results."""
    observed, naming, _ = analysis.sample
    scale = analysis.sample.remark("scale")
    names = {} if naming.terms is None else name_columns(naming.terms)
    about = {"scale": scale} if np.any(scale) else {}
    columns = names | dict(observed) | about | result_columns(analysis, robustness)
    table = pd.DataFrame(columns, index=None if naming.index is None else naming.index.copy())
    if not analysis.combined:
        fields = grouped_by(list(names)[:-1]), *unshown(analysis, table, table.index)
        table[RECORD] = text_column(record(analysis, *fields), len(table))
    return table


def _note_column(analysis: Analysis) -> Any:
    texts, is_opposite = notes(analysis), opposite(analysis)
    if isinstance(texts, str) and is_opposite.any():
        choices = pd.array([texts, str(join_notes(texts, OPPOSITE))], dtype="str")
        return choices.take(is_opposite.view(np.int8))
    return text_column(with_note(texts, OPPOSITE, is_opposite), len(analysis))


def text_column(texts: Any, count: int) -> Any:
    """Hold one text per row, or repeat one."""
    if isinstance(texts, np.ndarray):
        return pd.array(texts, dtype="str")
    if count <= _FEW:
        return pd.array([texts] * count, dtype="str")
    piece = pd.array([texts], dtype="str").take(np.zeros(min(count, _PIECE), dtype=np.intp))
    if count <= _PIECE:
        return piece
    # Arrow's strings are joined without a copy, so all pieces share one buffer.
    return pd.concat([pd.Series(piece, copy=False)] * -(-count // _PIECE), ignore_index=True).array[
        :count
    ]


def name_columns(names: pd.Index) -> dict[Any, Any]:
    """Give `term`, after the labels of any groups."""
    if names.nlevels > 1 and names.names[-1] == "term":
        return {name: names.get_level_values(at) for at, name in enumerate(names.names)}
    return {"term": names.to_flat_index()}
