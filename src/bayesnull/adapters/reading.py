"""The way in for every source."""

from dataclasses import replace
from typing import Any

import pandas as pd

from bayesnull._util.terms import flat_terms
from bayesnull.adapters.layouts import fill_draft
from bayesnull.adapters.registry import adapt
from bayesnull.adapters.tables.completion import complete
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.effects import COLUMNS, Effects, effects_table

_ANNOTATIONS = ("scale", "note")


def read_effects(
    source: Any,
    *,
    needs_units: bool = True,
    estimate: Any = None,
    se: Any = None,
    t: Any = None,
    df: Any = None,
    null: Any = None,
    n_eff: Any = None,
    term: Any = None,
) -> Effects:
    """Reduce a source to checked arrays, with the table that results are attached to.

    Parameters
    ----------
    source, estimate, se, t, df, null, n_eff, term
        As in `tidy`.
    needs_units : bool
        False for standardized priors, which need only t, df and n_eff. Rows that lack an
        estimate or SE are then served through `Effects.t` instead of being refused.

    Examples
    --------
    >>> read_effects(pd.DataFrame({"t": [2.5], "df": [19]}), needs_units=False).t
    array([2.5])
    """
    named = dict(term=term, estimate=estimate, se=se, t=t, df=df, null=null, n_eff=n_eff)  # noqa: C408
    overrides = {role: value for role, value in named.items() if value is not None}
    adapted = adapt(source)
    if isinstance(adapted, Effects) and not overrides:
        return adapted
    frame = adapted.table if isinstance(adapted, Effects) else adapted
    draft = Draft.start(Sheet(frame), overrides, needs_units)
    fill_draft(draft)
    effects = complete(draft)
    if frame is source:
        return effects
    table = _standard_table(effects).reset_index(drop=True)
    return replace(effects, source=table, term=pd.Index(table["term"]))


def tidy(
    source: Any,
    *,
    estimate: Any = None,
    se: Any = None,
    t: Any = None,
    df: Any = None,
    null: Any = None,
    n_eff: Any = None,
    term: Any = None,
) -> pd.DataFrame:
    """Read a fitted model, test result or table as an effects table.

    Parameters
    ----------
    source : fitted model, test result or DataFrame
        Output of statsmodels, pingouin or scipy, a table from R, SPSS, JASP or jamovi, or any
        frame of estimates with their standard errors or t values.
    estimate, se, t, df, null, n_eff, term : column name or values, optional
        Override what was recognised. A Series is aligned on the index, or on a model's terms.

    Returns
    -------
    DataFrame
        One row per effect, with `term`, `estimate`, `se`, `df` (inf for a z test), `null` and
        `n_eff` (NaN unless the design fixes it).

    Raises
    ------
    BayesNullError
        If the source does not fix these numbers. The message says what to pass.

    Examples
    --------
    >>> import bayesnull as bn
    >>> paper = pd.DataFrame({"Predictor": ["dose"], "B": [3.0], "t": [1.5], "df": [28]})
    >>> bn.tidy(paper)
       term  estimate   se    df  null  n_eff
    0  dose       3.0  2.0  28.0   0.0    NaN
    """
    return _standard_table(
        read_effects(
            source, estimate=estimate, se=se, t=t, df=df, null=null, n_eff=n_eff, term=term
        )
    )


def _standard_table(effects: Effects) -> pd.DataFrame:
    source = effects.table
    term = flat_terms(effects.term)
    table = effects_table(
        term.array, effects.estimate, effects.se, effects.df, effects.null, effects.n_eff
    )
    if set(COLUMNS).issubset(source.columns):
        return source.assign(**{name: table[name].array for name in COLUMNS})
    table = table.assign(**{name: source[name].array for name in _ANNOTATIONS if name in source})
    # Row numbers are kept, so that the result lines up with a filtered source.
    return table.set_axis(source.index.copy()) if source.index.dtype.kind in "iu" else table
