"""Regions and peaks, against priors built afresh on a dense grid of sizes."""

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar

import bayesnull as bn

GRID = np.geomspace(1e-3, 1e4, 351)


def raw(family, **options):
    return lambda t, size: bn.bayes_factor(t, 1, 12, prior=family(size), **options)


def standardized(family):
    return lambda t, size: bn.bayes_factor_t(t, 25, prior=family(size))


def counts(t, size):
    prior = bn.Beta(0.7 * size, 0.3 * size)
    return bn.bayes_factor_binomial(round(20 + 3 * t), 40, prior=prior)


TESTS = {
    "half-normal": raw(bn.HalfNormal),
    "normal": raw(bn.Normal, threshold=6),
    "narrow normal": raw(lambda s: bn.Normal(s, s / 20)),
    "uniform off zero": raw(lambda s: bn.Uniform(s / 2, s)),
    "point": raw(bn.Point, likelihood="t"),
    "half-cauchy": raw(bn.HalfCauchy, likelihood="t"),
    "cut student": raw(lambda s: bn.StudentT(s, s / 3, 3).truncate(0, 5), likelihood="t"),
    "interval null": raw(bn.HalfNormal, against=bn.Uniform(-1, 1)),
    "jzs": standardized(bn.JZS),
    "one-sided jzs": standardized(lambda s: bn.JZS(s, "greater")),
    "informed d": standardized(lambda s: bn.Standardized(bn.Normal(s))),
    "beta": counts,
}
every_test = pytest.mark.parametrize("test", TESTS.values(), ids=TESTS)
every_t = pytest.mark.parametrize("t", [-2.5, 0.3, 2.2, 3.5])


@every_test
@every_t
def test_region_is_the_unbroken_run_with_the_same_verdict(test, t):
    verdicts = test(t, GRID).evidence
    result = test(t, GRID[25::50])
    for own, lower, upper in zip(range(25, 351, 50), *result.robustness_region(), strict=True):
        run = np.cumsum(np.append(False, verdicts[1:] != verdicts[:-1]))
        np.testing.assert_array_equal((lower <= GRID) & (upper >= GRID), run == run[own])
    ends = np.unique(result.robustness_region())
    at_ends = test(t, ends[(ends > 0) & (ends < np.inf)]).log_bf10
    np.testing.assert_allclose(abs(at_ends), np.log(result.threshold), atol=1e-6)


@every_test
@every_t
def test_sensitivity_and_largest_b(test, t):
    result, expected = test(t, 2.0), test(t, GRID)
    curve = result.sensitivity(GRID)
    assert curve.columns.tolist() == ["size", "bf10", "log_bf10", "evidence"]
    np.testing.assert_allclose(curve["log_bf10"], expected.log_bf10, rtol=1e-7, atol=1e-7)
    best = result.largest_bf()
    assert best.log_bf10 >= expected.log_bf10.max() - 1e-7
    if 0 < best.size < np.inf:
        assert test(t, best.size).log_bf10 == pytest.approx(best.log_bf10, abs=1e-7)
    default = result.sensitivity()["size"]
    assert default.is_monotonic_increasing
    assert 2.0 in default.tolist()


@pytest.mark.parametrize("name", ["half-normal", "narrow normal", "half-cauchy", "jzs"])
@pytest.mark.parametrize("margin", [1e-3, 1e-7])
def test_a_narrow_run_is_not_stepped_over(name, margin):
    def best(t):
        found = minimize_scalar(lambda x: -TESTS[name](t, np.exp(x)).log_bf10, bounds=(-3, 3))
        return np.exp(found.x), -found.fun

    t = brentq(lambda t: best(t)[1] - np.log(3) - margin, 1, 4, xtol=1e-11)
    peak = best(t)[0]
    result = TESTS[name](t, peak * np.array([0.037, 0.9, 1, 1.13, 2.1]))
    lower, upper = result.robustness_region()
    assert result.evidence[2] == "H1"
    assert peak / 1.2 < lower[2] < peak < upper[2] < peak * 1.2
    np.testing.assert_allclose(upper[:2], lower[2], rtol=1e-4)
    np.testing.assert_allclose(lower[3:], upper[2], rtol=1e-4)


def test_point_prior_has_the_roots_of_a_quadratic():
    root = np.sqrt(9 - 2 * np.log(3))
    result = bn.bayes_factor(3, 1, prior=bn.Point(2))
    assert result.robustness_region() == pytest.approx((3 - root, 3 + root))
    assert result.largest_bf() == pytest.approx((3, np.exp(4.5), 4.5), rel=1e-6)


def test_region_of_overwhelming_evidence_ends_where_the_formula_says():
    # For a wide normal prior, B = exp(z² / 2) / size.
    result = bn.bayes_factor([10, 30, 50], 1, prior=bn.Normal(0, 5))
    np.testing.assert_allclose(np.log(result.robustness_region()[1][:2]), [50, 450] - np.log(3))
    assert result.robustness_region()[1][2] == np.inf


@pytest.mark.parametrize("against", [None, bn.Normal(0, 50)])
def test_a_point_at_zero_has_an_open_region(against):
    result = bn.bayes_factor(1, 1, prior=bn.Point([0, 1]), against=against)
    assert [end[0] for end in result.robustness_region()] == [0, np.inf]
    assert result.largest_bf().log_bf10[0] == pytest.approx(result.log_bf10[0])


def test_binomial_prior_is_cut_where_it_would_leave_the_scale():
    result = bn.bayes_factor_binomial(18, 32, prior=bn.Uniform(0, 0.25))
    whole = bn.bayes_factor_binomial(18, 32, prior=bn.Uniform(0, 0.5))
    np.testing.assert_allclose(result.sensitivity([0.5, 2])["bf10"], whole.bf10)
    assert result.robustness_region() == (0, np.inf)


@pytest.mark.parametrize("sizes", [[0], [-1, 2], [np.inf], ["x"]])
def test_bad_sizes(sizes):
    with pytest.raises(bn.BayesNullError, match="sizes must"):
        bn.bayes_factor(1, 1, prior=bn.HalfNormal(1)).sensitivity(sizes)


def test_a_cut_stays_where_it_is():
    result = bn.bayes_factor(-2, 1, prior=bn.Normal(0, 3).truncate(lower=-3))
    assert result.sensitivity([10])["bf10"][0] == pytest.approx(0.988406, abs=1e-6)


CUT = {
    "floor": lambda s: {"prior": bn.Normal(0, s).truncate(lower=-3)},
    "box": lambda s: {"prior": bn.Cauchy(0, s).truncate(-1, 4)},
    "away from zero": lambda s: {"prior": bn.HalfNormal(s).truncate(lower=0.5)},
    "uniform": lambda s: {"prior": bn.Uniform(0, s).truncate(upper=6)},
    "shifted": lambda s: {"prior": bn.Normal(s).truncate(upper=5)},
    "signs": lambda s: {
        "prior": bn.Normal(0, s).truncate(lower=0),
        "against": bn.Normal(0, s).truncate(upper=0),
    },
    "siblings": lambda s: {
        "prior": bn.Normal(0, s).truncate(lower=1),
        "against": bn.Normal(0, s).truncate(-1, 1),
    },
}


@pytest.mark.parametrize("name", CUT)
@pytest.mark.parametrize("estimate", [-2.5, -0.3, 0.9, 2.4, 4])
def test_regions_of_cut_priors_against_priors_built_afresh(name, estimate):
    sizes = 3 * np.exp(np.arange(-250, 601) / 50)
    afresh = bn.bayes_factor(estimate, 1, **CUT[name](sizes))
    result = bn.bayes_factor(estimate, 1, **CUT[name](3))
    np.testing.assert_allclose(result.sensitivity(sizes)["log_bf10"], afresh.log_bf10, atol=1e-6)
    lower, upper = result.robustness_region()
    same = afresh.evidence == result.evidence
    inside = np.flatnonzero((sizes > lower) & (sizes < upper))
    assert same[inside].all()
    assert not any(same[at] for at in (inside[0] - 1, inside[-1] + 1) if 0 <= at < len(sizes))
