"""The public surface."""

import inspect
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import bayesnull as bn

PUBLIC = {f"bayesnull.{name}": getattr(bn, name) for name in bn.__all__ if name != "heuristics"} | {
    f"bayesnull.heuristics.{name}": function
    for name, function in inspect.getmembers(bn.heuristics, inspect.isfunction)
    if function.__module__.startswith("bayesnull.heuristics") and not name.startswith("_")
}


def test_import_loads_no_heavy_library():
    program = "import sys; from bayesnull import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = {"statsmodels", "pingouin", "matplotlib", "scipy.stats", "dask", "polars", "narwhals"}
    assert not heavy & set(loaded)


@pytest.mark.parametrize("name", PUBLIC)
def test_public_names_have_an_example(name):
    assert "Examples\n--------\n" in inspect.getdoc(PUBLIC[name])


def test_reference_lists_every_public_name():
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in PUBLIC if f"`{name.rpartition('.')[2]}`" not in page] == []


def test_every_accessor_method_is_a_function():
    methods = {name for name in dir(bn.BayesNullAccessor) if not name.startswith("_")}
    assert methods <= set(bn.__all__)
    assert all(callable(getattr(pd.DataFrame().bayesnull, name)) for name in methods)
