import io

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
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
    with pytest.raises(bn.BayesNullError, match=r"numerator df is 1, but is 1\.99624 in row 1"):
        bn.tidy(table, estimate=[0.35, 0.5, None])
    with pytest.raises(bn.BayesNullError, match="one value per row"):
        bn.tidy(table, estimate=0.35)


NAN = np.nan
CELLS = smf.ols("Scores ~ C(Group) * Time", MIXED).fit()
TWO_WITHIN = pg.read_dataset("rm_anova2")
BREAKS = np.sqrt(119.689814814815 * np.array([2 / 27, 2 / 18, 4 / 9]))
PHASES = np.sqrt([2 * 6.408974359 / 16, 2 * 0.708974359 / 16, 4 * 0.708974359 * 3 / 16])
FACTORIAL = np.sqrt(CELLS.scale * np.array([2 / 90, 2 / 60, 4 / 30]))
WIDE = MIXED.pivot(index="Subject", columns="Time", values="Scores").to_numpy()
PAIRED = np.sqrt(np.mean([stats.sem(WIDE[:, i] - WIDE[:, i - 1]) ** 2 for i in range(3)]))


def mixed():
    return pg.mixed_anova(MIXED, between="Group", **WITHIN)


def linear(formula, **options):
    return anova_lm(smf.ols(f"Scores ~ {formula}", MIXED).fit(), **options)


# Each source, with the n_eff and se of its tested rows.
SIZES = {
    "one-way": (lambda: pg.anova(MIXED, "Scores", "Time"), [30], NAN),
    "detailed": (
        lambda: pg.anova(MIXED, "Scores", "Time", detailed=True),
        [30],
        np.sqrt(2 * WIDE.var(axis=0, ddof=1).mean() / 60),
    ),
    "two-way": (lambda: pg.anova(MIXED, "Scores", ["Group", "Time"]), [45, 30, 15], FACTORIAL),
    "welch": (lambda: pg.welch_anova(MIXED, "Scores", "Time"), [NAN], NAN),
    "ancova": (lambda: pg.ancova(MIXED, "Scores", "Time", "Subject"), [30, 45], NAN),
    "rm": (lambda: pg.rm_anova(MIXED, **WITHIN), [60], NAN),
    "rm detailed": (lambda: pg.rm_anova(MIXED, **WITHIN, detailed=True), [60], PAIRED),
    "AnovaRM": (lambda: AnovaRM(MIXED, "Scores", "Subject", ["Time"]).fit(), [60], NAN),
    "anova_lm": (lambda: anova_lm(CELLS), [45, 30, 15], FACTORIAL),
    "no error row": (lambda: anova_lm(CELLS).dropna(), [NAN] * 3, NAN),
    "dummy type III": (lambda: anova_lm(CELLS, typ=3), [NAN, NAN, 15], [NAN, NAN, FACTORIAL[2]]),
    "type III": (lambda: linear("C(Group, Sum) * C(Time, Sum)", typ=3), [45, 30, 15], FACTORIAL),
    "slope": (lambda: linear("Time * Subject"), [30, 45, NAN], NAN),
    "spline": (lambda: linear("bs(Subject, df=4)"), [45], NAN),
    "terms": (lambda: CELLS.wald_test_terms(scalar=False), [NAN] * 3, NAN),
    "chi2": (lambda: FIT.wald_test(np.eye(2), use_f=False, scalar=True), [NAN], NAN),
    "f_oneway": (lambda: stats.f_oneway(*WIDE.T), [30], NAN),
    "afex_between": (None, [13.5, 9, 4.5], BREAKS),
    "afex_uncorrected": (None, [8 / 3, 16, 8 / 3], PHASES),
    "car_repeated": (None, [8 / 3, 16, 8 / 3], PHASES),
    "afex_corrected": (None, [8 / 3, 16, 8 / 3], NAN),
    "afex_nice": (None, [8 / 3, 16, 8 / 3], NAN),
    "base_anova": (None, [13.5, 9, NAN], NAN),
    "broom_aov": (None, [13.5, 9], NAN),
    "car_anova": (None, [NAN] * 3, NAN),
    "car_wald": (None, [NAN] * 2, NAN),
    "base_nested": (None, [NAN], NAN),
    "broom_strata": (None, [NAN] * 3, NAN),
    "lmertest_anova": (None, [NAN], NAN),
}


@pytest.mark.parametrize("name", SIZES)
def test_sizes_and_bayes_factors(name):
    make, n_eff, se = SIZES[name]
    source = make() if make else r_table(name)
    table = bn.tidy(source)
    tested = table["f"].notna().to_numpy()
    rows = table[tested]
    assert_allclose(rows["n_eff"], n_eff)
    assert_allclose(rows["se"], se)
    for prior, role in (bn.JZS(), "n_eff"), (bn.Normal(0, 2), "se"):
        given = {role: 3.0} if rows[role].isna().all() else {}
        if given:
            with pytest.raises(bn.BayesNullError, match=rf"bayesnull\.anova.*{role}="):
                bn.attach(source, prior)
        size = given or {role: rows[role]}
        expected = bn.bayes_factor_f(rows["f"], rows["df1"], rows["df"], prior, **size).bf10
        for each in (source, table):
            result = bn.attach(each, prior, **given)
            assert_allclose(result["bf10"][tested], expected)
            assert result["bf10"][~tested].isna().all()
            assert_allclose(bn.bayes_factor(result).bf10, result["bf10"])


@pytest.mark.parametrize(
    ("name", "df1", "df"),
    [
        ("afex_corrected", [2, 1.74142, 3.48284], [13, 22.63846, 22.63846]),
        ("afex_nice", [2, 1.74, 3.48], [13, 22.64, 22.64]),
        ("base_nested", [2], [50]),
        ("broom_strata", [1, 1, 1], [15, 15, 15]),
        ("car_wald", [1, 2], [np.inf, np.inf]),
    ],
)
def test_df_of_r_tables(name, df1, df):
    rows = bn.tidy(r_table(name)).dropna(subset="f")
    assert_allclose([rows["df1"], rows["df"]], [df1, df], rtol=1e-6)


def test_mixed_anova_has_the_reference_values():
    assert_allclose(bn.attach(mixed(), bn.JZS())["bf10"], [2.0959, 1.17279, 0.856367], rtol=2e-5)
    assert bn.tidy(mixed())["term"].tolist() == ["Group", "Time", "Group x Time"]
    row = bn.attach(mixed(), {"Group x Time": bn.Normal(0, 0.9)}).iloc[2]
    expected = [0.355353, 0.586924, 1.40266, 2 * 0.99812]
    assert_allclose(row[["se", "estimate", "bf10", "df1"]].astype(float), expected, rtol=1e-5)
    assert "equal cells" in bn.tidy(mixed())["note"][0]


def test_two_within_factors_have_the_se_of_a_paired_test():
    table = bn.tidy(pg.rm_anova(TWO_WITHIN, "Performance", ["Time", "Metric"], "Subject"))
    means = TWO_WITHIN.pivot_table("Performance", "Subject", "Time")
    assert_allclose(table["se"][0], stats.sem(means["Post"] - means["Pre"]))
    assert_allclose(table["n_eff"], 10)


def test_stacked_and_untidy_tables_read_like_the_originals():
    tables = [pg.anova(data, "Scores", ["Group", "Time"]) for data in (MIXED, MIXED[::2])]
    stacked = pd.concat(tables, ignore_index=True).rename(columns=lambda name: f" {name.lower()}")
    saved = pd.read_csv(io.StringIO(stacked.to_csv(index=False)), dtype=str)
    expected = pd.concat([bn.attach(table, bn.JZS()) for table in tables])
    assert_allclose(bn.attach(saved, bn.JZS())["bf10"], expected["bf10"])


@pytest.mark.parametrize("make", [mixed, lambda: anova_lm(CELLS), lambda: r_table("broom_aov")])
def test_results_that_lost_their_record_are_still_f_tests(make):
    result = bn.attach(make(), bn.JZS())
    again = bn.attach(result.iloc[:, :-1].drop(columns="note"), bn.JZS(), suffix="_2")
    assert_allclose(again["bf10_2"], result["bf10"])


def test_the_estimate_follows_a_new_se():
    for source in (mixed(), bn.tidy(mixed()), bn.attach(mixed(), bn.JZS())):
        assert_allclose(bn.tidy(source, se=2.0)["estimate"], 2 * np.sqrt(mixed()["F"]))
    with pytest.raises(bn.BayesNullError, match="null of an F must be 0"):
        bn.tidy(mixed(), null=1)


def test_f_oneway_gives_up_its_df():
    rng = np.random.default_rng(1)
    for _ in range(20):
        groups = [rng.normal(size=(n, 3)) for n in rng.integers(2, 300, rng.integers(2, 9))]
        table = bn.tidy(stats.f_oneway(*groups))
        assert_array_equal(table["df1"], len(groups) - 1)
        assert_array_equal(table["df"], sum(map(len, groups)) - len(groups))
    with pytest.raises(bn.BayesNullError, match="does not keep its df"):
        bn.tidy(stats.f_oneway(*WIDE.T, equal_var=False))


@pytest.mark.parametrize("table", [mixed, lambda: bn.tidy(mixed())])
def test_dask_gives_the_same(table):
    lazy = bn.attach(dd.from_pandas(table(), npartitions=2), bn.JZS())
    assert_allclose(lazy.compute()["bf10"], bn.attach(mixed(), bn.JZS())["bf10"])


def test_an_error_row_is_not_called_missing():
    last = bn.report(bn.attach(anova_lm(FIT), bn.JZS())).splitlines()[-1]
    assert last == "Residual: no result. Note: an error row has no test."
