"""Recognise the tables that need more than their headings, and read those of statsmodels and R."""

import numpy as np

from bayesnull._util.arrays import Mask
from bayesnull._util.checks import refuse
from bayesnull.adapters.pingouin import associations, pairwise, ttest
from bayesnull.adapters.tables.coefficients import fill_coefficients
from bayesnull.adapters.tables.degrees import interval_clue, recover_df
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.adapters.tables.terms import term_text
from bayesnull.effects import POOLED
from bayesnull.errors import BayesNullError, warn

# marginaleffects labels a numeric predictor's ratio "mean(+1)", and log ratios "ln(a / b)".
_RATIO = r"mean\(.*\) / mean\(.*\)|mean\(\+[^)]*\)|[^\s(]+ / \S+"


def is_meta_analysis(sheet: Sheet) -> bool:
    """Recognise `combine_effects(...).summary_frame()`."""
    return sheet.has("eff", "sd_eff", "w_fe", "w_re")


def fill_meta_analysis(draft: Draft) -> None:
    """Read the studies and pooled rows, dropping random effects built on a negative τ²."""
    sheet, terms = draft.sheet, term_text(draft.sheet)
    se = sheet.numbers("sd_eff")
    pooled = np.asarray(terms.str.match("(?:fixed|random) effect"), dtype=bool)
    if sheet.has("lower", "upper") and pooled.any():
        # With use_t=True the pooled rows are t tests, and the studies are still z tests.
        clue = interval_clue(sheet.clues("lower")[pooled], sheet.clues("upper")[pooled], se[pooled])
        if (found := recover_df([clue], exact_only=True)) is not None:
            df = np.full(len(se), np.inf)
            df[pooled] = found
            draft.offer(df=df)
    fill_coefficients(draft)
    draft.offer(term=terms if terms.is_unique else None)
    draft.overlap = np.where(pooled, POOLED, "").astype(object)
    fixed, random = se[terms == "fixed effect"], se[terms == "random effect"]
    if len(fixed) == len(random) == 1 and not random[0] >= fixed[0] * (1 - 1e-9):
        warn(
            "The between-study variance came out negative, so the random-effects rows are "
            "missing. With no excess variance, use the fixed effect."
        )
        _blank(draft, terms.str.startswith("random effect"))


def is_mixed_summary(sheet: Sheet) -> bool:
    """Recognise the table of a MixedLM summary."""
    return sheet.has("Coef.", "Std.Err.", "z")


def fill_mixed_summary(draft: Draft) -> None:
    """Read the coefficients. Variances and covariances are the rows without a test."""
    fill_coefficients(draft)
    untested = np.isnan(draft.sheet.clues("z"))
    if untested.any():
        _blank(draft, untested & term_text(draft.sheet).str.endswith((" Var", " Cov")))


def _blank(draft: Draft, rows: Mask) -> None:
    if np.any(rows):
        draft.estimate, draft.se = (
            np.where(rows, np.nan, draft.rows(x)) for x in (draft.estimate, draft.se)
        )


def is_tidied_test(sheet: Sheet) -> bool:
    """Recognise broom's table of an R test, where only `method` says what was tested."""
    return sheet.has("statistic", "p.value", "method", "alternative")


def fill_tidied_test(draft: Draft) -> None:
    """Read `t.test` and Pearson's `cor.test`, and refuse the rest."""
    sheet = draft.sheet
    method = sheet.text("method").str.casefold()
    blank = (method == "").to_numpy()

    def says(words: str) -> Mask:
        return method.str.contains(words).to_numpy(dtype=bool)

    is_pearson = says("pearson's product-moment") & sheet.has("estimate", "parameter")
    if is_pearson.any() and (is_pearson | blank).all() and not draft.given & {"estimate", "se"}:
        _fill_pearson(draft)
        return
    if draft.se is None:
        refuse(
            ~(says("t-test") | blank),
            sheet.text("method").to_numpy(),
            "The method must be a t-test, or Pearson's correlation in every row",
            "Other tests have no standard error: pass se=, or keep each kind in its own table.",
            draft.index,
        )
    if sheet.has("parameter"):
        is_one_sample = says("one sample t-test|paired t-test")
        draft.offer(n_eff=np.where(is_one_sample, sheet.numbers("parameter") + 1, np.nan))
    fill_coefficients(draft)


def _fill_pearson(draft: Draft) -> None:
    # `estimate` is r and cannot be overwritten, so z is given a column beside it.
    sheet, draft.estimate = draft.sheet, None
    r = sheet.numbers_at(sheet.positions("estimate")[0])
    associations.fill_fisher_z(draft, r, sheet.numbers("parameter") + 2)
    draft.annotations["fisher_z"] = draft.estimate


def is_ratio_contrast(sheet: Sheet) -> bool:
    """Recognise marginaleffects' `comparison="ratio"`, which R tests against 0."""
    if not sheet.has("contrast", "estimate") or sheet.has("null") or sheet.has("ratio"):
        return False
    return bool(sheet.text("contrast").str.fullmatch(_RATIO).any())


def fill_ratio_contrast(draft: Draft) -> None:
    """Ask for the null, since a ratio of 0 is not the absence of an effect."""
    if not draft.given & {"null", "estimate"}:
        raise BayesNullError(
            "These contrasts are labelled as ratios, for which no effect is 1, not 0. Pass null=1 "
            "with a prior on ratio − 1, or export log ratios. If they are differences, pass null=0."
        )
    fill_coefficients(draft)


_LAYOUTS = (
    (pairwise.is_posthoc, pairwise.fill_posthoc),
    (pairwise.is_pairwise, pairwise.fill_pairwise),
    (ttest.is_ttest, ttest.fill_ttest),
    (associations.is_linear_regression, associations.fill_linear_regression),
    (associations.is_mediation, associations.fill_mediation),
    (associations.is_correlation, associations.fill_correlation),
    (is_meta_analysis, fill_meta_analysis),
    (is_mixed_summary, fill_mixed_summary),
    (is_tidied_test, fill_tidied_test),
    (is_ratio_contrast, fill_ratio_contrast),
)


def fill_draft(draft: Draft) -> None:
    """Fill a draft by the first layout that its table matches."""
    matching = (fill for matches, fill in _LAYOUTS if matches(draft.sheet))
    fill = fill_coefficients if draft.printed else next(matching, fill_coefficients)
    draft.is_joint |= fill is not fill_coefficients
    fill(draft)
