"""Count each subject's trials by accuracy, confidence, stimulus and response."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull._util.checks import as_numbers, refuse
from bayesnull._util.names import folded, listing, spelling
from bayesnull.designs.columns import (
    ColumnNames,
    as_list,
    find_columns,
    read_outcome,
    read_subjects,
)
from bayesnull.designs.groups import Groups, combine, one_each, split_by
from bayesnull.designs.labels import Labels, read_labels
from bayesnull.errors import BayesNullError

_UNSCORED = "Say which trials were right: give correct=, both stimulus= and response=, or all."
_UNRATED = ("na", "n/a", "null", "-")
_NUMBER = re.compile(r"-?\d*\.?\d+")


@dataclass(frozen=True)
class Trials:
    """Counts of complete trials, with a row for each subject of each `by=` group."""

    groups: Groups
    group: Codes
    subject: pd.Index
    by_accuracy: Codes
    """Axes: subject, (wrong, correct), (guess, confident)."""
    by_stimulus: Codes | None
    """Axes: subject, stimulus, response, (guess, confident). None unless each subject met two."""


def count_trials(
    data: pd.DataFrame,
    correct: Hashable | None,
    confidence: Hashable,
    guess: object,
    subject: Hashable,
    stimulus: Hashable | None,
    response: Hashable | None,
    by: ColumnNames,
    chance: float,
) -> Trials:
    """Read trial-level data. A trial with any of these columns empty is left out."""
    if (stimulus is None) != (response is None):
        raise BayesNullError(_UNSCORED)
    optional = {"correct": correct, "stimulus": stimulus, "response": response}
    columns = find_columns(
        data,
        confidence=[confidence],
        subject=[subject],
        by=as_list(by),
        **{argument: [name] for argument, name in optional.items() if name is not None},
    )
    right = None if correct is None else _read_correct(columns["correct"][0])
    shown = answered = None
    if stimulus is not None:
        shown, answered = _read_choices(columns["stimulus"][0], columns["response"][0])
        right = _match_choices(shown, answered, right, data.index)
    if right is None:
        raise BayesNullError(_UNSCORED)
    confident = _read_confident(columns["confidence"][0], as_list(guess))
    complete = ~np.isnan(right + confident)
    groups = split_by(columns["by"], len(data))
    ids = read_subjects(columns["subject"][0], complete)
    pair = [Labels("group", groups.codes, groups.keys.index), replace(ids, name="subject")]
    units = combine(pair, len(data))
    complete &= units.codes >= 0
    if not complete.any():
        raise BayesNullError("No trial has both an answer and a rating. Check the columns named.")

    def count(*axes: Floats) -> Codes:
        shape = (len(units), *(2 for _ in axes))
        places = [values[complete].astype(np.intp) for values in (units.codes, *axes)]
        flat = np.ravel_multi_index(places, shape)
        return np.bincount(flat, minlength=int(np.prod(shape))).reshape(shape)

    by_stimulus = None
    if shown is not None and answered is not None:
        unit = np.where(complete, units.codes, -1)
        sides = _sides(shown, answered, unit, len(units), chance)
        by_stimulus = None if sides is None else count(*sides, confident)
    known = units.codes >= 0
    subjects = ids.levels[one_each(units.codes[known], ids.codes[known], len(units))]
    group = units.keys["group"].to_numpy()
    return Trials(groups, group, subjects.rename(ids.name), count(right, confident), by_stimulus)


def _sides(shown: Labels, answered: Labels, unit: Codes, count: int, chance: float) -> Mask | None:
    """Code stimuli and responses as 0 and 1, where no subject met more than two of them.

    Tasks and subjects may each have their own pair. Trials whose `unit` is −1 are ignored.
    """
    codes = np.array([shown.codes, answered.codes])
    if len(shown.levels) <= 2:
        return np.asarray(codes > 0)
    first, last = np.full(count + 1, len(shown.levels)), np.full(count + 1, -1)
    np.minimum.at(first, unit, codes.min(axis=0))
    np.maximum.at(last, unit, codes.max(axis=0))
    if (((codes == first[unit]) | (codes == last[unit])) | (unit < 0)).all():
        return np.asarray(codes > first[unit])
    if chance == 0.5:
        raise BayesNullError(
            f"chance is 0.5, but subjects met more than two values of {shown.name!r}: "
            f"{listing(shown.levels)}. Correct any mistyped one, or give chance=. If each trial "
            "offered only two of them, pass correct= in place of stimulus= and response=."
        )
    return None


def _read_correct(column: pd.Series) -> Floats:
    values = read_outcome(column)
    refuse(
        (values != 0) & (values != 1) & ~np.isnan(values),
        values,
        f"Column {column.name!r} must be 1 or True for a correct trial, and 0 or False otherwise",
        "Give one row per trial, and leave the cell empty where there was no answer.",
        column.index,
    )
    return values


def _read_choices(stimulus: pd.Series, response: pd.Series) -> tuple[Labels, Labels]:
    """Code the responses by the stimuli's levels."""
    shown, answered = read_labels(stimulus), read_labels(response)
    matches = [shown.find(level) for level in answered.levels]
    strange = [level for level, at in zip(answered.levels, matches, strict=True) if at is None]
    if strange:
        raise BayesNullError(
            f"{response.name!r} holds {listing(strange)}, but {stimulus.name!r} holds "
            f"{listing(shown.levels)}. Code both alike, and leave the response empty where there "
            "was none. If responses cannot be matched to stimuli, pass only correct=."
        )
    codes = np.array([*matches, -1], dtype=np.intp)[answered.codes]
    return shown, Labels(answered.name, codes, shown.levels)


def _match_choices(shown: Labels, answered: Labels, right: Floats | None, rows: pd.Index) -> Floats:
    both = (shown.codes >= 0) & (answered.codes >= 0)
    matched = np.where(both, shown.codes == answered.codes, np.nan)
    if right is None:
        return matched
    refuse(
        np.abs(matched - right) == 1,
        right,
        f"correct= must be 1 just where {answered.name!r} equals {shown.name!r}",
        "Code stimulus and response alike, or leave out either them or correct=.",
        rows,
    )
    return np.where(both, right, np.nan)


def _read_confident(column: pd.Series, guesses: list[object]) -> Floats:
    """Give 0 for a guess, 1 for any other rating, and NaN for none."""
    ratings = read_labels(column, guesses)
    on_number_scale = all(_NUMBER.fullmatch(spelling(guess)) for guess in guesses)
    if on_number_scale and ratings.numbers is None:
        # Words among numerical ratings must not pass for confidence.
        numbers = as_numbers(column, f"Column {column.name!r}, given that guess= is a number,")
        ratings = read_labels(pd.Series(numbers, name=column.name))
    found = [at for at in map(ratings.find, guesses) if at is not None]
    # Nobody need have used every number in a range, but an unknown word is a typing mistake.
    if not found or (len(found) < len(guesses) and not on_number_scale):
        raise BayesNullError(
            f"guess= must name ratings that occur in {column.name!r}, but is "
            f"{listing(guesses) or 'empty'}. Choose from {listing(ratings.levels)}."
        )
    confident = np.ones(len(ratings.levels) + 1)
    if ratings.numbers is None:
        confident[:-1][ratings.levels.astype(object).map(folded).isin(_UNRATED)] = np.nan
    confident[found], confident[-1] = 0, np.nan
    return confident[ratings.codes]
