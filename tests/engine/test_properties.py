"""What must hold for any data, on seeded simulated rows from ordinary to extreme."""

import os
import tracemalloc

import numpy as np
import pytest

import bayesnull as bn

ROWS = 60
# Each family at a signed size.
FAMILIES = {
    "half-normal": bn.HalfNormal,
    "normal": bn.Normal,
    "uniform": lambda s: bn.Uniform(np.minimum(s, 0), np.maximum(s, 0)),
    "point": bn.Point,
    "student": lambda s: bn.StudentT(s, abs(s) / 3, 4),
    "cauchy": lambda s: bn.Cauchy(s / 2, abs(s)),
    "half-cauchy": bn.HalfCauchy,
    "cut normal": lambda s: bn.Normal(s, abs(s)).truncate(-abs(s) / 2, abs(s) / 2),
}
every_family = pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
every_likelihood = pytest.mark.parametrize("likelihood", ["corrected", "t", "noncentral"])


@pytest.fixture
def rows():
    random = np.random.default_rng(11)
    t = random.normal(0, 1, ROWS) * random.choice([1, 3, 20], ROWS)
    df = np.round(10 ** random.uniform(0, 5, ROWS))
    return t, df, random.choice([-1, 1], ROWS) * 10 ** random.uniform(-2, 3, ROWS)


def log_bf(likelihood, t, df, prior, against=None):
    if likelihood == "noncentral":
        prior, against = bn.Standardized(prior), against and bn.Standardized(against)
        return bn.bayes_factor_t(t, df + 1, prior=prior, against=against).log_bf10
    return bn.bayes_factor(t, 1, df, prior=prior, against=against, likelihood=likelihood).log_bf10


def assert_same(found, expected, tolerance=1e-7):
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance, equal_nan=False)


@every_family
@pytest.mark.parametrize("likelihood", ["corrected", "t"])
@pytest.mark.parametrize("unit", [1e-150, 1e-9, 1e9, 1e150])
def test_units_change_nothing(rows, family, likelihood, unit):
    t, df, size = rows
    plain, scaled = (
        bn.bayes_factor(t * u, u, df, prior=family(size * u), likelihood=likelihood)
        for u in (1, unit)
    )
    assert_same(scaled.log_bf10, plain.log_bf10)
    # Outside these limits, an end is no longer a float in both units.
    found = np.clip(scaled.robustness_region(), 1e-150 * unit, 1e150 * unit) / unit
    expected = np.clip(plain.robustness_region(), 1e-150, 1e150)
    np.testing.assert_allclose(found, expected, rtol=1e-5, equal_nan=False)


@every_family
@every_likelihood
def test_mirroring_changes_nothing(rows, family, likelihood):
    t, df, size = rows
    assert_same(log_bf(likelihood, -t, df, family(-size)), log_bf(likelihood, t, df, family(size)))


@every_likelihood
@pytest.mark.parametrize(
    ("half", "whole"), [(bn.HalfNormal, bn.Normal), (bn.HalfCauchy, bn.Cauchy)]
)
def test_the_two_sides_average_to_the_whole(rows, likelihood, half, whole):
    t, df, size = rows
    sides = np.logaddexp(*(log_bf(likelihood, t, df, half(s)) for s in (size, -size)))
    assert_same(sides - np.log(2), log_bf(likelihood, t, df, whole(0, abs(size))))


@every_family
@every_likelihood
def test_b_tends_to_one_as_h1_shrinks(rows, family, likelihood):
    t, df, size = rows
    # A heavy tail keeps a share of about its size, so the data must not outweigh that.
    assert_same(log_bf(likelihood, np.clip(t, -5, 5), df, family(size * 1e-18)), 0)


@every_family
@every_likelihood
def test_swapping_the_models_inverts_b(rows, family, likelihood):
    t, df, size = rows
    one, other = family(size), bn.Uniform(-0.1, 0.2)
    forward = log_bf(likelihood, t, df, one, other)
    assert_same(forward, -log_bf(likelihood, t, df, other, one), 1e-12)
    assert_same(forward, log_bf(likelihood, t, df, one) - log_bf(likelihood, t, df, other), 1e-12)


@every_family
@every_likelihood
def test_a_row_does_not_depend_on_the_others(rows, family, likelihood):
    t, df, size = (values[:15] for values in rows)
    alone = [log_bf(likelihood, t[at], df[at], family(size[at])) for at in range(15)]
    assert_same(log_bf(likelihood, t, df, family(size)), alone, 1e-12)


@every_family
@every_likelihood
def test_a_missing_value_blanks_only_its_row(rows, family, likelihood):
    whole = log_bf(likelihood, *rows[:2], family(rows[2]))
    t, df, size = (values.copy() for values in rows)
    t[0] = df[1] = size[2] = np.nan
    found = log_bf(likelihood, t, df, family(size))
    assert np.isnan(found[:3]).all()
    assert_same(found[3:], whole[3:], 1e-12)


@every_family
def test_t_with_infinite_df_is_normal(rows, family):
    t, _, size = rows
    assert_same(log_bf("t", t, np.inf, family(size)), log_bf("normal", t, 5, family(size)))


@pytest.mark.parametrize(
    "compute",
    [
        lambda t: bn.bayes_factor(t, 1, 9, prior=bn.HalfCauchy(2), likelihood="t"),
        lambda t: bn.bayes_factor_t(t, 20),
        lambda t: bn.bayes_factor(t, 1, prior=bn.HalfNormal(2)).robustness_region(),
    ],
    ids=["quadrature", "jzs", "regions"],
)
def test_memory_does_not_grow_with_rows_times_nodes(compute, monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 1)

    def peak(count):
        t = np.random.default_rng(0).normal(size=count)
        tracemalloc.start()
        compute(t)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    # Both counts are past those at which blocks still grow with the table.
    floats_a_row = (peak(280_000) - peak(140_000)) / 140_000 / 8
    assert floats_a_row < 12
