import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from scipy.special import logsumexp

import bayesnull as bn

ESTIMATE, SE, DF = np.array([1.2, -0.4, 2.9]), np.array([1.0, 0.7, 2.0]), np.array([4, 40, 9])
T, N = np.array([1.1, -0.3, 2.4]), np.array([8, 20, 13])
HITS, NULLS = np.array([5, 9, 11]), np.array([0.25, 0.5, 0.4])


def raw(likelihood):
    return lambda **priors: bn.bayes_factor(ESTIMATE, SE, DF, likelihood=likelihood, **priors)


def binomial(null):
    return lambda **priors: bn.bayes_factor_binomial(HITS, N, null=null, **priors)


def standardized(prior, against=None, **options):
    rival = against and bn.Standardized(against)
    return bn.bayes_factor_t(T, N, prior=bn.Standardized(prior), against=rival, **options)


DESIGNS = {
    "normal": (raw("normal"), lambda x: stats.norm.pdf(ESTIMATE, x, SE)),
    "corrected": (
        raw("corrected"),
        lambda x: stats.norm.pdf(ESTIMATE, x, SE * [2.25, 1, 101 / 81]),
    ),
    "t": (raw("t"), lambda x: stats.t.pdf(ESTIMATE, DF, x, SE)),
    "binomial": (binomial(0.5), lambda x: stats.binom.pmf(HITS, N, 0.5 + x)),
    "several nulls": (binomial(NULLS), lambda x: stats.binom.pmf(HITS, N, NULLS + x)),
    "standardized": (standardized, lambda x: stats.nct.pdf(T, N - 1, x * np.sqrt(N))),
}


@pytest.mark.parametrize("against", [None, bn.Uniform(-0.1, 0.1)], ids=["point", "interval"])
@pytest.mark.parametrize("effect", ["independent", "common"])
@pytest.mark.parametrize("design", DESIGNS)
def test_every_likelihood_matches_quadrature(design, effect, against):
    test, likelihoods = DESIGNS[design]
    pooled = np.prod if effect == "common" else np.asarray

    def average(density, *limits):
        return integrate.quad_vec(lambda x: pooled(likelihoods(x)) * density(x), *limits)[0]

    h1 = average(stats.truncnorm(0, 2, scale=0.2).pdf, 0, 0.4)
    h0 = likelihoods(0) if against is None else average(lambda _: 5, -0.1, 0.1)
    result = test(prior=bn.HalfNormal(0.2).truncate(upper=0.4), against=against).combine(effect)
    assert result.bf10 == pytest.approx(np.prod(h1) / np.prod(h0), rel=1e-8)
    assert result.plot().has_data()


@pytest.mark.parametrize("effect", ["independent", "common"])
@pytest.mark.parametrize("design", ["normal", "t", "binomial", "standardized"])
def test_a_combined_region_ends_at_a_threshold(design, effect):
    test = DESIGNS[design][0]
    result = test(prior=bn.Uniform(0, 0.3), threshold=1.3).combine(effect)
    ends = [end for end in result.robustness_region() if 0 < end < np.inf]
    assert ends
    for end in ends:
        again = test(prior=bn.Uniform(0, end)).combine(effect)
        assert abs(again.log_bf10) == pytest.approx(np.log(1.3), abs=1e-6)


def test_values_for_the_second_illustration():
    correct = [14, 17, 16, 15, 18, 13, 16, 27]
    result = bn.bayes_factor_binomial(correct, 32, prior=bn.Uniform(0, 0.5))
    assert round(result.combine(effect="independent").bf10, 6) == 0.018511
    assert round(result.combine(effect="common").bf10, 5) == 0.21621
    with pytest.raises(TypeError, match="effect"):
        result.combine()


@pytest.mark.parametrize("count", [4, 12, 600])
def test_studies_that_disagree_give_several_peaks(count):
    rng = np.random.default_rng(count)
    estimate = np.resize([-20, 25], count) + rng.normal(size=count)
    se, df = rng.uniform(1, 2, count), rng.choice([1, 3], count)
    grid, step = np.linspace(-60, 60, 4001, retstep=True)
    ratios = stats.t.logpdf(estimate, df, grid[:, None], se) - stats.t.logpdf(estimate, df, 0, se)
    expected = logsumexp(ratios.sum(axis=1) + stats.norm.logpdf(grid, 0, 10)) + np.log(step)
    result = bn.bayes_factor(estimate, se, df, prior=bn.Normal(0, 10), likelihood="t")
    assert result.combine("common").log_bf10 == pytest.approx(expected, abs=1e-7)


def test_many_standardized_rows_match_their_summed_likelihoods():
    rng = np.random.default_rng(0)
    t, n = rng.normal(0.2, 1, 600), rng.integers(3, 40, 600)
    result = bn.bayes_factor_t(t, n, prior=bn.Standardized(bn.Point(0.1))).combine("common")
    sizes = np.geomspace(0.001, 0.4, 200)
    ratios = stats.nct.logpdf(t, n - 1, sizes[:, None] * np.sqrt(n)) - stats.t.logpdf(t, n - 1)
    for each in (result, pickle.loads(pickle.dumps(result))):
        np.testing.assert_allclose(
            each.sensitivity(sizes)["log_bf10"], ratios.sum(axis=1), atol=1e-8
        )


@pytest.mark.parametrize("effect", ["independent", "common"])
@pytest.mark.parametrize("likelihood", ["corrected", "t"])
@pytest.mark.parametrize("unit", [1e-60, -1e60])
def test_units_order_and_missing_rows_do_not_matter(effect, likelihood, unit):
    plain = raw(likelihood)(prior=bn.HalfCauchy(2)).combine(effect)
    estimate, se, df = (np.append(values, np.nan)[::-1] for values in (ESTIMATE, SE, DF))
    other = bn.bayes_factor(
        estimate * unit, se * abs(unit), df, prior=bn.HalfCauchy(2 * unit), likelihood=likelihood
    ).combine(effect)
    assert other.log_bf10 == pytest.approx(plain.log_bf10, abs=1e-8)
    assert other.report().startswith("3 data sets")


@pytest.mark.parametrize("effect", ["independent", "common"])
@pytest.mark.parametrize("design", DESIGNS)
def test_one_row_combines_to_itself(design, effect):
    row = DESIGNS[design][0](prior=bn.Uniform(0, 0.3))[2]
    assert row.combine(effect).log_bf10 == pytest.approx(row.log_bf10, abs=1e-8)


def test_a_hundred_thousand_subjects_stay_finite():
    rng = np.random.default_rng(3)
    t = rng.normal(3, 1, 100_000)
    for result in (
        bn.bayes_factor_binomial(rng.binomial(32, 0.8, len(t)), 32, prior=bn.Uniform(0, 0.5)),
        bn.bayes_factor(t, 1, prior=bn.HalfNormal(3)),
        bn.bayes_factor(t, 1, 20, prior=bn.Uniform(0, 6), likelihood="t"),
        bn.bayes_factor_t(t.round(2), 20),
    ):
        assert (
            1e5 < result.combine("independent").log_bf10 < result.combine("common").log_bf10 < 1e7
        )
        assert 0.99 < result.prevalence().mean < 1


def test_rows_with_several_priors_are_stretched_together():
    table = pd.DataFrame({"term": ["a", "b"], "estimate": [2, -3], "se": 1})

    def test(factor):
        return bn.bayes_factor(
            table, {"a": bn.HalfNormal(2 * factor), "b": bn.Uniform(-2 * factor, 0)}
        )

    curve = test(1).combine("independent").sensitivity([3])
    assert curve["log_bf10"].item() == pytest.approx(test(3).log_bf10.sum())
    with pytest.raises(bn.BayesNullError, match="one prior"):
        test(1).combine("common")


def test_bad_requests_are_refused():
    result = raw("normal")(prior=bn.HalfNormal([1, 2, 3]))
    combined = result.combine("independent")
    for call, message in (
        (lambda: result.combine("both"), "effect must be one of"),
        (lambda: result.combine("common"), "one prior"),
        (lambda: combined.combine("common"), "already combined"),
        (combined.prevalence, "already combined"),
        (lambda: bn.bayes_factor([np.nan], 1, prior=bn.Point(1)).combine("common"), "No row"),
    ):
        with pytest.raises(bn.BayesNullError, match=message):
            call()


def test_random_effects_intervals_cover_the_mean_of_few_studies():
    rng, covered = np.random.default_rng(1), []
    for estimates in rng.normal(0, np.hypot(0.3, 0.1), (150, 3)):
        pooled = bn.bayes_factor(estimates, 0.1, prior=bn.Normal(0, 0.4)).combine("random")
        row = pooled.to_frame(robustness=False).iloc[0]
        covered.append(abs(row["estimate"]) < row["se"] * stats.t.ppf(0.975, row["df"]))
    assert np.mean(covered) > 0.9
