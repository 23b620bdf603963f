"""The paragraph for a paper's methods section, with its priors in words."""

import math
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from bayesnull.present import rounding
from bayesnull.present.markup import Markup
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
    StudentT,
    Uniform,
)
from bayesnull.priors.base import Truncated
from bayesnull.priors.parameters import as_text

MOST_NAMED = 8
_LIKELIHOODS = {
    "corrected": "a normal likelihood",
    "normal": "a normal likelihood",
    "t": "a scaled and shifted *t* likelihood (Dienes & Mclatchie, 2018)",
    "noncentral": "a noncentral *t* likelihood",
    "binomial": "a binomial likelihood",
}
_CORRECTION = (
    "Standard errors with fewer than 30 degrees of freedom were multiplied by 1 + 20/*df*² "
    "(Dienes, 2015)."
)
_COMBINED = {
    "independent": "Under H1 each of the {:,} data sets had its own effect, so their Bayes "
    "factors were multiplied (Gallistel, 2009).",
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
    fisher_z: bool
    has_p: bool
    models: Sequence[Model]
    against: Sequence[Prior | None]
    """The distinct models of H0. None is the point null."""
    null: float
    """NaN if it differs between rows."""
    thresholds: Sequence[float]
    """The distinct thresholds, in ascending order."""
    combined: tuple[str, int] | None


def methods_paragraph(method: Method, markup: Markup) -> str:
    """State the likelihood, H1, H0 and thresholds."""
    likelihoods = " and ".join(dict.fromkeys(_LIKELIHOODS[name] for name in method.likelihoods))
    before = [
        f"Bayes factors (*B*) for H1 over H0 were computed with bayesnull {version('bayesnull')}, "
        f"using {likelihoods}.",
        _CORRECTION * method.corrected,
        "Correlations were tested, and H1 stated, as Fisher's *z*." * method.fisher_z,
    ]
    threshold = rounding.constant(method.thresholds[0])
    sizes = {size_name(model.prior) for model in method.models}
    size = "" if len(sizes) > 1 or "" in sizes else f", as measured by its {sizes.pop()},"
    after = [
        _h0(method),
        _COMBINED[method.combined[0]].format(method.combined[1]) if method.combined else "",
        f"*B* above {threshold} was taken as evidence for H1, *B* below 1/{threshold} as evidence "
        "for H0, and any value in between as showing that the data are insensitive.",
        f"The robustness region (RR) is the range of sizes of H1{size} over which that "
        "conclusion holds.",
        "All *p* values are two-sided and unadjusted." * method.has_p,
    ]
    opening, closing = (markup.prose(" ".join(parts)) for parts in (before, after))
    return " ".join([opening, *_h1(method.models, markup), closing])


def _h1(models: Sequence[Model], markup: Markup) -> list[str]:
    alike: dict[str, list[Any]] = {}
    for model in models:
        alike.setdefault(in_words(model.prior), []).append(model)
        if len(alike) > MOST_NAMED:
            return [markup.prose("H1 was modelled separately for each test.")]
    sentences = []
    for words, group in alike.items():
        count, names = sum(m.rows for m in group), [name for m in group for name in m.names]
        terms = f"{count:,} tests" if count > MOST_NAMED else _listed(names)
        subject = f"For {markup.escape(terms)}, " if len(alike) > 1 else ""
        sentences.append(subject + markup.prose(f"H1 was modelled as {words}."))
    return sentences


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _h0(method: Method) -> str:
    null = "each test's null value" if math.isnan(method.null) else rounding.constant(method.null)
    if method.against[0] is not None:
        origin = "" if method.null == 0 else f" Effects were measured from {null}."
        return f"H0 was modelled as {in_words(method.against[0])}.{origin}"
    if method.null == 0:
        return "H0 was an effect of exactly 0."
    return f"H0 was a point null at {null}, from which effects were measured."


def in_words(prior: Prior) -> str:
    """Describe a prior, with its notation. Asterisks mark the statistical symbols."""
    core = _core(prior)
    name, detail, _ = _FAMILIES.get(type(core), _OTHER)
    if prior.standardized:
        name += " on Cohen's *d*"
    elif isinstance(core, Beta):
        name += " on the proportion"
    if any(np.ndim(value) for value in prior.parameters()):
        return f"{name}, set separately for each test"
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
    source = " (Rouder et al., 2009)" if isinstance(core, JZS) else ""
    return f"{name} {detail}".replace(" ,", ",").strip() + f"{source}, written {prior.notation}"


def size_name(prior: Prior) -> str:
    """Say which parameter is the prior's size, or nothing if no one word fits."""
    core = _core(prior)
    names = _FAMILIES.get(type(core), _OTHER)[2].split("|")
    centred: Any = np.equal(core.form().location, 0)
    if len(names) == 1 or not centred.any():
        return names[0]
    return names[1] if centred.all() else ""


def _core(prior: Prior) -> Prior:
    while isinstance(prior, Truncated | Standardized):
        prior = prior.prior
    return prior
