"""What each row is tested against."""

from collections.abc import Sequence
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from bayesnull._util.arrays import Codes, Values, pick
from bayesnull.effects import Texts
from bayesnull.priors import Prior

DEFAULT_THRESHOLD = 3.0


class Assignment(NamedTuple):
    """A prior, with one value of each parameter for each of `rows`. None means all rows."""

    prior: Prior
    rows: Codes | None = None


class Hypotheses(NamedTuple):
    """All that the user chose. Rows that `h1` omits have no result."""

    h1: Sequence[Assignment]
    h0: Sequence[Assignment]
    """Rows that this omits are tested against the point null."""
    likelihood: Texts
    threshold: Values

    def of_row(self, row: int) -> Hypotheses:
        """Keep one row."""
        h1, h0 = (_of_row(models, row) for models in (self.h1, self.h0))
        return Hypotheses(h1, h0, pick(self.likelihood, row), pick(self.threshold, row))


def _of_row(models: Sequence[Assignment], row: int) -> list[Assignment]:
    return [
        Assignment(prior.mapped(itemgetter(row if rows is None else np.searchsorted(rows, row))))
        for prior, rows in models
        if rows is None or row in rows
    ]


def spread(pieces: Sequence[tuple[Any, Codes | None]], count: int, elsewhere: Any) -> Any:
    """Put values that are each for some rows into one array, unless they are for all."""
    if not pieces or pieces[0][1] is None:
        return pieces[0][0] if pieces else elsewhere
    filled = np.full(count, elsewhere, dtype=float if isinstance(elsewhere, float) else object)
    for values, rows in pieces:
        filled[rows] = values
    return filled


def described(models: Sequence[Assignment], name: str, count: int, elsewhere: Any = None) -> Any:
    """Give a property of each row's prior, such as its "notation"."""
    return spread([(attrgetter(name)(prior), rows) for prior, rows in models], count, elsewhere)
