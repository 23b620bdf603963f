"""The paragraph for a paper's methods section."""

import math
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

from bayesnull.present import rounding
from bayesnull.present.markup import Markup
from bayesnull.present.models import in_words, size_name
from bayesnull.priors import Prior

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
    against: Prior | None
    null: float
    """NaN if it differs between rows."""
    threshold: float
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
    threshold = rounding.constant(method.threshold)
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
    if method.against is not None:
        origin = "" if method.null == 0 else f" Effects were measured from {null}."
        return f"H0 was modelled as {in_words(method.against)}.{origin}"
    if method.null == 0:
        return "H0 was an effect of exactly 0."
    return f"H0 was a point null at {null}, from which effects were measured."
