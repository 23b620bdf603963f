"""APA-style sentences."""

import math
from collections.abc import Iterator, Sequence
from string.templatelib import Template

from scipy.special import chdtrc, fdtrc, stdtr, stdtrit

from bayesnull.present import rounding
from bayesnull.present.finding import (
    CORRELATION,
    FISHER_SCALES,
    OPPOSITE,
    RANKS,
    RATIOS,
    SCALES,
    SEVERAL,
    Finding,
    Style,
)
from bayesnull.present.markup import Markup, joined

_COMBINED = {
    "independent": "each with its own effect",
    "common": "sharing one effect",
    "random": "with random effects",
}
_DESPITE = {
    "H0": "the data count against H1, but not for a null effect, as",
    "insensitive": "B is insensitive, but",
    "H1": "H1 fits less badly than H0, but",
}


def report(findings: Sequence[Finding], markup: Markup, style: Style) -> str:
    """Write one sentence per finding."""
    return markup.paragraphs([markup.write(_sentence(finding, style)) for finding in findings])


def _sentence(finding: Finding, style: Style) -> Template:
    name = t"" if finding.term is None else t"{finding.term}: "
    note = t" Note: {finding.notes}." if finding.notes else t""
    if finding.verdict is None:
        return t"{name}{conclusion(finding):words}.{note}"
    clauses = joined(", ", [*data_clauses(finding, style), _b_clause(finding)])
    ending = t"{conclusion(finding):words}.{_posterior_sentence(finding, style)}"
    return t"{name}{clauses}, RR {region(finding):number}{_units(finding, style)}: {ending}{note}"


def _posterior_sentence(finding: Finding, style: Style) -> Template:
    if finding.posterior is None or math.isnan(finding.posterior.median):
        return t""
    sd, *values, level = finding.posterior
    name, unit = t"the effect", sd or abs(values[0]) or 1.0
    median, lower, upper = (style.number(value, unit) for value in values)
    if finding.is_standardized:
        name = t"*d*"
    elif finding.scale in RATIOS:
        name = t"the ratio"
        median, lower, upper = (rounding.ratio(finding.null + value, unit) for value in values)
    elif abs(finding.null) > 0:
        name = t"the difference from the null"
    elif finding.scale in FISHER_SCALES:
        name = t"{SCALES[finding.scale]:words}"
    return (
        t" Under H1, {name} has a median of {median:number}{_units(finding, style)}, "
        t"{level * 100:g}% credible interval [{lower:number}, {upper:number}]."
    )


def _units(finding: Finding, style: Style) -> Template:
    """Give the units of a size of H1, which are the estimate's only for one raw prior."""
    is_raw = not finding.is_standardized and finding.notation != SEVERAL
    return style.suffix if is_raw and has_units(finding) else t""


def has_units(finding: Finding) -> bool:
    """Say whether the user's units apply. Ratios and correlations have none."""
    return finding.scale not in (*RATIOS, *FISHER_SCALES, CORRELATION, RANKS)


def region(finding: Finding) -> str:
    """Write the robustness region. Priors of several sizes are stretched by a common factor."""
    ends = rounding.region(finding.lower, finding.upper, finding.size)
    if finding.notation == SEVERAL:
        return f"{ends} × each size"
    if finding.scale in RATIOS and not finding.is_standardized:
        return f"{ends} (ratios of {as_ratios(finding, finding.lower, finding.upper)})"
    return ends


def as_ratios(finding: Finding, *sizes: float) -> str:
    """Write sizes of H1 as the ratios that they predict."""
    null = 0.0 if math.isnan(finding.null) else finding.null
    text = " to ".join(rounding.ratio(null + (finding.side or 1) * size) for size in sizes)
    return text if finding.side else f"{text}, either way"


def ratio_and_interval(finding: Finding) -> tuple[str, str]:
    """Write an estimate that is a log as the ratio itself, with its 95% interval."""
    reach = finding.se * stdtrit(finding.df, 0.975)
    lower, ratio, upper = (
        rounding.ratio(finding.estimate + side * reach, finding.se) for side in (-1, 0, 1)
    )
    return ratio, f"[{lower}, {upper}]"


def conclusion(finding: Finding) -> str:
    """Say what the data show."""
    if finding.verdict is None:
        return "no result" if finding.notes else "no result, because a value is missing"
    if finding.opposite:
        return f"{_DESPITE[finding.verdict]} {OPPOSITE}"
    if finding.verdict == "insensitive":
        return "the data are insensitive"
    return f"the data support {finding.verdict}"


def _b_clause(finding: Finding) -> Template:
    """Write B, with the model of H1 as its subscript."""
    model = t"" if finding.notation == SEVERAL else t"{finding.notation or '':sub}"
    clause = t"*B*{model} = {rounding.bayes_factor(finding.log_bf, finding.threshold):number}"
    if finding.scale in RATIOS and finding.notation != SEVERAL and not finding.is_standardized:
        clause += t" (size of H1: a ratio of {as_ratios(finding, finding.size):number})"
    if finding.against == SEVERAL:
        return clause + t" against each one's own H0"
    return clause if finding.against is None else clause + t" against {finding.against:number}"


def null_value(finding: Finding) -> str:
    """Write the null as the user gave it, which for a ratio is not its log."""
    return rounding.constant(math.exp(finding.null) if finding.scale in RATIOS else finding.null)


def data_clauses(finding: Finding, style: Style) -> Iterator[Template]:
    """Describe what was observed."""
    null = t" (null = {null_value(finding):number})" if abs(finding.null) > 0 else t""
    if finding.combined:
        effect, count = finding.combined
        yield t"{counted(count, 'data set')}, {_COMBINED[effect]}"
    if finding.data:
        yield t"{finding.data:words}"
    if not math.isnan(finding.successes + finding.trials):
        hits = counted(finding.successes, "success", "es")
        yield t"{hits} in {counted(finding.trials, 'trial')}{null}"
    if finding.has_estimate:
        if finding.scale in FISHER_SCALES:
            yield t"*r* = {rounding.correlation(math.tanh(finding.estimate)):number}"
        if finding.scale in RATIOS:
            ratio, interval = ratio_and_interval(finding)
            called = t"{style.symbol:symbol}" if style.symbol else t"{RATIOS[finding.scale]:words}"
            yield t"{called} = {ratio:number}{null}, 95% CI {interval:number}"
            null = t""
        estimate = style.number(finding.estimate, finding.se)
        units = style.suffix if has_units(finding) else t""
        yield t"{estimate_name([finding], style)} = {estimate:number}{units}{null}"
        se, correction = style.number(finding.se, finding.se), t""
        if finding.was_corrected:
            corrected = style.number(finding.se_corrected, finding.se)
            if style.digits is None:
                se, corrected = rounding.told_apart(finding.se, finding.se_corrected)
            correction = t" (corrected to {corrected:number})" if corrected != se else t""
        yield t"*SE* = {se:number}{units}{correction}"
    if test := significance_test(finding):
        name, df, value, p = test
        yield t"{name:words}({df}) = {value:number}"
        yield t"*p* = {p}" if p[0] == "." else t"*p* {p}"


def significance_test(finding: Finding) -> tuple[str, str, str, str] | None:
    """Write the statistic's symbol, its df, its value and p. A z test is left out."""
    if finding.combined:
        return None
    if not math.isnan(finding.r + finding.n):
        r, df = finding.r, finding.n - 2
        p = 2 * stdtr(df, -abs(r) * math.sqrt(df / ((1 - r) * (1 + r))))
        return "*r*", rounding.degrees(df), rounding.correlation(r), rounding.p_value(p)
    f, df1, df = finding.f, finding.df1, finding.df
    if math.isnan(f + df1 + df):
        if not math.isfinite(finding.t + df):
            return None
        p = 2 * stdtr(df, -abs(finding.t))
        return "*t*", rounding.degrees(df), rounding.statistic(finding.t), rounding.p_value(p)
    if df == math.inf:
        p = chdtrc(df1, df1 * f)
        return "χ²", rounding.degrees(df1), rounding.statistic(df1 * f), rounding.p_value(p)
    both = f"{rounding.degrees(df1)}, {rounding.degrees(df)}"
    return "*F*", both, rounding.statistic(f), rounding.p_value(fdtrc(df1, df, f))


def estimate_name(findings: Sequence[Finding], style: Style) -> Template:
    """Name estimates by the scale that they share, or else by the user's symbol or the source's."""
    scales = {each.scale for each in findings if each.has_estimate}
    if len(scales) > 1:
        return t"{style.symbol:symbol}" if style.symbol else t"Estimate"
    if scales and (scale := scales.pop()) is not None:
        is_renamed = style.symbol and scale in RATIOS
        return t"log {style.symbol:symbol}" if is_renamed else t"{SCALES[scale]:words}"
    symbols = {each.symbol for each in findings}
    return t"{style.symbol or (len(symbols) == 1 and symbols.pop()) or 'M':symbol}"


def counted(count: float, noun: str, plural: str = "s") -> str:
    """Write a count with its noun."""
    return f"{count:,.0f} {noun}{'' if count == 1 else plural}"
