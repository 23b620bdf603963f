import numpy as np
import pandas as pd
import pingouin as pg
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

import bayesnull as bn

PAIRED = {"within": "Time", "subject": "Subject", "levels": ("June", "August")}
INDEPENDENT = {"between": "Group", "subject": "Subject", "levels": ("Meditation", "Control")}


def check(row, expected):
    assert_allclose((row["estimate"] - row["null"]) / row["se"], expected.statistic, rtol=1e-10)
    assert_allclose(row["df"], expected.df)


def test_one_sample(memory):
    row = bn.ttest(memory, "Scores", null=5.5).iloc[0]
    check(row, stats.ttest_1samp(memory["Scores"], 5.5))
    assert row["estimate"] == pytest.approx(memory["Scores"].mean())
    assert (row["term"], row["n"], row["n_eff"]) == ("Scores", 180, pytest.approx(180))


def test_pairs_are_matched_on_subject_and_incomplete_ones_counted(memory):
    data = memory.drop([0, 1, 35, 70]).sample(frac=1, random_state=0)
    wide = data.pivot(index="Subject", columns="Time", values="Scores")[["June", "August"]].dropna()
    row = bn.ttest(data, "Scores", **PAIRED).iloc[0]
    check(row, stats.ttest_rel(wide["June"], wide["August"]))
    assert (row["term"], row["n"], row["n_dropped"]) == ("June - August", 57, 3)


def test_repeated_trials_are_averaged(memory):
    data = memory.drop([0, 1, 100])
    means = data.groupby(["Group", "Subject"])["Scores"].mean()
    row = bn.ttest(data, "Scores", **INDEPENDENT).iloc[0]
    check(row, stats.ttest_ind(means["Meditation"], means["Control"]))
    assert row["n_eff"] == pytest.approx(15)


@pytest.mark.parametrize("equal_var", ["auto", True, False])
def test_independent_groups_match_scipy_in_every_by_group(equal_var):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {name: rng.integers(k, size=700) for name, k in {"a": 4, "b": 5, "g": 3}.items()}
    )
    data["y"] = rng.normal(data["g"], 1 + data["g"])
    table = bn.ttest(data, "y", between="g", levels=(2, 0), by=["a", "b"], equal_var=equal_var)
    assert table["n_dropped"].sum() == 0
    for (_, row), (key, group) in zip(table.iterrows(), data.groupby(["a", "b"]), strict=True):
        x, y = group["y"][group["g"] == 2], group["y"][group["g"] == 0]
        pooled = len(x) == len(y) if equal_var == "auto" else equal_var
        check(row, stats.ttest_ind(x, y, equal_var=pooled))
        assert (row["a"], row["b"]) == key
        assert row["error_term"] == ("pooled within groups" if pooled else "Welch")
        assert row["n_eff"] == pytest.approx(len(x) * len(y) / (len(x) + len(y)))


def test_subject_ids_may_restart_in_each_by_group(memory):
    restarted = memory.assign(Subject=memory["Subject"] % 30)
    pd.testing.assert_frame_equal(
        bn.ttest(restarted, "Scores", by="Group", **PAIRED),
        bn.ttest(memory, "Scores", by="Group", **PAIRED),
    )


@pytest.mark.parametrize("name", ["site", None])
@pytest.mark.parametrize("sites", [["north", "south", "west"], [0, 2, 3]])
def test_a_prior_indexed_by_group_follows_the_labels(memory, sites, name):
    data = memory.assign(site=np.take(sites, memory["Subject"] % 3))
    scales = pd.Series([3.0, 9, 1, 2], index=pd.Index([sites[2], 1, *sites[:2]], name=name))
    table = bn.ttest(data, "Scores", by="site", prior=bn.HalfNormal(scales), **PAIRED)
    assert table["prior"].tolist() == ["H(0, 1)", "H(0, 2)", "H(0, 3)"]


def test_a_prior_may_vary_with_some_by_columns_or_by_row(memory):
    data = memory.assign(site=memory["Subject"] % 2)

    def priors(scale):
        table = bn.ttest(data, "Scores", by=["Group", "site"], prior=bn.HalfNormal(scale), **PAIRED)
        return table["prior"].str[5].tolist()

    by_site = pd.Series({1: 7, 0: 8}).rename_axis("site")
    assert priors(by_site) == list("8787")
    both = pd.MultiIndex.from_product([[0, 1], ["Control", "Meditation"]], names=["site", "Group"])
    assert priors(pd.Series([1, 2, 3, 4], index=both)) == list("1324")
    assert priors(pd.Series([1, 2, 3, 4])) == list("1234")
    with pytest.raises(bn.BayesNullError, match="lacks 0"):
        priors(by_site[:1])


def test_reports_name_each_group(memory):
    table = bn.ttest(memory, "Scores", by="Group", **PAIRED)
    lines = str(bn.bayes_factor(table, prior=bn.HalfNormal(1)).report()).splitlines()
    assert [line.split(",")[0] for line in lines] == ["Control", "Meditation"]


def test_a_group_without_a_result_does_not_stop_the_others():
    data = pd.DataFrame({"t": list("aaabccd"), "y": [1, 2, 4, 5, 0.1, 0.1, np.nan]})
    table = bn.ttest(data, "y", by="t", prior=bn.HalfNormal(2))
    assert table["bf10"].notna().tolist() == [True, False, False, False]
    assert table["n_dropped"].tolist() == [0, 0, 0, 1]
    assert "too few" in table["note"][1]
    assert "do not vary" in table["note"][2]


def test_values_far_from_zero_keep_their_variance():
    small = np.random.default_rng(0).integers(-8, 8, 100_000) / 8
    row = bn.ttest(pd.DataFrame({"y": small + 1e12}), "y").iloc[0]
    assert row["se"] == pytest.approx(stats.sem(small), rel=1e-7)


def test_a_constant_difference_is_not_mistaken_for_a_tiny_variance(memory):
    data = memory.assign(Scores=memory["Subject"] * 1.7 + 0.1 * (memory["Time"] == "June"))
    with pytest.raises(bn.BayesNullError, match="do not vary"):
        bn.ttest(data, "Scores", **PAIRED)


def test_scores_of_zero_are_data():
    data = pd.DataFrame({"id": [1, 1, 2, 2, 3, 3], "c": list("ababab"), "y": [0, 0, 1, 0, 0, 3]})
    row = bn.ttest(data, "y", within="c", subject="id", levels=["a", "b"]).iloc[0]
    check(row, stats.ttest_rel([0, 1, 0], [0, 0, 3]))


@pytest.mark.parametrize("dtype", [bool, "boolean", object, str, "bool[pyarrow]", "category"])
def test_true_and_false_count_as_one_and_zero(dtype):
    data = pd.DataFrame({"hit": [True, True, False, True]}).astype(dtype)
    assert bn.ttest(data, "hit", null=0.5)["estimate"][0] == 0.75


def test_priors_and_their_options_reach_the_result(memory):
    options = {"likelihood": "t", "against": bn.Uniform(-0.1, 0.1), "threshold": 6}
    prior = bn.HalfNormal(0.9)
    row = bn.ttest(memory, "Scores", prior=prior, suffix="_a", **PAIRED, **options).iloc[0]
    expected = bn.bayes_factor(row["estimate"], row["se"], 59, prior=prior, **options)
    assert (row["bf10_a"], row["evidence_a"]) == (pytest.approx(expected.bf10), expected.evidence)
    assert "rr_lower" not in bn.ttest(memory, "Scores", prior=prior, robustness=False)


def test_jzs_matches_pingouin(memory):
    row = bn.ttest(memory, "Scores", prior=bn.JZS(), **INDEPENDENT).iloc[0]
    expected = pg.bayesfactor_ttest(float(row["estimate"] / row["se"]), 30, 30, r=2**-0.5)
    assert row["bf10"] == pytest.approx(expected, rel=1e-6)


def test_jzs_under_welchs_test_uses_its_t_and_df():
    rng = np.random.default_rng(3)
    x, y = rng.normal(1.5, 3, 8), rng.normal(0, 1, 30)
    data = pd.DataFrame({"y": [*x, *y], "g": ["x"] * 8 + ["y"] * 30})
    welch = stats.ttest_ind(x, y, equal_var=False)
    t, df, n_eff = welch.statistic, welch.df, 8 * 30 / 38

    def given(g):
        """The density of t when d is normal with variance g, times g's inverse gamma density."""
        spread = np.sqrt(1 + n_eff * g)
        return stats.t.pdf(t, df, scale=spread) * stats.invgamma.pdf(g, 0.5, scale=0.25)

    expected = integrate.quad(given, 0, np.inf)[0] / stats.t.pdf(t, df)
    table = bn.ttest(data, "y", between="g", levels=("x", "y"), prior=bn.JZS())
    assert table["bf10"][0] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("labels", "levels"),
    [
        (pd.to_datetime(["2021-06-01", "2020-08-01"] * 3), ("2021-06-01", "2020-08-01")),
        (["caf\u00e9", "tea", "cafe\u0301", "tea", " caf\u00e9\n", "Tea"], ("café", "tea")),
        (["1.50", "2.0", "1.50", "2", "1.50", 2], (1.5, 2)),
    ],
)
def test_levels_are_found_however_they_are_written(labels, levels):
    data = pd.DataFrame({"g": labels, "y": [5, 1, 7, 2, 9, 6]})
    row = bn.ttest(data, "y", between="g", levels=levels).iloc[0]
    assert (row["term"], row["estimate"], row["n"]) == ("{} - {}".format(*levels), 4, 6)


def test_numbers_with_padding_zeros_are_never_split_silently():
    data = pd.DataFrame({"dose": ["1.5", "1.50", "2"] * 2, "y": [5, 1, 7, 2, 9, 6]})
    with pytest.raises(bn.BayesNullError, match="padding zeros"):
        bn.ttest(data, "y", between="dose", levels=(1.5, 2))


def test_untidy_data(memory, same_when_untidy):
    same_when_untidy(lambda data: bn.ttest(data, "Scores", by="Group", **PAIRED), memory)
    same_when_untidy(lambda data: bn.ttest(data, "Scores", **INDEPENDENT), memory)
    same_when_untidy(lambda data: bn.ttest(data, "Scores"), memory)


def test_codes_that_differ_only_in_case_are_never_merged_silently():
    data = pd.DataFrame({"gene": ["AA", "Aa", "aa", "BB"] * 2, "y": [1, 9, 3, 0, 2, 9, 7, 1]})
    assert bn.ttest(data, "y", between="gene", levels=("AA", "aa"))["estimate"][0] == -3.5
    with pytest.raises(bn.BayesNullError, match="differ only in letter case"):
        bn.ttest(data, "y", between="gene", levels=("AA", "BB"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"between": "Group"}, r"levels=\(a, b\).*'Control', 'Meditation'"),
        ({"between": "Group", "levels": {"Control", "Meditation"}}, "in order"),
        ({"levels": ("a", "b")}, "between= or within="),
        (PAIRED | {"subject": None}, "needs subject="),
        (PAIRED | {"levels": ("Juin", "August")}, "Did you mean 'June'"),
        (PAIRED | {"levels": ("June", "june")}, "not a level|twice"),
        (PAIRED | {"between": "Group"}, "bn.contrast"),
        (PAIRED | {"by": "Time"}, "one role"),
        (PAIRED | {"within": None, "between": "Time"}, "two groups of 'Time'"),
        ({"equal_var": "yes"}, "equal_var"),
        ({"by": "Grop"}, "Did you mean 'Group'"),
        ({"null": np.nan}, "null must be finite"),
        ({"against": bn.Point(1)}, "prior="),
    ],
)
def test_bad_arguments(memory, arguments, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.ttest(memory, "Scores", **arguments)


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("Scores", np.inf, "finite, but is inf in row 3"),
        ("Scores", "5,2", "'5,2' in row 3"),
        ("Subject", None, "subject of every measurement.*row 3"),
        ("Subject", "03", "'03', '3'.*padding zeros"),
    ],
)
def test_bad_cells(memory, column, cell, message):
    data = memory.astype(object)
    data.loc[3, column] = cell
    with pytest.raises(bn.BayesNullError, match=message):
        bn.ttest(data, "Scores", **PAIRED)


def test_data_that_hold_no_test(memory):
    with pytest.raises(bn.BayesNullError, match="holds no values"):
        bn.ttest(memory.iloc[:0], "Scores")
    with pytest.raises(bn.BayesNullError, match="too few subjects"):
        bn.ttest(memory.iloc[:1], "Scores")
    with pytest.raises(bn.BayesNullError, match="DataFrame"):
        bn.ttest(memory["Scores"], "Scores")
    with pytest.raises(bn.BayesNullError, match="own column 'n'"):
        bn.ttest(memory.rename(columns={"Group": "n"}), "Scores", by="n")


def test_a_group_of_two_cannot_borrow_the_large_groups_df():
    data = pd.DataFrame({"y": [5, 5.01, *range(30)], "arm": ["a"] * 2 + ["b"] * 30})
    design = {"between": "arm", "levels": ("a", "b")}
    capped = 1.5 * (1 / 2 + 1 / 30) ** 2 / (1 / 4 + 1 / 30**2 / 29)
    assert bn.ttest(data, "y", **design)["df"][0] == pytest.approx(capped)
    assert bn.anova(data, "y", between="arm")["df"][0] == pytest.approx(capped)
    assert bn.ttest(data, "y", equal_var=False, **design)["df"][0] == pytest.approx(29, abs=0.01)
