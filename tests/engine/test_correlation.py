"""The exact likelihood of r, against references that share no formula with it."""

from itertools import product
from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import bayesnull as bn

CASES = pd.read_csv(Path(__file__).parent / "cases" / "correlation.csv")
SIDES = ("two-sided", "greater", "less")


def assert_close(found, exact, tolerance=1e-7):
    assert np.max(abs(found - exact) / np.maximum(1, abs(exact))) <= tolerance


def likelihood(rho, r, n):
    """Fisher's integral for the density of r, over its value at ρ = 0."""

    def area(x):
        return integrate.quad(lambda w: (np.cosh(w) - x) ** (1 - n), 0, 40, epsabs=0)[0]

    return (1 - rho**2) ** ((n - 1) / 2) * area(rho * r) / area(0)


def average(function, density, lower, upper):
    top = integrate.quad(lambda rho: function(rho) * density(rho), lower, upper, epsabs=0)[0]
    return top / integrate.quad(density, lower, upper, epsabs=0)[0]


@pytest.mark.parametrize("side", SIDES)
def test_reference_cases(side):
    cases = CASES[CASES["alternative"] == side]
    result = bn.bayes_factor_r(cases["r"], cases["n"], bn.StretchedBeta(cases["kappa"], side))
    assert_close(result.log_bf10.to_numpy(), cases["log_bf10"].to_numpy())


@pytest.mark.parametrize(
    ("r", "n", "kappa"), list(product([0, 0.6, 0.999999], [3, 4, 13, 14, 200], [0.01, 1, 100]))
)
def test_two_sided_against_40_digits(r, n, kappa):
    with mpmath.workdps(40):
        m, alpha = mpmath.mpf(n - 1) / 2, 1 / mpmath.mpf(kappa)
        series = mpmath.hyp2f1(m, m, m + alpha + 0.5, mpmath.mpf(r) ** 2)
        exact = mpmath.log(series * mpmath.beta(0.5, m + alpha) / mpmath.beta(0.5, alpha))
    assert_close(bn.bayes_factor_r(r, n, bn.StretchedBeta(kappa)).log_bf10, float(exact), 1e-9)


@pytest.mark.parametrize("side", SIDES)
def test_formulas_agree_with_quadrature_at_the_extremes(side):
    sizes = [1e-4, 1e-3, 0.03, 0.5, 0.9, 0.999, 0.999999]
    grid = product([0, *sizes, *np.negative(sizes)], [3, 4, 7, 14, 60, 1e3, 1e5, 1e7])
    r, n = np.array(list(grid)).T[:, :, None]
    prior = bn.StretchedBeta([1e-4, 0.01, 0.3, 1, 3, 100], side)
    # A cut that leaves out no mass to speak of takes the prior away from the formulas.
    pieces = {"greater": [(1e-18, 1)], "less": [(-1, -1e-18)]}
    pieces["two-sided"] = pieces["greater"] + pieces["less"]
    parts = [bn.bayes_factor_r(r, n, prior.truncate(*ends)).log_bf10 for ends in pieces[side]]
    integrated = np.logaddexp.reduce(parts) - np.log(len(parts))
    assert_close(bn.bayes_factor_r(r, n, prior).log_bf10, integrated, 2e-8)


@pytest.mark.parametrize(("r", "n"), [(0.95, 3), (-0.4, 9), (0.3, 40)])
@pytest.mark.parametrize(
    ("prior", "density", "lower", "upper"),
    [
        (bn.HalfNormal(0.6), stats.norm(0, 0.6).pdf, 0, 1),
        (bn.Cauchy(0.2, 0.5), stats.cauchy(0.2, 0.5).pdf, -1, 1),
        (bn.Uniform(-0.5, 0), lambda _: 1, -0.5, 0),
        (bn.StretchedBeta(0.2).truncate(0.1, 0.7), stats.beta(5, 5, -1, 2).pdf, 0.1, 0.7),
        (bn.StretchedBeta(2).truncate(upper=0.3), stats.beta(0.5, 0.5, -1, 2).pdf, -1, 0.3),
    ],
    ids=["half-normal", "Cauchy", "uniform", "cut twice", "infinite at an end"],
)
def test_other_priors(r, n, prior, density, lower, upper):
    exact = average(lambda rho: likelihood(rho, r, n), density, lower, upper)
    assert bn.bayes_factor_r(r, n, prior).bf10 == pytest.approx(exact, rel=1e-7)


def test_another_null():
    result = bn.bayes_factor_r(0.5, 30, against=bn.Point(0.3))
    exact = bn.bayes_factor_r(0.5, 30).bf10 / likelihood(0.3, 0.5, 30)
    assert result.bf10 == pytest.approx(exact, rel=1e-8)


def test_combining():
    r, n = [0.3, 0.1, 0.45], [20, 35, 8]
    result = bn.bayes_factor_r(r, n, bn.StretchedBeta(0.5))
    assert result.combine("independent").log_bf10 == pytest.approx(result.log_bf10.sum())
    exact = average(
        lambda rho: np.prod([likelihood(rho, *study) for study in zip(r, n, strict=True)]),
        stats.beta(2, 2, -1, 2).pdf,
        -1,
        1,
    )
    assert result.combine("common").bf10 == pytest.approx(exact, rel=1e-7)


@pytest.mark.parametrize(
    "prior",
    [
        bn.StretchedBeta,
        lambda size: bn.StretchedBeta(size, "greater"),
        lambda size: bn.StretchedBeta(size).truncate(0.1, 0.8),
        bn.HalfNormal,
    ],
    ids=["two-sided", "one-sided", "cut", "half-normal"],
)
def test_regions_end_where_the_verdict_changes(prior):
    rng = np.random.default_rng(0)
    n = np.rint(np.exp(rng.uniform(1.1, 12, 40)))
    r = np.tanh(rng.normal(0, 2.5, 40) / np.sqrt(n))
    result = bn.bayes_factor_r(r, n, prior(0.5))
    ends = np.array(result.robustness_region())
    side, row = np.nonzero((ends > 0) & (ends < np.inf))
    at_ends = bn.bayes_factor_r(r[row], n[row], prior(ends[side, row])).log_bf10
    assert abs(at_ends) == pytest.approx(np.log(3), abs=1e-5)
    sizes = np.geomspace(1e-6, 1e4, 30)[:, None]
    verdicts = bn.bayes_factor_r(r, n, prior(sizes)).evidence
    assert (verdicts == result.evidence)[(sizes > ends[0]) & (sizes < ends[1])].all()


def test_equivalence():
    prior, density = bn.StretchedBeta(0.5), stats.beta(2, 2, -1, 2).pdf
    low, inside, high = (
        average(lambda rho: likelihood(rho, 0.15, 60), density, *ends)
        for ends in ((-1, -0.1), (-0.1, 0.1), (0.1, 1))
    )
    result = bn.bayes_factor_r(
        0.15, 60, prior.outside(-0.1, 0.1), against=prior.truncate(-0.1, 0.1)
    )
    assert result.bf10 == pytest.approx((low + high) / 2 / inside, rel=1e-7)


@pytest.mark.parametrize(("r", "n", "kappa"), [(0.2, 50, 1), (-0.8, 5, 2)])
def test_posterior(r, n, kappa):
    prior = stats.beta(1 / kappa, 1 / kappa, -1, 2)

    def density(rho):
        return likelihood(rho, r, n) * prior.pdf(rho)

    found = bn.bayes_factor_r(r, n, bn.StretchedBeta(kappa)).posterior()
    assert found.mean == pytest.approx(average(lambda rho: rho, density, -1, 1), abs=1e-7)
    below = [integrate.quad(density, -1, end)[0] for end in (found.lower, found.upper, 1)]
    assert np.divide(below[:2], below[2]) == pytest.approx([0.025, 0.975], abs=1e-6)


def test_only_studies_that_differ_are_said_to_disagree():
    alike = np.tanh(np.random.default_rng(0).normal(0.5, 1 / np.sqrt(7), 300))
    assert "disagree" not in bn.bayes_factor_r(alike, 10).combine("common").report()
    assert "disagree" in bn.bayes_factor_r([0.6, -0.3], 80).combine("common").report()
