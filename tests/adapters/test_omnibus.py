import numpy as np
import pingouin as pg
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose, assert_array_equal
from statsmodels.stats.anova import AnovaRM, anova_lm

import bayesnull as bn
from adapters.samples import DATA, PRIOR, r_table

MIXED = pg.read_dataset("mixed_anova")
WITHIN = {"dv": "Scores", "within": "Time", "subject": "Subject"}
FIT = smf.ols("y ~ arm", DATA).fit()
ONE_DF = {
    "anova_lm": lambda: anova_lm(FIT),
    "rounded": lambda: anova_lm(FIT).round(6),
    "nested": lambda: anova_lm(smf.ols("y ~ 1", DATA).fit(), FIT),
    "f_test": lambda: FIT.f_test([0, 1]),
    "pg.anova": lambda: pg.anova(DATA, "y", "arm"),
    "detailed": lambda: pg.anova(DATA, "y", "arm", detailed=True),
}
OTHERS = {
    "AnovaRM": lambda: AnovaRM(MIXED, "Scores", "Subject", ["Time"]).fit(),
    "wald_test": lambda: FIT.wald_test(np.eye(2), use_f=False, scalar=True),
    "wald_test_terms": lambda: FIT.wald_test_terms(scalar=True),
    "rm_anova": lambda: pg.rm_anova(MIXED, **WITHIN),
    "mixed_anova": lambda: pg.mixed_anova(MIXED, between="Group", **WITHIN),
    "welch_anova": lambda: pg.welch_anova(DATA, "y", "group"),
    "ancova": lambda: pg.ancova(DATA, "y", "group", "x"),
    "broom": lambda: r_table("broom_aov"),
    "lmerTest": lambda: r_table("lmertest_anova"),
}


@pytest.mark.parametrize("name", ONE_DF | OTHERS)
def test_refusal_shows_the_contrast_call(name):
    with pytest.raises(bn.BayesNullError, match=r"bayesnull\.contrast\(.*estimate="):
        bn.attach((ONE_DF | OTHERS)[name](), bn.JZS())


@pytest.mark.parametrize("name", ONE_DF)
def test_one_df_with_an_estimate_is_the_t_test(name):
    source, estimate = ONE_DF[name](), FIT.params.iloc[1]
    effects = bn.tidy(source, estimate=estimate)
    tested = ~np.isnan(effects.se)
    assert_allclose(effects.se[tested], [FIT.bse.iloc[1]], rtol=1e-5)
    assert effects.df[tested].tolist() == [118]
    again = bn.tidy(bn.attach(source, PRIOR, estimate=estimate))
    assert_array_equal([again.se, again.df], [effects.se, effects.df])


@pytest.mark.parametrize("name", ["anova_lm", "nested", "pg.anova", "detailed"])
def test_an_anova_tested_zero_whatever_the_null(name):
    effects = bn.tidy(ONE_DF[name](), estimate=FIT.params.iloc[1], null=5)
    assert_allclose(effects["se"].dropna(), [FIT.bse.iloc[1]])


def test_an_f_test_tested_the_given_null():
    effects = bn.tidy(FIT.f_test(([0, 1], 5)), estimate=FIT.params.iloc[1], null=5)
    assert_allclose(effects["se"], [FIT.bse.iloc[1]])


@pytest.mark.parametrize(("options", "df"), [({}, 118), ({"cov_type": "HC3"}, np.inf)])
def test_wald_tests_of_terms_are_squares(options, df):
    fit = FIT.model.fit(**options)
    effects = bn.tidy(fit.wald_test_terms(scalar=True), estimate=fit.params.to_numpy())
    assert_allclose(effects["se"], fit.bse)
    assert effects["df"].tolist() == [df, df]


def test_estimates_go_only_to_rows_with_one_df():
    table = pg.mixed_anova(MIXED, between="Group", **WITHIN)
    assert_array_equal(bn.tidy(table, estimate=[0.35, None, None])["df"], [58, np.nan, np.nan])
    with pytest.raises(bn.BayesNullError, match="numerator df is 1, but is 2 in row 1"):
        bn.tidy(table, estimate=[0.35, 0.5, None])
    with pytest.raises(bn.BayesNullError, match="one value per row"):
        bn.tidy(table, estimate=0.35)
