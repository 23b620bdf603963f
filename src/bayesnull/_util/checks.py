"""Turn what users pass into floats, or into an error that names the rows and the fix."""

import math
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesnull._util.arrays import Floats, Values, some
from bayesnull._util.names import listing
from bayesnull.errors import BayesNullError

type Labels = pd.Index | None
"""What the rows are called in a message, if not by position."""

_LISTED = 5
_BLANKS = ["", "na", "n/a", "#n/a", "nan", "<na>", "none", "null", ".", "-", "–", "—"]


def check_choice(value: object, name: str, choices: Collection[str]) -> None:
    """Refuse an option that is not one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise BayesNullError(f"{name} must be one of {listing(choices)}, not {value!r}.")


def refuse(bad: Any, values: Any, rule: str, fix: str, labels: Labels = None) -> None:
    """Raise if any of `bad` is true: "<rule>, but is <values> in rows <labels>. <fix>"."""
    if not some(bad):
        return
    rows = np.flatnonzero(bad)
    first = rows[:_LISTED]
    found = np.broadcast_to(values, np.shape(bad)).flat[first].tolist()
    shown = ", ".join(f"{value:g}" if isinstance(value, float) else repr(value) for value in found)
    where = ""
    if np.ndim(bad):
        names = listing(first if labels is None else labels[first])
        more = f" and {len(rows) - _LISTED} more" if len(rows) > _LISTED else ""
        where = f" in row{'s' if len(rows) > 1 else ''} {names}{more}"
    raise BayesNullError(f"{rule}, but is {shown}{where}. {fix}")


def as_numbers(values: Any, name: str, booleans: bool = False) -> Floats:
    """Read a number, array or Series as floats, with NaN for what is missing.

    Numbers held as text are read. Other text and dates are refused, and so are True and False
    unless `booleans` is set. The result may be a view of the caller's data: never write to it.
    """
    if type(values) in (float, int, np.float64):
        return np.float64(values)
    kinds = "fiub" if booleans else "fiu"
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        if values.dtype.kind in kinds:
            return values.to_numpy(dtype=float, na_value=np.nan)
        labels = values.index if isinstance(values, pd.Series) else None
        return _parse(values.to_numpy(dtype=object), name, labels, booleans)
    if np.ma.isMaskedArray(values):
        values = np.where(np.ma.getmaskarray(values), np.nan, values.data)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise BayesNullError(f"{name} is ragged. Give one number per row.") from error
    if array.dtype.kind in kinds:
        return array.astype(float, copy=False)[()]
    return _parse(array.astype(object), name, None, booleans)[()]


def _parse(cells: NDArray[np.object_], name: str, labels: Labels, booleans: bool) -> Floats:
    # Going through text refuses True and dates, which a cast to float would accept.
    flat = cells.ravel()
    text = pd.Series(flat, dtype=object).astype(str).str.strip().str.replace("−", "-")
    if booleans:
        text = text.str.casefold().replace({"true": "1", "false": "0"})
    blank = pd.isna(flat) | text.str.casefold().isin(_BLANKS).to_numpy()
    unread = pd.to_numeric(text.mask(blank), errors="coerce").isna().to_numpy() & ~blank
    refuse(
        unread.reshape(cells.shape),
        cells,
        f"{name} must hold numbers",
        "Correct those cells or leave them empty. For decimal commas, read the file with "
        "decimal=','.",
        labels,
    )
    # to_numeric can be one bit off; float() is correctly rounded.
    return np.where(blank, "nan", text.to_numpy(dtype=object)).astype(float).reshape(cells.shape)


def as_number(value: Any, name: str) -> float:
    """Read one finite number."""
    number = as_numbers(value, name)
    if number.ndim:
        raise BayesNullError(f"{name} must be one number, but has {number.size} values.")
    refuse(not math.isfinite(number), number, f"{name} must be finite", "Give a number.")
    return float(number)


def aligned(series: pd.Series, index: pd.Index, name: str) -> pd.Series:
    """Put a Series in the order of `index`, refusing labels that are absent or ambiguous."""
    if series.index.equals(index):
        return series
    if not series.index.is_unique:
        raise BayesNullError(
            f"{name} has duplicate labels that differ from the rows', so it cannot be aligned. "
            "Give it the same index, or pass .to_numpy() to match by position."
        )
    positions = series.index.get_indexer(index)
    if (positions < 0).any():
        raise BayesNullError(
            f"{name} is aligned on the index, but lacks {listing(index[positions < 0])}. "
            "Add those labels, or pass .to_numpy() to match by position."
        )
    return series.take(positions).set_axis(index)


def _is_infinite(values: Values) -> Any:
    return math.isinf(values) if isinstance(values, float) else np.isinf(values)


_RULES: dict[str, tuple[Callable[..., Any], str, str]] = {
    "estimate": (_is_infinite, "finite", "Check the fit, or leave those values missing."),
    "null": (_is_infinite, "finite", "Give the value that H0 predicts."),
    "t": (_is_infinite, "finite", "Check that the data vary, or leave those values missing."),
    "se": (
        lambda se: (se <= 0) | (se == np.inf),
        "positive and finite",
        "Give the unrounded standard error, or leave those values missing.",
    ),
    "f": (lambda f: (f < 0) | (f == np.inf), "0 or more, and finite", "Give the F ratio."),
    "df1": (lambda df: (df < 1) | (df > 1e9), "1 or more", "Give the numerator df of F."),
    "df": (lambda df: df <= 0, "positive", "Give the error df, or inf for a z test."),
    "n_eff": (
        lambda n: (n <= 0) | (n == np.inf),
        "positive and finite",
        "Give n for one sample or n pairs, and n1 * n2 / (n1 + n2) for two groups.",
    ),
}


def check_quantity(
    role: str, values: Values, labels: Labels = None, name: str | None = None
) -> None:
    """Refuse impossible values of an estimate, se, t, df, null or n_eff. NaN passes."""
    is_bad, rule, fix = _RULES[role]
    if some(bad := is_bad(values)):
        refuse(bad, values, f"{name or role} must be {rule}", fix, labels)


def se_from_t(effect: Values, t: Values, labels: Labels = None) -> Values:
    """Recover SE = (estimate − null) / t, where the two fix it."""
    refuse(
        (t == 0) | (effect == 0),
        t,
        "t gives the SE only when it and estimate − null are not zero",
        "Pass se= instead.",
        labels,
    )
    se = effect / t
    refuse(
        se < 0,
        t,
        "t must have the sign of estimate − null",
        "Check null= and the order of the difference, or pass se= instead.",
        labels,
    )
    return se


def check_proportion(values: Values, name: str, labels: Labels = None) -> None:
    """Refuse a probability that is not strictly between 0 and 1."""
    bad = (values <= 0) | (values >= 1)
    refuse(bad, values, f"{name} must be between 0 and 1", "Write 50% as 0.5.", labels)


def refuse_other_frames(table: object) -> None:
    """Say how to turn another library's table into pandas'."""
    for method in ("to_pandas", "compute"):
        if hasattr(type(table), method):
            library = type(table).__module__.partition(".")[0]
            raise BayesNullError(
                f"This needs a pandas DataFrame, not one from {library}. Call .{method}() first."
            )


def check_limit(count: int, limit: int, subject: str, fix: str) -> None:
    """Refuse input past a stated size."""
    if count > limit:
        raise BayesNullError(f"{subject} is limited to {limit:,}, but this has {count:,}. {fix}")


def check_counts(successes: Values, trials: Values, labels: Labels) -> None:
    """Refuse counts that no experiment could give."""
    for name, values in (("trials", trials), ("successes", successes)):
        bad = (values < 0) | (values == np.inf) | (abs(values - np.round(values)) > 1e-6)
        rule = f"{name} must be a whole number, 0 or more"
        refuse(bad, values, rule, "Give counts, not proportions.", labels)
    fix = "The order is successes, then trials."
    refuse(successes > trials, successes, "successes must be at most trials", fix, labels)


def check_correlation(r: Values, n: Values, labels: Labels) -> None:
    """Refuse a correlation that has no likelihood."""
    fix = "The order is r, then n. If r was rounded to ±1, give more digits."
    refuse(np.abs(r) >= 1, r, "r must lie strictly between −1 and 1", fix, labels)
    bad = (n < 3) | (n > 1e12) | (np.floor(n) < n)
    fix = "Give the number of pairs, less any covariates."
    refuse(bad, n, "n must be a whole number from 3 to 1e12", fix, labels)


def checked_threshold(threshold: float) -> float:
    """Read the B above which the data support H1."""
    threshold = as_number(threshold, "threshold")
    fix = "Its reciprocal is used for H0, so give 3 for the usual 3 and 1/3."
    refuse(threshold <= 1, threshold, "threshold must be above 1", fix)
    return threshold
