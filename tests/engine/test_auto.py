"""The default likelihood, in each of its meanings."""

from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn

CASES = pd.read_csv(Path(__file__).parent / "cases" / "auto.csv")
RNG = np.random.default_rng(5)


@pytest.mark.parametrize(
    "row", list(CASES.itertuples()), ids=lambda row: f"{row.estimate}-{row.prior}"
)
def test_reference_values(row):
    prior = eval(row.prior, {name: getattr(bn, name) for name in bn.__all__})
    result = bn.bayes_factor(row.estimate, row.se, row.df, prior)
    assert result.log_bf10 == pytest.approx(row.log_bf10, rel=1e-7, abs=1e-7)
    assert result.to_frame(False)["se_corrected"][0] == pytest.approx(row.se_corrected, rel=1e-9)


def test_a_large_t_is_not_overrated():
    assert round(bn.bayes_factor(8, 1, 11, bn.HalfNormal(8)).bf10) == 13_119
    assert round(bn.bayes_factor(5, 1, 30, bn.HalfNormal(5)).bf10, 1) == 4123.9
    assert bn.bayes_factor(8, 1, 11, bn.HalfNormal(8), likelihood="corrected").bf10 > 2.9e9


def test_no_row_that_needs_the_larger_se_is_passed_over():
    t, df = np.exp(RNG.uniform(0, 3.4, 20_000)), np.exp(RNG.uniform(-1, 14, 20_000))
    factor = np.maximum(1 + 20 / df**2 * (df < 30), t / stats.norm.isf(stats.t.sf(t, df) / 2))
    table = bn.bayes_factor(-t, 1, df, bn.HalfNormal(1)).to_frame(False)
    assert_allclose(table["se_corrected"], factor, rtol=1e-10)


@pytest.mark.parametrize(("t", "df"), [(60, 1e4), (39, 3e5), (1e40, 12), (1e4, 200)])
def test_a_p_too_small_for_a_float(t, df):
    z = t / bn.bayes_factor(t, 1, df, bn.HalfNormal(1)).to_frame(False)["se_corrected"][0]
    with mpmath.workdps(40):
        t, df = mpmath.mpf(t), mpmath.mpf(df)
        p = mpmath.betainc(df / 2, 0.5, 0, df / (df + t * t), regularized=True)
        assert float(mpmath.erfc(z / mpmath.sqrt(2)) / p) == pytest.approx(0.5, rel=1e-8)


def test_away_from_a_point_null_it_is_the_t_likelihood():
    def results(**options):
        data, prior = ([8, 5, 0.3], [1, 2, 1], [11, 6, 40]), bn.HalfNormal(8)
        rival = bn.bayes_factor(*data, prior, against=bn.Uniform(-1, 1), **options)
        common = bn.bayes_factor(*data, prior, **options).combine("common")
        groups = pd.DataFrame(dict(zip(["estimate", "se", "df"], data, strict=True)))
        theories = {"same": {1: bn.Factor(1), 2: bn.Point(0)}}
        theories["less"] = {1: bn.Factor(0.1, 1), 2: bn.HalfNormal(-8)}
        compared = bn.compare_theories(groups, theories, control=0, **options)
        return [*rival.bf10, common.bf10, compared["bf10"].iloc[1]]

    assert results() == results(likelihood="t")


def test_a_product_matches_each_p():
    t, se, df = np.array([8, -1.5, 0]), np.array([1, 2, 0.5]), np.array([11, 4, 30])
    z = np.sign(t) * stats.norm.isf(stats.t.sf(abs(t), df))
    about_null = se * np.sqrt((df + t**2) / (df + 1))
    prior = bn.HalfNormal(3)
    expected = bn.bayes_factor(z * about_null, about_null, prior=prior, likelihood="normal")
    result = bn.bayes_factor(t * se, se, df, prior)
    assert result.combine("independent").log_bf10 == pytest.approx(expected.log_bf10.sum())
    assert result.prevalence().mean == pytest.approx(expected.prevalence().mean)
    assert "same p" in result.combine("independent").methods()


def test_methods_name_the_enlargement_only_where_it_applied():
    assert "enlarged" in bn.bayes_factor(8, 1, 11, bn.HalfNormal(8)).methods()
    assert "enlarged" not in bn.bayes_factor(2, 1, 11, bn.HalfNormal(8)).methods()
