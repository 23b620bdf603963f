"""Awareness measures for each subject, and their tests across subjects."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.checks import as_number, check_proportion
from bayesnull.awareness.meta_d import LIMIT, PADDING, meta_d_prime
from bayesnull.awareness.trials import Trials
from bayesnull.designs.groups import group_moments, ratio, repeat_keys
from bayesnull.effects import Effects, Texts, join_notes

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
        type1 = _d_prime_from_accuracy(by_outcome[:, 1], total, chance)
    else:
        type1 = _d_prime(trials.by_stimulus.sum(axis=-1))
    measures = {
        "n_trials": total,
        "n_guesses": by_rating[:, 0],
        "proportion_confident": ratio(by_rating[:, 1], total),
        "accuracy": ratio(by_outcome[:, 1], total),
        "guessing": guessing,
        "confident": confident,
        "slope": confident - guessing,
        "type1_d": type1,
        "type2_d": np.where(varied, _d_prime(counts), np.nan),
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


def across_subjects(trials: Trials, measures: pd.DataFrame, chance: float) -> Effects:
    """Test each measure across subjects, with a run of rows for each `by=` group."""
    terms, count = terms_of(measures), len(trials.groups)
    values = measures[terms].to_numpy()
    row = trials.group[:, None] * len(terms) + np.arange(len(terms))
    n, mean, squares = group_moments(row.ravel(), values.ravel(), count * len(terms))
    variance = ratio(squares, n - 1)
    # Equal differences of proportions can still differ in their last bit.
    tested = variance > np.finfo(float).eps ** 1.5
    too_few = [f"needs two subjects with {_NEEDS[term]}" for term in terms] * count
    failures = np.where(tested, "", np.where(n < 2, too_few, "the scores do not vary"))
    corrections = [_corrections(trials, *pair) for pair in zip(terms, values.T, strict=True)]
    return Effects(
        term=pd.Index(terms * count),
        estimate=mean,
        se=np.where(tested, np.sqrt(ratio(variance, n)), np.nan),
        df=np.where(tested, n - 1, np.nan),
        null=np.tile(chance * np.isin(terms, ["accuracy", "guessing"]), count),
        n_eff=np.where(tested, n, np.nan),
        keys=repeat_keys(trials.groups.keys, len(n)),
        notes=join_notes(failures, np.column_stack(corrections).ravel()),
        details=frozendict(n=n, n_dropped=np.bincount(row.ravel(), minlength=len(n)) - n),
    )


def terms_of(measures: pd.DataFrame) -> list[str]:
    """List the measures that are tested."""
    return [term for term in _NEEDS if term in measures]


def _corrections(trials: Trials, term: str, values: Floats) -> Texts:
    affected = {}
    if term == "type2_d":
        affected["rates of 0 or 1 moved by half a trial"] = ~trials.by_accuracy.all(axis=(1, 2))
    if term == "meta_d" and trials.by_stimulus is not None:
        affected[f"{PADDING} added to each cell"] = ~trials.by_stimulus.all(axis=(1, 2, 3))
        affected[f"fit stopped at ±{LIMIT:g}"] = np.abs(values) > LIMIT - 1e-4
    notes = [np.full(len(trials.groups), "")]
    for text, subjects in affected.items():
        count = np.bincount(trials.group[subjects & ~np.isnan(values)], None, len(trials.groups))
        notes.append(np.where(count, f"{text} for " + count.astype(str) + " of the subjects", ""))
    return join_notes(*notes)


def _corrected_rate(hits: Codes, trials: Codes) -> Floats:
    """Give hits / trials, with 0 and 1 moved in by half a trial so that z is finite."""
    return ratio(np.clip(hits, 0.5, trials - 0.5), trials)


def _d_prime(counts: Codes) -> Floats:
    """Give z(hits) − z(false alarms). Axes: subject, (noise, signal), (no, yes)."""
    z = ndtri(_corrected_rate(counts[..., 1], counts.sum(axis=-1)))
    return z[:, 1] - z[:, 0]


def _d_prime_from_accuracy(correct: Codes, trials: Codes, chance: float) -> Floats:
    """Give the d′ of an unbiased observer choosing among 1 / chance alternatives.

    With two it is 2 z(accuracy), on the scale of z(hits) − z(false alarms). With m it solves
    accuracy = ∫ φ(x − d′) Φ(x)^(m − 1) dx. Other chance levels have no d′.
    """
    accuracy = _corrected_rate(correct, trials)
    alternatives = round(1 / chance)
    # People write 0.33 for a third.
    if alternatives < 2 or abs(chance * alternatives - 1) > 0.03:
        return np.full(len(accuracy), np.nan)
    if alternatives == 2:
        return 2 * ndtri(accuracy)
    nodes, weights = np.polynomial.hermite_e.hermegauss(120)
    known = np.linspace(-5, 9, 1401)
    predicted = ndtr(nodes + known[:, None]) ** (alternatives - 1) @ weights / weights.sum()
    return np.interp(ndtri(accuracy), ndtri(predicted), known)
