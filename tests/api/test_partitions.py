import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from adapters.samples import r_table
from adapters.typed import TYPED, read
from scipy import stats

import bayesnull as bn

dd = pytest.importorskip("dask.dataframe")
distributed = pytest.importorskip("distributed")


@pytest.fixture
def table():
    random, rows = np.random.default_rng(2), 900
    # Sorted, so that one partition has only intercepts and another lacks each term.
    terms = np.repeat(["Intercept", "age", "dose"], rows // 3)
    se = np.where(random.random(rows) < 0.02, np.nan, random.lognormal(size=rows))
    numbers = {"estimate": random.normal(size=rows), "se": se, "df": random.integers(5, 60, rows)}
    return pd.DataFrame({"term": terms, **numbers, "expected": random.uniform(1, 3, rows)})


def assert_same(found, expected):
    """Dask chooses its own dtype for text."""
    text = dict.fromkeys(["term", "prior"], "string")
    pd.testing.assert_frame_equal(found.astype(text), expected.astype(text), rtol=1e-12)


def test_parquet_to_parquet_on_a_cluster(table, tmp_path):
    priors = {"dose": bn.HalfNormal("expected"), "age": bn.Uniform(0, 3)}
    dd.from_pandas(table, npartitions=4).to_parquet(tmp_path / "effects")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 2}
    with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster):
        frame = dd.read_parquet(tmp_path / "effects")
        frame.bayesnull.attach(priors).to_parquet(tmp_path / "results")
    found = pd.read_parquet(tmp_path / "results").rename_axis(None)
    assert_same(found, bn.attach(table, priors))


@pytest.mark.parametrize(
    "options",
    [
        {"prior": bn.HalfNormal(2)},
        {"prior": bn.HalfNormal(2), "null": "expected"},
        {"prior": bn.HalfNormal(2), "null": 0.5, "df": 12},
        {"prior": bn.JZS(), "n_eff": "df", "robustness": False},
        {"prior": {"Intercept": bn.Normal(0, 1)}, "likelihood": "t", "against": bn.Point(0.1)},
    ],
)
def test_results_equal_pandas(table, options):
    lazy = bn.attach(dd.from_pandas(table, npartitions=5), **options)
    expected = bn.attach(table, **options)
    assert lazy.columns.tolist() == expected.columns.tolist()
    assert_same(lazy.compute(), expected)


def assert_as_in_pandas(table, partitions, prior, **options):
    frame = dd.from_pandas(table, npartitions=partitions, sort=False)
    expected = bn.attach(frame.compute(), prior, robustness=False, **options)
    found = bn.attach(frame, prior, robustness=False, **options).compute(scheduler="sync")
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=1e-12)


@pytest.mark.parametrize("name", [*TYPED, "broom_lm", "broom_one_sample", "emmeans_pairs"])
def test_any_table_cut_into_single_rows(name):
    table = read(TYPED[name].text) if name in TYPED else r_table(name)
    options = TYPED[name].options if name in TYPED else {}
    assert_as_in_pandas(table, len(table), bn.Normal(0, 1), **options)


@pytest.fixture(scope="module")
def long():
    """More rows than are read in one piece regardless."""
    random, rows = np.random.default_rng(3), 100_002
    terms = np.repeat(["Intercept", "age", "dose"], rows // 3)
    return pd.DataFrame({"term": terms, "estimate": random.normal(size=rows), "se": 1 / 3})


def test_a_long_table_is_analysed_in_parts(long, monkeypatch):
    monkeypatch.setattr("bayesnull.api.partitions.concat", None)
    assert_as_in_pandas(long, 7, bn.Normal(0, 1))
    assert_as_in_pandas(long, 7, {"dose": bn.Normal(0, 1)})


def test_a_long_table_whose_names_repeat_only_across_partitions(long):
    genes = long.assign(term=[f"g{at % 33_334}" for at in range(len(long))], model=long["term"])
    assert_as_in_pandas(genes, 3, {"g7": bn.Normal(0, 1)})


def test_a_long_table_whose_df_shows_in_one_partition(long):
    p = np.full(len(long), np.nan)
    p[:20] = 2 * stats.t.sf(3 * long["estimate"][:20].abs(), 7)
    assert_as_in_pandas(long.assign(p=p), 3, bn.Normal(0, 1), likelihood="corrected")


def test_empty_partitions(table):
    frame = dd.from_pandas(table, npartitions=6)
    found = bn.attach(frame[frame["term"] == "dose"], {"dose": bn.HalfNormal(2)}).compute()
    assert_same(found, bn.attach(table[table["term"] == "dose"], bn.HalfNormal(2)))


def test_nothing_is_read_until_asked(table):
    table.loc[700, "se"] = -1
    lazy = bn.attach(dd.from_pandas(table, npartitions=3), bn.HalfNormal(2))
    with pytest.raises(bn.BayesNullError, match="row 700"):
        lazy.compute()


@pytest.mark.parametrize("call", [bn.tidy, lambda frame: bn.ttest(frame, "estimate")])
def test_other_functions_ask_for_a_pandas_frame(table, call):
    with pytest.raises(bn.BayesNullError, match=r"from dask. Call .compute\(\)"):
        call(dd.from_pandas(table, npartitions=2))


def test_bad_priors(table):
    frame = dd.from_pandas(table, npartitions=3)
    with pytest.raises(bn.BayesNullError, match="Did you mean 'dose'"):
        bn.attach(frame, {"doze": bn.HalfNormal(2)}).compute()
    with pytest.raises(bn.BayesNullError, match="must be columns"):
        bn.attach(frame, bn.HalfNormal(table["expected"]))


@pytest.mark.parametrize("order", ["bayesnull, dask.dataframe", "dask.dataframe, bayesnull"])
def test_accessor_is_there_in_either_order_of_import(order):
    program = f"import {order}; print(hasattr(dask.dataframe.DataFrame, 'bayesnull'))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "True"
