"""Plain frames, overrides and registration."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import bayesnull as bn
from adapters.samples import PRIOR, t_read
from bayesnull._util.terms import is_intercept

FRAME = pd.DataFrame({"estimate": [1.5, -2.5], "se": [0.5, 2.0]}, index=["p", "q"])
OURS = pd.DataFrame(
    {"term": ["a - b"], "estimate": 1.0, "se": 2.0, "df": 3.0, "null": 0.5, "n_eff": 4.0}
)


def test_a_plain_frame_is_neither_copied_nor_renamed():
    result = bn.attach(FRAME, PRIOR)
    pd.testing.assert_frame_equal(result[FRAME.columns], FRAME)
    assert np.shares_memory(result["estimate"].to_numpy(), FRAME["estimate"].to_numpy())
    assert bn.tidy(FRAME)["term"].tolist() == ["p", "q"]
    assert result["df"].tolist() == [np.inf, np.inf]
    assert "t" not in bn.bayes_factor(FRAME, prior=PRIOR).to_frame()


@pytest.mark.parametrize("dtype", ["Float64", "float32", "double[pyarrow]", object, "string"])
def test_any_dtype_and_empty_rows(dtype):
    frame = FRAME.assign(t=[3, -1.25], df=9).reindex(["p", "blank", "q"]).astype(dtype)
    assert_array_equal(bn.tidy(frame).se, [0.5, np.nan, 2])


@pytest.mark.parametrize("frame", [FRAME.head(0), FRAME.assign(t=1, p=1).head(0), pd.DataFrame()])
def test_empty_frames(frame):
    assert bn.tidy(frame).shape == (0, 6)


def test_duplicate_and_nested_labels():
    frame = FRAME.set_axis(pd.MultiIndex.from_tuples([("a", 1), ("a", 1)]))
    assert bn.tidy(frame, df=pd.Series([5, 6], frame.index))["df"].tolist() == [5, 6]
    assert bn.tidy(frame)["term"].tolist() == ["a: 1", "a: 1"]


def test_overrides_take_names_values_and_aligned_series():
    frame = FRAME.assign(Robust=[3, 4], label=["dose", "age"])
    table = bn.tidy(frame, se=" robust", df=pd.Series({"q": 8, "p": 7}), null=1, term="label")
    assert table.iloc[0, :5].tolist() == ["dose", 1.5, 3, 7, 1]


def test_t_replaces_the_se():
    assert bn.tidy(FRAME, t=[1, -1], df=9, null=0.5)["se"].tolist() == [1, 3]


def test_a_given_null_is_kept_for_reading_back():
    assert bn.tidy(bn.attach(FRAME, PRIOR, null=1)).null.tolist() == [1, 1]
    assert "null" not in FRAME


def test_exact_names_win_and_others_are_ambiguous():
    assert bn.tidy(FRAME.assign(SE=9, coef=9, Estimate=9)).se.tolist() == [0.5, 2]
    frame = pd.DataFrame({"coef": [1], "SE": [2], "Std. Error": [3]})
    with pytest.raises(bn.BayesNullError, match=r"'SE', 'Std\. Error'\. Choose one with se="):
        bn.tidy(frame)
    assert bn.tidy(frame, se="SE")["se"][0] == 2


def test_an_effects_table_reads_back_as_it_is():
    table = OURS.assign(site="x", n=4, r=0.2, F=9, note="")
    pd.testing.assert_frame_equal(bn.tidy(table), table)
    pd.testing.assert_frame_equal(bn.tidy(table.iloc[0]), table)


@pytest.mark.parametrize("key", ["t", "p", "F", "SE", "contrast", "note", "scale"])
@pytest.mark.parametrize("labels", [["x", "y"], [7, 8]])
def test_the_keys_of_an_effects_table_are_only_labels(key, labels):
    table = pd.concat([OURS, OURS], ignore_index=True)
    expected = bn.attach(table, PRIOR)["bf10"]
    table.insert(0, key, labels)
    pd.testing.assert_frame_equal(bn.tidy(table), table)
    result = bn.attach(table, PRIOR)
    assert_array_equal(result["bf10"], expected)
    assert_array_equal(bn.attach(result, PRIOR, suffix="_2")["bf10_2"], expected)


@pytest.mark.parametrize(("lacking", "given"), [("df", {}), ("null", {"null": 1}), ("n_eff", {})])
def test_a_note_of_the_user_never_passes_for_ours(lacking, given):
    table = OURS.drop(columns=lacking).assign(note="ask Sam")
    result = bn.attach(table, PRIOR, **given)
    assert result["note"].tolist() == ["ask Sam"]
    for source in (table, table.iloc[0], result):
        assert "note" not in bn.tidy(source)


@pytest.mark.parametrize("in_our_order", [False, True])
def test_a_result_that_rests_on_t_opens_though_it_has_all_our_columns(in_our_order):
    frame = pd.DataFrame({"term": ["a"], "t": 2.0, "df": 19, "null": 0, "n_eff": 20})
    result = bn.attach(frame, bn.JZS())
    if in_our_order:
        result = result[[*OURS.columns, *result.columns.drop(OURS.columns)]]
    assert t_read(result) == [2]


def test_t_alone_serves_only_standardized_priors():
    frame = pd.DataFrame({"t": [0.0, 2.0], "df": 19, "n_eff": 20})
    for source in (frame, bn.attach(frame, bn.JZS())):
        assert t_read(source) == [0, 2]
        with pytest.raises(bn.BayesNullError, match="estimate="):
            bn.tidy(source)
    assert t_read(frame.assign(B=[0, 3])) == [0, 2]


@pytest.mark.parametrize(
    ("change", "overrides", "message"),
    [
        ({"se": [1, 0]}, {}, "Column 'se' must be positive.* in row 'q'"),
        ({"DF": [-1, 5]}, {}, "Column 'DF' must be positive.* in row 'p'"),
        ({"estimate": [np.inf, 1]}, {}, "Column 'estimate' must be finite"),
        ({"estimate": ["0,25", "1"]}, {}, "'0,25' in row 'p'.*decimal=','"),
        ({"se": ["< .001", "1"]}, {}, "Column 'se' must hold numbers"),
        ({"se": [True, True]}, {}, "must hold numbers"),
        ({}, {"df": 0}, "df must be positive"),
        ({}, {"df": [1, 2, 3]}, "one value per row"),
        ({}, {"term": ["a"]}, "one value per row"),
        ({}, {"df": pd.Series({"p": 1})}, "lacks 'q'"),
        ({}, {"estimate": "estimat"}, "Did you mean 'estimate'"),
        ({}, {"t": [1, 1]}, "sign"),
        ({}, {"t": [1, 1], "se": 0.01, "df": 9}, "must equal"),
    ],
)
def test_bad_input_names_the_cause(change, overrides, message):
    frame = FRAME.assign(**change)
    with pytest.raises(bn.BayesNullError, match=message):
        bn.tidy(frame, **overrides)
    pd.testing.assert_frame_equal(frame, FRAME.assign(**change))


def test_a_row_or_dict_is_a_table():
    assert_allclose(bn.tidy(FRAME.loc["q"])["se"], [2])
    assert_allclose(bn.tidy({"estimate": 1, "se": 2})["se"], [2])


def test_intercept_spellings():
    names = ["Intercept", "(Intercept)", " const", "(Constant)", "_cons", "2 vs 1: Intercept"]
    assert is_intercept(pd.Index(names)).all()
    assert not is_intercept(pd.Index(["constant_speed", "Intercept:x", None, 3])).any()
    assert not is_intercept(pd.RangeIndex(3)).any()
    nested = pd.MultiIndex.from_tuples([("rho_", "Intercept"), ("lambda_", "age")])
    assert is_intercept(nested).tolist() == [True, False]


@pytest.mark.parametrize("dtype", [object, "string", "string[pyarrow]", "category"])
@pytest.mark.parametrize("distinct", [3, 5000])
def test_intercepts_among_many_terms(dtype, distinct):
    names = [f"x{row % distinct}" for row in range(5000)]
    assert not is_intercept(pd.Index(names, dtype=dtype)).any()
    found = is_intercept(pd.Index([*names, None, "(CONSTANT)", "constancy"], dtype=dtype))
    assert np.flatnonzero(found).tolist() == [5001]


class TestRegistration:
    def test_by_name_covers_subclasses_and_is_checked(self):
        base = type("Fit", (), {"__module__": "somelib.private", "error": 2.0})
        with pytest.raises(bn.BayesNullError, match="register_adapter"):
            bn.tidy(base())
        bn.register_adapter("somelib.Fit", lambda fit: pd.DataFrame({"B": [1], "SE": [fit.error]}))
        assert bn.tidy(base()).iloc[0, 1:4].tolist() == [1, 2, np.inf]
        with pytest.raises(bn.BayesNullError, match="positive"):
            bn.tidy(type("Child", (base,), {"error": -1})())

    def test_mistakes_are_named(self):
        kind = type("Odd", (), {})
        with pytest.raises(bn.BayesNullError, match=r"package\.ClassName"):
            bn.register_adapter(kind(), print)
        bn.register_adapter(kind, lambda _: [1, 2])
        with pytest.raises(bn.BayesNullError, match="must return a DataFrame"):
            bn.tidy(kind())
