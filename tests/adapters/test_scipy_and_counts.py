import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn
from adapters.samples import DATA

X, Y = DATA["x"], DATA["y"]


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_one_sample_recovers_mean_and_null_in_any_units(alternative, unit):
    effect = bn.tidy(stats.ttest_1samp(Y * unit, 9 * unit, alternative=alternative)).iloc[0]
    found = effect[["estimate", "se", "null"]].to_numpy(dtype=float) / unit
    assert_allclose(found, [Y.mean(), Y.sem(), 9], rtol=1e-10)


def test_two_samples_have_a_null_of_exactly_zero():
    assert bn.tidy(stats.ttest_ind(Y + 1e6, DATA["y2"]))["null"][0] == 0


def test_only_a_null_other_than_zero_shows_the_design():
    assert bn.tidy(stats.ttest_1samp(Y, 9))["n_eff"][0] == len(Y)
    assert np.isnan(bn.tidy(stats.ttest_ind(X, Y))["n_eff"][0])


def test_each_column_keeps_its_own_df():
    data = DATA[["x", "y"]].assign(y=Y.mask(Y.index < 20))
    table = bn.tidy(stats.ttest_1samp(data, 0, nan_policy="omit", alternative="less"))
    assert table["df"].tolist() == [119, 99]
    assert_allclose(table["se"], data.sem())
    assert bn.tidy(stats.ttest_1samp(data, 0))["se"].isna().tolist() == [False, True]


def test_summary_statistics_need_their_estimate():
    result = stats.ttest_ind_from_stats(5, 2, 10, 4, 2, 10)
    with pytest.raises(bn.BayesNullError, match="estimate="):
        bn.tidy(result)
    assert bn.tidy(result, estimate=1).loc[0, ["se", "df"]].tolist() == pytest.approx(
        [0.8**0.5, 18]
    )


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_pearsonr_gives_up_its_n(alternative):
    table = bn.tidy(stats.pearsonr(X, Y, alternative=alternative))
    assert table["se"][0] == pytest.approx(117**-0.5)
    assert table["scale"][0] == "Fisher z"


def test_pearsonr_takes_no_estimate_on_another_scale():
    result = stats.pearsonr(X, Y)
    with pytest.raises(bn.BayesNullError, match="Fisher's z"):
        bn.tidy(result, estimate=result.statistic)
    assert bn.tidy(result, df=118).loc[0, ["df", "scale"]].tolist() == [118, "Fisher z"]


def test_an_override_replaces_an_impossible_value():
    result = stats.linregress([1, 2, 3, 4], [2, 4, 6, 8])
    with pytest.raises(bn.BayesNullError, match="se must be positive"):
        bn.tidy(result)
    assert bn.tidy(result, se=0.5, df=2).loc[0, ["estimate", "se"]].tolist() == [2, 0.5]


def test_a_flat_line_does_not_fix_its_df():
    result = stats.linregress([1, 2, 3, 4], [1, 2, 2, 1])
    with pytest.raises(bn.BayesNullError, match="df="):
        bn.tidy(result)
    assert bn.tidy(result, df=2)["estimate"][0] == 0


def test_binomtest_points_to_the_exact_function():
    with pytest.raises(bn.BayesNullError, match=r"bayes_factor_binomial\(7, 20"):
        bn.tidy(stats.binomtest(7, 20))


def test_crosstab_is_named_in_the_direction_computed():
    counts = pd.crosstab(DATA["arm"], DATA["event"])
    effect = bn.log_odds_ratio(counts).iloc[0]
    odds = counts[0] / counts[1]
    assert effect["term"] == "0 vs 1: control - drug"
    assert effect["estimate"] == pytest.approx(np.log(odds["control"] / odds["drug"]))


def test_correction_is_added_to_every_cell():
    effect = bn.log_odds_ratio([[0, 4], [2, 1]], correction=0.5)
    assert effect["estimate"][0] == pytest.approx(np.log(0.5 * 1.5 / (4.5 * 2.5)))


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([[0, 4], [2, 1]], "correction=0.5"),
        ([[0, 0], [2, 1]], "empty row"),
        ([[24.5, 71.5], [2, 1]], "whole numbers"),
        ([[-1, 4], [2, 1]], "whole numbers"),
        (np.ones((3, 3)), "margins"),
    ],
)
def test_bad_counts_are_refused(counts, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.log_odds_ratio(counts)
