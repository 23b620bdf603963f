"""Routes that start from estimates, and those that join several."""

from functools import partial

import numpy as np
import pandas as pd

import bayesnull as bn

QUICK = 5000


def quick(studies, route):
    route.quick = studies
    return route


def summaries(rng, shape, df, effect=0.0):
    """Give estimates whose true SE is 1, and SEs estimated on `df`."""
    return rng.normal(effect, 1, shape), np.sqrt(rng.chisquare(df, shape) / df), df


def one_estimate(df, prior, rng, studies):
    return bn.bayes_factor(*summaries(rng, studies, df), prior).log_bf10


def standardized(rng, studies):
    return bn.bayes_factor_t(rng.standard_t(3, studies), 4, bn.JZS(alternative="less")).log_bf10


def interval_null(rng, studies):
    data = summaries(rng, studies, 4, rng.uniform(-1, 1, studies))
    return bn.bayes_factor(*data, bn.HalfNormal(4), against=bn.Uniform(-1, 1)).log_bf10


def combined(effect, rows, df, prior, rng, studies):
    return np.array(
        [
            bn.bayes_factor(*summaries(rng, rows, df), prior).combine(effect).log_bf10
            for _ in range(studies)
        ]
    )


def random_effects(rng, studies):
    samples = (summaries(rng, 8, 5, rng.normal(0, 2, 8)) for _ in range(studies))
    results = (bn.bayes_factor(*sample, bn.HalfNormal(2)) for sample in samples)
    return np.array([result.combine("random").log_bf10 for result in results])


def sequential(rng, studies):
    runs = (bn.sequential(rng.normal(size=100), bn.HalfNormal(0.5)) for _ in range(studies))
    return np.array([run.table["log_bf10"].max() for run in runs])


def theories(rng, studies):
    rivals = {"same": {1: bn.Factor(1)}, "more": {1: bn.Uniform(0, 6)}}
    data = pd.DataFrame({"group": [0, 0, 1, 1, 1, 1]})
    options = {"control": 0, "dv": "y", "between": "group"}
    tables = (
        bn.compare_theories(data.assign(y=rng.normal(10, 1, 6)), rivals, **options)
        for _ in range(studies)
    )
    return np.array([table["log_bf10"].iloc[1] for table in tables])


def additivity(rng, studies):
    cells = [range(studies), ["a", "b"], [1, 2, 3, 4]]
    data = pd.MultiIndex.from_product(cells, names=["study", "ring", "x"]).to_frame(index=False)
    data["y"] = data["x"] + 3 * (data["ring"] == "a") + rng.normal(size=len(data))
    return bn.additivity(data, "y", x="x", factor="ring", levels=("a", "b"), by="study").log_bf10


ROUTES = {
    **{f"one estimate, {df} df": partial(one_estimate, df, bn.HalfNormal(3)) for df in (2, 11, 30)},
    "one estimate, 5 df, an exact prediction": partial(one_estimate, 5, bn.Point(3)),
    "one-sided JZS, n = 4": standardized,
    "an interval null, 4 df": interval_null,
    "2,000 rows of 30 df, independent effects": quick(
        100, partial(combined, "independent", 2000, 30, bn.Normal(0, 0.3))
    ),
    "50 rows of 3 df, independent effects": quick(
        200, partial(combined, "independent", 50, 3, bn.HalfNormal(1))
    ),
    "20 rows of 3 df, a common effect": quick(
        200, partial(combined, "common", 20, 3, bn.HalfNormal(0.5))
    ),
    "8 rows of 5 df, random effects with an SD of 2": quick(50, random_effects),
    "100 rows of 1 df, a common effect": quick(
        200, partial(combined, "common", 100, 1, bn.HalfNormal(0.2))
    ),
    "`sequential`, the largest B from n = 10 to 100": quick(200, sequential),
    "`compare_theories`, groups of 2 and 4": quick(100, theories),
    "`additivity`, 8 points": additivity,
}
