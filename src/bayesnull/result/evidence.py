"""A Bayes factor and its verdict, whatever was compared."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.verdicts import VERDICTS, verdict_codes
from bayesnull.result.layout import Layout


@cache
def _verdict_type() -> pd.CategoricalDtype[Any]:
    # Made on first use, because pandas loads more of pyarrow to hold text.
    return pd.CategoricalDtype(list(VERDICTS))


def verdicts(log_bf: Floats, threshold: Values, h0_threshold: float | None = None) -> Any:
    """Name what each log B supports, as a categorical."""
    codes = verdict_codes(log_bf, threshold, h0_threshold)
    return pd.Categorical.from_codes(codes, dtype=_verdict_type(), validate=False)


@np.errstate(over="ignore", under="ignore")
def exponential(log_values: Floats) -> Floats:
    """Undo the log, letting values too large for a float become inf quietly."""
    return np.exp(log_values)


def evidence_columns(log_bf: Floats, threshold: Values) -> dict[str, Any]:
    """Give the columns that every table of results has."""
    return {
        "bf10": exponential(log_bf),
        "log_bf10": log_bf,
        "evidence": verdicts(log_bf, threshold),
    }


@dataclass(frozen=True, eq=False, repr=False)
class Evidence:
    """How strongly data favour one model over another.

    Each value is a scalar for scalar input, a Series if any input was one, and else an array.

    Examples
    --------
    >>> import bayesnull as bn
    >>> result = bn.bayes_factor(0.03, 0.037, prior=bn.Uniform(0, 0.4))
    >>> isinstance(result, bn.Evidence), round(result.bf01, 2), result.evidence
    (True, 3.92, 'H0')
    """

    _log_bf: Floats
    _threshold: Values
    _layout: Layout

    @property
    def threshold(self) -> Any:
        """The B above which the data support H1. Below its reciprocal they support H0."""
        if np.ndim(self._threshold):
            return self._layout.wrap(self._threshold, "threshold")
        return self._threshold

    @property
    def log_bf10(self) -> Any:
        """The natural log of B, which is finite even where `bf10` overflows."""
        return self._layout.wrap(self._log_bf, "log_bf10")

    @property
    def bf10(self) -> Any:
        """B: how many times likelier the data are under H1 than under H0."""
        return self._layout.wrap(exponential(self._log_bf), "bf10")

    @property
    def bf01(self) -> Any:
        """1 / B."""
        return self._layout.wrap(exponential(-self._log_bf), "bf01")

    @property
    def evidence(self) -> Any:
        """``"H1"``, ``"H0"`` or ``"insensitive"``; missing where B is."""
        return self._layout.wrap(verdicts(self._log_bf, self._threshold), "evidence")
