import io
from itertools import combinations

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from matplotlib.colors import to_hex
from scipy import integrate, stats

import bayesnull as bn
from bayesnull.planning.plots import plot_running
from bayesnull.present.plots import look
from bayesnull.present.plots.evidence import plot_bars

# Read as mathtext, this would fail to draw.
AWKWARD = r"_$\unknown{$ " + "and a very long label " * 6
ONE = bn.bayes_factor(pd.Series({AWKWARD: 2}), 6, prior=bn.Uniform(0, 21))
MANY = bn.bayes_factor(
    pd.Series({AWKWARD: 300, "b": -2, "c": np.nan, "d": 1}), 1, prior=bn.HalfNormal(3)
)
GROUPS = pd.DataFrame({"estimate": [7.8, 7.0], "se": [2.0, 3.0]}, index=["control", AWKWARD])
THEORIES = {
    name: {AWKWARD: prediction}
    for name, prediction in ((AWKWARD, bn.Point(0)), ("b", bn.Factor(8)), ("c", bn.Factor(1, 8)))
}
LONG = pd.DataFrame({"group": [AWKWARD] * 4 + ["b"], AWKWARD: [1, 2, 2, 2, 5]})
PLOTS = {
    "one": ONE.plot,
    "many": MANY.plot,
    "sensitivity": ONE.plot_sensitivity,
    "two priors": lambda ax: bn.plot_evidence(MANY, MANY, ax=ax),
    "theories": lambda ax: bn.plot_theories(GROUPS, THEORIES, control="control", ax=ax),
    "cumulative": lambda ax: bn.plot_cumulative(LONG, AWKWARD, between="group", ax=ax),
    "running": lambda ax: plot_running(np.arange(2, 5), np.array([0.1, 1.5, 900]), 3, 1 / 3, 1, ax),
}


def draw(ax):
    ax.figure.savefig(io.BytesIO(), dpi=ax.figure.dpi, format="raw")


def artist(ax, name):
    (found,) = (each for each in ax.get_children() if name in (each.get_gid(), each.get_label()))
    return found


def shading(ax):
    x, y = artist(ax, "likelihood").get_paths()[0].vertices.T
    return x[y > 0], y[y > 0]


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_uses_the_callers_axes_and_leaves_the_style_alone(name):
    figure, ax = plt.subplots()
    before = dict(matplotlib.rcParams)
    assert PLOTS[name](ax=ax) is ax
    draw(ax)
    assert dict(matplotlib.rcParams) == before
    assert plt.get_fignums() == [figure.number]
    assert all(
        figure.bbox.contains(*corner) for corner in ax.get_legend().get_window_extent().corners()
    )
    with pytest.raises(bn.BayesNullError, match="one matplotlib Axes"):
        PLOTS[name](ax=figure)


@pytest.mark.parametrize("name", PLOTS)
def test_nothing_is_cut_off_or_overlaid(name):
    ax = PLOTS[name](ax=None)
    draw(ax)
    assert all(
        ax.figure.bbox.padded(1).contains(*corner) for corner in ax.get_tightbbox().corners()
    )
    parts = ax.get_legend(), ax.xaxis.label, ax.yaxis.label, *ax.texts
    assert not any(
        a.get_window_extent().overlaps(b.get_window_extent()) for a, b in combinations(parts, 2)
    )


@pytest.mark.parametrize(
    ("result", "null", "likelihood", "prior"),
    [
        (
            bn.bayes_factor(52, 1, 10, null=50, prior=bn.HalfNormal(3)),
            50,
            stats.norm(52, 1.2).pdf,
            stats.halfnorm(50, 3),
        ),
        (
            bn.bayes_factor(-2e-9, 1e-9, 4, prior=bn.Cauchy(0, 1e-9), likelihood="t"),
            0,
            stats.t(4, -2e-9, 1e-9).pdf,
            stats.cauchy(0, 1e-9),
        ),
        (
            bn.bayes_factor_binomial(22, 32, prior=bn.Beta(6, 3)),
            0.5,
            stats.beta(23, 11).pdf,
            stats.beta(6, 3),
        ),
        (
            bn.bayes_factor_t(2, 16),
            0,
            lambda d: stats.nct.pdf(2, 15, np.clip(4 * d, -5, 12)),
            stats.cauchy(0, 0.5**0.5),
        ),
        (
            bn.bayes_factor([1, 3], 2**0.5, prior=bn.Normal(2)).combine("common"),
            0,
            stats.norm(2, 1).pdf,
            stats.norm(2, 1),
        ),
    ],
)
def test_one_row_shows_its_prior_and_likelihood(result, null, likelihood, prior):
    ax = result.plot()
    x, y = shading(ax)
    np.testing.assert_allclose(y, likelihood(x) / likelihood(x).max(), atol=1e-8)
    x, y = artist(ax, "H1").get_data()
    np.testing.assert_allclose(y[1:], prior.pdf(x[1:]) / prior.pdf(x).max(), atol=1e-8)
    assert artist(ax, "null").get_xdata()[0] == null


def test_a_vast_prior_leaves_the_likelihood_visible():
    ax = bn.bayes_factor(1, 1, prior=bn.Normal(0, 1e6)).plot()
    assert np.ptp(ax.get_xlim()) < 300


def test_point_and_interval_models_are_drawn_where_they_are():
    result = bn.bayes_factor([0, 2], 1, prior=bn.Point([1, 3]), against=bn.Uniform(-1, [1, 0.5]))
    ax = result[1].plot()
    assert list(artist(ax, "H1").get_xdata()) == [3, 3]
    x, y = artist(ax, "H0").get_data()
    assert x[y == 1][[0, -1]].tolist() == [-1, 0.5]


def test_the_sensitivity_plot_shows_the_curve_choice_and_region():
    ax = ONE.plot_sensitivity()
    x, y = artist(ax, "curve").get_data()
    np.testing.assert_allclose(y, bn.bayes_factor(2, 6, prior=bn.Uniform(0, x)).bf10)
    assert artist(ax, "mark").get_xydata()[0] == pytest.approx([21, ONE.bf10.item()])
    assert artist(ax, "region end").get_xdata()[0] == ONE.robustness_region()[1].item()
    assert {1 / 3, 1, 3} <= set(ax.get_yticks())
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")


@pytest.mark.parametrize("estimate", [300, -300])
def test_a_b_too_large_for_a_float_is_drawn_at_its_logarithm(estimate):
    result = bn.bayes_factor(estimate, 1, prior=bn.Point(200))
    ax = result.plot_sensitivity()
    draw(ax)
    height = artist(ax, "mark").get_ydata()[0]
    assert height == pytest.approx(result.log_bf10 / np.log(10))
    assert ax.get_ylim()[0] < height < ax.get_ylim()[1]
    assert "log" in ax.get_ylabel()


def test_bars_end_at_b_or_in_a_point():
    ax = MANY.plot()
    bars = artist(ax, "first H1")
    ends, tips = np.array([path.vertices[1:3, 0] for path in bars.get_paths()]).T
    assert ends == pytest.approx([1e6, *MANY.bf10[["b", "d"]]])
    assert (tips > ends).tolist() == [True, False, False]
    assert list(map(to_hex, bars.get_facecolor())) == list(
        map(to_hex, (look.BLUE, look.ORANGE, look.GREY))
    )
    assert [label.get_text() for label in ax.get_yticklabels()][1:] == ["b", "d"]
    assert [text.get_text() for text in ax.texts][1:] == [f"{b:.2f}" for b in ends[1:]]


def test_each_bar_is_judged_and_shaded_by_its_own_threshold():
    ax = plot_bars(
        np.log([[5, 5, 10.001]]), np.array([3, 10, 10]), [None], lambda at: "abc", None, None
    )
    colours = map(to_hex, artist(ax, "first H1").get_facecolor())
    assert list(colours) == list(map(to_hex, (look.BLUE, look.GREY, look.BLUE)))
    (band,) = artist(ax, "row bands").get_paths()
    assert band.contains_points([(5, 0), (5, 1), (0.2, 1)]).tolist() == [False, True, True]
    assert [text.get_text() for text in ax.texts] == ["5.00", "5.00", "10.001"]


def test_a_legend_keeps_a_name_that_starts_with_an_underscore():
    texts = [text.get_text() for text in PLOTS["cumulative"](ax=None).get_legend().get_texts()]
    assert [text[:3] for text in texts] == ["_$\\", "b ("]


def test_many_rows_are_all_drawn():
    z = np.random.default_rng(0).normal(size=5000)
    first, second = (bn.bayes_factor(z, 1, prior=bn.HalfNormal(scale)) for scale in (3, 1))
    ax = bn.plot_evidence(first, second)
    for verdict, colour in (("H0", look.ORANGE), ("insensitive", look.GREY), ("H1", look.BLUE)):
        assert artist(ax, verdict).get_color() == colour
        b, rows = artist(ax, verdict).get_xydata()[1::3].T
        assert rows.tolist() == np.flatnonzero(first.evidence == verdict).tolist()
        np.testing.assert_allclose(b, first.bf10[first.evidence == verdict])
    np.testing.assert_allclose(artist(ax, "second H1").get_xdata(), second.bf10)


def test_theories_are_drawn_as_densities_of_the_groups_mean():
    ax = PLOTS["theories"](ax=None)
    (x, same), (_, times), (_, vague) = (artist(ax, name).get_data() for name in THEORIES)
    np.testing.assert_allclose(same, stats.norm.pdf(x, 7.8, 2), atol=1e-12)
    np.testing.assert_allclose(times, stats.norm.pdf(x, 8 * 7.8, 16), atol=1e-12)
    mixture = integrate.quad_vec(lambda u: stats.norm.pdf(x, 7.8 * 8**u, 2 * 8**u), 0, 1)[0]
    np.testing.assert_allclose(vague, mixture, atol=1e-9)
    x, y = shading(ax)
    np.testing.assert_allclose(y / y.max(), np.exp(-0.5 * ((x - 7) / 3) ** 2), atol=1e-4)


def test_cumulative_fractions_count_ties():
    ax = PLOTS["cumulative"](ax=None)
    first, second = artist(ax, AWKWARD.strip()), artist(ax, "b")
    assert first.get_xydata()[1:-1].tolist() == [[1, 0.25], [2, 1]]
    assert second.get_ydata().tolist() == [0, 1, 1]
    assert first.get_drawstyle() == "steps-post"


@pytest.mark.parametrize(
    ("crossing", "label"), [(1, "First crossing: H0 at n = 3"), (None, "No crossing by n = 4")]
)
def test_the_running_plot_marks_the_crossing(crossing, label):
    b = np.array([np.nan, 0.2, 0.5])
    ax = plot_running(np.arange(2.0, 5), np.log(b), 3, 1 / 3, crossing, None)
    np.testing.assert_allclose(artist(ax, "curve").get_ydata(), b)
    assert artist(ax, "mark").get_ydata()[0] == pytest.approx(b[crossing or -1])
    assert ax.get_legend().get_texts()[0].get_text() == label


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (MANY.plot_sensitivity, "Pick one"),
        (lambda: ONE.plot_sensitivity([]), "two or more sizes"),
        (bn.bayes_factor(np.nan, 1, prior=bn.Point(1)).plot, "No row"),
        (lambda: bn.plot_evidence(ONE, MANY), "same rows"),
        (lambda: bn.plot_evidence(MANY.to_frame()), "one or two results"),
        (lambda: bn.plot_theories(GROUPS, THEORIES, control="control", group="control"), "group="),
        (
            lambda: bn.plot_cumulative(pd.DataFrame({"g": range(29), "y": 1}), "y", between="g"),
            "28",
        ),
    ],
)
def test_bad_requests_are_refused_before_a_figure_opens(call, message):
    with pytest.raises(bn.BayesNullError, match=message):
        call()
    assert not plt.get_fignums()
