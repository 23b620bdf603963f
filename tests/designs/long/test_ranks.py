"""Rank tests against scipy's."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayesnull as bn

GROUPS = {"between": "arm", "levels": ("a", "b")}


def simulated(decimals):
    rng = np.random.default_rng(decimals)
    data = pd.DataFrame({"site": rng.integers(0, 12, 600), "arm": rng.choice(list("aab"), 600)})
    return data.assign(y=(rng.normal(size=600) + 0.5 * (data["arm"] == "a")).round(decimals))


@pytest.mark.parametrize("decimals", [0, 1, 8])
def test_mann_whitney_is_scipys(decimals):
    data = simulated(decimals)
    table = data.bayesnull.rank_test("y", by="site", **GROUPS)
    for row, (_, site) in zip(table.itertuples(), data.groupby("site"), strict=True):
        a, b = (site["y"][site["arm"] == arm] for arm in "ab")
        u, p = stats.mannwhitneyu(a, b, use_continuity=False, method="asymptotic")
        assert row.estimate == pytest.approx(2 * u / len(a) / len(b) - 1)
        assert 2 * stats.norm.sf(abs(row.estimate) / row.se) == pytest.approx(p)
    t_tests = bn.ttest(data, "y", by="site", **GROUPS)
    np.testing.assert_allclose(table["n_eff"], t_tests["n_eff"] * 3 / np.pi)


@pytest.mark.parametrize("decimals", [0, 1, 8])
def test_signed_rank_is_scipys(decimals):
    data = simulated(decimals)
    table = bn.rank_test(data, "y", by="site")
    for row, (_, y) in zip(table.itertuples(), data.groupby("site")["y"], strict=True):
        test = stats.wilcoxon(y, alternative="greater", method="asymptotic")
        assert row.estimate / row.se == pytest.approx(test.zstatistic)
        assert row.estimate == pytest.approx(4 * test.statistic / row.n / (row.n + 1) - 1)
        assert row.n_dropped == (y == 0).sum()


def test_differences_tie_despite_rounding():
    data = pd.DataFrame({"post": [3, 4, 7, 1, 9, 6], "pre": [1, 2, 9, 2, 3, 5]})
    whole = bn.rank_test(data, ("post", "pre"), null=1)
    pd.testing.assert_frame_equal(bn.rank_test(data / 10, ("post", "pre"), null=0.1), whole)
    assert whole["n"][0] == 5


def test_null_shifts_the_first_group_by_each_groups_value():
    data = simulated(1).assign(shift=lambda data: data["site"] / 10)
    moved = data.assign(y=(data["y"] - data["shift"] * (data["arm"] == "a")).round(1))
    pd.testing.assert_frame_equal(
        bn.rank_test(data, "y", null="shift", by="site", **GROUPS),
        bn.rank_test(moved, "y", by="site", **GROUPS),
    )


def test_a_few_untied_cases_claim_no_more_than_their_likelihood_ratio():
    data = pd.DataFrame({"arm": ["a"] * 10 + ["b"] * 500, "y": [1] + [0] * 508 + [1]})
    row = bn.rank_test(data, "y", **GROUPS).iloc[0]
    g_squared = stats.chi2_contingency([[1, 9], [1, 499]], False, "log-likelihood").statistic
    assert (row["estimate"] / row["se"]) ** 2 == pytest.approx(g_squared + 1)
    assert "enlarged" in row["note"]


def test_unequal_spreads_get_a_note_and_a_remedy():
    data = pd.DataFrame({"arm": ["a"] * 6 + ["b"] * 60, "y": [-9, -8, 7, 8, 9, 10] + [0] * 60})
    data["y"] += np.arange(66) / 100
    default, robust = (bn.rank_test(data, "y", equal_var=v, **GROUPS) for v in ("auto", False))
    assert "equal_var=False" in default["note"][0]
    assert robust["se"][0] > 1.5 * default["se"][0]


def test_results_name_the_scale_and_know_shared_people():
    data = simulated(8).assign(site=np.arange(600) // 50, person=np.arange(600) % 50)
    table = bn.rank_test(data, "y", bn.JZS(), subject="person", by="site")
    assert "rank-biserial r = " in table.bayesnull.report()
    assert "3/π" in table.bayesnull.methods()
    with pytest.raises(bn.BayesNullError, match=r"same|independent"):
        table.bayesnull.bayes_factor().combine("common")


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        ([2, 2, 2, 2], GROUPS, "tied"),
        ([1, np.nan, 2, 3], GROUPS, "two or more"),
        ([np.nan, np.nan, 2, 3], GROUPS, "two or more"),
        ([0, 0, 0, 0], {}, "differ from the null"),
        ([1, 2, 3, 4], {"prior": bn.HalfNormal(5)}, "at most 1"),
    ],
)
def test_bad_input_is_refused(scores, options, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.rank_test(pd.DataFrame({"arm": list("aabb"), "y": scores}), "y", **options)
