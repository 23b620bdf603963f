"""``df.bayesnull``: each method is the function of the same name, given the frame first."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import pandas as pd
from wrapt import register_post_import_hook

from bayesnull.adapters import tidy
from bayesnull.analyses.additivity import additivity
from bayesnull.analyses.attach import attach, from_table
from bayesnull.analyses.awareness import awareness, awareness_measures
from bayesnull.analyses.counts import from_count_table
from bayesnull.analyses.intervals import interval_test
from bayesnull.analyses.planning.monitoring import sequential
from bayesnull.analyses.raw_data import contrast, ttest
from bayesnull.analyses.shapes import shape_check
from bayesnull.analyses.theories import compare_theories, plot_cumulative, plot_theories

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _method(
    function: Callable[Concatenate[Any, _Arguments], _Result],
) -> Callable[Concatenate[Any, _Arguments], _Result]:
    @wraps(function)
    def method(self: Any, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        return function(self._frame, *args, **kwargs)

    return method


class _Accessor:
    # pandas 2.2 and Dask keep one accessor per frame, so anything derived here would go stale.
    def __init__(self, frame: Any) -> None:
        self._frame = frame

    attach = _method(attach)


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

    additivity = _method(additivity)
    awareness = _method(awareness)
    awareness_measures = _method(awareness_measures)
    bayes_factor = _method(from_table)
    bayes_factor_binomial = _method(from_count_table)
    compare_theories = _method(compare_theories)
    contrast = _method(contrast)
    interval_test = _method(interval_test)
    plot_cumulative = _method(plot_cumulative)
    plot_theories = _method(plot_theories)
    sequential = _method(sequential)
    shape_check = _method(shape_check)
    tidy = _method(tidy)
    ttest = _method(ttest)


def _register_with_dask(dask_dataframe: Any) -> None:
    from dask.dataframe.extensions import register_dataframe_accessor

    register_dataframe_accessor("bayesnull")(_Accessor)


# Importing Dask takes as long again as importing pandas, so wait until the user does.
register_post_import_hook(_register_with_dask, "dask.dataframe")
