"""A table has one reading, or is refused. Damage to it never gives another number."""

import io

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn
from adapters.samples import DATA, PRIOR, python_table, r_table
from adapters.typed import TYPED, Z, read

NUMBERS = ["estimate", "se", "df"]
MIXED = pg.read_dataset("mixed_anova")


@pytest.mark.parametrize("name", TYPED)
def test_layouts(name):
    text, rows, options = TYPED[name]
    result = bn.attach(read(text), PRIOR, **options)
    for effects in (bn.tidy(read(text), **options), bn.tidy(read(result.to_csv(index=False)))):
        tested = effects.dropna(subset="se")
        assert tested["term"].tolist() == list(rows)
        assert_allclose(tested[NUMBERS], list(rows.values()), rtol=1e-7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("term,b,SE,Satterthwaite DF\nx,3.1,1.05,4.2", "'Satterthwaite DF' may hold the df"),
        ("term,b,SE,df,df_resid\nx,3.1,1.05,4.2,30", "Choose one with df="),
        ("term,Mean,SE,Difference\nx,14.2,0.39,1.42", "may belong to column 'Mean'"),
        ("term,Difference,Cohen's d,SE\nx,1.42,0.61,0.26", "may belong to"),
        ("trial,gain,beta,alpha,SE\nx,0.31,0.2,0.05,0.12", "'beta' as the estimate.*'gain'"),
        ("term,b,SE,lower,upper\nx,3.1,1.05,0.984,5.216", "df="),
        ("term,b,SE,t(df)\nx,1.2,0.5,2.4 (5)", "may hold the df"),
        ("Variable,DF,Estimate,StdErr,tValue,Probt\nx,1,5.2,.5,10.4,<.0001", "no error df"),
        ("term,t,df,Cohen's d\nx,2.4,18,0.55", "no estimate"),
        ("term,b,SE,p\nx,0.02,0.00,<.001", "must be positive"),
        ("term,b,SE,T-score\nx,1.2,0.5,2.4", "no error df"),
        ("term,b,SE,ddl\nx,1.2,0.5,4", "may hold the df"),
        ("term,Mean,SE,Difference\nx,14,0.39,1.42", "may belong to column 'Mean'"),
        ("term,Estimate,Adjusted,SE\nx,1.2,0.8,0.4", "may belong to column 'Adjusted'"),
        ("term,logHR,HR,SE\nx,-0.274,0.76,0.118", "may belong to column 'HR'"),
        ("term,A,SE A,B,SE B\nx,5.2,0.3,4.1,0.4", "no estimate"),
        ("term,logFC,t,B\nx,1.2,2.4,-3.1", "df="),
    ],
)
def test_two_readings_are_refused(text, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.tidy(read(text))


@pytest.mark.parametrize("df", [3, 5, 6, 12, 29])
@pytest.mark.parametrize("level", [0.9, 0.95, 0.99])
def test_an_interval_with_few_df_is_never_a_z_interval(df, level):
    estimate, se = np.array([3.1415926535, -0.5772156649]), np.array([1.0986122886, 0.6931471805])
    lower, upper = stats.t.interval(level, df, estimate, se)
    table = pd.DataFrame({"b": estimate, "SE": se, "lower": lower, "upper": upper})
    headed = table.rename(columns={end: f"{level:.0%} CI {end}" for end in ("lower", "upper")})
    assert bn.tidy(headed)["df"].tolist() == [df, df]
    if level != 0.95:
        with pytest.raises(bn.BayesNullError, match="df="):
            bn.tidy(table)


def test_single_precision_through_csv():
    table = r_table("broom_lm")
    single = table.astype(dict.fromkeys(table.columns[1:], "float32"))
    for copy in (single, read(single.to_csv())):
        assert bn.tidy(copy)["df"].tolist() == [29] * 3


def test_a_term_names_its_rows_in_every_block():
    table = read(TYPED["SPSS models"].text)
    by_name = bn.attach(table, {"dose": bn.HalfNormal(2)})["bf10"]
    assert by_name.notna().tolist() == [False, True, False, True]
    assert_allclose(bn.attach(table, bn.HalfNormal(pd.Series({"dose": 2})))["bf10"], by_name)
    assert bn.attach(table, {"Model 2: dose": PRIOR})["bf10"].count() == 1


class TestPrinted:
    table = read("Study,HR,lower,upper,p\nA,0.76,0.56,1.03,0.08\nB,1.08,0.81,1.44,0.6")
    options = frozendict(ci=("lower", "upper"), ratio=True)

    def test_a_hazard_ratio_and_its_interval(self):
        result = bn.attach(self.table, bn.HalfNormal(np.log(0.7)), **self.options)
        assert result.loc[0, ["se", "bf10"]].tolist() == pytest.approx([0.155456, 2.80382], 1e-5)
        assert_allclose(result.bayesnull.bayes_factor().bf10, result["bf10"])
        for source in (self.table, result, bn.tidy(result).join(self.table[["lower", "upper"]])):
            effects = bn.tidy(source, **self.options)
            assert_allclose(effects[NUMBERS], result[NUMBERS])
            assert set(effects["scale"]) == {"log hazard ratio"}

    def test_values_a_null_and_p(self):
        effects = bn.tidy(self.table, ci=([0.56, 0.81], self.table["upper"]), ratio=True, null=1.3)
        assert_allclose(effects["se"], np.log([1.03 / 0.56, 1.44 / 0.81]) / (2 * Z))
        assert_allclose(effects["null"], np.log(1.3))
        by_p = bn.tidy(self.table, p="p", ratio=True, df=9)
        assert_allclose(by_p["se"], np.abs(np.log([0.76, 1.08])) / stats.t.isf([0.04, 0.3], 9))

    @pytest.mark.parametrize(
        ("ratios", "logs"), [("broom_glm_exp", "broom_glm"), ("emmeans_odds_ratio", "emmeans_link")]
    )
    def test_the_statistic_shows_the_scale_of_the_se(self, ratios, logs):
        found, expected = bn.tidy(r_table(ratios), ratio=True), bn.tidy(r_table(logs))
        assert_allclose(found[[*NUMBERS, "null"]], expected[[*NUMBERS, "null"]])

    def test_an_interval_uses_the_df_that_the_table_fixes(self):
        table = r_table("broom_lm")
        effects = bn.tidy(table.drop(columns="std.error"), ci=("conf.low", "conf.high"))
        assert_allclose(effects[NUMBERS], bn.tidy(table)[NUMBERS])

    @pytest.mark.parametrize(
        ("change", "options", "message"),
        [
            ({"p": ["< .05", ".6"]}, {"p": "p", "ratio": True}, "must be exact"),
            ({}, {"estimate": "HR", "ci": ("lower", "upper")}, "ratio=True"),
            ({}, {"ci": ("lower", "upper"), "p": "p"}, "only one"),
            ({}, {"ci": ("lower", "uper"), "ratio": True}, "Did you mean 'upper'"),
            ({}, {"ratio": True}, r"ci=\(lower, upper\)"),
            ({"SE": 0.1, "p": np.nan}, {"ratio": True}, "SE of the ratio or of its log"),
        ],
    )
    def test_refusals(self, change, options, message):
        with pytest.raises(bn.BayesNullError, match=message):
            bn.tidy(self.table.assign(**change), **options)

    def test_a_fit_has_no_ratios(self):
        with pytest.raises(bn.BayesNullError, match="link scale"):
            bn.tidy(smf.logit("event ~ x", DATA).fit(disp=0), ratio=True)


class TestOverlap:
    def combined(self, table, prior=PRIOR):
        return bn.attach(table, prior).bayesnull.bayes_factor().combine("independent")

    @pytest.mark.parametrize(
        "source",
        [
            lambda: r_table("broom_lm"),
            lambda: r_table("emmeans_pairs"),
            lambda: read(TYPED["JASP numbered levels"].text)[:2],
            lambda: pg.pairwise_tukey(DATA, "y", "group"),
            lambda: pg.pairwise_tests(
                MIXED, "Scores", "Group", "Time", "Subject", return_desc=True
            ),
            lambda: bn.contrast(DATA, {"group": "pairwise"}, dv="y", between="group"),
        ],
    )
    def test_dependent_rows_are_refused(self, source):
        with pytest.raises(bn.BayesNullError, match="not independent"):
            self.combined(source())

    @pytest.mark.parametrize(
        "source",
        [
            lambda: read(TYPED["escalc"].text),
            lambda: read(TYPED["emmeans by group"].text),
            lambda: read("studlab,treat1,treat2,TE,seTE\nA,x,z,0.5,0.2\nB,y,z,0.1,0.3"),
            lambda: read("contrast,estimate,se\na - b,0.5,0.2\na - b,0.1,0.3"),
            lambda: bn.ttest(DATA, "y", between="event", levels=(1, 0), by="group"),
        ],
    )
    def test_studies_are_combined(self, source):
        assert np.isfinite(self.combined(source()).log_bf10)

    @pytest.mark.parametrize("labelled", [True, False])
    def test_stacked_models_differ(self, labelled):
        first = r_table("broom_lm").assign(df=29)
        table = pd.concat([first, first], ignore_index=True)
        table = table.assign(site=np.repeat(["a", "b"], 3)) if labelled else table
        assert np.isfinite(self.combined(table, {first["term"][1]: PRIOR}).log_bf10)
        with pytest.raises(bn.BayesNullError, match="not independent"):
            self.combined(table)


def retyped_headings(table, rng):
    style = rng.choice([str.upper, str.lower, " {} ".format, lambda text: text.replace(".", " ")])
    return table.rename(columns=lambda text: text if "Unnamed" in text else style(text))


def blank_rows(table, rng):
    return table.reindex(np.insert(table.index, rng.integers(len(table) + 1, size=2), [-1, -2]))


def text_numbers(table, rng):
    return table.map(lambda cell: f" {cell} ".replace("-", rng.choice(["-", "−"])), "ignore")


def row_order(table, rng):
    return table.sample(frac=1, random_state=rng)


def column_order(table, rng):
    return table.sample(frac=1, axis=1, random_state=rng)


def footnote(table, rng):
    cells = dict.fromkeys(table.columns[: rng.choice([1, 99])], "Note. Tests are two-sided.")
    return pd.concat([table, pd.DataFrame(cells, index=[-3])])


def through_csv(table, rng):
    return pd.read_csv(io.StringIO(table.to_csv(index=False))).set_axis(table.index)


DAMAGE = [
    retyped_headings,
    blank_rows,
    text_numbers,
    row_order,
    column_order,
    footnote,
    through_csv,
]
REAL = "broom_lm broom_glm broom_mixed broom_welch broom_cor emmeans_null summary_lm lmertest"
GOOD = {
    **{name: lambda case=case: (read(case.text), case.options) for name, case in TYPED.items()},
    **{name: lambda name=name: (r_table(name), {}) for name in REAL.split()},
    "lifelines": lambda: (python_table("lifelines_cox"), {}),
    "pyfixest": lambda: (python_table("pyfixest"), {}),
    "pg.ttest": lambda: (pg.ttest(DATA["y"], DATA["y2"]).reset_index(drop=True), {}),
    "pg.corr": lambda: (pg.pairwise_corr(DATA[["x", "w", "y"]]), {}),
    "pg.pairwise": lambda: (pg.pairwise_tests(DATA, "y", "group", return_desc=True), {}),
    "pg.linear": lambda: (pg.linear_regression(DATA[["x", "w"]], DATA["y"]).copy(), {}),
}


@pytest.mark.parametrize("name", GOOD)
def test_damage_gives_the_same_numbers_or_a_refusal(name):
    table, options = GOOD[name]()
    expected, rng = bn.tidy(table, **options), np.random.default_rng(list(name.encode()))
    read_count = 0
    for _ in range(10):
        damaged = table
        for at in np.sort(rng.choice(len(DAMAGE), 3, replace=False)):
            damaged = DAMAGE[at](damaged, rng)
        try:
            effects = bn.tidy(damaged, **options)
        except bn.BayesNullError:
            continue
        read_count += 1
        assert_allclose(effects.loc[table.index, NUMBERS], expected[NUMBERS], rtol=1e-7)
        assert effects["se"].count() == expected["se"].count()
    assert read_count >= 5


RATIOS = pd.DataFrame({"term": ["a", "b"], "estimate": [0.76, 1.3]})


@pytest.mark.parametrize("null", [None, 1.2])
@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"lo": [0.56, 0.9], "hi": [1.03, 1.88]}, {"ci": ("lo", "hi")}),
        ({"se": [0.15, 0.19]}, {"se": "se"}),
        ({"p.value": [0.07, 0.16]}, {"p": "p.value"}),
    ],
)
def test_ratios_headed_estimate_stay_ratios_in_a_saved_result(columns, options, null):
    table = RATIOS.assign(**columns)
    numbers = [*NUMBERS, "null"]
    expected = bn.tidy(table, ratio=True, null=null, **options)[numbers]
    assert_allclose(expected["estimate"], np.log(RATIOS["estimate"]))
    saved = read(bn.attach(table, PRIOR, ratio=True, null=null, **options).to_csv(index=False))
    for copy in (saved, saved.drop(columns="bayesnull_record")):
        for again in ({}, {"ratio": True}, {"estimate": "estimate"}):
            assert_allclose(bn.tidy(copy, **again)[numbers], expected)


def test_ratios_stacked_on_differences_need_their_record():
    table = RATIOS.assign(se=0.2)
    both = pd.concat([bn.attach(table, PRIOR, se="se", ratio=True), bn.attach(table, PRIOR)])
    assert_allclose(bn.tidy(both)["estimate"], [*np.log([0.76, 1.3]), 0.76, 1.3])
    with pytest.raises(bn.BayesNullError, match="separate tables"):
        bn.tidy(both.drop(columns="bayesnull_record"))


def test_analysis_of_deviance_has_the_last_residual_df_and_no_sizes():
    text = """,Df,Deviance,Resid. Df,Resid. Dev,F,Pr(>F)
    null,,,59,130,,
    g,2,12,57,118,2.95,0.061
    x,1,4,56,114,1.96,0.167"""
    effects = bn.tidy(read(text))[1:]
    assert effects["df"].tolist() == [56, 56]
    assert effects[["se", "n_eff"]].isna().all(axis=None)


@pytest.mark.parametrize(
    "text",
    [
        ",Sum Sq,Df,F values,Pr(>F)\ng,12,2,3,0.0577\nResiduals,114,57,,",
        """,Df,Sum Sq,Mean Sq,F value,Pr(>F)
        time,2,12,6,3,0.0577
        group:time,2,4,2,1,0.374
        Residuals,56,112,2,,""",
    ],
    ids=["GLM", "stratum"],
)
def test_an_anova_that_is_not_of_one_linear_model_is_not_sized(text):
    effects = bn.tidy(read(text))
    assert effects["f"].iloc[0] == 3
    assert effects[["se", "n_eff"]].isna().all(axis=None)


@pytest.mark.parametrize("sides", ["Group A,Group B", "Level i,Level j", "Drug,Control"])
def test_a_typed_difference_is_named_by_both_sides(sides):
    table = read(f"{sides},Difference,SE\na,b,1.2,0.5\nd,c,0.2,0.5")
    assert bn.tidy(table)["term"].tolist() == ["a vs b", "d vs c"]


@pytest.mark.parametrize("headings", ["coef,exp(coef),se(coef)", "logHR,HR,SE logHR", "b,SD,SE"])
def test_an_se_that_can_only_be_the_estimates_may_follow_another_column(headings):
    effects = bn.tidy(read(f"{headings}\n-0.274,0.76,0.155"))
    assert_allclose(effects[["estimate", "se"]], [[-0.274, 0.155]])


def test_ez_and_rstatix_anova_tables_are_read():
    effects = bn.tidy(read("Effect,DFn,DFd,F,p,p<.05,ges\ng,2,18,3.0,0.075,,0.1"))
    assert effects[["f", "df1", "df"]].to_numpy().tolist() == [[3, 2, 18]]


def test_a_path_is_named_in_its_own_order_whatever_that_of_the_columns():
    table = read(TYPED["lavaan"].text)
    assert bn.tidy(table.iloc[:, ::-1])["term"].tolist() == ["y ~ x", "m ~ x", "f =~ y1"]


def test_a_damaged_result_does_not_pass_its_ratios_for_logs():
    result = bn.attach(RATIOS.assign(se=0.2), PRIOR, se="se", ratio=True)
    retitled = result.rename(columns=lambda name: name.replace("_", " ").title())
    assert_allclose(bn.tidy(retitled)["estimate"], np.log(RATIOS["estimate"]))
    with pytest.raises(bn.BayesNullError, match="must have its record"):
        bn.tidy(result.assign(bayesnull_record=[result["bayesnull_record"][0], None]))
