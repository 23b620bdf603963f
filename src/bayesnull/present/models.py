"""Priors in words."""

from typing import Any

import numpy as np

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
