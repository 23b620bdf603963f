"""One analysis gives one Bayes factor, whichever library ran it. The data are simulated."""

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula.api as smf
from adapters.samples import DATA
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn
from api.reference import half_normal_bf

WIDE = DATA[["x", "w", "y", "y2"]].head(14).rename_axis("subject")
PRIOR = bn.HalfNormal(5)
shuffles = pytest.mark.parametrize("seed", [None, 1, 2])


def shuffled(frame, seed):
    return frame if seed is None else frame.sample(frac=1, random_state=seed)


def every_way(source, prior, **options):
    """Give B through each public entry."""
    found = [
        bn.attach(source, prior, **options)["bf10"],
        bn.bayes_factor(source, prior, **options).bf10,
        bn.tidy(source, **options).bayesnull.attach(prior)["bf10"],
    ]
    if isinstance(source, pd.DataFrame):
        found.append(source.bayesnull.attach(prior, **options)["bf10"])
        found.append(source.bayesnull.bayes_factor(prior, **options).bf10)
    return np.array(found)


@shuffles
def test_paired_data(seed):
    gain = WIDE["y2"] - WIDE["y"]
    expected = half_normal_bf(gain.mean(), gain.sem(), 13, 5)
    wide = shuffled(WIDE, seed)
    paired = pg.ttest(wide["y2"], wide["y"], paired=True)
    long = shuffled(WIDE.reset_index().melt("subject", ["y", "y2"]), seed)
    design = {"within": "variable", "subject": "subject"}

    for found in (
        every_way(stats.ttest_rel(wide["y2"], wide["y"]), PRIOR),
        every_way(smf.ols("I(y2 - y) ~ 1", wide).fit(), PRIOR),
        every_way(paired, PRIOR, estimate=gain.mean()),
        every_way(pg.ttest(wide["y2"], wide["y"], paired=True, confidence=0.9), PRIOR),
        # This table holds y − y2, so the prediction is reversed.
        every_way(
            pg.pairwise_tests(long, dv="value", return_desc=True, **design), bn.HalfNormal(-5)
        ),
        long.bayesnull.ttest("value", levels=("y2", "y"), prior=PRIOR, **design)["bf10"],
    ):
        assert_allclose(found, expected, rtol=1e-9)

    # On its own, pg.ttest has only an interval whose limits are each within 0.005.
    error = 0.005 / stats.t.isf(0.025, 13)
    t = gain.mean() / gain.sem()
    ends = [half_normal_bf(t * se, se, 13, 5) for se in gain.sem() + np.array([-error, error])]
    found = every_way(paired, PRIOR)
    assert np.all((min(ends) <= found) & (found <= max(ends)))


@shuffles
def test_slope(seed):
    design = np.column_stack([np.ones(14), WIDE["x"], WIDE["w"]])
    slopes, (residual,), *_ = np.linalg.lstsq(design, WIDE["y"], rcond=None)
    se = np.sqrt(residual / 11 * np.linalg.inv(design.T @ design)[1, 1])
    expected = half_normal_bf(slopes[1], se, 11, 5)

    wide = shuffled(WIDE, seed)
    fit = smf.ols("y ~ x + w", wide).fit()
    table = pg.linear_regression(wide[["x", "w"]], wide["y"])
    for source in (fit, fit.summary2().tables[1], table, table.copy(), table.set_index("names")):
        found = every_way(source, {"x": PRIOR})
        assert_allclose(found[:, 1], expected, rtol=1e-9)
        assert np.isnan(found[:, [0, 2]]).all()


@pytest.mark.parametrize(
    ("other", "options"),
    [(3.0, {}), (WIDE["y2"], {"paired": True}), (DATA["y2"][20:45], {"correction": False})],
)
@pytest.mark.parametrize("unit", [1, 1e-4])
def test_jzs_on_a_t_test_is_pingouins(other, options, unit):
    table = pg.ttest(WIDE["y"] * unit, other * unit, **options)
    expected = pg.bayesfactor_ttest(
        table["T"].iloc[0], 14, np.size(other), paired="paired" in options, r=0.5
    )
    assert_allclose(table.bayesnull.attach(bn.JZS(0.5))["bf10"], expected, rtol=1e-6)
