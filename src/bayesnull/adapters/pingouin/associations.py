"""Regressions, mediation and correlations, the last as Fisher's z = artanh(r)."""

import numpy as np
import pandas as pd
from scipy.special import betainc

from bayesnull._util.arrays import Floats, Mask, Values
from bayesnull._util.checks import refuse
from bayesnull.adapters.pingouin.ttest import interval_columns
from bayesnull.adapters.tables.agreement import ratio
from bayesnull.adapters.tables.coefficients import fill_coefficients
from bayesnull.adapters.tables.degrees import interval_clue, p_clue, recover_df
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.overlap import of_one_sample
from bayesnull.adapters.tables.rounding import Span, is_unrounded, printed
from bayesnull.adapters.tables.sheet import Sheet, as_text
from bayesnull.errors import BayesNullError

_NO_TEST = "bootstrapped and skewed: no normal or t likelihood; pass df= to assume one"
_NOT_B_PATH = "not adjusted for X, so not the b path"
_MOST_COVARIATES = 60
FISHER_Z, OTHER_FISHER_Z = "Fisher z", "Fisher z (not Pearson)"
FISHER_SCALES = (FISHER_Z, OTHER_FISHER_Z)
_OTHER_METHODS = "spearman|kendall|bicor|percbend|shepherd|skipped"


def is_linear_regression(sheet: Sheet) -> bool:
    """Recognise the table."""
    return sheet.has("names", "coef", "r2", "adj_r2")


def fill_linear_regression(draft: Draft) -> None:
    """Read the coefficients. Only the original table carries its df, as an attribute."""
    if not draft.sheet.has("df"):
        draft.offer(df=getattr(draft.sheet.frame, "df_resid_", None))
    fill_coefficients(draft)
    if "se" not in draft.given and draft.df is not None and _is_rank_deficient(draft):
        raise BayesNullError(
            "This regression has more coefficients than its design determines, so they are "
            "arbitrary. Drop the redundant predictors and refit."
        )


def _is_rank_deficient(draft: Draft) -> bool:
    """Compare the rows with the rank, n − df, where adjusted R² gives n."""
    r2, adjusted = draft.sheet.clues("r2"), draft.sheet.clues("adj_r2")
    names = draft.sheet.text("names")
    if len(np.unique(r2)) != 1 or names.duplicated().any() or not is_unrounded(adjusted).all():
        return False
    with np.errstate(all="ignore"):
        # Without an intercept this is one too high, which errs towards accepting.
        rank = 1 + draft.rows(draft.df) * (r2 - adjusted) / (1 - r2)
    return bool(np.all(np.isclose(rank, np.rint(rank)) & (np.rint(rank) < len(names))))


def is_mediation(sheet: Sheet) -> bool:
    """Recognise the table."""
    return sheet.has("path", "coef", "se", "pval", "sig")


def fill_mediation(draft: Draft) -> None:
    """Read the regression paths, each with its own df. Indirect effects are left without one."""
    draft.take("estimate", "coef")
    for role in ("se", "df"):
        draft.take(role)
    paths = draft.sheet.text("path").str.casefold()
    indirect = paths.str.fullmatch("indirect(?!.* ~ x$).*", na=False).to_numpy(dtype=bool)
    if draft.df is None and len(paths):
        draft.df = np.where(indirect, np.nan, _path_df(draft, ~indirect))
    notes = pd.Series("", index=paths.index).mask(paths.str.startswith("y ~ "), _NOT_B_PATH)
    untested = indirect & np.isnan(draft.rows(draft.df))
    draft.notes = notes.mask(untested, _NO_TEST).to_numpy(dtype=object)


def _path_df(draft: Draft, tested: Mask) -> Values:
    sheet = draft.sheet
    if not tested.any():
        return np.nan
    estimate, se = (np.where(tested, sheet.numbers(name), np.nan) for name in ("coef", "se"))
    clues = [p_clue(ratio(estimate, se), sheet.clues("pval"))]
    if sheet.has("lower", "upper"):
        clues.append(interval_clue(sheet.clues("lower"), sheet.clues("upper"), se))
    df = recover_df(clues)
    if df is None:
        raise BayesNullError(
            "This mediation table is too rounded to fix its df. Use it unrounded, or pass df= "
            "with each path's n minus its number of coefficients."
        )
    return df


def is_correlation(sheet: Sheet) -> bool:
    """Recognise pingouin's four correlation tables, and any other of r with n or df."""
    is_sized = sheet.has("n") or sheet.has("df")
    was_read_so = sheet.has("r", "scale") and bool(sheet.text("scale").isin(FISHER_SCALES).any())
    is_about_r = not any(map(sheet.has, ("estimate", "se", "t")))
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
    check_is_fisher_z(draft, r)
    fill_fisher_z(draft, r, np.nan if draft.se is not None else _sample_size(draft, r))
    methods = pd.Index(_methods(sheet).str.extract(f"({_OTHER_METHODS})")[0].fillna(""))
    is_other = np.asarray(methods != "")
    if len(r) > 1 and sheet.has("X", "Y"):
        names = pd.Index(sheet.text("X") + "~" + sheet.text("Y").to_numpy()) + methods
        draft.overlap = of_one_sample(sheet, names, r, [])
    elif len(r) > 1 and is_other.any() and interval_columns(sheet):
        # Unnamed correlations show a common sample only as several methods on the same n.
        draft.overlap = of_one_sample(sheet, methods, r, [sheet.text("n")])
    if is_other.any():
        scales = np.where(is_other, OTHER_FISHER_Z, FISHER_Z).astype(object)
        draft.scale = draft.annotations["scale"] = scales


def check_is_fisher_z(draft: Draft, r: Values) -> None:
    """Refuse a given estimate that is not on the scale of the correlation's SE."""
    if "estimate" in draft.given:
        refuse(
            np.abs(np.abs(np.tanh(draft.rows(draft.estimate))) - np.abs(r)) > 1e-9,
            draft.estimate,
            "estimate must be Fisher's z, the scale of a correlation's SE",
            "Leave estimate= out, or pass se= in the same units too.",
            draft.index,
        )


def fisher_z(r: Floats, labels: pd.Index) -> Floats:
    """Transform r, refusing a perfect correlation."""
    refuse(np.abs(r) >= 1, r, "r must lie between −1 and 1", "Drop those rows.", labels)
    return np.arctanh(r)


def fisher_se(n: Values, labels: pd.Index) -> Values:
    """Give the SE of Fisher's z from the sample size less any covariates."""
    refuse(
        n <= 3, n, "Fisher's z needs n above 3", "Drop those rows, or use bayes_factor_r.", labels
    )
    return 1 / np.sqrt(n - 3)


def fill_fisher_z(draft: Draft, r: Floats, n: Values) -> None:
    """Fill a draft from r and the sample size less any covariates."""
    draft.offer(estimate=fisher_z(r, draft.index))
    if draft.se is None:
        draft.offer(se=fisher_se(n, draft.index))
    if "df" not in draft.given:
        # A df column belongs to the t-test of r, not to z.
        draft.df = np.inf
    draft.scale = draft.annotations["scale"] = FISHER_Z


def _sample_size(draft: Draft, r: Floats) -> Floats:
    sheet = draft.sheet
    method = _methods(sheet)
    refuse(
        method.str.contains("kendall").to_numpy(dtype=bool),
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


def _methods(sheet: Sheet) -> pd.Series:
    return (sheet.text("method") if sheet.has("method") else as_text(_labels(sheet))).str.casefold()


def _labels(sheet: Sheet) -> pd.Series:
    """`pg.corr` names its method in the index, which CSV turns into the first column."""
    return sheet.at(0) if not sheet.headings[0] else sheet.frame.index.to_frame().iloc[:, -1]


def _covariates(draft: Draft, r: Floats, n: Floats) -> Floats:
    """Count the covariates from the p-value, as `partial_corr` does not record them."""
    sheet = draft.sheet
    # Only plain correlations come with their power.
    is_plain = ~np.isnan(sheet.clues("power"))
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
