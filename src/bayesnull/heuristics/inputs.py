"""Read the arguments of a rule, and refuse those that predict nothing."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import aligned, as_number, as_numbers, check_quantity, refuse
from bayesnull.errors import BayesNullError
from bayesnull.priors.base import common_shape
from bayesnull.priors.parameters import Parameter

_NOTHING = "The rule predicts nothing here."


def read(**arguments: Parameter) -> list[Any]:
    """Read numbers, arrays and Series of one length. Series are aligned with the first."""
    index = next((v.index for v in arguments.values() if isinstance(v, pd.Series)), None)
    values = [_read_one(value, name, index) for name, value in arguments.items()]
    common_shape({value.shape for value in values}, f"The arguments {', '.join(arguments)}")
    return values


def _read_one(value: Parameter, name: str, index: pd.Index | None) -> Any:
    if isinstance(value, str) and value.strip()[:1].isalpha():
        raise BayesNullError(f"{name} takes numbers, not a column's name. Pass table[{value!r}].")
    labels = index if isinstance(value, pd.Series) else None
    numbers = as_numbers(value if labels is None else aligned(value, labels, name), name)
    if not numbers.ndim and np.isnan(numbers):
        raise BayesNullError(f"{name} is missing. Give a number, an array or a Series.")
    check_quantity(name if name in ("se", "df") else "estimate", numbers, labels, name)
    return numbers if labels is None else pd.Series(numbers, index=labels)


def forbid(bad: Any, value: Any, rule: str, fix: str = _NOTHING) -> None:
    """Refuse the values that break a rule, naming a Series' rows by their labels."""
    refuse(np.asarray(bad), value, rule, fix, bad.index if isinstance(bad, pd.Series) else None)


def nonzero(value: Any, name: str) -> Any:
    """Pass on a value that has a size and a direction."""
    forbid(value == 0, value, f"{name} must not be zero")
    return value


def positive(value: Any, name: str) -> Any:
    """Pass on a value above zero."""
    forbid(value <= 0, value, f"{name} must be positive")
    return value


def stated(chance: float | None, name: str) -> float:
    """Read a chance level that has no default, since an accuracy does not show if it holds one."""
    if chance is None:
        raise BayesNullError(
            f"Give {name}=, the score of pure guessing, such as {name}=50 for percentages or "
            f"{name}=0.5 for proportions. If it is already subtracted, pass {name}=0."
        )
    return as_number(chance, name)


def above_chance(accuracy: Any, chance: float, name: str) -> Any:
    """Subtract chance, refusing a percentage beside a proportion."""
    chance = as_number(chance, "chance")
    refuse(chance < 0, chance, "chance must be 0 or more", "Give the accuracy of pure guessing.")
    forbid(
        (accuracy > 1) & (0 < chance < 1),
        accuracy,
        f"With chance={chance:g}, {name} must be a proportion",
        f"For percentages, pass chance={100 * chance:g}.",
    )
    return accuracy - chance


def read_pairs(**columns: Any) -> tuple[Floats, Floats]:
    """Read two columns, and keep their complete pairs. True and False count as 1 and 0."""
    (x_name, x), (y_name, y) = columns.items()
    if isinstance(x, pd.Series) and isinstance(y, pd.Series):
        y = aligned(y, x.index, y_name)
    x, y = _read_column(x, x_name), _read_column(y, y_name)
    if len(x) != len(y):
        raise BayesNullError(f"{x_name} and {y_name} differ in length: {len(x)} and {len(y)}.")
    complete = ~np.isnan(x + y)
    return x[complete], y[complete]


def _read_column(values: Any, name: str) -> Floats:
    numbers = np.ravel(as_numbers(values, name, booleans=True))
    check_quantity("estimate", numbers, name=name)
    return numbers
