"""Refuse a model's contrast that rests on averaging over a level with one subject."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes
from bayesnull.designs.contrasts import Contrasts, lone_levels, refuse_lone_level
from bayesnull.designs.labels import Labels


def check_averages(
    fit: Any, contrasts: Contrasts, factors: Sequence[Labels], grid: pd.DataFrame
) -> None:
    """Pass a lone level only if the model makes the contrast the same without it."""
    for factor in factors:
        if factor.name not in contrasts.averaged:
            continue
        if len(lone := lone_levels(factor.codes, _subjects(fit), len(factor.levels))):
            others = np.ones(contrasts.weights[factor.name].shape)
            others[:, lone] = 0
            others /= others.sum(axis=1, keepdims=True)
            without = replace(contrasts, weights=contrasts.weights | {factor.name: others})
            change = contrasts.on_cells(factors) - without.on_cells(factors)
            design = grid.to_numpy(dtype=float)
            if (abs(change @ design) > 1e-9 * (abs(change) @ abs(design))).any():
                refuse_lone_level(factor, lone)


def _subjects(fit: Any) -> Codes:
    """Code a model's groups or clusters. Without them, each row is a subject."""
    groups = np.asarray(getattr(fit.model, "groups", getattr(fit, "cov_kwds", {}).get("groups")))
    rows = len(fit.model.exog)
    return pd.factorize(groups)[0] if groups.shape == (rows,) else np.arange(rows)
