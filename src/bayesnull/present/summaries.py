"""What a result looks like in a terminal or notebook."""

import math
from collections.abc import Sequence

from bayesnull.present import rounding
from bayesnull.present.finding import Finding
from bayesnull.present.markup import Markup
from bayesnull.present.sentences import conclusion, counted, data_clauses, region
from bayesnull.present.tables import results_table


def of_one(finding: Finding, best: Sequence[float] | None, markup: Markup) -> str:
    """Summarise one row. `best` is the size of H1 with the largest log B, and that value."""
    name = "" if finding.term is None else f" for {markup.escape(finding.term)}"
    title = f"Bayes factor{name}: {markup.prose(conclusion(finding))}"
    if finding.verdict is None:
        return title
    b, reciprocal = (
        rounding.bayes_factor(sign * finding.log_bf, finding.threshold) for sign in (1, -1)
    )
    lines = {
        "H1": finding.notation,
        "H0": finding.against,
        "B": f"{b} (1 / B = {reciprocal})",
        "Holds for": f"sizes of H1 in {region(finding)}",
        "Largest B": _largest(best[0], best[1], finding.threshold) if best else None,
    }
    rows = [["Data", ", ".join(data_clauses(finding, markup, "M"))]]
    rows += [[markup.prose(label), markup.prose(text)] for label, text in lines.items() if text]
    return markup.paragraphs([title, markup.table([], rows, [False, False])])


def _largest(size: float, log_bf: float, threshold: float) -> str:
    where = {0: "as the size shrinks to 0", math.inf: "as the size grows"}
    place = where.get(size) or f"at size {rounding.size(size)}"
    remark = ": no size of H1 beats H0" if log_bf <= 0 else ""
    return f"{rounding.bayes_factor(log_bf, threshold)}, {place}{remark}"


def of_many(findings: Sequence[Finding], total: int, heading: str | None, markup: Markup) -> str:
    """Summarise the first of `total` rows."""
    shown = f" (the first {len(findings)} shown)" if total > len(findings) else ""
    title = f"Bayes factors for {counted(total, 'row')}{shown}"
    if not findings:
        return title
    return markup.paragraphs([title, results_table(findings, markup, "M", heading)])
