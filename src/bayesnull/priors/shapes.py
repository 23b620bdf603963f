"""Three shapes of H1 that cover about the same range (Dienes 2015)."""

from typing import Literal

import numpy as np
import pandas as pd

from bayesnull._util.checks import check_choice, refuse
from bayesnull.priors.base import Prior
from bayesnull.priors.flat import Uniform
from bayesnull.priors.normal import HalfNormal, Normal
from bayesnull.priors.parameters import Parameter

type Shape = Literal["uniform", "normal", "half-normal"]
SHAPES: tuple[Shape, ...] = ("uniform", "normal", "half-normal")


def up_to(largest: Parameter, shape: Shape) -> Prior:
    """Give U[0, L], N(L/2, L/4) or H(0, L/2) for a largest effect L."""
    check_choice(shape, "shape", SHAPES)
    labels = largest.index if isinstance(largest, pd.Series) else None
    rule, fix = "The maximum must not be zero", "The rule predicts nothing here."
    refuse(np.asarray(largest == 0), largest, rule, fix, labels)
    if shape == "uniform":
        return Uniform(np.minimum(largest, 0), np.maximum(largest, 0))
    return Normal(largest / 2) if shape == "normal" else HalfNormal(largest / 2)
