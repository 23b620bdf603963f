"""Bayes factors that tell evidence for no effect from no evidence at all."""

from bayesnull import heuristics
from bayesnull.adapters import log_odds_ratio, register_adapter, tidy
from bayesnull.analyses.attach import attach
from bayesnull.analyses.bayes_factors import bayes_factor, bayes_factor_binomial
from bayesnull.analyses.intervals import interval_test
from bayesnull.analyses.shapes import shape_check
from bayesnull.errors import BayesNullError, BayesNullWarning
from bayesnull.priors import (
    JZS,
    Beta,
    Cauchy,
    Form,
    HalfCauchy,
    HalfNormal,
    Normal,
    Point,
    Prior,
    Standardized,
    StudentT,
    Uniform,
)
from bayesnull.result import BayesFactor, Evidence, Prevalence
from bayesnull.result.bayes_factor import plot_evidence
from bayesnull.result.functions import bayes_factor_t

__all__ = [
    "JZS",
    "BayesFactor",
    "BayesNullError",
    "BayesNullWarning",
    "Beta",
    "Cauchy",
    "Evidence",
    "Form",
    "HalfCauchy",
    "HalfNormal",
    "Normal",
    "Point",
    "Prevalence",
    "Prior",
    "Standardized",
    "StudentT",
    "Uniform",
    "attach",
    "bayes_factor",
    "bayes_factor_binomial",
    "bayes_factor_t",
    "heuristics",
    "interval_test",
    "log_odds_ratio",
    "plot_evidence",
    "register_adapter",
    "shape_check",
    "tidy",
]
