"""Comparisons of nested fits."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import bayesnull as bn


def test_r_squared_gives_the_b_of_bayesfactor():
    columns = np.linalg.qr(sm.add_constant(np.random.default_rng(0).normal(size=(80, 4)))).Q
    y = 0.04**0.5 * columns[:, 1] + 0.96**0.5 * columns[:, 4]
    reduced, full = (sm.OLS(y, columns[:, :count]).fit() for count in (1, 4))
    table = bn.compare_models(reduced, full, bn.JZS())
    assert_allclose(table["bf10"], 0.114187, rtol=1e-5)
    assert "F(3, 76) = 1.06" in str(table.bayesnull.report())


@pytest.mark.parametrize(
    ("reduced", "full", "term"),
    [
        ("1", "arm + age", "arm + age"),
        ("C(arm, Sum) + I(age / 12)", "arm * age", "arm x age"),
        ("dose", "C(dose)", "C(dose)[T.5] + C(dose)[T.20]"),
        ("I(age + dose)", "age + dose", "age + dose"),
        ("0 + arm", "arm + I(age + 1e5)", "I(age + 1e5)"),
    ],
)
def test_nesting_is_judged_by_what_the_models_span(trial, reduced, full, term):
    small, large = (smf.ols(f"y ~ {terms}", trial).fit() for terms in (reduced, full))
    row = bn.compare_models(small, large).iloc[0]
    assert_allclose(row[["f", "df1"]].tolist(), large.compare_f_test(small)[::2], rtol=1e-6)
    assert (row["term"], row["n_eff"]) == (term, 30)


def test_one_coefficient_gives_its_two_sided_b(trial):
    design, prior = sm.add_constant(trial[["dose", "age"]]), bn.Normal(0, 0.1)
    reduced, full = (sm.OLS(trial["y"], design.iloc[:, :k]).fit(cov_type="HC3") for k in (2, 3))
    columns = ["se", "df", "bf10"]
    expected = bn.attach(full, prior)[columns][-1:]
    assert_allclose(bn.compare_models(reduced, full, prior)[columns], expected)


def test_one_factor_keeps_its_units(trial):
    trial["event"] = 1 * (trial["y"] > 1)
    reduced, full = (smf.logit(f"event ~ {f}", trial).fit(disp=0) for f in ("age", "age + arm"))
    found = bn.compare_models(reduced, full, bn.Normal(0, 1))
    assert_allclose(found["bf10"], bn.anova(full, prior=bn.Normal(0, 1))["bf10"][0])
    assert_allclose(2 * found["f"], full.wald_test_terms(scalar=True).table.statistic["arm"])


@pytest.mark.parametrize(
    ("reduced", "message"),
    [
        (lambda d: smf.ols("y ~ dose", d), "not nested"),
        (lambda d: smf.ols("y ~ arm * age", d), "the larger one"),
        (lambda d: smf.ols("y ~ age + C(arm, Sum)", d), "same predictions"),
        (lambda d: smf.ols("y ~ 1", d[1:]), "different rows"),
        (lambda d: smf.ols("y ~ 1", d[::-1]), "outcome or rows"),
        (lambda d: smf.ols("dose ~ 1", d), "outcome or rows"),
        (lambda d: smf.glm("y ~ 1", d), "family"),
        (lambda d: smf.ols("y ~ 1", d), "share no unit"),
    ],
)
def test_refusals(trial, reduced, message):
    full = smf.ols("y ~ arm + age", trial).fit()
    with pytest.raises(bn.BayesNullError, match=message):
        bn.compare_models(reduced(trial).fit(), full, bn.Normal(0, 1))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("model", "first", "second", "message"),
    [
        (smf.wls, {"weights": np.arange(1, 121)}, {}, "weights"),
        (smf.glm, {"var_weights": np.arange(1, 121)}, {}, "weights"),
        (smf.glm, {"offset": np.arange(120)}, {}, "offset"),
        (smf.mixedlm, {"groups": "arm"}, {"groups": "dose"}, "random effects"),
        (smf.mixedlm, {"groups": "arm", "re_formula": "0 + dose"}, {"groups": "arm"}, "random"),
    ],
)
def test_only_the_fixed_predictors_may_differ(trial, model, first, second, message):
    full = model("y ~ age", trial, **second).fit()
    assert bn.compare_models(model("y ~ 1", trial, **second).fit(), full)["df1"][0] == 1
    with pytest.raises(bn.BayesNullError, match=message):
        bn.compare_models(model("y ~ 1", trial, **first).fit(), full)
