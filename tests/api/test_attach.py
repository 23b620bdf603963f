"""What `attach` keeps of the caller's frame, and what it adds."""

import io
import pickle

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula.api as smf
from adapters.samples import DATA
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import bayesnull as bn
from api.reference import half_normal_bfs

RESULTS = ["se_corrected", "prior", "bf10", "log_bf10", "evidence", "rr_lower", "rr_upper"]
RESULTS += ["note", "bayesnull_record"]
PRIOR = bn.HalfNormal(4)
FRAME = pd.DataFrame({"estimate": [3.0, -1.0, 8.0], "se": [2.0, 1.0, 2.0], "df": [5.0, 40.0, 12.0]})
EXPECTED = half_normal_bfs(FRAME["estimate"], FRAME["se"], FRAME["df"], 4)
SMALL = DATA.head(12)
SOURCES = {
    "frame": lambda: FRAME,
    "other headings": lambda: FRAME.set_axis(["B", "Std. Error", "dof"], axis=1),
    "t": lambda: FRAME.assign(t=FRAME["estimate"] / FRAME["se"]).drop(columns="se"),
    "ols": lambda: smf.ols("y ~ x + w", SMALL).fit(),
    "t_test": lambda: smf.ols("y ~ x", SMALL).fit().t_test("x = 2").summary_frame(),
    "pg.ttest": lambda: pg.ttest(SMALL["y"], SMALL["y2"], paired=True),
    "pg.linear_regression": lambda: pg.linear_regression(SMALL[["x", "w"]], SMALL["y"]),
    "pg.pairwise_tests": lambda: pg.pairwise_tests(
        DATA.head(24), dv="y", between="group", return_desc=True
    ),
}
ROUND_TRIPS = {
    "csv": lambda table: pd.read_csv(io.StringIO(table.to_csv()), index_col=0),
    "parquet": lambda table: pd.read_parquet(io.BytesIO(table.to_parquet())),
    "pickle": lambda table: pickle.loads(pickle.dumps(table)),
}


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([7, 7, 2]),
        pd.Index(["a", "a", None], name="label"),
        pd.MultiIndex.from_tuples([("b", 1), ("a", 2), ("b", 1)], names=["site", "wave"]),
        pd.CategoricalIndex(["z", "y", "z"]),
        pd.to_datetime(["2020-01-03", "2020-01-01", "2020-01-01"]),
    ],
)
def test_any_index_survives(index):
    frame = FRAME.set_axis(index)
    result = frame.bayesnull.attach(PRIOR)
    assert_frame_equal(result.iloc[:, :3], frame)
    assert_allclose(result["bf10"], EXPECTED)
    assert bn.bayes_factor(frame, PRIOR).bf10.index.equals(index)


@pytest.mark.parametrize(
    "dtype",
    ["Float64", "Int64", "float32", "double[pyarrow]", "int64[pyarrow]", "string", "O", "category"],
)
@pytest.mark.parametrize("column", FRAME.columns)
def test_any_dtype_survives_and_a_missing_value_blanks_its_row(dtype, column):
    frame = FRAME.assign(**{column: FRAME[column].mask(FRAME.index == 1)}).astype(dtype)
    result = bn.attach(frame, PRIOR)
    assert_frame_equal(result.iloc[:, :3], frame)
    assert_allclose(result["bf10"], [EXPECTED[0], np.nan, EXPECTED[2]])
    assert result[RESULTS[2:7]].isna().to_numpy().tolist() == [[False] * 5, [True] * 5, [False] * 5]


def test_unrelated_columns_survive_even_with_one_name():
    frame = pd.concat([FRAME, pd.DataFrame([[1, "a"]] * 3, columns=["extra", "extra"])], axis=1)
    assert_frame_equal(bn.attach(frame, PRIOR).iloc[:, :5], frame)


def test_added_columns_and_their_order():
    bare = pd.DataFrame({"B": [3.0], "SE": [2.0]})
    result = bn.attach(bare, PRIOR)
    assert result.columns.tolist() == ["B", "SE", "estimate", "se", "df", *RESULTS]
    assert result.loc[0, ["df", "se_corrected", "prior"]].tolist() == [np.inf, 2, "H(0, 4)"]
    assert isinstance(result["evidence"].dtype, pd.CategoricalDtype)
    assert result.attrs == {}
    assert bn.attach(bare, PRIOR, robustness=False).columns.tolist() == [
        *result.columns[:-4],
        *RESULTS[-2:],
    ]


@pytest.mark.parametrize("prior", [PRIOR, {"x": PRIOR}, bn.JZS()])
@pytest.mark.parametrize("name", SOURCES)
def test_empty_frames(name, prior):
    source = SOURCES[name]()
    empty = (source if isinstance(source, pd.DataFrame) else bn.tidy(source)).head(0)
    result = bn.attach(empty, prior)
    assert len(result) == 0
    assert result.columns[-9:].tolist() == RESULTS
    assert result["bf10"].dtype == np.float64


@pytest.mark.parametrize("trip", ROUND_TRIPS)
@pytest.mark.parametrize("name", SOURCES)
def test_a_saved_result_is_intact_and_is_corrected_only_once(name, trip):
    result = bn.attach(SOURCES[name](), PRIOR, likelihood="corrected")
    saved = ROUND_TRIPS[trip](result)
    if trip == "csv":
        as_text = dict.fromkeys(["prior", "evidence", "note"], "string")
        saved = saved.assign(note=saved["note"].astype("string").fillna(""))
        assert_frame_equal(
            saved[RESULTS].astype(as_text), result[RESULTS].astype(as_text), rtol=1e-12
        )
    else:
        assert_frame_equal(saved[RESULTS], result[RESULTS])

    again = saved.bayesnull.attach(PRIOR, suffix="_2").bayesnull.attach(PRIOR, suffix="_3")
    assert (result["df"] < 30).any()
    factor = np.where(result["df"] < 30, 1 + 20 / result["df"] ** 2, 1)
    assert_allclose(again["se_corrected_3"], result["se"] * factor, rtol=1e-12)
    assert_allclose(again["bf10_3"], result["bf10"], rtol=1e-11)
    afresh = bn.bayes_factor(bn.tidy(again), PRIOR, likelihood="corrected")
    assert_allclose(afresh.bf10, result["bf10"], rtol=1e-11)


def test_the_corrected_se_cannot_be_corrected_again():
    with pytest.raises(bn.BayesNullError, match="applied again"):
        bn.attach(bn.attach(FRAME, PRIOR), PRIOR, se="se_corrected", suffix="_2")


def test_suffix_lets_two_priors_share_a_table():
    first = bn.attach(FRAME, PRIOR)
    with pytest.raises(bn.BayesNullError, match="suffix="):
        bn.attach(first, PRIOR)
    both = bn.attach(first, bn.HalfNormal(-2), suffix="_down")
    assert_frame_equal(both[first.columns], first)
    assert both.columns[-9:].tolist() == [f"{name}_down" for name in RESULTS]
    assert_allclose(both["bf10_down"], half_normal_bfs(*FRAME.to_numpy().T, -2))


def scribble(frame):
    for position, dtype in enumerate(frame.dtypes):
        if not isinstance(dtype, pd.CategoricalDtype):
            frame.iloc[0, position] = 99.0 if dtype.kind == "f" else "changed"
    frame.index.name = frame.columns.name = "changed"


@pytest.mark.parametrize("headings", [["estimate", "se", "df"], ["B", "SE", "dof"]])
@pytest.mark.parametrize("dtype", ["float64", "Float64"])
@pytest.mark.parametrize(
    "call",
    [
        lambda frame: bn.attach(frame, PRIOR, likelihood="normal"),
        lambda frame: bn.attach(frame, bn.HalfNormal("size")),
        bn.tidy,
    ],
)
class TestNoSharedMemory:
    @pytest.fixture
    def frame(self, headings, dtype):
        frame = FRAME.set_axis(headings, axis=1).astype(dtype).set_axis([4, 2, 9])
        return frame.assign(term=["a", "b", "c"], size=4.0, note="text")

    def test_writing_to_the_output(self, frame, call):
        before = pickle.loads(pickle.dumps(frame))
        scribble(call(frame))
        assert_frame_equal(frame, before)

    def test_writing_to_the_input(self, frame, call):
        output = call(frame)
        before = pickle.loads(pickle.dumps(output))
        scribble(frame)
        assert_frame_equal(output, before)


def test_writing_to_the_output_leaves_a_fit_and_given_arrays_alone():
    fit, df = SOURCES["ols"](), np.array([5.0, 6.0, 7.0])
    before = [fit.params.tolist(), fit.bse.tolist(), df.tolist()]
    scribble(bn.attach(fit, PRIOR))
    scribble(bn.attach(FRAME[["estimate", "se"]], PRIOR, df=df))
    assert [fit.params.tolist(), fit.bse.tolist(), df.tolist()] == before


def test_a_result_outlives_changes_to_its_frame():
    frame = FRAME.assign(term=["a", "b", "c"], size=4.0)
    result = frame.bayesnull.bayes_factor(bn.HalfNormal("size"))
    scribble(frame)
    assert_allclose(result.to_frame()["estimate"], FRAME["estimate"])
    assert_allclose(result.robustness_region()[1], bn.attach(FRAME, PRIOR)["rr_upper"])


def test_the_accessor_sees_later_changes():
    frame = FRAME.assign(estimate=0.0)
    accessor = frame.bayesnull
    accessor.attach(PRIOR)
    frame["estimate"] = FRAME["estimate"]
    assert_allclose(accessor.attach(PRIOR)["bf10"], EXPECTED)
