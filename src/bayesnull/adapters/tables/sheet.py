"""Find a table's columns by what they hold, and the names of its rows.

Headings are compared without letter case, spaces or punctuation. Each quantity lists tiers, most
specific first. The first tier that a table has is used, and two columns of one tier are ambiguous.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import as_numbers
from bayesnull._util.names import folded, listing
from bayesnull._util.terms import flat_terms
from bayesnull.effects import Texts
from bayesnull.errors import BayesNullError

T_WITH_DF = re.compile(r"\s*t\s*\(\s*(?:df\s*=\s*)?(\d+\.?\d*)\s*\)\s*", re.IGNORECASE)
_OVERRIDABLE = ("estimate", "se", "t", "df", "null", "n_eff")


@lru_cache(maxsize=4096)
def key(heading: str) -> str:
    """Reduce a heading to its letters and digits, so `Std. Error` and `std.error` are one."""
    if T_WITH_DF.fullmatch(heading):
        return "t"
    letters = "".join(filter(str.isalnum, heading.casefold()))
    # emmeans names a slope after its predictor.
    return "xtrend" if heading.strip().casefold().endswith(".trend") else letters


_TIERS = {
    "term": [
        "term",
        "names | contrast | comparison",
        "predictor | predictors | variable | covariate | path | source | model term",
    ],
    "estimate": [
        "estimate",
        "coef | coeff | coefficient | coefficients | est | unstandardized | log HR | eff"
        " | Mean Difference | Mean Difference (I-J) | meandiff | Location Parameter | md[stud]"
        " | Location difference | emmean | lsmean | x.trend | dy/dx | d(lny)/d(lnx) | dy/d(lnx)"
        " | d(lny)/dx | Unstandardized B | Unstandardized Coefficients B | params"
        " | Parameter Estimate",
        "B | diff | difference | slope | md[welc] | yi",
        "beta | β | effect | predicted | value",
        "mean | M",
    ],
    "se": [
        "Std. Error Difference | SE Difference | sed[stud]",
        "SE | Std. Error | Std. Err. | Standard Error | se(coef) | log HR SE | sd_eff | mean_se"
        " | Std. Error Mean | SE B | bse | sei | std_errors | Coefficients Std. Error",
        "sed[welc] | SEM",
    ],
    "t": ["t | t value | t.ratio | t stat | t statistic | tvalues | stat[stud]", "stat[welc]"],
    "z": ["z | z value | z.ratio | z stat | z statistic | z score | Wald Z"],
    "statistic": ["statistic | stat"],
    "wald": ["Wald | Wald Statistic | Wald Chi-Square | Wald χ²"],
    "chi_square": ["Chisq | chi2 | Chi-Square | χ²"],
    "df": [
        "df | dof | degrees of freedom | df[stud]",
        "df_error | df_resid | df.residual | df[welc]",
    ],
    "p": [
        "p | p value | pval | pvalues | p_unc | Pr(>|t|) | Pr(>|z|) | P>|t| | P>|z|"
        " | Sig. (2-tailed) | Two-Sided p | PR(>F) | Pr > F | Pr > ChiSq",
        "Sig.",
    ],
    "lower": [
        "conf.low | Conf. Int. Low | [0.025 | CI2.5 | 2.5% | lower.CL | asymp.LCL | ci_low"
        " | ci_lower | mean_ci_lower | coef lower 95% | 95% CI Lower",
        "Lower | Lower Bound",
    ],
    "upper": [
        "conf.high | Conf. Int. Upp. | Cont. Int. Hi. | 0.975] | CI97.5 | 97.5% | upper.CL"
        " | asymp.UCL | ci_upp | ci_high | ci_upper | mean_ci_upper | coef upper 95%"
        " | 95% CI Upper",
        "Upper | Upper Bound",
    ],
    "null": ["null", "null.value | cmp to"],
    "n_eff": ["n_eff"],
    "ratio": [
        "odds.ratio | OR | Exp(B) | exp(coef) | HR | hazard ratio | RR | risk ratio | rate ratio"
        " | IRR | ratio"
    ],
    "response": ["prob | rate | response"],
    "f": ["F | F value | F.ratio | F statistic"],
    "sum_of_squares": ["SS | sum_sq | Sum of Squares | Type III Sum of Squares | ssr"],
    "numerator_df": ["ddof1 | DF1 | Num DF | df_num | df_diff | df_constraint"],
    "denominator_df": ["ddof2 | DF2 | Den DF | df_denom | df_resid"],
}

HEADINGS = {
    role: [[key(heading) for heading in tier.split(" | ")] for tier in tiers]
    for role, tiers in _TIERS.items()
}


class Sheet:
    """A frame whose columns are found by role (see `HEADINGS`) or by heading, in any spelling."""

    def __init__(self, frame: pd.DataFrame, only: Collection[str] | None = None) -> None:
        """With `only`, no column is found but those under exactly these headings."""
        self.frame = frame
        self.labels: list[Any] = frame.columns.tolist()
        self.headings = [_heading(label) for label in self.labels]
        self._positions: dict[str, list[int]] = {}
        for position, heading in enumerate(self.headings):
            if only is None or heading in only:
                self._positions.setdefault(key(heading), []).append(position)

    def positions(self, name: str) -> list[int]:
        """Give the columns of the best tier for a role, or those under a heading."""
        for tier in HEADINGS.get(name) or [[key(name)]]:
            found = [at for heading in tier for at in self._positions.get(heading, ())]
            if found:
                return sorted(set(found))
        return []

    def ignore(self, heading: str) -> None:
        """Stop finding the column with exactly this heading."""
        self._positions[key(heading)].remove(self.headings.index(heading))

    def has(self, *names: str) -> bool:
        """Tell whether all these roles or headings are present."""
        return all(self.positions(name) for name in names)

    def at(self, position: int) -> pd.Series:
        """Get a column by position."""
        # Indexing by label is several times faster than iloc.
        column = self.frame[self.labels[position]]
        return column if isinstance(column, pd.Series) else self.frame.iloc[:, position]

    def column(self, name: str) -> pd.Series | None:
        """Get the column for a role or heading, or None."""
        position = self.position(name)
        return None if position is None else self.at(position)

    def position(self, name: str) -> int | None:
        """Choose the column for a role or heading. One spelled exactly as `name` wins."""
        found = self.positions(name)
        found = [at for at in found if self.headings[at] == name] or found
        if len(found) > 1 and name in _OVERRIDABLE:
            raise BayesNullError(
                f"Several columns could be the {name}: {listing(self.labels[at] for at in found)}. "
                f"Choose one with {name}=, or drop the others."
            )
        return found[0] if found else None

    def numbers(self, name: str) -> Floats:
        """Read a column that results depend on, refusing text. NaN if it is absent."""
        position = self.position(name)
        return np.full(len(self.frame), np.nan) if position is None else self.numbers_at(position)

    def numbers_at(self, position: int) -> Floats:
        """Read the column at a position, refusing text."""
        column = self.at(position)
        return as_numbers(column, described(column))

    def clues(self, name: str) -> Floats:
        """Read a column that only confirms others. Cells such as "< .001" are unknown."""
        column = self.column(name)
        if column is None:
            return np.full(len(self.frame), np.nan)
        if column.dtype.kind not in "fiu":
            cells = column.astype(str).str.replace("−", "-").str.strip().str.rstrip("*")
            column = pd.to_numeric(cells, errors="coerce")
        return column.to_numpy(dtype=float, na_value=np.nan)

    def text(self, name: str) -> pd.Series:
        """Read a column as stripped text, which is empty where the cell or column is absent."""
        column = self.column(name)
        return as_text(pd.Series("", index=self.frame.index) if column is None else column)

    def texts(self, label: str) -> Texts | None:
        """Read the column with exactly this label, unless it is absent or holds no text."""
        column = self.frame[label] if self.labels.count(label) == 1 else None
        if column is None or column.dtype.kind not in "OU":
            return None
        codes, distinct = column.astype(str).factorize()
        # A missing cell has the code -1.
        return np.array([*distinct, ""], dtype=object)[codes]

    @property
    def is_result(self) -> bool:
        """Tell whether Bayes factors have been attached to this table before."""
        return any(heading.startswith("se_corrected") for heading in self.headings)


def as_text(column: pd.Series) -> pd.Series:
    """Give stripped text, with "" for missing cells."""
    return column.astype(str).where(column.notna().to_numpy(), "").str.strip()


def described(column: pd.Series) -> str:
    """Name a column in a message."""
    return f"Column {column.name!r}"


def _heading(label: Any) -> str:
    """Take the lowest filled cell of a stacked header."""
    if not isinstance(label, tuple):
        return str(label)
    filled = [text for text in map(str, label) if text.strip() and not text.startswith("Unnamed:")]
    return filled[-1] if filled else ""


def find_terms(sheet: Sheet) -> pd.Index:
    """Give a table's column of names, or else its own index."""
    index = sheet.frame.index
    named = sheet.column("term")
    if named is not None and folded(named.name) == "term":
        terms = as_index(named)
        # marginaleffects repeats a factor's name for each of its contrasts.
        if sheet.has("contrast") and terms.has_duplicates:
            return prefixed(as_text(named), sheet.text("contrast")).where(terms.notna())
        if named.name == "term":
            return terms
    if named is None and index.dtype.kind in "iu":
        named = _row_headings(sheet)
    if named is None:
        return index
    return as_index(as_text(named).where(named.notna()) if named.dtype.kind in "OU" else named)


def prefixed(prefix: pd.Series, names: pd.Series) -> pd.Index:
    """Write "prefix: name", or whichever of the two is filled."""
    left, right = pd.Index(prefix), pd.Index(names)
    return as_index((left + ": " + right).where((left != "") & (right != ""), left + right))


def differences(sheet: Sheet) -> pd.Series:
    """Name pingouin's comparisons, which are all A − B."""
    first, second = sheet.text("A"), sheet.text("B")
    return (first + " - " + second.to_numpy()).where((first != "").to_numpy(), "")


def as_index(names: Any) -> pd.Index:
    """Hold names as an index."""
    index: pd.Index = pd.Index(names)
    return index


def term_text(sheet: Sheet) -> pd.Index:
    """Give every row's name as text, whatever its type."""
    return flat_terms(find_terms(sheet)).astype(str).fillna("")


def _row_headings(sheet: Sheet) -> pd.Series | None:
    """Find names that have no known heading: the last text before the first result."""
    results = sheet.positions("estimate") + sheet.positions("t") + sheet.positions("statistic")
    for position in reversed(range(min(results, default=0))):
        column = sheet.at(position)
        if column.dtype.kind in "OU":
            sample = as_text(column.head(20))
            if pd.to_numeric(sample[sample != ""], errors="coerce").isna().any():
                return column
    return None
