"""Tables that a release wrote open whole in every later one."""

from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bayesnull as bn
from result.stored.make_tables import PRIORS

STORED = Path(__file__).parent / "stored"


@pytest.fixture(params=[f"{name}.{kind}" for name in PRIORS for kind in ("csv", "parquet")])
def file(request):
    return Path(request.param)


def opened(path):
    return pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)


def test_format_1_takes_a_prior_and_gives_its_stored_values(file):
    table, prior = opened(STORED / "format1" / file), PRIORS[file.stem]
    result = table.bayesnull.bayes_factor(prior, likelihood="corrected")
    assert_allclose(result.log_bf10, table["log_bf10"], rtol=1e-10)
    again = table.bayesnull.attach(prior, likelihood="corrected", suffix="_2")
    pd.testing.assert_frame_equal(again[table.columns], table)
    assert_allclose(again["se_corrected_2"], table["se_corrected"], rtol=1e-10)
    assert_allclose(again.bayesnull.bayes_factor().bf10, table["bf10"], rtol=1e-10)


def test_format_1_has_no_record(file):
    with pytest.raises(bn.BayesNullError, match="no prior, and no record"):
        opened(STORED / "format1" / file).bayesnull.bayes_factor()


def test_format_2_repeats_its_analysis(file):
    table = opened(STORED / "format2" / file)
    result = table.bayesnull.bayes_factor()
    assert_allclose(result.log_bf10, table["log_bf10"], rtol=1e-10)
    assert_allclose(result.robustness_region(), table[["rr_lower", "rr_upper"]].T, rtol=1e-6)
    prior = PRIORS[file.stem]
    assert result.prior == (list(prior.values()) if isinstance(prior, dict) else prior)
