"""Recognise the tables that need more than their headings to be read."""

from bayesnull.adapters.pingouin import ttest
from bayesnull.adapters.tables.coefficients import fill_coefficients
from bayesnull.adapters.tables.draft import Draft

_LAYOUTS = ((ttest.is_ttest, ttest.fill_ttest),)


def fill_draft(draft: Draft) -> None:
    """Fill a draft by the first layout that its table matches."""
    matching = (fill for matches, fill in _LAYOUTS if matches(draft.sheet))
    next(matching, fill_coefficients)(draft)
