import math

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq

import bayesnull as bn

PILOT = {"se": 0.799033, "n": 82}
SD = 0.799033 * math.sqrt(82)
PRIOR = bn.HalfNormal(1.42)


def simulated_b(random, effect, n, groups, studies, prior, likelihood="corrected"):
    """Test raw normal scores, as a researcher would."""
    sd = 1 if prior.standardized else SD / groups
    first, second = random.normal(0, sd, (2, n // groups, studies))
    if groups == 1:
        test, estimate = stats.ttest_1samp(first + effect, 0), first.mean(0) + effect
    else:
        test, estimate = stats.ttest_ind(first + effect, second), (first - second).mean(0) + effect
    if prior.standardized:
        return bn.bayes_factor_t(test.statistic, *[n // groups] * groups, prior=prior).bf10
    return bn.bayes_factor(
        estimate, t=test.statistic, df=test.df, prior=prior, likelihood=likelihood
    ).bf10


def assert_rate(observed, expected, studies):
    """Allow four binomial standard errors."""
    assert abs(observed - expected) <= 4 * math.sqrt(expected * (1 - expected) / studies) + 1e-4


def test_expected_result_first_passes_at_the_size_given():
    sizes = bn.sample_size(**PILOT, prior=PRIOR, likelihood="t")
    assert sizes == (82, 209)
    n = np.array([81, 82, 208, 209])
    result = bn.bayes_factor([1.42, 1.42, 0, 0], SD / n**0.5, n - 1, prior=PRIOR, likelihood="t")
    assert result.evidence.tolist() == ["insensitive", "H1", "insensitive", "H0"]


@pytest.mark.parametrize(
    ("prior", "effect", "n", "groups", "likelihood"),
    [
        (PRIOR, 1.42, 120, 1, "corrected"),
        (bn.Uniform(-12, 0), -6, 8, 1, "corrected"),
        (bn.Normal(0, 6), 5, 20, 2, "t"),
        (bn.Point(4), 4, 12, 1, "normal"),
        (bn.JZS(), 0.5, 80, 2, "corrected"),
    ],
)
def test_chances_agree_with_simulation(prior, effect, n, groups, likelihood):
    options = {"prior": prior, "effect": effect, "groups": groups, "likelihood": likelihood}
    chances = bn.outcome_probabilities(**PILOT, at=n, **options)
    random, studies = np.random.default_rng(5), 40_000
    for truth, true_effect in (("H1", effect), ("H0", 0)):
        b = simulated_b(random, true_effect, n, groups, studies, prior, likelihood)
        assert_rate(np.mean(b > 3), chances.loc[(truth, n), "H1"], studies)
        assert_rate(np.mean(b < 1 / 3), chances.loc[(truth, n), "H0"], studies)
    np.testing.assert_allclose(chances.sum(axis=1), 1)


def test_chance_under_jzs_is_a_noncentral_t_tail():
    critical = brentq(lambda t: bn.bayes_factor_t(t, 30).bf10 - 3, 1, 5)
    t = stats.nct(29, 0.4 * math.sqrt(30))
    chances = bn.outcome_probabilities(prior=bn.JZS(), effect=0.4, at=30)
    assert chances.loc[("H1", 30), "H1"] == pytest.approx(t.sf(critical) + t.cdf(-critical), 1e-4)


def test_size_for_a_probability_is_the_first_to_reach_it():
    h1, h0 = bn.sample_size(**PILOT, prior=PRIOR, probability=0.8)
    chances = bn.outcome_probabilities(**PILOT, prior=PRIOR, at=[h1 - 1, h1, h0 - 1, h0])
    for truth, n in (("H1", h1), ("H0", h0)):
        assert chances.loc[(truth, n - 1), truth] < 0.8 <= chances.loc[(truth, n), truth]
    b = simulated_b(np.random.default_rng(6), 1.42, h1, 1, 10_000, PRIOR)
    assert_rate(np.mean(b > 3), 0.8, 10_000)


def test_units_and_direction_change_nothing():
    mirrored = bn.sample_size(0.799033e-6, 82, prior=bn.HalfNormal(-1.42e-6), probability=0.6)
    assert mirrored == bn.sample_size(**PILOT, prior=PRIOR, probability=0.6)


def test_an_effect_against_the_prediction_is_never_enough():
    assert bn.sample_size(**PILOT, prior=PRIOR, effect=-1).h1 == math.inf


@pytest.mark.parametrize(("h1", "h0"), [(bn.Point(2), bn.Point(1)), (PRIOR, bn.HalfNormal(-1.42))])
def test_h0_is_true_where_the_rival_theory_says(h1, h0):
    rivals = {"prior": h1, "against": h0, **PILOT}
    sizes = bn.sample_size(**rivals, probability=0.8)
    assert sizes.h0 == sizes.h1 < math.inf
    chances = bn.outcome_probabilities(**rivals, at=100).to_numpy()
    np.testing.assert_allclose(chances[0], chances[1, ::-1], atol=1e-5)
    run = bn.simulate_stopping(**rivals, min_n=100, max_n=100, studies=5000)
    assert_rate(run.summary.loc["H0", "H0"], chances[1, 2], 5000)


def test_a_region_around_the_null_is_planned_at_the_null():
    region = {"prior": PRIOR, "against": bn.Uniform(-0.1, 0.2)}
    n = bn.sample_size(**PILOT, **region).h0 - np.array([1, 0])
    assert bn.bayes_factor(0, SD / n**0.5, **region).evidence.tolist() == ["insensitive", "H0"]


def test_two_groups_stay_equal():
    assert all(n % 2 == 0 for n in bn.sample_size(**PILOT, prior=PRIOR, groups=2))


@pytest.mark.parametrize("groups", [1, 2])
def test_a_rule_with_one_look_has_the_exact_chances(groups):
    options = {"prior": bn.HalfNormal(4), "groups": groups, **PILOT}
    run = bn.simulate_stopping(**options, min_n=24, max_n=24, studies=20_000)
    exact = bn.outcome_probabilities(**options, at=24).droplevel("n")
    assert (run.studies["n"] == 24).all()
    for (truth, verdict), chance in exact.stack().items():
        assert_rate(run.summary.loc[truth, verdict], chance, 20_000)


def test_stopping_agrees_with_monitoring_raw_scores():
    prior, studies, n = bn.HalfNormal(3), 4000, np.arange(10, 61)
    run = bn.simulate_stopping(
        **PILOT, prior=prior, max_n=60, threshold=6, h0_threshold=1 / 4, studies=20 * studies
    )
    scores = np.random.default_rng(7).normal(0, SD, (studies, 60))
    means = np.column_stack([scores[:, :k].mean(1) for k in n])
    errors = np.column_stack([stats.sem(scores[:, :k], axis=1) for k in n])
    b = bn.bayes_factor(means, errors, n - 1, prior=prior).bf10
    stop = ((b > 6) | (b < 1 / 4) | (n == 60)).argmax(axis=1)
    final, summary = b[np.arange(studies), stop], run.summary.loc["H0"]
    assert_rate(np.mean(final > 6), summary["misleading"], studies)
    assert_rate(np.mean(final < 1 / 4), summary["H0"], studies)
    assert abs(n[stop].mean() - summary["mean_n"]) < 4 * stats.sem(n[stop])


def test_the_seed_fixes_the_studies_and_step_the_looks():
    def studies(seed):
        options = {"max_n": 45, "step": 10, "studies": 300, "seed": seed}
        return bn.simulate_stopping(**PILOT, prior=bn.HalfNormal(4), **options).studies

    assert studies(1).equals(studies(1))
    assert not studies(1).equals(studies(2))
    assert set(studies(1)["n"]) == {10, 20, 30, 40, 45}


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (bn.sample_size, {"se": None}, "pilot"),
        (bn.sample_size, {"se": -1}, "positive"),
        (bn.sample_size, {"n": 8.5}, "whole number"),
        (bn.sample_size, {"probability": 80}, "between 0 and 1"),
        (bn.sample_size, {"groups": 3}, "groups must be"),
        (bn.sample_size, {"prior": bn.HalfNormal([1, 2])}, "one prior"),
        (bn.outcome_probabilities, {"at": 1}, "2 or more"),
        (bn.simulate_stopping, {"max_n": 5}, "10 or more"),
        (bn.simulate_stopping, {"max_n": 10**6}, "limited to"),
        (bn.simulate_stopping, {"max_n": 50, "studies": 10**8}, "limited to"),
        (bn.simulate_stopping, {"max_n": 50, "h0_threshold": 6}, "such as 1/6"),
    ],
)
def test_bad_input(function, options, message):
    with pytest.raises(bn.BayesNullError, match=message):
        function(**PILOT | {"prior": PRIOR} | options)
