from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import integrate, stats

import bayesnull as bn
from bayesnull import heuristics as h

RATINGS, CORRECT = [50, 60, 70, 80, 90], [49, 60, 63, 71, 74]
proportional, confidence_slope = (
    partial(f, chance=50) for f in (h.proportional, h.confidence_slope)
)
RULES = [
    (h.maximum, (21,), bn.Uniform(0, 21)),
    (h.maximum, (-21,), bn.Uniform(-21, 0)),
    (h.expected_effect, (-5,), bn.HalfNormal(-5)),
    (h.upper_limit, (0.4, 0.14, 29), bn.Uniform(0, stats.t.interval(0.95, 29, 0.4, 0.14)[1])),
    (h.upper_limit, (-0.4, 0.14), bn.Uniform(stats.norm.interval(0.95, -0.4, 0.14)[0], 0)),
    (h.items_learned, (5, 12), bn.Uniform(0, (5 + 7 / 2) / 12 - 0.5)),
    (proportional, (20, 40, 70), bn.HalfNormal(10)),
    (partial(h.proportional, chance=0), (-20, -40, 20), bn.HalfNormal(10)),
    (h.confident_accuracy, (0.65,), bn.Uniform(0, 0.15)),
    (confidence_slope, (62, 0.7), bn.Uniform(0, 120 / 7)),
    (h.type1_d, (0.8,), bn.Uniform(0, 0.8)),
    (h.replication, (0.4, 0.14), bn.Normal(0.4, 0.14)),
    (h.replication, (0.4, 0.14, 29), bn.StudentT(0.4, 0.14, 29)),
    (h.room_to_move, (4.2, 7), bn.HalfNormal(1.4)),
    (h.room_to_move, (4.2, 1), bn.HalfNormal(-1.6)),
    (h.ratio_of_scales, (-6, 4), bn.HalfNormal(-0.75)),
    (h.ratio_of_means, (30, 5), bn.HalfNormal(3)),
    (h.basic_effect, (-80,), bn.HalfNormal(-40)),
    (h.total_effect, (0.3,), bn.Uniform(0, 0.3)),
]
every_rule = pytest.mark.parametrize(("rule", "arguments", "expected"), RULES)


def check(prior, expected):
    assert type(prior) is type(expected)
    assert_allclose(list(prior.parameters()), list(expected.parameters()), rtol=1e-10)


@pytest.fixture
def conscious():
    rng = np.random.default_rng(0)
    priming = rng.normal(35, 12, 25)
    return pd.DataFrame({"priming": priming, "correct": rng.normal(50 + priming / 2, 4)})


@every_rule
def test_each_rule_gives_its_prior(rule, arguments, expected):
    check(rule(*arguments), expected)
    check(rule(*(f" {value} " for value in arguments)), expected)


@every_rule
def test_series_are_aligned_and_a_gap_gives_no_result(rule, arguments, expected):
    first, *rest = (pd.Series([value, None], ["a", "b"], "Float64") for value in arguments)
    prior = rule(first, *(series[::-1] for series in rest))
    found = bn.bayes_factor(pd.Series({"b": 0.2, "a": 0.2}), 0.3, prior=prior).log_bf10
    assert np.isnan(found["b"])
    assert found["a"] == pytest.approx(bn.bayes_factor(0.2, 0.3, prior=expected).log_bf10)


def test_shapes():
    check(h.maximum(-20, "normal"), bn.Normal(-10, 5))
    check(h.maximum(20, "half-normal"), bn.HalfNormal(10))
    check(proportional(20, 40, 70, "normal"), bn.Normal(10, 5))
    assert h.maximum([2, -3]).notation.tolist() == ["U[0, 2]", "U[-3, 0]"]


def test_items_learned_with_other_chance_levels():
    assert 50 + h.items_learned(5, 12, 50, 100).size == pytest.approx(70.8, abs=0.05)
    assert 0.25 + h.items_learned(5, 12, 0.25).size == pytest.approx((5 + 7 / 4) / 12)
    assert h.items_learned(5, 12, 0, 100).size == pytest.approx(500 / 12)


def test_regression_prediction_matches_statsmodels(conscious):
    conscious.loc[3, "correct"] = np.nan
    fit = smf.ols("correct ~ priming", conscious).fit()
    predicted = fit.get_prediction(pd.DataFrame({"priming": [20]}))
    expected = bn.Normal(predicted.predicted_mean[0] - 50, predicted.se_obs[0])
    shuffled = conscious["correct"].sample(frac=1, random_state=0)
    check(h.regression_prediction(20, conscious["priming"], shuffled, null=50), expected)


@pytest.mark.parametrize(("guess", "direction"), [(1, 1), (-1, -1)])
def test_confidence_intercept_matches_statsmodels_without_the_guesses(guess, direction):
    rng = np.random.default_rng(1)
    rating = rng.integers(1, 6, 600)
    right = (rng.random(600) < 0.55 + 0.07 * rating) & (rating > 1)
    data = pd.DataFrame({"above_guess": rating - 1, "right": right * 1.0})[rating > 1]
    fit = smf.ols("right ~ above_guess", data).fit()
    trials = (direction * rating, right, guess)
    check(h.confidence_intercept(*trials), bn.HalfNormal(fit.params["Intercept"] - 0.5))
    upper = fit.conf_int().loc["Intercept", 1]
    check(h.confidence_intercept(*trials, use="upper limit"), bn.Uniform(0, upper - 0.5))


def test_basic_effect_predicts_the_sign_of_a_regressions_interaction():
    data = pd.DataFrame({"prime": [0, 1] * 40, "load": [0] * 40 + [1] * 40})
    data["rt"] = np.random.default_rng(0).normal(80 * data["prime"] * (1 - data["load"]), 20)
    prior = {"prime:load": h.basic_effect(80, "moderated - basic")}
    assert bn.attach(smf.ols("rt ~ prime * load", data).fit(), prior)["evidence"].iloc[-1] == "H1"


def test_replication_matches_quadrature():
    def integrand(effect):
        return stats.norm.pdf(0.2, effect, 0.25) * stats.t.pdf(effect, 29, 0.4, 0.14)

    expected = integrate.quad(integrand, -4, 4)[0] / stats.norm.pdf(0.2, 0, 0.25)
    found = bn.bayes_factor(0.2, 0.25, prior=h.replication(0.4, 0.14, 29))
    assert found.bf10 == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rule", "arguments", "message"),
    [
        (h.maximum, (0,), "must not be zero"),
        (h.maximum, (pd.Series({"a": 1, "b": 0}),), "row 'b'"),
        (h.maximum, (np.inf,), "finite"),
        (h.maximum, (None,), "missing"),
        (h.maximum, ("limit",), r"table\['limit'\]"),
        (h.maximum, (1, "flat"), "shape must be"),
        (h.expected_effect, (1, "uniform"), "shape must be"),
        (h.upper_limit, (0.4, -1), "se must be positive"),
        (h.replication, (0.4, 0.1, 0), "df must be positive"),
        (h.items_learned, (12, 5), "at most total"),
        (h.items_learned, (0, 12), "learned must be positive"),
        (h.items_learned, (5, 12, 50), "perfect=100"),
        (h.items_learned, (5, 12, 0.5, 100), "chance=50"),
        (h.proportional, (20, 40, 70), "Give chance="),
        (h.confidence_slope, (62, 0.7), "Give chance="),
        (h.regression_prediction, (60, RATINGS, CORRECT), "Give null="),
        (proportional, (20, 40, 20), "as observed"),
        (partial(h.proportional, chance=0.5), (20, 40, 70), "chance=50"),
        (h.basic_effect, (80, "down"), "order must be"),
        (proportional, (-20, 40, 70), "must be positive"),
        (h.proportional, (20, 0, 20), "conscious_priming must not be zero"),
        (h.proportional, ([1, 2], [1, 2, 3], 3), "differ in length"),
        (h.proportional, (pd.Series({"a": 1}), pd.Series({"b": 2}), 3), "lacks 'a'"),
        (h.regression_prediction, (2, [1, 2], [3, 5]), "three points"),
        (h.regression_prediction, (2, [1, 1, 1], [3, 5, 4]), "two or more values"),
        (h.regression_prediction, (2, [1, 2, 3], [3, 5]), "differ in length"),
        (h.confident_accuracy, (65,), "chance=50"),
        (h.confident_accuracy, (0.45,), "must be positive"),
        (h.confidence_intercept, (RATINGS, CORRECT, 50), "chance=50"),
        (h.confidence_intercept, (RATINGS, CORRECT, 0.5, 50), "lowest or highest"),
        (h.confidence_intercept, (RATINGS, CORRECT, 70, 50), "lowest or highest"),
        (h.confidence_intercept, (RATINGS, CORRECT, 50, 56), "upper limit"),
        (h.confidence_intercept, ([], [], 50), "lowest or highest"),
        (h.confidence_slope, (12, 70), "Write 70% as"),
        (confidence_slope, (48, 0.7), "overall must be above chance"),
        (h.type1_d, (-0.1,), "must be positive"),
        (h.room_to_move, (7, 7), "must not be zero"),
        (h.ratio_of_scales, ((1, 7), (1, 5)), "not its ends"),
        (h.ratio_of_means, (3, 0), "predictor_mean must not be zero"),
    ],
)
def test_bad_input(rule, arguments, message):
    with pytest.raises(bn.BayesNullError, match=message):
        rule(*arguments)
