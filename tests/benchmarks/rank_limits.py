"""Print the limits of `rank_test` that the manual gives, from simulated normal scores."""

import numpy as np
import pandas as pd

import bayesnull as bn

STUDIES = 4000
OPTIONS = {"between": "g", "levels": (0, 1), "by": "study", "robustness": False}


def studies(sizes, d=0.0, spread=1):
    group = np.tile(np.repeat([0, 1], sizes), STUDIES)
    scores = np.random.default_rng(0).normal(d * (1 - group), np.where(group, 1, spread))
    return pd.DataFrame({"study": np.arange(STUDIES).repeat(sum(sizes)), "g": group, "y": scores})


if __name__ == "__main__":
    for n, d in ((20, 0), (20, 0.5), (20, 1), (20, 2), (5, 3)):
        data = studies((n, n), d)
        ranks, means = (test(data, "y", bn.JZS(), **OPTIONS) for test in (bn.rank_test, bn.ttest))
        raw = bn.rank_test(data, "y", bn.HalfNormal(0.3), **OPTIONS)
        print(
            f"n = {n}, d = {d}: median B {ranks['bf10'].median():.3g} with JZS "
            f"(t-test {means['bf10'].median():.3g}), {raw['bf10'].median():.3g} with H(0, 0.3); "
            f"SE / SD of r = {ranks['se'].mean() / ranks['estimate'].std():.2f}"
        )
    for sizes in ((30, 30), (10, 50)):
        for equal_var in ("auto", False):
            data = studies(sizes, spread=4)
            b = bn.rank_test(data, "y", bn.Normal(0, 0.5), equal_var=equal_var, **OPTIONS)["bf10"]
            shares = ", ".join(f"{k}: {(b > k).mean():.1%}" for k in (3, 10, 100))
            print(f"H0, SDs 4:1, n = {sizes}, equal_var={equal_var}: B passes {shares}")
