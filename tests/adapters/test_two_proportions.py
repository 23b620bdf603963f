"""Differences of proportions and log odds ratios, checked over every possible table."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import bayesnull as bn

LEVELS = np.array([3, 10, 30, 100])
RATES = special.expit(np.linspace(-7, 7, 57))


def outcomes(n1, n2):
    return np.divmod(np.arange((n1 + 1) * (n2 + 1)), n2 + 1)


def worst_share(log_bf, n1, n2, first, second):
    """Give the largest chance, over pairs of rates, that B passes k, as a multiple of 1 / k."""
    a, b = outcomes(n1, n2)
    chances = stats.binom.pmf(a, n1, first[:, None]) * stats.binom.pmf(b, n2, second[:, None])
    return (chances @ (np.asarray(log_bf)[:, None] > np.log(LEVELS)) * LEVELS).max()


@pytest.mark.parametrize(("n1", "n2"), [(3, 3), (20, 20), (2, 100), (10, 150), (40, 8)])
@pytest.mark.parametrize("family", [bn.Point, bn.HalfNormal])
def test_a_difference_seldom_misleads_either_way(n1, n2, family):
    a, b = outcomes(n1, n2)
    effects = bn.proportion_difference(a, n1, b, n2)
    for size in (0.03, 0.1, 0.3, 0.6):
        log_bf, base = bn.bayes_factor(effects, family(size)).log_bf10, RATES[1 - size > RATES]
        assert worst_share(log_bf, n1, n2, RATES, RATES) <= 1
        assert worst_share(-log_bf, n1, n2, base + size, base) <= 1


@cache
def odds_ratios(n1, n2):
    numbers = np.full(((n1 + 1) * (n2 + 1), 2), np.nan)
    for at, (a, b) in enumerate(zip(*outcomes(n1, n2), strict=True)):
        if 0 < a + b < n1 + n2:
            effect = bn.log_odds_ratio([[a, n1 - a], [b, n2 - b]], correction=0.5)
            numbers[at] = effect["estimate"][0], effect["se"][0]
    return numbers.T


@pytest.mark.parametrize(("n1", "n2"), [(8, 8), (2, 120), (5, 50)])
@pytest.mark.parametrize("size", [0.5, 1, 3, 5])
def test_an_odds_ratio_seldom_misleads_either_way(n1, n2, size):
    exact, spread = (
        bn.bayes_factor(*odds_ratios(n1, n2), prior=family(size)).log_bf10
        for family in (bn.Point, bn.HalfNormal)
    )
    assert max(worst_share(each, n1, n2, RATES, RATES) for each in (exact, spread)) <= 1
    assert worst_share(-spread, n1, n2, special.expit(special.logit(RATES) + size), RATES) <= 1


def test_an_ordinary_odds_ratio_keeps_its_se_and_a_sparse_one_says_why_not():
    ordinary = bn.log_odds_ratio([[12, 8], [40, 90]])
    assert ordinary["se"][0] == pytest.approx(np.sqrt(1 / 12 + 1 / 8 + 1 / 40 + 1 / 90))
    assert "enlarged" in bn.log_odds_ratio([[0, 10], [1, 999]], correction=0.5)["note"][0]


@pytest.mark.parametrize(("n1", "n2"), [(10, 10), (300, 300), (10, 1000), (1000, 10)])
@pytest.mark.parametrize("most", [0.01, 0.1, 0.5])
def test_no_events_favour_h0_no_more_than_the_exact_likelihood(n1, n2, most):
    exact = (1 - (1 - most) ** (n1 + 1)) / (n1 + 1) / most
    result = bn.bayes_factor(bn.proportion_difference(0, n1, 0, n2), bn.Uniform(0, most))
    assert exact <= result.bf10.item() < 1


def test_large_samples_get_the_usual_se():
    effect = bn.proportion_difference(3000, 10_000, 5800, 20_000, percent=True).iloc[0]
    assert effect["estimate"] == pytest.approx(1)
    assert effect["se"] == pytest.approx(100 * np.sqrt(0.21e-4 + 0.29 * 0.71 / 2e4), rel=0.005)


def test_a_table_with_margins_equals_its_counts():
    table = pd.DataFrame(
        [[3, 47, 50], [1, 39, 40], [4, 86, 90]], ["drug", "placebo", "All"], ["ill", "well", "All"]
    )
    effect = bn.proportion_difference(table)
    assert effect["term"][0] == "ill: drug - placebo"
    assert effect["se"][0] == bn.proportion_difference(3, 50, 1, 40)["se"][0]
    assert "difference in proportions = 0.035" in bn.bayes_factor(effect, bn.Point(0.1)).report()


def test_series_are_aligned_and_gaps_stay_gaps():
    first = pd.Series({"a": 3, "b": np.nan, "c": 0})
    effects = bn.proportion_difference(first, [10, 10, 0], pd.Series({"c": 1, "b": 1, "a": 2}), 20)
    np.testing.assert_allclose(effects["estimate"], [0.2, np.nan, np.nan])
    assert effects.bayesnull.attach(bn.HalfNormal(0.2))["bf10"].notna().to_dict() == {
        "a": True, "b": False, "c": False,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ((3, 50), "other_counts"),
        ((-1, 5, 1, 5), "whole number"),
        ((0.3, 5, 1, 5), "whole number"),
        ((6, 5, 1, 5), "at most trials"),
        ((0, 0, 1, 5), "no trials"),
        (([[1, 2, 4], [3, 4, 4]],), "2×2"),
    ],
)
def test_bad_counts_are_refused(counts, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.proportion_difference(*counts)


def test_a_prior_in_points_on_proportions_is_refused():
    with pytest.raises(bn.BayesNullError, match="percent=True"):
        bn.bayes_factor(bn.proportion_difference(3, 50, 1, 40), bn.HalfNormal(5))
