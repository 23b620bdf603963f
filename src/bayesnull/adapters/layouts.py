"""Recognise the tables that need more than their headings to be read."""

from bayesnull.adapters.pingouin import correlation, pairwise, posthoc, regression, ttest
from bayesnull.adapters.statsmodels import tables as summaries
from bayesnull.adapters.tables import omnibus, r_tests
from bayesnull.adapters.tables.coefficients import fill_coefficients
from bayesnull.adapters.tables.draft import Draft

_LAYOUTS = (
    (posthoc.is_posthoc, posthoc.fill_posthoc),
    (pairwise.is_pairwise, pairwise.fill_pairwise),
    (ttest.is_ttest, ttest.fill_ttest),
    (regression.is_linear_regression, regression.fill_linear_regression),
    (regression.is_mediation, regression.fill_mediation),
    (correlation.is_correlation, correlation.fill_correlation),
    (summaries.is_meta_analysis, summaries.fill_meta_analysis),
    (summaries.is_mixed_summary, summaries.fill_mixed_summary),
    (omnibus.is_omnibus, omnibus.fill_omnibus),
    (r_tests.is_tidied_test, r_tests.fill_tidied_test),
    (r_tests.is_ratio_contrast, r_tests.fill_ratio_contrast),
)


def fill_draft(draft: Draft) -> None:
    """Fill a draft by the first layout that its table matches."""
    matching = (fill for matches, fill in _LAYOUTS if matches(draft.sheet))
    next(matching, fill_coefficients)(draft)
