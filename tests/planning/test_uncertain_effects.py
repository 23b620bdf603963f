import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.integrate import quad
from scipy.optimize import brentq

import bayesnull as bn

PRIOR = bn.HalfNormal(1.42)
INFORMED = bn.Standardized(bn.StudentT(0.35, 0.102, 3).truncate(lower=0))
UNIT = bn.Normal(0, 1)


def assert_rate(observed, expected, studies):
    """Allow four binomial standard errors."""
    assert abs(observed - expected) <= 4 * math.sqrt(expected * (1 - expected) / studies) + 1e-4


def outside_half(random, count):
    return random.choice([-1, 1], count) * stats.truncnorm(0.5, np.inf).rvs(count, random)


@pytest.mark.parametrize("groups", [1, 2])
def test_sd_stands_for_a_pilot(groups):
    ways = {"sd": 6}, {"se": groups, "n": 36}
    for function, options in (
        (bn.sample_size, {"probability": 0.6}),
        (bn.outcome_probabilities, {"at": 50}),
        (bn.simulate_stopping, {"max_n": 30, "studies": 50}),
    ):
        by_sd, by_pilot = (function(**way, prior=PRIOR, groups=groups, **options) for way in ways)
        assert repr(by_sd) == repr(by_pilot)


@pytest.mark.parametrize(
    ("test", "n", "effect", "draw"),
    [
        # Under "auto" with few df, B falls back below 3 for large estimates.
        ({"prior": bn.HalfNormal(1)}, 4, bn.Uniform(-1, 30), lambda r, k: r.uniform(-1, 30, k)),
        ({"prior": bn.Point(2)}, 6, bn.Cauchy(0, 1), lambda r, k: r.standard_cauchy(k)),
        ({"prior": bn.JZS()}, 12, UNIT.outside(-0.5, 0.5), outside_half),
        (
            {"prior": bn.Point(2), "against": bn.Normal(0, 5)},
            30,
            bn.HalfNormal(3),
            lambda r, k: abs(r.normal(0, 3, k)),
        ),
    ],
)
def test_chances_and_studies_agree_with_raw_scores(test, n, effect, draw):
    random, studies = np.random.default_rng(3), 10_000
    scores = draw(random, studies) + random.normal(size=(n, studies))
    b = bn.bayes_factor(scores.mean(0), stats.sem(scores), n - 1, n_eff=n, **test)
    exact = bn.outcome_probabilities(sd=1, effect=effect, at=n, **test).loc["H1", n]
    run = bn.simulate_stopping(sd=1, effect=effect, min_n=n, max_n=n, studies=studies, **test)
    for verdict, chance in exact.items():
        assert_rate(np.mean(b.evidence == verdict), chance, studies)
        assert_rate(run.summary.loc["H1", verdict], chance, studies)


def test_two_groups_agree_with_ttest():
    random, studies, n = np.random.default_rng(4), 3000, 20
    group = np.tile(np.arange(n) % 2, studies)
    shift = abs(random.normal(0, 1.42, studies)).repeat(n) * group
    data = pd.DataFrame({"study": np.arange(studies).repeat(n), "group": group})
    data["y"] = random.normal(shift, 2)
    table = bn.ttest(data, "y", between="group", levels=[1, 0], by="study", prior=PRIOR)
    exact = bn.outcome_probabilities(sd=2, prior=PRIOR, effect=PRIOR, groups=2, at=n)
    for verdict, chance in exact.loc["H1", n].items():
        assert_rate(np.mean(table["evidence"] == verdict), chance, studies)


def test_a_normal_effect_under_jzs_is_a_scaled_noncentral_t():
    critical = brentq(lambda t: bn.bayes_factor_t(t, 30).bf10 - 3, 1, 5)
    wider = math.sqrt(1 + 30 * 0.2**2)
    t = stats.nct(29, 0.4 * math.sqrt(30) / wider, scale=wider)
    chances = bn.outcome_probabilities(prior=bn.JZS(), effect=bn.Normal(0.4, 0.2), at=30)
    assert chances.iloc[0, 0] == pytest.approx(t.sf(critical) + t.cdf(-critical), abs=1e-6)


def test_an_uncertain_effect_averages_the_exact_ones():
    def chance(effect):
        return bn.outcome_probabilities(sd=7, prior=PRIOR, effect=effect, at=100).iloc[0, 0]

    assert chance(bn.Uniform(0, 2)) == pytest.approx(quad(chance, 0, 2)[0] / 2, abs=1e-8)
    assert chance(bn.Point(2)) == chance(2)
    assert chance(bn.Standardized(bn.Uniform(0, 0.5))) == pytest.approx(chance(bn.Uniform(0, 3.5)))


def test_an_unreachable_chance_is_said_to_be():
    sizes = bn.sample_size(sd=7, prior=PRIOR, effect=bn.Normal(1, 1), probability=0.9)
    assert sizes.h1 == math.inf
    assert f"at no n. Its best is {stats.norm.cdf(1):.1%}" in repr(sizes)


def test_a_chance_that_is_reached_only_between_doublings_is_found():
    options = {"sd": 7, "prior": bn.Point(3), "effect": 1.3}
    chances = bn.outcome_probabilities(**options, at=range(64, 129)).loc["H1", "H1"]
    wanted = (chances.max() + chances[[64, 128]].max()) / 2
    assert bn.sample_size(**options, probability=wanted).h1 == (chances > wanted).idxmax()


def test_an_uncertain_effect_is_planned_for_half_by_default():
    options = {"sd": 7, "prior": PRIOR, "effect": PRIOR}
    assert bn.sample_size(**options).h1 == bn.sample_size(**options, probability=0.5).h1


@pytest.mark.parametrize("prior", [INFORMED, bn.JZS()])
def test_boundaries_in_t_stop_each_study_at_its_first_crossing(prior):
    run = bn.simulate_stopping(prior=prior, min_n=3, max_n=80, threshold=6, studies=500)
    early = run.studies.query("n < 80")
    assert (early["evidence"] != "insensitive").all()
    paths = [line.get_ydata() for line in run.plot().lines if line.get_gid()]
    before_last = np.concatenate([b[:-2] for b in paths])
    assert len(before_last) > 500
    assert (abs(np.log(before_last)) < math.log(6)).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sd": 0}, "positive"),
        ({"se": 1, "n": 20}, "not both"),
        ({"effect": bn.Beta(1, 1)}, "prior on the effect"),
        ({"effect": bn.HalfNormal([1, 2])}, "one prior"),
        ({"prior": bn.JZS(), "effect": 2}, "Cohen's d"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.sample_size(**{"sd": 7, "prior": PRIOR} | options)
