"""`attach` on Dask frames, one partition at a time."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
lazy from dask import delayed
lazy from dask.dataframe.utils import make_meta

from bayesnull.adapters import is_effects_table
from bayesnull.adapters.anova.programs import is_anova_table
from bayesnull.api.pipeline import Settings
from bayesnull.api.sources import read
from bayesnull.api.table_priors import Census, census_of, merge_censuses, needs_units
from bayesnull.errors import BayesNullError
from bayesnull.priors import Prior
from bayesnull.result.recall import recorded_suffixes

type Attach = Callable[[pd.DataFrame, Census | None], pd.DataFrame]


def is_dask_frame(source: object) -> bool:
    """Recognise a Dask frame without importing Dask."""
    return type(source).__module__.startswith("dask") and hasattr(source, "columns")


def attach_lazily(
    source: Any,
    attach: Attach,
    prior: Prior | Mapping[Any, Prior],
    settings: Settings,
    overrides: dict[str, Any],
) -> Any:
    """Map `attach` over the partitions, with results equal to those on the whole table."""
    reading = partial(read, overrides=overrides, needs_units=needs_units(prior))
    priors = [*(prior.values() if isinstance(prior, Mapping) else [prior]), *settings.rivals]
    parameters = [value for each in priors for value in each.parameters()]
    if not all(map(pd.api.types.is_scalar, [*parameters, *overrides.values()])):
        raise BayesNullError(
            "On a Dask frame, values that vary by row must be columns of the frame. "
            "Add them with .assign(), and pass the column's name."
        )
    empty = make_meta(source)
    if is_anova_table(empty) and not is_effects_table(empty) and not recorded_suffixes(empty):
        raise BayesNullError(
            "The rows of an ANOVA table are read together, so it cannot be split into partitions. "
            "Call .compute() first, or make the Dask frame from bayesnull.tidy(table)."
        )
    meta, census = attach(empty, None), None
    # Whether a term exists, an intercept stands alone or any row has n_eff, is a fact about the
    # whole table.
    if (
        isinstance(prior, Mapping)
        or prior.standardized
        or reading(empty)[0].term.dtype.kind in "OU"
    ):
        names = list(prior) if isinstance(prior, Mapping) else []
        count = partial(_count, names=names, reading=reading)
        counts = source.map_partitions(count, meta=(None, object), clear_divisions=True)
        census = delayed(partial(_merge, names=names))(counts.to_delayed())
    return source.map_partitions(attach, census, meta=meta)


def _count(partition: pd.DataFrame, names: list[Any], reading: Callable[..., Any]) -> pd.Series:
    return pd.Series([census_of(reading(partition)[0], names)], dtype=object)


def _merge(counts: list[pd.Series], names: list[Any]) -> Census:
    return merge_censuses([count.iloc[0] for count in counts], names)
