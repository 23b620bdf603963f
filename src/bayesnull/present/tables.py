"""Results tables."""

import math
from collections.abc import Sequence

from bayesnull.present import rounding
from bayesnull.present.finding import Finding
from bayesnull.present.markup import Markup
from bayesnull.present.sentences import measured

# Heading, whether it is a statistical symbol, and whether its cells align to the right.
_COLUMNS = (
    ("Term", False, False),
    ("Successes", False, True),
    ("Trials", False, True),
    ("M", True, True),
    ("Null", False, True),
    ("SE", True, True),
    ("Corrected SE", False, True),
    ("t", True, True),
    ("df", True, True),
    ("p", True, True),
    ("H1", False, False),
    ("H0", False, False),
    ("B", True, True),
    ("RR", False, False),
    ("Evidence", False, False),
)


def results_table(findings: Sequence[Finding], markup: Markup, symbol: str = "M") -> str:
    """Write one line per finding, leaving out columns that no finding fills."""
    rows = [_cells(finding, markup) for finding in findings]
    filled = {name for cells in rows for name in cells} or {"B"}
    columns = [column for column in _COLUMNS if column[0] in filled]
    header = [
        markup.italic(symbol if name == "M" else name) if is_symbol else name
        for name, is_symbol, _ in columns
    ]
    body = [[cells.get(name, "") for name, _, _ in columns] for cells in rows]
    return markup.table(header, body, [right for _, _, right in columns])


def _cells(finding: Finding, markup: Markup) -> dict[str, str]:
    numbers: dict[str, str] = {}
    if not math.isnan(finding.successes + finding.trials):
        numbers |= {"Successes": f"{finding.successes:.0f}", "Trials": f"{finding.trials:.0f}"}
    if abs(finding.null) > 0:
        numbers["Null"] = f"{finding.null:g}"
    if math.isfinite(finding.t + finding.df):
        numbers["t"], numbers["df"] = rounding.statistic(finding.t), rounding.degrees(finding.df)
        numbers["p"] = rounding.p_value(finding.t, finding.df)
    if finding.verdict is not None:
        numbers["H1"], numbers["Evidence"] = finding.notation or "", finding.verdict
        numbers["B"] = rounding.bayes_factor(finding.log_bf, finding.threshold)
        numbers["RR"] = rounding.region(finding.lower, finding.upper, finding.size)
        if finding.against is not None:
            numbers["H0"] = finding.against
    cells = {name: markup.number(text) for name, text in numbers.items()}
    if not math.isnan(finding.estimate + finding.se):
        cells["M"] = measured(finding.estimate, finding, markup)
        cells["SE"] = measured(finding.se, finding, markup)
        if finding.was_corrected:
            cells["Corrected SE"] = measured(finding.se_corrected, finding, markup)
    if finding.term is not None:
        cells["Term"] = markup.escape(finding.term)
    return cells
