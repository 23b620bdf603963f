"""Tables that could be read in a second, wrong way."""

import io

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula.api as smf

import bayesnull as bn

PRIOR = bn.HalfNormal(1)


def table(*lines, **options):
    return pd.read_csv(io.StringIO("\n".join(lines)), **options)


def b(estimate, se, df=np.inf):
    return pytest.approx(bn.bayes_factor(estimate, se, df, prior=PRIOR).bf10)


def test_naming_the_tables_own_se_still_finds_a_hidden_null():
    data = pd.DataFrame({"y": [5.1, 6.3, 4.9, 5.8, 6.6]})
    frame = smf.ols("y ~ 1", data).fit().t_test("Intercept = 5.5").summary_frame()
    assert bn.attach(frame, PRIOR, se="std err")["bf10"].item() == b(0.24, data["y"].sem(), 4)


def test_named_columns_are_checked_against_the_statistic():
    frame, named = table("term,x,s,t", "a,1.7,0.4,-0.75"), {"estimate": "x", "df": 20}
    with pytest.raises(bn.BayesNullError, match="null="):
        bn.attach(frame, PRIOR, se="s", **named)
    assert bn.attach(frame, PRIOR, se="s", null=2, **named)["bf10"].item() == b(-0.3, 0.4, 20)
    assert bn.attach(frame, PRIOR, se=frame["s"], **named)["bf10"].item() == b(1.7, 0.4, 20)


@pytest.mark.parametrize(
    "lines",
    [
        ["conf.low,conf.high", "(Intercept),0.01,1.2,0.00,0.11", "x,2.12,0.3,1.18,3.81"],
        ["conf.low,conf.high", "x,2.117,0.3,0.9775,4.5848"],
        ["p.value", "(Intercept),0.00,1.5,0.000", "x,2.12,0.3,0.012"],
        ["z", "(Intercept),0.00,1.5,-4.1", "x,2.12,0.3,2.50"],
    ],
    ids=["limit of 0.00", "99% interval", "p", "z"],
)
def test_odds_ratios_are_refused_however_they_are_printed(lines):
    with pytest.raises(bn.BayesNullError, match="exponentiated"):
        bn.attach(table(f"term,estimate,std.error,{lines[0]}", *lines[1:]), PRIOR, df=np.inf)


@pytest.mark.parametrize("decimals", [2, 3])
def test_a_rounded_power_of_one_does_not_make_a_test_paired(decimals):
    test = pg.ttest(np.arange(10.0) + 8, np.arange(10.0))
    assert bn.tidy(test, estimate=8)["n_eff"].item() == 5
    with pytest.raises(bn.BayesNullError, match="n_eff="):
        bn.attach(test.round(decimals), bn.JZS())


def test_pairs_that_fit_two_groups_by_chance():
    assert bn.tidy(pg.ttest([7, 4, 6], [5, 6, 3], paired=True))["n_eff"].item() == 3


def test_row_names_held_by_pyarrow():
    frame = table("v,B,SE", "Constant,5,1", "dose,2,1", dtype_backend="pyarrow")
    for prior in (PRIOR, {"dose": PRIOR}):
        assert bn.attach(frame, prior)["bf10"].isna().tolist() == [True, False]


def test_a_table_without_headings_has_numbered_columns():
    frame, named = table("a,0.5,0.2,9", header=None), {"estimate": 1, "se": 2, "null": 0}
    assert bn.attach(frame, PRIOR, **named, df=frame[3])["bf10"].item() == b(0.5, 0.2, 9)
    with pytest.raises(bn.BayesNullError, match=r"df=3\.0 or df=table\[3\]"):
        bn.attach(frame, PRIOR, **named, df=3)


def test_a_df_in_the_index():
    frame = table("term,df,estimate,se", "a,5,2,1").set_index(["term", "df"])
    assert bn.attach(frame, PRIOR)["bf10"].item() == b(2, 1, 5)


def test_a_condition_called_constant_is_not_an_intercept():
    rows = pd.MultiIndex.from_product([["constant", "variable"], ["Constant", "dose"]])
    frame = pd.DataFrame({"estimate": 1.0, "se": 1.0}, index=rows)
    assert bn.attach(frame, PRIOR)["bf10"].notna().tolist() == [False, True, False, True]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["term,Estimate,SE,Wald,df", "x,.75,.3,6.25,12"], (0.75, 0.3, 12)),
        (
            [
                "Estimate,Statistic,P.value,Parameter,Method,Alternative",
                "0.48795,2.5,0.0212,20,Pearson's product-moment correlation,two.sided",
            ],
            (np.arctanh(0.48795), 19**-0.5),
        ),
    ],
)
def test_a_result_reads_back_as_it_was_read(lines, expected):
    twice = bn.attach(bn.attach(table(*lines), PRIOR), PRIOR, suffix="_2")
    assert twice["bf10"].item() == twice["bf10_2"].item() == b(*expected)


def test_letter_case_of_contrasts_paths_and_corrected_ses():
    contrasts = table("Term,Contrast,estimate,se", "g,b - a,1,1", "g,c - a,2,1")
    assert bn.tidy(contrasts)["term"].tolist() == ["g: b - a", "g: c - a"]
    paths = pg.mediation_analysis(pg.read_dataset("mediation"), "X", "M", "Y", n_boot=20, seed=1)
    shouted = paths.assign(path=paths["path"].str.upper())
    np.testing.assert_array_equal(bn.tidy(shouted)["df"], bn.tidy(paths)["df"])
    result = bn.attach(contrasts, PRIOR, df=5).rename(columns=str.upper)
    with pytest.raises(bn.BayesNullError, match="applied again"):
        bn.attach(result, PRIOR, se="SE_CORRECTED")


def test_conditions_that_differ_only_in_case_are_not_pooled():
    data = pd.DataFrame({"s": np.repeat(range(6), 3), "c": ["word", "WORD", "nonword"] * 6})
    data["y"] = np.random.default_rng(0).normal(size=18)
    with pytest.raises(bn.BayesNullError, match="differ only in letter case"):
        bn.ttest(data, "y", within="c", subject="s", levels=("word", "nonword"))


def test_bayes_factor_takes_every_argument_of_attach():
    frame, options = table("estimate,se", "2,1"), {"robustness": False, "suffix": "_2"}
    assert frame.bayesnull.bayes_factor(PRIOR, **options).bf10.item() == b(2, 1)
    with pytest.raises(bn.BayesNullError, match="suffix must be text"):
        frame.bayesnull.attach(PRIOR, suffix=None)


@pytest.mark.filterwarnings("error")
def test_a_stacked_header():
    headings = pd.MultiIndex.from_product([["Unstandardized"], ["B", "SE"]])
    result = bn.attach(pd.DataFrame([[2.5, 1.0]], columns=headings), PRIOR, null=0.5)
    assert result["bf10"].item() == b(2, 1)


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["[-0.96, 2.96]", "[0.04, 3.96]"], ["a", "a"]),
        ([np.array([-0.96, np.inf]), np.array([4e-9, 3.96])], ["a", "a"]),
        (["1.0 (1.0)", "2.0 (1.0)*"], ["a", "a"]),
        (["-0.96 to 2.96", "0.04 to 3.96"], ["a", "a"]),
        (["(0.0, 1.5]", "(1.5, 3.0]"], ["(0.0, 1.5]: a", "(1.5, 3.0]: a"]),
        (["18-30", "31-65"], ["18-30: a", "31-65: a"]),
    ],
)
def test_results_in_print_do_not_name_rows(cells, names):
    table = pd.DataFrame({"term": "a", "estimate": [1.0, 2.0], "se": 1.0, "more": cells})
    assert bn.tidy(table)["term"].tolist() == names
