"""``df.bayesnull``: each method is the function of the same name, given the frame first."""

from pkgutil import resolve_name
from types import MethodType
from typing import Any

import pandas as pd
from wrapt import register_post_import_hook


class _Method:
    """A function, loaded on first use, and bound to the accessor's frame."""

    def __init__(self, function: str) -> None:
        self._function = f"bayesnull.{function}"

    def __get__(self, accessor: Any, owner: type | None = None) -> Any:
        function = resolve_name(self._function)
        return function if accessor is None else MethodType(function, accessor._frame)


class _Accessor:
    # pandas 2.2 and Dask keep one accessor per frame, so anything derived here would go stale.
    def __init__(self, frame: Any) -> None:
        self._frame = frame

    attach = _Method("api.attach:attach")


@pd.api.extensions.register_dataframe_accessor("bayesnull")
class BayesNullAccessor(_Accessor):
    """The functions of bayesnull that take a table, as methods of that table.

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> table = pd.DataFrame({"estimate": [1.0], "se": [2.0]})
    >>> table.bayesnull.attach(bn.HalfNormal(10))["evidence"].tolist()
    ['H0']
    """

    additivity = _Method("gallistel.additivity:additivity")
    awareness = _Method("awareness.criteria:awareness")
    awareness_measures = _Method("awareness.criteria:awareness_measures")
    bayes_factor = _Method("api.attach:from_table")
    bayes_factor_binomial = _Method("api.binomial:from_count_table")
    compare_theories = _Method("gallistel.theories:compare_theories")
    contrast = _Method("api.raw_data:contrast")
    interval_test = _Method("api.intervals:interval_test")
    plot_cumulative = _Method("gallistel.theories:plot_cumulative")
    plot_theories = _Method("gallistel.theories:plot_theories")
    sequential = _Method("planning.monitoring:sequential")
    shape_check = _Method("api.shapes:shape_check")
    tidy = _Method("api.tidy:tidy")
    ttest = _Method("api.raw_data:ttest")


def _register_with_dask(dask_dataframe: Any) -> None:
    from dask.dataframe.extensions import register_dataframe_accessor

    register_dataframe_accessor("bayesnull")(_Accessor)


# Importing Dask takes as long again as importing pandas, so wait until the user does.
register_post_import_hook(_register_with_dask, "dask.dataframe")
