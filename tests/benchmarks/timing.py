"""Timers, and the simulated tables that they run on."""

import gc
import time

import numpy as np
import pandas as pd


def best_times(*jobs, seconds=2.0):
    """Run the jobs in turn, so that all meet the same load, and keep each one's best time."""
    best, stop, rounds = [np.inf] * len(jobs), time.perf_counter() + seconds, 0
    gc.collect()
    while rounds < 3 or time.perf_counter() < stop:
        for number, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[number] = min(best[number], time.perf_counter() - start)
        rounds += 1
    return best


def duration(seconds):
    unit, size = next(
        pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0)) if seconds >= pair[1]
    )
    return f"{float(f'{seconds / (size or 1e-9):.3g}'):g} {unit}"


def effects(rows, random):
    """Half the effects are null and half are real, as in a table of many small studies."""
    n, se = random.integers(8, 200, rows), random.lognormal(0, 0.4, rows)
    truth = random.normal(0, 2, rows) * (random.random(rows) < 0.5)
    estimate = truth + se * random.standard_t(n - 1)
    return pd.DataFrame({"estimate": estimate, "se": se, "df": n - 1.0})
