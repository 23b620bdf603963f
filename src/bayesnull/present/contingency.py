"""The words that are particular to a contingency table."""

from importlib.metadata import version

from bayesnull.present import rounding
from bayesnull.present.markup import Markup
from bayesnull.present.methods import thresholds_sentence

_SAMPLING = {
    "total": "joint multinomial sampling, in which only the total was fixed",
    "rows": "independent multinomial sampling, in which the row totals were fixed",
    "columns": "independent multinomial sampling, in which the column totals were fixed",
}


def table_in_words(rows: int, columns: int, n: float, fixed: str) -> str:
    """Describe a table for a sentence."""
    return f"{rows} × {columns} table, *N* = {n:,.0f}, {fixed} fixed"


def methods_paragraph(fixed: str, concentration: float, threshold: float, markup: Markup) -> str:
    """State the sampling plan, the prior and the thresholds."""
    return markup.write(
        t"Bayes factors (*B*) for an association (H1) over independence (H0) were computed with "
        t"bayesnull {version('bayesnull')} by the method of Gunel and Dickey (1974), for "
        t"{_SAMPLING[fixed]}. Under H1 the cell probabilities had a Dirichlet prior with "
        t"concentration {rounding.constant(concentration):number}. "
        t"{thresholds_sentence([rounding.constant(threshold)])} The robustness region (RR) is the "
        t"range of concentrations, from 1 up, over which that conclusion holds."
    )
