"""`attach` on Dask frames, one partition at a time."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from bayesnull.adapters import read_effects
from bayesnull.api.table_priors import Census, census_of, merge_censuses, needs_units
from bayesnull.errors import BayesNullError
from bayesnull.priors import Prior

Attach = Callable[[pd.DataFrame, Census | None], pd.DataFrame]


def is_dask_frame(source: object) -> bool:
    """Recognise a Dask frame without importing Dask."""
    return type(source).__module__.startswith("dask") and hasattr(source, "columns")


def attach_lazily(
    source: Any,
    attach: Attach,
    prior: Prior | Mapping[Any, Prior],
    against: Prior | None,
    overrides: dict[str, Any],
) -> Any:
    """Map `attach` over the partitions, with results equal to those on the whole table."""
    from dask import delayed
    from dask.dataframe.utils import make_meta

    reading = overrides | {"needs_units": needs_units(prior)}
    priors = [*(prior.values() if isinstance(prior, Mapping) else [prior]), against]
    parameters = [
        value for each in priors if isinstance(each, Prior) for value in each.parameters()
    ]
    if not all(map(pd.api.types.is_scalar, [*parameters, *overrides.values()])):
        raise BayesNullError(
            "On a Dask frame, values that vary by row must be columns of the frame. "
            "Add them with .assign(), and pass the column's name."
        )
    empty = make_meta(source)
    meta, census = attach(empty, None), None
    # Whether a term exists, or an intercept stands alone, is a fact about the whole table.
    if isinstance(prior, Mapping) or read_effects(empty, **reading).term.dtype.kind in "OU":
        names = list(prior) if isinstance(prior, Mapping) else []
        count = partial(_count, names=names, reading=reading)
        counts = source.map_partitions(count, meta=(None, object), clear_divisions=True)
        census = delayed(partial(_merge, names=names))(counts.to_delayed())
    return source.map_partitions(attach, census, meta=meta)


def _count(partition: pd.DataFrame, names: list[Any], reading: dict[str, Any]) -> pd.Series:
    return pd.Series([census_of(read_effects(partition, **reading), names)], dtype=object)


def _merge(counts: list[pd.Series], names: list[Any]) -> Census:
    return merge_censuses([count.iloc[0] for count in counts], names)
