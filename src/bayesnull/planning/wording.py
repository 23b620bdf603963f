"""A plan in words: what it assumes, and the paragraph for a preregistration."""

from collections.abc import Iterator
from importlib.metadata import version
from string.templatelib import Template

import pandas as pd

from bayesnull.engine.likelihoods import Purpose, likelihood_for
from bayesnull.planning.study import Rule, Study
from bayesnull.present import rounding
from bayesnull.present.markup import Markup, joined
from bayesnull.present.methods import LIKELIHOOD_WORDS, in_words


def percent(chance: float) -> str:
    """Write a chance to a tenth of a percent, and never as certain or impossible."""
    if not 0.001 <= chance <= 0.999:
        return "under 0.1%" if chance < 0.001 else "over 99.9%"
    return f"{100 * chance:.3g}%" if chance >= 0.1 else f"{100 * chance:.2g}%"


def passing(threshold: float) -> Template:
    """Write the B that supports H1, or for a threshold under 1, the B that supports H0."""
    if threshold > 1:
        return t"*B* > {rounding.constant(threshold):number}"
    reciprocal, plain = f"1/{rounding.constant(1 / threshold)}", rounding.constant(threshold)
    return t"*B* < {min(reciprocal, plain, key=lambda text: len(text.removeprefix('1/'))):number}"


def assumed(study: Study, name: str) -> Template:
    """State the truth under H1 or under H0."""
    subject = t"*d*" if study.prior.standardized else t"the effect"
    return t"{subject} is {study.truths[name].words}"


def assumptions(study: Study) -> list[Template]:
    """State the truths and the noise, as two sentences."""
    return [
        t"Under H1 {assumed(study, 'H1')}; under H0 {assumed(study, 'H0')}.",
        noise(study),
    ]


def noise(study: Study) -> Template:
    """State the design and the SD."""
    sd = t"" if study.prior.standardized else t" with *SD* {rounding.size(study.sd):number}"
    design = "one sample or pairs" if study.groups == 1 else "two equal groups; *n* is the total"
    return t"Scores are normal{sd}, in {design:words}."


def schedule(rule: Rule) -> Template:
    """Say when the data are tested."""
    first, last = rule.looks[0], rule.looks[-1]
    if first == last:
        return t"once, at *n* = {last:,}"
    gaps = {after - before for before, after in zip(rule.looks, rule.looks[1:-1], strict=False)}
    if not gaps:
        return t"at *n* = {first:,} and at *n* = {last:,}"
    # Two groups grow in pairs, so an odd step gives two gaps in turn.
    gap = " or ".join(f"{each:,}" for each in sorted(gaps))
    often = "each participant" if gaps == {1} else f"every {gap} participants"
    return t"at *n* = {first:,}, then after {often}, up to *n* = {last:,}"


def preregistration(study: Study, rule: Rule, summary: pd.DataFrame, markup: Markup) -> str:
    """State the test, the stopping rule, and how the rule behaved in simulation."""
    return markup.write(joined(" ", [*_test(study), *_rule(rule), *_found(study, rule, summary)]))


def _test(study: Study) -> Iterator[Template]:
    against = next(iter(study.settings.rivals), None)
    purpose: Purpose = "estimation" if against else "test"
    name = likelihood_for(str(study.settings.likelihood), study.prior.quantity, purpose).name
    yield (
        t"We will compute the Bayes factor (*B*) for H1 over H0 with bayesnull "
        t"{version('bayesnull')}, using {LIKELIHOOD_WORDS[name]:words}."
    )
    if name in ("corrected", "guarded"):
        yield (
            t"With fewer than 30 degrees of freedom, the standard error will be multiplied by "
            t"1 + 20/*df*² (Dienes, 2015)."
        )
    if name == "guarded":
        yield (
            t"It will be enlarged as needed to keep the normal's *p* at least half that of the "
            t"*t*-test."
        )
    yield t"H1 will be modelled as {in_words(study.prior)}."
    h0 = t"modelled as {in_words(against)}" if against else t"an effect of exactly 0"
    yield t"H0 will be {h0}."


def _rule(rule: Rule) -> Iterator[Template]:
    yield t"We will test {schedule(rule)}."
    yield (
        t"We will stop with evidence for H1 if {passing(rule.upper)}, or for H0 if "
        t"{passing(rule.lower)}; if neither happens, we will report the data as insensitive."
    )


def _found(study: Study, rule: Rule, summary: pd.DataFrame) -> Iterator[Template]:
    def share(rate: float) -> str:
        return {0.0: "none", 1.0: "all"}.get(rate) or percent(rate)

    yield t"We simulated {rule.studies:,} studies under each hypothesis (seed {rule.seed})."
    yield noise(study)
    for name, other in (("H1", "H0"), ("H0", "H1")):
        row = summary.loc[name].to_dict()
        yield (
            t"If {assumed(study, name)} ({name:words}), {share(row[name])} of the studies stopped "
            t"for {name:words}, {share(row[other])} stopped for {other:words} and "
            t"{share(row['insensitive'])} ended insensitive; the median *n* was "
            t"{row['median_n']:,.0f}, and 90% had ended by *n* = {row['n_90']:,.0f}."
        )
