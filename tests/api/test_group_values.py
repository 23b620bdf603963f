"""Values that differ by group, and what is said about rows that get no result."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bayesnull as bn

H = bn.HalfNormal
CHANCE, EXPECTED = np.array([0.5, 0.25, 0.2]), np.array([0.1, 0.2, 0.3])


def binomial(data, prior, **options):
    prior = bn.Uniform(0, next(prior.parameters()))
    return bn.bayes_factor_binomial(data, "correct", prior=prior, **options).log_bf10


def ttest(data, prior, **options):
    return bn.ttest(data, "correct", prior, **options)["log_bf10"]


def contrast(data, prior, **options):
    between = ["arm", "task"] if "by" in options else "arm"
    table = bn.contrast(data, {"arm": "pairwise"}, prior, dv="correct", between=between, **options)
    return table["log_bf10"]


every_verb = pytest.mark.parametrize("verb", [binomial, ttest, contrast])


@pytest.fixture(params=[[0, 1, 2], [1, 2, 3], ["a", "b", "c"]])
def data(request):
    task, rng = np.repeat([2, 0, 1], 40), np.random.default_rng(0)
    columns = {"task": np.take(request.param, task), "arm": ["x", "y"] * 60}
    columns |= {"chance": CHANCE[task], "expected": EXPECTED[task]}
    return pd.DataFrame(columns | {"correct": rng.random(120) < 0.6})


@every_verb
def test_each_group_gets_its_own_value(verb, data):
    expected = [
        np.ravel(verb(rows, H(size), null=chance))[0]
        for (_, rows), size, chance in zip(data.groupby("task"), EXPECTED, CHANCE, strict=True)
    ]
    first = data.groupby("task").first()
    longer = pd.concat([data, data], ignore_index=True)[::-1]
    for values in (data, longer, first, first.rename_axis(None)[::-1]):
        found = verb(data, H(values["expected"]), null=values["chance"], by="task")
        assert_allclose(found, expected)
    assert_allclose(verb(data, H("expected"), null="chance", by="task"), expected)


@every_verb
def test_a_value_that_varies_within_a_group_is_refused(verb, data):
    data.loc[50, "expected"] = 0.15
    for column in ("expected", data["expected"]):
        for by in ({"by": "task"}, {}):
            with pytest.raises(bn.BayesNullError, match="one value in each group"):
                verb(data, H(column), **by)


@every_verb
def test_a_lacking_label_is_an_error(verb, data):
    first = data.groupby("task")["expected"].first()
    for values in (data["expected"][:30], first[:2], first[1:].rename_axis(None)):
        with pytest.raises(bn.BayesNullError, match="lacks"):
            verb(data, H(values), by="task")


@pytest.mark.parametrize(
    "option", [{"likelihood": "banana"}, {"threshold": 0.5}, {"against": 3}, {"suffix": 2}]
)
def test_arguments_are_checked_without_a_prior(data, option):
    data = data.assign(id=np.arange(120) % 10, sure=np.arange(120) // 10 % 2)
    for call in (
        lambda: bn.ttest(data, "correct", **option),
        lambda: bn.contrast(data, {"arm": "pairwise"}, dv="correct", between="arm", **option),
        lambda: bn.awareness(
            data, correct="correct", confidence="sure", guess=0, subject="id", **option
        ),
    ):
        with pytest.raises(bn.BayesNullError, match=next(iter(option))):
            call()


def test_a_contrast_without_n_eff_says_so(data):
    weights = {"arm": {"once": {"x": 1, "y": -1}, "twice": {"x": 2, "y": -2}}}
    table = bn.contrast(data, weights, bn.JZS(), dv="correct", between="arm")
    assert table["note"].str.contains("n_eff").tolist() == [False, True]
    again = bn.attach(table, H(1), suffix="_raw")
    assert not again["bayesnull_record_raw"].str.contains("needs n_eff").any()


@pytest.mark.parametrize(("own", "ours"), [({}, "note"), ({"note": "mine"}, "bayesnull_note")])
def test_a_row_without_n_eff_says_so_in_any_partition(own, ours):
    dd = pytest.importorskip("dask.dataframe")
    table = pd.DataFrame({"estimate": 1.0, "se": 0.5, "df": 9, "n_eff": [10, 10, None, None]} | own)
    whole = bn.attach(table, bn.JZS())
    parts = bn.attach(dd.from_pandas(table, npartitions=2), bn.JZS()).compute()
    assert parts.columns.equals(whole.columns)
    for result in (whole, parts):
        assert result[ours].str.contains("n_eff").tolist() == [False, False, True, True]
        assert result[table.columns].astype(object).equals(table.astype(object))
