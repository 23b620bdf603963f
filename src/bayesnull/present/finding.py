"""One row of results, as presenters see it."""

import math
from dataclasses import dataclass
from functools import cached_property
from string.templatelib import Template
from typing import NamedTuple

from bayesnull.errors import BayesNullError
from bayesnull.present import rounding

# The notation of a combined result whose parts have different priors.
SEVERAL = "per row"

FISHER_Z, FROM_NULL, TYPICAL = "Fisher z", "from null", "typical difference"
FISHER_SCALES = (FISHER_Z, "Fisher z (not Pearson)")
CORRELATION = "correlation"
RANKS = "rank-biserial correlation"
OPPOSITE = "the effect is in the opposite direction"
COMBINED_NAMES = {
    "common": "Common effect",
    "random": "Random effects",
    "independent": "All together",
}
RATIOS = {
    "log ratio": "ratio",
    "log odds ratio": "*OR*",
    "log hazard ratio": "*HR*",
    "log risk ratio": "risk ratio",
}
# What to call estimates that are not on the scale of the data.
SCALES = {
    **dict.fromkeys(FISHER_SCALES, "Fisher's *z*"),
    CORRELATION: "Correlation",
    **{scale: f"log {name}" for scale, name in RATIOS.items()},
    "proportion difference": "difference in proportions",
    "percentage points": "difference in percentage points",
    RANKS: "rank-biserial *r*",
    FROM_NULL: "distance from null",
    TYPICAL: "typical difference",
}


@dataclass(frozen=True)
class Style:
    """How the user wants estimates written."""

    symbol: str | None = None
    units: str | None = None
    digits: int | None = None

    def __post_init__(self) -> None:
        for name, example in (("symbol", "'b' for a slope"), ("units", "'ms'")):
            text = getattr(self, name)
            if text is not None and not (isinstance(text, str) and text.strip()):
                raise BayesNullError(f"{name} must be text, such as {example}, not {text!r}.")
        if self.digits is not None and (
            isinstance(self.digits, bool) or self.digits not in range(16)
        ):
            raise BayesNullError(
                f"digits must be a whole number from 0 to 15, not {self.digits!r}."
            )

    def number(self, value: float, se: float) -> str:
        """Round an estimate or an SE."""
        if self.digits is None:
            return rounding.measurement(value, se)
        return f"{value:z.{int(self.digits)}f}"

    @cached_property
    def suffix(self) -> Template:
        """The units, as they follow a number."""
        if self.units is None:
            return t""
        return t"{self.units}" if self.units in ("%", "°") else t" {self.units}"


class Estimate(NamedTuple):
    """A posterior, as sentences and plots show it."""

    sd: float
    median: float
    lower: float
    upper: float
    level: float


class Finding(NamedTuple):
    """Plain values. A number that the design does not have is NaN."""

    log_bf: float
    threshold: float
    verdict: str | None
    """What the data support, or None without a result."""
    notation: str | None
    size: float
    likelihood: str
    """One of the engine's names, such as "t", "noncentral" and "binomial"."""
    term: str | None = None
    against: str | None = None
    combined: tuple[str, int] | None = None
    scale: str | None = None
    """A key of `SCALES`, if one applies."""
    symbol: str = ""
    """What the source calls its estimates, if not M."""
    notes: str = ""
    data: str = ""
    """Our own words for data that have no estimate, such as a table of counts."""
    side: float = 0.0
    """The sign that H1 predicts, or 0."""
    opposite: bool = False
    """Whether the effect is clearly on the side that H1 does not predict."""
    estimate: float = math.nan
    se: float = math.nan
    se_corrected: float = math.nan
    t: float = math.nan
    df: float = math.nan
    f: float = math.nan
    df1: float = math.nan
    null: float = math.nan
    successes: float = math.nan
    trials: float = math.nan
    r: float = math.nan
    n: float = math.nan
    lower: float = math.nan
    upper: float = math.nan
    posterior: Estimate | None = None

    @property
    def is_standardized(self) -> bool:
        """Whether the prior was on Cohen's d."""
        return self.likelihood.startswith("noncentral")

    @property
    def has_estimate(self) -> bool:
        """Whether there is an estimate to show. A standardized F test goes without."""
        if self.scale == CORRELATION:
            return False
        return not math.isnan(self.estimate + self.se) and not (
            self.df1 >= 1 and self.is_standardized
        )

    @property
    def was_corrected(self) -> bool:
        """Whether the SE was enlarged for small df."""
        return self.se_corrected > self.se
