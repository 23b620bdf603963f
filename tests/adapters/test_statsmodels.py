import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.stats.meta_analysis import combine_effects
from statsmodels.stats.multicomp import pairwise_tukeyhsd
from statsmodels.stats.weightstats import ttest_ind

import bayesnull as bn
from adapters.samples import DATA

FIT = smf.ols("y ~ x + w", DATA).fit()
BINOMIAL = sm.families.Binomial()
PATIENT = {"method": "bfgs", "maxiter": 500, "disp": 0}
quiet_upstream = pytest.mark.filterwarnings("ignore:::statsmodels", "ignore::UserWarning")


def test_a_printed_table_keeps_the_df_of_its_own_tests():
    fit = FIT.model.fit(cov_type="cluster", cov_kwds={"groups": DATA["cluster"]}, use_t=True)
    assert bn.tidy(fit.summary2().tables[1])["df"].tolist() == [7, 7, 7]


def test_right_hand_side_becomes_the_null():
    test = FIT.t_test("x = 2.5, w = 0")
    for source in (test, test.summary_frame()):
        table = bn.tidy(source)
        assert table["null"].tolist() == [2.5, 0]
        assert_allclose(table["estimate"], FIT.params[1:])


def test_differences_are_named_in_their_true_order():
    means = DATA.groupby("group")["y"].mean()
    pairwise = smf.ols("y ~ group", DATA).fit().t_test_pairwise("group")
    for source in (pairwise, pairwise_tukeyhsd(DATA["y"], DATA["group"])):
        table = bn.tidy(source)
        assert table["term"].tolist() == ["b - a", "c - a", "c - b"]
        assert table["estimate"][0] == pytest.approx(means["b"] - means["a"])


def test_multinomial_rows_name_their_outcome():
    outcome = DATA["group"].astype(pd.CategoricalDtype(["c", "a", "b"]))
    fit = sm.MNLogit(outcome, sm.add_constant(DATA["x"])).fit(disp=0)
    effects = bn.tidy(fit)
    assert effects.term.tolist() == ["a vs c: const", "a vs c: x", "b vs c: const", "b vs c: x"]
    assert bn.attach(fit, bn.Normal(0, 1))["bf10"].isna().tolist() == [True, False, True, False]
    odds = np.log(fit.predict([[1, 0]])[0])
    assert effects.estimate[2] == pytest.approx(odds[2] - odds[0])


def test_variance_rows_of_a_mixed_summary_are_missing():
    fit = smf.mixedlm("y ~ x", DATA, groups="cluster").fit()
    table = bn.tidy(fit.summary().tables[1])
    assert_allclose(table["estimate"], [*fit.fe_params, np.nan], atol=5e-4)


def test_n_eff_only_where_the_regression_is_a_t_test():
    def n_eff(formula, **options):
        return bn.tidy(smf.ols(formula, DATA).fit(**options))["n_eff"]

    assert n_eff("y ~ 1").tolist() == [120]
    assert_allclose(n_eff("y ~ arm"), [np.nan, 50 * 70 / 120])
    for formula in ("y ~ x", "y ~ arm + x", "y ~ 0 + arm", "y ~ 0 + x"):
        assert n_eff(formula).isna().all()
    assert n_eff("y ~ arm", cov_type="HC3").isna().all()


@quiet_upstream
@pytest.mark.parametrize("model", [smf.ols, smf.glm])
@pytest.mark.parametrize("factor", [1, 1e4])
def test_aliased_coefficients_are_missing(model, factor):
    fit = model("y ~ x + twin + w", DATA.assign(twin=factor * DATA["x"])).fit()
    with pytest.warns(bn.BayesNullWarning, match="'x', 'twin'") as caught:
        table = bn.tidy(fit)
    assert caught[0].filename == __file__
    assert_allclose(table["estimate"], [FIT.params.iloc[0], np.nan, np.nan, FIT.params["w"]])


@quiet_upstream
def test_unused_category_is_missing():
    data = DATA.astype({"arm": pd.CategoricalDtype(["control", "drug", "unused"])})
    with pytest.warns(bn.BayesNullWarning, match="unused"):
        assert bn.tidy(smf.ols("y ~ arm", data).fit())["se"].isna().tolist() == [False, False, True]


@quiet_upstream
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "fit",
    [
        lambda data: smf.logit("event ~ x", data).fit(maxiter=1, disp=0),
        lambda data: smf.phreg("time ~ x", data).fit(maxiter=1, method="nm"),
        lambda data: ConditionalLogit(data["event"], data[["x", "w"]], groups=data["cluster"]).fit(
            maxiter=1, method="nm"
        ),
        lambda data: smf.logit("split ~ x", data).fit(method="bfgs", maxiter=500, disp=0),
        lambda data: smf.glm("none_in_c ~ group", data, family=BINOMIAL).fit(),
        lambda data: smf.glm("none_in_c ~ group", data, family=sm.families.Poisson()).fit(),
        lambda data: smf.mnlogit("lowest_in_c ~ group", data).fit(**PATIENT),
        lambda data: OrderedModel.from_formula("lowest_in_c ~ group", data, distr="logit").fit(
            **PATIENT
        ),
        lambda data: smf.phreg("time ~ group", data, status=data["none_in_c"]).fit(),
    ],
)
def test_unconverged_and_separated_fits_are_refused(fit):
    outside_c = DATA["group"] != "c"
    data = DATA.assign(
        split=(DATA["x"] > 0) * 1,
        none_in_c=DATA["event"] * outside_c,
        lowest_in_c=DATA["rating"] * outside_c,
    )
    with pytest.raises(bn.BayesNullError, match="did not converge"):
        bn.tidy(fit(data))


def test_a_strong_predictor_is_not_taken_for_separation():
    data = DATA.assign(nearly=(DATA["x"] + 0.2 * DATA["w"] > 0) * 1)
    fit = smf.logit("nearly ~ x", data).fit(disp=0)
    assert fit.predict().min() < 1e-6
    assert_allclose(bn.tidy(fit)["estimate"], fit.params)


def test_correlated_predictors_are_not_taken_for_separation():
    fit = smf.mnlogit("rating ~ x + twin", DATA.assign(twin=DATA["x"] + DATA["w"] / 1e3)).fit(
        disp=0
    )
    assert_allclose(bn.tidy(fit)["se"], fit.bse.to_numpy().T.ravel())
    assert fit.bse.max().max() > 100


@quiet_upstream
def test_a_coefficient_fixed_by_a_constraint_is_missing():
    table = bn.tidy(smf.glm("y ~ x + w", DATA).fit_constrained("w = 0"))
    assert_allclose(table["se"], [*smf.glm("y ~ x", DATA).fit().bse, np.nan])
    gee = smf.gee("y ~ x + w", "cluster", DATA, constraint=(np.eye(3)[2:], np.zeros(1))).fit()
    assert bn.tidy(gee)["se"].isna().tolist() == [False, False, True]


@quiet_upstream
def test_pooled_rows_of_a_meta_analysis_keep_their_t_tests():
    effects, variances = np.array([0.1, 0.9, -0.4, 0.5]), np.array([0.04, 0.05, 0.09, 0.02])
    result = combine_effects(effects, variances, use_t=True)
    assert bn.tidy(result)["df"].tolist() == [np.inf] * 4 + [result.df_resid] * 4


def test_negative_levels_stay_legible():
    fit = smf.ols("y ~ C(rating)", DATA.assign(rating=DATA["rating"] - 1)).fit()
    terms = bn.tidy(fit.t_test_pairwise("C(rating)"))["term"]
    assert terms.tolist() == ["0 - -1", "1 - -1", "1 - 0"]


@pytest.mark.parametrize("levels", [(False, True), ("no", "yes")])
def test_binomial_formula_that_models_the_first_level_is_refused(levels):
    data = DATA.assign(outcome=np.array(levels)[DATA["event"]])
    with pytest.raises(bn.BayesNullError, match="Recode the outcome as 0 and 1"):
        bn.tidy(smf.glm("outcome ~ x", data, family=BINOMIAL).fit())


def test_successes_and_failures_are_accepted():
    fit = smf.glm("count + rating ~ x", DATA[DATA["rating"] > 0], family=BINOMIAL).fit()
    assert_allclose(bn.tidy(fit)["estimate"], fit.params)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (lambda: FIT.model.fit_regularized(alpha=1), "regularized"),
        (lambda: smf.logit("event ~ x", DATA).fit_regularized(alpha=1, disp=0), "regularized"),
        (lambda: FIT.model.fit_regularized(alpha=0.5, refit=True), "regularized"),
        (lambda: FIT.summary().tables[1], r"\.fit\(\)"),
        (lambda: FIT.model, r"\.fit\(\)"),
        (lambda: FIT.summary2(), r"\.fit\(\)"),
        (lambda: sm.RecursiveLS(DATA["y"], DATA["x"]).fit(), "no adapter for RecursiveLS"),
    ],
)
def test_unusable_objects_are_refused(source, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.tidy(source())


def test_overrides_apply_to_models():
    effects = bn.tidy(FIT, se=FIT.HC3_se[::-1], df=30, null=[0, 1, 0])
    assert_allclose(effects["se"], FIT.HC3_se)
    assert effects["df"].tolist() == [30, 30, 30]
    assert effects["null"].tolist() == [0, 1, 0]


def test_a_given_t_replaces_the_se_of_a_model_or_must_agree_with_it():
    assert_allclose(bn.tidy(FIT, t=2 * FIT.tvalues)["se"], FIT.bse / 2)
    assert_allclose(bn.tidy(FIT, t=FIT.tvalues, se=FIT.bse)["se"], FIT.bse)
    with pytest.raises(bn.BayesNullError, match="must equal"):
        bn.tidy(FIT, t=2 * FIT.tvalues, se=FIT.bse)


def test_a_fit_without_its_data_is_read():
    fit = smf.ols("y ~ x + w", DATA).fit()
    expected = bn.tidy(fit)
    fit.remove_data()
    pd.testing.assert_frame_equal(bn.tidy(fit), expected)


def test_bare_t_test_tuple_needs_its_estimate():
    result = ttest_ind(DATA["y"], DATA["y2"])
    with pytest.raises(bn.BayesNullError, match="estimate="):
        bn.tidy(result)
    difference = DATA["y"].mean() - DATA["y2"].mean()
    assert bn.tidy(result, estimate=difference)["se"][0] == pytest.approx(difference / result[0])
    with pytest.raises(bn.BayesNullError, match=r"not the \(t, p, df\)"):
        bn.tidy((1.0, 0.5, 20))


def test_predictions_are_read():
    prediction = FIT.get_prediction(DATA.head(3))
    table = bn.tidy(prediction.summary_frame())
    assert_allclose(table["se"], prediction.se_mean)
    assert table["df"].tolist() == [117] * 3
    few = smf.ols("y ~ x", DATA.head(9)).fit().get_prediction(DATA.head(3))
    with pytest.raises(bn.BayesNullError, match="df="):
        bn.tidy(few.summary_frame(alpha=0.1))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_negative_between_study_variance_is_not_pooled():
    result = combine_effects(np.array([0.3, 0.31, 0.32]), np.array([0.04, 0.05, 0.09]), "chi2")
    with pytest.warns(bn.BayesNullWarning, match="negative"):
        table = bn.tidy(result).set_index("term")
    assert np.isnan(table.loc["random effect", "estimate"])
    assert table.loc["fixed effect", "estimate"] == pytest.approx(result.mean_effect_fe)
