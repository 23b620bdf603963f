"""Routes that start from counts."""

from functools import partial

import numpy as np
import pandas as pd

import bayesnull as bn

QUICK = 2000


def table(shares, sizes, fixed, concentration, rng, studies):
    return tested(rng.multinomial(sizes, shares, (studies, len(sizes))), fixed, concentration)


def free_margins(shape, n, rng, studies):
    """Draw the margins as H0 does. At margins that are all even, these Bayes factors run high."""
    rows, columns = (rng.dirichlet(np.ones(size), studies) for size in shape)
    shares = (rows[:, :, None] * columns[:, None]).reshape(studies, -1)
    return tested(rng.multinomial(n, shares).reshape(studies, *shape), "total", 1)


def tested(counts, fixed, concentration):
    cells = pd.MultiIndex.from_product(map(range, counts.shape), names=["study", "row", "column"])
    data = cells.to_frame(index=False).assign(n=counts.ravel())
    options = {"fixed": fixed, "concentration": concentration, "frequency": "n", "by": "study"}
    return bn.contingency(data, "row", "column", **options).log_bf10


def difference(rate, sizes, rng, studies):
    first, second = rng.binomial(sizes, rate, (studies, 2)).T
    effects = bn.proportion_difference(first, sizes[0], second, sizes[1])
    return bn.bayes_factor(effects, bn.HalfNormal(0.1)).log_bf10


ROUTES = {
    "`contingency`, 2 × 2, rows of 5 and 100": partial(table, [0.1, 0.9], [5, 100], "rows", 1),
    "`contingency`, 3 × 4, 24 cases, margins from H0's prior": partial(free_margins, (3, 4), 24),
    "`contingency`, 5 × 5, 50 cases, even margins": partial(table, [0.2] * 5, [10] * 5, "total", 1),
    "`contingency`, 3 × 4, 24 cases, even margins": partial(table, [0.25] * 4, [8] * 3, "total", 1),
    "`contingency`, concentration 5": partial(table, [0.2, 0.3, 0.5], [10, 60], "rows", 5),
    "`proportion_difference`, 1% of 10 and 300": partial(difference, 0.01, [10, 300]),
    "`proportion_difference`, 80% of 5 and 200": partial(difference, 0.8, [5, 200]),
}
