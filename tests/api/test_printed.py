"""Numbers as papers print them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn

PRIOR = bn.HalfNormal(np.log(0.7))


def se_of(estimate, **options):
    return bn.bayes_factor(estimate, prior=PRIOR, **options).to_frame(False)["se"].to_numpy()


def test_a_hazard_ratio():
    result = bn.bayes_factor(0.76, ci=(0.56, 1.03), ratio=True, prior=PRIOR)
    assert round(result.to_frame()["se"][0], 6) == 0.155456
    assert result.report(symbol="HR").startswith("HR = 0.76, 95% CI [0.56, 1.03], log HR = -0.27")
    assert "a ratio of 0.70" in result.report()
    assert "ratios of 1.00 to" in bn.bayes_factor(0.9, 0.2, ratio=True, prior=PRIOR).report()
    assert "[0.56, 1.03]" in result.table()
    assert "natural logs" in result.methods()


@pytest.mark.parametrize("df", [4, 30, np.inf])
@pytest.mark.parametrize("ratio", [False, True])
def test_every_form_gives_back_the_se(df, ratio):
    rng = np.random.default_rng(1)
    estimate, se = rng.normal(0.2, 1, 200), rng.uniform(0.2, 2, 200)
    shown = np.exp if ratio else np.asarray
    error = stats.t(df) if df < np.inf else stats.norm()
    options = {"df": df, "ratio": ratio, "null": shown(0.1)}
    for level in (0.9, 0.95):
        ci = [shown(estimate + se * end) for end in error.interval(level)]
        assert_allclose(se_of(shown(estimate), ci=ci, level=level, **options), se)
    p = 2 * error.sf(abs(estimate - 0.1) / se)
    assert_allclose(se_of(shown(estimate), p=p, **options), se)
    assert_allclose(se_of(shown(estimate), t=(estimate - 0.1) / se, **options), se)


def test_rounded_and_lopsided_intervals_pass():
    rng = np.random.default_rng(2)
    estimate, se = rng.uniform(1, 9, 500), rng.uniform(0.1, 1, 500)
    rounded = np.round([estimate, estimate - 1.96 * se, estimate + 1.96 * se], 2)
    assert_allclose(se_of(rounded[0], ci=tuple(rounded[1:])), se, atol=0.004)
    assert_allclose(se_of(0.5, ci=(-0.41, 1.59)), 1 / stats.norm.ppf(0.975))


@pytest.mark.parametrize(
    ("estimate", "options", "message"),
    [
        (0.76, {"ci": (0.56, 1.03)}, "ratio=True"),
        (3.0, {"ci": (1.1, 9.9)}, "ratio=True"),
        (5.0, {"ci": (0.1, 9.9), "ratio": True}, "leave ratio= out"),
        (-1, {"se": 1, "ratio": True}, "must be positive"),
        (1, {"ci": (2, 0)}, "above the lower"),
        (1, {"ci": (0, np.inf)}, "two-sided"),
        (1, {"ci": 2}, "pair"),
        (1, {"ci": (0, 2), "level": 95}, "0.5"),
        (1, {"se": 1, "level": 0.9}, "ci="),
        (1, {"se": 1, "p": 0.3}, "not both"),
        (1, {"p": "< .05"}, "must be exact"),
        (1, {"p": pd.Series([".2", "n.s."])}, "must be exact"),
        (1, {"p": 0}, "between 0 and 1"),
        (0, {"p": 0.5}, "must not be 0"),
    ],
)
def test_refusals(estimate, options, message):
    with pytest.raises(bn.BayesNullError, match=message):
        se_of(estimate, **options)
