"""Awareness measures for each subject, and their tests across subjects."""

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Mask
from bayesnull._util.checks import as_number, check_proportion
from bayesnull.awareness.detection import d_prime, d_prime_from_accuracy, has_extreme_rate
from bayesnull.awareness.meta_d import LIMIT, PADDING, meta_d_prime
from bayesnull.awareness.trials import Trials
from bayesnull.designs.groups import group_moments, ratio
from bayesnull.designs.tables import join_notes
from bayesnull.effects import effects_table

_NEEDS = {
    "accuracy": "a complete trial",
    "guessing": "guesses",
    "slope": "both guesses and confident trials",
    "type2_d": "guesses, confident trials, correct answers and errors",
    "meta_d": "two stimuli, both responses, errors, both kinds of rating and a d′ other than 0",
}


def read_chance(chance: float) -> float:
    """Read the proportion correct that pure guessing gives."""
    value = as_number(chance, "chance")
    check_proportion(value, "chance")
    return value


def subject_measures(trials: Trials, chance: float, fit_meta_d: bool) -> pd.DataFrame:
    """Give each subject's measures, with NaN where a cell that one needs is empty."""
    counts = trials.by_accuracy
    by_rating, by_outcome = counts.sum(axis=1), counts.sum(axis=2)
    total = by_rating.sum(axis=1)
    guessing, confident = ratio(counts[:, 1], by_rating).T
    # Correcting the rates of someone who gave one rating throughout would invent a d′.
    varied = (by_rating > 0).all(axis=1) & (by_outcome > 0).all(axis=1)
    if trials.by_stimulus is None:
        type1 = d_prime_from_accuracy(by_outcome[:, 1], total, chance)
    else:
        type1 = d_prime(trials.by_stimulus.sum(axis=-1))
    measures = {
        "n_trials": total,
        "n_guesses": by_rating[:, 0],
        "proportion_confident": ratio(by_rating[:, 1], total),
        "accuracy": ratio(by_outcome[:, 1], total),
        "guessing": guessing,
        "confident": confident,
        "slope": confident - guessing,
        "type1_d": type1,
        "type2_d": np.where(varied, d_prime(counts), np.nan),
    }
    if fit_meta_d:
        measures["meta_d"] = _meta_d(trials, varied)
    return pd.DataFrame(measures)


def _meta_d(trials: Trials, varied: Mask) -> Floats:
    values = np.full(len(varied), np.nan)
    counts = trials.by_stimulus
    if counts is not None:
        choices = counts.sum(axis=-1)
        rarest = np.minimum(choices.sum(axis=1), choices.sum(axis=2)).min(axis=1)
        usable = varied & (rarest > 0)
        values[usable] = meta_d_prime(counts[usable])
    return values


def means_among(trials: Trials, measures: pd.DataFrame, measure: str, term: str) -> Floats:
    """Average a measure in each group, over the subjects who enter the test of `term`."""
    values = measures[measure].where(measures[term].notna()).to_numpy()
    return group_moments(trials.group, values, len(trials.groups))[1]


def across_subjects(
    trials: Trials, measures: pd.DataFrame, term: str, chance: float
) -> pd.DataFrame:
    """Test one measure across subjects, with a row for each `by=` group."""
    values = measures[term].to_numpy()
    n, mean, squares = group_moments(trials.group, values, len(trials.groups))
    variance = ratio(squares, n - 1)
    # Equal differences of proportions can still differ in their last bit.
    tested = variance > np.finfo(float).eps ** 1.5
    failure = np.where(n < 2, f"needs two subjects with {_NEEDS[term]}", "the scores do not vary")
    return effects_table(
        term,
        mean,
        np.where(tested, np.sqrt(ratio(variance, n)), np.nan),
        np.where(tested, n - 1, np.nan),
        chance if term in ("accuracy", "guessing") else 0,
        np.where(tested, n, np.nan),
        n=n,
        n_dropped=np.bincount(trials.group, minlength=len(n)) - n,
        note=join_notes(np.where(tested, "", failure), *_corrections(trials, term, values)),
    )


def terms_of(measures: pd.DataFrame) -> list[str]:
    """List the measures that are tested."""
    return [term for term in _NEEDS if term in measures]


def _corrections(trials: Trials, term: str, values: Floats) -> list[Floats]:
    affected = {}
    if term == "type2_d":
        affected["rates of 0 or 1 moved by half a trial"] = has_extreme_rate(trials.by_accuracy)
    if term == "meta_d" and trials.by_stimulus is not None:
        affected[f"{PADDING} added to each cell"] = has_extreme_rate(trials.by_stimulus)
        affected[f"fit stopped at ±{LIMIT:g}"] = np.abs(values) > LIMIT - 1e-4
    notes = []
    for text, subjects in affected.items():
        count = np.bincount(trials.group[subjects & ~np.isnan(values)], None, len(trials.groups))
        said = f"{text} for " + count.astype(str).astype(object) + " of the subjects"
        notes.append(np.where(count, said, ""))
    return notes
