"""Correlations as users meet them: in tables, sentences, records and errors."""

import io

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
from scipy import stats

import bayesnull as bn

DATA = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 4)), columns=list("abcd"))
PLAIN = pd.DataFrame({"r": [0.5, np.nan, -0.2], "n": [30, 12, 1_000_000]})
FLAT = bn.StretchedBeta()


def through_csv(table):
    return pd.read_csv(io.StringIO(table.to_csv(index=False)))


@pytest.mark.parametrize("side", ["two-sided", "greater", "less"])
def test_tables_agree_with_pingouin(side):
    table = pg.pairwise_corr(DATA)
    found = bn.attach(table, bn.StretchedBeta(0.5, side))["bf10"]
    theirs = [pg.bayesfactor_pearson(r, 30, side, kappa=0.5) for r in table["r"]]
    assert found.tolist() == pytest.approx(theirs)


def test_covariates_come_off_n():
    table = pg.partial_corr(DATA, "a", "b", ["c", "d"])
    result = bn.bayes_factor(table, FLAT)
    assert result.bf10.item() == pytest.approx(bn.bayes_factor_r(table["r"].item(), 28).bf10)
    assert f"p = {table['p_val'].item():.3f}".replace("0.", ".") in result.report()


def test_scipy_result():
    test = stats.pearsonr(DATA["a"], DATA["b"])
    expected = bn.bayes_factor_r(test.statistic, 30).bf10
    assert bn.bayes_factor(test, FLAT).bf10.item() == pytest.approx(expected)


@pytest.mark.parametrize("route", [lambda table: table, lambda table: through_csv(bn.tidy(table))])
def test_only_pearson_rows_take_the_exact_likelihood(route):
    table = pd.concat([pg.corr(DATA["a"], DATA["b"], method=m) for m in ("pearson", "spearman")])
    with pytest.raises(bn.BayesNullError, match="must be Pearson's"):
        bn.attach(route(table), FLAT)
    attached = bn.attach(route(table), bn.Normal(0, 0.3))
    assert attached["scale"].tolist() == ["Fisher z", "Fisher z (not Pearson)"]
    result = bn.bayes_factor(route(table), {"pearson": FLAT, "spearman": bn.Normal(0, 0.3)})
    assert "pearson: r(28) = -.10, p = .599, B_SB(1) = 0.26" in result.report()
    assert "spearman: r = -.15, Fisher's z" in result.report()


@pytest.mark.parametrize(
    "result",
    [
        lambda: bn.bayes_factor_r(PLAIN["r"], PLAIN["n"], bn.StretchedBeta([1, 2, 3], "less")),
        lambda: bn.bayes_factor_r([0.2, 0.9], 3, bn.HalfNormal(0.3), against=bn.Point(0.1)),
        lambda: bn.bayes_factor(PLAIN, FLAT.outside(-0.1, 0.1), against=FLAT.truncate(-0.1, 0.1)),
    ],
)
def test_record_survives_csv(result):
    saved = through_csv(result().to_frame())
    assert saved.bayesnull.report() == result().report()
    assert saved.bayesnull.methods() == result().methods()


def test_words_and_plot():
    result = bn.bayes_factor_r(0.2, 50)
    assert result.report().startswith("r(48) = .20, p = .164, B_SB(1) = 0.45, RR [0, 1.67]")
    assert "Ly, Verhagen & Wagenmakers" in result.methods()
    assert "Fisher" not in bn.bayes_factor(PLAIN, FLAT).methods()
    assert "opposite" in bn.bayes_factor_r(0.5, 50, bn.StretchedBeta(1, "less")).report()
    assert "= .999999," in bn.bayes_factor_r(0.999999, 50).report()
    assert result.plot().get_xlabel() == "Correlation"


def saved():
    return bn.bayes_factor_r(0.2, 50).to_frame()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bn.bayes_factor_r([0.2, 1.2], 50), "between −1 and 1, but is 1.2 in row 1"),
        (lambda: bn.bayes_factor_r(-1, 50), "between −1 and 1"),
        (lambda: bn.bayes_factor_r(0.2, 2), "whole number from 3"),
        (lambda: bn.bayes_factor_r(0.2, 10.5), "whole number from 3"),
        (lambda: bn.bayes_factor_r(0.2, 50, bn.JZS()), "needs StretchedBeta"),
        (lambda: bn.bayes_factor_r(0.2, 50, bn.Beta(1, 1)), "needs StretchedBeta"),
        (lambda: bn.bayes_factor_r(0.2, 50, bn.Uniform(1, 5)), "weakest correlation"),
        (lambda: bn.StretchedBeta(0), "kappa must be positive"),
        (lambda: bn.Standardized(FLAT), "not on d"),
        (lambda: bn.bayes_factor(1, 2, prior=FLAT), "prior on a correlation"),
        (lambda: bn.ttest(DATA, "a", prior=FLAT), "prior on a correlation"),
        (lambda: bn.attach(PLAIN, FLAT, null=0.1), "null must be 0"),
        (lambda: bn.attach(PLAIN, FLAT, se=0.3), "whole n"),
        (lambda: bn.attach(PLAIN, FLAT, against=bn.Point(0.1)), "both StretchedBeta"),
        (lambda: bn.bayes_factor(saved(), FLAT, null=0.1), "null must be 0"),
        (lambda: bn.bayes_factor(saved(), FLAT, likelihood="t"), "leave likelihood= out"),
        (lambda: bn.bayes_factor(saved(), bn.JZS()), "needs StretchedBeta"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(bn.BayesNullError, match=message):
        call()
