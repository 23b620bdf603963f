import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

import bayesnull as bn

CORRECT = np.array([14, 17, 16, 15, 18, 13, 16, 27])
ABOVE = bn.Uniform(0, 0.5)


@pytest.fixture
def trials():
    correct = (np.arange(32) < CORRECT[:, None]).ravel().astype(int)
    data = pd.DataFrame(
        {"subject": np.repeat([f"rat {n}" for n in range(8)], 32), "correct": correct}
    )
    return data.sample(frac=1, random_state=0, ignore_index=True)


def with_log_bf(log_bf):
    """Make a result with these Bayes factors: under Point(1), log B is z − 1/2."""
    return bn.bayes_factor(np.add(log_bf, 0.5), 1, prior=bn.Point(1))


def test_values_for_the_second_illustration():
    assert round(bn.homogeneity(CORRECT, 32, "exact").bf10, 5) == 0.35623
    assert round(bn.homogeneity(CORRECT, 32, method="schwarz").bf10, 4) == 5.6171
    assert round(bn.homogeneity([16] * 8, 32, method="schwarz").bf01) == 1448
    assert round(bn.bayes_factor_binomial(CORRECT, 32, prior=ABOVE).prevalence().mean, 5) == 0.25472


def test_accuracy_from_trials(trials):
    result = trials.bayesnull.bayes_factor_binomial("correct", by="subject", prior=ABOVE)
    h1 = integrate.quad_vec(lambda p: 2 * stats.binom.pmf(CORRECT, 32, p), 0.5, 1)[0]
    np.testing.assert_allclose(result.bf10, h1 / stats.binom.pmf(CORRECT, 32, 0.5))
    assert result["rat 7"].evidence == "H1"
    whole = trials.bayesnull.bayes_factor_binomial("correct", prior=ABOVE)
    assert whole.bf10 == pytest.approx(result.combine("common").bf10)


def test_messy_trials_give_the_clean_result(trials):
    names = trials["subject"].astype(object)
    messy = pd.DataFrame(
        {
            "Subject ": names.mask(names.index % 5 == 0, names.str.title() + " "),
            "CORRECT": np.where(trials["correct"], " True", "0"),
        }
    )
    blanks = pd.DataFrame({"Subject ": [None, "rat 1", "rat 8"], "CORRECT": [None, "NA", ""]})
    found = bn.bayes_factor_binomial(
        pd.concat([messy, blanks]), "correct", by="subject", prior=ABOVE
    )
    clean = bn.bayes_factor_binomial(CORRECT, 32, prior=ABOVE)
    np.testing.assert_allclose(found.bf10, [*clean.bf10, np.nan])


def test_counts_are_summed_with_each_groups_own_null():
    data = pd.DataFrame({"id": [2, 1, 2], "k": [3, 4, 5], "n": 10, "chance": [0.25, 0.5, 0.25]})
    found = bn.bayes_factor_binomial(data, "k", "n", by="id", null="chance", prior=ABOVE)
    expected = bn.bayes_factor_binomial([4, 8], [10, 20], null=[0.5, 0.25], prior=ABOVE)
    np.testing.assert_allclose(found.bf10, expected.bf10)
    with pytest.raises(bn.BayesNullError, match="one value in each group"):
        bn.bayes_factor_binomial(data, "k", "n", by="n", null="chance", prior=ABOVE)
    with pytest.raises(bn.BayesNullError, match="scored 1 or 0"):
        bn.bayes_factor_binomial(data, "k", by="id", prior=ABOVE)


def test_means_from_trials_are_named_by_subject():
    rt = np.random.default_rng(0).normal(size=(3, 2, 10))
    index = pd.MultiIndex.from_product([[5, 1, 9], ["a", "b"], range(10)], names=["id", "cue", "n"])
    data = pd.DataFrame({"rt": rt.ravel()}, index).reset_index()
    table = bn.ttest(data, "rt", between="cue", levels=("a", "b"), by="id")
    result = table.bayesnull.bayes_factor(bn.HalfNormal(1))
    a, b = rt[1]
    t = stats.ttest_ind(a, b).statistic
    expected = bn.bayes_factor(a.mean() - b.mean(), t=t, df=18, prior=bn.HalfNormal(1))
    assert result[1].report() == f"1, a - b: {expected.report()}"


@pytest.mark.parametrize("seed", range(3))
def test_homogeneity_matches_its_definitions(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 30, 5)
    k = rng.binomial(n, [0, 0.3, 0.5, 0.6, 1])
    common = integrate.quad(lambda p: stats.binom.pmf(k, n, p).prod(), 0, 1, epsabs=0)[0]
    assert bn.homogeneity(k, n, "exact").bf10 == pytest.approx(1 / np.prod(n + 1) / common)
    gain = stats.binom.logpmf(k, n, k / n) - stats.binom.logpmf(k, n, k.sum() / n.sum())
    assert bn.homogeneity(k, n, "schwarz").log_bf10 == pytest.approx(gain.sum() - 2 * np.log(5))


def test_modest_differences_count_by_default():
    assert round(bn.homogeneity([13, 19, 19, 25] * 10, 32).bf10) == 4181
    assert round(bn.homogeneity([14, 16, 18, 14, 13, 19, 20, 15], 32).bf10, 5) == 0.15917


def on_a_grid(k, n, means, spreads):
    """Give the hierarchical log B by Gauss's rule on a box that holds the posterior."""
    x, w = special.roots_sh_legendre(150)
    mean, s = np.meshgrid(*(low + (high - low) * x for low, high in (means, spreads)))
    a, b = mean * (s**-2 - 1), (1 - mean) * (s**-2 - 1)
    pairs, repeats = np.unique(np.column_stack([k, n - k]), axis=0, return_counts=True)
    height = sum(
        times * (special.betaln(a + hits, b + misses) - special.betaln(a, b))
        for (hits, misses), times in zip(pairs, repeats, strict=True)
    )
    area = special.logsumexp(height, b=np.outer(w, w) * np.ptp(means) * np.ptp(spreads))
    return area - special.betaln(k.sum() + 1, (n - k).sum() + 1)


@pytest.mark.parametrize(
    ("subjects", "trials", "shapes", "means", "spreads"),
    [
        (2, (5, 9), (3, 3), (0, 1), (0, 1)),
        (12, (1, 60), (2, 5), (0, 1), (0, 1)),
        (300, (1000, 10**6), (30, 70), (0.27, 0.33), (0.06, 0.15)),
        (100_000, (20, 21), (30, 70), (0.296, 0.304), (0.085, 0.115)),
    ],
)
def test_hierarchical_homogeneity_matches_a_grid(subjects, trials, shapes, means, spreads):
    rng = np.random.default_rng(subjects)
    n = rng.integers(*trials, subjects)
    k = rng.binomial(n, rng.beta(*shapes, subjects))
    expected = on_a_grid(k, n, means, spreads)
    assert bn.homogeneity(k, n).log_bf10 == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("subjects", [2, 100_000])
def test_single_trials_cannot_show_whether_rates_differ(subjects):
    assert bn.homogeneity(np.resize([1, 0, 1], subjects), 1).bf10 == pytest.approx(1)


def test_one_subject_far_from_all_others():
    assert bn.homogeneity([0] * 99_999 + [10**6], 10**6).evidence == "H1"


@pytest.mark.parametrize("method", ["hierarchical", "exact", "schwarz"])
def test_homogeneity_skips_empty_subjects_and_aligns_series(method):
    k = pd.Series([*map(" {} ".format, 32 - CORRECT), "", "0"])
    n = pd.Series([32] * 9 + [0])[::-1]
    expected = bn.homogeneity(CORRECT, 32, method)
    assert bn.homogeneity(k, n, method).bf10 == pytest.approx(expected.bf10)
    assert -1e7 < bn.homogeneity(np.resize(CORRECT, 100_000), 32, method).log_bf10 < 1e7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([33, 2], 32), "at most trials"),
        (([0.5, 0.6], 32), "whole number"),
        (([-1, 2], 32), "0 or more"),
        (([3, np.nan], 32), "two or more subjects"),
        (([3, "x"], 32), "must hold numbers"),
        (([3, 4], [5, 6, 7]), "differ in length"),
        (([3, 4], 32, "bic"), "method must be"),
    ],
)
def test_homogeneity_refuses_bad_input(arguments, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.homogeneity(*arguments)


@pytest.mark.parametrize("count", [1, 8, 200])
def test_prevalence_matches_quadrature(count):
    b = np.random.default_rng(count).lognormal(0, 2, count)
    prevalence = with_log_bf(np.log(b)).prevalence()

    def area(weight, upper=1):
        return integrate.quad_vec(lambda f: weight(f) * np.prod(1 - f + f * b), 0, upper)[0]

    total = area(np.ones_like)
    assert prevalence.mean == pytest.approx(area(np.asarray) / total)
    shares = area(lambda f: f * b / (1 - f + f * b)) / total
    np.testing.assert_allclose(prevalence.probabilities, shares)
    masses = [area(np.ones_like, end) / total for end in prevalence.interval(0.8)]
    assert masses == pytest.approx([0.1, 0.9])


@pytest.mark.parametrize(
    ("yes", "no"), [(0, 5), (0, 100_000), (3, 100_000), (60_000, 40_000), (9, 0)]
)
def test_decisive_subjects_give_a_beta_posterior(yes, no):
    prevalence = with_log_bf(np.repeat([5000, -5000], [yes, no])).prevalence()
    exact = stats.beta(yes + 1, no + 1)
    assert prevalence.mean == pytest.approx(exact.mean())
    assert prevalence.interval() == pytest.approx(exact.interval(0.95))
    np.testing.assert_allclose(prevalence.probabilities, np.repeat([1, 0], [yes, no]))


def test_prevalence_keeps_labels_and_missing_subjects():
    prevalence = with_log_bf(pd.Series([0, np.nan, 0], list("abc"))).prevalence()
    assert prevalence.probabilities.dropna().to_dict() == pytest.approx({"a": 0.5, "c": 0.5})
    assert "from 2 subjects: mean 0.5, 95% interval [0.025, 0.975]" in repr(prevalence)
    with pytest.raises(bn.BayesNullError, match="between 0 and 1"):
        prevalence.interval(95)


@pytest.mark.parametrize(("hits", "trials"), [([0, 0], 10**6), ([32] * 20, 32)])
def test_a_shared_floor_or_ceiling_is_no_evidence_of_differences(hits, trials):
    assert bn.homogeneity(hits, trials).bf10 == pytest.approx(1)
