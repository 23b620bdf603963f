"""Numbers that are a constant, or have one value per row."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Values = Floats | float
"""One value per row, or a constant that all rows share. Constants keep work down."""
type Codes = NDArray[np.intp]
type Mask = NDArray[np.bool_]
type Rows = Codes | slice | int | np.intp

EVERY = slice(None)
_SINGLE = frozenset({bool, np.bool_, float, np.float64})


def pick(values: Any, rows: Rows | Mask) -> Any:
    """Take rows of a per-row quantity. A constant stays a constant."""
    return values[rows] if isinstance(values, np.ndarray) and values.ndim else values


def grouped(keys: Floats, rows: Codes) -> Iterator[tuple[int, Codes]]:
    """Give each distinct whole number in `keys`, and the rows that have it."""
    if len(keys):
        above = keys - keys.min()
        # Small integers sort in linear time.
        order = np.argsort(above.astype(np.min_scalar_type(int(above.max()))), kind="stable")
        for members in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            yield int(keys[members[0]]), rows[members]


def magnitude(values: Values) -> Values:
    """Give `abs`, with the type that it has. On one number it is far quicker than `np.abs`."""
    return values.__abs__()


def shared(values: Any, otherwise: Any) -> Any:
    """Give the value that all rows share, or `otherwise`."""
    first = np.ravel(values)[0]
    return first if np.all(values == first) else otherwise


def some(mask: Any) -> Any:
    """Say whether any is true. `np.any` takes longer on one value than a whole formula does."""
    return mask if type(mask) in _SINGLE else np.count_nonzero(mask)


def is_endless(limit: Values) -> bool:
    """Say whether a limit is the same infinity in every row."""
    return isinstance(limit, float) and math.isinf(limit)


def overwritten(function: np.ufunc, values: Values) -> Any:
    """Apply a function to a temporary in its own memory, which keeps a block within the cache."""
    if isinstance(values, np.ndarray) and values.ndim:
        return function(values, out=values)
    return function(values)
