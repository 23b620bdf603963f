"""Two groups' counts as a difference of proportions."""

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull.adapters.counts import deviance
from bayesnull.effects import Effects


def proportion_effects(term: pd.Index, cells: Floats, percent: bool) -> Effects:
    """Compare groups, which run down `cells`. Events and non-events run across, and tests deep."""
    trials = cells.sum(axis=1)
    estimate = np.subtract(*(cells[:, 0] / trials))
    # Made-up cases keep the SE wide without events. A smaller group that sets it alone needs more.
    added = 1 + 2 * np.maximum(trials[::-1] - trials, 0) / trials.sum(axis=0)
    shrunk = (cells[:, 0] + added) / (trials + 2 * added)
    se = np.sqrt(np.sum(shrunk * (1 - shrunk) / trials, axis=0))
    # A small group without events seems too sure of a low rate, so z² may not pass G².
    g_squared = deviance(cells)
    se = np.maximum(se, abs(estimate) / np.sqrt(np.maximum(g_squared, 1)))
    unit, scale = (100, "percentage points") if percent else (1, "proportion difference")
    return Effects(term=term, estimate=unit * estimate, se=unit * se, scale=scale)
