"""Awareness measures for each subject, and their tests across subjects."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.checks import as_number, check_proportion
from bayesnull.awareness.meta_d import meta_d_prime
from bayesnull.awareness.metacognition import Tables, d_primes, slope
from bayesnull.awareness.trials import CHANCE_ROUNDING, Trials, cross_count
from bayesnull.designs.groups import group_moments, ratio, renumber, repeat_keys
from bayesnull.effects import Effects, Texts, fingerprint, join_notes

_NEEDS = {
    "accuracy": "a complete trial",
    "guessing": "guesses",
    "slope": "both guesses and confident trials",
    "type2_d": "guesses, confident trials, correct answers and errors",
    "meta_d": "two stimuli, both responses, and errors and both kinds of rating for one response",
}
_NEEDS_OF_CHOICES = _NEEDS | {
    "accuracy": "trials of more than one stimulus",
    "guessing": "guesses on more than one stimulus",
    "slope": f"{_NEEDS['slope']} for one response",
    "type2_d": f"{_NEEDS['type2_d']} for one response",
}
_RAISED = "SE raised, as counts are sparse and the scores vary too little to be trusted"
# From this expected count in a group's rarest cell, the plain SE is calibrated.
_ENOUGH_IN_A_CELL = 25


@dataclass(frozen=True)
class Measures:
    """Each subject's measures, with NaN where a cell that one needs is empty."""

    values: pd.DataFrame
    null_variance: pd.DataFrame
    """The variance of each measure of metacognition over shuffles of the subject's ratings."""
    count_variance: Floats
    """The same for the number of confident errors: about the expected count of a rare cell."""

    @property
    def terms(self) -> list[str]:
        """List the measures that are tested."""
        return [term for term in _NEEDS if term in self.values]


def read_chance(chance: float) -> float:
    """Read the proportion correct that pure guessing gives."""
    value = as_number(chance, "chance")
    check_proportion(value, "chance")
    return value


def subject_measures(trials: Trials, chance: float) -> Measures:
    """Compute every measure for every subject."""
    guesses, confident = cross_count(trials.unit, len(trials), trials.confident).T
    total = guesses + confident
    accuracy = _accuracy(trials, np.ones_like(trials.confident), chance)
    by_stimulus = trials.by_stimulus()
    if by_stimulus is None:
        type1 = _d_prime_from_accuracy(accuracy * total, total, chance)
        criterion, both_responses = np.zeros(len(trials)), np.zeros(len(trials), dtype=bool)
    else:
        choices = by_stimulus.sum(axis=-1)
        alarms, hits = ndtri(_corrected_rate(choices[..., 1], choices.sum(axis=-1))).T
        type1, criterion = hits - alarms, -(hits + alarms) / 2
        both_responses = choices.sum(axis=1).all(axis=1)
    tables = _tables(trials, two_sided=by_stimulus is not None)
    # Where `chance` implies no d′, any moderate one serves to set type 2 d′'s scale.
    type2, meta = d_primes(tables, np.nan_to_num(type1, nan=1), criterion, trials.group)
    scores = {"slope": slope(tables), "type2_d": type2, "meta_d": meta}
    values = {
        "n_trials": total,
        "n_guesses": guesses,
        "proportion_confident": ratio(confident, total),
        "accuracy": accuracy,
        "guessing": _accuracy(trials, ~trials.confident, chance),
        "confident": _accuracy(trials, trials.confident, chance),
        "slope": scores["slope"].values,
        "type1_d": type1,
        "type2_d": type2.values,
    }
    if trials.choices is not None:
        values["meta_d"] = np.where(both_responses, meta.values, np.nan)
    variances = {term: each.null_variance for term, each in scores.items()}
    return Measures(pd.DataFrame(values), pd.DataFrame(variances), tables.count_variance())


def fitted_meta_d(trials: Trials) -> Floats:
    """Fit meta-d′ by maximum likelihood, for subjects with errors and all else that it needs."""
    values = np.full(len(trials), np.nan)
    if (counts := trials.by_stimulus()) is not None:
        outcomes = cross_count(trials.unit, len(trials), trials.right)
        totals = [counts.sum(axis=others) for others in ((1, 2), (1, 3), (2, 3))]
        usable = np.hstack([outcomes, *totals]).all(axis=1)
        values[usable] = meta_d_prime(counts[usable])
    return values


def _accuracy(trials: Trials, among: Mask, chance: float) -> Floats:
    """Give the proportion correct on some trials, with all stimuli weighted equally if known.

    That is found from how much likelier each response is to its own stimulus than to the others.
    So a biased guesser is at chance even if some stimuli are absent from these trials.
    """
    unit, right, count = trials.unit[among], trials.right[among], len(trials)
    if trials.choices is None:
        return ratio(np.bincount(unit, right, count), np.bincount(unit, minlength=count))
    levels = trials.choices.max() + 1
    shown, answered = unit * levels + trials.choices[:, among]
    cell, present = renumber(shown)
    weight = 1 / np.bincount(cell)[cell]
    stimuli = np.bincount(present // levels, minlength=count)
    hits = np.bincount(unit, weight * right, count)
    confusions = np.bincount(unit, weight * (~right & np.isin(answered, present)), count)
    return chance + (1 - chance) * ratio(hits - ratio(confusions, stimuli - 1), stimuli)


def _tables(trials: Trials, two_sided: bool) -> Tables:
    """Split each subject's trials by response, since people may be surer of one than another."""
    response = np.zeros_like(trials.unit) if trials.choices is None else trials.choices[1]
    levels = response.max() + 1
    table, seen = renumber(trials.unit * levels + response)
    counts = cross_count(table, len(seen), trials.right, trials.confident)
    return Tables(counts, seen // levels, (2.0 * (seen % levels) - 1) * two_sided, len(trials))


def means_among(trials: Trials, measures: Measures, measure: str, term: str) -> Floats:
    """Average a measure in each group, over the subjects who enter the test of `term`."""
    values = measures.values[measure].where(measures.values[term].notna()).to_numpy()
    return group_moments(trials.group, values, len(trials.groups))[1]


def across_subjects(trials: Trials, measures: Measures, chance: float) -> Effects:
    """Test each measure across subjects, with a run of rows for each `by=` group."""
    terms, count = measures.terms, len(trials.groups)
    values = measures.values[terms].to_numpy().ravel()
    row = (trials.group[:, None] * len(terms) + np.arange(len(terms))).ravel()
    n, mean, squares = group_moments(row, values, count * len(terms))
    shuffled = measures.null_variance.reindex(columns=terms).to_numpy().ravel()
    # If confident errors are rare, a sample can lack them by luck, and then its scores are both
    # high and alike. At half the variance of shuffles, t² is the deviance of that empty cell.
    least = group_moments(row, np.where(np.isnan(values), np.nan, shuffled), len(n))[1] / 2
    variance = ratio(squares, n - 1)
    sparse = np.bincount(trials.group, measures.count_variance, count) < _ENOUGH_IN_A_CELL
    raised = (variance < least) & sparse.repeat(len(terms))
    variance = np.where(raised, least, variance)
    # Equal differences of proportions can still differ in their last bit.
    tested = variance > np.finfo(float).eps ** 1.5
    needs = _NEEDS if trials.choices is None else _NEEDS_OF_CHOICES
    too_few = [f"needs two subjects with {needs[term]}" for term in terms] * count
    failures = np.where(tested, "", np.where(n < 2, too_few, "the scores do not vary"))
    return Effects(
        term=pd.Index(terms * count),
        estimate=mean,
        se=np.where(tested, np.sqrt(ratio(variance, n)), np.nan),
        df=np.where(tested, n - 1, np.nan),
        null=np.tile(chance * np.isin(terms, ["accuracy", "guessing"]), count),
        n_eff=np.where(tested, n, np.nan),
        keys=repeat_keys(trials.groups.keys, len(n)),
        notes=join_notes(failures, np.where(raised, _RAISED, "")),
        overlap=_samples(trials, fingerprint(mean), len(terms)),
        details=frozendict(n=n, n_dropped=np.bincount(row, minlength=len(n)) - n),
    )


def _samples(trials: Trials, study: str, rows_each: int) -> Texts:
    """Give one label to all rows of the groups that shared subjects link."""
    count = len(trials.groups)
    person = count + pd.factorize(trials.subject)[0]
    links = coo_array((np.ones(len(trials)), (trials.group, person)), shape=(person.max() + 1,) * 2)
    sample = connected_components(links, directed=False)[1][:count]
    return np.array([f"{study}-{at}" for at in sample], dtype=object).repeat(rows_each)


def _corrected_rate(hits: Floats | Codes, trials: Codes) -> Floats:
    """Give hits / trials, with 0 and 1 moved in by half a trial so that z is finite."""
    return ratio(np.clip(hits, 0.5, trials - 0.5), trials)


def _d_prime_from_accuracy(correct: Floats, trials: Codes, chance: float) -> Floats:
    """Give the d′ of an unbiased observer choosing among 1 / chance alternatives.

    With two it is 2 z(accuracy), on the scale of z(hits) − z(false alarms). With m it solves
    accuracy = ∫ φ(x − d′) Φ(x)^(m − 1) dx. Other chance levels have no d′.
    """
    accuracy = _corrected_rate(correct, trials)
    alternatives = round(1 / chance)
    if alternatives < 2 or abs(chance * alternatives - 1) > CHANCE_ROUNDING:
        return np.full(len(accuracy), np.nan)
    if alternatives == 2:
        return 2 * ndtri(accuracy)
    nodes, weights = np.polynomial.hermite_e.hermegauss(120)
    known = np.linspace(-5, 9, 1401)
    predicted = ndtr(nodes + known[:, None]) ** (alternatives - 1) @ weights / weights.sum()
    return np.interp(ndtri(accuracy), ndtri(predicted), known)
