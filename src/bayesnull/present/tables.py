"""Results as tables: for a paper, and for a terminal or notebook."""

import math
from collections.abc import Sequence
from string.templatelib import Template

from bayesnull.present import rounding
from bayesnull.present.finding import RATIOS, Finding, Style
from bayesnull.present.markup import Markup, joined
from bayesnull.present.sentences import (
    conclusion,
    counted,
    data_clauses,
    estimate_name,
    has_units,
    null_value,
    ratio_and_interval,
    region,
    significance_test,
)

_COLUMNS = (
    *(
        "Term",
        "Data",
        "Successes",
        "Trials",
        "Ratio",
        "95% CI",
        "M",
        "Null",
        "*SE*",
        "Corrected *SE*",
    ),
    *("*r*", "*t*", "*F*", "χ²", "*df*", "*p*", "H1", "H0", "*B*", "RR", "Evidence", "Note"),
)
_LEFT_ALIGNED = {"Term", "Data", "H1", "H0", "RR", "Evidence", "Note"}


def results_table(
    findings: Sequence[Finding], markup: Markup, style: Style, heading: str | None
) -> str:
    """Write one line per finding, leaving out columns that no finding fills."""
    rows = [_cells(finding, style) for finding in findings]
    filled = {name for cells in rows for name in cells} or {"*B*"}
    columns = [name for name in _COLUMNS if name in filled]
    units = t" ({style.units})" if style.units and any(map(has_units, findings)) else t""
    given = {"M": estimate_name(findings, style) + units, "*SE*": t"*SE*{units}"}
    if style.symbol:
        given["Ratio"] = t"{style.symbol:symbol}"
    given["Term"] = t"{heading or 'Term'}"
    header = [given.get(name, t"{name:words}") for name in columns]
    body = [[cells.get(name, t"") for name in columns] for cells in rows]
    return markup.table(header, body, [name not in _LEFT_ALIGNED for name in columns])


def _cells(finding: Finding, style: Style) -> dict[str, Template]:
    numbers: dict[str, str] = {}
    if not math.isnan(finding.successes + finding.trials):
        numbers |= {"Successes": f"{finding.successes:.0f}", "Trials": f"{finding.trials:.0f}"}
    if finding.has_estimate:
        if finding.scale in RATIOS:
            numbers["Ratio"], numbers["95% CI"] = ratio_and_interval(finding)
        numbers["M"] = style.number(finding.estimate, finding.se)
        numbers["*SE*"] = style.number(finding.se, finding.se)
        if finding.was_corrected:
            numbers["Corrected *SE*"] = style.number(finding.se_corrected, finding.se)
    if abs(finding.null) > 0:
        numbers["Null"] = null_value(finding) + " (ratio)" * (finding.scale in RATIOS)
    if test := significance_test(finding):
        numbers |= zip((test[0], "*df*", "*p*"), (test[2], test[1], test[3]), strict=True)
    if finding.verdict is not None:
        numbers["H1"] = finding.notation or ""
        numbers["*B*"] = rounding.bayes_factor(finding.log_bf, finding.threshold)
        numbers["RR"] = region(finding)
        if finding.against is not None:
            numbers["H0"] = finding.against
    cells = {name: t"{text:number}" for name, text in numbers.items()}
    if finding.notation is not None:
        cells["Evidence"] = t"{finding.verdict or 'no result':words}"
        if finding.opposite:
            against = "against H1" if finding.verdict == "H0" else finding.verdict
            cells["Evidence"] = t"{against:words}: opposite direction"
    if finding.data:
        cells["Data"] = t"{finding.data:words}"
    if finding.notes:
        cells["Note"] = t"{finding.notes}"
    if finding.term is not None:
        cells["Term"] = t"{finding.term}"
    return cells


def summary_of_one(finding: Finding, best: Sequence[float] | None, markup: Markup) -> str:
    """Summarise one row. `best` is the size of H1 with the largest log B, and that value."""
    name = t"" if finding.term is None else t" for {finding.term}"
    title = markup.write(t"Bayes factor{name}: {conclusion(finding):words}")
    if finding.verdict is None:
        return title + markup.write(t" ({finding.notes})" if finding.notes else t"")
    b, reciprocal = (
        rounding.bayes_factor(sign * finding.log_bf, finding.threshold) for sign in (1, -1)
    )
    lines = {
        "Data": joined(", ", data_clauses(finding, Style())),
        "H1": finding.notation and t"{finding.notation:number}",
        "H0": finding.against and t"{finding.against:number}",
        "B": t"{b:number} (1 / B = {reciprocal:number})",
        "Holds for": t"sizes of H1 in {region(finding):number}",
        "Largest B": best and _largest(best[0], best[1], finding.threshold),
        "Note": finding.notes and t"{finding.notes}",
    }
    rows = [[t"{label:words}", text] for label, text in lines.items() if isinstance(text, Template)]
    return markup.paragraphs([title, markup.table([], rows, [False, False])])


def _largest(size: float, log_bf: float, threshold: float) -> Template:
    where = {0: t"as the size shrinks to 0", math.inf: t"as the size grows"}
    place = where.get(size, t"at size {rounding.size(size):number}")
    remark = t": no size of H1 beats H0" if log_bf <= 0 else t""
    return t"{rounding.bayes_factor(log_bf, threshold):number}, {place}{remark}"


def summary_of_many(
    findings: Sequence[Finding], total: int, heading: str | None, markup: Markup
) -> str:
    """Summarise the first of `total` rows."""
    shown = f" (the first {len(findings)} shown)" if total > len(findings) else ""
    title = f"Bayes factors for {counted(total, 'row')}{shown}"
    if not findings:
        return title
    return markup.paragraphs([title, results_table(findings, markup, Style(), heading)])
