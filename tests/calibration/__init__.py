"""Simulated studies in which H0 is true, for every route to a Bayes factor.

Each module lists its `ROUTES`: functions of a generator and a number of studies, which give each
study's log B under default settings. The quick run takes `QUICK` studies, or else 200.
"""

from importlib import import_module
from pkgutil import iter_modules

import numpy as np
from scipy import stats

LEVELS = np.array([3, 10, 100])


def routes():
    """Yield each route's name, function and number of studies in the quick run."""
    for found in iter_modules(__path__):
        if not found.name.startswith("test_"):
            module = import_module(f"{__name__}.{found.name}")
            for name, route in module.ROUTES.items():
                yield name, route, getattr(route, "quick", getattr(module, "QUICK", 200))


def passes(log_bf):
    """Count the studies past each of `LEVELS`, and give the most that chance would explain."""
    log_bf = np.asarray(log_bf, dtype=float)
    counts = (log_bf[:, None] > np.log(LEVELS)).sum(axis=0)
    return counts, stats.binom.isf(0.001, len(log_bf), 1 / LEVELS)
