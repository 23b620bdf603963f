"""Error terms, weights and shared subjects: what would otherwise give a confident wrong B."""

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn

MEMORY = pg.read_dataset("mixed_anova")
MIXED = {"dv": "Scores", "within": "Time", "between": "Group", "subject": "Subject"}
RISE = {"Time": {"June": 1, "August": -1}}
GROUPS = {"Group": {"Meditation": 1, "Control": -1}}
PRIOR = bn.Normal(0, 1)


def arms(*sizes):
    arm = np.repeat(list("abcd")[: len(sizes)], sizes)
    y = np.random.default_rng(0).normal(50, np.repeat(np.arange(len(sizes)) + 1, sizes))
    return pd.DataFrame({"arm": arm, "y": y})


def contrast(data, weights, **options):
    return bn.contrast(data, {"arm": weights}, dv="y", between="arm", **options)


@pytest.mark.parametrize("sizes", [(10, 50, 7), (10, 10, 7)])
def test_two_groups_give_their_t_test_whatever_the_others_hold(sizes):
    data = arms(*sizes)
    row = contrast(data, {"a": 1, "b": -1}).iloc[0]
    a, b = (data["y"][data["arm"] == arm] for arm in "ab")
    expected = stats.ttest_ind(a, b, equal_var=len(a) == len(b))
    assert_allclose([row.estimate / row.se, row.df], [expected.statistic, expected.df])
    assert row.n == len(a) + len(b)


def test_unequal_weights_keep_each_variance():
    data = arms(8, 8, 8)
    parts = data.groupby("arm")["y"].var() / 8 * [1, 0.25, 0.25]
    row = contrast(data, {"a": 1, "b": -0.5, "c": -0.5}).iloc[0]
    assert_allclose([row.se**2, row.df], [parts.sum(), 7 * parts.sum() ** 2 / (parts**2).sum()])


@pytest.mark.parametrize(
    ("weights", "likely"),
    [([1, -1, -1], "'a': 1, 'b': -0.5, 'c': -0.5"), ([1, -0.33, -0.33, -0.33], "'d': -1/3")],
)
def test_unbalanced_weights_are_refused_unless_meant(weights, likely):
    data, weights = arms(9, 9, 9, 9), dict(zip("abcd", weights, strict=False))
    expected = (data.groupby("arm")["y"].mean() * pd.Series(weights)).sum()
    fit = smf.ols("y ~ arm", data).fit()
    for source, design in [(data, {"dv": "y", "between": "arm"}), (fit, {})]:
        with pytest.raises(bn.BayesNullError, match=f"{likely}.*AsGiven"):
            bn.contrast(source, {"arm": weights}, **design)
        table = bn.contrast(source, {"meant": {"arm": bn.AsGiven(weights)}}, **design)
        assert table["estimate"][0] == pytest.approx(expected)


@pytest.mark.parametrize("equal_var", ["auto", True, False])
def test_a_level_with_one_subject_is_not_averaged_over(equal_var):
    data = MEMORY.assign(Group=MEMORY["Group"].mask(MEMORY["Subject"] == 3, "Contrl"))
    with pytest.raises(bn.BayesNullError, match="only one subject has 'Contrl'"):
        bn.contrast(data, RISE, **MIXED, equal_var=equal_var)
    assert bn.contrast(data, RISE | GROUPS, **MIXED, equal_var=equal_var)["df"][0] > 50


def test_a_fit_is_refused_only_if_the_lone_level_moves_the_contrast():
    data = MEMORY.assign(Group=MEMORY["Group"].mask(MEMORY["Subject"] == 3, "Contrl"))
    with pytest.raises(bn.BayesNullError, match="only one subject has 'Contrl'"):
        bn.contrast(smf.gee("Scores ~ Time * Group", "Subject", data).fit(), RISE)
    additive = bn.contrast(smf.gee("Scores ~ Time + Group", "Subject", data).fit(), RISE)
    means = data.groupby("Time")["Scores"].mean()
    assert additive["estimate"][0] == pytest.approx(means["June"] - means["August"])


def test_a_mistyped_condition_is_named():
    data = MEMORY.assign(Time=MEMORY["Time"].mask(MEMORY.index == 3, "Agust"))
    with pytest.raises(bn.BayesNullError, match="'Agust'"):
        bn.contrast(data, GROUPS, **MIXED)


@pytest.mark.parametrize(
    "table",
    [
        bn.contrast(MEMORY, {"Time": "pairwise"}, PRIOR, **MIXED),
        bn.contrast(MEMORY, GROUPS, PRIOR, **MIXED, by="Time"),
        bn.contrast(MEMORY, GROUPS, PRIOR, **MIXED | {"within": None}, by="Time"),
        bn.ttest(MEMORY, "Scores", PRIOR, subject="Subject", by="Time"),
        contrast(arms(5, 5, 5), bn.Versus("a"), prior=PRIOR),
    ],
)
def test_rows_on_the_same_people_are_not_combined(table):
    result = bn.bayes_factor(table)
    for join in (lambda: result.combine("independent"), result.prevalence):
        with pytest.raises(bn.BayesNullError, match="same people"):
            join()


def test_rows_on_different_people_are_combined():
    pairs = [contrast(arms(n, n, n), "pairwise", prior=PRIOR) for n in (5, 6)]
    by_group = bn.contrast(MEMORY, {"Time": "pairwise"}, PRIOR, **MIXED, by="Group")
    for table in [
        bn.contrast(MEMORY, RISE, PRIOR, **MIXED, by="Group"),
        bn.ttest(MEMORY, "Scores", PRIOR, subject="Subject", by="Group"),
        bn.ttest(MEMORY, "Scores", PRIOR, by="Subject"),
        contrast(arms(5, 5, 5, 5), {x: {x: 1, y: -1} for x, y in ["ab", "cd"]}, prior=PRIOR),
        pd.concat([each.head(1) for each in pairs]),
        by_group.groupby("Group").head(1),
    ]:
        combined = bn.bayes_factor(table, PRIOR, likelihood="t").combine("independent")
        each = bn.bayes_factor(table, PRIOR, likelihood="t").log_bf10
        assert combined.log_bf10 == pytest.approx(each.sum())
