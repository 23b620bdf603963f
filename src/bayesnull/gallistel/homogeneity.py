"""Whether subjects share one rate of success (Gallistel 2009, Illustration 2)."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.special import betaln, xlogy

from bayesnull._util.arrays import Floats, Values
from bayesnull._util.checks import check_choice, check_counts, checked_threshold
from bayesnull.errors import BayesNullError
from bayesnull.gallistel.varying_rates import log_marginal
from bayesnull.present import rounding
from bayesnull.present.markup import Format, markup_for
from bayesnull.result import Evidence
from bayesnull.result.layout import Layout, lay_out

_METHODS = frozendict(
    hierarchical="hierarchical prior", exact="flat priors", schwarz="Schwarz criterion"
)


@dataclass(frozen=True, eq=False, repr=False)
class Homogeneity(Evidence):
    """Evidence for one rate per subject (H1) over one common rate (H0).

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.homogeneity([12, 32], 32, "exact")
    2 subjects, B = 5.19e6 for one rate each over a common rate (flat priors):
    the data support different rates.
    """

    _subjects: int
    _method: str

    def report(self, format: Format = "text") -> str:
        """Write the result as a sentence.

        Parameters
        ----------
        format : {"text", "markdown", "latex", "html"}
            The markup to write.

        Returns
        -------
        str

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.homogeneity([15, 16, 17], 32, "exact").report("markdown")
        '3 subjects, *B* = 0.090 for one rate each over a common rate (flat priors): ...'
        """
        b = rounding.bayes_factor(self.log_bf10, self.threshold)
        how = _METHODS[self._method]
        shown = {"H1": "support different rates", "H0": "support a common rate"}
        return markup_for(format).write(
            t"{self._subjects:,} subjects, *B* = {b:number} for one rate each over a common "
            t"rate ({how}): the data {shown.get(self.evidence, 'are insensitive')}."
        )

    def __repr__(self) -> str:
        return self.report()

    def _repr_html_(self) -> str:
        return self.report("html")


def homogeneity(
    successes: Any,
    trials: Any,
    method: Literal["hierarchical", "exact", "schwarz"] = "hierarchical",
    *,
    threshold: float = 3,
) -> Homogeneity:
    """Weigh one rate of success per subject against one common rate.

    Parameters
    ----------
    successes, trials : array or Series
        Each subject's counts. Subjects with a missing count or no trials are left out.
    method : {"hierarchical", "exact", "schwarz"}
        ``"hierarchical"`` draws the rates from a beta with mean μ and SD s√(μ(1 − μ)), with μ and
        s flat on [0, 1], so it finds small differences as well as large. ``"exact"`` spreads the
        rates flat over [0, 1], so modest ones count as none. ``"schwarz"`` is the paper's
        approximation, with n the number of subjects. Its penalty ignores the number of trials,
        so it leans towards different rates when subjects have many.
    threshold : float
        B above this supports different rates, and B below its reciprocal a common one.

    Returns
    -------
    Homogeneity
        Its ``bf10`` favours one rate per subject.

    Examples
    --------
    >>> import bayesnull as bn
    >>> round(bn.homogeneity([13, 19, 19, 25] * 10, 32).bf10)
    4181
    >>> correct = [14, 17, 16, 15, 18, 13, 16, 27]
    >>> [round(bn.homogeneity(correct, 32, method).bf10, 4) for method in ("exact", "schwarz")]
    [0.3562, 5.6171]
    """
    check_choice(method, "method", _METHODS)
    threshold = checked_threshold(threshold)
    layout, counts = lay_out({"successes": successes, "trials": trials})
    hits, tries = (np.broadcast_to(values, layout.rows) for values in counts)
    check_counts(hits, tries, layout.labels)
    counted = (tries > 0) & ~np.isnan(hits)
    hits, misses, subjects = hits[counted], (tries - hits)[counted], int(counted.sum())
    if subjects < 2:
        raise BayesNullError("Homogeneity needs the counts of two or more subjects.")
    log_bf = _log_bf(np.round(hits), np.round(misses), method)
    return Homogeneity(np.ravel(log_bf), threshold, Layout(()), subjects, method)


def _log_bf(hits: Floats, misses: Floats, method: str) -> Values:
    gain = _best_fit(hits, misses).sum() - _best_fit(hits.sum(), misses.sum())
    if method == "schwarz":
        return gain - (len(hits) - 1) / 2 * np.log(len(hits))
    common = _flat_prior(hits.sum(), misses.sum())
    if method == "exact":
        return _flat_prior(hits, misses).sum() - common
    # H1 expects rates near 0 and 1, so a floor or ceiling alone would count as a difference.
    return np.minimum(log_marginal(hits, misses) - common, gain)


def _flat_prior(hits: Values, misses: Values) -> Floats:
    return betaln(hits + 1, misses + 1)


def _best_fit(hits: Values, misses: Values) -> Floats:
    return xlogy(hits, hits / (hits + misses)) + xlogy(misses, misses / (hits + misses))
