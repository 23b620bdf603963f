"""APA-style sentences."""

import math
from collections.abc import Sequence

from bayesnull.present import rounding
from bayesnull.present.finding import Finding
from bayesnull.present.markup import Markup

_COMBINED = {"independent": "each with its own effect", "common": "with one common effect"}


def report(findings: Sequence[Finding], markup: Markup, symbol: str) -> str:
    """Write one sentence per finding."""
    return markup.paragraphs([_sentence(finding, markup, symbol) for finding in findings])


def _sentence(finding: Finding, markup: Markup, symbol: str) -> str:
    name = "" if finding.term is None else f"{markup.escape(finding.term)}: "
    if finding.verdict is None:
        return f"{name}{conclusion(finding)}."
    region = markup.number(rounding.region(finding.lower, finding.upper, finding.size))
    parts = [*data_clauses(finding, markup, symbol), b_clause(finding, markup), f"RR {region}"]
    return f"{name}{', '.join(parts)}: {conclusion(finding)}."


def conclusion(finding: Finding) -> str:
    """Say what the data show."""
    if finding.verdict is None:
        return "no result, because a value is missing"
    if finding.verdict == "insensitive":
        return "the data are insensitive"
    return f"the data support {finding.verdict}"


def b_clause(finding: Finding, markup: Markup) -> str:
    """Write B, with the model of H1 as its subscript."""
    b = markup.number(rounding.bayes_factor(finding.log_bf, finding.threshold))
    rival = "" if finding.against is None else f" against {markup.number(finding.against)}"
    model = markup.subscript(markup.number(finding.notation or ""))
    return f"{markup.italic('B')}{model} = {b}{rival}"


def data_clauses(finding: Finding, markup: Markup, symbol: str) -> list[str]:
    """Describe what was observed."""
    clauses = []
    null = f" (null = {markup.number(f'{finding.null:g}')})" if abs(finding.null) > 0 else ""
    if finding.combined:
        effect, count = finding.combined
        clauses.append(f"{count:,} row{'s' * (count > 1)}, {_COMBINED[effect]}")
    if not math.isnan(finding.successes + finding.trials):
        clauses.append(f"{finding.successes:.0f} of {finding.trials:.0f} trials{null}")
    if not math.isnan(finding.estimate + finding.se):
        estimate, se = (
            measured(value, finding, markup) for value in (finding.estimate, finding.se)
        )
        if finding.was_corrected:
            se += f" (corrected to {measured(finding.se_corrected, finding, markup)})"
        clauses += [f"{markup.italic(symbol)} = {estimate}{null}", f"{markup.italic('SE')} = {se}"]
    if math.isfinite(finding.t + finding.df):
        t, p = rounding.statistic(finding.t), rounding.p_value(finding.t, finding.df)
        clauses.append(f"{markup.italic('t')}({rounding.degrees(finding.df)}) = {markup.number(t)}")
        clauses.append(f"{markup.italic('p')} {markup.number(f'= {p}' if p[0] == '.' else p)}")
    return clauses


def measured(value: float, finding: Finding, markup: Markup) -> str:
    """Write a value in the estimate's units."""
    return markup.number(rounding.measurement(value, finding.se))


def homogeneity_sentence(
    log_bf: float, threshold: float, verdict: str, subjects: int, method: str, markup: Markup
) -> str:
    """Say whether subjects differ in their rate of success."""
    b = markup.number(rounding.bayes_factor(log_bf, threshold))
    how = " (Schwarz criterion)" if method == "schwarz" else ""
    shown = {"H1": "support different rates", "H0": "support a common rate"}
    return (
        f"{subjects:,} subjects, {markup.italic('B')} = {b}{how} for one rate each over a common "
        f"rate: the data {shown.get(verdict, 'are insensitive')}."
    )
