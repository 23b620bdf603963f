"""Flatten a caller's numbers, arrays and Series into rows, and give results the same form."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import aligned, as_numbers
from bayesnull.errors import BayesNullError
from bayesnull.priors import Prior
from bayesnull.priors.base import check_prior, common_shape, on_index


class Layout(NamedTuple):
    """The shape that the inputs broadcast to, and their index if any was a Series."""

    shape: tuple[int, ...]
    labels: pd.Index | None = None

    @property
    def rows(self) -> int:
        """The number of rows."""
        return math.prod(self.shape)

    def flat(self, values: Floats) -> Floats:
        """Give one value per row, or a constant."""
        if not values.ndim:
            return values
        if values.shape != self.shape:
            if common_shape({values.shape, self.shape}, "The values and the rows") != self.shape:
                raise BayesNullError(
                    f"Values of shape {values.shape} do not fit {self.rows} rows. "
                    "Give one value, or one per row."
                )
            values = np.broadcast_to(values, self.shape)
        return values.ravel()

    def bind(self, prior: Prior) -> Prior:
        """Give a prior one value of each parameter per row, or a constant."""
        if prior.is_fixed():
            return prior
        return prior.bound(lambda value: self.flat(on_index(value, self.labels)), self.labels)

    def wrap(self, values: Any, name: str) -> Any:
        """Give flat values the form of the inputs: a scalar, an array or a Series."""
        if self.labels is not None:
            return pd.Series(values, index=self.labels, name=name, copy=True)
        if isinstance(values, pd.Categorical):
            values = np.append(values.categories.to_numpy(dtype=object), [None])[values.codes]
        return values.reshape(self.shape).copy() if self.shape else values.item()


_ONE, _PLAIN = Layout(()), frozenset({float, int, np.float64})


def lay_out(inputs: dict[str, Any], *priors: Prior) -> tuple[Layout, list[Floats]]:
    """Align and broadcast named inputs with the priors' parameters. Arrays are copied."""
    everything = list(inputs.values())
    for prior in priors:
        check_prior(prior)
        if not prior.is_fixed():
            everything += prior.parameters()
    if _PLAIN.issuperset(map(type, everything)):
        return _ONE, [as_numbers(value, "") for value in everything]
    labels = next((v.index.copy() for v in everything if isinstance(v, pd.Series)), None)
    numbers = [
        as_numbers(
            aligned(v, labels, name) if labels is not None and isinstance(v, pd.Series) else v, name
        )
        for name, v in inputs.items()
    ]
    shapes = {v.shape for v in numbers + everything[len(inputs) :] if isinstance(v, np.ndarray)}
    if labels is None and not shapes:
        return Layout(()), numbers
    shape = common_shape(shapes, "The inputs") if labels is None else (len(labels),)
    layout = Layout(shape, labels)
    return layout, [layout.flat(values).copy() for values in numbers]
