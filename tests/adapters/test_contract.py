"""What every adapter must do. Each case gives a source and its own unadjusted two-sided p."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.othermod.betareg import BetaModel
from statsmodels.stats.meta_analysis import combine_effects
from statsmodels.stats.multicomp import pairwise_tukeyhsd
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

import bayesnull as bn
from adapters.samples import DATA, PRIOR, column, p_values, python_table, r_table
from bayesnull.effects import COLUMNS

X, Y, Y2 = DATA["x"], DATA["y"], DATA["y2"]
CLUSTERED = {"cov_type": "cluster", "cov_kwds": {"groups": DATA["cluster"]}}
OLS = smf.ols("y ~ x + w", DATA)
GROUPS = smf.ols("y ~ group", DATA).fit()
TWO_MEANS = CompareMeans.from_data(Y, Y2[:40])
COUNTS = sm.stats.Table2x2([[30, 10], [20, 20]])


def fitted(fit, rows=None):
    return fit, np.asarray(fit.pvalues).T.ravel()[:rows]


def with_our_df(fit, rows=None):
    """The statistic is the fit's own. test_degrees.py checks the df."""
    return fit, 2 * stats.t.sf(np.abs(np.asarray(fit.tvalues)[:rows]), bn.tidy(fit)["df"])


def own(result):
    return result, result.pvalue


def listed(table, name):
    return table, column(table, name).astype(float)


def pairwise_p():
    return GROUPS.t_test_pairwise("group").result_frame["P>|t|"]


def welch_p():
    a, b, c = (Y[DATA["group"] == level] for level in "abc")
    return [stats.ttest_ind(*pair, equal_var=False).pvalue for pair in [(a, b), (a, c), (b, c)]]


def margins(fit, as_frame=False):
    result = fit.get_margeff()
    return result.summary_frame() if as_frame else result, np.ravel(result.pvalues.T)


def meta_analysis():
    result = combine_effects(np.array([0.1, 0.9, -0.4, 0.5]), np.array([0.04, 0.05, 0.09, 0.02]))
    table = result.summary_frame()
    return result, 2 * stats.norm.sf(np.abs(table["eff"] / table["sd_eff"]))


def mediation():
    table = pg.mediation_analysis(DATA, x="x", m="w", y="y", n_boot=5, seed=1)
    return table, table["pval"].mask(table["path"] == "Indirect")


def fisher(source, r, n):
    """Upstream tests r with t, so the reference is the z test behind its confidence interval."""
    return source, 2 * stats.norm.sf(np.abs(np.arctanh(r)) * np.sqrt(n - 3))


CASES = {
    "ols": lambda: fitted(OLS.fit()),
    "ols arrays": lambda: fitted(sm.OLS(Y.to_numpy(), sm.add_constant(X.to_numpy())).fit()),
    "ols hc3 z": lambda: with_our_df(OLS.fit(cov_type="HC3")),
    "ols hc3 t": lambda: with_our_df(OLS.fit().get_robustcov_results("HC3")),
    "ols cluster z": lambda: with_our_df(OLS.fit(**CLUSTERED)),
    "ols cluster t": lambda: with_our_df(OLS.fit(**CLUSTERED, use_t=True)),
    "wls": lambda: fitted(smf.wls("y ~ x", DATA, weights=1 + DATA["cluster"]).fit()),
    "gls": lambda: fitted(smf.gls("y ~ x", DATA, sigma=1.0 + DATA["cluster"]).fit()),
    "quantreg": lambda: fitted(smf.quantreg("y ~ x", DATA).fit()),
    "rlm": lambda: with_our_df(smf.rlm("y ~ x", DATA).fit()),
    "glm gaussian": lambda: with_our_df(smf.glm("y ~ x", DATA).fit()),
    "glm t": lambda: fitted(smf.glm("y ~ x", DATA).fit(use_t=True)),
    "glm binomial": lambda: fitted(smf.glm("event ~ x", DATA, family=sm.families.Binomial()).fit()),
    "gee": lambda: with_our_df(smf.gee("y ~ x", "cluster", DATA).fit()),
    "logit": lambda: fitted(smf.logit("event ~ x", DATA).fit(disp=0)),
    "probit": lambda: fitted(smf.probit("event ~ x", DATA).fit(disp=0)),
    "poisson": lambda: fitted(smf.poisson("count ~ x", DATA).fit(disp=0)),
    "negative binomial": lambda: fitted(smf.negativebinomial("count ~ x", DATA).fit(disp=0), 2),
    "zero-inflated": lambda: fitted(sm.ZeroInflatedPoisson(DATA["count"], X).fit(disp=0)),
    "zero-inflated generalized": lambda: fitted(
        sm.ZeroInflatedGeneralizedPoisson(DATA["count"], X).fit(disp=0, maxiter=300), 2
    ),
    "generalized poisson": lambda: fitted(sm.GeneralizedPoisson(DATA["count"], X).fit(disp=0), 1),
    "beta": lambda: fitted(BetaModel(Y.rank() / 121, sm.add_constant(X)).fit(disp=0), 2),
    "conditional logit": lambda: fitted(
        ConditionalLogit(DATA["event"], DATA[["x"]], groups=DATA["cluster"]).fit(disp=0)
    ),
    "glsar": lambda: fitted(sm.GLSAR(Y, sm.add_constant(X), 1).iterative_fit(10)),
    "sarimax": lambda: fitted(sm.tsa.SARIMAX(Y, order=(1, 0, 0), trend="c").fit(disp=0), 2),
    "mnlogit": lambda: fitted(smf.mnlogit("rating ~ x", DATA).fit(disp=0)),
    "ordered": lambda: fitted(OrderedModel(DATA["rating"], X).fit(method="bfgs", disp=0), 1),
    "mixedlm": lambda: with_our_df(smf.mixedlm("y ~ x", DATA, groups="cluster").fit(), 2),
    "phreg": lambda: fitted(smf.phreg("time ~ x + w", DATA).fit()),
    "arima": lambda: fitted(sm.tsa.ARIMA(Y, X, order=(1, 0, 0)).fit(), 3),
    "autoreg": lambda: with_our_df(sm.tsa.AutoReg(Y, 1).fit()),
    "t_test": lambda: own(OLS.fit().t_test("x = 2, w = 0")),
    "t_test z": lambda: own(OLS.fit(cov_type="HC3").t_test("2 = x")),
    "t_test cluster": lambda: own(OLS.fit(**CLUSTERED, use_t=True).t_test("x = 2")),
    "t_test frame": lambda: listed(OLS.fit().t_test("x = 2, w = 0").summary_frame(), "P>|t|"),
    "t_test_pairwise": lambda: (GROUPS.t_test_pairwise("group"), pairwise_p()),
    "pairwise frame": lambda: (GROUPS.t_test_pairwise("group").result_frame, pairwise_p()),
    "tukeyhsd": lambda: (pairwise_tukeyhsd(Y, DATA["group"]), pairwise_p()),
    "summary2": lambda: listed(OLS.fit(**CLUSTERED, use_t=True).summary2().tables[1], "P>|t|"),
    "summary2 z as t": lambda: listed(
        smf.mnlogit("rating ~ x", DATA).fit(disp=0).summary2().tables[1], "P>|t|"
    ),
    "margeff": lambda: margins(smf.logit("event ~ x + w", DATA).fit(disp=0)),
    "margeff frame": lambda: margins(smf.logit("event ~ x + w", DATA).fit(disp=0), True),
    "margeff mnlogit": lambda: margins(smf.mnlogit("rating ~ x + w", DATA).fit(disp=0)),
    "CompareMeans": lambda: (
        TWO_MEANS,
        [TWO_MEANS.ttest_ind(usevar=kind)[1] for kind in ("pooled", "unequal")],
    ),
    "DescrStatsW": lambda: (w := DescrStatsW(X, 1 + DATA["cluster"]), w.ttest_mean()[1]),
    "Table2x2": lambda: (COUNTS, COUNTS.log_oddsratio_pvalue()),
    "meta-analysis": meta_analysis,
    "scipy one sample": lambda: own(stats.ttest_1samp(Y, 9)),
    "scipy paired": lambda: own(stats.ttest_rel(Y, Y2)),
    "scipy welch": lambda: own(stats.ttest_ind(Y, Y2[:40], equal_var=False)),
    "scipy trimmed": lambda: own(stats.ttest_ind(Y, Y2, trim=0.2)),
    "scipy arrays": lambda: own(stats.ttest_1samp(DATA[["x", "y"]], 0.25)),
    "scipy linregress": lambda: own(stats.linregress(X, Y)),
    "scipy pearsonr": lambda: fisher(stats.pearsonr(X, Y), X.corr(Y), 120),
    "pg one sample": lambda: listed(pg.ttest(Y, 9), "p_val"),
    "pg one sample 90%": lambda: listed(pg.ttest(Y, 9, confidence=0.9), "p_val"),
    "pg paired": lambda: listed(pg.ttest(Y, Y2, paired=True), "p_val"),
    "pg welch": lambda: listed(pg.ttest(Y, Y2[:40]), "p_val"),
    "pg pairwise": lambda: listed(
        pg.pairwise_tests(DATA, dv="y", between="group", return_desc=True, padjust="holm"), "p_unc"
    ),
    "pg tukey": lambda: (pg.pairwise_tukey(DATA, dv="y", between="group"), pairwise_p()),
    "pg games-howell": lambda: (pg.pairwise_gameshowell(DATA, dv="y", between="group"), welch_p()),
    "pg linear": lambda: listed(pg.linear_regression(DATA[["x", "w"]], Y), "pval"),
    "pg linear dict": lambda: (d := pg.linear_regression(X, Y, as_dataframe=False), d["pval"]),
    "pg logistic": lambda: listed(pg.logistic_regression(X, DATA["event"]), "pval"),
    "pg mediation": mediation,
    "pg corr": lambda: fisher(pg.corr(X, Y), X.corr(Y), 120),
    "broom lm": lambda: listed(r_table("broom_lm"), "p.value"),
    "broom glm": lambda: listed(r_table("broom_glm"), "p.value"),
    "broom welch": lambda: listed(r_table("broom_welch"), "p.value"),
    "broom one sample": lambda: listed(r_table("broom_one_sample"), "p.value"),
    "broom cor": lambda: fisher(t := r_table("broom_cor"), t["estimate"], 32),
    "summary.lm": lambda: listed(r_table("summary_lm"), "Pr(>|t|)"),
    "emmeans null": lambda: listed(r_table("emmeans_null"), "p.value"),
    "emmeans link": lambda: listed(r_table("emmeans_link"), "p.value"),
    "emmeans trends": lambda: listed(r_table("emmeans_trends"), "p.value"),
    "broom.mixed": lambda: listed(r_table("broom_mixed"), "p.value"),
    "marginaleffects": lambda: listed(r_table("marginaleffects_slopes"), "p.value"),
    "marginaleffects log odds": lambda: listed(r_table("marginaleffects_log_odds"), "p.value"),
    "lifelines cox": lambda: listed(python_table("lifelines_cox"), "p"),
    "lifelines aft": lambda: listed(python_table("lifelines_aft"), "p"),
    "lifelines weibull": lambda: listed(python_table("lifelines_weibull"), "p"),
    "pyfixest clustered": lambda: listed(python_table("pyfixest"), "Pr(>|t|)"),
    "lmerTest": lambda: listed(r_table("lmertest"), "Pr(>|t|)"),
}


@pytest.mark.filterwarnings("ignore:.*penalty.*")
@pytest.mark.parametrize("case", CASES)
def test_contract(case):
    source, p = CASES[case]()
    is_frame = isinstance(source, pd.DataFrame)
    before = source.copy() if is_frame else None

    table, result = bn.tidy(source), bn.attach(source, PRIOR, robustness=False)

    assert tuple(table.columns[:6]) == COLUMNS
    assert (table.dtypes.iloc[1:6] == np.float64).all()
    assert table["term"].notna().all()
    assert_allclose(p_values(table), np.ravel(p), rtol=1e-7)
    assert len(result) == len(table)
    pd.testing.assert_frame_equal(bn.tidy(table), table)
    if is_frame:
        pd.testing.assert_frame_equal(source, before)
        pd.testing.assert_frame_equal(result[source.columns], pd.DataFrame(before))

    as_csv = pd.read_csv(io.StringIO(result.to_csv()))
    for copy in (result, as_csv, pd.read_parquet(io.BytesIO(result.to_parquet()))):
        again = bn.tidy(copy)
        for name in ("estimate", "se", "df", "null"):
            assert_allclose(again[name], table[name], rtol=1e-12)


def test_reading_a_frame_loads_no_heavy_library():
    code = (
        "import sys, pandas as pd, bayesnull as bn;"
        "bn.tidy(pd.DataFrame({'estimate': [1.0], 'se': [2.0]}));"
        "print({'statsmodels', 'pingouin', 'scipy.stats', 'scipy.optimize', 'matplotlib'}"
        " & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
