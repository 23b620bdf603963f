"""How far printed numbers may lie from the values behind them."""

from typing import NamedTuple

import numpy as np

from bayesnull._util.arrays import Floats, Mask, Values

# Covers arithmetic in the source and a trip through 15-digit text.
NOISE = 1e-11
_MOST_DIGITS = 10
# Covers a few steps in single precision, whose numbers have up to nine digits as text.
_SINGLE = 1.5e-7


class Span(NamedTuple):
    """The least and greatest values that a number may stand for."""

    low: Floats
    high: Floats

    def meets(self, other: Span) -> Mask:
        """Mark where the two overlap. A missing number contradicts nothing."""
        return ~((self.low > other.high) | (self.high < other.low))

    def over(self, positive: Span) -> Span:
        """Divide by a positive quantity."""
        with np.errstate(divide="ignore", invalid="ignore"):
            ends = [end / np.maximum(divisor, 0) for end in self for divisor in positive]
        return Span(np.minimum(ends[0], ends[1]), np.maximum(ends[2], ends[3]))

    def minus(self, value: Values) -> Span:
        """Subtract an exact number."""
        return Span(self.low - value, self.high - value)

    def size(self) -> Span:
        """Drop the sign."""
        nearest = np.maximum(np.maximum(self.low, -self.high), 0)
        return Span(nearest, np.maximum(-self.low, self.high))


def around(values: Values, error: Values) -> Span:
    """Give values ± error."""
    return Span(np.asarray(values - error), np.asarray(values + error))


def exactly(values: Values) -> Span:
    """Give values that have no error."""
    return around(values, 0.0)


def printed(values: Values, coarsest: Values = 1.0) -> Span:
    """Give what each value may have been rounded from."""
    return around(values, rounding_error(values, coarsest))


def rounding_error(values: Values, coarsest: Values = 1.0) -> Floats:
    """Give half a unit in each value's last digit, or mere noise for an unrounded value.

    Floats do not keep trailing zeros, so `coarsest` caps the unit: 2.00 is not taken for 2 ± 0.5
    where the caller knows better. Large values may have only three digits, as in 1.23e+04.
    """
    size = np.abs(np.asarray(values, dtype=float))
    with np.errstate(all="ignore"):
        leading = 10 ** np.floor(np.log10(size))
        unit = np.where(size == 0, np.inf, 0.0)
        single = size.astype(np.float32) == size
        for digits in range(_MOST_DIGITS, 0, -1):
            step = leading / 10.0 ** (digits - 1)
            rounded = np.rint(size / step) * step
            same = np.abs(rounded - size) <= 1e-14 * size
            if digits < 8:
                same |= single & (rounded.astype(np.float32) == size)
            unit = np.where(same, step, unit)
        cap = np.where(leading >= 1000, np.maximum(coarsest, leading / 100), coarsest)
        noise = np.where(single | (unit > leading * 5e-9), _SINGLE, NOISE)
        return np.minimum(unit, cap) / 2 + noise * np.where(np.isinf(size), 0, size)


def is_centred(estimate: Floats, lower: Floats, upper: Floats) -> Mask:
    """Mark the intervals that are symmetric about the estimate, up to rounding."""
    with np.errstate(invalid="ignore"):
        centre = around((lower + upper) / 2, rounding_error(lower) + rounding_error(upper))
    return centre.meets(printed(estimate))


def is_unrounded(values: Values) -> Mask:
    """Mark values that show too many digits to have been rounded for print."""
    return rounding_error(values) < 1e-7 * np.abs(values)


def hidden_null(estimate: Floats, se: Floats, t: Floats, precision: Values = 1e-10) -> Floats:
    """Solve t = (estimate − null) / SE, rounding off the noise so that 2 is 2 and 0 is 0."""
    with np.errstate(all="ignore"):
        null = estimate - t * se
        noise = (1 + np.abs(t)) * (precision * se + 1e-15 * np.abs(estimate))
        per_unit = 10 ** np.floor(-np.log10(noise))
        rounded = np.rint(null * per_unit) / per_unit + 0.0
    return np.where(np.isfinite(rounded), rounded, 0.0)


def is_typed_value(estimate: Floats, se: Floats, t: Floats) -> Mask:
    """Mark where the hidden null is a short decimal, which a wrong SE would not produce."""
    fine, coarse = (hidden_null(estimate, se, t, precision) for precision in (1e-8, 1e-4))
    return np.isclose(fine, coarse, rtol=1e-14, atol=0)
