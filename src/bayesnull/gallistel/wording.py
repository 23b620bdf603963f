"""Sentences and a methods paragraph for rival theories."""

from collections.abc import Iterator
from importlib.metadata import version
from string.templatelib import Template

from bayesnull.gallistel.rivals import Factor
from bayesnull.gallistel.stretching import LARGEST_FACTOR
from bayesnull.gallistel.study import Study, Theory
from bayesnull.present import rounding
from bayesnull.present.finding import Finding
from bayesnull.present.markup import joined
from bayesnull.present.methods import in_words as in_words
from bayesnull.present.sentences import region
from bayesnull.priors import Prior

_CORRECTED_BELOW_DF = 30


def sentence(finding: Finding, theory: Theory, first: Theory, varied: Theory | None) -> Template:
    """State B for one theory over the first, and the region of the one whose size was varied."""
    b = rounding.bayes_factor(finding.log_bf, finding.threshold)
    text = t"*B* = {b:number} for {_named(theory)} over {_named(first)}"
    if varied is not None:
        whose = t"" if varied is theory else t" for {_named(varied)}"
        text += t", RR {region(finding):number}{whose}"
    if finding.verdict == "insensitive":
        return text + t": the data are insensitive."
    return text + t": the data support {_named(theory if finding.verdict == 'H1' else first)}."


def methods(study: Study, threshold: float) -> Template:
    """State the likelihood, each theory's predictions, and the thresholds."""
    return joined(" ", _method_sentences(study, threshold))


def _method_sentences(study: Study, threshold: float) -> Iterator[Template]:
    is_t = study.likelihood in {"auto", "t"} and study.fewest_df < float("inf")
    likelihood = t"a scaled and shifted *t*" if is_t else t"a normal"
    yield (
        t"Bayes factors (*B*) between theories (Gallistel, 2009) were computed with bayesnull "
        t"{version('bayesnull')}, using {likelihood} likelihood for each group mean."
    )
    if study.is_pooled:
        yield t"Standard errors came from the *SD* pooled over all groups."
    if study.likelihood == "corrected" and study.fewest_df < _CORRECTED_BELOW_DF:
        yield (
            t"Standard errors with fewer than 30 degrees of freedom were multiplied by "
            t"1 + 20/*df*² (Dienes, 2015)."
        )
    for theory in study.theories:
        clauses = (
            t"the mean of {study.name(at)} {_prediction(each, study.name(theory.control))}"
            for at, each in theory.stated.items()
        )
        yield t"Under {_named(theory)}, {joined('; ', clauses)}."
    level = rounding.constant(threshold)
    yield (
        t"Any mean that a theory did not predict had a flat prior. *B* above {level:number} was "
        t"taken as evidence for a theory over {_named(study.theories[0])}, *B* below "
        t"1/{level:number} as the reverse, and any value in between as showing that the data are "
        t"insensitive. The robustness region (RR) is the range of sizes of a theory's predictions "
        t"over which that conclusion holds."
    )
    if any(
        isinstance(each, Factor) for theory in study.theories for each in theory.stated.values()
    ):
        yield (
            t"A factor's size is the largest fold change that it allows, and was varied by raising "
            t"its limits to a power, as far as {rounding.size(LARGEST_FACTOR):number}-fold."
        )


def _prediction(prediction: Prior | Factor, control: str) -> Template:
    if isinstance(prediction, Prior):
        return t"was that of {control} plus an increment modelled as {in_words(prediction)}"
    lower, upper = map(rounding.constant, prediction.limits())
    if prediction.upper is not None:
        return (
            t"was {lower:number} to {upper:number} times that of {control}, uniformly on the "
            t"{prediction.axis} axis"
        )
    if prediction.lower == 1:
        return t"equalled that of {control}"
    return t"was {lower:number} times that of {control}"


def _named(theory: Theory) -> Template:
    return t"“{str(theory.name)}”"
