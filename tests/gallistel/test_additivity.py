import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import bayesnull as bn

DESIGN = {"x": "shelf", "factor": "ring", "levels": ("wide", "tight")}


@pytest.fixture
def data():
    rng = np.random.default_rng(4)
    data = pd.DataFrame(
        {
            "id": np.repeat([3, 1, 2, 7], 24),
            "ring": np.resize(["wide", "tight", "tight"], 96),
            "shelf": rng.uniform(1, 5, 96),
        }
    )
    wide = data["ring"] == "wide"
    return data.assign(grasp=0.3 * wide - 0.1 * data["shelf"] + rng.normal(0, 0.05, 96))


def fit(data):
    return smf.ols("grasp ~ shelf * wide", data.assign(wide=1.0 * (data["ring"] == "wide"))).fit()


def numbers(result):
    return result.to_frame()[["estimate", "se", "df"]].to_numpy().squeeze()


def test_each_subject_matches_the_interaction_of_a_regression(data):
    result = data.bayesnull.additivity("grasp", by="id", **DESIGN)
    assert result.bf10.index.tolist() == [1, 2, 3, 7]
    for subject, rows in data.groupby("id"):
        model, own = fit(rows), result[subject]
        expected = [model.params["shelf:wide"], model.bse["shelf:wide"], model.df_resid]
        assert numbers(own) == pytest.approx(expected)
        assert own.bf10 == pytest.approx(bn.bayes_factor(*expected, prior=own.prior).bf10)


@pytest.mark.parametrize("converge", ["high", "low", "either"])
def test_at_the_limit_the_lines_meet_at_the_end_of_the_range(data, converge):
    model = fit(data)
    cov = model.cov_params()
    pivot = -cov.loc["wide", "shelf:wide"] / cov.loc["shelf:wide", "shelf:wide"]
    gap = model.params["wide"] + pivot * model.params["shelf:wide"]
    high, low = -gap / (data["shelf"].agg(["max", "min"]) - pivot)
    prior = bn.additivity(data, "grasp", converge=converge, **DESIGN).prior
    expected = {"high": (high, 0), "low": (0, low), "either": (high, low)}[converge]
    assert (prior.lower, prior.upper) == pytest.approx(expected)


def test_pooling_tests_the_subjects_slope_differences(data):
    fits = [fit(rows) for _, rows in data.groupby("id")]
    gaps, slopes = np.array([model.params[["wide", "shelf:wide"]] for model in fits]).T
    result = bn.additivity(data, "grasp", subject="id", **DESIGN)
    assert numbers(result) == pytest.approx([slopes.mean(), stats.sem(slopes), 3])
    covs = [model.cov_params()["shelf:wide"] for model in fits]
    pivot = np.mean([-cov["wide"] / cov["shelf:wide"] for cov in covs])
    gap = gaps.mean() + pivot * slopes.mean()
    assert result.prior.lower == pytest.approx(-gap / (data["shelf"].max() - pivot))


def test_the_sensitivity_curve_varies_the_limit(data):
    result = bn.additivity(data, "grasp", converge="high", **DESIGN)
    direct = bn.bayes_factor(*numbers(result), prior=bn.Uniform([-0.01, -0.5], 0))
    np.testing.assert_allclose(result.sensitivity([0.01, 0.5])["bf10"], direct.bf10)


@pytest.mark.parametrize("subject", [None, "id"])
def test_units_origins_and_order_do_not_matter(data, subject):
    plain = bn.additivity(data, "grasp", subject=subject, converge="high", **DESIGN)
    other = data.assign(grasp=1e-9 * (data["grasp"] + 1000), shelf=1e6 - 50 * data["shelf"])[::-1]
    swapped = DESIGN | {"levels": ("tight", "wide")}
    result = bn.additivity(other, "grasp", subject=subject, converge="low", **swapped)
    assert result.bf10 == pytest.approx(plain.bf10)


def test_messy_data_give_the_clean_result(data):
    messy = data.astype(object).assign(shelf=data["shelf"].map(" {!r}".format))
    messy.loc[::4, "ring"] = messy["ring"].str.upper() + " "
    extra = [[None] * 4, [1, "wide", "99", "NA"], [1, "other", "99", 5], [1, "wide", "", 5]]
    messy = pd.concat([messy, pd.DataFrame(extra, columns=data.columns, dtype=object)])
    found = bn.additivity(messy.rename(columns=str.title), "grasp", subject="id", **DESIGN)
    assert found.bf10 == pytest.approx(bn.additivity(data, "grasp", subject="id", **DESIGN).bf10)


def test_a_subject_without_two_lines_is_named(data):
    data = data[(data["id"] != 7) | (data["ring"] == "wide")]
    with pytest.warns(bn.BayesNullWarning, match="no result for 7"):
        result = bn.additivity(data, "grasp", by="id", **DESIGN)
    assert result.bf10.isna().tolist() == [False, False, False, True]


def test_rounding_error_is_neither_an_se_nor_a_gap(data):
    exact = data.assign(grasp=0.3 * (data["ring"] == "wide") - 0.1 * data["shelf"] + data["id"])
    for options in ({"subject": "id"}, {"by": "id"}):
        with pytest.raises(bn.BayesNullError, match="cannot be compared"):
            bn.additivity(exact, "grasp", **options, **DESIGN)
    twins = pd.concat(
        [data.assign(ring="wide"), data.assign(ring="tight", grasp=data["grasp"] + 1 - 1)]
    )
    with pytest.raises(bn.BayesNullError, match="no gap"):
        bn.additivity(twins, "grasp", **DESIGN)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"levels": ("wide",)}, "two levels"),
        ({"levels": ("wide", "wide")}, "twice"),
        ({"levels": ("wide", "tigth")}, "Did you mean 'tight'"),
        ({"x": "height"}, "not a column"),
        ({"x": "grasp"}, "one role"),
        ({"x": "id", "by": "shelf"}, "cannot be compared"),
        ({"levels": {"wide", "tight"}}, "in order"),
        ({"converge": "up"}, "converge must be"),
    ],
)
def test_bad_input_is_refused(data, change, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.additivity(data, "grasp", **DESIGN | change)


@pytest.mark.parametrize(("gap", "tilt"), [(1, 0.4), (1, -0.4), (0.05, 1)])
def test_lines_that_are_far_from_parallel_never_support_additivity_by_default(gap, tilt):
    lines = pd.DataFrame({"x": np.tile(range(-2, 3), 20), "c": np.repeat(["a", "b"], 50)})
    noise = np.random.default_rng(0).normal(0, 0.1, 100)
    lines["y"] = (lines["c"] == "a") * (gap + tilt * lines["x"]) + noise
    assert bn.additivity(lines, "y", x="x", factor="c", levels=("a", "b")).evidence == "H1"


def test_a_subject_without_both_lines_is_counted(data):
    first = data["id"] == data["id"].iloc[0]
    lacking = data[~(first & (data[DESIGN["factor"]] == DESIGN["levels"][0]))]
    with pytest.warns(bn.BayesNullWarning, match="left out.*: 1"):
        result = bn.additivity(lacking, "grasp", subject="id", **DESIGN)
    without = bn.additivity(data[~first], "grasp", subject="id", **DESIGN)
    assert result.bf10 == pytest.approx(without.bf10)
