"""A Polars table gives what its pandas twin gives, as a Polars table."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pingouin as pg
import polars as pl
import pytest
import statsmodels.formula.api as smf
from polars.testing import assert_frame_equal

import bayesnull as bn

PRIOR = bn.Normal(0, 1)
MEMORY = pg.read_dataset("mixed_anova")
DESIGN = {"dv": "Scores", "between": "Group", "within": "Time", "subject": "Subject"}
PAIRED = {"within": "Time", "subject": "Subject", "levels": ("June", "August")}
EFFECTS = pd.DataFrame({"term": list("abc"), "estimate": [1, np.nan, 3], "se": 0.5, "df": 20})
RANDOM = np.random.default_rng(1)
TRIALS = pd.DataFrame(
    {
        "id": np.arange(8).repeat(50),
        "right": RANDOM.random(400) < 0.7,
        "rating": RANDOM.choice(["guess", "sure"], 400),
        "x": np.tile([1, 2, 3, 4, 5], 80),
        "y": RANDOM.normal(size=400),
    }
)
AWARE = {"correct": "right", "confidence": "rating", "guess": "guess", "subject": "id"}
THEORIES = {"same": {"c": bn.Factor(1)}, "more": {"c": bn.Factor(3)}}
TABLES = {
    "attach": (EFFECTS, lambda d: bn.attach(source=d, prior=PRIOR)),
    "tidy": (EFFECTS, bn.tidy),
    "interval_test": (EFFECTS, lambda d: bn.interval_test(d, smallest=0.5)),
    "shape_check": (EFFECTS, lambda d: bn.shape_check(d, maximum=5)),
    "ttest": (MEMORY, lambda d: bn.ttest(d, "Scores", PRIOR, **PAIRED, by="Group")),
    "contrast": (MEMORY, lambda d: bn.contrast(d, {"Time": "pairwise"}, PRIOR, **DESIGN)),
    "anova": (MEMORY, lambda d: bn.anova(d, **DESIGN, prior=bn.JZS())),
    "awareness": (TRIALS, lambda d: bn.awareness(d, **AWARE)),
    "awareness_measures": (TRIALS, lambda d: bn.awareness_measures(d, **AWARE)),
    "compare_theories": (EFFECTS, lambda d: bn.compare_theories(d, THEORIES, control="a")),
    "mean_difference": (
        EFFECTS,
        lambda d: bn.mean_difference(d, mean1="estimate", sd1=1, n1="df", mean2=0, sd2=2, n2=9),
    ),
}
RESULTS = {
    "bayes_factor": (EFFECTS, lambda d: bn.bayes_factor(d, PRIOR).bf10),
    "columns": (EFFECTS, lambda d: bn.bayes_factor(d["estimate"], d["se"], prior=PRIOR).bf10),
    "binomial": (
        TRIALS,
        lambda d: bn.bayes_factor_binomial(d, "right", bn.Beta(1, 1), by="id").bf10,
    ),
    "sequential": (MEMORY, lambda d: bn.sequential(d, "Scores", PRIOR, **PAIRED).table["bf10"]),
    "scores": (MEMORY, lambda d: bn.sequential(d["Scores"], prior=PRIOR).table["bf10"]),
    "additivity": (
        TRIALS,
        lambda d: bn.additivity(d, "y", x="x", factor="rating", levels=("guess", "sure")).bf10,
    ),
    "plot_cumulative": (
        MEMORY,
        lambda d: bn.plot_cumulative(d, "Scores", between="Group").lines[0].get_xdata(),
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_come_back_as_polars(name):
    data, call = TABLES[name]
    expected = call(data)
    expected = expected.reset_index() if name == "compare_theories" else expected
    assert_frame_equal(call(pl.from_pandas(data)), pl.from_pandas(expected))


@pytest.mark.parametrize("name", RESULTS)
def test_results_are_those_of_pandas(name):
    data, call = RESULTS[name]
    np.testing.assert_array_equal(call(pl.from_pandas(data)), call(data))


def test_the_callers_columns_are_untouched():
    table = pl.DataFrame(
        {
            "term": pl.Series(["b", "a"], dtype=pl.Enum(["b", "a", "unused"])),
            "estimate": pl.Series([1, float("nan")], dtype=pl.Float32),
            "se": [Decimal("0.50"), Decimal("1.25")],
            "id": pl.Series([2**62 + 1, None]),
            "day": [date(2020, 1, 1), None],
            "flag": [True, None],
            "tags": [["x", "y"], []],
            "nested": [{"a": 1}, {"a": None}],
            "kind": pl.Series(["u", None], dtype=pl.Categorical),
            "nothing": [None, None],
        }
    )
    result = bn.attach(table, PRIOR)
    assert_frame_equal(result[:, : table.width], table)
    assert result["bf10"].to_list() == [pytest.approx(bn.bayes_factor(1, 0.5, PRIOR).bf10), None]


@pytest.mark.parametrize(
    "labels",
    [
        pl.Series([2**62, 2**62 + 1, None]),
        pl.Series([1, 2, None], dtype=pl.UInt8),
        pl.Series([date(2020, 1, 1), date(2020, 1, 2), None]),
        pl.Series(["z", "a", None], dtype=pl.Enum(["z", "unused", "a"])),
        pl.Series(["a", "z", None], dtype=pl.Categorical),
        pl.Series([False, True, None]),
    ],
)
def test_group_labels_keep_their_type(labels):
    data = pl.DataFrame({"site": labels.gather([0, 1, 2] * 4), "y": np.arange(12.0)})
    assert_frame_equal(bn.ttest(data, "y", by="site")[["site"]], labels[:2].to_frame("site"))


def test_the_record_survives_polars(tmp_path):
    expected = bn.anova(MEMORY, **DESIGN, prior=PRIOR)
    table = bn.anova(pl.from_pandas(MEMORY), **DESIGN, prior=PRIOR)
    table.write_csv(tmp_path / "a.csv")
    table.write_parquet(tmp_path / "a.parquet")
    stored = pl.read_csv(tmp_path / "a.csv"), pl.read_parquet(tmp_path / "a.parquet")
    for copy in (table, pl.concat([table[:1], table[1:]]), *stored):
        for function in (bn.report, bn.table, bn.methods):
            assert function(copy) == function(expected)
    assert bn.report(table.filter(pl.col("df1") > 1)) == bn.report(expected[1:])
    assert bn.plot(table).has_data()
    second = bn.attach(table, bn.JZS(), suffix="_2")
    assert_frame_equal(second[:, : table.width], table)


@pytest.mark.parametrize(
    "kind", [pl.String, pl.Categorical, pl.Enum(["June", "August", "January"])]
)
def test_a_fit_on_polars_data(kind):
    data = MEMORY.assign(Subject=MEMORY["Subject"].astype("Int64").mask(MEMORY.index == 3))
    formula, weights = "Scores ~ Time * Group + Subject", {"Time": {"June": 1, "August": -1}}
    fit = smf.ols(formula, pl.from_pandas(data).cast({"Time": kind})).fit()
    twin = smf.ols(formula, data.astype({"Subject": float})).fit()
    pd.testing.assert_frame_equal(bn.contrast(fit, weights), bn.contrast(twin, weights))
    pd.testing.assert_frame_equal(bn.anova(fit), bn.anova(twin))


@pytest.mark.parametrize("function", [bn.attach, bn.bayes_factor, bn.ttest, bn.anova])
def test_a_lazy_frame_is_told_to_collect(function):
    with pytest.raises(bn.BayesNullError, match="collect"):
        function(pl.from_pandas(EFFECTS).lazy(), PRIOR)
