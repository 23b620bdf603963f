"""Read each subject's trials: accuracy, confidence, stimulus and response."""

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
from bayesnull.designs.groups import Groups, combine, one_each, renumber, split_by
from bayesnull.designs.labels import Labels, read_labels
from bayesnull.errors import BayesNullError

# People write 0.33 for a third.
CHANCE_ROUNDING = 0.03

_UNSCORED = "Say which trials were right: give correct=, both stimulus= and response=, or all."
_UNRATED = ("na", "n/a", "null", "-")
_NUMBER = re.compile(r"-?\d*\.?\d+")


@dataclass(frozen=True)
class Trials:
    """The complete trials. A unit is one subject in one `by=` group."""

    groups: Groups
    group: Codes
    """Each unit's group."""
    subject: pd.Index
    """Each unit's subject."""
    unit: Codes
    """Each trial's unit."""
    right: Mask
    confident: Mask
    choices: Codes | None
    """Axes: (stimulus, response), trial. Coded 0 and 1 if no unit met more than two."""

    def __len__(self) -> int:
        return len(self.group)

    def by_stimulus(self) -> Codes | None:
        """Count by unit, stimulus, response and (guess, confident), if there are two stimuli."""
        if self.choices is None or self.choices.max() > 1:
            return None
        return cross_count(self.unit, len(self), *self.choices, self.confident)


def cross_count(codes: Codes, count: int, *halves: Codes | Mask) -> Codes:
    """Count trials by their code and by some two-way splits, with an axis for each."""
    shape = (count, *(2 for _ in halves))
    flat = np.ravel_multi_index([codes, *halves], shape)
    return np.bincount(flat, minlength=count << len(halves)).reshape(shape)


def read_trials(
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
    unit, choices = units.codes[complete], None
    if shown is not None and answered is not None:
        choices = np.array([shown.codes[complete], answered.codes[complete]])
        choices = _recode(choices, shown, unit, len(units), chance)
    known = units.codes >= 0
    subjects = ids.levels[one_each(units.codes[known], ids.codes[known], len(units))]
    return Trials(
        groups=groups,
        group=units.keys["group"].to_numpy(),
        subject=subjects.rename(ids.name),
        unit=unit,
        right=right[complete] == 1,
        confident=confident[complete] == 1,
        choices=choices,
    )


def _recode(choices: Codes, shown: Labels, unit: Codes, count: int, chance: float) -> Codes:
    """Code each unit's alternatives from 0, since tasks and subjects may each have their own."""
    levels = len(shown.levels)
    codes, seen = renumber((unit * levels + choices).ravel())
    met = np.bincount(seen // levels, minlength=count)
    if met.max() * chance > 1 + CHANCE_ROUNDING:
        raise BayesNullError(
            f"chance is {chance:g}, but subjects met {met.max()} values of {shown.name!r}: "
            f"{listing(shown.levels)}. Correct any mistyped one, or give chance=1/{met.max()}, "
            "which holds however common each is. If each trial offered only some of them, pass "
            "correct= in place of stimulus= and response=."
        )
    return codes.reshape(choices.shape) - (np.cumsum(met) - met)[unit]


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
