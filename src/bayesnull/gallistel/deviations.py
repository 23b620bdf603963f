"""Each subject's raw scores against their own baseline (Gallistel 2009, Figure 13)."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
lazy from matplotlib.figure import Figure

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import check_limit
from bayesnull._util.frames import takes_polars
from bayesnull.designs.columns import (
    ColumnNames,
    as_list,
    find_columns,
    measured_rows,
    read_outcome,
)
from bayesnull.designs.groups import group_moments, ratio, split_by
from bayesnull.designs.labels import read_labels
from bayesnull.errors import BayesNullError, warn
lazy from bayesnull.gallistel import plots

MOST_PANELS = 64


class Panel(NamedTuple):
    """One group's deviations, and the SD of its baseline about its means."""

    name: str
    x: Floats
    deviations: Floats
    sd: float


@takes_polars
def plot_deviations(
    data: pd.DataFrame,
    dv: Hashable,
    *,
    x: Hashable,
    factor: Hashable,
    level: object,
    by: ColumnNames = None,
) -> Figure:
    """Draw one condition's scores as deviations from the mean of the others at the same `x`.

    It shows who has an effect of the factor, and whether that effect changes with `x`.

    Parameters
    ----------
    data : DataFrame
        Long data.
    dv, x, factor : column name
        The outcome, what goes along the axis, and the column of conditions.
    level : label
        The condition to draw. All other conditions make up the baseline.
    by : column name or list, optional
        Gives each group, such as each subject, its own panel and baseline: at most 64.

    Returns
    -------
    matplotlib.figure.Figure
        A band in each panel is ±1 SD of the baseline, pooled over `x`.

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> data = pd.DataFrame({"shelf": [1, 2] * 3, "ring": ["wide"] * 2 + ["tight"] * 4})
    >>> data["grasp"] = [0.9, 0.8, 0.6, 0.5, 0.7, 0.4]
    >>> figure = bn.plot_deviations(data, "grasp", x="shelf", factor="ring", level="wide")
    """
    columns = find_columns(data, dv=[dv], x=[x], factor=[factor], by=as_list(by))
    y = read_outcome(columns["dv"][0])
    places, conditions = read_labels(columns["x"][0]), read_labels(columns["factor"][0])
    (chosen,), groups = conditions.locate([level]), split_by(columns["by"], len(data))
    check_limit(len(groups), MOST_PANELS, "The number of panels", "Plot fewer at a time.")
    rows = (
        measured_rows(y, dv) & (places.codes >= 0) & (conditions.codes >= 0) & (groups.codes >= 0)
    )
    drawn, base = rows & (conditions.codes == chosen), rows & (conditions.codes != chosen)
    shape = len(groups), len(places.levels)
    cell = groups.codes * shape[1] + places.codes
    n, mean, squares = group_moments(cell[base], y[base], shape[0] * shape[1])
    lost = np.count_nonzero(n[cell[drawn]] == 0)
    if lost == np.count_nonzero(drawn):
        raise BayesNullError(
            f"No score of {level!r} has a baseline. Give data with another level of {factor!r} "
            f"at the same values of {x!r}."
        )
    if lost:
        warn(f"Scores left out for lacking a baseline at their value of {x!r}: {lost}.")
        drawn[drawn] = n[cell[drawn]] > 0
    df = np.maximum(n - 1, 0).reshape(shape).sum(axis=1)
    sds = np.sqrt(ratio(np.nansum(squares.reshape(shape), axis=1), df))
    along = np.arange(shape[1], dtype=float) if places.numbers is None else places.numbers
    panels = []
    for at, name in enumerate(_titles(groups.index())):
        here = drawn & (groups.codes == at)
        panels.append(Panel(name, along[places.codes[here]], y[here] - mean[cell[here]], sds[at]))
    ticks = list(map(str, places.levels)) if places.numbers is None else []
    return plots.plot_panels(panels, ticks, str(x), f"{dv}: {conditions.levels[chosen]} − baseline")


def _titles(index: pd.Index | None) -> list[str]:
    if index is None:
        return [""]
    return [
        ", ".join(f"{name} {label}" for name, label in zip(index.names, labels, strict=True))
        for labels in index.to_frame().itertuples(index=False)
    ]
