"""The paragraph for a paper's methods section, with its priors in words."""

import math
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from itertools import batched
from string.templatelib import Template
from typing import NamedTuple

import numpy as np

from bayesnull.present import rounding
from bayesnull.present.markup import Markup, joined
from bayesnull.present.references import cited_in
from bayesnull.priors import (
    JZS,
    Beta,
    Cauchy,
    HalfCauchy,
    HalfNormal,
    Normal,
    Point,
    Prior,
    Standardized,
    StretchedBeta,
    StudentT,
    Uniform,
)
from bayesnull.priors.cuts import Cut
from bayesnull.priors.parameters import as_text

MOST_NAMED = 8
LIKELIHOOD_WORDS = {
    "corrected": "a normal likelihood",
    "guarded": "a normal likelihood",
    "matched": "a normal likelihood",
    "normal": "a normal likelihood",
    "t": "a scaled and shifted *t* likelihood (Dienes & Mclatchie, 2018)",
    "noncentral": "a noncentral *t* likelihood",
    "joint": "a multivariate *t* likelihood",
    "joint normal": "a multivariate normal likelihood",
    "joint matched": "a multivariate normal likelihood matched to each *p*",
    "noncentral F": "a noncentral *F* likelihood",
    "binomial": "a binomial likelihood",
    "correlation": "the exact likelihood of Pearson's *r* (Ly, Verhagen & Wagenmakers, 2016)",
}
_DF_RULES = {
    "Satterthwaite": "Degrees of freedom were found by the method of Satterthwaite (1946)",
    "Bell and McCaffrey": "Degrees of freedom were found by the method of Bell and McCaffrey "
    "(2002)",
    "residual": "Degrees of freedom were the model's residual ones",
    "Greenhouse and Geisser": "Within-subject terms had the degrees of freedom of Greenhouse and "
    "Geisser (1959) where variances were pooled",
    "Brunner, Dette and Munk": "ANOVA terms whose variances were not pooled were tested after "
    "Brunner, Dette and Munk (1997), which assumes neither equal variances nor sphericity",
}
_COMBINED = {
    "independent": "Under H1 each of the {:,} data sets had its own effect, so their Bayes "
    "factors were multiplied (Gallistel, 2009).",
    "random": "The effects of the {:,} data sets were assumed to be normally distributed, and the "
    "hypotheses concerned their mean.",
    "common": "The {:,} data sets were assumed to share one effect, so their likelihoods were "
    "multiplied.",
}
# Each family's name, its parameters in words, and what its size is. "|" separates the size when
# the centre is not zero from the size when it is.
_FAMILIES: dict[type[Prior], tuple[str, str, str]] = {
    HalfNormal: ("a half-normal distribution", "with mode 0 and *SD* {size}{side}", "SD"),
    HalfCauchy: ("a half-Cauchy distribution", "with mode 0 and scale {size}{side}", "scale"),
    Normal: ("a normal distribution", "with mean {centre} and *SD* {scale}", "mean|SD"),
    Cauchy: ("a Cauchy distribution", "with location {centre} and scale {scale}", "location|scale"),
    JZS: ("a Cauchy distribution", "with location 0 and scale {size}{side}", "scale"),
    StudentT: (
        "a *t* distribution",
        "with location {centre}, scale {scale} and *df* = {0}",
        "location|scale",
    ),
    Uniform: ("a uniform distribution", "from {lower} to {upper}", "outer limit"),
    Point: ("an exact effect", "of {centre}", "predicted effect"),
    Beta: ("a beta distribution", "with *a* = {0} and *b* = {1}", "precision a + b"),
    StretchedBeta: ("a stretched beta distribution", "with width κ = {0}{side}", "width κ"),
}
_OTHER = ("a custom distribution", "", "")


class Model(NamedTuple):
    """A model of H1, the number of rows that it is for, and the names of the first few."""

    prior: Prior
    rows: int
    names: Sequence[str]


class Method(NamedTuple):
    """How some rows were analysed."""

    likelihoods: Sequence[str]
    corrected: bool
    guarded: bool
    """Whether any SE was enlarged past the small-df correction."""
    df_rules: Sequence[str]
    fisher_z: bool
    ratios: bool
    has_p: bool
    models: Sequence[Model]
    against: Sequence[Prior | None]
    """The distinct models of H0. None is the point null."""
    null: float
    """NaN if it differs between rows."""
    thresholds: Sequence[float]
    """The distinct thresholds, in ascending order."""
    combined: tuple[str, int] | None
    ranks: bool = False
    heterogeneity: Prior | None = None


def methods_paragraph(method: Method, markup: Markup, references: bool = False) -> str:
    """State the likelihood, H1, H0 and thresholds."""
    text = joined(" ", _sentences(method, markup))
    cited = cited_in(Markup().write(text), markup) if references else []
    return markup.paragraphs([markup.write(text), *cited])


def _sentences(method: Method, markup: Markup) -> Iterator[Template]:
    likelihoods = " and ".join(dict.fromkeys(LIKELIHOOD_WORDS[name] for name in method.likelihoods))
    yield (
        t"Bayes factors (*B*) for H1 over H0 were computed with bayesnull {version('bayesnull')}, "
        t"using {likelihoods:words}."
    )
    if method.corrected:
        mixed = {"normal", "t"} & set(method.likelihoods)
        yield (
            t"{'In some tests, standard' if mixed else 'Standard'} errors with fewer than 30 "
            t"degrees of freedom were multiplied by 1 + 20/*df*² (Dienes, 2015)."
        )
    if method.guarded:
        yield (
            t"Where the normal's *p* would have been under half that of the *t*-test, the standard "
            t"error was enlarged until it was half."
        )
    if "matched" in method.likelihoods:
        yield (
            t"Under the normal likelihood, *t* was replaced by the *z* with the same *p*, and the "
            t"standard error was multiplied by the root of (*df* + *t*²)/(*df* + 1)."
        )
    for rule in method.df_rules:
        yield t"{_DF_RULES.get(rule, f'Degrees of freedom followed {rule}')}."
    if method.fisher_z:
        yield t"Correlations were tested, and H1 stated, as Fisher's *z*."
    if method.ratios:
        yield t"Ratios were tested, and H1 stated, as their natural logs."
    if method.ranks:
        yield t"Ranks were tested by a normal approximation to the rank-biserial correlation."
    if method.ranks and "noncentral" in method.likelihoods:
        yield t"For Cohen's *d*, their efficiency was taken as 3/π of the *t*-test's."
    yield from _h1(method.models, markup)
    is_raw = any(model.prior.quantity == "effect" for model in method.models)
    if is_raw and list(method.likelihoods) == ["correlation"]:
        yield t"H1 described the correlation itself, and was kept between −1 and 1."
    if any(name.startswith("joint") or name == "noncentral F" for name in method.likelihoods):
        yield (
            t"In a term with several degrees of freedom, the model of H1 applied to each of its "
            t"orthogonal differences, which shared one variance."
        )
    yield _h0(method, markup)
    if method.combined:
        yield t"{_COMBINED[method.combined[0]].format(method.combined[1]):words}"
    if method.heterogeneity:
        yield t"Under both, the *SD* between data sets followed {in_words(method.heterogeneity)}."
    yield thresholds_sentence([rounding.constant(each) for each in method.thresholds])
    sizes = {size_name(model.prior) for model in method.models}
    size = t"" if len(sizes) > 1 or "" in sizes else t", as measured by its {sizes.pop()},"
    yield (
        t"The robustness region (RR) is the range of sizes of H1{size} over which that "
        t"conclusion holds."
    )
    if method.has_p:
        yield t"All *p* values are two-sided and unadjusted."


def _h1(models: Sequence[Model], markup: Markup) -> Iterator[Template]:
    alike: dict[str, list[Model]] = {}
    for model in models:
        alike.setdefault(markup.write(in_words(model.prior)), []).append(model)
        if len(alike) > MOST_NAMED:
            yield t"H1 was modelled separately for each test."
            return
    for group in alike.values():
        count, names = sum(m.rows for m in group), [name for m in group for name in m.names]
        terms = f"{count:,} tests" if count > MOST_NAMED else _listed(names, "and")
        subject = t"For {terms}, " if len(alike) > 1 else t""
        yield t"{subject}H1 was modelled as {in_words(group[0].prior)}."


def _h0(method: Method, markup: Markup) -> Template:
    null = "each test's null value" if math.isnan(method.null) else rounding.constant(method.null)
    if method.ratios and abs(method.null) > 0:
        null = f"the log of {rounding.constant(math.exp(method.null))}"
    if len(method.against) == 1 and method.against[0] is None and method.null != 0:
        return t"H0 was a point null at {null:number}, from which effects were measured."
    origin = t"" if method.null == 0 else t" Effects were measured from {null:number}."
    if len(method.against) > MOST_NAMED:
        return t"H0 was set separately for each test.{origin}"
    described = [
        t"an effect of exactly 0" if prior is None else t"modelled as {in_words(prior)}"
        for prior in method.against
    ]
    distinct = {markup.write(words): words for words in described}
    opening = t"Depending on the test, " if len(distinct) > 1 else t""
    return t"{opening}H0 was {joined(', or was ', distinct.values())}.{origin}"


def thresholds_sentence(levels: Sequence[str]) -> Template:
    """Say which values of B count as evidence."""
    upper, lower = levels[0], f"1/{levels[0]}"
    if len(levels) > 1:
        few = len(levels) <= MOST_NAMED
        values = _listed(levels, "or") if few else f"from {levels[0]} to {levels[-1]}"
        upper, lower = f"each test's own threshold ({values})", "its reciprocal"
    return (
        t"*B* above {upper:number} was taken as evidence for H1, *B* below {lower:number} as "
        t"evidence for H0, and any value in between as showing that the data are insensitive."
    )


def _listed(names: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def in_words(prior: Prior) -> Template:
    """Describe a prior, with its notation."""
    core = _core(prior)
    name, detail, _ = _FAMILIES.get(type(core), _OTHER)
    if prior.standardized:
        name += " on Cohen's *d*"
    elif prior.quantity == "proportion":
        name += " on the proportion"
    elif prior.quantity == "correlation":
        name += " on the correlation"
    if any(np.ndim(value) for value in prior.parameters()):
        return t"{name:words}, set separately for each test"
    form, cut = core.form(), prior.form()
    numbers = {"centre": form.location, "scale": form.scale, "size": core.size}
    numbers |= {"lower": form.lower, "upper": form.upper}
    side = "positive" if form.lower == 0 else "negative" if form.upper == 0 else ""
    detail = detail.format(
        *(as_text(getattr(core, "df", value)) for value in form.shape),
        side=side and f", for {side} effects only",
        **{key: as_text(value) for key, value in numbers.items()},
    )
    if (cut.lower, cut.upper) != (form.lower, form.upper):
        detail += f", truncated to [{as_text(cut.lower)}, {as_text(cut.upper)}]"
    for lower, upper in batched(cut.gaps, 2, strict=True):
        detail += f", with [{as_text(lower)}, {as_text(upper)}] left out"
    source = " (Rouder et al., 2009)" if isinstance(core, JZS) else ""
    words = f"{name} {detail}".replace(" ,", ",").strip() + source
    return t"{words:words}, written {prior.notation:number}"


def size_name(prior: Prior) -> str:
    """Say which parameter is the prior's size, or nothing if no one word fits."""
    core = _core(prior)
    names = _FAMILIES.get(type(core), _OTHER)[2].split("|")
    centred = np.equal(core.form().location, 0)
    if len(names) == 1 or not centred.any():
        return names[0]
    return names[1] if centred.all() else ""


def _core(prior: Prior) -> Prior:
    while isinstance(prior, Cut | Standardized):
        prior = prior.prior
    return prior
