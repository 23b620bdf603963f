import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayesnull as bn


@pytest.fixture
def wide():
    scores = np.random.default_rng(4).normal(size=(12, 2))
    return pd.DataFrame(scores, columns=["pre", "post"], index=[0] * 12).assign(site=list("ab") * 6)


def test_two_columns_give_the_paired_test(wide):
    row = wide.bayesnull.ttest(("post", "pre")).iloc[0]
    test = stats.ttest_rel(wide["post"], wide["pre"])
    assert (row["term"], row["df"], row["n_eff"]) == ("post - pre", 11, 12)
    assert row["estimate"] / row["se"] == pytest.approx(test.statistic)


def test_groups_missing_cells_and_blank_rows(wide):
    wide.iloc[0, 0] = np.nan
    wide.iloc[1] = np.nan
    before = wide.copy()
    table = bn.ttest(wide, ["Post", "pre "], by="site")
    expected = (wide["post"] - wide["pre"]).groupby(wide["site"].to_numpy()).agg(["mean", "sem"])
    np.testing.assert_allclose(table[["estimate", "se"]], expected)
    assert table[["n", "n_dropped"]].to_numpy().tolist() == [[5, 1], [5, 0]]
    pd.testing.assert_frame_equal(wide, before)


def test_a_subjects_rows_are_averaged(wide):
    ids = np.arange(12) // 2
    gains = (wide["post"] - wide["pre"]).groupby(ids).mean()
    table = bn.ttest(wide.assign(id=ids), ("post", "pre"), subject="id")
    assert table["se"].item() == pytest.approx(gains.sem())


@pytest.mark.parametrize(
    ("dv", "options"), [(["pre", "post", "site"], {}), (("pre", "post"), {"between": "site"})]
)
def test_other_wide_designs_are_sent_to_contrast(wide, dv, options):
    with pytest.raises(bn.BayesNullError, match="contrast"):
        bn.ttest(wide, dv, **options)
