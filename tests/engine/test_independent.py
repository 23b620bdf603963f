"""Values that share no code with the engine."""

import mpmath
import numpy as np
import pingouin as pg
import pytest
from scipy import stats
from scipy.integrate import quad

import bayesnull as bn

INF = np.inf
GREATER, LESS = bn.JZS(alternative="greater"), bn.JZS(alternative="less")
# Each prior, its density before any cut, and its limits.
PRIORS = [
    (bn.HalfNormal(-0.3), stats.norm(0, 0.3), -INF, 0),
    (bn.Normal(0.2), stats.norm(0.2, 0.1), -INF, INF),
    (bn.Normal(0.2, 0.3).truncate(-0.1, 0.25), stats.norm(0.2, 0.3), -0.1, 0.25),
    (bn.Uniform(-0.1, 0.4), stats.uniform(-0.1, 0.5), -0.1, 0.4),
    (bn.Uniform(0, 0.4).truncate(upper=0.2), stats.uniform(0, 0.4), 0, 0.2),
    (bn.StudentT(0.2, 0.1, 3), stats.t(3, 0.2, 0.1), -INF, INF),
    (bn.StudentT(-0.2, 0.1, 5).truncate(lower=0), stats.t(5, -0.2, 0.1), 0, INF),
    (bn.Cauchy(0.1, 0.2), stats.cauchy(0.1, 0.2), -INF, INF),
    (bn.HalfCauchy(0.2), stats.cauchy(0, 0.2), 0, INF),
]
every_prior = pytest.mark.parametrize(
    ("prior", "density", "lower", "upper"), PRIORS, ids=[row[0].notation for row in PRIORS]
)


def averaged(likelihood, density, lower, upper):
    area = quad(lambda x: likelihood(x) * density.pdf(x), lower, upper, epsabs=0, epsrel=1e-9)[0]
    return area / (density.cdf(upper) - density.cdf(lower)) / likelihood(0)


@every_prior
@pytest.mark.parametrize(
    ("name", "noise"),
    [
        ("normal", stats.norm(0.25, 0.15)),
        ("corrected", stats.norm(0.25, 0.15 * (1 + 20 / 49))),
        ("t", stats.t(7, 0.25, 0.15)),
    ],
)
def test_raw_likelihoods(prior, density, lower, upper, name, noise):
    result = bn.bayes_factor(10.25, 0.15, 7, prior=prior, null=10, likelihood=name)
    assert result.bf10 == pytest.approx(averaged(noise.pdf, density, lower, upper), rel=1e-7)


@every_prior
def test_noncentral_likelihood(prior, density, lower, upper):
    def likelihood(d):
        return stats.nct.pdf(1.3, 18, d * np.sqrt(8 * 12 / 20)) if abs(d) < 5 else 0

    result = bn.bayes_factor_t(1.3, 8, 12, prior=bn.Standardized(prior))
    assert result.bf10 == pytest.approx(averaged(likelihood, density, lower, upper), rel=1e-7)


@every_prior
def test_binomial_likelihood(prior, density, lower, upper):
    def likelihood(effect):
        return stats.binom.pmf(13, 25, 0.4 + effect)

    result = bn.bayes_factor_binomial(13, 25, null=0.4, prior=prior.truncate(-0.4, 0.6))
    expected = averaged(likelihood, density, max(lower, -0.4), min(upper, 0.6))
    assert result.bf10 == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(("a", "b"), [(21, 9), (0.5, 0.5), (0.05, 2)])
def test_beta_prior_on_an_estimated_proportion(a, b):
    def ratio(p):
        return np.exp(((0.1 - 0.3) ** 2 - (0.1 - p) ** 2) / (2 * 0.08**2))

    # This rule holds the beta kernel exactly, infinite ends included.
    rule = {"weight": "alg", "wvar": (a - 1, b - 1), "epsabs": 0}
    area, mass = (quad(f, 0, 1, **rule)[0] for f in (ratio, lambda _: 1))
    result = bn.bayes_factor(0.1, 0.08, prior=bn.Beta(a, b), null=0.3)
    assert result.bf10 == pytest.approx(area / mass, rel=1e-7)


@pytest.mark.parametrize(
    ("t", "sizes", "prior", "expected"),
    [
        (-10, (100,), GREATER, "0.01254"),
        (-14.9, (34,), GREATER, "0.0279556"),
        (0.58, (20, 20), GREATER, "0.49104"),
        (0.58, (20, 20), LESS, "0.21505"),
        (8, (31,), bn.JZS(0.001), "3705.2"),
    ],
)
def test_inputs_that_other_tools_get_wrong(t, sizes, prior, expected):
    decimals = len(expected.partition(".")[2])
    assert f"{bn.bayes_factor_t(t, *sizes, prior=prior).bf10:.{decimals}f}" == expected


def test_log_stays_finite_where_b_overflows():
    result = bn.bayes_factor_t(1000, 100, 100)
    assert result.log_bf10 == pytest.approx(836.054, abs=5e-4)
    assert (result.bf10, result.bf01, result.evidence) == (INF, 0, "H1")


@pytest.mark.parametrize("z", [-1e6, -300, -38, 38, 1e4])
def test_far_tails_against_forty_digits(z):
    with mpmath.workdps(40):
        shrunk = z * mpmath.sqrt(mpmath.mpf(9) / 10)
        expected = mpmath.log(2 * mpmath.ncdf(shrunk) / mpmath.sqrt(10)) + shrunk**2 / 2
    found = bn.bayes_factor(z, 1, prior=bn.HalfNormal(3)).log_bf10
    assert found == pytest.approx(float(expected), rel=1e-9)


def test_jzs_agrees_with_pingouin():
    random = np.random.default_rng(0)
    t, (n1, n2) = random.normal(0, 2.5, 40), random.integers(5, 150, (2, 40)).tolist()
    prior = bn.JZS(0.707)
    one = [float(pg.bayesfactor_ttest(*row)) for row in zip(t, n1, strict=True)]
    two = [float(pg.bayesfactor_ttest(*row)) for row in zip(t, n1, n2, strict=True)]
    np.testing.assert_allclose(bn.bayes_factor_t(t, n1, prior=prior).bf10, one, rtol=1e-6)
    np.testing.assert_allclose(bn.bayes_factor_t(t, n1, n2, prior=prior).bf10, two, rtol=1e-6)


def test_interval_null():
    likelihood = stats.norm(1, 2).pdf
    h1 = averaged(likelihood, stats.norm(0, 10), 0, INF)
    h0 = averaged(likelihood, stats.uniform(-1, 2), -1, 1)
    result = bn.bayes_factor(1, 2, prior=bn.HalfNormal(10), against=bn.Uniform(-1, 1))
    assert result.bf10 == pytest.approx(h1 / h0)
    assert round(result.bf10, 5) == 0.31389


def test_a_new_family_needs_only_its_kernel():
    class Logistic(bn.Prior):
        location: float
        scale: float

        def form(self):
            return bn.Form(Logistic, self.location, self.scale)

        @staticmethod
        def log_kernel(u):
            return -abs(u) - 2 * np.log1p(np.exp(-abs(u)))

    result = bn.bayes_factor(2, 1.5, 9, prior=Logistic(1, 2).truncate(lower=0), likelihood="t")
    expected = averaged(stats.t(9, 2, 1.5).pdf, stats.logistic(1, 2), 0, INF)
    assert result.bf10 == pytest.approx(expected, rel=1e-7)
    upper = result.robustness_region()[1]
    at_end = averaged(stats.t(9, 2, 1.5).pdf, stats.logistic(upper, 2 * upper), 0, INF)
    assert at_end == pytest.approx(1 / 3, rel=1e-6)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_one_sided_jzs_equals_the_quadrature_of_its_prior(sign):
    rng = np.random.default_rng(6)
    t, n, r = np.exp(rng.uniform([-2, 0.7, -4], [3.5, 9, 2], (400, 3)).T)
    formula = bn.bayes_factor_t(sign * t, n, bn.JZS(r, "greater"))
    general = bn.bayes_factor_t(sign * t, n, bn.Standardized(bn.StudentT(0, r, 1).truncate(0)))
    np.testing.assert_allclose(formula.log_bf10, general.log_bf10, rtol=1e-8, atol=1e-8)
