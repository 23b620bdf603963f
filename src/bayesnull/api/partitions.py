"""`attach` on Dask frames, with the results that the whole table gives in pandas.

A first pass surveys each partition. If the table is long and every row can be read by itself,
partitions are then analysed apart, knowing the census of the whole. Otherwise one task takes all.
"""

from collections.abc import Callable, Hashable, Mapping
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
lazy from dask import delayed
lazy from dask.dataframe import from_delayed
lazy from dask.dataframe.dispatch import concat
lazy from dask.dataframe.utils import make_meta

from bayesnull._util.terms import flat_terms
from bayesnull.adapters.reading import Part, read_part
from bayesnull.adapters.tables.overlap import MOST_ROWS
from bayesnull.api.pipeline import Settings
from bayesnull.api.sources import read_rows
from bayesnull.api.table_priors import (
    Census,
    Priors,
    by_name,
    census_of,
    merge_censuses,
    needs_units,
)
from bayesnull.errors import BayesNullError
from bayesnull.result.recall import recorded_suffixes

type Attach = Callable[[pd.DataFrame, Census | None], pd.DataFrame]


class Survey(NamedTuple):
    """What the first pass found in one partition."""

    rows: int
    census: Census | None = None
    """None if the partition cannot be read by itself."""
    choices: Hashable = None
    names: np.typing.NDArray[np.uint64] | None = None
    """Hashes of the rows' names, if a repeated name would change them."""


def is_dask_frame(source: object) -> bool:
    """Recognise a Dask frame without importing Dask."""
    return type(source).__module__.startswith("dask") and hasattr(source, "columns")


def attach_lazily(
    source: Any,
    attach: Attach,
    prior: Priors,
    settings: Settings,
    overrides: dict[str, Any],
) -> Any:
    """Build the graph that maps `attach` over the partitions."""
    units = needs_units(prior)
    priors = [
        *(by_name(prior).values() if isinstance(prior, Mapping) else [prior]),
        *settings.rivals,
    ]
    values = [value for each in priors for value in each.parameters()]
    values += [v for name, v in overrides.items() if name != "ci"] + [*(overrides.get("ci") or ())]
    if not all(map(pd.api.types.is_scalar, values)):
        raise BayesNullError(
            "On a Dask frame, values that vary by row must be columns of the frame. "
            "Add them with .assign(), and pass the column's name."
        )
    meta, parts = attach(make_meta(source), None), source.to_delayed()
    names = list(prior) if isinstance(prior, Mapping) else []
    surveys = [delayed(_survey)(part, overrides, units, names) for part in parts]
    census = delayed(_census)(surveys, names)
    together = delayed(_attach_together)(attach, [delayed(_keep)(part, census) for part in parts])
    results = [
        delayed(_attach_part)(attach, part, census, together[at]) for at, part in enumerate(parts)
    ]
    # An empty table cannot show whether a null will be recovered, which adds a column.
    return from_delayed(results, meta=meta, divisions=source.divisions, verify_meta=False)


def _survey(
    frame: pd.DataFrame, overrides: dict[str, Any], units: bool, names: list[Any]
) -> Survey:
    try:
        is_recorded = recorded_suffixes(frame)
        part = Part(read_rows(frame, overrides, units)[0]) if is_recorded else None
        part = part or read_part(frame, overrides, units)
    except BayesNullError:
        # The whole table may be readable, or else gives the error that pandas gives.
        part = None
    if part is None:
        return Survey(len(frame))
    hashes = None
    if part.has_other_labels:
        hashes = (
            pd.util.hash_pandas_object(flat_terms(part.effects.term)).to_numpy().astype(np.uint64)
        )
    choices = part.choices, part.has_other_labels
    return Survey(len(frame), census_of(part.effects, names), choices, hashes)


def _census(surveys: list[Survey], names: list[Any]) -> Census | None:
    """Settle the facts about the whole table, or give None if it must be read in one piece."""
    filled = [survey for survey in surveys if survey.rows]
    censuses = [survey.census for survey in filled if survey.census is not None]
    hashes = [survey.names for survey in filled if survey.names is not None]
    if (
        sum(survey.rows for survey in filled) <= MOST_ROWS
        or len(censuses) < len(filled)
        or len({survey.choices for survey in filled}) > 1
        or (hashes and pd.Index(np.concatenate(hashes)).has_duplicates)
    ):
        return None
    return merge_censuses(censuses, names)


def _keep(frame: pd.DataFrame, census: Census | None) -> pd.DataFrame | None:
    return frame if census is None else None


def _attach_together(attach: Attach, frames: list[Any]) -> list[Any]:
    if frames[0] is None:
        return frames
    results = attach(concat(frames), None)
    ends = accumulate(map(len, frames), initial=0)
    return [results.iloc[start:stop] for start, stop in pairwise(ends)]


def _attach_part(
    attach: Attach, frame: pd.DataFrame, census: Census | None, done: pd.DataFrame | None
) -> pd.DataFrame:
    return attach(frame, census) if done is None else done
