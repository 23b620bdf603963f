"""A study that has not been run: its noise, its test, and the effect that H1 expects."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bayesnull._util.arrays import Codes, Floats, Values
from bayesnull._util.checks import (
    as_number,
    check_quantity,
    checked_threshold,
    refuse,
)
from bayesnull.api.pipeline import Settings, weigh
from bayesnull.api.sources import with_prior_last
from bayesnull.effects import NUMBERS
from bayesnull.engine.likelihoods import LikelihoodName
from bayesnull.engine.marginal import normalised
from bayesnull.errors import BayesNullError
from bayesnull.planning.truth import Exact, Truth, Uncertain
from bayesnull.priors import Prior
from bayesnull.priors.base import check_prior
from bayesnull.result.layout import Layout


@dataclass(frozen=True)
class Study:
    """One sample, or two equal groups. Every n is the total number of participants."""

    sd: float
    """The SD of one participant's score, in the prior's units."""
    groups: int
    truths: frozendict[str, Truth]
    """The effect under "H1" and under "H0"."""
    prior: Prior
    settings: Settings

    @property
    def fewest(self) -> int:
        """The smallest n that gives an SE."""
        return 2 * self.groups

    @cached_property
    def landmarks(self) -> Floats:
        """The estimates near which B may turn sharply, in order."""
        places = [0.0]
        # Against a rival, B also turns wherever either model peaks or ends.
        for rival in self.settings.rivals:
            for form in (self.prior.form(), rival.form()):
                places += map(float, (form.bulk()[0], form.lower, form.upper, *form.gaps))
        return np.unique([place for place in places if np.isfinite(place)])

    def se(self, n: int | Codes) -> Values:
        """Give the true SE at n."""
        return self.sd * self.groups / np.sqrt(n)

    def log_bf(self, estimate: Values, se: Values, n: int | Codes) -> Floats:
        """Give log B for results that the study might get."""
        layout = Layout(np.broadcast_shapes(*map(np.shape, (estimate, se))))
        numbers = estimate, se, n - self.groups, 0, n / self.groups**2
        observed = {
            role: layout.flat(np.asarray(values, dtype=float)[()])
            for role, values in zip(NUMBERS, numbers, strict=True)
        }
        return np.asarray(weigh(observed, layout, self.prior, self.settings).log_bf10)


class Rule(NamedTuple):
    """When to test and when to stop, and how that was simulated."""

    looks: tuple[int, ...]
    """The total n at each test."""
    upper: float
    lower: float
    studies: int
    seed: int


def plan(
    se: float | None,
    n: int | None,
    sd: float | None,
    prior: Any,
    effect: float | Prior | None,
    groups: int,
    likelihood: LikelihoodName,
    against: Prior | None,
) -> Study:
    """Check what the planning functions share."""
    prior, se, n = with_prior_last(prior, se, n)
    settings = Settings(likelihood, against)
    if groups not in (1, 2):
        raise BayesNullError(f"groups must be 1 (one sample, or pairs) or 2, not {groups!r}.")
    priors = fixed_priors(prior, against)
    if isinstance(effect, Prior):
        priors += fixed_priors(effect, None)
    if any(each.quantity not in ("effect", "d") for each in priors):
        raise BayesNullError("A plan needs a prior on the effect, such as Uniform(0, 0.5).")
    if sd is not None:
        if se is not None or n is not None:
            raise BayesNullError("Give sd, or a pilot's se and n, but not both.")
        sd = as_number(sd, "sd")
        refuse(sd <= 0, sd, "sd must be positive", "Give the SD of one participant's score.")
    if prior.standardized:
        has_units = effect is not None and not (isinstance(effect, Prior) and effect.standardized)
        if has_units and sd not in (None, 1):
            raise BayesNullError(
                "With a standardized prior, effect is Cohen's d, so sd has no use. "
                "Leave sd out, and divide a raw effect by it."
            )
        sd = 1.0
    elif sd is None:
        if se is None or n is None:
            raise BayesNullError(
                "A prior in raw units needs sd, or a pilot's se and n, to set the noise."
            )
        se = as_number(se, "se")
        check_quantity("se", se)
        sd = float(se * np.sqrt(whole_number(n, "n", groups)) / groups)
    h1 = _truth(_expected_effect(prior) if effect is None else effect, sd, prior.standardized)
    truths = frozendict[str, Truth](H1=h1, H0=Exact(_effect_under_h0(against)))
    return Study(sd, int(groups), truths, prior, settings)


def fixed_priors(prior: Any, against: Prior | None) -> tuple[Prior, ...]:
    """Refuse priors whose parameters vary by row."""
    check_prior(prior)
    priors = prior, *Settings(against=against).rivals
    if not all(isinstance(value, float) for each in priors for value in each.parameters()):
        raise BayesNullError("A study has one prior. Give it single numbers, as in HalfNormal(5).")
    return priors


def stopping_thresholds(threshold: float, h0_threshold: float | None) -> tuple[float, float]:
    """Read the B above which a study stops for H1, and that below which it stops for H0."""
    upper = checked_threshold(threshold)
    lower = 1 / upper if h0_threshold is None else as_number(h0_threshold, "h0_threshold")
    fix = "It is a value of B, such as 1/6."
    refuse(not 0 < lower < 1, lower, "h0_threshold must be between 0 and 1", fix)
    return upper, lower


def whole_number(value: Any, name: str, least: int) -> int:
    """Read a count."""
    number = as_number(value, name)
    bad = number < least or number != round(number)
    refuse(bad, number, f"{name} must be a whole number, {least} or more", "Give a count.")
    return int(number)


def _truth(effect: float | Prior, sd: float, is_d: bool) -> Truth:
    """Put the true effect in the units of the test."""
    if not isinstance(effect, Prior):
        return Exact(as_number(effect, "effect"))
    form = effect.form().times(sd if effect.standardized else 1.0)
    if form.lower == form.upper:
        return Exact(float(form.lower))
    with np.errstate(all="ignore"):
        return Uncertain(normalised(form), effect.notation.removeprefix("d ~ " if is_d else ""))


def _effect_under_h0(against: Prior | None) -> float:
    """Take 0 for the point null or a region around it, and else what the rival theory expects."""
    if against is None:
        return 0.0
    form = against.form()
    centre, spread = form.bulk()
    surrounds_null = form.lower < 0 < form.upper and (spread == np.inf or centre == 0)
    return 0.0 if surrounds_null else _expected_effect(against)


def _expected_effect(prior: Prior) -> float:
    """Take the centre of H1 or, if that is the null, its spread in the predicted direction."""
    form = prior.form()
    centre, spread = form.bulk()
    if spread == np.inf:
        return float((form.lower + form.upper) / 2 or form.upper / 2)
    centre = np.clip(centre, form.lower, form.upper)
    return float(centre or np.clip(spread if form.upper > 0 else -spread, form.lower, form.upper))
