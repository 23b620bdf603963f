import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import bayesnull as bn
from bayesnull import Factor

GROUPS = pd.DataFrame(
    {"estimate": [7.8, 7.0, 20.3], "se": 2.73935}, index=["control", "sparse", "dense"]
)
THEORIES = {
    "vague": {"sparse": Factor(1, 8), "dense": Factor(1, 8)},
    "precise": {"sparse": Factor(1), "dense": Factor(8)},
}
SAME = {"same": {"sparse": Factor(1)}}


def log_bf(groups, theories, control="control", **options):
    return bn.compare_theories(groups, theories, control=control, **options)["log_bf10"].iloc[-1]


@pytest.fixture
def long():
    group = np.repeat(GROUPS.index, [6, 8, 5])
    noise = np.random.default_rng(1).normal(0, 5, len(group))
    return pd.DataFrame({"group": group, "y": GROUPS["estimate"][group].to_numpy() + noise})


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"sparse": Factor(8)}, {"sparse": Factor(1)}, "129.73"),
        ({"sparse": Factor(1, 8)}, {"sparse": Factor(1)}, "4.164"),
        (*THEORIES.values(), "0.2212"),
    ],
)
def test_values_for_the_first_illustration(first, second, expected):
    table = GROUPS.bayesnull.compare_theories({"a": first, "b": second}, control="control")
    assert table.index.tolist() == ["a", "b"]
    assert table.loc["a", "bf10"] == 1
    assert f"{table.loc['b', 'bf10']:.{len(expected) - 1 - (expected[0] == '0')}g}" == expected


@pytest.mark.parametrize("seed", range(6))
def test_groups_share_one_control_mean(seed):
    rng = np.random.default_rng(seed)
    estimate, se = rng.normal(3, 6, 4), rng.uniform(1, 3, 4)
    lower, factor, scale = rng.uniform(0.3, 2, 3)
    steps, weights = np.polynomial.legendre.leggauss(300)
    factors = lower * 5 ** ((steps + 1) / 2)

    def same(mean):
        return stats.norm.pdf(estimate, mean, se).prod()

    def rival(mean):
        return (
            stats.norm.pdf(estimate[:2], [mean, factor * mean], se[:2]).prod()
            * (stats.norm.pdf(estimate[2], factors * mean, se[2]) @ weights / 2)
            * stats.skewnorm.pdf(estimate[3], scale / se[3], mean, np.hypot(scale, se[3]))
        )

    means = np.linspace(-25, 25, 501)
    top, bottom = (integrate.trapezoid(list(map(f, means))) for f in (rival, same))
    theories = {
        "same": dict.fromkeys([1, 2, 3], Factor(1)),
        "rival": {1: Factor(factor), 2: Factor(lower, 5 * lower), 3: bn.HalfNormal(scale)},
    }
    groups = pd.DataFrame({"estimate": estimate, "se": se})
    assert log_bf(groups, theories, 0) == pytest.approx(np.log(top / bottom), abs=1e-7)


def test_many_conflicting_groups_match_the_multivariate_normal():
    rng = np.random.default_rng(0)
    estimate, se = rng.normal(0, 30, 201), rng.uniform(0.5, 3, 201)

    def exact(shift, sd):
        spread = np.diag(se[1:] ** 2 + sd**2) + se[0] ** 2
        return stats.multivariate_normal.logpdf(
            estimate[1:], np.full(200, estimate[0] + shift), spread
        )

    theories = {
        name: dict.fromkeys(range(1, 201), prior)
        for name, prior in (("same", bn.Point(0)), ("spread", bn.Normal(2, 20)))
    }
    found = log_bf(pd.DataFrame({"estimate": estimate, "se": se}), theories, 0)
    assert found == pytest.approx(exact(2, 20) - exact(0, 0), rel=1e-10)


@pytest.mark.parametrize(
    "prior",
    [
        bn.Uniform(0, 12),
        bn.HalfNormal(-3),
        bn.Normal(40, 0.01),
        bn.Point(6),
        bn.HalfCauchy(2),
        bn.Cauchy(0, 1e4),
        bn.StudentT(3, 2, 4).truncate(lower=1),
    ],
    ids=repr,
)
def test_two_groups_equal_the_test_of_their_difference(prior):
    rng = np.random.default_rng(2)
    for estimate, se in zip(rng.normal(0, 15, (5, 2)), rng.lognormal(0, 1, (5, 2)), strict=True):
        groups = pd.DataFrame({"estimate": estimate, "se": se, "df": 12})
        found = log_bf(
            groups, {"same": {1: Factor(1)}, "other": {1: prior}}, 0, likelihood="corrected"
        )
        direct = bn.bayes_factor(
            np.diff(estimate)[0], np.hypot(*se), 12, prior, likelihood="corrected"
        )
        assert found == pytest.approx(direct.log_bf10, rel=1e-9, abs=1e-7)


@pytest.mark.parametrize("se", [1e-2, 1e-5, 1e-8])
def test_precise_data_give_the_ratio_of_prior_densities(se):
    groups = pd.DataFrame({"estimate": [1000, 5000], "se": se})
    theories = {"times": {1: Factor(1, 8)}, "plus": {1: bn.Uniform(0, 1e4)}}
    assert log_bf(groups, theories, 0) == pytest.approx(np.log(5000 * np.log(8) / 1e4), abs=1e-7)


@pytest.mark.parametrize("unit", [1e-40, -1, 1e40])
def test_units_and_order_do_not_matter(unit):
    groups = GROUPS.assign(estimate=GROUPS["estimate"] * unit, se=GROUPS["se"] * abs(unit))
    backwards = {name: dict(reversed(THEORIES[name].items())) for name in reversed(THEORIES)}
    assert log_bf(groups[::-1], backwards) == pytest.approx(-log_bf(GROUPS, THEORIES), abs=1e-8)


def test_long_data_pool_the_sd(long):
    by_group = long.groupby("group")["y"]
    df = len(long) - 3
    variance = ((long["y"] - by_group.transform("mean")) ** 2).sum() / df
    groups = pd.DataFrame({"estimate": by_group.mean(), "se": np.sqrt(variance / by_group.size())})
    options = {"dv": "y", "between": "group"}
    corrected = groups.assign(se=groups["se"] * (1 + 20 / df**2))
    found = log_bf(long, THEORIES, likelihood="corrected", **options)
    assert found == pytest.approx(log_bf(corrected, THEORIES))
    assert log_bf(long, THEORIES, **options) == pytest.approx(
        log_bf(groups.assign(df=df), THEORIES)
    )
    plain = log_bf(long, THEORIES, likelihood="normal", **options)
    assert plain == pytest.approx(log_bf(groups, THEORIES))


def test_a_subjects_trials_are_averaged_first(long):
    long["id"] = long.index
    trials = pd.concat([long.assign(y=long["y"] + 3), long.assign(y=long["y"] - 3)])
    found = log_bf(trials, THEORIES, dv="y", between="group", subject="id")
    assert found == pytest.approx(log_bf(long, THEORIES, dv="y", between="group"))


def test_messy_tables_give_the_clean_result(long):
    messy = pd.DataFrame(
        {" Group": long["group"].astype(object), "Y ": long["y"].map(" {!r}".format)}
    )
    messy.loc[::3, " Group"] = messy[" Group"].str.title() + " "
    blanks = pd.DataFrame({" Group": [None, "dense", " "], "Y ": [None, "NA", ""]})
    found = log_bf(pd.concat([messy, blanks]), THEORIES, "CONTROL", dv="y", between="group")
    assert found == pytest.approx(log_bf(long, THEORIES, dv="y", between="group"))

    summary = pd.DataFrame(
        {
            "Estimate ": ["7.8", None, " 7.0", "20.3", None],
            "SE": ["2.73935", None] + ["2.73935"] * 3,
        },
        index=["Control ", None, "SPARSE", " dense", "unused"],
    )
    assert log_bf(summary, THEORIES) == pytest.approx(log_bf(GROUPS, THEORIES))


@pytest.mark.parametrize(
    ("groups", "theories", "message"),
    [
        (GROUPS, {"a": {"sprase": Factor(1)}}, "Did you mean 'sparse'"),
        (GROUPS[1:], SAME, "'control' is not a level"),
        (GROUPS, {"a": {"control": Factor(1)}}, "predicts the control group"),
        (GROUPS, SAME | {"b": {"dense": Factor(1)}}, "must predict the same groups"),
        (GROUPS, {}, "theories must be"),
        (GROUPS, {"sparse": Factor(1)}, "theories must be"),
        (GROUPS, {"a": {"sparse": 8}}, "not a prediction"),
        (GROUPS, {"a": {"sparse": bn.JZS()}}, "not a prediction"),
        (GROUPS, {"a": {"sparse": bn.Beta(1, 1)}}, "not a prediction"),
        (GROUPS, {"a": {"sparse": bn.Point([1, 2])}}, "not a prediction"),
        (pd.concat([GROUPS, GROUPS]), SAME, "several rows"),
        (GROUPS.assign(se=[1, np.nan, 1]), SAME, "'sparse' lacks"),
        (GROUPS.assign(se=0), SAME, "positive"),
        (pd.DataFrame({"group": ["control"], "y": [1]}), SAME, "dv= and between="),
    ],
)
def test_bad_input_is_refused(groups, theories, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.compare_theories(groups, theories, control="control")


def test_long_data_must_vary(long):
    with pytest.raises(bn.BayesNullError, match="does not vary"):
        log_bf(long.assign(y=0.1), SAME, dv="y", between="group")


@pytest.mark.parametrize("limits", [(0,), (-2,), (np.inf,), (np.nan,), (8, 1), (2, 2), ([1, 2],)])
def test_a_factor_is_positive_and_in_order(limits):
    with pytest.raises(bn.BayesNullError, match="factor"):
        Factor(*limits)


def test_the_t_likelihood_against_a_double_integral():
    groups = pd.DataFrame({"estimate": [7.8, 20.3], "se": [2.7, 1.5], "df": [5, 9]})
    control, other = stats.t(5, 7.8, 2.7).pdf, stats.t(9, 20.3, 1.5).pdf
    means, factors = np.sinh(np.linspace(-8, 8, 4001))[:, None] + 8, np.geomspace(1, 8, 801)
    weights = control(means) * other(means * factors)
    more = integrate.simpson(weights, x=np.log(factors)) / np.log(8)
    h1, h0 = (integrate.simpson(each, x=means[:, 0]) for each in (more, weights[:, 0]))
    theories = {"same": {1: Factor(1)}, "more": {1: Factor(1, 8)}}
    assert log_bf(groups, theories, 0) == pytest.approx(np.log(h1 / h0), abs=1e-6)


def test_the_linear_axis_gives_the_values_nearest_the_paper():
    vague = Factor(1, 8, axis="linear")
    sparse = log_bf(GROUPS, {"vague": {"sparse": vague}} | SAME)
    dense = log_bf(GROUPS, {"vague": {"dense": vague}, "precise": {"dense": Factor(8)}})
    both = log_bf(GROUPS, THEORIES | {"vague": {"sparse": vague, "dense": vague}})
    # From scipy's quad over the control mean, with the factor integrated in closed form.
    assert np.exp([sparse, both]) == pytest.approx([8.694149676, 0.4300700414], rel=1e-8)
    assert np.exp(sparse + dense) == pytest.approx(1.30, abs=0.005)
    with pytest.raises(bn.BayesNullError, match="axis"):
        Factor(1, 8, axis="lin")


def gauss(*edges):
    steps, weights = np.polynomial.legendre.leggauss(200)
    half = np.diff(edges)[:, None] / 2
    return (np.array(edges)[:-1, None] + half * (steps + 1)).ravel(), (half * weights).ravel()


@pytest.mark.parametrize("seed", range(4))
def test_t_likelihoods_with_every_kind_of_prediction(seed):
    rng = np.random.default_rng(seed)
    estimate, se, df = rng.normal(4, 6, 5), rng.uniform(1, 3, 5), rng.integers(2, 20, 5)
    density = [stats.t(*each).pdf for each in zip(df, estimate, se, strict=True)]
    means, weights = gauss(-400, -30, -5, 5, 30, 400)
    base, (share, each_share) = means[:, None], gauss(0, 1)
    added, each_added = gauss(2, 40)
    outside = each_added * stats.norm.pdf(added, 0, 4) / (2 * stats.norm.sf(0.5))
    rival = (
        density[0](means)
        * (density[1](base * 0.2 * 25**share) @ each_share)
        * (density[2](base * (1 + 3 * share)) @ each_share)
        * ((density[3](base + added) + density[3](base - added)) @ outside)
        * density[4](2 * means)
    )
    same = np.prod([each(means) for each in density], axis=0)
    predictions = [Factor(0.2, 5), Factor(1, 4, axis="linear"), bn.Normal(0, 4).outside(-2, 2)]
    theories = {
        "same": dict.fromkeys(range(1, 5), Factor(1)),
        "rival": dict(enumerate([*predictions, Factor(2)], start=1)),
    }
    found = log_bf(pd.DataFrame({"estimate": estimate, "se": se, "df": df}), theories, 0)
    assert found == pytest.approx(np.log((rival @ weights) / (same @ weights)), abs=1e-6)


def test_a_factor_may_span_many_powers_of_ten():
    def given(log_factor):
        factor = np.exp(log_factor)
        return stats.norm.pdf(7, 7.8 * factor, 2.73935 * np.hypot(1, factor))

    reach = np.log(1e15)
    wide = integrate.quad(given, -reach, reach, points=[-3, 0, 3])[0] / (2 * reach)
    found = log_bf(GROUPS, SAME | {"wide": {"sparse": Factor(1e-15, 1e15)}})
    assert found == pytest.approx(np.log(wide / given(0)), abs=1e-7)


@pytest.mark.parametrize("se", [1e-4, 1e-9, 1e-12])
def test_a_group_may_be_far_more_precise_than_the_control(se):
    groups = pd.DataFrame({"estimate": [0, -0.5], "se": [1, se]})
    found = log_bf(groups, {"same": {1: Factor(1)}, "more": {1: bn.HalfNormal(2)}}, 0)
    assert found == pytest.approx(bn.bayes_factor(-0.5, 1, prior=bn.HalfNormal(2)).log_bf10)


def test_theories_may_predict_from_different_groups():
    theories = {"like dense": SAME["same"], "like control": SAME["same"]}
    found = log_bf(GROUPS, theories, {"Like control": "control", "like dense": "dense"})
    assert found == pytest.approx((13.3**2 - 0.8**2) / (4 * 2.73935**2))
    with pytest.raises(bn.BayesNullError, match="no group for 'like control'"):
        log_bf(GROUPS, theories, {"like dense": "dense"})
    with pytest.raises(bn.BayesNullError, match="Did you mean 'like"):
        log_bf(GROUPS, theories, {"like dens": "dense"})


def test_a_factor_depends_on_which_group_is_the_control():
    up = log_bf(GROUPS, {"a": {"dense": Factor(1)}, "b": {"dense": Factor(8)}})
    down = log_bf(GROUPS, {"a": {"control": Factor(1)}, "b": {"control": Factor(1 / 8)}}, "dense")
    assert down - up == pytest.approx(np.log(8))


@pytest.mark.parametrize(
    ("likelihood", "equal_var", "groups", "equal"),
    [
        ("normal", True, 2, True),
        ("corrected", True, 2, True),
        ("t", True, 2, False),
        ("auto", True, 2, False),
        ("normal", "auto", 2, False),
        ("normal", True, 3, False),
    ],
)
def test_when_long_data_equal_the_t_test(long, likelihood, equal_var, groups, equal):
    long, prior = long[long["group"].isin(GROUPS.index[:groups])], bn.Uniform(0, 12)
    theories = SAME | {"more": {"sparse": prior}}
    found = log_bf(long, theories, dv="y", between="group", likelihood=likelihood)
    effect = bn.ttest(long, "y", between="group", levels=("sparse", "control"), equal_var=equal_var)
    direct = bn.bayes_factor(effect, prior, likelihood=likelihood).log_bf10.item()
    assert (abs(found - direct) < 1e-7) == equal
