"""Sentences, tables and plots of a result table, from the analysis that it recorded."""

from os import PathLike
from typing import IO, Any

import pandas as pd
lazy from matplotlib.axes import Axes

from bayesnull._util.frames import takes_polars
from bayesnull.api.bayes_factor import bayes_factor
from bayesnull.present.markup import Format


@takes_polars
def report(
    results: pd.DataFrame,
    format: Format = "text",
    symbol: str | None = None,
    *,
    units: str | None = None,
    digits: int | None = None,
    posterior: bool = False,
    suffix: str = "",
) -> str:
    """Write each row of a result table as an APA-style sentence.

    Parameters
    ----------
    results : DataFrame
        What `attach`, `ttest` or `contrast` returned, or any rows of such tables.
    format, symbol, units, digits, posterior
        As in `BayesFactor.report`.
    suffix : str
        Picks among several sets of results.

    Returns
    -------
    str

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> results = bn.attach(pd.DataFrame({"estimate": [2], "se": [6]}), bn.Uniform(0, 21))
    >>> results.bayesnull.report()
    'M = 2.00, SE = 6.00, B_U[0, 21] = 0.48, RR [0, 30.1]: the data are insensitive.'
    """
    return bayes_factor(results, suffix=suffix).report(
        format, symbol, units=units, digits=digits, posterior=posterior
    )


@takes_polars
def table(
    results: pd.DataFrame,
    format: Format = "text",
    symbol: str | None = None,
    *,
    units: str | None = None,
    digits: int | None = None,
    suffix: str = "",
) -> str:
    """Write a result table for a paper.

    Parameters
    ----------
    results, format, symbol, units, digits, suffix
        As in `report`.

    Returns
    -------
    str

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> results = bn.attach(pd.DataFrame({"estimate": [2], "se": [6]}), bn.Uniform(0, 21))
    >>> print(results.bayesnull.table())
       M    SE  H1           B  RR         Evidence
    2.00  6.00  U[0, 21]  0.48  [0, 30.1]  insensitive
    """
    return bayes_factor(results, suffix=suffix).table(format, symbol, units=units, digits=digits)


@takes_polars
def methods(
    results: pd.DataFrame, format: Format = "text", *, references: bool = False, suffix: str = ""
) -> str:
    """Write a paragraph that states how a result table was analysed.

    Parameters
    ----------
    results, format, suffix
        As in `report`.
    references : bool
        Whether to list the works that it cites.

    Returns
    -------
    str

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> results = bn.attach(pd.DataFrame({"estimate": [2], "se": [6]}), bn.Uniform(0, 21))
    >>> results.bayesnull.methods()
    'Bayes factors (B) for H1 over H0 were computed with bayesnull ...'
    """
    return bayes_factor(results, suffix=suffix).methods(format, references=references)


@takes_polars
def plot(results: pd.DataFrame, ax: Axes | None = None, *, suffix: str = "") -> Axes:
    """Draw a result table: the prior and likelihood of one row, or the evidence in each of many.

    Parameters
    ----------
    results, suffix
        As in `report`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. A new figure by default.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> results = bn.attach(pd.DataFrame({"estimate": [2], "se": [6]}), bn.Uniform(0, 21))
    >>> ax = results.bayesnull.plot()
    """
    return bayes_factor(results, suffix=suffix).plot(ax)


@takes_polars
def plot_forest(results: pd.DataFrame, ax: Axes | None = None, *, suffix: str = "") -> Axes:
    """Draw each row's estimate and 95% interval, with its B.

    Parameters
    ----------
    results, ax, suffix
        As in `plot`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> results = bn.attach(pd.DataFrame({"estimate": [2], "se": [6]}), bn.Uniform(0, 21))
    >>> ax = results.bayesnull.plot_forest()
    """
    return bayes_factor(results, suffix=suffix).plot_forest(ax)


@takes_polars
def plot_sensitivity(
    results: pd.DataFrame, sizes: Any = None, ax: Axes | None = None, *, suffix: str = ""
) -> Axes:
    """Draw B against the size of H1, for a result table with one tested row.

    Parameters
    ----------
    results, ax, suffix
        As in `plot`.
    sizes : array of float, optional
        As in `BayesFactor.sensitivity`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> results = bn.attach(pd.DataFrame({"estimate": [2], "se": [6]}), bn.Uniform(0, 21))
    >>> ax = results.bayesnull.plot_sensitivity()
    """
    return bayes_factor(results, suffix=suffix).plot_sensitivity(sizes, ax)


@takes_polars
def to_docx(
    results: pd.DataFrame,
    target: str | PathLike[str] | IO[bytes],
    symbol: str | None = None,
    *,
    units: str | None = None,
    digits: int | None = None,
    suffix: str = "",
) -> None:
    """Write a result table as a Word file, with its sentences and methods.

    Parameters
    ----------
    results, symbol, units, digits, suffix
        As in `report`.
    target : path or binary file
        As in `BayesFactor.to_docx`.

    Examples
    --------
    >>> import io
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> results = bn.attach(pd.DataFrame({"estimate": [2], "se": [6]}), bn.Uniform(0, 21))
    >>> results.bayesnull.to_docx(io.BytesIO())
    """
    bayes_factor(results, suffix=suffix).to_docx(target, symbol, units=units, digits=digits)
