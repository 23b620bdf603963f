import io

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
from numpy.testing import assert_allclose

import bayesnull as bn
from adapters.samples import DATA, PRIOR, column, t_read, t_values

X, Y = DATA["y"][:30], DATA["y2"][:30]
MIXED = pg.read_dataset("mixed_anova")
DESIGN = {"dv": "Scores", "within": "Time", "subject": "Subject"}


def through_csv(table):
    return pd.read_csv(io.StringIO(table.to_csv()))


class TestTTest:
    @pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
    @pytest.mark.parametrize("copy", [pd.DataFrame.copy, through_csv, lambda t: t.round(3)])
    def test_interval_gives_the_se(self, alternative, copy):
        table = pg.ttest(X, Y, paired=True, alternative=alternative)
        effect = bn.tidy(copy(table)).iloc[0]
        assert effect["se"] == pytest.approx((X - Y).sem(), rel=0.02)
        assert effect["estimate"] == pytest.approx((X - Y).mean(), rel=0.02)

    def test_small_units_are_refused_until_the_estimate_is_given(self):
        table = pg.ttest(X / 100, Y / 100, paired=True)
        with pytest.raises(bn.BayesNullError, match=r"estimate=.*frame\.bayesnull\.ttest"):
            bn.tidy(table)
        effect = bn.tidy(table, estimate=(X - Y).mean() / 100)
        assert effect["se"][0] == pytest.approx((X - Y).sem() / 100)

    def test_small_units_still_serve_standardized_priors(self):
        table = pd.concat([pg.ttest(X / 100, Y / 100), pg.ttest(X, Y)])
        for source in (table, bn.attach(table, bn.JZS())):
            effects = bn.bayes_factor(source, prior=bn.JZS()).to_frame()
            assert np.isnan(effects.se).tolist() == [True, False]
            assert_allclose(effects.t, table["T"])
            assert effects.n_eff.tolist() == [15, 15]

    def test_one_sample_effect_is_the_distance_from_the_tested_value(self):
        table = pg.ttest(X, 5)
        assert bn.tidy(table)["estimate"][0] == pytest.approx(X.mean() - 5, rel=0.02)
        assert bn.tidy(table, null=5)["estimate"][0] == pytest.approx(X.mean(), rel=0.02)
        with pytest.raises(bn.BayesNullError, match="run against"):
            bn.tidy(table, null=4)

    @pytest.mark.parametrize("alternative", ["two-sided", "greater"])
    def test_a_sample_mean_needs_its_null(self, alternative):
        table = pg.ttest(X, 5, alternative=alternative)
        with pytest.raises(bn.BayesNullError, match="null="):
            bn.tidy(table, estimate=X.mean())
        assert bn.tidy(table, estimate=X.mean(), null=5)["se"][0] == pytest.approx(X.sem())

    def test_one_limit_of_one_sample_needs_the_null(self):
        table = pg.ttest(X, 2, alternative="greater")
        with pytest.raises(bn.BayesNullError, match="null="):
            bn.tidy(table)
        assert bn.tidy(table, null=2)["se"][0] == pytest.approx(X.sem(), rel=0.02)

    @pytest.mark.parametrize("estimate", [None, (X - Y).mean()])
    def test_a_new_null_leaves_a_difference_alone(self, estimate):
        effect = bn.tidy(pg.ttest(X, Y, paired=True), null=1, estimate=estimate).iloc[0]
        expected = [(X - Y).mean(), (X - Y).sem(), 1]
        assert effect[["estimate", "se", "null"]].tolist() == pytest.approx(expected, rel=0.02)

    @pytest.mark.parametrize("confidence", [0.9, 0.975, 0.99, 0.999])
    def test_other_levels_are_exact_despite_their_rounded_heading(self, confidence):
        table = pg.ttest(X / 100, Y / 100, paired=True, confidence=confidence)
        assert bn.tidy(table)["se"][0] == pytest.approx((X - Y).sem() / 100)

    @pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
    @pytest.mark.parametrize(
        ("y", "options", "n_eff"),
        [
            (5, {}, 30),
            (Y, {"paired": True}, 30),
            (Y, {}, 15),
            (Y[:10], {"correction": False}, 7.5),
            (Y[:10], {}, np.nan),
        ],
    )
    def test_design_is_told_from_the_effect_size(self, y, options, n_eff, alternative):
        table = pg.ttest(X, y, alternative=alternative, **options)
        if np.isnan(n_eff):
            with pytest.raises(bn.BayesNullError, match="needs n_eff"):
                bn.attach(table, bn.JZS())
        else:
            assert_allclose(bn.bayes_factor(table, prior=bn.JZS()).to_frame()["n_eff"], n_eff)


class TestPairwise:
    table = pg.pairwise_tests(MIXED, between="Group", return_desc=True, **DESIGN)

    def test_rows_are_a_minus_b_with_their_own_design(self):
        effects = bn.tidy(self.table).set_index("term")
        means = MIXED.groupby("Time")["Scores"].mean()
        assert effects["estimate"]["August - June"] == pytest.approx(
            means["August"] - means["June"]
        )
        assert effects.index[-1] == "June: Control - Meditation"
        assert effects["n_eff"].tolist() == [60, 60, 60, 15, 15, 15, 15]

    def test_rounding_is_refused_only_when_it_hides_the_difference(self):
        assert_allclose(bn.tidy(self.table.round(3))["se"], bn.tidy(self.table)["se"], rtol=0.02)
        with pytest.raises(bn.BayesNullError, match="before it was rounded"):
            bn.tidy(self.table.round(1))

    def test_without_means_only_t_is_known(self):
        table = pg.pairwise_tests(MIXED, **DESIGN)
        with pytest.raises(bn.BayesNullError, match="return_desc=True"):
            bn.tidy(table)
        assert_allclose(t_read(table), table["T"])
        assert_allclose(t_values(bn.tidy(table, estimate=[-1, -2, -3])), table["T"])

    def test_means_of_other_subjects_are_refused(self):
        data = MIXED.assign(Scores=MIXED["Scores"].mask(MIXED.index < 4))
        table = pg.pairwise_tests(data, return_desc=True, nan_policy="pairwise", **DESIGN)
        with pytest.raises(bn.BayesNullError, match="listwise"):
            bn.tidy(table)
        listwise = bn.tidy(pg.pairwise_tests(data, return_desc=True, **DESIGN))
        assert listwise["df"].tolist() == [55, 55, 55]

    def test_rank_tests_are_refused(self):
        with pytest.raises(bn.BayesNullError, match="parametric=True"):
            bn.tidy(pg.pairwise_tests(MIXED, parametric=False, return_desc=True, **DESIGN))

    def test_tukey_df_is_asked_for_when_rounded_or_filtered(self):
        table = pg.pairwise_tukey(MIXED, dv="Scores", between="Time")
        for partial in (table.round(3), table.head(1)):
            with pytest.raises(bn.BayesNullError, match="df="):
                bn.tidy(partial)
            assert bn.tidy(partial, df=177)["term"][0] == "August - January"


class TestRegression:
    def test_df_survives_a_copy(self):
        table = pg.linear_regression(DATA[["x", "w"]], DATA["y"])
        for copy in (table.copy(), table.iloc[1:2], table.set_index("names"), through_csv(table)):
            assert set(bn.tidy(copy)["df"]) == {117}

    @pytest.mark.filterwarnings("ignore:.*rank.*")
    def test_redundant_predictors_are_refused(self):
        table = pg.linear_regression(DATA[["x", "w"]].assign(both=DATA["x"] + DATA["w"]), DATA["y"])
        with pytest.raises(bn.BayesNullError, match="redundant"):
            bn.tidy(table)

    def test_mediation_notes_what_its_rows_are_not(self):
        table = pg.mediation_analysis(DATA, x="x", m="w", y="y", n_boot=5, seed=1)
        effects = bn.tidy(table).set_index("term")
        assert_allclose(effects["df"], [118, 118, 118, 117, np.nan])
        assert "not the b path" in effects["note"]["Y ~ w"]
        assert "df=" in effects["note"]["Indirect"]
        assert np.isinf(bn.tidy(table, df=np.inf)["df"]).all()


class TestCorrelation:
    def test_scale_is_named_on_a_copy(self):
        table = pg.corr(X, Y)
        effects = bn.attach(table, PRIOR)
        assert effects["scale"].tolist() == ["Fisher z"]
        assert "scale" not in table
        assert effects["estimate"].iloc[0] == pytest.approx(np.arctanh(X.corr(Y)))

    def test_outliers_do_not_count(self):
        table = pg.corr(DATA["x"], DATA["time"], method="skipped")
        outliers = table["outliers"].iloc[0]
        assert outliers > 0
        assert bn.tidy(table)["se"][0] == pytest.approx((117 - outliers) ** -0.5)

    @pytest.mark.parametrize("alternative", ["two-sided", "less"])
    def test_covariates_are_counted(self, alternative):
        options = {"covar": ["w", "time"], "alternative": alternative}
        partial = pg.partial_corr(DATA, "x", "y", **options)
        pairwise = pg.pairwise_corr(DATA, ["x", "y"], **options)
        for table in (partial, pairwise, through_csv(pairwise)):
            assert bn.tidy(table)["se"][0] == pytest.approx(115**-0.5)
        with pytest.raises(bn.BayesNullError, match="se="):
            bn.tidy(partial.round(2))
        assert bn.tidy(partial.round(2), se=0.1)["se"][0] == 0.1

    def test_pairs_are_named(self):
        table = bn.tidy(pg.pairwise_corr(DATA[["x", "w", "y"]]).round(3))
        assert table["term"].tolist() == ["x ~ w", "x ~ y", "w ~ y"]

    def test_repeated_measures_match_their_own_interval(self):
        table = pg.rm_corr(pg.read_dataset("rm_corr"), "pH", "PacO2", "Subject")
        effect = bn.tidy(table).iloc[0]
        limits = np.tanh(effect["estimate"] + np.array([-1.96, 1.96]) * effect["se"])
        assert_allclose(limits, table.filter(like="CI95").iloc[0, 0], atol=0.005)
        assert effect["df"] == np.inf

    def test_kendall_is_refused(self):
        table = pg.corr(X, Y, method="kendall")
        for source in (table, through_csv(table)):
            with pytest.raises(bn.BayesNullError, match="Kendall"):
                bn.tidy(source)


def test_tables_without_an_effect_are_refused():
    with pytest.raises(bn.BayesNullError, match="log_odds_ratio"):
        bn.tidy(pg.chi2_independence(DATA, "arm", "event"))
    for table in (pg.tost(X, Y), pg.mwu(X, Y)):
        with pytest.raises(bn.BayesNullError, match="no estimate"):
            bn.tidy(table)


def test_old_and_new_headings_read_alike():
    new = pg.ttest(X, Y)
    new = new.set_axis([name.replace("-", "_").rstrip("%") for name in new], axis=1)
    old = new.rename(columns={"p_val": "p-val", "cohen_d": "cohen-d", "CI95": "CI95%"})
    pd.testing.assert_frame_equal(bn.tidy(old), bn.tidy(new))
    assert t_values(bn.tidy(old)) == pytest.approx(column(old, "T").to_numpy())
