"""Type 1 and type 2 d′ from counts of trials."""

import numpy as np
from scipy.special import ndtr, ndtri

from bayesnull._util.arrays import Codes, Floats, Mask
from bayesnull.designs.groups import ratio


def corrected_rate(hits: Codes, trials: Codes) -> Floats:
    """Give hits / trials, with 0 and 1 moved in by half a trial so that z is finite."""
    return ratio(np.clip(hits, 0.5, trials - 0.5), trials)


def has_extreme_rate(counts: Codes) -> Mask:
    """Mark the subjects whose table has an empty cell."""
    return np.asarray((counts == 0).reshape(len(counts), -1).any(axis=1))


def d_prime(counts: Codes) -> Floats:
    """Give z(hits) − z(false alarms). Axes: subject, (noise, signal), (no, yes)."""
    z = ndtri(corrected_rate(counts[..., 1], counts.sum(axis=-1)))
    return z[:, 1] - z[:, 0]


def d_prime_from_accuracy(correct: Codes, trials: Codes, chance: float) -> Floats:
    """Give the d′ of an unbiased observer choosing among 1 / chance alternatives.

    With two it is 2 z(accuracy), on the scale of z(hits) − z(false alarms). With m it solves
    accuracy = ∫ φ(x − d′) Φ(x)^(m − 1) dx. Other chance levels have no d′.
    """
    accuracy = corrected_rate(correct, trials)
    alternatives = round(1 / chance)
    # People write 0.33 for a third.
    if alternatives < 2 or abs(chance * alternatives - 1) > 0.03:
        return np.full(len(accuracy), np.nan)
    if alternatives == 2:
        return 2 * ndtri(accuracy)
    nodes, weights = np.polynomial.hermite_e.hermegauss(120)
    known = np.linspace(-5, 9, 1401)
    predicted = ndtr(nodes + known[:, None]) ** (alternatives - 1) @ weights / weights.sum()
    return np.interp(ndtri(accuracy), ndtri(predicted), known)
