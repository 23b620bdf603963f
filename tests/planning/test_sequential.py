import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayesnull as bn

PRIOR = bn.HalfNormal(1)


@pytest.fixture
def random():
    return np.random.default_rng(3)


@pytest.mark.parametrize("likelihood", ["corrected", "t"])
def test_one_sample_matches_scipy_at_every_n(random, likelihood):
    scores = random.normal(0.9, 1, 40)
    table = bn.sequential(scores, prior=PRIOR, null=0.2, min_n=2, likelihood=likelihood).table
    n = np.arange(2, 41)
    means, errors = np.array([(scores[:k].mean(), stats.sem(scores[:k])) for k in n]).T
    expected = bn.bayes_factor(means, errors, n - 1, prior=PRIOR, null=0.2, likelihood=likelihood)
    assert table["n"].tolist() == n.tolist()
    np.testing.assert_allclose(table["log_bf10"], expected.log_bf10, rtol=1e-9)


@pytest.mark.parametrize("equal_var", [True, False, "auto"])
def test_two_groups_match_scipy_at_every_n(random, equal_var):
    data = pd.DataFrame({"arm": random.choice(["a", "b"], 30), "y": random.normal(size=30)})
    design = {"between": "arm", "levels": ("b", "a"), "equal_var": equal_var}
    table = data.bayesnull.sequential("y", **design, prior=bn.JZS(), min_n=8).table
    assert table["n"].tolist() == list(range(8, 31))
    for row in table.itertuples():
        b, a = (data["y"][: row.n][data["arm"] == arm] for arm in "ba")
        pooled = len(a) == len(b) if equal_var == "auto" else equal_var
        test = stats.ttest_ind(b, a, equal_var=pooled)
        assert (row.estimate / row.se, row.df) == pytest.approx((test.statistic, test.df))
    last = bn.ttest(data, "y", **design, prior=bn.JZS())
    assert table["bf10"].iloc[-1] == pytest.approx(last["bf10"].item())


def test_pairs_arrive_in_the_order_of_their_first_rows_and_incomplete_ones_are_skipped(random):
    ids = ["s9", "s2", "s7", "s1", "s5"]
    wide = pd.DataFrame(random.normal(size=(5, 2)), index=ids, columns=["pre", "post"])
    wide.loc["s7", "post"] = np.nan
    long = wide.rename_axis("id").reset_index().melt("id", var_name="time")
    running = bn.sequential(
        long, "value", within="time", subject="id", levels=("post", "pre"), prior=PRIOR, min_n=2
    )
    gains = (wide["post"] - wide["pre"]).dropna()
    np.testing.assert_allclose(running.table["estimate"], gains.expanding().mean()[1:])


def test_scores_far_from_zero_keep_their_digits(random):
    scores = random.integers(-50, 50, 500) / 64
    near, far = (bn.sequential(scores + at, prior=PRIOR, null=at).table for at in (0, 2.0**30))
    np.testing.assert_allclose(far["se"], near["se"], rtol=1e-12)


def test_first_crossing_is_the_first_decisive_row(random):
    running = bn.sequential(random.normal(0, 1, 300), prior=PRIOR, threshold=6, min_n=10)
    n, evidence, bf10 = running.first_crossing
    b = running.table.set_index("n")["bf10"]
    assert b.loc[: n - 1].between(1 / 6, 6).all()
    assert (evidence, bf10) == ("H0", b[n])
    assert bf10 < 1 / 6
    assert f"n = {n}" in running.plot().get_legend().get_texts()[0].get_text()


def test_no_crossing():
    running = bn.sequential([1, -1, 2], prior=PRIOR, min_n=2)
    assert running.first_crossing is None
    assert repr(running).startswith("First past 3 or 1/3: none")


def test_tests_wait_until_the_scores_vary():
    table = bn.sequential([0.1, 0.1, 0.1, None, "0.4", 0.2], prior=PRIOR, min_n=2).table
    assert table["n"].tolist() == [4, 5]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([1], {}, "too few"),
        ([2, 2, 2], {}, "do not vary"),
        ([], {}, "no values"),
        ([1, 2, "x"], {}, "must hold numbers"),
        ([1, 2, np.inf], {}, "finite"),
        (np.ones((3, 2)), {}, "one score per participant"),
        (pd.DataFrame({"y": [1, 2]}), {}, "dv="),
        ([1, 2, 4], {"min_n": 10}, "only 3"),
        ([1, 2, 4], {"prior": bn.HalfNormal([1, 2])}, "one prior"),
    ],
)
def test_bad_input(data, options, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.sequential(data, **{"prior": PRIOR} | options)


def test_two_close_scores_do_not_stop_the_study():
    scores = [1, 1.01, -2, 0.5, -1, 3, -3, 0, 1, -1, 0.2]
    assert bn.sequential(scores, bn.HalfNormal(1)).table["n"].tolist() == [10, 11]


def test_a_preregistered_rule_tests_only_when_it_planned_to(random):
    scores = random.normal(0.4, 1, 90)
    every = bn.sequential(scores, PRIOR).table.set_index("n")
    running = bn.sequential(scores, PRIOR, min_n=20, step=25, max_n=80)
    assert running.table["n"].tolist() == [20, 45, 70, 80]
    assert running.table["bf10"].tolist() == pytest.approx(every["bf10"][[20, 45, 70, 80]].tolist())
    assert bn.sequential(scores[:60], PRIOR, min_n=20, step=25).table["n"].tolist() == [20, 45]


def test_h0_may_have_its_own_threshold(random):
    scores = random.normal(0, 1, 200)
    running = bn.sequential(scores, PRIOR, threshold=100, h0_threshold=1 / 4)
    first = running.table.query("bf10 < 1 / 4").iloc[0]
    assert running.first_crossing == (first["n"], "H0", first["bf10"])
    assert repr(running).startswith(f"First past 100 or 1/4: n = {first['n']}")
    (band,) = (patch for patch in running.plot().patches if patch.get_gid() == "band")
    assert (band.get_y(), band.get_y() + band.get_height()) == pytest.approx((1 / 4, 100))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"step": 0}, "step must be"),
        ({"max_n": 5}, "max_n must be a whole number, 10 or more"),
        ({"h0_threshold": 3}, "between 0 and 1"),
        ({"min_n": 1, "step": 50}, "any planned test"),
    ],
)
def test_an_impossible_rule_is_refused(random, rule, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.sequential(random.normal(size=20), PRIOR, **rule)
