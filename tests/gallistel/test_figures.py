import io

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from scipy import stats

import bayesnull as bn
from bayesnull import Factor

# Read as mathtext, this would fail to draw.
AWKWARD = r"$\unknown{$"
GROUPS = pd.DataFrame({"estimate": [7.8, 7.0, 20.3], "se": 2.0}, index=["control", AWKWARD, "c"])
THEORIES = {
    AWKWARD: {AWKWARD: Factor(1), "c": Factor(8)},
    "log": {AWKWARD: Factor(1, 8), "c": Factor(1, 8)},
    "linear": {AWKWARD: Factor(1, 8, axis="linear"), "c": bn.HalfNormal(5)},
    "gap": {AWKWARD: bn.Normal(0, 1).outside(-5, 5), "c": bn.Point(3)},
}
SCORES = pd.DataFrame(
    {
        "id": [1] * 6 + [2] * 3,
        "shelf": [1, 1, 1, 2, 2, 2, 1, 1, 1],
        "ring": ["wide", "tight", "mixed"] * 3,
        AWKWARD: [5.0, 1, 3, 9, 4, 8, 0, 1, 1],
    }
)


@pytest.fixture(autouse=True)
def every_figure_draws():
    plt.close("all")
    yield
    for number in plt.get_fignums():
        plt.figure(number).savefig(io.BytesIO(), format="raw")
    plt.close("all")


def plot(**options):
    return bn.plot_theories(GROUPS, THEORIES, control="control", **options)


def areas(ax):
    return np.array([np.trapezoid(line.get_ydata(), line.get_xdata()) for line in ax.lines])


def deviations(data=SCORES, **options):
    options = {"x": "shelf", "factor": "ring", "level": "wide", "by": "id"} | options
    return bn.plot_deviations(data, AWKWARD, **options)


def test_priors_are_densities():
    assert areas(plot(group=AWKWARD)) == pytest.approx(1, abs=2e-3)


def test_the_areas_of_the_products_give_b():
    alone = {name: {AWKWARD: theory[AWKWARD]} for name, theory in THEORIES.items()}
    expected = bn.compare_theories(GROUPS, alone, control="control")["bf10"]
    found = areas(plot(group=AWKWARD, kind="products"))
    assert found / found[0] == pytest.approx(expected.to_numpy(), rel=5e-3)


def test_joint_priors_share_the_control_mean():
    exact, log, linear, gap = (dots.get_offsets().T for dots in plot(kind="joint").collections[:4])
    assert np.allclose(exact[1], 8 * exact[0])
    assert stats.kstest(np.asarray(exact[0]), stats.norm(7.8, 2).cdf).statistic < 0.01
    assert log.mean() == pytest.approx(7.8 * 7 / np.log(8), rel=0.02)
    assert linear.mean(axis=1).tolist() == pytest.approx([7.8 * 4.5, 7.8 + 3.989], rel=0.02)
    added = abs(gap[0] - (gap[1] - 3))
    assert added.mean() == pytest.approx(stats.truncnorm(5, np.inf).mean(), abs=0.01)


@pytest.mark.parametrize(
    "options", [{}, {"kind": "joint", "group": "c"}, {"kind": "joint", "group": ["c", "control"]}]
)
def test_the_groups_to_draw_must_be_clear(options):
    with pytest.raises(bn.BayesNullError, match="Pass group="):
        plot(**options)


def test_the_sensitivity_plot_draws_the_curve():
    theories = {"same": {"c": Factor(1)}, AWKWARD: {"c": Factor(4)}}
    result = bn.compare_theories(GROUPS, theories, control="control")
    (line,) = (each for each in result.plot_sensitivity([2, 3]).lines if each.get_gid() == "curve")
    assert line.get_xydata() == pytest.approx(result.sensitivity([2, 3])[["size", "bf10"]].values)


def test_deviations_are_from_each_subjects_own_baseline():
    first, second = deviations().axes
    assert first.lines[1].get_xydata().tolist() == [[1, 3], [2, 3]]
    assert second.lines[1].get_xydata().tolist() == [[1, -1]]
    assert first.patches[0].get_y() == pytest.approx(-np.sqrt(5))
    assert [first.get_title(), second.get_title()] == ["id 1", "id 2"]


def test_x_may_be_words():
    data = SCORES.assign(shelf=SCORES["shelf"].map({1: AWKWARD, 2: "top"}))
    (ax,) = deviations(data, by=None).axes
    assert [label.get_text() for label in ax.get_xticklabels()] == [AWKWARD, "top"]


def test_scores_need_a_baseline():
    with pytest.warns(bn.BayesNullWarning, match="lacking a baseline"):
        deviations(SCORES[:-2])
    with pytest.raises(bn.BayesNullError, match="has a baseline"):
        deviations(SCORES[::3])
