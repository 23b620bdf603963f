"""What every rule for a fit's degrees of freedom provides."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from bayesnull._util.arrays import Floats, Values


class Joint(NamedTuple):
    """How to refer a Wald statistic on q constraints to F: `scale` × χ² / q is F(q, `df`)."""

    df: float
    scale: float = 1.0


class Degrees(Protocol):
    """How well a fit knows its SEs. Matrices have one column for each column of `exog`."""

    @property
    def rule(self) -> str | None:
        """The name for `Effects.df_rule`."""

    def each(self, contrasts: Floats) -> Values:
        """Give the df of each row, or NaN where the fit's SE says nothing about its error."""

    def joint(self, hypothesis: Floats) -> Joint:
        """Give the denominator of the test that all rows, which are independent, are zero."""


@dataclass(frozen=True)
class Constant:
    """The same df for every test."""

    df: float
    rule: str | None = None

    def each(self, contrasts: Floats) -> Values:
        """See `Degrees`."""
        return self.df

    def joint(self, hypothesis: Floats) -> Joint:
        """See `Degrees`."""
        return Joint(self.df)


def orthonormal(design: Floats) -> tuple[Floats, Floats]:
    """Give a basis of the design's columns, and the matrix that takes the design to it.

    That matrix also takes contrasts on the coefficients to contrasts in the basis.
    """
    lengths = np.linalg.norm(design, axis=0)
    lengths[lengths == 0] = 1
    basis, strengths, directions = np.linalg.svd(design / lengths, full_matrices=False)
    kept = strengths > strengths[0] * max(design.shape) * np.finfo(float).eps
    return basis[:, kept], directions[kept].T / strengths[kept] / lengths[:, None]
