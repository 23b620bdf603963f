"""Awkward results of statsmodels, scipy and pingouin are read correctly, or refused clearly."""

import re

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pingouin as pg
import polars as pl
import pytest
import statsmodels.api as sm
import statsmodels.formula
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.base._penalized import PenalizedMixin
from statsmodels.base._penalties import L2
from statsmodels.discrete.conditional_models import ConditionalLogit, ConditionalPoisson
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.stats import meta_analysis, proportion
from statsmodels.treatment.treatment_effects import TreatmentEffect

import bayesnull as bn

pytestmark = pytest.mark.filterwarnings("ignore")

PRIOR = bn.Normal(0, 1)
B_MINUS_A = {"g": {"b": 1, "a": -1}}
COUNTS = np.array([[12, 5], [7, 16]])
MISSING = np.nan


def right_or_refused(call, expected, advice=""):
    """Accept the expected numbers, or a BayesNullError whose message matches `advice`."""
    try:
        found = call()
    except bn.BayesNullError as error:
        if not re.search(advice, str(error)):
            pytest.fail(f"The refusal does not mention {advice!r}: {error}")
    else:
        assert_allclose(np.asarray(found, dtype=float), expected, rtol=1e-5)


def attach_on_dask(table, partitions):
    frame = dd.from_pandas(table, npartitions=partitions, sort=False)
    return bn.attach(frame, PRIOR).compute(scheduler="sync")


class PenalizedPoisson(PenalizedMixin, sm.Poisson):
    pass


@pytest.fixture
def data():
    """Three groups of 20 in ten clusters, with four kinds of outcome."""
    random = np.random.default_rng(0)
    x = random.normal(size=60)
    frame = pd.DataFrame({"x": x, "g": np.tile(["a", "b", "c"], 20), "id": np.arange(60) // 6})
    return frame.assign(
        y=x + random.normal(size=60),
        tally=random.poisson(2, 60),
        event=random.integers(0, 2, 60),
        grade=random.integers(0, 3, 60),
    )


@pytest.fixture
def separated(data):
    """Every discrete outcome is 0 wherever z is 1."""
    data.loc[data.g == "c", ["tally", "event", "grade"]] = 0
    return data.assign(z=(data.g == "c").astype(float))


# Single precision


def test_float32_ttest_ind_has_a_null_of_zero():
    a, b = np.random.default_rng(0).normal(size=(2, 20, 50)).astype(np.float32)
    assert (bn.tidy(stats.ttest_ind(a, b))["null"] == 0).all()


def test_float32_ttest_ind_is_not_given_a_one_sample_n_eff():
    a, b = np.random.default_rng(0).normal(size=(2, 20, 50)).astype(np.float32)
    assert_allclose(bn.tidy(stats.ttest_ind(a, b))["n_eff"].dropna(), 20 * 20 / 40)


def test_float32_pingouin_correlation_is_read(data):
    table = bn.tidy(pg.corr(data.x.astype(np.float32), data.y.astype(np.float32)))
    expected = [np.arctanh(data.x.corr(data.y)), 1 / np.sqrt(60 - 3)]
    assert_allclose(table.iloc[0][["estimate", "se"]].astype(float), expected, rtol=1e-5)


# Penalised fits


def test_regularized_gee_is_refused(data):
    fit = smf.gee("y ~ x + g", "id", data).fit_regularized(0.5)
    with pytest.raises(bn.BayesNullError):
        bn.tidy(fit)


def test_regularized_mixed_model_is_refused(data):
    y = data.y + np.random.default_rng(1).normal(size=10)[data.id]
    model = sm.MixedLM(y.to_numpy(), sm.add_constant(data.x.to_numpy()), data.id.to_numpy())
    fit = model.fit_regularized(alpha=10.0)
    with pytest.raises(bn.BayesNullError):
        bn.tidy(fit)


def test_contrast_on_a_penalized_model_is_refused(data):
    fit = PenalizedPoisson.from_formula("tally ~ g", data, penal=L2(), pen_weight=50).fit(disp=0)
    with pytest.raises(bn.BayesNullError):
        bn.contrast(fit, B_MINUS_A)


def test_marginal_effects_of_a_penalized_model_are_refused(data):
    model = PenalizedPoisson(data.tally, sm.add_constant(data.x), penal=L2(), pen_weight=50)
    margins = model.fit(disp=0).get_margeff()
    with pytest.raises(bn.BayesNullError):
        bn.tidy(margins)


# Separation


@pytest.mark.parametrize("model", [sm.MNLogit, OrderedModel, sm.ZeroInflatedPoisson])
def test_separation_with_robust_errors_gives_no_bayes_factor(separated, model):
    outcome = separated.tally if model is sm.ZeroInflatedPoisson else separated.grade
    design = separated[["z"]] if model is OrderedModel else sm.add_constant(separated.z)
    fit = model(outcome, design).fit(method="bfgs", maxiter=500, disp=0, cov_type="HC0")
    right_or_refused(lambda: bn.attach(fit, PRIOR)["bf10"].iloc[-1], MISSING)


def test_separated_tweedie_glm_gives_no_bayes_factor(separated):
    family = sm.families.Tweedie(var_power=1.5)
    fit = smf.glm("tally ~ z", separated, family=family).fit(cov_type="HC0")
    right_or_refused(lambda: bn.attach(fit, PRIOR)["bf10"].iloc[-1], MISSING)


def test_separation_in_frequency_weights_gives_no_bayes_factor():
    cells = pd.DataFrame({"event": [0, 1, 0, 1], "z": [0, 0, 1, 1], "n": [10, 10, 20, 0]})
    fit = smf.glm("event ~ z", cells, family=sm.families.Binomial(), freq_weights=cells.n).fit()
    right_or_refused(lambda: bn.attach(fit, PRIOR)["bf10"].iloc[-1], MISSING)


@pytest.mark.parametrize("model", [ConditionalLogit, ConditionalPoisson])
def test_separated_conditional_model_gives_no_bayes_factor(separated, model):
    outcome = separated.event if model is ConditionalLogit else separated.tally
    fit = model(outcome, separated[["z"]], groups=separated.id).fit(disp=0)
    right_or_refused(lambda: bn.attach(fit, PRIOR)["bf10"].iloc[-1], MISSING)


# Reference grids and aliasing


@pytest.mark.parametrize(
    ("engine", "step"),
    [
        ("formulaic", "I(x > 0)"),
        ("formulaic", "np.where(x > 0, 1, 0)"),
        ("patsy", "np.where(x > 0, 1, 0)"),
    ],
)
def test_contrast_averages_over_both_sides_of_a_step(data, monkeypatch, engine, step):
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", engine)
    # Half of each group is above 0, so equal and proportional weights agree.
    data["x"] = np.repeat([-1.0, 3.0], 30)
    data["y"] += (data.g == "b") * np.where(data.x > 0, -2, 8)
    means = data.groupby("g").y.mean()
    fit = smf.ols(f"y ~ g * {step}", data).fit()
    right_or_refused(lambda: bn.contrast(fit, B_MINUS_A)["estimate"], means["b"] - means["a"])


def test_contrast_holds_covariates_at_their_frequency_weighted_means(data):
    weights = np.where(data.x > 0, 5, 1)
    fit = smf.glm("y ~ g * x", data, freq_weights=weights).fit()
    expected = fit.params["g[T.b]"] + fit.params["g[T.b]:x"] * np.average(data.x, weights=weights)
    assert_allclose(bn.contrast(fit, B_MINUS_A)["estimate"], expected)


@pytest.mark.parametrize("kind", ["freq_weights", "var_weights"])
def test_glm_coefficients_aliased_by_zero_weights_are_not_tested(data, kind):
    fit = smf.glm("y ~ g", data, **{kind: (data.g != "a").astype(float)}).fit()
    right_or_refused(lambda: bn.attach(fit, PRIOR)["bf10"], MISSING)


def test_glm_contrast_with_a_group_of_zero_weight_is_not_tested(data):
    fit = smf.glm("y ~ g", data, freq_weights=(data.g != "a").astype(float)).fit()
    right_or_refused(lambda: bn.contrast(fit, B_MINUS_A, prior=PRIOR)["bf10"], MISSING)


@pytest.mark.parametrize(
    ("model", "lags"),
    [(sm.tsa.ARIMA, {"order": (1, 0, 0)}), (sm.tsa.AutoReg, {"lags": 1})],
    ids=["ARIMA", "AutoReg"],
)
def test_collinear_time_series_regressors_are_not_tested(data, model, lags):
    fit = model(data.y, exog=data[["x"]].assign(twice=2 * data.x), **lags).fit()
    right_or_refused(lambda: bn.attach(fit, PRIOR).set_index("term").bf10[["x", "twice"]], MISSING)


# Degrees of freedom


@pytest.mark.parametrize(("n", "alpha"), [(7, 0.1), (5, 0.2)])
def test_prediction_frame_at_another_level_keeps_its_few_df(data, n, alpha):
    fit = smf.ols("y ~ x", data[:n]).fit()
    frame = fit.get_prediction(data[:2]).summary_frame(alpha=alpha)
    right_or_refused(lambda: bn.tidy(frame)["df"], n - 2)


# Dask


def test_dask_partitions_share_the_df_in_rounded_p_values():
    table = pd.DataFrame({"estimate": [2.104, 2.613, 8.517, 9.021], "se": 1.003})
    table["p"] = (2 * stats.t.sf(table.estimate / table.se, 8)).round(3)
    right_or_refused(lambda: attach_on_dask(table, 2)["df"], 8)


def test_dask_does_not_test_a_rank_deficient_regression(data):
    table = pg.linear_regression(data[["x", "tally"]].assign(both=data.x + data.tally), data.y)
    right_or_refused(lambda: attach_on_dask(table, 2)["bf10"], MISSING)


def test_dask_does_not_test_random_effects_with_a_negative_tau_squared():
    effects, variances = np.array([0.1, 0.45, 0.2, 0.4]), np.array([0.04, 0.05, 0.03, 0.06])
    table = meta_analysis.combine_effects(effects, variances, method_re="dl").summary_frame()
    right_or_refused(lambda: attach_on_dask(table, 8).loc["random effect", "bf10"], MISSING)


def test_dask_reads_a_t_test_frame_whose_null_is_not_zero(data):
    fit = smf.ols("y ~ x", data).fit()
    table = fit.t_test("x = 2").summary_frame()
    expected = [[fit.params["x"], fit.bse["x"], 58, 2]]
    right_or_refused(lambda: attach_on_dask(table, 1)[["estimate", "se", "df", "null"]], expected)


# Names of terms


def test_pairwise_tests_of_two_factors_have_distinct_terms(data):
    data = data.assign(drug=np.tile(["no", "yes"], 30), diet=np.repeat(["no", "yes"], 30))
    table = pg.pairwise_tests(data, dv="y", between=["drug", "diet"], return_desc=True)
    assert bn.tidy(table)["term"].is_unique


def test_mediator_named_like_the_indirect_row_keeps_its_df(data):
    data = data.assign(indirect_x=data.tally)
    table = pg.mediation_analysis(data, x="x", m="indirect_x", y="y", n_boot=20, seed=0)
    assert bn.tidy(table).set_index("term").loc["indirect_x ~ X", "df"] == 60 - 2


def test_sarimax_keeps_a_regressor_named_like_a_variance(data):
    fit = sm.tsa.SARIMAX(data.y, data.x.rename("sigma2"), order=(1, 0, 0)).fit(disp=0)
    right_or_refused(lambda: bn.tidy(fit)["estimate"], fit.params.to_numpy()[:2])


def test_sarimax_leaves_out_the_variance_of_a_time_varying_coefficient(data):
    options = {"time_varying_regression": True, "mle_regression": False}
    fit = sm.tsa.SARIMAX(data.y, data.x, order=(1, 0, 0), **options).fit(disp=0)
    assert "var.x" not in bn.tidy(fit)["term"].tolist()


def test_treatment_effects_keep_their_names(data):
    selection = smf.probit("event ~ x", data).fit(disp=0)
    model = TreatmentEffect(smf.ols("y ~ x", data), data.event.to_numpy(), selection)
    assert bn.tidy(model.ipw())["term"].tolist() == ["ATE", "POM0", "POM1"]


# Unusual input


def test_glsar_with_the_default_iterations_is_read(data):
    fit = sm.GLSAR(data.y, sm.add_constant(data.x), rho=1).iterative_fit()
    assert_allclose(bn.tidy(fit)[["estimate", "se"]], np.column_stack([fit.params, fit.bse]))


def test_contrast_refuses_an_empty_between_column(data):
    with pytest.raises(bn.BayesNullError, match="site"):
        bn.contrast(data.assign(site=np.nan), B_MINUS_A, dv="y", between=["g", "site"])


def test_contrast_refuses_a_bayesian_mixed_glm(data):
    model = sm.BinomialBayesMixedGLM.from_formula("event ~ g", {"id": "0 + C(id)"}, data)
    fit = model.fit_vb(mean=np.zeros(14), sd=np.ones(14))
    with pytest.raises(bn.BayesNullError):
        bn.contrast(fit, B_MINUS_A)


def test_ols_with_two_outcomes_is_refused(data):
    fit = sm.OLS(data[["y", "tally"]], sm.add_constant(data.x)).fit()
    with pytest.raises(bn.BayesNullError):
        bn.tidy(fit)


def test_bayes_mvs_is_refused(data):
    result = stats.bayes_mvs(data.y)
    with pytest.raises(bn.BayesNullError):
        bn.tidy(result)


@pytest.mark.parametrize("role", [{"between": "g", "levels": ("b", "a")}, {"by": "g"}], ids=min)
def test_ttest_refuses_lists_as_labels(data, role):
    with pytest.raises(bn.BayesNullError):
        bn.ttest(data.assign(g=[[label] for label in data.g]), dv="y", **role)


def test_contrast_refuses_lists_as_labels(data):
    with pytest.raises(bn.BayesNullError):
        bn.contrast(data.assign(g=[[label] for label in data.g]), B_MINUS_A, dv="y", between="g")


def test_priors_by_term_refuse_lists_as_terms():
    table = pd.DataFrame({"term": [["a"], ["b"]], "estimate": [1.0, 2.0], "se": 1.0})
    with pytest.raises(bn.BayesNullError):
        bn.attach(table, {"a": PRIOR})


def test_contrast_on_a_polars_fit_is_right_or_asks_for_pandas(data):
    fit = smf.ols("y ~ g", pl.from_pandas(data)).fit()
    expected = fit.params["g[T.b]"]
    right_or_refused(lambda: bn.contrast(fit, B_MINUS_A)["estimate"], expected, "(?i)polars|pandas")


# Other tests of scipy and statsmodels


def test_spearmanr_is_read_or_points_to_a_correlation_that_is(data):
    result = stats.spearmanr(data.x, data.y)
    expected = np.arctanh(result.statistic)
    right_or_refused(lambda: bn.tidy(result)["estimate"], expected, "(?i)corr|pearson|spearman")


@pytest.mark.parametrize("test", [stats.chi2_contingency, stats.fisher_exact])
def test_refusal_of_a_test_of_counts_points_to_the_log_odds_ratio(test):
    result = test(COUNTS)
    with pytest.raises(bn.BayesNullError, match="log_odds_ratio"):
        bn.tidy(result)


def test_mannwhitneyu_is_refused_as_a_rank_test(data):
    result = stats.mannwhitneyu(data.x, data.y)
    with pytest.raises(bn.BayesNullError, match=r"(?i)rank|parametric"):
        bn.tidy(result)


def test_two_proportions_are_read_or_point_to_the_log_odds_ratio():
    result = proportion.test_proportions_2indep(12, 17, 7, 23, method="wald")
    expected = [[12 / 17 - 7 / 23, np.sqrt(12 * 5 / 17**3 + 7 * 16 / 23**3)]]
    right_or_refused(lambda: bn.tidy(result)[["estimate", "se"]], expected, "log_odds_ratio")


def test_tukey_hsd_is_read_with_unadjusted_standard_errors(data):
    a, b, c = groups = [group.y.to_numpy() for _, group in data.groupby("g")]
    table = bn.tidy(stats.tukey_hsd(*groups), df=57)
    differences = np.mean([a - b, a - c, b - c], axis=1)
    assert_allclose(np.sort(table["estimate"].abs()), np.sort(np.abs(differences)))
    assert_allclose(table["se"], np.sqrt(np.var(groups, axis=1, ddof=1).mean() / 10), rtol=1e-4)


def test_dunnett_is_read_as_each_group_minus_the_control(data):
    a, b, c = groups = [group.y.to_numpy() for _, group in data.groupby("g")]
    table = bn.tidy(stats.dunnett(b, c, control=a, rng=0), df=57)
    assert_allclose(table["estimate"], np.mean([b - a, c - a], axis=1))
    assert_allclose(table["se"], np.sqrt(np.var(groups, axis=1, ddof=1).mean() / 10), rtol=1e-4)


def test_sample_odds_ratio_is_read_on_the_log_scale():
    table = bn.tidy(stats.contingency.odds_ratio(COUNTS, kind="sample"))
    expected = [[np.log(12 * 16 / (5 * 7)), np.sqrt((1 / COUNTS).sum())]]
    assert_allclose(table[["estimate", "se"]], expected, rtol=1e-6)


@pytest.mark.parametrize("equal_var", [True, False])
def test_tukey_hsd_gives_the_pairwise_contrasts_with_their_df(data, equal_var):
    data = data.drop(data.index[data.g == "b"][:13])
    result = stats.tukey_hsd(*(group.y for _, group in data.groupby("g")), equal_var=equal_var)
    pairs = {x + y: {"g": {x: 1, y: -1}} for x, y in ("ab", "ac", "bc")}
    expected = bn.contrast(data, pairs, dv="y", between="g", equal_var=equal_var)
    numbers = ["estimate", "se", "df"]
    assert_allclose(bn.tidy(result)[numbers], expected[numbers], rtol=1e-4)


def test_relative_risk_has_the_se_of_its_interval():
    result = stats.contingency.relative_risk(12, 17, 7, 23)
    estimate, se = bn.tidy(result).loc[0, ["estimate", "se"]]
    assert_allclose(np.exp(stats.norm.interval(0.95, estimate, se)), result.confidence_interval())


@pytest.mark.parametrize("counts", [COUNTS, [[5, 5], [5, 5]]])
def test_conditional_odds_ratio_points_to_the_counts(counts):
    with pytest.raises(bn.BayesNullError, match="log_odds_ratio"):
        bn.tidy(stats.contingency.odds_ratio(counts))


@pytest.mark.parametrize(
    ("library", "advice"),
    [("linearmodels", "std_errors"), ("pyfixest", r"tidy\(\)"), ("lifelines", "summary")],
)
def test_another_librarys_fit_is_told_which_table_to_pass(library, advice):
    with pytest.raises(bn.BayesNullError, match=advice):
        bn.tidy(type("Fit", (), {"__module__": f"{library}.models"})())


# Every route asks the same questions of a fit


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda f, d: smf.gee("y" + f, "id", d).fit_regularized(0.01), "regularized"),
        (lambda f, d: smf.glm("y" + f, d.assign(y=2 * d.x)).fit(), "exactly"),
        (lambda f, d: smf.wls("y" + f, d, weights=1.0 * (d.id > 4)).fit(), "weight of zero"),
        (lambda f, d: smf.glm("y" + f, d, var_weights=1.0 * (d.id > 4)).fit(), "weight of zero"),
        (
            lambda f, d: OrderedModel.from_formula("grade" + f, d).fit(
                method="bfgs", disp=0, cov_type="HC0"
            ),
            "separates",
        ),
    ],
)
def test_no_route_tests_a_fit_whose_errors_mean_nothing(separated, fit, message):
    reduced, full = fit("~ x", separated), fit("~ x + g", separated)
    for route in (
        bn.tidy,
        bn.anova,
        lambda full: bn.contrast(full, B_MINUS_A),
        lambda full: bn.compare_models(reduced, full),
    ):
        with pytest.raises(bn.BayesNullError, match=message):
            route(full)


@pytest.mark.parametrize("cov_type", ["nonrobust", "HC0"])
def test_separation_is_seen_in_a_large_sample_and_one_event_ends_it(cov_type):
    random = np.random.default_rng(0)
    z = 1.0 * (np.arange(20_000) < 2_000)
    grade = np.where(z, 0, random.integers(0, 3, len(z)))
    options = {"method": "bfgs", "maxiter": 500, "disp": 0, "cov_type": cov_type}
    with pytest.raises(bn.BayesNullError, match="separates"):
        bn.tidy(sm.MNLogit(grade, sm.add_constant(z)).fit(**options))
    grade[:2] = 1, 2
    fit = sm.MNLogit(grade, sm.add_constant(z)).fit(**options)
    assert_allclose(bn.tidy(fit)["se"], fit.bse.T.ravel())


def test_separated_inflation_leaves_the_count_part(separated):
    design = sm.add_constant(separated[["x", "z"]])
    counts = (separated.tally + 1) * separated.event
    model = sm.ZeroInflatedPoisson(counts, design[["const", "x"]], design[["const", "z"]])
    table = bn.tidy(model.fit(disp=0, maxiter=500, cov_type="HC0"))
    assert table["se"].isna().tolist() == [True, True, False, False]


def test_a_regressor_that_differencing_removes_is_not_tested(data):
    regressors = data[["x"]].assign(season=1.0 * (data.g == "a"))
    fit = sm.tsa.SARIMAX(data.y, regressors, (0, 0, 0), (0, 1, 0, 3)).fit(disp=0)
    assert bn.tidy(fit)["se"].isna().tolist() == [False, True]


def test_ardl_is_read(data):
    fit = sm.tsa.ARDL(data.y, 1, data[["x"]], 1).fit()
    assert_allclose(bn.tidy(fit)[["estimate", "se"]], np.column_stack([fit.params, fit.bse]))


@pytest.mark.parametrize("step", ["np.sign(x)", "np.floor(x)", "I(1 * (x > 0))"])
def test_a_step_is_refused_only_where_it_changes_the_answer(data, step):
    fit = smf.ols(f"y ~ g + {step}", data).fit()
    assert_allclose(bn.contrast(fit, B_MINUS_A)["estimate"], fit.params["g[T.b]"])
    assert_allclose(bn.anova(fit)["f"], sm.stats.anova_lm(fit, typ=2)["F"][:-1])
    fit = smf.ols(f"y ~ g * {step}", data).fit()
    with pytest.raises(bn.BayesNullError, match="is a step"):
        bn.anova(fit)
    above = bn.contrast(fit, B_MINUS_A | {"x": {1.5: 1}})["estimate"]
    assert_allclose(above, fit.params.filter(like="g[T.b]").sum())


def test_a_hinge_is_no_step(data):
    fit = smf.ols("y ~ g * np.maximum(x - 1, 0)", data).fit()
    assert_allclose(bn.contrast(fit, B_MINUS_A)["estimate"], fit.params["g[T.b]"])


@pytest.mark.parametrize(("groups", "n"), [(2, 2), (3, 400), (6, 3)])
def test_tukey_hsd_has_the_pooled_df_and_se_at_any_size(groups, n):
    samples = np.random.default_rng(0).normal(size=(groups, n))
    table = bn.tidy(stats.tukey_hsd(*samples))
    assert set(table["df"]) == {groups * (n - 1)}
    assert_allclose(table["se"], np.sqrt(2 * samples.var(axis=1, ddof=1).mean() / n), rtol=1e-7)


def without_data(fit):
    assert len(fit.bse)
    fit.remove_data()
    return fit


def test_a_row_without_df_is_blank_under_a_prior(data):
    fit = without_data(smf.ols("y ~ x", data).fit(cov_type="HC3"))
    with pytest.warns(bn.BayesNullWarning, match="remove_data"):
        row = bn.attach(fit, PRIOR).iloc[1]
    assert row[["df", "bf10", "evidence", "rr_lower", "rr_upper"]].isna().all()
    expected = bn.bayes_factor(*row[["estimate", "se"]], prior=PRIOR, df=20).bf10
    assert_allclose(bn.attach(fit, PRIOR, df=20)["bf10"].iloc[1], expected)


@pytest.mark.parametrize("model", [smf.ols, smf.glm, smf.rlm])
def test_aliases_are_not_tested_after_remove_data(data, model):
    fit = without_data(model("y ~ x + I(2 * x) + tally", data).fit())
    assert bn.attach(fit, PRIOR)["bf10"].notna().tolist() == [False, False, False, True]


def test_separation_is_refused_after_remove_data(data, separated):
    def fit(formula):
        model = smf.glm(formula, separated, family=sm.families.Binomial())
        return without_data(model.fit(cov_type="HC0"))

    assert bn.tidy(fit("event ~ x"), df=50)["se"].notna().all()
    with pytest.raises(bn.BayesNullError, match="separates"):
        bn.tidy(fit("event ~ z"), df=50)


def test_a_robust_se_of_a_constant_group_is_not_tested(data):
    fit = smf.ols("y ~ 0 + g", data.assign(y=data.y.mask(data.g == "a", 1.0))).fit(cov_type="HC3")
    with pytest.warns(bn.BayesNullWarning, match="fitted exactly"):
        assert bn.attach(fit, PRIOR)["bf10"].notna().tolist() == [False, True, True]


def test_a_robust_regression_whose_scale_collapsed_is_refused(data):
    fit = smf.rlm("y ~ x", data.assign(y=data.y * (data.id > 7))).fit()
    with pytest.raises(bn.BayesNullError, match="exactly"):
        bn.tidy(fit)
