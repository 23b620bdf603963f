"""An estimate that is not on the data's scale is named for what it is."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayesnull as bn

PRIOR = bn.HalfNormal(0.5)


def test_a_correlation_is_reported_as_r_and_as_fishers_z():
    test = stats.pearsonr([1, 2, 3, 4, 5, 6, 7], [2, 1, 4, 3, 7, 5, 6])
    result = bn.bayes_factor(test, PRIOR)
    r, z = f"{test.statistic:.2f}"[1:], np.arctanh(test.statistic)
    assert f"r = {r}, Fisher's z = {z:.2f}, SE = 0.50" in result.report(symbol="r")
    for text in (result.table(), result.methods(), result.combine("common").report()):
        assert "Fisher's z" in text
    assert result.plot().get_xlabel() == "Fisher's z"
    assert result.to_frame()["scale"].tolist() == ["Fisher z"]


def test_a_log_odds_ratio():
    result = bn.bayes_factor(bn.log_odds_ratio([[20, 10], [10, 20]]), PRIOR)
    assert f"log OR = {np.log(4):.2f}" in result.report()


@pytest.mark.parametrize("scale", ["BDI", 2.0, None])
def test_a_users_own_scale_column_changes_nothing(scale):
    table = pd.DataFrame({"term": ["gain"], "estimate": 1.0, "se": 2.0, "scale": scale})
    assert bn.bayes_factor(table, PRIOR).report().startswith("gain: M = 1.00")


def test_an_effect_pooled_from_several_nulls():
    pooled = bn.bayes_factor([1.1, 1.2], 1, null=[1, 0], prior=PRIOR).combine("common")
    assert "distance from null = 0.65" in pooled.report()


def test_a_small_correction_is_visible():
    assert "SE = 0.208 (corrected to 0.213)" in bn.bayes_factor(0.4, 0.208, 29, PRIOR).report()
