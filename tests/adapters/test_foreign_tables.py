"""Tables from other programs. R wrote those in r/; the inline ones copy only the headings."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import bayesnull as bn
from adapters.samples import PRIOR, p_values, r_table

INF = np.inf


def read(text, **options):
    return pd.read_csv(io.StringIO(text), sep=";", **options)


@pytest.mark.parametrize(
    ("text", "df"),
    [
        ("Predictor;Estimate;SE;t;df;p\ndose;1.20;0.50;2.40;18;0.027", 18),
        (" TERM ;  estimate ; STD.ERROR ;Z\n dose ;1.2;0.5;2.4", INF),
        (";Estimate;Std..Error;df;t.value;Pr...t..\ndose;1.2;0.5;17.3;2.4;0.03", 17.3),
        ("covariate;coef;exp(coef);se(coef);cmp to;z;p\ndose;1.2;3.32;0.5;0;2.4;0.02", INF),
        ("Model;;B;S.E.;Wald;df;Sig.;Exp(B)\nStep 1;dose;1.200;.500;5.760;1;.016;3.320", INF),
        (";Estimate;Standard Error;Odds Ratio;z;Wald Statistic;df\ndose;1.2;.5;3.3;2.4;5.8;1", INF),
        (
            ";F;Sig.;t;df;Sig. (2-tailed);Mean Difference;Std. Error Difference\n"
            "dose;.31;.58;2.400;18;.027;1.200;.500",
            18,
        ),
        (";Mean;Std. Deviation;Std. Error Mean;t;df\ndose;1.2;2.18;.5;2.4;18", 18),
        (
            ";t;df;p;Mean Difference;SE Difference;Cohen's d;SE Cohen's d\n"
            "dose;2.4;18;< .001;1.2;0.5;1.07;0.51",
            18,
        ),
        ("var[stud];stat[stud];df[stud];p[stud];md[stud];sed[stud]\ndose;2.4;18;.027;1.2;.5", 18),
        (";Statistic;df;p;Mean difference\ndose;2.40;18.0;0.027;1.20", 18),
        ("Variable;b;SE;t;df\ndose;1.2;0.5;2.40*;18", 18),
        ("Variable;b;SE;t(18)\ndose;1.2;0.5;2.4", 18),
        (";params;bse\ndose;1.2;0.5", INF),
        ("term;B;SE;df;Sig.\ndose;1.200;.500;1;.016", INF),
        ("term;estimate;se;df;Chisq\ndose;1.2;0.5;1;5.76", INF),
        ("term;estimate;se;df;statistic;p\ndose;1.2;0.5;1;5.76;.016", INF),
        ("term;estimate;se;z;df_resid\ndose;1.2;0.5;2.4;5", INF),
        ("term;estimate;se;t;df;p\ndose;1.2;0.5;2.4;1;.251", 1),
        ("term;estimate;se;df\ndose;1.2;0.5;1", 1),
    ],
)
def test_headings(text, df):
    effects = bn.tidy(read(text))
    assert effects.term.tolist() == ["dose"]
    for found in (effects, bn.tidy(bn.attach(read(text), PRIOR))):
        assert_allclose([found.estimate, found.se, found.df], [[1.2], [0.5], [df]])


def test_stacked_spss_header():
    text = (
        ";Unstandardized Coefficients;;Standardized Coefficients;t;Sig.\n"
        ";B;Std. Error;Beta;;\n(Constant);4.100;1.000;;4.100;.001\ndose;1.200;.500;.49;2.400;.027"
    )
    table = bn.tidy(read(text, header=[0, 1]), df=18)
    assert table.iloc[1, :4].tolist() == ["dose", 1.2, 0.5, 18]


def test_rank_test_rows_are_missing():
    text = ";;Statistic;df;Mean difference\ny;Student's t;-2.4;18;-1.2\n;Wilcoxon W;31;;-1.0"
    assert_array_equal(bn.tidy(read(text))["se"], [0.5, np.nan])
    beside_z = read(text).assign(z=[None, -2.1])
    assert_array_equal(bn.tidy(beside_z)["se"], [0.5, np.nan])
    with_se = bn.attach(read(text).assign(SE=0.5), bn.HalfNormal(1))
    assert with_se["bf10"].isna().tolist() == [False, True]


def test_a_joint_wald_test_leaves_the_other_rows_z_tests():
    table = read(";B;S.E.;Wald;df;Sig.\nsite;;;6.1;2;.047\nsite(1);1.200;.500;5.760;1;.016")
    for source in (table, table.drop(columns="Wald"), bn.attach(table, bn.HalfNormal(1))):
        assert bn.tidy(source)["df"][1] == INF


class TestMarginalEffects:
    @pytest.mark.parametrize("name", ["marginaleffects_ratio", "marginaleffects_step_ratio"])
    def test_ratios_need_their_null(self, name):
        table = r_table(name)
        with pytest.raises(bn.BayesNullError, match="null=1"):
            bn.tidy(table)
        assert bn.tidy(table, null=1).loc[0, ["se", "null"]].tolist() == [table["std.error"][0], 1]

    def test_a_hypothesis_is_asked_for(self):
        table = r_table("marginaleffects_hypothesis")
        with pytest.raises(bn.BayesNullError, match="null="):
            bn.tidy(table)
        assert_allclose(p_values(bn.tidy(table, null=0.5)), table["p.value"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("estimate\tse\n1\t2", "sep="),
        ("Table 1;;\nterm;estimate;se\nx;1;2", "header="),
        ("Table 1\nterm;estimate;se\nx;1;2", "header="),
        (";Model 1;;Test\nterm;estimate;se;z\nx;1;2;0.5", "header="),
        ("b;t\n1.2;2.4", "df="),
        ("DF;Parameter Estimate;Standard Error;t Value;Pr > |t|\n1;1.2;.5;2.4;.027", "df="),
        ("estimate;se;df;F\n1.2;0.5;1;5.76", "df="),
        # 99% z intervals, which round to the same figures as 95% intervals with 5 df.
        ("b;se;lower;upper\n1.23;0.51;-0.08;2.54\n2.31;1.12;-0.57;5.19", "df="),
        ("M;SD;t;df\n9;2.2;2.4;18", "estimate='M'"),
        ("estimate;z;conf.low;conf.high\n3.32;2.40;1.25;8.85", "np.log"),
        ("estimate;statistic;p;conf.low;conf.high\n3.32;2.4;0.016395071849192;1.25;8.85", "np.log"),
        ("no;yes\n30;10\n20;20", "log_odds_ratio"),
        ("b;SE;t;p\n1.2;0.5;2.4;< .05", "df="),
        ("b;t;df\n1.2;2,4;18", "decimal=','"),
        ("OR;SE\n3.3;0.5", "np.log"),
        ("estimate;se;p\n3.32;0.50;0.016", "np.log"),
        ("estimate;se;ci_lower;ci_upper\n3.32;0.50;1.25;8.85", "np.log"),
        ("term;contrast;estimate;std_error\nx;mean(1) / mean(0);1.2;0.5", "null=1"),
    ],
)
def test_refusals_name_the_fix(text, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.tidy(read(text))


class TestStatistic:
    @pytest.mark.filterwarnings("ignore:The estimate and SE are so rounded")
    @pytest.mark.parametrize("style", ["%.1f", "%.2f", "%.3f", "%.3g", "%.2e"])
    def test_rounding_alone_never_refuses(self, style):
        rng = np.random.default_rng(3)
        se, t = 10 ** rng.uniform(-1, 5, 3000), rng.normal(0, 2, 3000)
        exact = pd.DataFrame({"b": t * se, "SE": se, "t": t, "df": 20})
        rounded = pd.read_csv(io.StringIO(exact.to_csv(float_format=style)))
        assert_array_equal(bn.tidy(rounded)["se"], rounded["SE"])
        assert_array_equal(bn.tidy(rounded.abs().assign(b=rounded["b"]))["estimate"], rounded["b"])

    def test_coarse_rounding_is_pointed_out(self):
        table = read("term;b;SE;t;df\ndose;1.20;0.50;2.40;40\nage;0.02;0.01;1.30;40")
        with pytest.warns(bn.BayesNullWarning, match=r"2 where the table has 1\.3.* with 1\."):
            assert bn.tidy(table)["se"].tolist() == [0.5, 0.01]

    def test_an_estimate_may_be_reversed(self):
        table = r_table("broom_lm")
        effects = bn.tidy(table, estimate=-table["estimate"])
        assert_array_equal(effects[["estimate", "se"]], table[["estimate", "std.error"]] * [-1, 1])
        assert effects["df"].tolist() == [29, 29, 29]

    @pytest.mark.parametrize("decimals", [3, 12])
    def test_a_new_null_leaves_the_se_from_t_alone(self, decimals):
        table = r_table("broom_lm").assign(df=29)
        effects = bn.tidy(table.drop(columns="std.error").round(decimals), null=-1)
        assert_allclose(effects["se"], table["std.error"], rtol=10.0**-decimals)

    def test_hidden_null_is_asked_for(self):
        table = read("term;estimate;std_error;statistic;df\nx;1.214;0.503;1.419;18")
        for overrides in ({}, {"null": 2}):
            with pytest.raises(bn.BayesNullError, match="null="):
                bn.tidy(table, **overrides)
        assert bn.tidy(table, null=0.5)["null"][0] == 0.5

    def test_another_null_may_be_tested(self):
        assert bn.tidy(r_table("broom_lm"), null=1)["df"].tolist() == [29, 29, 29]

    def test_equivalence_statistic_is_refused_until_the_se_is_given(self):
        table = r_table("emmeans_equivalence")
        with pytest.raises(bn.BayesNullError, match="se="):
            bn.tidy(table)
        vouched = bn.tidy(table, se=table["SE"])
        pd.testing.assert_frame_equal(vouched, bn.tidy(r_table("emmeans_pairs")))

    @pytest.mark.parametrize("overrides", [{}, {"null": 1}, {"se": "std.error"}])
    def test_exponentiated_broom(self, overrides):
        table = r_table("broom_glm_exp")
        with pytest.raises(bn.BayesNullError, match=r"estimate=np\.log\(table\['estimate'\]\)"):
            bn.tidy(table, **overrides)
        logged = bn.tidy(table, estimate=np.log(table["estimate"]))
        pd.testing.assert_frame_equal(logged, bn.tidy(r_table("broom_glm")))

    def test_emmeans_on_the_response_scale(self):
        table = r_table("emmeans_odds_ratio")
        ratio = table["odds.ratio"]
        for overrides in ({}, {"estimate": "odds.ratio"}, {"estimate": np.log(ratio)}):
            with pytest.raises(bn.BayesNullError, match="se="):
                bn.tidy(table, **overrides)
        logged = bn.tidy(table, estimate=np.log(ratio), se=table["SE"] / ratio)
        assert_allclose(logged.iloc[:, 1:], bn.tidy(r_table("emmeans_link")).iloc[:, 1:])
        with pytest.raises(bn.BayesNullError, match="link scale"):
            bn.tidy(r_table("emmeans_prob"))


class TestBroomTests:
    @pytest.mark.parametrize("name", ["broom_one_sample", "broom_greater"])
    def test_mu_is_recovered_or_asked_for(self, name):
        table = r_table(name)
        assert bn.tidy(table).loc[0, ["null", "n_eff"]].tolist() == [18, 32]
        with pytest.raises(bn.BayesNullError, match="null="):
            bn.tidy(table.round(2))
        assert bn.tidy(table.round(2), null=18)["se"][0] == pytest.approx(1.065, abs=0.005)

    @pytest.mark.parametrize("name", ["broom_one_sample", "broom_greater", "broom_welch"])
    @pytest.mark.parametrize("null", [-5, 0, 19])
    def test_a_new_null_leaves_the_se_alone(self, name, null):
        table = r_table(name)
        tested = 0 if name == "broom_welch" else 18
        effects = bn.tidy(table, null=null)
        assert_allclose(effects["se"], (table["estimate"] - tested) / table["statistic"])
        assert effects["null"][0] == null

    @pytest.mark.parametrize("name", ["broom_wilcoxon", "broom_tukey"])
    def test_tests_without_an_se_are_refused(self, name):
        with pytest.raises(bn.BayesNullError, match="se="):
            bn.tidy(r_table(name))


class TestDegreesOfFreedom:
    T = np.array([0.0, 0.7, -2.2, 3.1])

    def table(self, df, sides=2):
        p = sides * stats.t.sf(np.abs(self.T), df)
        return pd.DataFrame({"Estimate": self.T / 3, "Std. Error": 1 / 3, "t": self.T, "p": p})

    @pytest.mark.parametrize("df", [1, 7, 17.3, 500, 20_000])
    def test_p_values_fix_a_shared_df(self, df):
        assert_allclose(bn.tidy(self.table(df))["df"], df, rtol=1e-6)

    def test_stacked_models_keep_their_own_df(self):
        table = pd.concat([self.table(df)[1:] for df in range(5, 45)])
        assert_array_equal(bn.tidy(table)["df"], np.repeat(range(5, 45), 3))

    def test_a_row_with_t_near_zero_does_not_spoil_the_rest(self):
        t, df = np.array([2.1234567, 1.2345678, 3.1415926535897e-5]), np.array([30, 50, 90])
        table = pd.DataFrame({"estimate": t, "se": 1.0, "t": t, "p": 2 * stats.t.sf(t, df)})
        assert_array_equal(bn.tidy(table)["df"], df)

    def test_interval_alone_fixes_df(self):
        assert set(bn.tidy(r_table("broom_lm").drop(columns="p.value"))["df"]) == {29}

    def test_rounded_figures_fix_only_a_small_df(self):
        assert set(bn.tidy(self.table(7).round(3))["df"]) == {7}
        with pytest.raises(bn.BayesNullError, match="df="):
            bn.tidy(self.table(200).round(3))

    def test_adjusted_and_one_sided_p_values_give_no_df(self):
        one_sided = [self.table(df, sides=1) for df in (5, 20)]
        for table in (r_table("emmeans_pairs").drop(columns="df"), *one_sided, one_sided[1][1:2]):
            for rows in (table, table.tail(1)):
                with pytest.raises(bn.BayesNullError, match="df="):
                    bn.tidy(rows)
