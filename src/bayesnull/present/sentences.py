"""APA-style sentences."""

import math
from collections.abc import Sequence

from bayesnull.errors import BayesNullError
from bayesnull.present import rounding
from bayesnull.present.finding import FISHER_Z, SCALES, SEVERAL, Finding
from bayesnull.present.markup import Markup

_COMBINED = {"independent": "each with its own effect", "common": "sharing one effect"}


def report(findings: Sequence[Finding], markup: Markup, symbol: str) -> str:
    """Write one sentence per finding."""
    check_symbol(symbol)
    return markup.paragraphs([_sentence(finding, markup, symbol) for finding in findings])


def check_symbol(symbol: object) -> None:
    """Refuse a name for the estimate that cannot be printed."""
    if not isinstance(symbol, str) or not symbol.strip():
        raise BayesNullError(f"symbol must be text, such as 'b' for a slope, not {symbol!r}.")


def _sentence(finding: Finding, markup: Markup, symbol: str) -> str:
    name = "" if finding.term is None else f"{markup.escape(finding.term)}: "
    if finding.verdict is None:
        return f"{name}{conclusion(finding)}."
    parts = [*data_clauses(finding, markup, symbol), _b_clause(finding, markup)]
    ending = markup.prose(f"RR {region(finding)}: {conclusion(finding)}.")
    return f"{name}{', '.join(parts)}, {ending}"


def region(finding: Finding) -> str:
    """Write the robustness region. Priors of several sizes are stretched by a common factor."""
    ends = rounding.region(finding.lower, finding.upper, finding.size)
    return f"{ends} × each size" if finding.notation == SEVERAL else ends


def conclusion(finding: Finding) -> str:
    """Say what the data show."""
    if finding.verdict is None:
        return "no result, because a value is missing"
    if finding.verdict == "insensitive":
        return "the data are insensitive"
    return f"the data support {finding.verdict}"


def _b_clause(finding: Finding, markup: Markup) -> str:
    """Write B, with the model of H1 as its subscript."""
    b = markup.number(rounding.bayes_factor(finding.log_bf, finding.threshold))
    against = "each one's own H0" if finding.against == SEVERAL else finding.against
    rival = "" if against is None else f" against {markup.prose(against)}"
    several = finding.notation == SEVERAL
    model = "" if several else markup.subscript(markup.number(finding.notation or ""))
    return f"{markup.italic('B')}{model} = {b}{rival}"


def data_clauses(finding: Finding, markup: Markup, symbol: str) -> list[str]:
    """Describe what was observed."""
    clauses = []
    null = ""
    if abs(finding.null) > 0:
        null = f" (null = {markup.number(rounding.constant(finding.null))})"
    if finding.combined:
        effect, count = finding.combined
        clauses.append(f"{counted(count, 'data set')}, {_COMBINED[effect]}")
    if not math.isnan(finding.successes + finding.trials):
        hits = counted(finding.successes, "success", "es")
        clauses.append(f"{hits} in {counted(finding.trials, 'trial')}{null}")
    if not math.isnan(finding.estimate + finding.se):
        estimate, se = (
            measured(value, finding, markup) for value in (finding.estimate, finding.se)
        )
        if finding.was_corrected:
            se = "{} (corrected to {})".format(
                *map(markup.number, rounding.told_apart(finding.se, finding.se_corrected))
            )
        if finding.scale == FISHER_Z:
            r = markup.number(rounding.correlation(math.tanh(finding.estimate)))
            clauses.append(f"{markup.italic('r')} = {r}")
        name = estimate_name(finding.scale, symbol, markup)
        clauses += [f"{name} = {estimate}{null}", f"{markup.italic('SE')} = {se}"]
    if math.isfinite(finding.t + finding.df):
        t, p = rounding.statistic(finding.t), rounding.p_value(finding.t, finding.df)
        clauses.append(f"{markup.italic('t')}({rounding.degrees(finding.df)}) = {markup.number(t)}")
        clauses.append(f"{markup.italic('p')} {markup.number(f'= {p}' if p[0] == '.' else p)}")
    return clauses


def estimate_name(scale: str | None, symbol: str, markup: Markup) -> str:
    """Name an estimate by its scale, if it has a special one."""
    return markup.italic(symbol) if scale is None else markup.prose(SCALES[scale])


def counted(count: float, noun: str, plural: str = "s") -> str:
    """Write a count with its noun."""
    return f"{count:,.0f} {noun}{'' if count == 1 else plural}"


def measured(value: float, finding: Finding, markup: Markup) -> str:
    """Write a value in the estimate's units."""
    return markup.number(rounding.measurement(value, finding.se))
