"""Priors cut to an interval, or away from one."""

from itertools import batched
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.checks import Labels, refuse
from bayesnull.priors.base import Prior, Quantity, check_prior
from bayesnull.priors.form import Form
from bayesnull.priors.parameters import Parameter, expression


class Cut(Prior):
    """What is left of a prior. The limits stay where they are when its size changes."""

    prior: Prior
    lower: Parameter
    upper: Parameter

    _options = ("prior",)

    def __post_init__(self) -> None:
        check_prior(self.prior)
        super().__post_init__()

    @property
    def size(self) -> Any:
        """The size of the prior before the cut."""
        return self.prior.size

    @property
    def quantity(self) -> Quantity:
        """What the wrapped prior is on."""
        return self.prior.quantity

    def _refuse(self, bad: Any, verb: str, fix: str, labels: Labels) -> None:
        form = self.form()
        for start, stop in batched(form.gaps, 2, strict=True):
            bad = bad | ((form.lower >= start) & (form.upper <= stop))
        if np.count_nonzero(bad):
            interval = self._written("[", self.lower, self.upper, closing="]")
            refuse(bad, interval, f"The range of {verb} must keep part of the prior", fix, labels)


class Truncated(Cut):
    """A prior cut to a range. Make one with `Prior.truncate`."""

    def form(self) -> Form:
        """Cut the wrapped prior's form."""
        return self.prior.form().truncated(self.lower, self.upper)

    def check(self, labels: Labels) -> None:
        """Refuse limits that leave none of the prior."""
        whole = self.prior.form()
        lower, upper = np.maximum(whole.lower, self.lower), np.minimum(whole.upper, self.upper)
        empty = (lower > upper) | ((lower == upper) & (whole.lower < whole.upper))
        fix = "Put lower below upper, and both around effects that the prior allows."
        self._refuse(empty, "truncate", fix, labels)

    @property
    def notation(self) -> Any:
        """The wrapped prior's notation, then the range that is left of it."""
        unbound = any(isinstance(value, str | pd.Series) for value in self.parameters())
        kept = self if unbound else self.form()
        return self._written(self.prior.notation + " on [", kept.lower, kept.upper, closing="]")

    def __repr__(self) -> str:
        limits = {"lower": self.lower, "upper": self.upper}
        given = ", ".join(
            f"{name}={expression(value)}"
            for name, value in limits.items()
            if not (isinstance(value, float) and np.isinf(value))
        )
        return f"{self.prior!r}.truncate({given})"


class Outside(Cut):
    """A prior with an interval left out. Make one with `Prior.outside`."""

    def form(self) -> Form:
        """Leave a gap in the wrapped prior's form."""
        return self.prior.form().excluding(self.lower, self.upper)

    def check(self, labels: Labels) -> None:
        """Refuse an interval that is backwards, or that covers the prior."""
        fix = "Put lower below upper, and leave some effects that the prior allows."
        self._refuse(self.lower >= self.upper, "outside", fix, labels)

    @property
    def notation(self) -> Any:
        """The wrapped prior's notation, then the interval."""
        return self._written(
            self.prior.notation + " outside [", self.lower, self.upper, closing="]"
        )

    def __repr__(self) -> str:
        return f"{self.prior!r}.outside({expression(self.lower)}, {expression(self.upper)})"
