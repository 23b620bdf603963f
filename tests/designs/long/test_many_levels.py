"""Memory follows the rows and the contrasts, however many levels a factor has."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayesnull as bn


def measured(data, *arguments, **design):
    bn.contrast(data[:12], *arguments, **design)
    tracemalloc.start()
    table = bn.contrast(data, *arguments, **design)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return table, peak


def test_sites_that_each_have_a_level_of_their_own():
    y = np.random.default_rng(0).normal(size=(3000, 3, 2))
    site, arm = np.arange(3000).repeat(6), np.tile([-2, -2, -1, -1, 0, 0], 3000)
    data = pd.DataFrame({"site": site, "arm": np.where(arm, arm, site), "y": y.ravel()})
    design = {"dv": "y", "between": "arm", "by": "site", "equal_var": True}
    table, peak = measured(data, {"arm": {-2: 1, -1: -1}}, **design)
    np.testing.assert_allclose(table.estimate, (y[:, 0] - y[:, 1]).mean(axis=1))
    np.testing.assert_allclose(table.se**2, y.var(axis=2, ddof=1).mean(axis=1))
    assert peak < 20e6


@pytest.mark.parametrize(("levels", "rule"), [(4000, bn.Versus(0)), (250, "pairwise")])
def test_many_levels_within_subjects(levels, rule):
    y = np.random.default_rng(1).normal(size=(levels, 6))
    time, person = np.indices(y.shape).reshape(2, -1)
    data = pd.DataFrame({"time": time, "id": person, "y": y.ravel()})
    table, peak = measured(data, {"time": rule}, dv="y", within="time", subject="id")
    a, b = table.term.str.split(" - ", expand=True).to_numpy(dtype=int).T
    expected = stats.ttest_rel(y[a], y[b], axis=1).statistic
    np.testing.assert_allclose(table.estimate / table.se, expected)
    assert peak < 60e6
