"""Observers for whom an awareness measure's null is true, in ways that tempt a false verdict."""

from functools import partial

import numpy as np
import pandas as pd

import bayesnull as bn

RATED = {"confidence": "sure", "guess": 0, "subject": "id"}
CHOICES = RATED | {"stimulus": "shown", "response": "answer"}
SCORED = RATED | {"correct": "right"}


def _frame(shown, answer, sure):
    """Lay out arrays whose axes are subject and trial."""
    columns = {"shown": shown, "answer": answer, "sure": sure, "right": shown == answer}
    data = pd.DataFrame({name: values.ravel().astype(int) for name, values in columns.items()})
    return data.assign(id=data.index // shown.shape[1])


def detector(rng, subjects, trials, d, sure, criterion=0.0, old=0.5):
    """Answer from evidence, but be confident at random: `sure` is one rate, or (no, yes)."""
    shown = rng.random((subjects, trials)) < old
    answer = rng.normal(d * (shown - 0.5)) > criterion
    return _frame(shown, answer, rng.random(shown.shape) < np.resize(sure, 2)[answer.astype(int)])


def chooser(rng, subjects, trials, shown, liked, sure, knows=0.0, insight=False):
    """Know some answers, and otherwise pick with the probabilities `liked`.

    Confidence comes at the rate `sure` for each response, and with `insight` on all known answers.
    """
    size = (subjects, trials)
    stimulus, known = rng.choice(len(shown), size, p=shown), rng.random(size) < knows
    answer = np.where(known, stimulus, rng.choice(len(liked), size, p=liked))
    confident = rng.random(size) < np.resize(sure, len(shown))[answer]
    return _frame(stimulus, answer, confident | (known & insight))


def _route(term, observer, subjects=20, columns=CHOICES, chance=0.5):
    def log_bayes_factors(rng, studies):
        data = observer(rng, studies * subjects)
        table = bn.awareness(
            data.assign(study=data["id"] // subjects),
            {"accuracy": bn.HalfNormal(0.1)},
            by="study",
            chance=chance,
            robustness=False,
            **columns,
        )
        # A study that gives no B claims nothing.
        return table.loc[table["term"] == term, "log_bf10"].fillna(0).to_numpy()

    return log_bayes_factors


_TWO = {"shown": [0.4, 0.6], "liked": [0.3, 0.7]}
_FOUR = {"shown": [0.4, 0.3, 0.2, 0.1], "liked": [0.55, 0.25, 0.1, 0.1]}
_SURER_OF_SOME = [0.8, 0.5, 0.3, 0.3]
_ALL = ("slope", "type2_d", "meta_d")

# Description: the terms whose null is true, the observer, and how the study differs from usual.
OBSERVERS = {
    "60% old items, 70% 'old' answers": (
        ("accuracy",), partial(chooser, trials=40, sure=0.5, **_TWO), {},
    ),
    "four unequal alternatives, biased guesser": (
        ("accuracy",), partial(chooser, trials=12, sure=0.5, **_FOUR), {"chance": 0.25},
    ),
    "few, biased guesses": (
        ("guessing",), partial(chooser, trials=30, sure=0.7, knows=0.5, insight=True, **_TWO), {},
    ),
    "few, biased guesses among four alternatives": (
        ("guessing",),
        partial(chooser, trials=30, sure=0.7, knows=0.5, insight=True, **_FOUR),
        {"chance": 0.25},
    ),
    "one or two guesses each, 10 subjects, correct= alone": (
        ("guessing",),
        partial(
            chooser, trials=20, shown=[0.5] * 2, liked=[0.5] * 2, sure=0.9, knows=0.5, insight=True
        ),
        {"subjects": 10, "columns": SCORED},
    ),
    "confident at random on 95%": (_ALL, partial(detector, trials=60, d=2, sure=0.95), {}),
    "surer of 'yes' than of 'no'": (
        _ALL, partial(detector, trials=60, d=1, sure=(0.4, 0.8), criterion=0.3), {},
    ),
    "12 trials, 75% old items, biased": (
        _ALL, partial(detector, trials=12, d=1, sure=(0.2, 0.7), criterion=-0.6, old=0.75), {},
    ),
    "rare errors and rare confidence, 12 subjects": (
        _ALL, partial(detector, trials=30, d=3, sure=0.1), {"subjects": 12},
    ),
    "confident at random on 5%, correct= alone": (
        _ALL[:2], partial(detector, trials=40, d=2, sure=0.05), {"columns": SCORED},
    ),
    "four alternatives, surer of some": (
        _ALL[:2],
        partial(chooser, trials=40, sure=_SURER_OF_SOME, knows=0.4, **_FOUR),
        {"chance": 0.25},
    ),
}  # fmt: skip

ROUTES = {
    f"awareness, {term}: {description}": _route(term, observer, **options)
    for description, (terms, observer, options) in OBSERVERS.items()
    for term in terms
}
