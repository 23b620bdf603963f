"""Contrasts on unbalanced simulated data against R's emmeans (see reference/emmeans.R)."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import bayesnull as bn

REFERENCE = Path(__file__).parent / "reference"
EMMEANS = pd.read_csv(REFERENCE / "emmeans.csv")
BETWEEN = pd.read_csv(REFERENCE / "between.csv")
MIXED = pd.read_csv(REFERENCE / "mixed.csv")
DOSES = ["low", "mid", "high"]
DOSE_PAIRS = {"dose": bn.Pairwise(DOSES)}
TIME_PAIRS = {"time": bn.Pairwise(["pre", "post", "late"])}
ANCOVA = "y ~ dose * sex + C(site) + age"
CURVED = "y ~ dose * np.log(age) + sex * I(age**2)"


def check(table, case, rtol=1e-9):
    expected = EMMEANS[EMMEANS["case"] == case]
    assert len(table) == len(expected) > 0
    assert_allclose(table[["estimate", "se"]], expected[["estimate", "se"]], rtol=rtol)
    assert_allclose(table["df"].where(table["se"].notna()), expected["df"])


@pytest.mark.parametrize(
    ("case", "formula", "weights", "by"),
    [
        ("main", ANCOVA, {"dose": {"high": 1, "low": -1}}, None),
        ("mean", ANCOVA, {"dose": {dose: {dose: 1} for dose in DOSES}}, None),
        ("pairs", ANCOVA, DOSE_PAIRS, None),
        ("pairs", "y ~ C(dose, Sum) * C(sex, Helmert) + C(site) + center(age)", DOSE_PAIRS, None),
        ("pairs", "y ~ 0 + dose:sex + C(site) + standardize(age)", DOSE_PAIRS, None),
        ("simple", ANCOVA, DOSE_PAIRS, "sex"),
        ("interaction", ANCOVA, DOSE_PAIRS | {"sex": "pairwise"}, None),
        ("site", ANCOVA, {"site": "pairwise"}, None),
        ("curved", CURVED, DOSE_PAIRS, None),
        ("ages", CURVED, {"age": {60: 1, 30: -1}}, None),
        ("factorial", "y ~ dose * sex", DOSE_PAIRS, None),
    ],
)
def test_linear_models(engine, case, formula, weights, by):
    # patsy cannot centre a column that has gaps.
    data = BETWEEN.dropna() if "center" in formula or "standardize" in formula else BETWEEN
    check(bn.contrast(smf.ols(formula, data).fit(), weights, by=by), case)


def test_each_level_against_a_control(engine):
    table = bn.contrast(smf.ols(ANCOVA, BETWEEN).fit(), {"dose": bn.Versus("low")})
    check(table.set_index("term").loc[["mid - low", "high - low"]], "control")


def test_trends_are_emmeans_integer_weights_rescaled_to_coefficients(engine):
    table = bn.contrast(smf.ols(ANCOVA, BETWEEN).fit(), {"dose": bn.Trend([1, 2], DOSES)})
    check(table[["estimate", "se"]].mul(2).assign(df=table["df"]), "poly")


def test_weighted_and_generalized_models(engine):
    check(
        bn.contrast(smf.wls("y ~ dose * sex", BETWEEN, weights=BETWEEN["w"]).fit(), DOSE_PAIRS),
        "weighted",
    )
    logit = bn.contrast(smf.logit("hit ~ dose * age + sex", BETWEEN).fit(disp=0), DOSE_PAIRS)
    check(logit, "logit", rtol=1e-6)
    assert logit["note"][0].startswith("log odds scale")
    poisson = smf.glm("count ~ dose * sex", BETWEEN, family=sm.families.Poisson()).fit(tol=1e-13)
    check(bn.contrast(poisson, DOSE_PAIRS), "poisson", rtol=1e-6)


def test_mixed_model(engine):
    data = MIXED.drop([2, 19, 20, 76])
    fit = smf.mixedlm("y ~ time * group + hand", data, groups="id").fit()
    # statsmodels inverts the Hessian of all parameters, and lme4 that of the fixed effects.
    table, expected = bn.contrast(fit, TIME_PAIRS), EMMEANS[EMMEANS["case"] == "lmer"]
    assert_allclose(table[["estimate", "se"]], expected[["estimate", "se"]], rtol=1e-3)
    # The reference has z tests. Nearly balanced data have nearly the within-subject df of an ANOVA.
    within = len(data) - data["id"].nunique() - 2 * data["group"].nunique()
    assert_allclose(table["df"], within, rtol=0.02)


@pytest.mark.filterwarnings("ignore:.*rank.deficient")
def test_an_empty_cell_spoils_only_the_contrasts_that_need_it(engine):
    data = BETWEEN.query("not (dose == 'high' and sex == 'm')")
    fit = smf.ols("y ~ dose * sex", data).fit()
    for source, design in [
        (fit, {}),
        (data, {"dv": "y", "between": ["dose", "sex"], "equal_var": True}),
    ]:
        check(bn.contrast(source, DOSE_PAIRS, by="sex", **design), "gap")
        with pytest.raises(bn.BayesNullError, match="'low - high' cannot be estimated"):
            bn.contrast(source, DOSE_PAIRS, **design)


@pytest.mark.parametrize(
    ("case", "weights", "by"),
    [
        ("factorial", DOSE_PAIRS, None),
        ("factorial_simple", DOSE_PAIRS, "sex"),
        ("factorial_interaction", DOSE_PAIRS | {"sex": "pairwise"}, None),
    ],
)
def test_between_subject_data(case, weights, by):
    table = bn.contrast(BETWEEN, weights, dv="y", between=["dose", "sex"], by=by, equal_var=True)
    check(table, case)
    through_fit = bn.contrast(smf.ols("y ~ dose * sex", BETWEEN).fit(), weights, by=by)
    assert_allclose(table["n_eff"], through_fit["n_eff"])
    for result in (table, through_fit):
        assert np.all(result[["n", "n_dropped"]] == [88, 2])


@pytest.mark.parametrize(
    ("case", "weights", "by"),
    [
        ("mixed_within", TIME_PAIRS, None),
        ("mixed_between", {"group": "pairwise"}, None),
        ("mixed_simple", TIME_PAIRS, "group"),
        ("mixed_groups_by_time", {"group": "pairwise"}, "time"),
        ("mixed_three_way", TIME_PAIRS | {"hand": "pairwise", "group": "pairwise"}, None),
    ],
)
def test_mixed_design_data(case, weights, by):
    data = MIXED.astype({"time": pd.CategoricalDtype(["pre", "post", "late"])})
    design = {"dv": "y", "within": ["time", "hand"], "between": "group", "subject": "id"}
    shuffled = data.sample(frac=1, random_state=0)
    check(bn.contrast(shuffled, weights, by=by, equal_var=True, **design), case)
