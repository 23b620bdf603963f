"""Which prior each row of a table gets."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from adapters.samples import DATA
from numpy.testing import assert_allclose

import bayesnull as bn
from api.reference import half_normal_bfs

FIT = smf.ols("y ~ x + w", DATA.head(20)).fit()
TABLE = bn.tidy(FIT)
H = bn.HalfNormal
nan = np.nan


def assert_scales(result, scales):
    """Check that each row has the B of a half-normal with this scale, or none for NaN."""
    tested = ~np.isnan(scales)
    rows = result[tested]
    expected = half_normal_bfs(rows["estimate"], rows["se"], rows["df"], np.array(scales)[tested])
    assert_allclose(rows["bf10"], expected)
    assert result.loc[~tested, "prior":"rr_upper"].isna().all(axis=None)


@pytest.mark.parametrize("source", [FIT, TABLE, FIT.summary2().tables[1]])
@pytest.mark.parametrize(
    ("prior", "scales"),
    [
        (H(3), [nan, 3, 3]),
        ({"w": H(-2), "x": H(3)}, [nan, 3, -2]),
        ({"Intercept": H(9)}, [9, nan, nan]),
        ({" X ": H(3)}, [nan, 3, nan]),
        (H([1, 3, -2]), [nan, 3, -2]),
        (H([3, -2]), [nan, 3, -2]),
        (H(pd.Series({"w": -2, "x": 3})), [nan, 3, -2]),
    ],
)
def test_terms_and_intercepts(source, prior, scales):
    assert_scales(bn.attach(source, prior), scales)


def test_an_intercept_alone_is_the_effect():
    assert_scales(bn.attach(smf.ols("y ~ 1", DATA.head(20)).fit(), H(9)), [9])


def test_families_may_differ_by_term():
    result = bn.attach(FIT, {"x": H(3), "w": bn.Point(2)}, likelihood="normal")
    estimate, se = FIT.params["w"], FIT.bse["w"]
    assert result["log_bf10"][2] == pytest.approx((estimate**2 - (estimate - 2) ** 2) / (2 * se**2))
    assert result["prior"][1] == "H(0, 3)"


@pytest.mark.parametrize("index", [[0, 1, 2], [5, 5, 5], [2, 1, 0]])
def test_a_parameter_may_be_a_column(index):
    table = TABLE.assign(predicted=[nan, 3, -2]).set_axis(index)
    assert_scales(bn.attach(table, H("predicted")), [nan, 3, -2])
    assert_scales(bn.attach(table, H(table["predicted"])), [nan, 3, -2])
    assert_scales(bn.attach(table, {"w": H("predicted")}), [nan, nan, -2])


def test_a_series_is_aligned_on_the_index():
    assert_scales(bn.attach(TABLE[::-1], H(pd.Series([1, 3, -2]))), [-2, 3, nan])


def test_a_missing_parameter_blanks_its_row():
    result = bn.attach(TABLE.assign(predicted=[1, nan, -2]), H("predicted"))
    assert result["bf10"].isna().tolist() == [True, True, False]


def test_a_term_names_its_rows_in_every_stacked_model():
    assert_scales(bn.attach(pd.concat([TABLE, TABLE]), {"x": H(3)}), [nan, 3, nan] * 2)


def test_nested_labels_are_the_same_terms_before_and_after_tidy():
    nested = pd.concat(dict.fromkeys(["first", "second"], FIT.summary2().tables[1]))
    for source in (nested, bn.tidy(nested)):
        assert_scales(bn.attach(source, H(3)), [nan, 3, 3] * 2)
        for name in [("second", "x"), "second: x"]:
            assert_scales(bn.attach(source, {name: H(3)}), [nan] * 4 + [3, nan])


def test_letter_case_counts_where_it_tells_terms_apart():
    table = TABLE.assign(term=["Intercept", "dose", "Dose"])
    assert_scales(bn.attach(table, {"Dose": H(3)}), [nan, nan, 3])
    with pytest.raises(bn.BayesNullError, match="ambiguous"):
        bn.attach(table, {"DOSE": H(3)})


@pytest.mark.parametrize("dtype", [object, "string[pyarrow]", "category"])
def test_names_are_found_among_many_terms(dtype):
    terms = pd.Series([f"gene {number}" for number in range(3000)], dtype=dtype)
    table = pd.DataFrame({"term": terms, "estimate": 1.0, "se": 2.0})
    scales = np.full(3000, nan)
    scales[[7, 2999]] = 3, -2
    assert_scales(bn.attach(table, {"gene 7": H(3), "Gene  2999": H(-2)}), scales)
    assert_scales(bn.attach(table.drop(columns="term"), {7: H(3), 2999: H(-2)}), scales)
    with pytest.raises(bn.BayesNullError, match="not a term"):
        bn.attach(table, {"gene 3000": H(3)})


@pytest.mark.parametrize("prepare", [lambda table: table, bn.tidy, pd.DataFrame.reset_index])
def test_a_prior_for_a_whole_model_passes_over_its_intercept(prepare):
    model = pd.DataFrame(
        {"estimate": [50.0, 2.0], "se": 1.0}, pd.Index(["Intercept", "dose"], name="term")
    )
    stack = prepare(pd.concat({"rt": model, "errors": model}, names=["outcome"]))
    for key, tested in {"rt": [1], "Intercept": [0, 2]}.items():
        result = bn.attach(stack, {key: bn.HalfNormal(2)})
        assert np.flatnonzero(result["bf10"].notna()).tolist() == tested
