import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn

RATED = {"confidence": "rating", "guess": "guess", "subject": "id"}
SCORED = RATED | {"correct": "right"}
CHOICES = RATED | {"stimulus": "shown", "response": "answer"}


def ideal_observers(subjects=12, trials=80, d=1.2, criterion=0.2, seed=0):
    """Simulate subjects whose answer and confidence rest on the same evidence."""
    rng = np.random.default_rng(seed)
    right_side = rng.random(subjects * trials) < 0.5
    evidence = rng.normal(d * (right_side - 0.5)) - criterion
    return pd.DataFrame(
        {
            "shown": np.where(right_side, "right", "left"),
            "answer": np.where(evidence > 0, "right", "left"),
            "rating": np.array(["guess", "some", "sure"])[np.digitize(abs(evidence), [0.5, 1.2])],
            "right": (evidence > 0) == right_side,
            "id": np.repeat(np.arange(subjects), trials),
        }
    )


@pytest.fixture
def trials():
    return ideal_observers()


def by_hand(one):
    sure, right = one["rating"] != "guess", one["right"]
    yes = (one["answer"] == "right").groupby(one["shown"]).mean()
    predictors = np.c_[sure, pd.get_dummies(one["answer"])].astype(float)
    return {
        "accuracy": right.groupby(one["shown"]).mean().mean(),
        "guessing": right[~sure].groupby(one["shown"]).mean().mean(),
        "confident": right[sure].groupby(one["shown"]).mean().mean(),
        "proportion_confident": sure.mean(),
        "slope": np.linalg.lstsq(predictors, right.astype(float))[0][0],
        "type1_d": stats.norm.ppf(yes["right"]) - stats.norm.ppf(yes["left"]),
    }


def test_correct_alone_gives_plain_proportions(trials):
    means = trials.groupby(["id", trials["rating"] != "guess"])["right"].mean().unstack()
    each = bn.awareness_measures(trials, **SCORED)
    assert_allclose(each[["guessing", "confident"]], means)
    assert_allclose(each["slope"], means[True] - means[False])
    assert_allclose(each["accuracy"], trials.groupby("id")["right"].mean())


def test_measures_tests_and_rules_match_a_calculation_by_hand(trials):
    each = pd.DataFrame([by_hand(one) for _, one in trials.groupby("id")])
    assert_allclose(bn.awareness_measures(trials, **CHOICES)[each.columns], each, atol=1e-12)
    table = bn.awareness(trials, **CHOICES).set_index("term")
    assert table["null"].to_dict() == {
        "accuracy": 0.5, "guessing": 0.5, "slope": 0, "type2_d": 0, "meta_d": 0,
    }  # fmt: skip
    mean = each.mean()
    each = each.join(bn.awareness_measures(trials, **CHOICES)[["type2_d", "meta_d"]])
    maxima = {
        "guessing": mean["confident"] - 0.5,
        "slope": (mean["accuracy"] - 0.5) / mean["proportion_confident"],
        "type2_d": mean["type1_d"],
        "meta_d": mean["type1_d"],
    }
    for term, maximum in maxima.items():
        effect = each[term].mean() - table["null"][term]
        expected = bn.bayes_factor(effect, each[term].sem(), 11, prior=bn.Uniform(0, maximum))
        assert table["log_bf10"][term] == pytest.approx(expected.log_bf10)


def test_an_ideal_observers_meta_d_is_its_d():
    each = bn.awareness_measures(ideal_observers(10, 10_000, d=1.5, criterion=0.4), **CHOICES)
    assert_allclose(each[["type1_d", "meta_d", "meta_d_fit"]].mean(), 1.5, atol=0.04)


def test_h1_for_guessing_ignores_the_guesses(trials):
    flipped = trials.assign(right=trials["right"] ^ (trials["rating"] == "guess"))
    before, after = (bn.awareness(data, **SCORED).iloc[1] for data in (trials, flipped))
    assert after["estimate"] == pytest.approx(1 - before["estimate"])
    assert after["prior"] == before["prior"]


def test_accuracy_needs_a_prior_and_any_rule_can_be_replaced(trials):
    default = bn.awareness(trials, **SCORED)
    assert default["bf10"].isna().tolist() == [True, False, False, False]
    assert default["prior"].isna().tolist() == [True, False, False, False]
    assert "prior={'accuracy'" in default["note"][0]
    priors = {"accuracy": bn.HalfNormal(0.1), "slope": bn.HalfNormal(0.2)}
    table = bn.awareness(trials, prior=priors, **SCORED)
    assert table["prior"].tolist()[::2] == ["H(0, 0.1)", "H(0, 0.2)"]
    assert table["note"].tolist()[::2] == ["", ""]
    assert_allclose(table["bf10"][1::2], default["bf10"][1::2])


def test_a_maximum_that_is_not_positive_gives_no_bayes_factor(trials):
    wrong = ideal_observers(d=-1)
    alone = bn.awareness(wrong, **CHOICES)
    assert alone["bf10"].isna().all()
    assert alone["note"][1:].str.contains("not positive").all()
    both = pd.concat([trials.assign(task="learned"), wrong.assign(task="reversed")])
    table = bn.awareness(both, by="task", **CHOICES)
    assert table["task"].tolist() == ["learned"] * 5 + ["reversed"] * 5
    expected = pd.concat([bn.awareness(trials, **CHOICES), alone])
    assert_allclose(table[["estimate", "se", "bf10"]], expected[["estimate", "se", "bf10"]], 1e-5)


def test_the_slopes_maximum_cannot_pass_perfect_accuracy(trials):
    rarely_sure = bn.awareness(ideal_observers(d=1.5), **SCORED | {"guess": ["guess", "some"]})
    assert rarely_sure["prior"][2] == "U[0, 0.5]"


def test_subjects_who_lack_a_cell_are_counted(trials):
    trials.loc[trials["id"] == 0, "rating"] = "sure"
    trials.loc[trials["id"] == 1, "rating"] = "guess"
    trials["answer"] = trials["answer"].mask(trials["id"] == 2, trials["shown"])
    trials["answer"] = trials["answer"].mask(trials["id"] == 3)
    table = bn.awareness(trials, **CHOICES)
    assert table["n_dropped"].tolist() == [1, 2, 3, 4, 4]
    assert (table["n"] + table["n_dropped"] == 12).all()


def test_extreme_rates_move_by_half_a_trial():
    one = pd.DataFrame({"shown": [1] * 4 + [0] * 2, "answer": [1] * 5 + [0], "rating": "guess"})
    each = bn.awareness_measures(one.assign(id=1), **CHOICES)
    assert each["type1_d"][0] == pytest.approx(stats.norm.ppf(3.5 / 4))


@pytest.mark.parametrize(("chance", "d"), [(0.5, 2**0.5), (1 / 3, 1), (0.25, 1)])
def test_type_1_d_from_accuracy_alone(chance, d):
    evidence = np.random.default_rng(0).normal(size=(100_000, round(1 / chance)))
    right = evidence[:, 0] + 1 > evidence[:, 1:].max(axis=1)
    data = pd.DataFrame({"right": right, "rating": 1, "id": 1})
    each = bn.awareness_measures(data, **SCORED | {"guess": 1, "chance": chance})
    assert each["type1_d"][0] == pytest.approx(d, abs=0.02)


def test_trials_without_a_response_or_rating_are_not_errors_or_confident(trials):
    gaps = trials.index % 7 == 0
    expected = bn.awareness(trials[~gaps], **CHOICES)
    unanswered = trials.assign(answer=trials["answer"].mask(gaps), right=trials["right"] & ~gaps)
    pd.testing.assert_frame_equal(bn.awareness(unanswered, correct="right", **CHOICES), expected)
    numbers = trials["rating"].map({"guess": "50", "some": "75", "sure": "100"})
    for rating, guess in [(trials["rating"], "guess"), (numbers, 50), (numbers, range(50, 56))]:
        unrated = trials.assign(rating=rating.mask(gaps, "NA"))
        pd.testing.assert_frame_equal(bn.awareness(unrated, **CHOICES | {"guess": guess}), expected)


@pytest.mark.parametrize("guess", [1, "1"])
def test_a_word_among_numerical_ratings_is_not_confidence(trials, guess):
    rating = trials["rating"].map({"guess": "1", "some": "2", "sure": "timeout"})
    with pytest.raises(bn.BayesNullError, match="'timeout'"):
        bn.awareness(trials.assign(rating=rating), **SCORED | {"guess": guess})


def test_each_subject_may_have_their_own_pair_of_stimuli(trials):
    other = trials.copy()
    words = {"left": "old", "right": "new"}
    for column in ("shown", "answer"):
        other[column] = trials[column].mask(trials["id"] % 2 == 0, trials[column].map(words))
    found, expected = (bn.awareness_measures(data, **CHOICES) for data in (other, trials))
    assert expected["meta_d"].notna().all()
    assert_allclose(found, expected, atol=1e-5)


def test_more_than_two_stimuli_need_their_own_chance_level():
    rng = np.random.default_rng(0)
    shown, answer, rating = rng.integers(4, size=(3, 800))
    data = pd.DataFrame({"shown": shown, "answer": answer, "rating": rating})
    data, options = data.assign(id=data.index % 10), CHOICES | {"guess": 0}
    with pytest.raises(bn.BayesNullError, match=r"chance is 0\.5.*0, 1, 2, 3"):
        bn.awareness(data, **options)
    table = bn.awareness(data, chance=0.25, **options).set_index("term")
    recall = pd.Series(shown == answer).groupby([data["id"], shown]).mean()
    assert table["estimate"]["accuracy"] == pytest.approx(recall.mean())
    assert "two stimuli" in table["note"]["meta_d"]


def test_priors_on_proportions_are_not_percentages(trials):
    priors = {"accuracy": bn.Beta(60, 40), "slope": bn.JZS(2), "type2_d": bn.Uniform(0, 3)}
    assert bn.awareness(trials, prior=priors, **SCORED)["bf10"].notna().all()
    for prior in (bn.HalfNormal(5), bn.Uniform(0, 21), bn.Normal(pd.Series([10.0]))):
        with pytest.raises(bn.BayesNullError, match="Write 5% as"):
            bn.awareness(trials, prior={"guessing": prior}, **SCORED)


def test_untidy_data(trials, same_when_untidy):
    options = CHOICES | {"correct": "right", "robustness": False}
    same_when_untidy(lambda data: bn.awareness(data, **options), trials)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (RATED, "correct="),
        (SCORED | {"stimulus": "shown"}, "both stimulus= and response="),
        (SCORED | {"guess": "gues"}, "must name ratings"),
        (SCORED | {"guess": ["guess", "som"]}, "must name ratings"),
        (SCORED | {"guess": 1}, "guess= is a number"),
        (SCORED | {"chance": 50}, "between 0 and 1"),
        (SCORED | {"prior": bn.HalfNormal(0.1)}, "which it is for"),
        (SCORED | {"prior": {"slop": bn.HalfNormal(0.1)}}, "slope"),
        (SCORED | {"correct": "code"}, "1 or True"),
        (CHOICES | {"response": "code"}, "Code both alike"),
        (CHOICES | {"correct": "wrong"}, "just where"),
    ],
)
def test_bad_input(trials, arguments, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.awareness(trials.assign(code=trials["right"] + 1, wrong=~trials["right"]), **arguments)


def test_a_group_without_a_maximum_shows_no_prior(trials):
    data = pd.concat([trials.assign(arm="a"), trials.assign(arm="b", right=~trials["right"])])
    table = bn.awareness(data, **SCORED, by="arm")
    assert table["prior"].notna().tolist() == [False, True, True, True] + [False] * 4
