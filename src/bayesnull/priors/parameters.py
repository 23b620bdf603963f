"""Store, check and write out the parameters of priors."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Values
from bayesnull._util.checks import Labels, as_numbers, refuse
from bayesnull.errors import BayesNullError

# A number, an array, a Series or the name of a column.
type Parameter = Any

_LONGEST_REPR = 1000


def frozen(value: Parameter, name: str) -> Parameter:
    """Copy a parameter so that later changes to the caller's object cannot reach it."""
    if isinstance(value, str) or (type(value) is float and value == value):
        return value
    numbers = as_numbers(value, name)
    if numbers.ndim == 0:
        if numbers != numbers:
            raise BayesNullError(f"{name} is missing. Give a number, an array or a column name.")
        return float(numbers)
    numbers = numbers.copy()
    numbers.flags.writeable = False
    if isinstance(value, pd.Series):
        return pd.Series(numbers, index=value.index, name=value.name, copy=False)
    return numbers


def check_finite(value: Values, name: str, labels: Labels) -> None:
    """Refuse an infinite parameter."""
    fix = "H1 has to say how large the effect can be."
    refuse(abs(value) == np.inf, value, f"{name} must be finite", fix, labels)


def check_positive(value: Values, name: str, fix: str, labels: Labels) -> None:
    """Refuse a spread that is not a positive number."""
    bad = (value <= 0) | (value == np.inf)
    refuse(bad, value, f"{name} must be positive and finite", fix, labels)


def check_signed_scale(scale: Values, labels: Labels) -> None:
    """Refuse the scale of a half distribution if it has no size or direction."""
    fix = "Give the expected effect, with its predicted sign."
    bad = (scale == 0) | (abs(scale) == np.inf)
    refuse(bad, scale, "scale must be finite and not zero", fix, labels)


def expression(value: Parameter) -> str:
    """Write the Python expression for a parameter."""
    if isinstance(value, pd.Series):
        index = value.index[:_LONGEST_REPR].tolist()
        return f"pd.Series({expression(value.to_numpy())}, index={index})"
    if isinstance(value, np.ndarray):
        rest = ", ..." if len(value) > _LONGEST_REPR else ""
        return f"[{', '.join(map(expression, value[:_LONGEST_REPR]))}{rest}]"
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0") if np.isfinite(value) else f"float('{value}')"
    return repr(value)


def as_text(value: Parameter) -> Any:
    """Write a parameter for the notation: as typed up to six digits, otherwise to four."""
    if isinstance(value, str):
        return value
    numbers = np.asarray(value, dtype=float)
    with np.errstate(all="ignore"):
        decade = 10 ** np.floor(np.log10(abs(numbers)))
        four, six = (np.round(numbers / decade, digits) * decade for digits in (3, 5))
        keep_six = (abs(six - numbers) < 1e-12 * decade) | (decade > 1000)
    rounded = np.where(np.isnan(six), numbers, np.where(keep_six, six, four)) + 0.0
    # Rounding leaves few distinct values, however many rows there are.
    codes, distinct = pd.factorize(rounded.ravel(), use_na_sentinel=False)
    texts = np.array([f"{number:.6g}" for number in distinct.tolist()], dtype=object)
    return texts[codes].reshape(numbers.shape)[()]
