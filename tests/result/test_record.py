"""A result table remembers its analysis. The data are simulated."""

import io
import json

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import bayesnull as bn

RECORD = "bayesnull_record"
RNG = np.random.default_rng(3)
DATA = pd.DataFrame(RNG.normal(size=(24, 3)), columns=["y", "dose", "age"]).assign(
    t=["early", "late"] * 12, arm=np.repeat(["a", "b", "c"], 8)
)
FIT = smf.ols("y ~ dose + age", DATA).fit()
TABLE = pd.DataFrame(
    {
        "term": ["a", 'b "x"', "c"],
        "estimate": [8.0, 0.3, -1.0],
        "se": [1.0, 0.5, 2.0],
        "df": [11, 40, 8],
        "other": [1 / 3, 2 / 7, 0.1],
    }
)
PRIOR = bn.HalfNormal(8)


class Peaked(bn.Prior):
    scale: float

    def form(self):
        return bn.Form(Peaked, 0.0, self.scale)

    @staticmethod
    def log_kernel(u):
        return -abs(u)


CALLS = {
    "likelihood": (TABLE, PRIOR, {"likelihood": "t"}),
    "threshold": (TABLE, bn.HalfNormal(1 / 3), {"threshold": 10}),
    "against": (TABLE, PRIOR, {"against": bn.Uniform(-1 / 3, "other")}),
    "df": (TABLE, PRIOR, {"df": 5}),
    "z test": (TABLE, PRIOR, {"df": np.inf}),
    "columns": (TABLE, PRIOR, {"estimate": "other", "se": [1, 2, 3], "null": [0.5, 0, 2]}),
    "terms": (TABLE, PRIOR, {"term": ["x", "y", "z"]}),
    "per row": (TABLE, bn.Normal("other").truncate(lower=-1), {}),
    "per term": (TABLE, {"a": PRIOR, "c": bn.StudentT(-1, 1 / 7, np.inf)}, {}),
    "n_eff": (TABLE, bn.JZS(alternative="less"), {"n_eff": [12, 20, 4.5]}),
    "on d": (TABLE, bn.Standardized(bn.Normal(0.3, 0.1)), {"n_eff": 12}),
    "own prior": (TABLE, Peaked(2 / 3), {}),
    "fit": (FIT, {"dose": bn.HalfNormal(-2), "age": bn.Uniform(0, 1)}, {"likelihood": "normal"}),
    "intercept": (FIT, PRIOR, {"se": FIT.HC3_se}),
    "headings": (TABLE.set_axis(["Predictor", "B", "SE", "df", "x"], axis=1), PRIOR, {}),
    "pairs": (pg.pairwise_tukey(DATA, "y", "arm"), PRIOR, {}),
    "correlation": (pg.corr(DATA["y"], DATA["age"]).reset_index(), bn.HalfNormal(0.3), {}),
    "t alone": (pd.DataFrame({"T": [2.5, 0.1], "df": 19}), bn.JZS(), {"n_eff": 20}),
}
ROUTES = {
    "as it is": lambda table: table,
    "csv": lambda table: pd.read_csv(io.StringIO(table.to_csv(index=False))),
    "parquet": lambda table: pd.read_parquet(io.BytesIO(table.to_parquet())),
    "json": lambda table: pd.read_json(io.StringIO(table.to_json(orient="records"))),
    "untidy": lambda table: table.rename(columns=lambda name: f" {name.upper()}"),
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("call", CALLS)
def test_the_table_gives_back_the_same_result(call, route):
    source, prior, options = CALLS[call]
    direct = bn.bayes_factor(source, prior, **options)
    table = bn.attach(source, prior, **options)
    if route == "untidy":
        table = table.loc[:, ~table.columns.str.upper().duplicated(keep="last")]
    back = ROUTES[route](table).bayesnull
    assert_allclose(back.bayes_factor().log_bf10, direct.log_bf10, rtol=1e-7)
    assert back.bayes_factor().prior == direct.prior
    assert back.methods() == direct.methods()
    assert (back.report(), back.table()) == (direct.report(), direct.table())


def test_the_likelihood_is_not_lost():
    table = TABLE[:1].bayesnull.attach(PRIOR, likelihood="t")
    assert round(table.bayesnull.bayes_factor(PRIOR).bf10[0]) == 15_582
    assert table.bayesnull.bayes_factor(PRIOR, likelihood="corrected").bf10[0] > 1e9
    assert table.attrs == {}


def test_a_new_prior_inherits_what_the_call_leaves_out():
    options = {"likelihood": "t", "against": bn.Uniform(-1, 1), "threshold": 6, "df": 5}
    table, prior = bn.attach(TABLE, PRIOR, **options), bn.Uniform(0, 9)
    assert table.bayesnull.bayes_factor(prior).report() == (
        bn.bayes_factor(TABLE, prior, **options).report()
    )
    for change in ({"against": None}, {"df": 50}, {"threshold": 3}, {"se": "other"}):
        second = table.bayesnull.attach(prior, suffix="_2", **change)
        expected = bn.bayes_factor(TABLE, prior, **options | change)
        assert second.bayesnull.report(suffix="_2") == expected.report()
        assert second.bayesnull.report() == table.bayesnull.report()
    assert bn.tidy(table)["df"].tolist() == [5, 5, 5]


def test_tables_with_different_settings_can_be_joined_filtered_and_sorted():
    tables = [
        bn.attach(source, prior, **options).reset_index(drop=True)
        for source, prior, options in CALLS.values()
    ]
    joined = pd.concat(tables, ignore_index=True).sample(frac=0.9, random_state=1)
    joined = joined.drop(columns=["SE", "B", "A"]).sort_values("bf10")
    result = ROUTES["csv"](joined).bayesnull.bayes_factor()
    assert_allclose(result.log_bf10, joined["log_bf10"], rtol=1e-9)
    assert_allclose(result.robustness_region()[1], joined["rr_upper"], rtol=1e-6)
    assert result.evidence.tolist() == joined["evidence"].tolist()
    assert set(result.threshold) == {3, 10}
    assert "t likelihood" in result.methods()
    apart = joined[~joined["bayesnull_record"].str.contains('"overlap"')]
    with pytest.raises(bn.BayesNullError, match="differ in threshold"):
        apart.bayesnull.bayes_factor().combine("independent")


def test_suffix_picks_among_sets():
    table = bn.attach(TABLE, PRIOR, suffix="_h")
    assert table.bayesnull.bayes_factor().prior == PRIOR
    table = table.bayesnull.attach(bn.Uniform(0, 9), suffix="_u")
    assert table.bayesnull.bayes_factor(suffix="_u").prior == bn.Uniform(0, 9)
    for suffix in ("", "_x"):
        with pytest.raises(bn.BayesNullError, match=r"suffix=.*'_h', '_u'"):
            table.bayesnull.report(suffix=suffix)


def test_a_group_column_called_t_is_no_statistic():
    table = bn.ttest(DATA, "y", PRIOR, by="t", likelihood="t")
    each = [bn.ttest(part, "y", PRIOR, likelihood="t")["bf10"][0] for _, part in DATA.groupby("t")]
    assert_allclose(table["bf10"], each)
    assert_allclose(table.bayesnull.bayes_factor().bf10, each)
    assert_allclose(bn.ttest(DATA, "y", by="t").bayesnull.attach(PRIOR, likelihood="t").bf10, each)
    saved = pd.read_csv(io.StringIO(table.to_csv()))
    assert saved.bayesnull.report().startswith("early, y: ")


@pytest.mark.parametrize(
    "result",
    [
        bn.bayes_factor([1, 9], 2, 12, PRIOR, likelihood="t"),
        bn.bayes_factor_t([1, 3], 20),
        bn.bayes_factor_binomial([12, 19], 20, bn.Beta(2, 1), null=0.4),
        bn.sequential(DATA["y"], PRIOR, threshold=6).table.bayesnull.bayes_factor(),
    ],
)
def test_to_frame_remembers_too(result):
    assert ROUTES["csv"](result.to_frame()).bayesnull.report() == result.report()


def test_dask_writes_and_inherits_the_same_record():
    options = {"likelihood": "t", "df": 11}
    lazy = dd.from_pandas(TABLE, npartitions=2).bayesnull.attach(bn.HalfNormal("other"), **options)
    table = bn.attach(TABLE, bn.HalfNormal("other"), **options)
    assert lazy.compute()[RECORD].tolist() == table[RECORD].tolist()
    second = lazy.bayesnull.attach(PRIOR, suffix="_2").compute()
    assert_allclose(second["bf10_2"], bn.attach(TABLE, PRIOR, **options)["bf10"])


def test_empty_rows_have_no_result():
    table = bn.attach(TABLE, PRIOR, likelihood="t")
    assert table.reindex(range(5)).bayesnull.report() == table.bayesnull.report()
    assert len(table[:0].bayesnull.bayes_factor().bf10) == 0


def changed(**fields):
    return lambda text: json.dumps(json.loads(text) | fields)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-9],
        lambda text: "garbage",
        lambda text: 7,
        lambda text: "[]",
        changed(v=3),
        changed(likelihood="banana"),
        changed(threshold=0.5),
        changed(df="many"),
        changed(extra=1),
        changed(prior=5),
        changed(prior="8"),
        changed(prior="HalfNormal(0)"),
        changed(prior="HalfNormal(8, 2)"),
        changed(prior="HalfNormal(8"),
        changed(prior="HalfNormal('se')"),
        changed(prior="Truncated(1, 2, 3)"),
        changed(prior="custom.Unknown(1)"),
        changed(prior="print('run')"),
        changed(prior="HalfNormal(" * 500),
    ],
)
def test_a_damaged_record_is_refused(damage, capsys):
    table = bn.attach(TABLE, PRIOR)
    table[RECORD] = table[RECORD].map(damage)
    for prior in (None, PRIOR):
        with pytest.raises(bn.BayesNullError, match=f"record in column '{RECORD}' cannot be read"):
            table.bayesnull.bayes_factor(prior)
    assert capsys.readouterr().out == ""


def test_results_that_no_longer_follow_are_refused():
    table = bn.attach(TABLE, PRIOR)
    edits = {RECORD: table[RECORD].str.replace("(8)", "(80)"), "se": 3.0}
    for column, values in [*edits.items(), (RECORD, None)]:
        with pytest.raises(bn.BayesNullError, match="must follow from"):
            table.assign(**{column: values}).bayesnull.report()
    with pytest.raises(bn.BayesNullError, match="lost its column 'se'"):
        table.drop(columns="se").bayesnull.report()


def test_a_table_without_a_record_needs_a_prior():
    with pytest.raises(bn.BayesNullError, match="no prior, and no record"):
        TABLE.bayesnull.bayes_factor()


def test_plot_is_a_method_of_the_table():
    ax = bn.attach(FIT, {"dose": bn.HalfNormal(-2)}).bayesnull.plot()
    assert "H1: H(0, -2)" in [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_rounded_table_is_reported_with_a_warning_unless_it_lost_too_much():
    table = bn.attach(pd.DataFrame({"estimate": [0.2594], "se": [0.1074]}), bn.Normal(0, 0.3))
    with pytest.warns(bn.BayesNullWarning, match="was rounded"):
        result = table.round(3).bayesnull.bayes_factor()
    assert result.bf10[0] == bn.bayes_factor(0.259, 0.107, prior=bn.Normal(0, 0.3)).bf10
    for damaged in (table.round(1), table.assign(se=0.107)):
        with pytest.raises(bn.BayesNullError, match="must follow from"):
            damaged.bayesnull.report()
