"""Joint tests on a fit, against statsmodels' sum-coded tests, afex and `contrast`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import bayesnull as bn

NUMBERS = ["estimate", "se", "f", "df1", "df", "n_eff"]


@pytest.fixture(params=["patsy", "formulaic"])
def engine(request, monkeypatch):
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", request.param)


@pytest.fixture
def data(trial):
    rng = np.random.default_rng(5)
    site = np.arange(120) % 20
    y = trial["y"] + rng.normal(size=20)[site]
    return trial.assign(y=y, site=site, sex=rng.choice(["f", "m"], 120), n=rng.poisson(3, 120))


def by_term(fit):
    return bn.anova(fit).set_index("term")


@pytest.mark.parametrize("coding", ["C({})", "C({}, Sum)", "C({}, Helmert)", "C({}, Poly)"])
@pytest.mark.usefixtures("engine")
def test_any_coding_gives_the_type_iii_table(data, coding):
    centred = data.assign(age=data["age"] - data["age"].mean())
    table = sm.stats.anova_lm(smf.ols("y ~ C(arm, Sum) * C(dose, Sum) * age", centred).fit(), typ=3)
    table.index = table.index.str.replace(r"C\(|, Sum\)", "", regex=True).str.replace(":", " x ")
    fit = smf.ols(f"y ~ {coding.format('arm')} * {coding.format('dose')} * age", data).fit()
    found = by_term(fit)
    assert len(found) == 7
    assert_allclose(found[["f", "df1"]], table.loc[found.index, ["F", "df"]], rtol=1e-8)
    assert (found["df"] == fit.df_resid).all()


FITS = {
    "ols": lambda formula, data: smf.ols(formula, data).fit(),
    "hc3": lambda formula, data: smf.ols(formula, data).fit(cov_type="HC3"),
    "poisson": lambda formula, data: smf.poisson("n" + formula[1:], data).fit(disp=0),
    "gee": lambda formula, data: smf.gee(formula, "site", data).fit(),
    "mixed": lambda formula, data: smf.mixedlm(formula, data, groups="site").fit(),
}


@pytest.mark.parametrize("kind", FITS)
def test_rows_agree_with_contrasts_and_ignore_the_coding(data, kind):
    fit, prior = FITS[kind]("y ~ arm * sex + sex * age", data), bn.Normal(0, 1)
    found = bn.anova(fit, prior=prior).set_index("term")
    sex = {"sex": {"m": 1, "f": -1}}
    for term, weights in ("sex", sex), ("sex x age", sex | {"age": {1: 1, 0: -1}}):
        signed = bn.contrast(fit, weights, prior).iloc[0]
        assert_allclose(found.loc[term, "estimate"], abs(signed["estimate"]))
        assert_allclose(*(row[["se", "df", "bf10"]].tolist() for row in (found.loc[term], signed)))
    for term, other in ("arm", {}), ("arm x sex", sex):
        pairs = bn.contrast(fit, {"arm": "pairwise"} | other)
        assert_allclose(found.loc[term, "se"] ** 2, np.mean(pairs["se"] ** 2))
    recoded = by_term(FITS[kind]("y ~ C(arm, Sum) * C(sex, Sum) + C(sex, Sum) * age", data))
    assert_allclose(recoded[NUMBERS], found[NUMBERS], rtol=1e-4)


@pytest.mark.parametrize("formula", ["y ~ arm * sex", "y ~ arm + sex"])
def test_two_levels_give_the_standardized_b_of_the_contrast(data, formula):
    fit = smf.ols(formula, data).fit()
    signed = bn.contrast(fit, {"sex": {"m": 1, "f": -1}}, bn.JZS())
    assert_allclose(bn.anova(fit, prior=bn.JZS())["bf10"][1], signed["bf10"])


def test_a_fit_agrees_with_long_data_and_covariates_leave_n_eff(data):
    found = by_term(smf.ols("y ~ arm * sex", data).fit())
    long = bn.anova(data, "y", between=["arm", "sex"], equal_var=True)
    assert_allclose(found[NUMBERS], long[NUMBERS])
    adjusted = by_term(smf.ols("y ~ arm * sex + age", data).fit())["n_eff"]
    assert_allclose(adjusted[[*found.index, "age"]], [*found["n_eff"], 120 / 4])


@pytest.mark.parametrize(
    ("formula", "without"),
    [
        ("y ~ arm + bs(age, df=4)", "y ~ arm"),
        ("y ~ arm * bs(age, df=3)", "y ~ arm + bs(age, df=3)"),
        ("y ~ arm + arm:sex", "y ~ arm"),
        ("y ~ arm + arm:age", "y ~ arm"),
    ],
)
@pytest.mark.usefixtures("engine")
def test_a_block_has_the_f_of_dropping_it_and_no_unit(data, formula, without):
    fit = smf.ols(formula, data).fit()
    row = bn.anova(fit, prior=bn.JZS()).iloc[-1]
    f, _, df1 = fit.compare_f_test(smf.ols(without, data).fit())
    assert_allclose(row[["f", "df1", "n_eff", "se"]].tolist(), [f, df1, 30, np.nan])
    assert_allclose(row["bf10"], bn.bayes_factor_f(f, df1, fit.df_resid, n_eff=30).bf10)


@pytest.mark.parametrize("size", [1e-8, 1e8])
def test_units_and_the_intercept_do_not_matter(data, size):
    plain = by_term(smf.ols("y ~ arm * age", data).fit())
    scaled = by_term(smf.ols("y ~ 0 + arm * age", data.assign(age=data["age"] * size)).fit())
    assert_allclose(scaled["f"], plain["f"], rtol=1e-4)


def test_many_factors_need_no_full_grid():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(list("vwxyz"), (200, 12)), columns=list("abcdefghijkl"))
    fit = smf.ols("y ~ " + " + ".join(frame), frame.assign(y=rng.normal(size=200))).fit()
    assert_allclose(bn.anova(fit)["f"], sm.stats.anova_lm(fit, typ=2)["F"][:-1])


def test_balanced_mixed_model_has_the_df_of_the_split_plot():
    rng = np.random.default_rng(1)
    subject, time = np.indices((12, 3)).reshape(2, -1)
    y = rng.normal(0, 2, 12)[subject] + rng.normal(size=36)
    frame = pd.DataFrame({"id": subject, "time": time, "group": subject % 3, "y": y})
    fit = smf.mixedlm("y ~ C(group) * C(time)", frame, groups="id").fit(gtol=1e-8)
    assert_allclose(by_term(fit)[["df1", "df"]], [[2, 9], [2, 18], [4, 18]], rtol=1e-3)


@pytest.mark.filterwarnings("ignore:The design matrix is rank")
def test_an_empty_cell_is_named_and_only_stops_a_model_that_needs_it(data):
    data = data.query("not (arm == 'b' and sex == 'm')")
    full, additive = (smf.ols(f"y ~ arm {sign} sex", data).fit() for sign in "*+")
    with pytest.raises(bn.BayesNullError, match="arm = b, sex = m is empty"):
        bn.anova(full)
    assert_allclose(bn.anova(additive)["f"], sm.stats.anova_lm(additive, typ=2)["F"][:-1])
    row = bn.compare_models(additive, full).iloc[0]
    assert_allclose(row[["f", "df1"]].tolist(), full.compare_f_test(additive)[::2])


@pytest.mark.filterwarnings("ignore:The design matrix is rank")
def test_aliased_terms_get_a_note_and_no_b(data):
    fit = smf.ols("y ~ arm + age + months", data.assign(months=12 * data["age"])).fit()
    table = bn.anova(fit, prior=bn.JZS())
    assert table["bf10"].isna().tolist() == [False, True, True]
    assert "redundant" in table["note"][1]


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ 1", {}, "only an intercept"),
        ("y ~ arm + C(site * 0)", {}, "not a column"),
        ("y ~ arm + ward", {}, "only one level"),
        ("y ~ arm", {"between": "arm"}, "Leave out between="),
        ("y ~ arm", {"by": "sex"}, "Leave out by="),
        ("y ~ arm", {"prior": bn.HalfNormal(1)}, "contrast"),
    ],
)
def test_refusals(data, formula, options, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.anova(smf.ols(formula, data.assign(ward="A")).fit(), **options)


@pytest.mark.parametrize("between", ["group", "group sex"])
def test_between_subject_terms_match_afex(between):
    folder = Path(__file__).parents[1] / "reference"
    trials, cases = (pd.read_csv(folder / f"afex{name}.csv") for name in ("_simulated_data", ""))
    means = trials.groupby(["subject", "group", "sex"], as_index=False)["y"].mean()
    expected = cases[(cases["between"] == between) & cases["within"].isna()]
    found = bn.anova(smf.ols("y ~ " + between.replace(" ", " * "), means).fit())
    assert_allclose(found[["f", "df1", "df"]], expected[["f", "df1", "df2"]])


def test_a_prior_that_suits_no_term_is_refused_with_a_fix_that_a_fit_can_follow():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"y": rng.poisson(3, 24), "a": list("pqr") * 8, "b": list("uv") * 12})
    with pytest.raises(bn.BayesNullError, match="prior in the coefficients' units"):
        bn.anova(smf.poisson("y ~ a", data).fit(disp=False), bn.JZS())
    with pytest.raises(bn.BayesNullError, match="share no unit"):
        bn.anova(smf.ols("y ~ a:b", data).fit(), bn.Normal(0, 1))
