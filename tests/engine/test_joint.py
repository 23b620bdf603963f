"""Bayes factors for an F."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

import bayesnull as bn

CASES = pd.read_csv(Path(__file__).parent / "cases" / "joint.csv")


@pytest.mark.parametrize("row", list(CASES.itertuples()), ids=lambda row: f"{row.f}-{row.prior}")
def test_reference_values(row):
    prior = eval(row.prior, {name: getattr(bn, name) for name in bn.__all__})
    size = {"n_eff": row.n_eff} if prior.standardized else {"se": row.se}
    result = bn.bayes_factor_f(row.f, row.df1, row.df2, prior, **size)
    assert result.log_bf10 == pytest.approx(row.log_bf10, rel=1e-7, abs=1e-7)


def test_values_of_r_bayesfactor():
    assert round(bn.bayes_factor_f(0.24, 2, 57, design="between").bf10, 6) == 0.160725
    assert (
        round(bn.bayes_factor_f(0.04 / 0.96 * 76 / 3, 3, 76, design="regression").bf10, 6)
        == 0.114187
    )


@pytest.mark.parametrize("prior", [bn.Normal(0, 3), bn.Cauchy(0, 0.2), bn.StudentT(0, 40, 3)])
def test_one_df_is_the_two_sided_test_and_the_limit_of_more(prior):
    t, df = np.array([0, 0.5, -2, 9, 40]), np.array([3, 1, 50, 12, np.inf])
    signed = bn.bayes_factor(2 * t, 2, df, prior)
    assert_allclose(bn.bayes_factor_f(t**2, 1, df, prior, se=2).log_bf10, signed.log_bf10)
    near = bn.bayes_factor_f(t**2, 1 + 1e-10, df, prior, se=2)
    assert_allclose(
        near.log_bf10, bn.bayes_factor(2 * t, 2, df, prior, likelihood="t").log_bf10, 1e-7
    )
    on_d = bn.Standardized(prior)
    near = bn.bayes_factor_f(t**2, 1 + 1e-10, 19, on_d, design="within")
    assert_allclose(near.log_bf10, bn.bayes_factor_t(t, 20, on_d).log_bf10, 1e-7)


def test_the_rule_for_jzs_equals_the_adaptive_one():
    rng = np.random.default_rng(2)
    f, k, df, s = np.exp(rng.uniform([-5, 0.01, 0, -6], [6, 4.3, 12, 7], (3000, 4)).T)
    quick, general = (
        bn.bayes_factor_f(f, k, df, prior, n_eff=1).log_bf10
        for prior in (bn.JZS(s), bn.Standardized(bn.StudentT(0, s, 1)))
    )
    assert_allclose(quick, general, rtol=1e-8, atol=1e-8)


def test_extreme_rows_against_a_dense_sum():
    rng = np.random.default_rng(1)
    f, k, df, s = np.exp(rng.uniform([-5, 0.1, 0, -6], [8, 6, 12, 9], (60, 4)).T)
    log_g = np.arange(-30, 60, 0.002)[:, None]
    g = np.exp(log_g)
    given = stats.f.logpdf(f / (1 + g), k, df) - np.log1p(g) - stats.f.logpdf(f, k, df)
    terms = given + stats.invgamma.logpdf(g, 0.5, scale=s**2 / 2) + log_g + np.log(0.002)
    found = bn.bayes_factor_f(f, k, df, bn.JZS(s), n_eff=1).log_bf10
    assert_allclose(found, np.logaddexp.reduce(terms), rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize("f", [0.3, 2.5, 6])
@pytest.mark.parametrize("family", [bn.JZS, lambda size: bn.Normal(0, size)])
def test_regions_against_priors_built_afresh(f, family):
    sizes = np.exp(np.linspace(-6, 8, 701))
    afresh = bn.bayes_factor_f(f, 3, 40, family(sizes), n_eff=10, se=0.4)
    result = bn.bayes_factor_f(f, 3, 40, family(sizes[300]), n_eff=10, se=0.4)
    lower, upper = result.robustness_region()
    run = np.cumsum(np.append(False, afresh.evidence[1:] != afresh.evidence[:-1]))
    assert ((sizes >= lower) & (sizes <= upper)).tolist() == (run == run[300]).tolist()
    assert result.largest_bf().log_bf10 == pytest.approx(max(afresh.log_bf10.max(), 0), abs=1e-3)


@pytest.mark.parametrize("prior", [bn.Normal(0, 0.9), bn.Standardized(bn.Normal(0, 0.5))])
def test_the_plot_shows_the_two_curves_whose_product_gives_b(prior):
    result = bn.bayes_factor_f(2.7, 3, 30, prior, n_eff=15, se=0.35)
    ax = result.plot()
    x, h1 = next(line for line in ax.lines if line.get_gid() == "H1").get_data()
    outline = next(each for each in ax.collections if each.get_gid() == "likelihood")
    points = pd.DataFrame(outline.get_paths()[0].vertices).groupby(0)[1].max()
    ratio = np.interp(x, points.index, points / points.iloc[0])
    b = integrate.trapezoid(ratio * h1, x) / integrate.trapezoid(h1, x)
    assert b == pytest.approx(result.bf10, rel=0.01)


def test_rows_of_both_kinds_survive_a_file():
    result = bn.bayes_factor_f(
        [4.1, 0.24, np.nan, 3], [1, 2, 2, 3], [57, 57, 57, np.inf], bn.Normal(0, 1), se=0.3
    )
    assert "typical difference = 0.15, SE = 0.30, F(2, 57) = 0.24, p = .787" in result.report()
    assert "χ²(3) = 9.00, p = .029" in result.report()
    assert "multivariate t" in result.methods()
    for table in (result, bn.bayes_factor_f([4.1, 0.24], [1, 2], 57, n_eff=10)):
        back = pd.read_csv(io.StringIO(table.to_frame().to_csv(index=False))).bayesnull
        assert (back.report(), back.table()) == (table.report(), table.table())


def test_a_product_has_a_mean_of_one_under_h0():
    def b(f, scale):
        rows = bn.bayes_factor_f([f], 3, 6, bn.Normal(0, 0.5), se=scale)
        return rows.combine("independent").bf10

    # Under H0, F is independent of the total sum of squares, which is held at 9.
    shares = (np.arange(400) + 0.5) / 400
    f = stats.f.ppf(shares, 3, 6)
    assert np.mean([b(each, np.sqrt(9 / (6 + 3 * each))) for each in f]) == pytest.approx(
        1, abs=0.005
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "design='between'"),
        ({"prior": bn.Normal(0, 1)}, "pass se="),
        ({"prior": bn.HalfNormal(1), "se": 1}, "bn.contrast"),
        ({"prior": bn.Normal(1), "se": 1, "df1": 1}, "bn.contrast"),
        ({"prior": bn.Point(1), "se": 1, "df1": 1}, "bn.contrast"),
        ({"prior": bn.JZS(alternative="less"), "n_eff": 9}, "bn.contrast"),
        ({"prior": bn.Uniform(-1, 1), "se": 1}, "whole Normal"),
        ({"prior": bn.Normal(0, 1), "se": 1, "likelihood": "corrected"}, "not defined"),
        ({"f": -1, "n_eff": 9}, "f must be 0 or more"),
        ({"df1": 0.5, "n_eff": 9}, "df1 must be 1 or more"),
        ({"df2": 0, "n_eff": 9}, "df2 must be positive"),
        ({"design": "mixed"}, "design must be one of"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.bayes_factor_f(**{"f": 2, "df1": 2, "df2": 30} | options)


def test_studies_cannot_share_an_unsigned_effect():
    for df1 in (1, 2):
        with pytest.raises(bn.BayesNullError, match="which way"):
            bn.bayes_factor_f([2, 3], df1, 30, n_eff=10).combine("common")
