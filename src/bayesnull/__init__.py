"""Bayes factors that tell evidence for no effect from no evidence at all."""

from bayesnull import heuristics
from bayesnull.accessor import BayesNullAccessor
from bayesnull.adapters import log_odds_ratio, register_adapter, tidy
from bayesnull.analyses.additivity import additivity
from bayesnull.analyses.attach import attach
from bayesnull.analyses.awareness import awareness, awareness_measures
from bayesnull.analyses.bayes_factors import bayes_factor, bayes_factor_binomial
from bayesnull.analyses.homogeneity import Homogeneity, homogeneity
from bayesnull.analyses.intervals import interval_test
from bayesnull.analyses.planning.monitoring import RunningBayesFactor, sequential
from bayesnull.analyses.planning.sizes import outcome_probabilities, sample_size
from bayesnull.analyses.planning.stopping import StoppingSimulation, simulate_stopping
from bayesnull.analyses.raw_data import contrast, ttest
from bayesnull.analyses.shapes import shape_check
from bayesnull.analyses.theories import compare_theories, plot_cumulative, plot_theories
from bayesnull.designs.families import Pairwise, Trend, Versus
from bayesnull.errors import BayesNullError, BayesNullWarning
from bayesnull.priors import (
    JZS,
    Beta,
    Cauchy,
    Factor,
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
    "BayesNullAccessor",
    "BayesNullError",
    "BayesNullWarning",
    "Beta",
    "Cauchy",
    "Evidence",
    "Factor",
    "Form",
    "HalfCauchy",
    "HalfNormal",
    "Homogeneity",
    "Normal",
    "Pairwise",
    "Point",
    "Prevalence",
    "Prior",
    "RunningBayesFactor",
    "Standardized",
    "StoppingSimulation",
    "StudentT",
    "Trend",
    "Uniform",
    "Versus",
    "additivity",
    "attach",
    "awareness",
    "awareness_measures",
    "bayes_factor",
    "bayes_factor_binomial",
    "bayes_factor_t",
    "compare_theories",
    "contrast",
    "heuristics",
    "homogeneity",
    "interval_test",
    "log_odds_ratio",
    "outcome_probabilities",
    "plot_cumulative",
    "plot_evidence",
    "plot_theories",
    "register_adapter",
    "sample_size",
    "sequential",
    "shape_check",
    "simulate_stopping",
    "tidy",
    "ttest",
]
