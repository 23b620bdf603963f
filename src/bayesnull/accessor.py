"""``df.bayesnull``: each method is the function of the same name, given the frame first."""

from pkgutil import resolve_name
from types import MethodType
from typing import Any

import pandas as pd
from wrapt import register_post_import_hook
lazy from dask.dataframe.extensions import register_dataframe_accessor


class _Method:
    """The public function of this name, loaded on first use and bound to the accessor's frame."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._function = f"bayesnull:{name}"

    def __get__(self, accessor: Any, owner: type | None = None) -> Any:
        function = resolve_name(self._function)
        return function if accessor is None else MethodType(function, accessor._frame)


class _Accessor:
    # Dask keeps one accessor per frame, so anything derived here would go stale.
    def __init__(self, frame: Any) -> None:
        self._frame = frame

    attach = _Method()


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

    additivity = _Method()
    anova = _Method()
    awareness = _Method()
    awareness_measures = _Method()
    bayes_factor = _Method()
    bayes_factor_binomial = _Method()
    compare_theories = _Method()
    contingency = _Method()
    contrast = _Method()
    interval_test = _Method()
    mean_difference = _Method()
    methods = _Method()
    plot = _Method()
    plot_cumulative = _Method()
    plot_deviations = _Method()
    plot_forest = _Method()
    plot_sensitivity = _Method()
    plot_theories = _Method()
    rank_test = _Method()
    report = _Method()
    sequential = _Method()
    shape_check = _Method()
    table = _Method()
    tidy = _Method()
    to_docx = _Method()
    ttest = _Method()


def _register_with_dask(dask_dataframe: Any) -> None:
    register_dataframe_accessor("bayesnull")(_Accessor)


# Importing Dask takes as long again as importing pandas, so wait until the user does.
register_post_import_hook(_register_with_dask, "dask.dataframe")
