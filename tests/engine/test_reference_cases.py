"""Exact values, from brute-force quadrature in log space. See cases/README.md."""

import ast
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bayesnull as bn

CASES = Path(__file__).parent / "cases"


def build(expression):
    """Run a call to bayesnull that a file writes as text."""

    def value(node):
        if not isinstance(node, ast.Call):
            return ast.literal_eval(node)
        if isinstance(node.func, ast.Attribute):
            function = getattr(value(node.func.value), node.func.attr)
        else:
            function = getattr(bn, node.func.id)
        return function(*map(value, node.args), **{k.arg: value(k.value) for k in node.keywords})

    return value(ast.parse(expression, mode="eval").body)


def rows(name):
    return list(pd.read_csv(CASES / f"{name}.csv").itertuples(index=False))


def assert_exact(name, compute):
    found = np.array([compute(row).log_bf10 for row in rows(name)])
    table = pd.read_csv(CASES / f"{name}.csv").assign(found=found)
    close = abs(found - table["log_bf10"]) <= 1e-7 * np.maximum(1, abs(table["log_bf10"]))
    assert close.all(), table[~close].to_string()


@pytest.mark.parametrize("row", rows("papers") + rows("published"), ids=lambda row: row.call)
def test_published_values(row):
    assert build(row.call).bf10 == pytest.approx(row.exact, rel=1e-7)


def test_raw_units():
    assert_exact(
        "raw",
        lambda r: bn.bayes_factor(
            r.estimate, r.se, r.df, prior=build(r.prior), likelihood=r.likelihood
        ),
    )


def test_standardized():
    assert_exact(
        "standardized",
        lambda r: bn.bayes_factor_t(
            r.t, r.n1, None if np.isnan(r.n2) else r.n2, prior=build(r.prior)
        ),
    )


def test_binomial():
    assert_exact(
        "binomial",
        lambda r: bn.bayes_factor_binomial(
            r.successes, r.trials, null=r.null, prior=build(r.prior)
        ),
    )


@pytest.mark.parametrize("row", rows("regions"), ids=lambda row: f"{row.estimate}-{row.prior}")
def test_regions(row):
    result = bn.bayes_factor(
        *row[:3], prior=build(row.prior), likelihood=row.likelihood, threshold=row.threshold
    )
    assert result.robustness_region() == pytest.approx(
        (row.rr_lower, row.rr_upper), rel=1e-6, abs=0
    )
