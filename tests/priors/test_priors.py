import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayesnull as bn

# Each prior, its repr, its notation and its size.
PRIORS = [
    (bn.HalfNormal(-5), "HalfNormal(-5)", "H(0, -5)", 5),
    (bn.Normal(-10), "Normal(-10, 5)", "N(-10, 5)", 10),
    (bn.Normal(0, 2.5), "Normal(0, 2.5)", "N(0, 2.5)", 2.5),
    (bn.Uniform(-30, 21), "Uniform(-30, 21)", "U[-30, 21]", 30),
    (bn.Point(-2e-9), "Point(-2e-09)", "Point(-2e-09)", 2e-9),
    (bn.StudentT(4, 1.5, 7), "StudentT(4, 1.5, 7)", "t(4, 1.5, 7)", 4),
    (bn.Cauchy(0, 3), "Cauchy(0, 3)", "C(0, 3)", 3),
    (bn.HalfCauchy(1 / 3), f"HalfCauchy({1 / 3})", "HC(0, 0.3333)", 1 / 3),
    (bn.Beta(21, 9), "Beta(21, 9)", "Beta(21, 9)", 30),
    (bn.Beta(2, 3).truncate(0.5), "Beta(2, 3).truncate(lower=0.5)", "Beta(2, 3) on [0.5, 1]", 5),
    (bn.JZS(), "JZS()", "JZS", 2**-0.5),
    (bn.JZS(1, "less"), "JZS(1, alternative='less')", "JZS-(1)", 1),
    (bn.Standardized(bn.Point(1)), "Standardized(Point(1))", "d ~ Point(1)", 1),
    (bn.Normal(2).truncate(lower=0), "Normal(2, 1).truncate(lower=0)", "N(2, 1) on [0, inf]", 2),
]


@pytest.mark.parametrize(("prior", "expression", "notation", "size"), PRIORS, ids=str)
def test_description(prior, expression, notation, size):
    assert (repr(prior), prior.notation) == (expression, notation)
    assert prior.size == pytest.approx(size)


@pytest.mark.parametrize("prior", [row[0] for row in PRIORS], ids=repr)
def test_priors_are_values(prior):
    for twin in (pickle.loads(pickle.dumps(prior)), copy.deepcopy(prior)):
        assert twin == prior
        assert hash(twin) == hash(prior)
    assert sum(prior == row[0] for row in PRIORS) == 1
    with pytest.raises(AttributeError):
        setattr(prior, next(iter(vars(prior))), 1)


@pytest.mark.parametrize("make", [np.array, pd.Series])
def test_later_changes_to_the_callers_values_do_not_reach_the_prior(make):
    scales = make([1.0, 2.0])
    prior = bn.HalfNormal(scales)
    scales[0] = 99
    assert list(prior.scale) == [1, 2]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bn.HalfNormal(0), "predicted sign"),
        (lambda: bn.HalfNormal(np.nan), "missing"),
        (lambda: bn.HalfNormal(True), "must hold numbers"),
        (lambda: bn.HalfCauchy(pd.Series([1, 0], index=["a", "b"])), "row 'b'"),
        (lambda: bn.Normal(0), r"Normal\(0, 5\)"),
        (lambda: bn.Normal([1, 2], [1, 2, 3]), "differ in length"),
        (lambda: bn.Uniform(0, -5), r"Uniform\(-5, 0\)"),
        (lambda: bn.Uniform(0, np.inf), "finite"),
        (lambda: bn.StudentT(0, 1, 0), "df must be positive"),
        (lambda: bn.Cauchy(0, -1), "HalfCauchy"),
        (lambda: bn.Beta(0, 1), "positive"),
        (lambda: bn.JZS(-1), "alternative='less'"),
        (lambda: bn.JZS(alternative="both"), "two-sided"),
        (lambda: bn.Standardized(bn.JZS()), "already"),
        (lambda: bn.Standardized(bn.Beta(1, 1)), "proportion"),
        (lambda: bn.HalfNormal(5).truncate(upper=0), "keep part"),
        (lambda: bn.Point(2).truncate(3, 4), "keep part"),
        (lambda: bn.Beta.from_mean_sd(0.5, 0.6), "sd must be below"),
        (lambda: bn.Beta.from_mean_sd(60, 5), "between 0 and 1"),
        (lambda: bn.Beta.just_significant(0.5, 0.5), "must differ"),
    ],
)
def test_bad_parameters(make, message):
    with pytest.raises(bn.BayesNullError, match=message):
        make()


def test_beta_from_mean_and_sd():
    prior = bn.Beta.from_mean_sd(0.62, 0.07)
    beta = stats.beta(prior.a, prior.b)
    assert (beta.mean(), beta.std()) == pytest.approx((0.62, 0.07))


@pytest.mark.parametrize(("mean", "step"), [(0.7, 10), (0.3, 10), (0.6, 5), (0.75, 4)])
def test_just_significant_is_the_smallest_whole_study(mean, step):
    first = next(
        n for n in range(step, 500, step) if stats.binomtest(round(mean * n), n).pvalue < 0.05
    )
    expected = bn.Beta(round(mean * first), round((1 - mean) * first))
    assert bn.Beta.just_significant(mean, 0.5) == expected
