"""Models of H1."""

from bayesnull.priors import cuts  # noqa: F401 (stored tables name its classes)
from bayesnull.priors.base import Prior
from bayesnull.priors.beta import Beta
from bayesnull.priors.correlation import StretchedBeta
from bayesnull.priors.flat import Point, Uniform
from bayesnull.priors.form import Form
from bayesnull.priors.normal import HalfNormal, Normal
from bayesnull.priors.standardized import JZS, Standardized
from bayesnull.priors.student import Cauchy, HalfCauchy, StudentT

__all__ = [
    "JZS",
    "Beta",
    "Cauchy",
    "Form",
    "HalfCauchy",
    "HalfNormal",
    "Normal",
    "Point",
    "Prior",
    "Standardized",
    "StretchedBeta",
    "StudentT",
    "Uniform",
]
