"""Simulated null studies analysed with statsmodels fits that have few df."""

import warnings

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.regression.mixed_linear_model import MixedLMParams

import bayesnull as bn

FOUR = ([10] * 4, 2)
THREE_OF_FORTY = ([5] * 40, 3)
UNEQUAL = ([40, 4, 4, 4, 20, 4, 4, 4, 4, 4], 4)


def log_b(studies, fit, size):
    """Test each fit's last coefficient. A fit that is refused claims nothing."""
    rows = []
    with warnings.catch_warnings(action="ignore"):
        for _ in range(studies):
            try:
                rows.append(bn.tidy(fit())[["estimate", "se", "df"]].to_numpy()[-1])
            except bn.BayesNullError as error:
                if "did not converge" not in str(error):
                    raise
    table = pd.DataFrame(rows, columns=["estimate", "se", "df"]).dropna()
    found = bn.attach(table, bn.HalfNormal(size), robustness=False)["log_bf10"].to_numpy()
    return np.r_[found, np.zeros(studies - len(found))]


def clustered(fit, sizes, treated):
    """Treat whole clusters, which hold a third of the variance."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    design = sm.add_constant(1.0 * (groups < treated))

    def route(rng, studies):
        def study():
            y = rng.normal(0, 0.5**0.5, len(sizes))[groups] + rng.normal(size=len(groups))
            return fit(y, design, groups)

        return log_b(studies, study, 1.5)

    return route


def ols(y, design, groups):
    return sm.OLS(y, design).fit(cov_type="cluster", cov_kwds={"groups": groups})


def logistic(y, design, groups):
    return sm.Logit(1 * (y > 0), design).fit(
        cov_type="cluster", cov_kwds={"groups": groups}, disp=0
    )


def gee(y, design, groups):
    return sm.GEE(y, design, groups).fit(start_params=np.linalg.lstsq(design, y)[0])


def mixed(y, design, groups):
    """Start from the ANOVA estimate, which is the REML estimate for equal clusters."""
    sizes = np.bincount(groups)
    means = (np.bincount(groups, y) / sizes)[groups]
    within = np.sum((y - means) ** 2) / (len(y) - len(sizes))
    between = np.linalg.lstsq(design, means)[1][0] / (len(sizes) - 2)
    ratio = max((between / within - 1) / sizes.mean(), 1e-8)
    start = MixedLMParams.from_components(np.zeros(2), cov_re=np.array([[ratio]]))
    return sm.MixedLM(y, design, groups).fit(start_params=start, gtol=1e-3)


def high_leverage(kind):
    """A skewed predictor, whose largest value has a leverage of 0.6 and the noisiest outcome."""
    x = np.exp(np.linspace(-2, 2, 15) ** 3 / 8 + np.linspace(-1, 1, 15))
    design = sm.add_constant(x / x.std())

    def route(rng, studies):
        return log_b(studies, lambda: sm.OLS(rng.normal(0, x**0.5), design).fit(cov_type=kind), 1.5)

    return route


def autocorrelated(rng, studies):
    design = sm.add_constant(np.linspace(0, 1, 40))

    def study():
        y = np.convolve(rng.normal(size=41), [1, 0.5], "valid")
        return sm.OLS(y, design).fit(cov_type="HAC", cov_kwds={"maxlags": 8})

    return log_b(studies, study, 2)


def small_gaussian_glm(rng, studies):
    design = sm.add_constant(np.arange(6) % 2)
    return log_b(studies, lambda: sm.GLM(rng.normal(size=6), design).fit(), 2)


def small_gamma_glm(rng, studies):
    design, family = (
        sm.add_constant(1.0 * (np.arange(9) < 3)),
        sm.families.Gamma(sm.families.links.Log()),
    )
    return log_b(studies, lambda: sm.GLM(rng.gamma(2, size=9), design, family).fit(), 1)


def joint(sizes, spreads, test):
    """Test a factor with three levels beside a covariate. `test` takes the data and its design."""
    group = np.repeat(np.arange(3), sizes)
    design = np.column_stack([np.ones(len(group)), np.cos(np.arange(len(group)))])
    design = np.column_stack([design, group == 1, group == 2])

    def route(rng, studies):
        outcomes = rng.normal(design[:, 1], np.take(spreads, group), (studies, len(group)))
        table = pd.concat([test(y, design) for y in outcomes])
        f, df1, df = table[["f", "df1", "df"]].to_numpy().T
        return bn.bayes_factor_f(f, df1, df, n_eff=len(group) / 4).log_bf10

    route.quick = 100
    return route


def block(**options):
    def test(y, design):
        return bn.compare_models(sm.OLS(y, design[:, :2]).fit(), sm.OLS(y, design).fit(**options))

    return test


def ancova(y, design):
    data = pd.DataFrame({"y": y, "x": design[:, 1], "group": design[:, 2] - design[:, 3]})
    return bn.anova(smf.ols("y ~ C(group) + x", data).fit(cov_type="HC3"))[:1]


ROUTES = {
    "anova on an ANCOVA, HC3, a small noisy group": joint([6, 12, 12], [3, 1, 1], ancova),
    "compare_models, 12 rows": joint([3, 4, 5], [1, 1, 1], block()),
    "compare_models, HC3, a small noisy group": joint(
        [5, 10, 20], [3, 1, 1], block(cov_type="HC3")
    ),
    "compare_models, 9 clusters": joint(
        [8, 12, 16], [1, 1, 1], block(cov_type="cluster", cov_kwds={"groups": np.arange(36) // 4})
    ),
    "clustered OLS, 4 clusters": clustered(ols, *FOUR),
    "clustered OLS, 3 treated clusters of 40": clustered(ols, *THREE_OF_FORTY),
    "clustered OLS, 10 clusters of 4 to 40": clustered(ols, *UNEQUAL),
    "clustered logit, 10 clusters of 4 to 40": clustered(logistic, *UNEQUAL),
    "GEE, 4 clusters": clustered(gee, *FOUR),
    "GEE, 10 clusters of 4 to 40": clustered(gee, *UNEQUAL),
    "MixedLM, 4 clusters": clustered(mixed, *FOUR),
    "HC0, 15 rows with high leverage": high_leverage("HC0"),
    "HC3, 15 rows with high leverage": high_leverage("HC3"),
    "HAC, a trend in 40 autocorrelated rows": autocorrelated,
    "Gaussian GLM, 6 rows": small_gaussian_glm,
    "Gamma GLM, groups of 3 and 6": small_gamma_glm,
}
