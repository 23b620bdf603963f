import pickle

import numpy as np
import pandas as pd
import pytest

import bayesnull as bn
from bayesnull import Factor

GROUPS = pd.DataFrame(
    {"estimate": [7.8, 7.0, 20.3], "se": 2.73935}, index=["control", "sparse", "dense"]
)
PARENT = bn.Normal(0, 5)


def compare(first, second, group="sparse", groups=GROUPS, **options):
    theories = {"a": {group: first}, "b": {group: second}}
    return bn.compare_theories(groups, theories, control="control", **options)


def ends(result):
    return result.robustness_region().loc["b", ["lower", "upper"]].tolist()


@pytest.mark.parametrize("group", ["sparse", "dense"])
@pytest.mark.parametrize(
    ("prior", "against"),
    [
        (bn.HalfNormal(5), None),
        (bn.Point(4), None),
        (bn.Uniform(0, 20).outside(3, 9), None),
        (bn.Normal(0, 1).outside(-10, 10), None),
        (bn.HalfNormal(5).truncate(1, 30), None),
        (bn.Uniform(0, 30), bn.Normal(0, 1)),
        (PARENT.outside(-2, 2), PARENT.truncate(-2, 2)),
    ],
    ids=repr,
)
def test_an_increment_has_the_curve_and_region_of_the_difference(prior, against, group):
    result = compare(against or Factor(1), prior, group)
    difference = GROUPS["estimate"][group] - 7.8
    direct = bn.bayes_factor(difference, 2.73935 * np.sqrt(2), prior=prior, against=against)
    assert result.loc["b", "log_bf10"] == pytest.approx(direct.log_bf10, abs=1e-7)
    assert ends(result) == pytest.approx(direct.robustness_region(), rel=1e-5)
    pd.testing.assert_frame_equal(result.sensitivity([2, 15]), direct.sensitivity([2, 15]))


def test_a_region_reaches_far_beyond_strong_data():
    groups = GROUPS.assign(se=0.5)
    direct = bn.bayes_factor(12.5, np.sqrt(0.5), prior=bn.HalfNormal(10))
    found = ends(compare(Factor(1), bn.HalfNormal(10), "dense", groups))
    assert found == pytest.approx(direct.robustness_region(), rel=1e-4)


@pytest.mark.parametrize(
    ("of_size", "group", "levels"),
    [
        (Factor, "dense", [1 / 3, 3]),
        (lambda size: Factor(1, size), "dense", [3, 3]),
        (lambda size: Factor(1, size, axis="linear"), "dense", [3, 3]),
        (lambda size: Factor(1 / size, 1), "dense", [1 / 3]),
    ],
)
def test_a_factors_region_ends_where_the_verdict_changes(of_size, group, levels):
    groups = GROUPS.assign(df=15)
    found = [end for end in ends(compare(Factor(1), of_size(8), group, groups)) if end < np.inf]
    at_ends = [compare(Factor(1), of_size(end), group, groups).loc["b", "bf10"] for end in found]
    assert sorted(at_ends) == pytest.approx(levels, rel=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_unlike_predictions_are_stretched_together(seed):
    rng = np.random.default_rng(seed)
    groups = GROUPS.assign(estimate=rng.normal(12, 5, 3), se=rng.uniform(0.5, 3, 3))

    def at(size):
        theories = {
            "a": {"sparse": Factor(1), "dense": bn.Point(0)},
            "b": {"sparse": Factor(1.5**size), "dense": bn.HalfNormal(4 * size)},
        }
        return bn.compare_theories(groups, theories, control="control")

    result = at(1)
    assert result.sensitivity([3])["log_bf10"][0] == pytest.approx(at(3).loc["b", "log_bf10"])
    lower, upper = ends(result)
    inside = np.geomspace(max(lower, 1e-3) * 1.001, min(upper, 60) / 1.001, 40)
    assert set(result.sensitivity(inside)["evidence"]) == {result.loc["b", "evidence"]}
    for size in (lower / 1.001, upper * 1.001):
        assert not 0 < size < 60 or at(size).loc["b", "evidence"] != result.loc["b", "evidence"]
    assert "× each size" in result.report()


def test_a_curve_that_a_cut_ends_is_not_extrapolated():
    rival = {"sparse": bn.HalfNormal(1), "dense": bn.Point(6).truncate(0, 10)}
    theories = {"a": dict.fromkeys(rival, Factor(1)), "b": rival}
    lower, upper = ends(bn.compare_theories(GROUPS, theories, control="control"))
    assert 0 < lower < 1
    assert upper == np.inf


def test_the_first_theory_is_varied_for_one_that_predicts_no_difference():
    forwards, backwards = compare(Factor(1), Factor(1, 8)), compare(Factor(1, 8), Factor(1))
    assert ends(backwards) == ends(forwards)
    assert backwards.robustness_region().loc["b", "varied"] == "a"
    curve = backwards.sensitivity()
    assert curve["log_bf10"].tolist() == pytest.approx(-forwards.sensitivity()["log_bf10"])
    assert curve.set_index("size")["bf10"][8] == pytest.approx(4.164, abs=1e-3)
    assert backwards.report() == (
        "B = 4.16 for “b” over “a”, RR [4.35, inf] for “a”: the data support “b”."
    )


def test_theories_with_no_size_have_no_region():
    result = compare(Factor(1), bn.Point(0))
    assert np.isnan(ends(result)).all()
    assert result.report() == "B = 1.00 for “b” over “a”: the data are insensitive."
    with pytest.raises(bn.BayesNullError, match="no size to vary"):
        result.sensitivity()


@pytest.mark.parametrize(
    ("format", "b", "name"),
    [
        ("text", "B = 0.0077", "<i>_50% & $x"),
        ("markdown", "*B* = 0.0077", "&lt;i&gt;&#95;50% &amp; &#36;x"),
        ("html", "<i>B</i> = 0.0077", "&lt;i&gt;_50% &amp; <span>$</span>x"),
        ("latex", r"\textit{B} = 0.0077", r"\textless{}i\textgreater{}\_50\% \& \$x"),
    ],
)
def test_names_stay_text_in_every_format(format, b, name):
    theories = {"<i>_50% & $x": {"sparse": Factor(1)}, "b": {"sparse": Factor(8)}}
    result = bn.compare_theories(GROUPS, theories, control="control")
    assert result.report(format).startswith(f"{b} for “b” over “{name}”, RR [1.78, ")
    assert f"Under “{name}”, the mean of sparse equalled that of control." in result.methods(format)


def test_methods_state_what_was_done():
    theories = Factor(1, 8, axis="linear"), bn.HalfNormal(5)
    text = compare(*theories, groups=GROUPS.assign(df=9), threshold=6).methods()
    assert "shifted t likelihood" in text
    assert "was 1 to 8 times that of control, uniformly on the linear axis" in text
    assert "plus an increment modelled as a half-normal distribution with mode 0 and SD 5" in text
    assert "below 1/6" in text
    assert "a normal likelihood" in compare(*theories).methods()
    assert (
        "20/df²" in compare(*theories, groups=GROUPS.assign(df=9), likelihood="corrected").methods()
    )


def test_the_result_is_a_table():
    result = compare(Factor(1), Factor(8))
    assert isinstance(result, pd.DataFrame)
    assert list(result) == ["bf10", "log_bf10", "evidence"]
    for table in (result.round(2), result[1:], pd.concat([result, result]), result.reset_index()):
        assert type(table) is pd.DataFrame
    assert pickle.loads(pickle.dumps(result)).report() == result.report()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Pass theory="),
        ({"theory": "a"}, "Pass theory="),
        ({"theory": "b", "sizes": [0.5]}, "must be above 1"),
        ({"theory": "b", "sizes": [1e40]}, "within 1e"),
        ({"theory": "c", "sizes": [-1]}, "positive and finite"),
    ],
)
def test_bad_requests_for_a_curve_are_refused(options, message):
    predictions = {"a": Factor(1), "b": Factor(8), "c": bn.Point(2)}
    theories = {name: {"sparse": each} for name, each in predictions.items()}
    with pytest.raises(bn.BayesNullError, match=message):
        bn.compare_theories(GROUPS, theories, control="control").sensitivity(**options)
