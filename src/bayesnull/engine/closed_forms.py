"""Log Bayes factors that need no general quadrature.

Each formula gives NaN for rows that it cannot do accurately, and quadrature takes those.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import betaln, voigt_profile

from bayesnull._util.arrays import Floats, some
from bayesnull.engine.jzs import centred_normal, jzs
from bayesnull.engine.likelihoods import (
    BinomialLikelihood,
    Likelihood,
    NormalLikelihood,
    StudentLikelihood,
)
from bayesnull.engine.noncentral import NoncentralLikelihood
from bayesnull.priors import Beta, Cauchy, Form, Normal, Prior, StudentT, Uniform


def _unless_cancelled(log_bf: Floats, largest_term: Floats) -> Floats:
    lost = largest_term >= 1e6 * (1 + abs(log_bf))
    return np.where(lost, np.nan, log_bf) if some(lost) else log_bf


def _normal_normal(data: NormalLikelihood, prior: Form) -> Floats:
    z, mean, variance = data.z, prior.location, prior.scale * prior.scale
    total = 1 + variance
    shrunk = z * variance
    exponent = (z * shrunk + mean * (z + z - mean)) / (total + total)
    centre, precision = (shrunk + mean) / total, np.sqrt(total) / prior.scale
    kept = Normal.log_mass((prior.lower - centre) * precision, (prior.upper - centre) * precision)
    return _unless_cancelled(exponent - 0.5 * np.log(total) + kept - prior.log_mass, -kept)


def _normal_uniform(data: NormalLikelihood, prior: Form) -> Floats:
    kept = Normal.log_mass(prior.lower - data.z, prior.upper - data.z)
    log_bf = kept - Normal.log_kernel(data.z) - np.log(prior.upper - prior.lower)
    return _unless_cancelled(log_bf, -kept)


def _normal_cauchy(data: NormalLikelihood, prior: Form) -> Floats:
    whole = (prior.lower == -np.inf) & (prior.upper == np.inf)
    if not some(whole):
        return np.nan
    density = voigt_profile(data.z - prior.location, 1.0, prior.scale)
    return np.where(whole & (density > 1e-290), np.log(density) - Normal.log_kernel(data.z), np.nan)


def _student_uniform(data: StudentLikelihood, prior: Form) -> Floats:
    kept = StudentT.log_mass(prior.lower - data.t, prior.upper - data.t, data.df)
    return kept - StudentT.log_kernel(data.t, data.df) - np.log(prior.upper - prior.lower)


def _conjugate(data: BinomialLikelihood, prior: Form, a: Floats, b: Floats) -> Floats:
    """Integrate the likelihood ratio times the Beta(a, b) density between the prior's limits."""
    hits, misses = data.successes + a, data.failures + b
    at_null = data.successes * np.log(data.null) + data.failures * np.log1p(-data.null)
    kept = Beta.log_mass(data.null + prior.lower, data.null + prior.upper, hits, misses)
    return _unless_cancelled(betaln(hits, misses) - betaln(a, b) + kept - at_null, hits + misses)


def _binomial_beta(data: BinomialLikelihood, prior: Form) -> Floats:
    return _conjugate(data, prior, *prior.shape) - prior.log_mass


def _binomial_uniform(data: BinomialLikelihood, prior: Form) -> Floats:
    return _conjugate(data, prior, 1.0, 1.0) - np.log(prior.upper - prior.lower)


CLOSED_FORMS: dict[tuple[type[Likelihood], type[Prior]], Callable[[Any, Form], Floats]] = {
    (NormalLikelihood, Normal): _normal_normal,
    (NormalLikelihood, Uniform): _normal_uniform,
    (NormalLikelihood, Cauchy): _normal_cauchy,
    (StudentLikelihood, Uniform): _student_uniform,
    (BinomialLikelihood, Beta): _binomial_beta,
    (BinomialLikelihood, Uniform): _binomial_uniform,
    (NoncentralLikelihood, Normal): centred_normal,
    (NoncentralLikelihood, Cauchy): jzs,
}
