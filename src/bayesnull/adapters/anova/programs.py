"""The headings of ANOVA tables, and what each program's table says about its design."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import as_numbers
from bayesnull.adapters.tables.sheet import key

type Design = Literal[
    "one-way",  # each row is a between-subject ANOVA of its own
    "between",  # between-subject factors, and an error row
    "ancova",  # one such factor, and covariates
    "linear",  # any terms of a linear model
    "within",  # within-subject factors only
    "two within",
    "mixed",  # one factor of each kind
    "factorial",  # any factors, whose kinds show in their error terms
    "nested",  # each row compares a fit with the one above
    "unknown",
]


class Program(NamedTuple):
    """A table is a program's if it has all these roles or headings."""

    name: str
    marks: str
    design: Design


# The first match counts.
PROGRAMS = (
    Program("pingouin mixed_anova", "Source, DF1, DF2, eps", "mixed"),
    Program("pingouin rm_anova, two-way", "Source, ddof1, ss, eps", "two within"),
    Program("pingouin rm_anova", "Source, eps, p_unc", "within"),
    Program("pingouin anova and welch_anova, scipy f_oneway", "ddof1, ddof2, eta", "one-way"),
    Program("pingouin anova, detailed", "Source, SS, DF, MS, p_unc", "between"),
    Program("pingouin ancova", "Source, SS, DF, p_unc", "ancova"),
    Program("statsmodels anova_lm and R anova, of several fits", "residual_df, rss", "nested"),
    Program("R anova, of GLMs", "residual_df, Resid. Dev", "nested"),
    Program("car Anova, of a GLM", "F values", "unknown"),
    Program("afex", "numerator_df, denominator_df, mse", "factorial"),
    Program("afex nice", "Effect, df, mse", "factorial"),
    Program("car Anova, repeated measures", "numerator_df, denominator_df, error_ss", "factorial"),
    Program("lmerTest", "NumDF, DenDF, ss", "unknown"),
    Program("SAS, which has the headings of AnovaRM", "Effect, Num DF", "unknown"),
    Program("statsmodels AnovaRM", "F Value, Num DF, Den DF, Pr > F", "within"),
    Program("broom, aov with Error()", "stratum", "unknown"),
    Program("statsmodels anova_lm, R anova, car Anova", "sum_sq, df, PR(>F)", "linear"),
    Program("broom, aov", "term, sumsq, df, statistic", "linear"),
)

_ROLES = frozendict(
    term="term, Source, Effect, Cases, model term, Predictor, Variable, Parameter",
    f="F, F value, F values, F.ratio, F statistic",
    numerator_df="ddof1, DF1, Num DF, DFn, df_num, df_diff, df_constraint",
    denominator_df="ddof2, DF2, Den DF, DFd, df_denom, df_error",
    residual_df="df_resid, Res.Df, Resid. Df, df.residual",
    df="df, dof, degrees of freedom",
    ss="SS, sum_sq, Sum of Squares, Type III Sum of Squares",
    rss="ssr, RSS",
    eta="np2, n2",
    p="p, p value, pval, p_unc, Pr(>F), Sig.",
    t="t, t value, t.ratio, t stat, t statistic",
    se="SE, Std. Error, Std. Err., Standard Error",
)


class Columns:
    """A frame's columns by role or heading. The first counts, since `attach` adds look-alikes."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        lowest = [label[-1] if isinstance(label, tuple) else label for label in frame.columns]
        self._positions = {key(str(label)): at for at, label in reversed(list(enumerate(lowest)))}

    def position(self, name: str) -> int | None:
        """Find a role or heading."""
        headings = map(key, _ROLES.get(name, name).split(", "))
        return next((self._positions[each] for each in headings if each in self._positions), None)

    def has(self, *names: str) -> bool:
        """Tell whether all these are present."""
        return all(self.position(name) is not None for name in names)

    def get(self, *names: str) -> pd.Series:
        """Give the first of these that is present, or else missing values."""
        for at in map(self.position, names):
            if at is not None:
                return self.frame.iloc[:, at]
        return pd.Series(np.nan, index=self.frame.index)

    def numbers(self, *names: str) -> Floats:
        """Read that column, refusing text."""
        column = self.get(*names)
        return as_numbers(column, f"Column {column.name!r}")

    @property
    def design(self) -> Design:
        """What the program that wrote the table analyses."""
        matching = (each.design for each in PROGRAMS if self.has(*each.marks.split(", ")))
        return next(matching, "unknown")

    @property
    def is_wald_chi_square(self) -> bool:
        """Whether the statistic is df1 × F, as from car or `wald_test_terms`."""
        if self.has("statistic", "df_constraint"):
            return not self.has("denominator_df")
        # Beside a log-likelihood, the same headings are a likelihood-ratio test.
        return self.has("Chisq", "df", "Pr(>Chisq)") and not any(map(self.has, ("logLik", "se")))


def is_anova_table(frame: pd.DataFrame) -> bool:
    """Recognise a table of F tests. SPSS puts Levene's F beside t, so a t rules that out."""
    has = (columns := Columns(frame)).has
    if columns.is_wald_chi_square:
        return True
    if has("ss") or has("rss") or has("numerator_df", "denominator_df"):
        return (has("f") or has("statistic")) and not has("t")
    return has("f") and (has("numerator_df") or (has("df") and not has("se"))) and not has("t")
