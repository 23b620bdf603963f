"""Priors that are vastly too wide, and priors that stretching pushes out of their cuts."""

import numpy as np
import pytest
from scipy import stats

import bayesnull as bn

SIZES = 10.0 ** np.array([9, 14, 20, 50, 120, 160, 250])


@pytest.mark.parametrize(
    ("family", "height"),
    [
        (lambda size: bn.Normal(0, size), stats.norm.pdf(0)),
        (lambda size: bn.Cauchy(0, size), 1 / np.pi),
        (lambda size: bn.StudentT(0, size, 3), stats.t.pdf(0, 3)),
    ],
)
@pytest.mark.parametrize("df", [2, 30, np.inf])
def test_a_vast_prior_is_flat_where_the_data_lie(family, height, df):
    result = bn.bayes_factor(2, 1, df, prior=family(SIZES), likelihood="t")
    expected = np.log(height / SIZES) - stats.t.logpdf(2, df)
    np.testing.assert_allclose(result.log_bf10, expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("prior", [bn.Normal(0, SIZES), bn.Cauchy(0, SIZES), bn.JZS(SIZES)])
def test_a_vast_prior_costs_a_joint_test_its_size_once_for_each_difference(prior):
    result = bn.bayes_factor_f(5, 3, 20, se=1, n_eff=1, prior=prior)
    assert np.ptp(result.log_bf10 + 3 * np.log(SIZES)) < 1e-6


@pytest.mark.parametrize(
    "cut",
    [
        lambda parent: (parent.truncate(lower=2), parent.truncate(upper=2)),
        lambda parent: (parent.outside(2, 3), parent.truncate(2, 3)),
        lambda parent: (parent.outside(2, np.inf), None),
        lambda parent: (parent.outside(1.5, 20), None),
        lambda parent: (parent.truncate(0.1, 4), parent.outside(0.1, 4)),
    ],
)
@pytest.mark.parametrize("estimate", [-1, 1.5, 3, 6])
def test_sizes_that_leave_a_prior_nothing_are_passed_over(cut, estimate):
    prior, against = cut(bn.Uniform(1, 5))
    result = bn.bayes_factor(estimate, 1, prior=prior, against=against)
    curve = result.sensitivity(np.geomspace(0.01, 1000, 500)).dropna()
    lower, upper = result.robustness_region()
    assert lower <= 5 <= upper
    assert set(curve.evidence[curve["size"].between(lower, upper)]) == {result.evidence}
    assert result.largest_bf().log_bf10 >= curve.log_bf10.max() - 1e-6
    assert "nan" not in repr(result)


def test_a_beta_prior_can_be_cut_in_two():
    parent = bn.Beta(2, 2)
    cuts = {"prior": parent.outside(0.4, 0.6), "against": parent.truncate(0.4, 0.6)}
    size = bn.bayes_factor_binomial(7, 9, **cuts).robustness_region()[0]
    before, after = (
        np.diff(stats.beta.cdf([0.4, 0.6], size / 2 + hits, size / 2 + misses)).item()
        for hits, misses in ((0, 0), (7, 2))
    )
    assert abs(np.log((1 / after - 1) / (1 / before - 1))) == pytest.approx(np.log(3))


def test_a_cut_uniform_is_the_same_however_far_it_is_stretched():
    prior = bn.Standardized(bn.Uniform(-1, 1).truncate(0.1, 0.3))
    result = bn.bayes_factor_t(2, 20, prior=prior)
    np.testing.assert_allclose(result.sensitivity(SIZES).log_bf10, result.log_bf10, atol=1e-7)
