"""The measures are zero under their nulls, and near their true values otherwise."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

import bayesnull as bn

RATED = {"confidence": "sure", "guess": 0, "subject": "id"}
CHOICES = RATED | {"stimulus": "shown", "response": "answer"}
SCORED = RATED | {"correct": "right"}
METACOGNITION = ["slope", "type2_d", "meta_d"]


def frame(shown, answer, sure):
    shown, answer, sure = np.broadcast_arrays(shown, answer, sure)
    columns = {"shown": shown, "answer": answer, "sure": sure, "right": shown == answer}
    data = pd.DataFrame({name: values.ravel().astype(int) for name, values in columns.items()})
    return data.assign(id=data.index // shown.shape[1])


def blind(trials, d, sure_of_no, sure_of_yes, criterion=0, old=0.5, subjects=2000):
    rng = np.random.default_rng(0)
    shown = rng.random((subjects, trials)) < old
    answer = rng.normal(d * (shown - 0.5)) > criterion
    return frame(shown, answer, rng.random(shown.shape) < np.where(answer, sure_of_yes, sure_of_no))


def insightful(trials, d, share, criterion=0, noise=0, subjects=2000):
    rng = np.random.default_rng(0)
    shown = rng.random((subjects, trials)) < 0.5
    evidence = rng.normal(d * (shown - 0.5)) - criterion
    strength = abs(rng.normal(evidence, noise))
    return frame(shown, evidence > 0, strength > np.quantile(strength, 1 - share))


def assert_at_null(table, terms):
    rows = table.set_index("term").loc[terms]
    assert (abs(rows["estimate"] - rows["null"]) < 3 * rows["se"]).all()


@pytest.mark.parametrize(
    "observer",
    [(60, 2, 0.95, 0.95), (60, 1, 0.4, 0.8, 0.3), (8, 1, 0.1, 0.6, -0.7, 0.8), (30, 0, 0.1, 0.2)],
)
def test_confidence_that_ignores_accuracy_scores_zero(observer):
    assert_at_null(bn.awareness(blind(*observer), **CHOICES), METACOGNITION)


def test_the_mean_over_every_shuffle_is_exactly_zero():
    shown, answer = [0, 0, 0, 1, 1, 1, 1, 1, 0], [0, 0, 0, 0, 1, 1, 1, 1, 1]
    chosen = product(combinations(range(4), 1), combinations(range(4, 9), 3))
    shuffles = frame(shown, answer, [np.isin(range(9), no + yes) for no, yes in chosen])
    others = insightful(20, 1, 0.4, subjects=5).assign(id=lambda data: -1 - data["id"])
    data = pd.concat([shuffles.assign(study=shuffles["id"]), others.merge(
        shuffles["id"].drop_duplicates().rename("study"), how="cross"
    )])  # fmt: skip
    each = bn.awareness_measures(data, by="study", **CHOICES).query("id >= 0")[METACOGNITION]
    assert (each.std() > 0.1).all()
    assert_allclose(each.mean(skipna=False), 0, atol=1e-12)


@pytest.mark.parametrize(
    ("shown", "liked", "trials"),
    [
        ([0.4, 0.6], [0.3, 0.7], 60),
        ([0.1, 0.9], [0.1, 0.9], 10),
        ([0.6, 0.3, 0.1], [0.7, 0.2, 0.1], 6),
    ],
)
def test_a_biased_guesser_is_at_chance(shown, liked, trials):
    rng, size = np.random.default_rng(0), (2000, trials)
    shown_and_answer = (rng.choice(len(p), size, p=p) for p in (shown, liked))
    data = frame(*shown_and_answer, rng.random(size) < 0.5)
    table = bn.awareness(data, chance=1 / len(shown), **CHOICES)
    assert_at_null(table, ["accuracy", "guessing", "slope", "type2_d"])


def test_knowledge_keeps_its_size_when_subjects_miss_some_stimuli():
    rng, size = np.random.default_rng(0), (4000, 8)
    shown, guess = (rng.choice(4, size, p=[0.5, 0.3, 0.1, 0.1]) for _ in range(2))
    data = frame(shown, np.where(rng.random(size) < 0.4, shown, guess), rng.random(size) < 0.5)
    table = bn.awareness(data, chance=0.25, **CHOICES)
    assert_allclose(table["estimate"][:2], 0.4 + 0.6 / 4, atol=0.015)


@pytest.mark.parametrize(
    ("trials", "d", "share"), [(30, 1, 0.1), (30, 2, 0.1), (12, 1, 0.5), (60, 2, 0.95)]
)
def test_real_metacognition_keeps_its_size(trials, d, share):
    data = insightful(trials, d, share)
    rates = norm.ppf(data.groupby("right")["sure"].mean())
    found = bn.awareness(data, **CHOICES).set_index("term")["estimate"]
    assert_allclose(found[["type2_d", "meta_d"]], [rates[1] - rates[0], d], rtol=0.15)
    assert bn.awareness(data, **SCORED)["estimate"][3] == pytest.approx(rates[1] - rates[0], 0.15)


@pytest.mark.parametrize("d", [1, 2])
def test_small_studies_find_real_metacognition(d):
    data = insightful(30, d, 0.1, subjects=3000)
    table = bn.awareness(data.assign(study=data["id"] // 30), by="study", **CHOICES)
    verdicts = table.loc[table["term"].isin(METACOGNITION), "evidence"]
    assert (verdicts != "H0").all()
    assert (verdicts == "H1").mean() > 0.95


@pytest.mark.parametrize("subjects", [1, 4])
@pytest.mark.parametrize("noise", [0, 1])
def test_many_trials_give_the_textbook_values(subjects, noise):
    data = insightful(20_000, 1.5, 0.4, noise=noise, subjects=subjects)
    each = bn.awareness_measures(data, **CHOICES)
    rates = norm.ppf(data.groupby(["id", "right"])["sure"].mean().unstack())
    assert_allclose(each["type2_d"], rates[:, 1] - rates[:, 0], atol=0.005)
    assert_allclose(each["meta_d"], each["meta_d_fit"], atol=0.02)


def test_a_lucky_lack_of_confident_errors_is_not_strong_evidence():
    # Each of 8 subjects has one error and two confident trials in 20: they miss in 43% of studies.
    trial = np.arange(20)
    data = frame(np.zeros((8, 1)), trial == 0, trial >= 18)
    data.loc[17, "sure"] = 1
    rows = bn.awareness(data, **SCORED)[2:]
    assert (rows["bf10"] < 3).all()
    assert rows["note"].str.contains("SE raised").all()


def test_tiny_tables_give_finite_or_missing_values():
    cells = np.array(list(product([0, 1], repeat=3)))
    data = frame(*cells[list(product(range(8), repeat=4))].transpose(2, 0, 1))
    for by in (None, "pair"):
        each = bn.awareness_measures(data.assign(pair=data["id"] // 2), by=by, **CHOICES)
        assert (each[METACOGNITION].abs().max() < 50).all()
    flawless = bn.awareness(data.assign(answer=data["shown"]), **CHOICES)
    assert flawless["n"].tolist()[3:] == [0, 0]


def test_the_names_of_the_stimuli_do_not_matter():
    data = insightful(30, 1, 0.3, criterion=0.5, subjects=50)
    swapped = data.assign(shown=1 - data["shown"], answer=1 - data["answer"])
    assert_allclose(
        *(bn.awareness_measures(each, **CHOICES) for each in (data, swapped)), atol=1e-4
    )


def test_chance_cannot_be_a_base_rate():
    with pytest.raises(bn.BayesNullError, match="chance=1/2"):
        bn.awareness(blind(20, 1, 0.5, 0.5, subjects=5), chance=0.6, **CHOICES)


def test_rows_from_the_same_people_cannot_be_combined():
    data = insightful(40, 1, 0.5, subjects=30)

    def slopes(data):
        table = bn.awareness(data, by="study", **CHOICES)
        return table[table["term"] == "slope"]

    apart = slopes(data.assign(study=data["id"] // 10))
    combined = apart.bayesnull.bayes_factor().combine("independent")
    assert combined.log_bf10 > apart["log_bf10"].max()
    for table in (bn.awareness(data, **CHOICES)[1:], slopes(data.assign(study=data.index % 2))):
        with pytest.raises(bn.BayesNullError, match="same people"):
            table.bayesnull.bayes_factor().combine("independent")
