"""What a result looks like in a terminal or notebook."""

import math
from collections.abc import Sequence

from bayesnull.present import rounding
from bayesnull.present.finding import Finding
from bayesnull.present.markup import Markup
from bayesnull.present.sentences import conclusion, counted, data_clauses, region
from bayesnull.present.tables import results_table


def of_one(finding: Finding, best_size: float, best_log_bf: float, markup: Markup) -> str:
    """Summarise one row, with the largest B that any size of H1 reaches."""
    name = "" if finding.term is None else f" for {markup.escape(finding.term)}"
    title = f"Bayes factor{name}: {markup.prose(conclusion(finding))}"
    if finding.verdict is None:
        return title
    b, reciprocal, best = (
        rounding.bayes_factor(value, finding.threshold)
        for value in (finding.log_bf, -finding.log_bf, best_log_bf)
    )
    largest = f"{best}, at size {rounding.size(best_size)}"
    if best_size == 0 or math.isinf(best_size):
        largest = f"{best}, as the size {'shrinks to 0' if best_size == 0 else 'grows'}"
    if best_log_bf <= 0:
        largest += ": no size of H1 beats H0"
    lines = {
        "H1": finding.notation,
        "H0": finding.against,
        "B": f"{b} (1 / B = {reciprocal})",
        "Holds for": f"sizes of H1 in {region(finding)}",
        "Largest B": largest,
    }
    rows = [["Data", ", ".join(data_clauses(finding, markup, "M"))]]
    rows += [[markup.prose(label), markup.prose(text)] for label, text in lines.items() if text]
    return markup.paragraphs([title, markup.table([], rows, [False, False])])


def of_many(findings: Sequence[Finding], total: int, heading: str | None, markup: Markup) -> str:
    """Summarise the first of `total` rows."""
    shown = f" (the first {len(findings)} shown)" if total > len(findings) else ""
    title = f"Bayes factors for {counted(total, 'row')}{shown}"
    if not findings:
        return title
    return markup.paragraphs([title, results_table(findings, markup, "M", heading)])
