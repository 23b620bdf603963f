"""Simulated data and small helpers that the adapter tests share."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import bayesnull as bn


def simulate(n=120):
    rng = np.random.default_rng(7)
    x, w, noise = rng.normal(size=(3, n))
    cluster = np.arange(n) % 8
    y = 10 + 3 * x + 8 * noise + 4 * rng.normal(size=8)[cluster]
    return pd.DataFrame(
        {
            "x": x,
            "w": w,
            "y": y,
            "y2": y + rng.normal(1, 9, n),
            "cluster": cluster,
            "group": rng.choice(["a", "b", "c"], n),
            "arm": np.repeat(["control", "drug"], [50, n - 50]),
            "event": (x + rng.logistic(size=n) > 0).astype(int),
            "count": rng.negative_binomial(2, 1 / (1 + np.exp(0.3 * x))),
            "rating": np.digitize(x + rng.logistic(size=n), [-1, 1]),
            "time": rng.exponential(np.exp(-0.4 * x)),
        }
    )


DATA = simulate()
PRIOR = bn.Normal(0, 1)


def r_table(name):
    return pd.read_csv(Path(__file__).parent / "r" / f"{name}.csv")


def python_table(name):
    return pd.read_csv(Path(__file__).parent / "python" / f"{name}.csv")


def t_values(effects):
    return np.asarray((effects.estimate - effects.null) / effects.se)


def p_values(effects):
    t, df = np.abs(t_values(effects)), np.asarray(effects.df)
    return 2 * np.where(np.isinf(df), stats.norm.sf(t), stats.t.sf(t, np.minimum(df, 1e300)))


def column(table, name):
    """Get a pingouin column under its new or old spelling."""
    spellings = {label.replace("-", "_"): label for label in table.columns}
    return table[spellings[name]]


def t_read(source):
    """Give the t that a standardized prior is tested with."""
    return bn.bayes_factor(source, prior=bn.JZS()).to_frame()["t"].tolist()
