"""Correlations, read as Fisher's z = artanh(r), whose SE is 1 / √(n − 3 − covariates)."""

import numpy as np
import pandas as pd
from scipy.special import betainc

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import refuse
from bayesnull.adapters.pingouin.interval import interval_columns
from bayesnull.adapters.tables.coefficients import fill_coefficients
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.rounding import Span, printed
from bayesnull.adapters.tables.sheet import Sheet, as_text

_MOST_COVARIATES = 60


def is_correlation(sheet: Sheet) -> bool:
    """Recognise pingouin's four correlation tables, and any other of r with n or df."""
    is_sized = sheet.has("n") or sheet.has("df")
    was_read_so = sheet.has("r", "scale") and "Fisher z" in sheet.text("scale").unique()
    is_about_r = not (sheet.has("estimate") or sheet.has("se") or sheet.has("t"))
    return sheet.has("r") and is_sized and (is_about_r or was_read_so)


def fill_correlation(draft: Draft) -> None:
    """Fill a draft with Fisher's z, tested against the normal distribution."""
    sheet = draft.sheet
    if sheet.has("X", "Y"):
        draft.offer(term=pd.Index(sheet.text("X") + " ~ " + sheet.text("Y").to_numpy()))
    if draft.given >= {"estimate", "se"} or draft.given >= {"estimate", "t"}:
        fill_coefficients(draft)
        return
    r = sheet.numbers("r")
    if "estimate" in draft.given:
        refuse(
            np.abs(np.abs(np.tanh(draft.estimate)) - np.abs(r)) > 1e-9,
            draft.estimate,
            "estimate must be Fisher's z, the scale of a correlation's SE",
            "Leave estimate= out, or pass se= in the same units too.",
            draft.index,
        )
    fill_fisher_z(draft, r, None if draft.se is not None else _sample_size(draft, r))


def fill_fisher_z(draft: Draft, r: Floats, n: Floats) -> None:
    """Fill a draft from r and the sample size less any covariates."""
    refuse(np.abs(r) >= 1, r, "r must lie between −1 and 1", "Drop those rows.", draft.index)
    if draft.se is None:
        refuse(n <= 3, n, "Fisher's z needs n above 3", "Drop those rows.", draft.index)
        draft.offer(se=1 / np.sqrt(n - 3))
    draft.offer(estimate=np.arctanh(r))
    if "df" not in draft.given:
        # A df column belongs to the t-test of r, not to z.
        draft.df = np.inf
    draft.annotations["scale"] = "Fisher z"


def _sample_size(draft: Draft, r: Floats) -> Floats:
    sheet = draft.sheet
    method = sheet.text("method") if sheet.has("method") else as_text(_labels(sheet))
    refuse(
        method.str.casefold().str.contains("kendall").to_numpy(dtype=bool),
        method.to_numpy(),
        "Fisher's z does not apply to Kendall's tau, so the method must be another",
        "Use Pearson's or Spearman's correlation, or pass se= on the Fisher z scale.",
        draft.index,
    )
    if not sheet.has("n"):
        return sheet.numbers("df") + 2
    n = sheet.numbers("n")
    if sheet.has("outliers"):
        n = n - np.nan_to_num(sheet.numbers("outliers"))
    if sheet.has("covar"):
        names = sheet.text("covar").str.count(r"'[^']*'|\"[^\"]*\"|[^\s,\[\]]+")
        return n - names.to_numpy(dtype=float)
    return n - _covariates(draft, r, n) if sheet.has("p") and interval_columns(sheet) else n


def _labels(sheet: Sheet) -> pd.Series:
    """`pg.corr` names its method in the index, which CSV turns into the first column."""
    return (
        sheet.at(0)
        if sheet.headings[0].startswith("Unnamed")
        else sheet.frame.index.to_frame().iloc[:, -1]
    )


def _covariates(draft: Draft, r: Floats, n: Floats) -> Floats:
    """Count the covariates from the p-value, as `partial_corr` does not record them."""
    sheet = draft.sheet
    # Only plain correlations come with their power.
    power = sheet.clues("power")
    is_plain = np.zeros(len(r), dtype=bool) if power is None else ~np.isnan(power)
    counts = np.arange(1 if is_plain.all() else _MOST_COVARIATES)[:, None]
    size = np.clip(printed(r, 0.01).size(), 0, 1)
    tail = Span(*(betainc((n - 2 - counts) / 2, 0.5, 1 - end**2) / 2 for end in size[::-1]))
    p = printed(sheet.clues("p"), 0.01)
    p = Span(p.low * (1 - 1e-8), p.high * (1 + 1e-8))
    # The table does not say whether its p-value is one-sided.
    options = (Span(2 * tail.low, 2 * tail.high), tail, Span(1 - tail.high, 1 - tail.low))
    fits = np.any([option.meets(p) for option in options], axis=0) & (counts < n - 2)
    refuse(
        ~np.where(is_plain, fits[0], fits.sum(axis=0) == 1) & (np.abs(r) < 1) & (n > 3),
        r,
        "r, n and the p-value must fix the number of covariates",
        "Use the unrounded table, or pass se=1 / np.sqrt(n - 3 - covariates).",
        draft.index,
    )
    return np.where(is_plain, 0, fits.argmax(axis=0))
