"""Wide data give what the same data give in long form."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bayesnull as bn

LONG = pd.read_csv(Path(__file__).parents[1] / "reference" / "afex_simulated_data.csv").drop(5)
STACKED = LONG.pivot(index=["subject", "group", "sex"], columns=["time", "cue"], values="y")
CELLS = {f"{time}_{cue}": (time, cue) for time, cue in STACKED.columns}
WIDE = STACKED.set_axis(list(CELLS), axis=1).reset_index()
DESIGN = {"between": "group", "within": ["time", "cue"]}
BY_CUE = LONG.pivot(index=["subject", "group", "sex", "cue"], columns="time", values="y")
TIMES = BY_CUE.columns.tolist()
LAYOUTS = {
    "mapped": (WIDE, {"dv": CELLS}),
    "stacked header": (STACKED, {"dv": STACKED.columns}),
    "partly wide": (BY_CUE, {"dv": TIMES, "subject": "subject"}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_factors(layout):
    data, arguments = LAYOUTS[layout]
    before, long = data.copy(), {"dv": "y", "subject": "subject"}
    pd.testing.assert_frame_equal(
        bn.anova(data, **arguments, **DESIGN), bn.anova(LONG, **long, **DESIGN)
    )
    weights, by = {"time": bn.Versus("t1")}, ["sex", "group"]
    pd.testing.assert_frame_equal(
        bn.contrast(data, weights, **arguments, **DESIGN, by=by),
        bn.contrast(LONG, weights, **long, **DESIGN, by=by),
    )
    pd.testing.assert_frame_equal(data, before)


def test_a_trend_follows_the_columns_or_their_values():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 3)), columns=["pre", "mid", "end"])
    per_step = bn.contrast(wide, {"condition": "linear"}, dv=["pre", "mid", "end"])
    assert per_step.estimate.item() == pytest.approx((wide.end - wide.pre).mean() / 2)
    weeks = {"pre": 0, "end": 12, "mid": 2}
    per_week = bn.contrast(wide, {"week": "linear"}, dv=weeks, within="week")
    slope = np.polyfit([0, 2, 12], wide.mean(), 1)[0]
    assert per_week.estimate.item() == pytest.approx(slope)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"dv": ["t1_cued"]}, "two or more"),
        ({"dv": ["t1_cued", "T1_cued"]}, "one role"),
        ({"dv": ["t1_cued", "blank"]}, "'blank' holds no values"),
        ({"dv": list(CELLS), "within": ["time", "cue"]}, "one level of each"),
        ({"dv": list(CELLS), "within": "sex"}, "needs subject="),
        ({"dv": list(CELLS), "between": "condition"}, "another name"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.anova(WIDE.assign(blank=np.nan, condition=WIDE.sex), **arguments)
