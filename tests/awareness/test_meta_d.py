import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize
from scipy.special import log_ndtr, ndtr, ndtri

from bayesnull.awareness.meta_d import meta_d_prime

MEANS = np.array([-0.5, 0.5])


def expected_counts(d, c, meta_d, gaps):
    """Counts by stimulus, response and rating that follow the model exactly."""
    yes = ndtr(MEANS * d - c)
    z = MEANS * meta_d - c / d * meta_d
    sure = np.stack([ndtr(-z - gaps[0]) / ndtr(-z), ndtr(z - gaps[1]) / ndtr(z)], axis=1)
    return 1000 * np.stack([1 - yes, yes], axis=1)[..., None] * np.stack([1 - sure, sure], axis=2)


def slow_fit(counts):
    """Maximise the likelihood over all three parameters, with a general-purpose optimiser."""
    counts = counts + 0.25 * (counts == 0).any()
    z_false, z_hit = ndtri(counts[:, 1].sum(axis=1) / counts.sum(axis=(1, 2)))
    relative = -(z_hit + z_false) / 2 / (z_hit - z_false)

    def cost(parameters):
        meta_d, below, above = parameters[0], *np.exp(parameters[1:])
        z = (MEANS - relative) * meta_d
        log_sure = np.c_[log_ndtr(-z - below) - log_ndtr(-z), log_ndtr(z - above) - log_ndtr(z)]
        return -(counts[..., 1] * log_sure + counts[..., 0] * np.log(-np.expm1(log_sure))).sum()

    bounds = [(-5, 5), (-12, 6), (-12, 6)]
    fits = [
        optimize.minimize(cost, [start, -1, -1], bounds=bounds, method="L-BFGS-B", tol=1e-13)
        for start in (-2, 0, 2)
    ]
    return min(fits, key=lambda fit: fit.fun).x[0]


def test_the_generating_value_is_recovered_from_exact_counts():
    rng = np.random.default_rng(0)
    d = rng.uniform(0.4, 3, 300) * rng.choice([1, 1, 1, -1], 300)
    c, meta_d = rng.uniform(-0.5, 0.5, 300), rng.uniform(-2, 3, 300)
    counts = list(map(expected_counts, d, c, meta_d, rng.uniform(0.1, 1.5, (300, 2)), strict=True))
    assert_allclose(meta_d_prime(np.array(counts)), meta_d, atol=1e-5)


def test_noisy_counts_match_a_slow_fit():
    rng = np.random.default_rng(1)
    tables = [expected_counts(0.8, c, 0.6, (0.4, 0.7)) for c in rng.normal(0, 0.3, 20)]
    counts = rng.poisson(np.array(tables) * rng.choice([0.03, 0.2], (20, 1, 1, 1)))
    assert_allclose(meta_d_prime(counts), [slow_fit(table) for table in counts], atol=2e-4)


def test_swapping_the_names_of_the_stimuli_changes_nothing():
    counts = np.random.default_rng(2).poisson(6, (300, 2, 2, 2))
    assert_allclose(meta_d_prime(counts), meta_d_prime(counts[:, ::-1, ::-1]), atol=1e-4)


def test_edge_cases():
    no_sensitivity = [[[5, 5], [3, 7]], [[6, 4], [8, 2]]]
    perfect_insight = [[[0, 900], [100, 0]], [[100, 0], [0, 900]]]
    found = meta_d_prime(np.array([no_sensitivity, perfect_insight]))
    assert np.isnan(found[0])
    assert found[1] == pytest.approx(5, abs=1e-5)
    assert meta_d_prime(np.zeros((0, 2, 2, 2), dtype=int)).shape == (0,)
