"""Refuse a marginal mean that would fall on one side of a step, such as `I(x > 0)`."""

from collections.abc import Collection, Hashable
from typing import Any

import numpy as np
import pandas as pd

from bayesnull.designs.model.formula import Product, design_rows, formula_products
from bayesnull.designs.model.reference_grid import Predictors, spread_of_rows
from bayesnull.errors import BayesNullError

type Steps = list[tuple[Hashable, Product]]
"""Covariates, each with a term of the formula that is a step function of it."""

_NUDGE = 1e-6


def find_steps(spec: Any, predictors: Predictors) -> Steps:
    """Find the terms that stay the same in every row when a covariate that they read is nudged."""
    frame = predictors.frame
    steps: Steps = []
    products = formula_products(spec, frame.columns)
    for name, mean in predictors.covariates.items():
        candidates = [
            term
            for term in products
            if any(name in part.columns and part.code != name for part in term.parts)
        ]
        if not candidates:
            continue
        values = frame[name].to_numpy(dtype=float)
        at = np.r_[spread_of_rows(len(frame)), values.argmin(), values.argmax()]
        # Both nudges go towards the mean, so that they stay in range and leave any threshold.
        nudged = pd.concat([frame.take(at)] * 2, ignore_index=True)
        nudged[name] = np.ravel(values[at] + np.outer([_NUDGE, 2 * _NUDGE], mean - values[at]))
        rows = design_rows(spec, nudged)
        for term in candidates:
            if np.array_equal(*np.split(rows[term.names].to_numpy(dtype=float), 2)):
                steps.append((name, term))
    return steps


def check_steps(steps: Steps, compared: Collection[Hashable], varied: Collection[Hashable]) -> None:
    """Refuse a comparison of `compared` that depends on a step whose covariate is not `varied`."""
    for name, term in steps:
        read = {column for part in term.parts for column in part.columns}
        if name not in varied and read >= set(compared):
            code = next(part.code for part in term.parts if name in part.columns)
            raise BayesNullError(
                f"{code} is a step, so holding {name!r} at its mean would describe only one side "
                "of it. Add the step to the data as a column of its own, and refit."
            )
