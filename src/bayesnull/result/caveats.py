"""What a reader must know about a row beyond its B."""

from functools import partial

import numpy as np
from scipy.special import ndtri, stdtr

from bayesnull._util.arrays import Codes, Mask, Values, pick, shared, some
from bayesnull._util.progress import by_blocks
from bayesnull.effects import Texts, join_notes
from bayesnull.engine.likelihoods.base import Likelihood, statistic
from bayesnull.priors import Form
from bayesnull.result.analysis import Analysis
from bayesnull.result.hypotheses import described, spread

_CLEAR = 0.05
_NO_N_EFF = "no B: a standardized prior needs n_eff, so pass n_eff= or use a prior in raw units"
_NO_SE = "no B: this test has no SE, so pass se= or use a standardized prior"


def notes(analysis: Analysis) -> Texts:
    """Give the source's caveats, and say where the prior needs a number that a row lacks."""
    observed, texts = analysis.sample.observed, analysis.sample.remark("notes")
    if not some(missing := np.isnan(analysis.log_bf)) or "df" not in observed:
        return texts
    missing &= ~np.isnan(statistic(observed) + 0 * np.sign(observed["df"]))
    quantity = described(analysis.hypotheses.h1, "quantity", len(analysis))
    for note, kind, role in ((_NO_N_EFF, "d", "n_eff"), (_NO_SE, "effect", "se")):
        lacking = missing & (quantity == kind) & np.isnan(observed.get(role, np.nan))
        texts = with_note(texts, note, lacking)
    return texts


def with_note(texts: Texts, note: str, rows: Mask) -> Texts:
    """Add a note to some rows."""
    if not some(rows):
        return texts
    joined = np.full(len(rows), texts, dtype=object)
    joined[rows] = join_notes(pick(texts, rows), note)
    return joined


def opposite(analysis: Analysis) -> Mask:
    """Mark the rows whose effect is significant, two-sided, against the direction of H1."""
    if analysis.combined and not analysis.parts:
        return np.array([_lean_opposite(analysis.combined.source, analysis.combined.rows)])
    marks = np.zeros(len(analysis), dtype=bool)
    for part in analysis.parts:
        if some(side := _predicted_side(part.curves.prior)):
            rows = slice(None) if part.rows is None else part.rows
            count = len(analysis) if part.rows is None else len(part.rows)
            marks[rows] = by_blocks(
                partial(_is_opposite, part.curves.data, side), count, dtype=bool
            )
    return marks & ~np.isnan(analysis.log_bf)


def _is_opposite(data: Likelihood, side: Values, rows: slice) -> Mask:
    return data.take(rows).rules_out_side(pick(side, rows), _CLEAR / 2)


def _lean_opposite(analysis: Analysis, rows: Codes) -> bool:
    """Ask the same of rows that each have their own effect, by Stouffer's sum of z values."""
    if not np.all(side := pick(sides(analysis), rows)):
        return False
    with np.errstate(all="ignore"):
        pieces = [(_z(part.curves.data), part.rows) for part in analysis.parts]
    z = np.broadcast_to(side * pick(spread(pieces, len(analysis), np.nan), rows), len(rows))
    return bool(z.sum() / np.sqrt(len(rows)) < ndtri(_CLEAR / 2))


def _z(data: Likelihood) -> Values:
    peak, width = data.bulk()
    tail = np.maximum(stdtr(data.df, -np.abs(peak / width)), np.finfo(float).tiny)
    return np.copysign(ndtri(tail), peak)


def sides(analysis: Analysis) -> Values:
    """Give the side of the null that each row's H1 predicts."""
    if analysis.combined and not analysis.parts:
        return float(shared(pick(sides(analysis.combined.source), analysis.combined.rows), 0.0))
    pieces = [(_predicted_side(part.curves.prior), part.rows) for part in analysis.parts]
    return spread(pieces, len(analysis), 0.0)


def _predicted_side(prior: Form) -> Values:
    """Give 1 or −1 where H1 lies mostly on one side of the null, and otherwise 0."""
    low, high = prior.extent(1)
    return 1.0 * ((high > 0) & (-low < high / 4)) - ((low < 0) & (high < -low / 4))
