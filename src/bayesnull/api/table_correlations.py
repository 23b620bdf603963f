"""Recover r and n from effects that are Fisher's z, for a prior on the correlation itself."""

from collections.abc import Sequence

import numpy as np

from bayesnull._util.arrays import Mask, magnitude
from bayesnull._util.checks import check_correlation, refuse
from bayesnull.adapters.pingouin.associations import FISHER_Z, OTHER_FISHER_Z
from bayesnull.effects import Effects
from bayesnull.engine.likelihoods.base import Observed
from bayesnull.engine.likelihoods.correlation import CorrelationLikelihood, not_on_a_correlation
from bayesnull.errors import BayesNullError
from bayesnull.result.hypotheses import Assignment, Hypotheses, described

# Files keep about ten digits of an SE.
_ROUNDING = 1e-6


def correlations(effects: Effects, h1: Sequence[Assignment]) -> Observed:
    """Give r and n in the rows whose prior is on a correlation, or nothing if none is."""
    if not any(prior.quantity == "correlation" for prior, _ in h1):
        return {}
    z, se, labels = effects.per_row("estimate"), effects.per_row("se"), effects.index
    wanted = (described(h1, "quantity", len(effects)) == "correlation") & ~np.isnan(z + se)
    scale = np.asarray("" if effects.scale is None else effects.scale, dtype=object)
    refuse(
        wanted & (scale == OTHER_FISHER_Z),
        "rank or robust",
        "For StretchedBeta, the correlation must be Pearson's",
        "Put a prior on Fisher's z instead, such as bn.Normal(0, 0.3).",
        labels,
    )
    refuse(
        wanted & (scale != FISHER_Z),
        np.where(scale == "", "raw units", scale),
        "StretchedBeta is a prior on a correlation, so the scale must be Fisher's z",
        "Give a table of r and n, use bn.bayes_factor_r(r, n), or give a prior in raw units.",
        labels,
    )
    _check_null(effects, wanted)
    r, n = np.where(wanted, [np.tanh(z), 3 + se**-2], np.nan)
    refuse(
        abs(n - np.rint(n)) > _ROUNDING * n,
        se,
        "For StretchedBeta, the SE of Fisher's z must be 1 / √(n − 3) with a whole n",
        "Use the unrounded table without se=, or bn.bayes_factor_r(r, n).",
        labels,
    )
    check_correlation(r, np.rint(n), labels)
    return {"r": r, "n": np.rint(n)}


def check_reanalysis(effects: Effects, hypotheses: Hypotheses) -> None:
    """Refuse settings that do not apply to a table from `bayes_factor_r`."""
    _check_null(effects, True)
    if any(prior.standardized for prior, _ in hypotheses.h1):
        raise not_on_a_correlation()
    if np.any(hypotheses.likelihood != CorrelationLikelihood.name):
        raise BayesNullError(
            "These results use the exact likelihood of r, so leave likelihood= out. To test "
            "Fisher's z instead, keep only the columns r and n."
        )


def _check_null(effects: Effects, rows: Mask | bool) -> None:
    refuse(
        (magnitude(effects.null) > 0) & rows,
        effects.null,
        "With the exact likelihood of r, null must be 0",
        "To test another correlation, use bn.bayes_factor_r(r, n, against=bn.Point(0.3)).",
        effects.index,
    )
