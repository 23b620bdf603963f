import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.miscmodels.ordinal_model import OrderedModel

import bayesnull as bn

NUMBERS = ["estimate", "se", "df"]
B_A = {"arm": {"b": 1, "a": -1}}


@pytest.mark.parametrize(
    "fit",
    [
        lambda d: smf.ols("y ~ arm + age", d).fit(cov_type="HC3"),
        lambda d: smf.ols("y ~ arm + age", d).fit(
            cov_type="cluster", cov_kwds={"groups": d.index % 8}, use_t=True
        ),
        lambda d: smf.ols("y ~ arm + bs(age, df=4)", d).fit(),
        lambda d: smf.ols("y ~ arm + Q('my age')", d.assign(**{"my age": d["age"]})).fit(),
        lambda d: smf.rlm("y ~ arm + age", d).fit(),
        lambda d: smf.gee("y ~ arm + age", d.index % 20, d).fit(),
        lambda d: smf.phreg("np.exp(y) ~ arm + age", d).fit(),
        lambda d: OrderedModel.from_formula("dose ~ arm + y", d).fit(method="bfgs", disp=0),
    ],
)
def test_an_additive_contrast_is_the_models_own_coefficient(trial, engine, fit):
    result = fit(trial)
    expected = bn.tidy(result).set_index("term").loc[["arm[T.b]"], NUMBERS]
    assert_allclose(bn.contrast(result, B_A)[NUMBERS], expected)


def test_covariates_are_held_at_the_mean_of_the_rows_used(trial, engine):
    gappy = trial.assign(y=trial["y"].mask(trial["age"] > 50))
    used = gappy.dropna()
    expected = smf.ols("y ~ arm * center(age)", used).fit().params["arm[T.b]"]
    # formulaic cannot drop rows from a frame with duplicate labels.
    for index in [gappy.index[::-1], gappy.index // (2 if engine == "patsy" else 1)]:
        table = bn.contrast(smf.ols("y ~ arm * age", gappy.set_axis(index)).fit(), B_A)
        assert table["estimate"][0] == pytest.approx(expected)
        assert table["note"][0] == f"at mean age = {used['age'].mean():.4g}"


def test_a_covariate_can_be_weighted_or_held_at_chosen_values(trial, engine):
    fit = smf.ols("y ~ arm * age + dose", trial).fit()
    weights = {"young": B_A | {"age": {0: 1}}, "dose": {"dose": "linear"}}
    assert_allclose(bn.contrast(fit, weights)["estimate"], fit.params[["arm[T.b]", "dose"]])


def test_bool_factors_are_averaged_equally(trial, engine):
    data = trial.assign(old=trial["age"] > 50)
    table = bn.contrast(smf.ols("y ~ arm * old", data).fit(), B_A)
    expected = bn.contrast(data, B_A, dv="y", between=["arm", "old"], equal_var=True)
    assert_allclose(table[NUMBERS], expected[NUMBERS])


@pytest.mark.filterwarnings("ignore:.*rank.deficient")
def test_unused_categories_are_not_levels(trial, engine):
    data = trial.astype({"arm": pd.CategoricalDtype(list("zabc"))})
    tables = [
        bn.contrast(smf.ols("y ~ arm * C(dose)", frame).fit(), {"dose": "pairwise"})[NUMBERS]
        for frame in (data, trial)
    ]
    assert_allclose(*tables)


@pytest.mark.parametrize(
    ("formula", "weights", "message"),
    [
        ("y ~ arm", {"arm": {"d": 1, "a": -1}}, "'d' is not a level"),
        ("y ~ arm", {"dose": "linear"}, "not a factor"),
        ("y ~ arm + C(age > 40)", B_A, "not a column"),
        ("y ~ arm * I(age / age.std())", B_A, "depends on other rows"),
        ("y ~ arm + np.log(age)", {"age": {-1: 1, 30: -1}}, "cannot be applied"),
        ("y ~ arm + age", B_A | {"age": {40: 1, 30: -1}}, "model holds the effect"),
    ],
)
def test_bad_requests(trial, engine, formula, weights, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.contrast(smf.ols(formula, trial).fit(), weights)


def test_data_changed_after_the_fit(trial, engine):
    fit = smf.ols("y ~ arm * age", trial).fit()
    trial["age"] -= 40
    with pytest.raises(bn.BayesNullError, match="data changed"):
        bn.contrast(fit, B_A)


def test_a_large_fit_is_still_checked_against_its_data(trial, engine):
    large = pd.concat([trial] * 100, ignore_index=True)
    fit = smf.ols("y ~ arm * age", large).fit()
    small = bn.contrast(smf.ols("y ~ arm * age", trial).fit(), B_A)
    assert_allclose(bn.contrast(fit, B_A)["estimate"], small["estimate"])
    large.loc[1, "age"] = 999
    with pytest.raises(bn.BayesNullError, match="data changed"):
        bn.contrast(fit, B_A)


def test_fits_that_cannot_give_a_contrast(trial):
    spaced = trial.assign(arm=trial["arm"].mask(trial.index < 9, trial["arm"] + " "))
    binomial = smf.glm("hit ~ arm", trial.assign(hit=trial["y"] > 1), family=sm.families.Binomial())
    for source, message in [
        (sm.OLS(trial["y"], trial["age"]).fit(), "no formula"),
        (smf.ols("y ~ arm", trial), r"\.fit\(\)"),
        (smf.ols("y ~ arm", spaced).fit(), "separate levels"),
        (smf.mnlogit("dose ~ arm", trial).fit(disp=0), "more than one linear predictor"),
        (binomial.fit(), "sign"),
    ]:
        with pytest.raises(bn.BayesNullError, match=message):
            bn.contrast(source, B_A)
    with pytest.raises(bn.BayesNullError, match="Leave out subject="):
        bn.contrast(smf.ols("y ~ arm", trial).fit(), B_A, subject="age")


def test_a_large_grid_is_refused_before_it_is_built():
    data = pd.DataFrame({name: np.arange(2000) for name in "abcdefgy"})
    fit = smf.ols("y ~ C(a) + C(b) + C(c)", data % [23, 29, 31, 2, 2, 2, 2, 7]).fit()
    with pytest.raises(bn.BayesNullError, match="20,677 cells"):
        bn.contrast(fit, {"a": {0: 1, 1: -1}})
