import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula
from matplotlib import pyplot as plt

plt.switch_backend("agg")


@pytest.fixture(params=["patsy", "formulaic"])
def engine(request, monkeypatch):
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", request.param)
    return request.param


@pytest.fixture(scope="session")
def _memory():
    return pg.read_dataset("mixed_anova")


@pytest.fixture
def memory(_memory):
    return _memory.copy()


def _is_text(column):
    return column.dtype.kind == "O"


def _every_third(column, change):
    return column.astype(object).where(np.arange(len(column)) % 3 > 0, column.map(change))


def _each_text_column(change):
    return lambda data: data.apply(lambda column: change(column) if _is_text(column) else column)


def _with_unused_level(column):
    return column.astype("category").cat.add_categories("unused")


def _with_empty_rows(data):
    return data.reindex([-1, *data.index[:7], -2, *data.index[7:], -3])


UNTIDY = {
    "shuffled": lambda data: data.sample(frac=1, random_state=1),
    "duplicate index": lambda data: data.set_axis([0] * len(data)),
    "column in the index": lambda data: data.set_index(data.columns[-1]),
    "headings": lambda data: data.rename(columns=lambda name: f" {name.upper()} "),
    "stray spaces": lambda data: data.apply(_every_third, change=lambda cell: f" {cell}\xa0"),
    "letter case": _each_text_column(lambda column: _every_third(column, str.upper)),
    "empty rows": _with_empty_rows,
    "blank text rows": lambda data: _with_empty_rows(data.astype(str)).fillna(" "),
    "all text": lambda data: data.astype(str),
    "unused categories": _each_text_column(_with_unused_level),
    "all categorical": lambda data: data.astype("category"),
    "nullable": lambda data: _with_empty_rows(data).convert_dtypes(),
    "pyarrow": lambda data: _with_empty_rows(data.convert_dtypes(dtype_backend="pyarrow")),
}


@pytest.fixture(params=UNTIDY)
def same_when_untidy(request):
    """Check that an analysis ignores one kind of untidiness, and leaves its input alone."""

    def check(analyse, data):
        untidy = UNTIDY[request.param](data)
        before = untidy.copy(deep=True)
        found, expected = analyse(untidy), analyse(data)
        pd.testing.assert_frame_equal(untidy, before)
        assert found.iloc[:, 0].tolist() == expected.iloc[:, 0].tolist()
        numbers = ["estimate", "se", "df", "n_eff", "n", "n_dropped"]
        pd.testing.assert_frame_equal(found[numbers], expected[numbers], rtol=1e-10)

    return check


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")
