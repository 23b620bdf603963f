"""The paragraph for a paper's methods section."""

from collections.abc import Sequence

from bayesnull.present.finding import Finding
from bayesnull.present.markup import Markup

_MOST_MODELS = 8
_LIKELIHOODS = {
    "normal": "a normal likelihood",
    "t": "a scaled and shifted t likelihood (Dienes & Mclatchie, 2018)",
    "noncentral": "the noncentral t likelihood",
    "binomial": "a binomial likelihood",
}
_LIKELIHOODS["corrected"] = _LIKELIHOODS["normal"]
_CORRECTION = (
    "Standard errors with fewer than 30 degrees of freedom were multiplied by 1 + 20/df² "
    "(Dienes, 2015)."
)
_FAMILIES = {
    "H(": "a half-normal distribution (mode, SD)",
    "N(": "a normal distribution (mean, SD)",
    "U[": "a uniform distribution",
    "t(": "a t distribution (location, scale, df)",
    "C(": "a Cauchy distribution (location, scale)",
    "HC(": "a half-Cauchy distribution (mode, scale)",
    "Point(": "one exact effect",
    "Beta(": "a beta distribution on the proportion",
    "JZS": "a Cauchy distribution on Cohen's d (Rouder et al., 2009)",
    "d ~": "a distribution on Cohen's d",
}
_COMBINED = {
    "independent": "Each of the {} rows had its own effect, so the Bayes factors were multiplied.",
    "common": "The {} rows shared one effect, so their likelihoods were multiplied.",
}


def methods_paragraph(findings: Sequence[Finding], markup: Markup) -> str:
    """State the likelihood, H1, H0 and thresholds of the findings."""
    b = markup.italic("B")
    opening = f"Bayes factors ({b}) were computed with bayesnull."
    if not findings:
        return opening
    likelihoods = dict.fromkeys(_LIKELIHOODS[finding.likelihood] for finding in findings)
    parts = [opening, markup.escape(f"The data were modelled with {' and '.join(likelihoods)}.")]
    first = findings[0]
    if any(f.was_corrected or (f.combined and f.likelihood == "corrected") for f in findings):
        parts.append(markup.escape(_CORRECTION))
    parts += [_h1(findings, markup), _h0(findings, markup)]
    if first.combined:
        parts.append(_COMBINED[first.combined[0]].format(first.combined[1]))
    parts.append(
        f"{b} above {first.threshold:g} was taken as evidence for H1, {b} below "
        f"1/{first.threshold:g} as evidence for H0, and values in between as insensitive. "
        "Each robustness region (RR) is the range of sizes of H1 that gives the same conclusion."
    )
    return " ".join(parts)


def _h1(findings: Sequence[Finding], markup: Markup) -> str:
    terms: dict[str, list[str]] = {}
    for finding in findings:
        terms.setdefault(finding.notation or "", []).append(finding.term or "")
    if len(terms) > _MOST_MODELS or "per row" in terms:
        return "H1 was modelled separately for each row."
    models = []
    for notation, names in terms.items():
        model = markup.number(notation) + _explained(notation)
        if len(terms) > 1:
            listed = ", ".join(names) if len(names) <= _MOST_MODELS else f"{len(names)} rows"
            model += f", for {markup.escape(listed)}"
        models.append(model)
    return f"H1 was modelled as {'; as '.join(models)}."


def _explained(notation: str) -> str:
    family = next((text for start, text in _FAMILIES.items() if notation.startswith(start)), None)
    if family is None:
        return ""
    if notation.startswith("JZS"):
        family += "" if "(" in notation else " with scale 0.707"
        family += {"+": ", positive effects only", "-": ", negative effects only"}.get(
            notation[3:4], ""
        )
    return f", {family}"


def _h0(findings: Sequence[Finding], markup: Markup) -> str:
    rivals = {finding.against for finding in findings}
    if rivals == {None}:
        nulls = {finding.null for finding in findings if abs(finding.null) >= 0} or {0.0}
        value = markup.number(f"{nulls.pop():g}") if len(nulls) == 1 else "each row's null value"
        return f"H0 was a point null at {value}."
    if len(rivals) > 1 or "per row" in rivals:
        return "H0 was modelled separately for each row."
    notation = rivals.pop() or ""
    return f"H0 was modelled as {markup.number(notation)}{_explained(notation)}."
