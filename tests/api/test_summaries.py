"""Means, SDs and sample sizes give the test that the raw data give."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayesnull as bn

GROUPS = {"mean1": 12, "sd1": 4, "n1": 10, "mean2": 11, "sd2": 2, "n2": 30}


@pytest.mark.parametrize(
    ("equal_var", "n2", "pooled"),
    [("auto", 10, True), ("auto", 25, False), (True, 25, True), (False, 10, False)],
)
def test_two_groups(equal_var, n2, pooled):
    rng = np.random.default_rng(0)
    a, b = rng.normal(1, 3, 10), rng.normal(0, 1, n2)
    first = {"mean1": a.mean(), "sd1": a.std(ddof=1), "n1": 10}
    row = bn.mean_difference(
        **first, mean2=b.mean(), sd2=b.std(ddof=1), n2=n2, equal_var=equal_var
    ).iloc[0]
    test = stats.ttest_ind(a, b, equal_var=pooled)
    expected = [test.statistic, test.df, 10 * n2 / (10 + n2)]
    assert [row.estimate / row.se, row.df, row.n_eff] == pytest.approx(expected)


def test_pairs():
    wide = pd.DataFrame(np.random.default_rng(1).normal(size=(15, 2)), columns=["a", "b"])
    (mean1, mean2), (sd1, sd2) = wide.mean(), wide.std()
    effect = bn.mean_difference(
        mean1=mean1, sd1=sd1, n1=15, mean2=mean2, sd2=sd2, r=wide.a.corr(wide.b)
    )
    for prior in (bn.JZS(), bn.HalfNormal(1)):
        expected = bn.ttest(wide, ("a", "b"), prior).bf10.item()
        assert bn.attach(effect, prior).bf10.item() == pytest.approx(expected)


def test_columns_of_an_untidy_table():
    papers = pd.DataFrame(
        {"M ": ["12", "13", "14"], "Study": list("xyz"), "N": [10, 30, None]}, index=[7, 7, 2]
    )
    table = papers.bayesnull.mean_difference(**GROUPS | {"mean1": "m", "n1": "n"})
    assert (table.term.tolist(), table.index.tolist()) == (list("xyz"), [7, 7, 2])
    expected = bn.mean_difference(**GROUPS | {"mean1": [12, 13], "n1": [10, 30]})
    np.testing.assert_allclose(table.iloc[:2, 1:], expected.iloc[:, 1:])
    assert bn.bayes_factor(bn.tidy(table), bn.JZS()).bf10.isna().tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"r": 0.5}, "either n2"),
        ({"n2": None}, "either n2"),
        ({"n2": None, "r": 1.2}, "r must be"),
        ({"n2": None, "r": 1, "sd1": 2}, "must be positive"),
        ({"sd1": 0, "sd2": 0}, "must be positive"),
        ({"sd2": -1}, "sd2 must be"),
        ({"n1": 1}, "n1 must be"),
        ({"n2": 4.5}, "n2 must be"),
        ({"mean1": np.inf}, "finite"),
        ({"mean1": "M"}, "must hold numbers"),
        ({"term": ["a", "b"]}, "2 names"),
        ({"data": 12}, "must be a DataFrame"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.mean_difference(**GROUPS | changes)
