"""An estimate that is not on the data's scale is named for what it is."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayesnull as bn

PRIOR = bn.HalfNormal(0.5)


def test_a_correlation_is_reported_as_r_and_as_fishers_z():
    test = stats.pearsonr([1, 2, 3, 4, 5, 6, 7], [2, 1, 4, 3, 7, 5, 6])
    result = bn.bayes_factor(test, PRIOR)
    r, z = f"{test.statistic:.2f}"[1:], np.arctanh(test.statistic)
    assert f"r = {r}, Fisher's z = {z:.2f}, SE = 0.50" in result.report(symbol="r")
    for text in (result.table(), result.methods(), result.combine("common").report()):
        assert "Fisher's z" in text
    assert result.plot().get_xlabel() == "Fisher's z"
    assert result.to_frame()["scale"].tolist() == ["Fisher z"]


def test_a_log_odds_ratio():
    result = bn.bayes_factor(bn.log_odds_ratio([[20, 10], [10, 20]]), PRIOR)
    assert f"log OR = {np.log(4):.2f}" in result.report()


@pytest.mark.parametrize("scale", ["BDI", 2.0, None])
def test_a_users_own_scale_column_changes_nothing(scale):
    table = pd.DataFrame({"term": ["gain"], "estimate": 1.0, "se": 2.0, "scale": scale})
    assert bn.bayes_factor(table, PRIOR).report().startswith("gain: M = 1.00")


def test_an_effect_pooled_from_several_nulls():
    pooled = bn.bayes_factor([1.1, 1.2], 1, null=[1, 0], prior=PRIOR).combine("common")
    assert "distance from null = 0.65" in pooled.report()


def test_a_small_correction_is_visible():
    assert "SE = 0.208 (corrected to 0.213)" in bn.bayes_factor(0.4, 0.208, 29, PRIOR).report()


def _ratios(**options):
    trials = pd.DataFrame({"hr": [0.76, 0.82], "lo": [0.56, 0.70], "hi": [1.03, 0.96]})
    return bn.bayes_factor(
        trials, bn.HalfNormal(np.log(0.75)), estimate="hr", ci=("lo", "hi"), ratio=True, **options
    )


@pytest.mark.parametrize(("null", "predicted"), [(1, "0.75"), (1.2, "0.90")])
def test_a_product_of_ratios_keeps_the_ratio_that_h1_predicts(null, predicted):
    sentence = _ratios(null=null).combine("independent").report()
    assert f"(size of H1: a ratio of {predicted})" in sentence


def test_the_null_of_a_ratio_is_written_as_a_ratio():
    result = _ratios(null=1.3)
    assert "HR = 0.76 (null = 1.3), 95% CI [0.56, 1.03], log HR = -0.27, SE" in result.report()
    assert "1.3 (ratio)" in result.table()
    assert "a point null at the log of 1.3," in result.methods()


def test_a_symbol_names_both_a_ratio_and_its_log():
    result = bn.bayes_factor(0.76, ci=(0.56, 1.03), ratio=True, prior=bn.HalfNormal(-0.3))
    assert "IRR = 0.76, 95% CI [0.56, 1.03], log IRR = -0.27" in result.report(symbol="IRR")
    assert result.table(symbol="IRR").split()[:5] == ["IRR", "95%", "CI", "log", "IRR"]


def test_ratios_and_correlations_take_no_units():
    for result in (_ratios(), bn.bayes_factor_r(0.3, 50)):
        assert result.report(units="ms", posterior=True) == result.report(posterior=True)
        assert result.table(units="ms") == result.table()


def test_a_posterior_says_what_it_is_of():
    assert repr(_ratios().posterior()).startswith("Effect (log hazard ratio) under H1")
    assert repr(bn.bayes_factor_t(2.1, 20).posterior()).startswith("Effect (Cohen's d) under H1")
    above_chance = bn.bayes_factor(52, 2, null=50, prior=bn.HalfNormal(5))
    assert "the difference from the null has a median of 2.14" in above_chance.report(
        posterior=True
    )


@pytest.mark.parametrize("ci", [(0.85, 1.06), (0.94, 0.96), (0.7, 1.29), (0.5, 1.8), (0.1, 9)])
def test_a_forest_of_ratios_has_a_readable_axis(ci):
    ax = bn.bayes_factor(0.95, ci=ci, ratio=True, prior=bn.Normal(0, 0.3)).plot_forest()
    low, high = ax.get_xlim()
    assert 3 <= sum(low <= tick <= high for tick in ax.get_xticks()) <= 9


@pytest.mark.parametrize(
    ("estimates", "prior", "is_opposite"),
    [
        ([-3, -2.5], bn.HalfNormal(2), True),
        ([-1.5] * 6, bn.HalfNormal(2), True),
        ([3, 2.5], bn.HalfNormal(-2), True),
        ([-2.2, 0.5, 0.4, 1, 0], bn.HalfNormal(2), False),
        ([-3, -2.5], bn.Normal(0, 2), False),
    ],
)
def test_a_product_says_when_its_rows_lean_against_h1(estimates, prior, is_opposite):
    sentence = bn.bayes_factor(estimates, 1, 40, prior=prior).combine("independent").report()
    assert ("opposite direction" in sentence) == is_opposite


def test_a_product_of_counts_or_correlations_says_so_too():
    for result in (
        bn.bayes_factor_binomial([0, 4], 20, prior=bn.Uniform(0, 0.5)),
        bn.bayes_factor_r([-0.4, -0.3], 50, prior=bn.StretchedBeta(1, "greater")),
        bn.bayes_factor_t([-2.5, -2], 30, prior=bn.JZS(alternative="greater")),
    ):
        assert "opposite direction" in result.combine("independent").report()


@pytest.fixture
def scores():
    data = pd.DataFrame({"id": np.repeat(range(21), 3), "time": ["a", "b", "c"] * 21})
    return data.assign(arm=data["id"] % 2, y=np.random.default_rng(0).normal(size=63))


_MIXED = {"between": "arm", "within": "time", "subject": "id"}


def test_anova_rows_and_grouped_tests_share_a_table(scores):
    terms = bn.anova(scores, "y", bn.Normal(0, 1), **_MIXED)
    simple = bn.ttest(scores, "y", by="time", prior=bn.HalfNormal(1))
    both = pd.concat([terms, simple], ignore_index=True)
    for table in (both, both.convert_dtypes()):
        assert bn.report(table) == f"{bn.report(terms)}\n{bn.report(simple)}"
    assert "Estimate" in bn.table(both).splitlines()[0]


def test_methods_say_where_an_anovas_df_come_from(scores):
    def methods(**design):
        return bn.methods(bn.anova(scores, "y", bn.JZS(), **design), references=True)

    assert "Brunner, E., Dette, H., & Munk, A. (1997)" in methods(**_MIXED)
    pooled = methods(**_MIXED, equal_var=True)
    assert "Greenhouse, S. W., & Geisser, S. (1959)" in pooled
    assert "Brunner" not in pooled
    assert "Geisser" not in methods(between="time", equal_var=True)
