"""Keep the numbers of a row that has an F in step with the caller's overrides."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Values
from bayesnull._util.checks import as_numbers, check_quantity, refuse, se_from_t
from bayesnull.effects import JOINT, Effects
from bayesnull.errors import BayesNullError

_USE_CONTRAST = "For one difference within a larger term, use bayesnull.contrast(...)."


def with_f(effects: Effects, frame: pd.DataFrame) -> Effects:
    """Add the `f` and `df1` of an effects table, if it has both under exactly those names."""
    if not set(JOINT) <= set(frame.columns):
        return effects
    numbers = {role: as_numbers(frame[role], f"Column {role!r}") for role in JOINT}
    for role, values in numbers.items():
        check_quantity(role, values, frame.index, f"Column {role!r}")
    return replace(effects, f=numbers["f"], df1=numbers["df1"])


def settled(effects: Effects, given: Collection[str], tested: Values = 0.0) -> Effects:
    """Let `estimate` follow `se`, or make a signed test of an F whose estimate was given.

    `effects` already hold the overrides that `given` names. `tested` is the value that F tested.
    """
    if effects.f is None:
        return effects
    f, df1, null = map(effects.per_row, ("f", "df1", "null"))
    has_f, labels = ~np.isnan(f), effects.index
    refuse(has_f & np.isnan(df1), df1, "An F needs its numerator df", "Fill it in.", labels)
    if "estimate" in given:
        return _signed(effects, given, tested)
    if "t" in given and has_f.any():
        raise BayesNullError("t= does not give an F its units. Pass estimate= too, or se= alone.")
    refuse(
        has_f & (np.abs(null) > 0),
        null,
        "The null of an F must be 0",
        "To test another value with one numerator df, give the signed effect as estimate=.",
        labels,
    )
    estimate = np.where(has_f, effects.se * np.sqrt(f), effects.estimate)
    return replace(effects, estimate=estimate, df1=np.where(has_f, df1, np.nan))


def _signed(effects: Effects, given: Collection[str], tested: Values) -> Effects:
    f, df1, estimate, se = map(effects.per_row, ("f", "df1", "estimate", "se"))
    has_f, labels = ~np.isnan(f), effects.index
    if not np.ndim(effects.estimate) and np.count_nonzero(has_f) > 1:
        raise BayesNullError(
            "estimate is one number, but the table has several F tests. Give one value per row, "
            "with NaN for the rows to skip."
        )
    skipped = has_f & np.isnan(estimate)
    refuse(
        has_f & ~skipped & (df1 != 1),
        df1,
        "An F test stands for one effect only if its numerator df is 1",
        f"Leave the estimate missing there, or leave estimate= out. {_USE_CONTRAST}",
        labels,
    )
    if "se" not in given and "t" not in given:
        effect = np.where(has_f, estimate - tested, np.nan)
        se = np.where(has_f, se_from_t(effect, np.sign(effect) * np.sqrt(f), labels), se)
    df = np.where(skipped, np.nan, effects.df)
    # The n_eff of an F is on another scale for an interaction, and a signed slope has none.
    n_eff = effects.n_eff if "n_eff" in given else np.where(has_f, np.nan, effects.n_eff)
    return replace(effects, se=se, df=df, n_eff=n_eff, f=None, df1=None)
