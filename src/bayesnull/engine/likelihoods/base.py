"""What every likelihood can do. Each gives log ratios to its value at the null."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from scipy.special import ndtri, stdtr

from bayesnull._util.arrays import Floats, Rows, Values, magnitude, pick, shared, some
from bayesnull._util.checks import Labels, check_proportion, refuse
from bayesnull.errors import BayesNullError
from bayesnull.priors import Form
from bayesnull.priors.base import Quantity

type Observed = Mapping[str, Values]
"""The data by name, such as "estimate" and "se", or "successes" and "trials"."""

_LARGEST_T = 1e50


class Reading(NamedTuple):
    """Data, as a likelihood takes them."""

    data: Likelihood
    per_unit: Values
    """Turns a prior's units into the likelihood's."""
    se: Values
    """The SE that was used."""


class Likelihood:
    """Data that weigh each effect against the null. Each field is a constant or one per row."""

    name: ClassVar[str]
    is_normal: ClassVar[bool] = False
    df: Values = np.inf
    """How heavy the tails are. A normal has infinite df."""

    @classmethod
    def read(cls, observed: Observed, labels: Labels) -> Reading:
        """Take what this likelihood needs from the data. `labels` name the rows in errors."""
        raise NotImplementedError

    @classmethod
    def se_used(cls, observed: Observed) -> Values:
        """Give the SE that a prior in raw units is compared with."""
        if "se" not in observed:
            raise BayesNullError(
                "t has no units, so it needs a prior on Cohen's d: JZS(), or Standardized(prior). "
                "For a prior in raw units, use bayes_factor(estimate, t=t, df=df, prior=prior)."
            )
        return observed["se"]

    @classmethod
    def effect_form(
        cls, prior: Form, quantity: Quantity, observed: Observed, labels: Labels
    ) -> Form:
        """Describe a prior as one on estimate − null, and check that its effects are possible."""
        if "df1" in observed and some(~np.isnan(observed["df1"]) & ~prior.is_symmetric()):
            raise BayesNullError(
                "An F has no sign, so its prior must be two-sided and centred on 0, such as "
                "bn.Normal(0, 5). For a directional theory, test the difference that it predicts: "
                "bn.contrast(data, {factor: {level: 1, other: -1}}, bn.HalfNormal(5), ...)."
            )
        if quantity != "proportion":
            return prior
        check_proportion(observed["null"], "With Beta, a prior on a proportion, null", labels)
        return prior.plus(-observed["null"])

    def log_ratio(self, effect: Floats) -> Floats:
        """Give log L(effect) − log L(0). Rows run along the last axis."""
        raise NotImplementedError

    def bulk(self) -> tuple[Values, Values]:
        """Give roughly where the likelihood peaks, and how wide it is there."""
        raise NotImplementedError

    def estimates(self) -> tuple[Values, Values]:
        """Give an estimate and its SE, on a scale where rows can be compared by them."""
        return self.bulk()

    def formula(self, prior: Form) -> Values:
        """Give log B without general quadrature, or NaN in the rows that need it."""
        return np.nan

    def product(self, per_unit: Floats) -> Reading | None:
        """Multiply all rows into one of the same kind, if that can be done."""
        return None

    def summary(self, per_unit: Floats, observed: Observed) -> Observed:
        """Describe all rows' data as one row, for a report of the effect that they share."""
        return {"null": shared(observed.get("null", 0.0), np.nan)}

    def rules_out_side(self, side: Values, tail: float) -> Any:
        """Say whether the data lie opposite `side`, with a one-sided p below `tail`."""
        peak, width = self.bulk()
        return beyond_chance(-side * peak / width, self.df, tail)

    def drawn(self, prior: Form) -> Form:
        """Give a prior on the axis that `log_ratio` takes."""
        return prior

    def lesser_peaks(self) -> Sequence[tuple[float, float]]:
        """Give the place and width of any further peaks."""
        return ()

    def support(self) -> tuple[Values, Values] | None:
        """Give the limits of possible effects, if there are any."""
        return None

    def numbers(self) -> tuple[Values, ...]:
        """List the per-row data."""
        return tuple(vars(self).values())

    def take(self, rows: Rows) -> Self:
        """Keep some rows."""
        return type(self)(*[pick(values, rows) for values in self.numbers()])


class OneRow(Likelihood):
    """The likelihood of something that several rows share. It may have several peaks."""

    peaks: Sequence[tuple[Any, Any]]
    """Each one's place and width, the highest first."""

    def bulk(self) -> tuple[Values, Values]:
        """Give the highest peak."""
        return self.peaks[0]

    def lesser_peaks(self) -> Sequence[tuple[float, float]]:
        """Give the other peaks."""
        return self.peaks[1:]

    def numbers(self) -> tuple[Values, ...]:
        """Give nothing, since there is one row."""
        return ()

    def take(self, rows: Rows) -> Self:
        """Give the one row."""
        return self


def take_rows(observed: Observed, rows: Rows | None) -> Observed:
    """Keep some rows of the data, or all."""
    return observed if rows is None else {name: pick(v, rows) for name, v in observed.items()}


def statistic(observed: Observed) -> Values:
    """Give t, from the SE as it was observed."""
    if (t := observed.get("t")) is None:
        t = (observed.get("estimate", np.nan) - observed.get("null", 0.0)) / observed.get("se", 1.0)
    if "f" in observed:
        return np.where(np.isnan(observed["f"]), t, np.sqrt(observed["f"]))[()]
    return t


def checked_statistic(observed: Observed, labels: Labels) -> Values:
    """Give t, refusing one so large that its square would overflow in the formulas."""
    t = statistic(observed)
    rule = "(estimate − null) / SE must be within ±1e50"
    refuse(magnitude(t) > _LARGEST_T, t, rule, "Check that they are in the same units.", labels)
    return t


def beyond_chance(t: Values, df: Values, tail: float) -> Any:
    """Say whether t is in the upper `tail`, working out only those near its edge."""
    z = -ndtri(tail)
    t, df = np.broadcast_arrays(np.atleast_1d(t), df)
    rows = np.flatnonzero(marks := t > z)
    # The critical t lies between z and z exp(z² / df).
    rows = rows[np.log(t[rows] / z) < z * z / df[rows]]
    marks[rows] = stdtr(df[rows], -t[rows]) < tail
    return marks


def unless_cancelled(log_bf: Values, largest_term: Values) -> Values:
    """Hand on to quadrature the rows where a formula has lost its digits."""
    lost = largest_term >= 1e6 * (1 + magnitude(log_bf))
    return np.where(lost, np.nan, log_bf) if some(lost) else log_bf
