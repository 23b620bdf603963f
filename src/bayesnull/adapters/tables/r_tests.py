"""Tables from R whose columns look like coefficients but are not."""

import numpy as np

from bayesnull._util.checks import refuse
from bayesnull.adapters.pingouin.correlation import fill_fisher_z
from bayesnull.adapters.tables.coefficients import fill_coefficients
from bayesnull.adapters.tables.draft import Draft
from bayesnull.adapters.tables.sheet import Sheet
from bayesnull.errors import BayesNullError

# marginaleffects labels a numeric predictor's ratio "mean(+1)", and log ratios "ln(a / b)".
_RATIO = r"mean\(.*\) / mean\(.*\)|mean\(\+[^)]*\)|[^\s(]+ / \S+"


def is_tidied_test(sheet: Sheet) -> bool:
    """Recognise broom's table of an R test, where only `method` says what was tested."""
    return sheet.has("statistic", "p.value", "method", "alternative")


def fill_tidied_test(draft: Draft) -> None:
    """Read `t.test` and Pearson's `cor.test`, and refuse the rest."""
    sheet = draft.sheet
    method = sheet.text("method").str.casefold()
    blank = (method == "").to_numpy()

    def says(words: str) -> np.ndarray:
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
    fill_fisher_z(draft, r, sheet.numbers("parameter") + 2)
    draft.annotations["fisher_z"] = draft.estimate


def is_ratio_contrast(sheet: Sheet) -> bool:
    """Recognise marginaleffects' `comparison="ratio"`, which R tests against 0."""
    if not sheet.has("contrast", "estimate") or sheet.has("null"):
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
