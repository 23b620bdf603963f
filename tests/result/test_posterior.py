"""The effect under H1, pooled studies, gaps in a prior, and probabilities of H1."""

from ast import literal_eval
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn

CASES = Path(__file__).parents[1] / "engine" / "cases"
STUDIES = [0.6, -0.3, 0.45, -0.1, 0.2], [0.12, 0.12, 0.1, 0.1, 0.18]


def cases(name):
    return pytest.mark.parametrize("row", list(pd.read_csv(CASES / f"{name}.csv").itertuples()))


def built(text):
    return eval(text, {name: getattr(bn, name) for name in bn.__all__})


def summaries(posterior):
    return posterior.to_frame().iloc[0].to_numpy()


def on_grid(x, density):
    weights = density / density.sum()
    mean = weights @ x
    quantiles = np.interp([0.5, 0.025, 0.975], np.cumsum(weights) - weights / 2, x)
    return [mean, np.sqrt(weights @ (x - mean) ** 2), *quantiles]


def midpoints(low, high, count=200_000):
    return low + (high - low) * (np.arange(count) + 0.5) / count


@cases("posterior")
def test_reference_quantiles(row):
    result = bn.bayes_factor(*row[1:4], built(row.prior), likelihood=row.likelihood)
    expected = [row.median, row.lower, row.upper]
    assert_allclose(summaries(result.posterior())[2:], expected, atol=1e-6 * np.ptp(expected))


@pytest.mark.parametrize(
    ("result", "limits", "density"),
    [
        (
            bn.bayes_factor(8, 1, 11, bn.HalfNormal(8), null=1),
            (0, 60),
            lambda x: stats.t.pdf(x, 11, 7) * stats.norm.pdf(x, 0, 8),
        ),
        (
            bn.bayes_factor(9, 1, prior=bn.Cauchy(0, 0.01), against=bn.Point(3)),
            (-5, 20),
            lambda x: stats.norm.pdf(x, 9) * stats.cauchy.pdf(x, 0, 0.01),
        ),
        (
            bn.bayes_factor(0.5, 1, prior=bn.Normal(0, 3).outside(-1, 1)),
            (-10, 10),
            lambda x: stats.norm.pdf(x, 0.5) * stats.norm.pdf(x, 0, 3) * (abs(x) > 1),
        ),
        (
            bn.bayes_factor_t(2.3, 16),
            (-2, 3),
            lambda x: stats.nct.pdf(2.3, 15, 4 * x) * stats.cauchy.pdf(x, 0, 0.5**0.5),
        ),
        (
            bn.bayes_factor_binomial(20, 20, bn.Beta(2, 3)),
            (-0.5, 0.5),
            lambda x: stats.beta.pdf(x + 0.5, 22, 3),
        ),
        (
            bn.bayes_factor([1, 3], 1, 5, bn.Uniform(0, 4)).combine("common"),
            (0, 4),
            lambda x: stats.t.pdf(x, 5, 1) * stats.t.pdf(x, 5, 3),
        ),
    ],
)
def test_every_summary_against_a_grid(result, limits, density):
    x = midpoints(*limits, 50_000)
    assert_allclose(summaries(result.posterior()), on_grid(x, density(x)), atol=3e-6)
    assert {"prior", "posterior"} <= {line.get_gid() for line in result.posterior().plot().lines}


def test_a_normal_prior_has_the_textbook_posterior_at_any_scale():
    rng = np.random.default_rng(0)
    se, ratio = np.exp(rng.uniform([-20, -8], [20, 8], (200, 2)).T)
    estimate, mean = se * rng.normal(0, 20, (2, 200))
    found = bn.bayes_factor(estimate, se, prior=bn.Normal(mean, ratio * se)).posterior(0.8)
    sd = se * ratio / np.hypot(1, ratio)
    centre = (estimate * ratio**2 + mean) / (1 + ratio**2)
    assert_allclose([(found.mean - centre) / sd, found.sd / sd - 1], 0, atol=1e-5)
    assert_allclose((found.upper - centre) / sd, stats.norm.ppf(0.9), atol=1e-5)


def test_rows_keep_their_labels_and_gaps():
    table = pd.DataFrame({"term": list("abcd"), "estimate": [5, np.nan, 1, 2], "se": 2})
    result = bn.bayes_factor(table, {"a": bn.HalfNormal(4), "b": bn.Point(1), "c": bn.Point(3)})
    assert_allclose(result.posterior().median, [4.02842, np.nan, 3, np.nan], atol=1e-5)
    assert result.posterior().sd[2] == 0
    assert "median of 4.03, 95% credible interval [0.81, 7.52]." in result.report(posterior=True)


@cases("random_effects")
def test_random_effects_reference_values(row):
    result = bn.bayes_factor(
        literal_eval(row.estimates), literal_eval(row.ses), prior=built(row.prior)
    )
    heterogeneity = built(row.heterogeneity) if isinstance(row.heterogeneity, str) else None
    found = result.combine("random", heterogeneity).log_bf10
    assert found == pytest.approx(row.log_bf10, rel=1e-6, abs=1e-6)


def test_studies_that_disagree():
    result = bn.bayes_factor(*STUDIES, prior=bn.HalfNormal(0.4))
    pooled = result.combine("random")
    assert round(pooled.bf10, 5) == 1.06246
    assert "disagree, Q(4) = 43.3" in result.combine("common").report()
    assert (
        "disagree" not in bn.bayes_factor([1, 2], 1, prior=bn.Point(1)).combine("common").report()
    )
    assert result.combine("random", bn.Point(0)).bf10 == pytest.approx(42.80, abs=0.005)
    assert "half-Cauchy distribution with mode 0 and scale 0.2" in pooled.methods()
    # The prior of the SD stays fixed as H1 is stretched.
    end = pooled.robustness_region()[1]
    at_end = bn.bayes_factor(*STUDIES, prior=bn.HalfNormal(end)).combine(
        "random", bn.HalfCauchy(0.2)
    )
    assert at_end.bf10 == pytest.approx(1 / 3)

    mean, tau = midpoints(0, 2.5, 1500)[:, None], midpoints(0, 15, 3000)
    joint = stats.norm.pdf(mean, 0, 0.4) * stats.cauchy.pdf(tau, 0, 0.2)
    for estimate, se in zip(*STUDIES, strict=True):
        joint = joint * stats.norm.pdf(estimate, mean, np.hypot(se, tau))
    found = pooled.posterior()
    assert_allclose(summaries(found), on_grid(mean[:, 0], joint.sum(axis=1)), atol=1e-4)
    assert_allclose(summaries(found.heterogeneity), on_grid(tau, joint.sum(axis=0)), atol=2e-4)


def test_random_effects_use_the_corrected_se_and_no_more():
    def pooled(**options):
        return bn.bayes_factor([8, 1, 3], 1, 11, bn.HalfNormal(4), **options).combine("random").bf10

    assert pooled() == pooled(likelihood="corrected")


@pytest.mark.parametrize("prior", [bn.Normal(0.3, 3), bn.Uniform(-2, 5), bn.Cauchy(0, 1)])
def test_the_two_parts_of_a_prior_make_up_the_whole(prior):
    estimates = np.array([-30, -1, 0.2, 2.5, 9])
    form = prior.form()
    x = midpoints(-1, 1)
    inside = np.exp(form.log_density(x)).mean() * 2
    parts = (prior, prior.truncate(-1, 1), prior.outside(-1, 1))
    whole, small, large = (bn.bayes_factor(estimates, 1, 9, each).bf10 for each in parts)
    assert_allclose(inside * small + (1 - inside) * large, whole, rtol=1e-8)


@pytest.mark.parametrize("t", [0.1, 2.5, 5])
@pytest.mark.parametrize("parent", [bn.JZS, lambda size: bn.Normal(0, size)])
def test_equivalence_regions_stretch_both_parts(parent, t):
    def test(size):
        large, small = parent(size).outside(-0.2, 0.2), parent(size).truncate(-0.2, 0.2)
        return bn.bayes_factor(t / 8, 1 / 8, 63, large, against=small, n_eff=64)

    result, sizes = test(0.7), np.geomspace(0.01, 1e3, 12)
    assert_allclose(result.sensitivity(sizes)["log_bf10"], test(sizes).log_bf10, atol=1e-7)
    lower, upper = result.robustness_region()
    assert (test(sizes[(sizes > lower) & (sizes < upper)]).evidence == result.evidence).all()
    for end in {lower, upper} - {0, np.inf}:
        assert abs(test(end).log_bf10) == pytest.approx(np.log(3))
    assert result.to_frame().bayesnull.report() == result.report()
    assert "[-0.2, 0.2] left out" in result.methods()


def test_probabilities():
    result = bn.bayes_factor([0, 1, 8, np.nan], 2, 20, bn.HalfNormal(5))
    for h1, chance in ((0.2, 0.2), ("family", 1 - 0.5 ** (1 / 3))):
        odds = result.bf10 * chance / (1 - chance)
        assert_allclose(result.probability(h1), odds / (1 + odds))
    assert_allclose(result.probability("estimated"), result.prevalence().probabilities)


@pytest.mark.parametrize(("df", "excess"), [(1000, 0.02), (8, 0.15)])
def test_the_expected_share_of_false_findings_errs_high_if_at_all(df, excess):
    rng = np.random.default_rng(4)
    is_real = rng.random(20_000) < 0.1
    estimates = is_real * rng.normal(0, 3, 20_000) + rng.normal(size=20_000)
    errors = np.sqrt(rng.chisquare(df, 20_000) / df)
    chance = bn.bayes_factor(estimates, errors, df, bn.Normal(0, 3)).probability("estimated")
    chosen = chance > 0.6
    assert -0.02 < np.mean(1 - chance[chosen]) - np.mean(~is_real[chosen]) < excess


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bn.bayes_factor_f(2, 2, 9, n_eff=4).posterior(), "no signed effect"),
        (lambda: bn.bayes_factor_t([1, 2], 9).combine("independent").posterior(), "own effect"),
        (lambda: bn.bayes_factor_t([1, 2], 9).combine("random"), "normal likelihood"),
        (lambda: bn.bayes_factor_t([1, 2], 9).combine("common", bn.Point(1)), "belongs to"),
        (
            lambda: bn.bayes_factor([1], 1, prior=bn.Point(1)).combine("random", bn.Normal(0, 1)),
            "negative",
        ),
        (lambda: bn.bayes_factor_t(1, 9).posterior(95), "0.5"),
        (lambda: bn.bayes_factor_t(1, 9).probability(1), "between 0 and 1"),
        (lambda: bn.Uniform(0, 1).outside(-1, 1), "keep part"),
        (lambda: bn.JZS().outside(1, -1), "lower below upper"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(bn.BayesNullError, match=message):
        call()


def test_a_tiny_h1_is_the_null_wherever_the_studies_lie():
    pooled = bn.bayes_factor([-2.6, 1.9], [0.2, 0.1], prior=bn.HalfNormal(0.4)).combine("random")
    assert_allclose(pooled.sensitivity([1e-40, 1e-20, 1e-10])["log_bf10"], 0, atol=1e-8)


@pytest.mark.parametrize(("percent", "end"), [(False, 1), (True, 100)])
@pytest.mark.parametrize("null", [0, -0.1])
def test_a_difference_of_proportions_stays_on_its_scale(percent, end, null):
    effects = bn.proportion_difference([10, 1], 10, [0, 9], 10, percent=percent)
    result = bn.bayes_factor(effects, bn.Normal(0, end), null=null * end)
    variance = 1 / (effects.se**-2 + end**-2)
    mean, sd = (effects.estimate - null * end) * variance / effects.se**2, variance**0.5
    limits = [(limit - null * end - mean) / sd for limit in (-end, end)]
    expected = stats.truncnorm(*limits, mean, sd)
    np.testing.assert_allclose(result.posterior().upper, expected.ppf(0.975), rtol=1e-6)
    np.testing.assert_allclose(result.posterior().mean, expected.mean(), rtol=1e-6)


def test_a_rank_correlation_stays_below_1_but_d_need_not():
    scores = pd.DataFrame({"y": np.arange(1, 10)})
    raw, d = (
        bn.bayes_factor(bn.rank_test(scores, "y", prior)).posterior().upper.item()
        for prior in (bn.HalfCauchy(0.5), bn.JZS())
    )
    assert 0.9 < raw < 1 < d
