"""The df of fits, against lmerTest and against references that build every n × n matrix."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.linalg import block_diag
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.regression.mixed_linear_model import MixedLMParams
from statsmodels.tools.numdiff import approx_fprime, approx_hess3

import bayesnull as bn
from bayesnull.adapters.statsmodels import degrees_of_freedom

pytestmark = pytest.mark.filterwarnings(
    "ignore:::statsmodels", "ignore:.*(boundary|singular|Hessian)"
)
R = Path(__file__).parent / "r"
MIXED = pd.read_csv(R / "lmertest_simulated_data.csv")


def simulated(seed=0):
    rng = np.random.default_rng(seed)
    g = rng.permutation(np.repeat(np.arange(14), [1, 2, 2, 3, 5, 5, 6, 6, 7, 8, 8, 9, 10, 18]))
    x, site = rng.lognormal(size=90), rng.integers(3, size=90)
    y = rng.normal(size=14)[g] + rng.normal(size=(14, 3))[g, site] + rng.normal(size=90)
    return pd.DataFrame(
        {"g": g, "site": site, "x": x, "arm": g % 3 // 2, "y": y, "hit": 1 * (y > 0)}
    ).assign(count=rng.negative_binomial(2, 0.4, 90), w=rng.uniform(0.2, 3, 90))


DATA = simulated()
CLUSTERED = {"cov_type": "cluster", "cov_kwds": {"groups": DATA["g"]}}
OLS = smf.ols("y ~ x + arm", DATA)


def power(matrix, exponent):
    values, axes = np.linalg.eigh(matrix)
    kept = values > 1e-9
    return axes[:, kept] * values[kept] ** exponent @ axes[:, kept].T


def wishart_df(design, groups, rows):
    """Write each cell of the CR2 covariance as e′Qe, whose variance is tr(QQ) + tr(QQ′)."""
    influence = np.linalg.pinv(design).T @ rows.T
    residual = np.eye(len(design)) - design @ np.linalg.pinv(design)
    parts = np.array(
        [
            residual[:, own] @ power(residual[np.ix_(own, own)], -0.5) @ influence[own]
            for own in (np.asarray(groups) == label for label in np.unique(groups))
        ]
    )
    parts = parts @ power(np.einsum("gis,git->st", parts, parts), -0.5)
    forms = np.einsum("gis,gjt->stij", parts, parts)
    return len(rows) * (len(rows) + 1) / np.sum(forms * (forms + forms.swapaxes(2, 3)))


def bell_mccaffrey(design, groups):
    return [wishart_df(design, groups, row[None]) for row in np.eye(design.shape[1])]


def df(source):
    return bn.tidy(source)["df"].to_numpy()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["HC0", "HC3", "cluster", "cluster-crv3"])
def test_robust_least_squares(seed, kind):
    data = simulated(seed)
    options = {} if kind.startswith("HC") else {"groups": data["g"]}
    fit = smf.wls("y ~ x + arm", data, weights=data["w"]).fit(cov_type=kind, cov_kwds=options)
    design = fit.model.exog * np.sqrt(data[["w"]].to_numpy())
    groups = options.get("groups", data.index)
    assert_allclose(df(fit), bell_mccaffrey(design, groups))
    assert_allclose(bn.tidy(fit)["se"], fit.bse)
    hypothesis = np.array([[0, 1, 0], [1, 0, 2.0]])
    eta = wishart_df(design, groups, hypothesis)
    assert_allclose(degrees_of_freedom(fit).joint(hypothesis), [eta - 1, (eta - 1) / eta])


def test_extreme_leverage_and_units_lose_no_digits():
    data = DATA.assign(x=DATA["x"].mask(DATA.index == 0, 1e5))
    fit = smf.ols("y ~ I(x * 1e3) + arm", data).fit(cov_type="HC3")
    expected = bell_mccaffrey(smf.ols("y ~ x + arm", data).exog / [1, 1e5, 1], data.index)
    assert_allclose(df(fit), expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("model", "weights"),
    [
        (smf.logit("hit ~ x + arm", DATA), lambda mean, fit: mean * (1 - mean)),
        (smf.poisson("count ~ x + arm", DATA), lambda mean, fit: mean),
        (
            smf.negativebinomial("count ~ x + arm", DATA),
            lambda mean, fit: mean / (1 + fit.params["alpha"] * mean),
        ),
        (
            sm.NegativeBinomialP.from_formula("count ~ x + arm", DATA),
            lambda mean, fit: mean / (1 + fit.params["alpha"] * mean),
        ),
        (
            smf.glm("count ~ x + arm", DATA, family=sm.families.Poisson(), exposure=DATA["w"]),
            lambda mean, fit: mean,
        ),
    ],
)
def test_generalized_models_use_their_working_weights(model, weights):
    fit = model.fit(**CLUSTERED, disp=0)
    design = model.exog * np.sqrt(weights(fit.predict(), fit))[:, None]
    assert_allclose(df(fit), bell_mccaffrey(design, DATA["g"]))


def test_probit_agrees_with_its_glm_and_margins_with_their_coefficients():
    fit = smf.probit("hit ~ x + arm", DATA).fit(**CLUSTERED, disp=0)
    family = sm.families.Binomial(sm.families.links.Probit())
    glm = smf.glm("hit ~ x + arm", DATA, family=family).fit(**CLUSTERED)
    assert_allclose(df(fit), df(glm), rtol=1e-4)
    assert_allclose(df(fit.get_margeff()), df(fit)[1:])


def test_models_without_working_weights_use_the_design():
    _, x, arm = bell_mccaffrey(OLS.exog, DATA["g"])
    options = CLUSTERED | {"disp": 0, "method": "bfgs", "maxiter": 500}
    several = smf.mnlogit("site ~ x + arm", DATA).fit(**options)
    assert_allclose(df(several)[[1, 2, 4, 5]], [x, arm, x, arm])
    assert_allclose(df(several.get_margeff()), [x, arm] * 3)
    assert_allclose(df(OrderedModel.from_formula("site ~ x + arm", DATA).fit(**options)), [x, arm])
    assert_allclose(df(smf.phreg("w ~ x + arm", DATA).fit(groups=DATA["g"])), [x, arm])
    inflated = sm.ZeroInflatedPoisson.from_formula("count ~ x + arm", DATA).fit(**options)
    assert_allclose(df(inflated)[-2:], [x, arm])


def test_gee_is_whitened_by_its_working_correlation():
    data = DATA.sort_values("g")
    family, structure = sm.families.Binomial(), sm.cov_struct.Exchangeable()
    fit = smf.gee("hit ~ x + arm", "g", data, family=family, cov_struct=structure).fit()
    rho, mean = structure.dep_params, np.asarray(fit.fittedvalues)
    correlation = block_diag(*(rho + (1 - rho) * np.eye(n) for n in np.bincount(data["g"])))
    design = power(correlation, -0.5) @ (fit.model.exog * np.sqrt(mean * (1 - mean))[:, None])
    assert_allclose(df(fit), bell_mccaffrey(design, data["g"]))


def test_two_way_clusters_take_the_fewer_df():
    fit = OLS.fit(cov_type="cluster", cov_kwds={"groups": DATA[["g", "site"]].to_numpy()})
    ways = [bell_mccaffrey(OLS.exog, DATA[way]) for way in ("g", "site")]
    assert_allclose(degrees_of_freedom(fit).each(np.eye(3)), np.min(ways, axis=0))


@pytest.mark.parametrize(
    ("kind", "options", "stretches"),
    [
        ("HAC", {}, np.arange(90) // 3),
        ("hac-panel", {"groups": np.arange(90) // 10}, np.cumsum(np.arange(90) % 10 % 3 == 0)),
        ("hac-panel", {"time": np.arange(90) % 10}, np.cumsum(np.arange(90) % 10 % 3 == 0)),
        ("hac-groupsum", {"time": np.arange(90) % 10}, np.arange(90) % 10 // 3),
    ],
)
def test_kernels_count_stretches_of_time(kind, options, stretches):
    fit = OLS.fit(cov_type=kind, cov_kwds={"maxlags": 3} | options)
    assert_allclose(df(fit), bell_mccaffrey(OLS.exog, stretches))


def test_an_effect_that_rests_on_one_cluster_gets_no_bayes_factor():
    fit = smf.ols("y ~ x + C(alone)", DATA.assign(alone=DATA["g"] == 9)).fit(**CLUSTERED)
    table = bn.attach(fit, bn.Normal(0, 1)).set_index("term")
    assert table["bf10"].isna().to_dict() == {
        "Intercept": True,
        "C(alone)[T.True]": True,
        "x": False,
    }
    assert "single cluster" in table["note"]["C(alone)[T.True]"]
    with pytest.raises(bn.BayesNullError, match="single cluster"):
        bn.contrast(fit, {"alone": {True: 1, False: -1}})


def test_a_slope_within_cluster_fixed_effects():
    fit = smf.ols("y ~ C(g) + x", DATA).fit(**CLUSTERED)
    assert df(fit)[-1] == pytest.approx(wishart_df(fit.model.exog, DATA["g"], np.eye(15)[-1:]))


@pytest.mark.parametrize(("rows", "columns"), [(100_000, 4), (12_000, 120)])
def test_large_fits_give_each_group_mean_its_own_df(rows, columns):
    design = np.eye(columns)[np.arange(rows) % columns]
    fit = sm.OLS(np.random.default_rng(0).normal(size=rows), design).fit(cov_type="HC3")
    assert_allclose(df(fit), rows / columns - 1)


@pytest.mark.parametrize(
    ("fit", "expected"),
    [
        (lambda: OLS.fit(use_t=False), 88 - 1),
        (lambda: OLS.fit(cov_type="fixed scale"), np.inf),
        (lambda: smf.rlm("y ~ x", DATA).fit(), 88),
        (lambda: smf.glm("y ~ x", DATA).fit(), 88),
        (lambda: smf.glm("y ~ x", DATA).fit(scale=2.0), np.inf),
        (
            lambda: smf.glm("w ~ x", DATA, family=sm.families.Gamma(sm.families.links.Log())).fit(),
            88,
        ),
        (lambda: smf.glm("count ~ x", DATA, family=sm.families.Poisson()).fit(scale="X2"), 88),
        (lambda: smf.glm("count ~ x", DATA, family=sm.families.Poisson()).fit(), np.inf),
        (lambda: sm.tsa.AutoReg(DATA["y"], 1).fit(), 87),
    ],
)
def test_an_estimated_scale_has_the_residual_df(fit, expected):
    assert set(df(fit())) == {expected}


def test_a_robust_fit_without_its_data_needs_df():
    fit = smf.ols("y ~ x", DATA).fit(cov_type="HC3")
    se = fit.bse
    fit.remove_data()
    with pytest.warns(bn.BayesNullWarning, match="df="):
        assert np.isnan(df(fit)).all()
    with pytest.warns(bn.BayesNullWarning, match="df="):
        assert_allclose(bn.tidy(fit, df=9)[["se", "df"]], np.c_[se, [9, 9]])


def test_the_rule_is_recorded_where_the_df_are_not_the_sources():
    def record(fit):
        return bn.attach(fit, bn.Normal(0, 1))["bayesnull_record"].iloc[-1]

    assert "df_rule" not in record(OLS.fit())
    assert '"df_rule":"residual"' in record(OLS.fit(use_t=False))
    assert '"df_rule":"Bell and McCaffrey"' in record(OLS.fit(**CLUSTERED))
    assert '"df_rule":"Satterthwaite"' in record(smf.mixedlm("y ~ x", DATA, groups="g").fit())


@pytest.mark.parametrize("random", ["1", "x"])
def test_satterthwaite_matches_lmertest(random):
    expected = pd.read_csv(R / "lmertest_satterthwaite.csv").query("re_formula == @random")
    fit = smf.mixedlm("y ~ x + arm", MIXED, groups="subject", re_formula=random).fit()
    assert_allclose(df(fit), expected["df"], rtol=1e-3)
    assert_allclose(bn.tidy(fit)["se"], fit.bse_fe)
    assert_allclose(bn.contrast(fit, {"arm": {1: 1, 0: -1}})["df"], df(fit)[2])


def satterthwaite(fit, parts, variances, rows):
    """Differentiate the whole likelihood numerically."""
    x, y = fit.model.exog, fit.model.endog

    def covariance(at):
        return np.linalg.inv(x.T @ np.linalg.solve(np.tensordot(at, parts, 1), x))

    def deviance(at):
        v = np.tensordot(at, parts, 1)
        error = y - x @ covariance(at) @ x.T @ np.linalg.solve(v, y)
        restriction = fit.reml * np.linalg.slogdet(covariance(at))[1]
        return np.linalg.slogdet(v)[1] + error @ np.linalg.solve(v, error) - restriction

    spread = 2 * np.linalg.inv(approx_hess3(variances, deviance, 1e-3))
    slopes = approx_fprime(variances, lambda at: np.diag(rows @ covariance(at) @ rows.T))
    own = rows @ covariance(variances) @ rows.T
    return 2 * np.diag(own) ** 2 / np.sum(slopes @ spread * slopes, axis=1), own


def same(*columns):
    return np.prod([DATA[[name]].to_numpy() == DATA[name].to_numpy() for name in columns], axis=0)


@pytest.mark.parametrize("reml", [True, False])
@pytest.mark.parametrize("use_sparse", [True, False])
def test_variance_components_singly_and_jointly(reml, use_sparse):
    components = {"vc_formula": {"site": "0 + C(site)"}, "use_sparse": use_sparse}
    fit = smf.mixedlm("y ~ x + arm", DATA, groups="g", re_formula="1", **components).fit(reml=reml)
    parts = [np.eye(90), same("g"), same("g", "site")]
    variances = np.r_[fit.scale, np.ravel(fit.cov_re), fit.vcomp]
    expected, covariance = satterthwaite(fit, parts, variances, np.eye(3))
    assert_allclose(df(fit), expected, rtol=1e-3)
    axes = np.linalg.eigh(covariance[1:, 1:])[1].T @ np.eye(3)[1:]
    each, _ = satterthwaite(fit, parts, variances, axes)
    mean = np.sum(each / (each - 2))
    joint = degrees_of_freedom(fit).joint(np.eye(3)[1:])
    assert_allclose(joint, [2 * mean / (mean - 2), 1], rtol=1e-3)


def test_a_covariance_held_at_zero_is_not_a_parameter():
    free = MixedLMParams.from_components(np.ones(3), np.eye(2))
    held = smf.mixedlm("y ~ x + arm", MIXED, groups="subject", re_formula="x").fit(free=free)
    apart = smf.mixedlm(
        "y ~ x + arm", MIXED, groups="subject", vc_formula={"level": "1", "slope": "0 + x"}
    ).fit()
    assert_allclose(df(held), df(apart), rtol=1e-3)


def test_a_variance_of_zero_does_not_multiply_the_df():
    groups = np.arange(60) // 10
    noise = pd.Series(np.random.default_rng(1).normal(size=60))
    y = noise - 0.8 * noise.groupby(groups).transform("mean")
    fit = sm.MixedLM(y, sm.add_constant(groups % 2), groups).fit(method="powell")
    assert np.ravel(fit.cov_re)[0] < 1e-4
    assert_allclose(df(fit), 4)
