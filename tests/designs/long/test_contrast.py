import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn

MIXED = {"dv": "Scores", "within": "Time", "between": "Group", "subject": "Subject"}
TIME = {"Time": {"June": 1, "August": -1}}
GROUP = {"Group": {"Meditation": 1, "Control": -1}}
MONTHS = ["August", "January", "June"]
NUMBERS = ["estimate", "se", "df"]


def test_interaction_in_a_mixed_design(memory):
    row = bn.contrast(memory, TIME | GROUP, prior=bn.HalfNormal(0.9), **MIXED).iloc[0]
    assert row["term"] == "(June - August) x (Meditation - Control)"
    assert row["error_term"] == "per-subject scores, pooled within groups"
    found = row[[*NUMBERS, "bf10", "rr_lower", "rr_upper"]].astype(float)
    assert_allclose(found, [0.82941, 0.34973, 58, 8.2250, 0.19626, 3.7365], rtol=3e-5)


def test_weights_set_the_units(memory):
    doubled = bn.contrast(memory, {"Group": {"Control": -2, "Meditation": 2}}, **MIXED).iloc[0]
    plain = bn.contrast(memory, GROUP, **MIXED).iloc[0]
    assert doubled["term"] == "2*Meditation - 2*Control"
    assert doubled["estimate"] == pytest.approx(2 * plain["estimate"])
    assert np.isnan(doubled["n_eff"])
    assert plain["n_eff"] == pytest.approx(15)


def test_named_contrasts_take_their_own_priors(memory):
    weights = {"Time": TIME, "both": TIME | GROUP, "pairs": {"Time": "pairwise"}}
    table = bn.contrast(memory, weights, prior={"both": bn.HalfNormal(0.9)}, **MIXED)
    assert table["term"].tolist()[:3] == ["Time", "both", "pairs: August - January"]
    assert table["bf10"].notna().tolist() == [False, True, False, False, False]


def test_simple_effects_by_weight_or_by_factor(memory):
    weights = {"rise": TIME, "trend": {"Time": bn.Trend(2, MONTHS)}}
    table = bn.contrast(memory, weights, by="group", **MIXED)
    assert table["Group"].tolist() == ["Control", "Control", "Meditation", "Meditation"]
    one = bn.contrast(memory, TIME | {"Group": {"Meditation": 1}}, **MIXED)
    assert one["term"][0] == "June - August at Meditation"
    assert_allclose(table.loc[[2], NUMBERS], one[NUMBERS])


def test_by_another_column_splits_the_data(memory):
    data = memory.assign(site=memory["Subject"] % 3)
    table = bn.contrast(data, {"Time": "pairwise"}, by=["site", "Group"], **MIXED)
    for site, part in data.groupby("site"):
        expected = bn.contrast(part, {"Time": "pairwise"}, by="Group", **MIXED)
        found = table[table["site"] == site].drop(columns="site").reset_index(drop=True)
        pd.testing.assert_frame_equal(found, expected)


def test_a_subject_is_dropped_only_from_contrasts_that_need_the_missing_cell(memory):
    data = memory.query("not (Subject < 4 and Time == 'January')")
    table = bn.contrast(data, {"rise": TIME, "groups": GROUP}, **MIXED, equal_var=True)
    assert table[["n", "n_dropped", "df"]].to_numpy().tolist() == [[60, 0, 58], [56, 4, 54]]
    complete = bn.contrast(memory.query("Subject >= 4"), GROUP, **MIXED, equal_var=True)
    assert_allclose(table.loc[[1], NUMBERS], complete[NUMBERS])


def test_extra_trials_do_not_add_weight_to_a_cell(memory):
    extra = memory.iloc[:20]
    data = pd.concat([memory, *(extra.assign(Scores=extra["Scores"] + k) for k in (-1, 1))])
    assert_allclose(
        bn.contrast(data, GROUP, **MIXED)[NUMBERS], bn.contrast(memory, GROUP, **MIXED)[NUMBERS]
    )


def test_welch_error_term(trial):
    table = bn.contrast(trial, {"arm": {"b": 1, "a": -1}}, dv="y", between="arm", equal_var=False)
    arms = trial.groupby("arm")["y"]
    expected = stats.ttest_ind(arms.get_group("b"), arms.get_group("a"), equal_var=False)
    assert_allclose([table["estimate"][0] / table["se"][0]], expected.statistic)
    assert_allclose(table["df"], expected.df)


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("dtype", [int, str])
def test_a_trend_is_the_leading_coefficient_on_the_levels_values(trial, degree, dtype):
    means = trial.groupby("dose")["y"].mean()
    data = trial.astype({"dose": dtype})
    table = bn.contrast(data, {"dose": bn.Trend(degree)}, dv="y", between="dose")
    assert table["estimate"][0] == pytest.approx(np.polyfit(means.index, means, degree)[0])


def test_a_trend_never_takes_its_order_from_the_alphabet(memory):
    for dtype in (str, "category"):
        with pytest.raises(bn.BayesNullError, match="needs the order"):
            bn.contrast(memory.astype({"Time": dtype}), {"Time": "linear"}, **MIXED)
    backwards = memory.astype({"Time": pd.CategoricalDtype(MONTHS[::-1], ordered=True)})
    slope = bn.contrast(backwards, {"Time": "linear"}, **MIXED)["estimate"][0]
    assert slope == pytest.approx(-bn.contrast(memory, TIME, **MIXED)["estimate"][0] / 2)


def test_weights_that_do_not_cancel_are_noted(memory):
    table = bn.contrast(memory, {"Time": {"June": 1}}, null=5, **MIXED)
    assert table["null"][0] == 5
    assert table["note"][0] == "averaged over Group (2 levels); the weights do not sum to zero"


def test_a_full_stop_is_a_missing_label_and_a_mistyped_one_shows(memory):
    def relabelled(label):
        data = memory.assign(Group=memory["Group"].mask(memory["Subject"] < 2, label))
        return bn.contrast(data, TIME, **MIXED)

    expected = bn.contrast(memory.query("Subject >= 2"), TIME, **MIXED)
    assert_allclose(relabelled(".")[NUMBERS], expected[NUMBERS])
    assert relabelled("Contrl")["note"][0] == "averaged over Group (3 levels)"


@pytest.mark.parametrize("start", [pd.Timedelta(0), pd.Timestamp("2020-01-01")])
@pytest.mark.parametrize("categorical", [False, True])
def test_a_trend_over_dates_or_durations_is_per_day(trial, start, categorical):
    means = trial.groupby("dose")["y"].mean()
    when = start + pd.to_timedelta(trial["dose"], unit="D")
    data = trial.assign(when=when.astype("category") if categorical else when)
    row = bn.contrast(data, {"when": "linear"}, dv="y", between="when").iloc[0]
    assert row["estimate"] == pytest.approx(np.polyfit(means.index, means, 1)[0])
    assert row["note"] == "trend per day of when"


def test_untidy_data(memory, same_when_untidy):
    weights = {"both": TIME | GROUP, "pairs": {"Time": "pairwise"}}
    same_when_untidy(lambda data: bn.contrast(data, weights, **MIXED), memory)


@pytest.mark.parametrize(
    ("weights", "changes", "message"),
    [
        ({"Time": {"July": 1, "June": -1}}, {}, "'July' is not a level of 'Time'"),
        ({"Tim": TIME["Time"]}, {}, "Did you mean 'Time'"),
        (GROUP, {"between": None}, "between= or within="),
        ({"Time": [1, 0, -1]}, {}, "level: weight"),
        ({"Time": {"June": 0}}, {}, "other than zero"),
        ({"Time": {"June": "much"}}, {}, "weight of 'June'"),
        ({"Time": bn.Trend(3, MONTHS)}, {}, "at least 4 levels"),
        ({"Time": bn.Trend(MONTHS)}, {}, "degree must be"),
        ({}, {}, "must be a dict"),
        (TIME, {"dv": None}, "needs dv="),
        (TIME, {"subject": None}, "needs subject="),
        (TIME, {"by": "Time"}, "both weights and by="),
        (TIME, {"within": None, "between": "Time"}, "found in two groups"),
        (GROUP, {"within": "Group", "between": None}, "cannot be estimated"),
    ],
)
def test_bad_requests(memory, weights, changes, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.contrast(memory, weights, **MIXED | changes)


def test_large_designs_are_refused_before_they_are_built():
    data = pd.DataFrame({name: np.arange(2000) for name in "abcdefgy"})
    with pytest.raises(bn.BayesNullError, match="limit is 10,000"):
        bn.contrast(data, {"a": {0: 1, 1: -1}}, dv="y", between=list("abcdefg"))
    with pytest.raises(bn.BayesNullError, match="1,999,000 contrasts"):
        bn.contrast(data, {"a": "pairwise"}, dv="y", between="a")
