"""An analysis as the columns of a table."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import pick
from bayesnull.result.analysis import Analysis
from bayesnull.result.evidence import evidence_columns


def result_columns(analysis: Analysis, rows: Any, robustness: bool) -> dict[str, Any]:
    """Give the columns from `se_corrected` to `rr_upper`. `rows` is a slice or positions."""
    log_bf = analysis.log_bf[rows]
    columns: dict[str, Any] = {}
    if analysis.observed.se is not None:
        columns["se_corrected"] = np.full(len(log_bf), analysis.se_corrected(rows))
    columns["prior"] = _text_column(pick(analysis.description.notation, rows), len(log_bf))
    columns |= evidence_columns(log_bf, analysis.threshold)
    if robustness:
        positions = np.arange(len(analysis.log_bf))[rows]
        columns["rr_lower"], columns["rr_upper"] = analysis.regions(positions)
    return columns


def _text_column(notation: Any, count: int) -> Any:
    if isinstance(notation, str):
        return pd.Index([notation]).array.take(np.zeros(count, dtype=np.intp))
    return pd.Index(notation, dtype=pd.Index([""]).dtype).array.copy()


def name_columns(names: pd.Index) -> dict[Any, Any]:
    """Give `term`, after the labels of any groups."""
    if names.nlevels > 1 and names.names[-1] == "term":
        return {name: names.get_level_values(at) for at, name in enumerate(names.names)}
    return {"term": names.to_flat_index()}


def observed_columns(analysis: Analysis, rows: Any) -> dict[str, Any]:
    """Give the numbers that went in."""
    observed = analysis.observed.take(rows)._asdict() | {"scale": pick(analysis.scales, rows)}
    names = ("successes", "trials", "estimate", "se", "t", "df", "null", "n_eff", "scale")
    return {name: observed[name] for name in names if observed[name] is not None}
