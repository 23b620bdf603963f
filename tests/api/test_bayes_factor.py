"""`bayes_factor`, `bayes_factor_t` and `bayes_factor_binomial` on plain values."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import bayesnull as bn

PRIOR = bn.HalfNormal(5)


def test_scalars_give_python_scalars():
    result = bn.bayes_factor(-6, 5, 15, prior=PRIOR)
    values = result.bf10, result.bf01, result.log_bf10, *result.robustness_region()
    assert {type(value) for value in values} == {float}
    assert (round(result.bf10, 4), result.evidence) == (0.4434, "insensitive")


@pytest.mark.parametrize(("df", "factor"), [(1, 21), (10, 1.2), (29.5, 1 + 20 / 29.5**2), (30, 1)])
def test_correction_applies_below_thirty_df(df, factor):
    expected = bn.bayes_factor(3, 2 * factor, df, prior=PRIOR, likelihood="normal")
    assert bn.bayes_factor(3, 2, df, prior=PRIOR).bf10 == pytest.approx(expected.bf10)


def test_t_stands_in_for_se_around_the_null():
    from_t = bn.bayes_factor(44, t=-1.2, df=15, null=50, prior=PRIOR)
    assert from_t.bf10 == pytest.approx(bn.bayes_factor(-6, 5, 15, prior=PRIOR).bf10)


def test_arrays_broadcast():
    result = bn.bayes_factor([[1], [9]], 2, prior=bn.HalfNormal([5, 10, 20]))
    assert result.bf10.shape == result.evidence.shape == result.robustness_region()[0].shape
    assert result.bf10[1, 2] == pytest.approx(bn.bayes_factor(9, 2, prior=bn.HalfNormal(20)).bf10)


def test_series_are_aligned_and_keep_their_index():
    estimate = pd.Series({"b": 1, "a": 9})
    se, scale = pd.Series({"a": 3, "b": 2}), pd.Series({"a": 5, "c": 1, "b": 10})
    result = bn.bayes_factor(estimate, se, prior=bn.HalfNormal(scale))
    expected = bn.bayes_factor([1, 9], [2, 3], prior=bn.HalfNormal([10, 5]))
    assert result.bf10.index.equals(estimate.index)
    np.testing.assert_array_equal(result.bf10, expected.bf10)
    assert result["a"].bf10 == expected.bf10[1]


def test_empty_and_missing_input():
    assert bn.bayes_factor([], [], prior=PRIOR).to_frame().empty
    result = bn.bayes_factor([None, 1], 2, prior=PRIOR)
    assert result.to_frame()[["bf10", "evidence", "rr_lower"]].isna().sum().tolist() == [1, 1, 1]
    assert bn.bayes_factor(np.nan, 2, prior=PRIOR).evidence is None


def test_a_result_is_cut_off_from_its_input_and_survives_pickle():
    estimates = np.array([1.0, 9.0])
    result = bn.bayes_factor(estimates, 2, prior=PRIOR)
    before = result.to_frame()
    estimates[:] = result.log_bf10[:] = 0
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(result)).to_frame(), before)


def test_threshold_sets_the_verdict():
    verdicts = [bn.bayes_factor(0, 1, prior=PRIOR, threshold=k).evidence for k in (3, 6)]
    assert verdicts == ["H0", "insensitive"]


def test_a_models_results_are_indexed_by_term():
    data = pd.DataFrame({"dose": [1, 2, 3, 4, 5], "y": [2, 1, 5, 4, 8]})
    result = bn.bayes_factor(smf.ols("y ~ dose", data).fit(), PRIOR)
    assert result.bf10.index.tolist() == ["Intercept", "dose"]
    assert result.bf10["dose"] == result["dose"].bf10 == result["Dose "].bf10
    with pytest.raises(bn.BayesNullError, match="no prior"):
        result["Intercept"].report()


def test_a_result_does_not_share_the_callers_index():
    table = pd.DataFrame({"estimate": [1.0], "se": [2.0]}, index=["a"])
    bn.bayes_factor(table, PRIOR).to_frame().index.name = "changed"
    bn.bayes_factor(table["estimate"], 2, prior=PRIOR).bf10.index.name = "changed"
    assert table.index.name is None


@pytest.mark.parametrize("name", ["site", None])
def test_a_series_by_group_follows_the_groups_of_a_finished_table(name):
    data = pd.DataFrame({"site": [0, 0, 2, 2, 3, 3], "y": [1, 2, 4, -1, 0, 3]})
    scales = pd.Series({3: 30, 0: 10, 2: 20}).rename_axis(name)
    table = bn.ttest(data, "y", by="site").bayesnull.attach(bn.HalfNormal(scales))
    assert table["prior"].tolist() == ["H(0, 10)", "H(0, 20)", "H(0, 30)"]


def test_a_series_that_fits_both_rows_and_groups_is_refused():
    table = bn.ttest(pd.DataFrame({"dose": [1, 1, 2, 2], "y": [1, 2, 4, -1]}), "y", by="dose")
    scales = pd.Series({0: 1, 1: 5, 2: 9})
    with pytest.raises(bn.BayesNullError, match=r"rename_axis\('dose'\)"):
        bn.attach(table, bn.HalfNormal(scales))
    named = bn.attach(table, bn.HalfNormal(scales.rename_axis("dose")))
    assert named["prior"].tolist() == ["H(0, 5)", "H(0, 9)"]


def test_a_series_that_lacks_a_group_names_it():
    table = bn.ttest(pd.DataFrame({"site": list("aabb"), "y": [1, 2, 4, -1]}), "y", by="site")
    with pytest.raises(bn.BayesNullError, match="lacks 'b'"):
        bn.attach(table, bn.HalfNormal(pd.Series({"a": 1})))


def test_the_prior_may_come_last_without_its_name():
    assert bn.bayes_factor(-6, 5, 15, PRIOR).bf10 == bn.bayes_factor(-6, 5, 15, prior=PRIOR).bf10


def test_groups_name_their_rows():
    data = pd.DataFrame({"site": list("aaabbb"), "y": [1, 2, 4, -1, 0, 3]})
    result = bn.ttest(data, "y", by="site").bayesnull.bayes_factor(PRIOR)
    assert result.to_frame()[["site", "term"]].to_numpy().tolist() == [["a", "y"], ["b", "y"]]
    assert result["b"].bf10 == result.bf10[1]
    assert result.report().splitlines()[1].startswith("b, y:")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bn.bayes_factor(1, [1, 0], prior=PRIOR), "se must be positive.* row 1"),
        (lambda: bn.bayes_factor(np.inf, 1, prior=PRIOR), "estimate must be finite"),
        (lambda: bn.bayes_factor(1e160, 1e-160, prior=PRIOR), "same units"),
        (lambda: bn.bayes_factor(1, 1, 0, prior=PRIOR), "df must be positive"),
        (lambda: bn.bayes_factor("1,5", 1, prior=PRIOR), "decimal"),
        (lambda: bn.bayes_factor(1, prior=PRIOR), "either se or t"),
        (lambda: bn.bayes_factor(1, 1, t=1, prior=PRIOR), "either se or t"),
        (lambda: bn.bayes_factor(1, t=-2, prior=PRIOR), "sign"),
        (lambda: bn.bayes_factor(0, t=0, prior=PRIOR), "Pass se="),
        (lambda: bn.bayes_factor([1, 2], [1, 2, 3], prior=PRIOR), "differ in length"),
        (lambda: bn.bayes_factor(pd.Series([1]), pd.Series({7: 1}), prior=PRIOR), "lacks 0"),
        (lambda: bn.bayes_factor(1, 1, prior=5), "HalfNormal"),
        (lambda: bn.bayes_factor(1, 1, prior=bn.HalfNormal("scale")), "no table"),
        (lambda: bn.bayes_factor(1, 1, prior=PRIOR, likelihood="z"), "'corrected'"),
        (lambda: bn.bayes_factor(1, 1, prior=PRIOR, threshold=1 / 3), "above 1"),
        (lambda: bn.bayes_factor(1, 1, prior=bn.JZS()), "bayes_factor_t"),
        (lambda: bn.bayes_factor(1, 1, prior=PRIOR, against=bn.JZS()), "both"),
        (lambda: bn.bayes_factor(0.6, 0.1, prior=bn.Beta(2, 2)), "null must be between"),
        (lambda: bn.bayes_factor_t(2, 20, prior=PRIOR), "Standardized"),
        (lambda: bn.bayes_factor_t(2, 1), "df must be at least 1"),
        (lambda: bn.bayes_factor_binomial(5, 4, prior=bn.Beta(1, 1)), "at most trials"),
        (lambda: bn.bayes_factor_binomial(0.6, 20, prior=bn.Beta(1, 1)), "counts"),
        (lambda: bn.bayes_factor_binomial(3, 4, prior=bn.HalfNormal(0.1)), "truncate"),
        (lambda: bn.bayes_factor_binomial(3, 4, prior=bn.Uniform(0.5, 1)), "minus null"),
        (lambda: bn.bayes_factor_binomial(3, 4, prior=bn.Beta(1, 1), null=50), "0.5"),
        (lambda: bn.bayes_factor_binomial(3, 4, prior=bn.JZS()), "counts do not have"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(bn.BayesNullError, match=message):
        call()


def test_every_verb_takes_the_prior_last_or_by_name():
    prior = bn.Uniform(0, 0.5)
    counts = pd.DataFrame({"hits": [1, 1, 0], "n": [4, 2, 3]})
    calls = [
        (bn.bayes_factor, 0.2, 0.1),
        (bn.bayes_factor, 0.2, 0.1, 12),
        (bn.bayes_factor, pd.DataFrame({"estimate": [0.2], "se": 0.1})),
        (bn.bayes_factor_binomial, 7, 10),
        (bn.bayes_factor_binomial, counts, "hits"),
        (bn.bayes_factor_binomial, counts, "hits", "n"),
        (counts.bayesnull.bayes_factor_binomial, "hits", "n"),
        (bn.ttest, counts, "n"),
        (bn.sequential, np.arange(12) % 5),
        (bn.sample_size, 0.1, 20),
    ]
    for function, *data in calls:
        assert repr(function(*data, prior)) == repr(function(*data, prior=prior))
    assert (
        bn.bayes_factor_t(2, 20, bn.JZS(1)).bf10 == bn.bayes_factor_t(2, 20, prior=bn.JZS(1)).bf10
    )
    named = counts.bayesnull.bayes_factor_binomial(prior, successes="hits", trials="n")
    assert (
        named.bf10.tolist() == bn.bayes_factor_binomial([1, 1, 0], [4, 2, 3], prior).bf10.tolist()
    )
    with pytest.raises(bn.BayesNullError, match="prior once"):
        bn.bayes_factor(0.2, 0.1, prior, prior=prior)


def test_a_wrong_argument_names_the_public_function():
    with pytest.raises(TypeError, match=r"^bayes_factor\(\) got an unexpected keyword"):
        bn.bayes_factor(1, 2, prior=bn.HalfNormal(1), sd=3)


def test_a_result_is_frozen():
    with pytest.raises(AttributeError):
        bn.bayes_factor(1, 2, prior=bn.HalfNormal(1)).extra = 1
