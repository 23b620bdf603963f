"""Routes through `rank_test`."""

from functools import partial

import numpy as np
import pandas as pd

import bayesnull as bn

QUICK = 2000


def two_groups(sizes, draw, prior, rng, studies, spread=1, equal_var="auto"):
    group = np.tile(np.repeat([0, 1], sizes), studies)
    scores = draw(rng, len(group)) * np.where(group, 1, spread)
    data = pd.DataFrame({"study": np.arange(studies).repeat(sum(sizes)), "g": group, "y": scores})
    options = {"between": "g", "levels": (0, 1), "by": "study", "equal_var": equal_var}
    return bn.rank_test(data, "y", prior, robustness=False, **options)["log_bf10"]


def one_sample(n, prior, rng, studies):
    scores = rng.standard_cauchy(n * studies).round()
    data = pd.DataFrame({"study": np.arange(studies).repeat(n), "y": scores})
    return bn.rank_test(data, "y", prior, by="study", robustness=False)["log_bf10"]


def normal(rng, count):
    return rng.normal(size=count)


def mostly_zero(rng, count):
    return rng.exponential(size=count) * (rng.random(count) < 0.02)


ROUTES = {
    "signed ranks, n = 8 with ties": partial(one_sample, 8, bn.HalfNormal(0.7)),
    "Mann–Whitney, 4 and 12, JZS": partial(two_groups, (4, 12), normal, bn.JZS()),
    "Mann–Whitney, 5 and 100, 98% zeros": partial(
        two_groups, (5, 100), mostly_zero, bn.HalfNormal(0.3)
    ),
    "Mann–Whitney, 6 and 60, SDs 4:1, `equal_var=False`": partial(
        two_groups, (6, 60), normal, bn.HalfNormal(0.5), spread=4, equal_var=False
    ),
}
