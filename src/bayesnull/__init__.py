"""Bayes factors that tell evidence for no effect from no evidence at all."""

from bayesnull import heuristics
from bayesnull.adapters import log_odds_ratio, register_adapter, tidy
from bayesnull.analyses.attach import attach
from bayesnull.analyses.awareness import awareness, awareness_measures
from bayesnull.analyses.bayes_factors import bayes_factor, bayes_factor_binomial
from bayesnull.analyses.intervals import interval_test
from bayesnull.analyses.raw_data import contrast, ttest
from bayesnull.analyses.shapes import shape_check
from bayesnull.designs.families import Pairwise, Trend, Versus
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
    "Pairwise",
    "Point",
    "Prevalence",
    "Prior",
    "Standardized",
    "StudentT",
    "Trend",
    "Uniform",
    "Versus",
    "attach",
    "awareness",
    "awareness_measures",
    "bayes_factor",
    "bayes_factor_binomial",
    "bayes_factor_t",
    "contrast",
    "heuristics",
    "interval_test",
    "log_odds_ratio",
    "plot_evidence",
    "register_adapter",
    "shape_check",
    "tidy",
    "ttest",
]
