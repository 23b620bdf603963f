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

    attach = _Method("analyses.attach:attach")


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

    additivity = _Method("analyses.additivity:additivity")
    awareness = _Method("analyses.awareness:awareness")
    awareness_measures = _Method("analyses.awareness:awareness_measures")
    bayes_factor = _Method("analyses.attach:from_table")
    bayes_factor_binomial = _Method("analyses.counts:from_count_table")
    compare_theories = _Method("analyses.theories:compare_theories")
    contrast = _Method("analyses.raw_data:contrast")
    interval_test = _Method("analyses.intervals:interval_test")
    plot_cumulative = _Method("analyses.theories:plot_cumulative")
    plot_theories = _Method("analyses.theories:plot_theories")
    sequential = _Method("analyses.planning.monitoring:sequential")
    shape_check = _Method("analyses.shapes:shape_check")
    tidy = _Method("adapters:tidy")
    ttest = _Method("analyses.raw_data:ttest")


def _register_with_dask(dask_dataframe: Any) -> None:
    from dask.dataframe.extensions import register_dataframe_accessor

    register_dataframe_accessor("bayesnull")(_Accessor)


# Importing Dask takes as long again as importing pandas, so wait until the user does.
register_post_import_hook(_register_with_dask, "dask.dataframe")
