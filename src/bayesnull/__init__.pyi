from . import heuristics
from .accessor import BayesNullAccessor
from .adapters import log_odds_ratio, register_adapter, tidy
from .analyses.additivity import additivity
from .analyses.attach import attach
from .analyses.awareness import awareness, awareness_measures
from .analyses.bayes_factors import bayes_factor, bayes_factor_binomial
from .analyses.homogeneity import Homogeneity, homogeneity
from .analyses.intervals import interval_test
from .analyses.planning.monitoring import RunningBayesFactor, sequential
from .analyses.planning.sizes import outcome_probabilities, sample_size
from .analyses.planning.stopping import StoppingSimulation, simulate_stopping
from .analyses.raw_data import contrast, ttest
from .analyses.shapes import shape_check
from .analyses.theories import compare_theories, plot_cumulative, plot_theories
from .designs.families import Pairwise, Trend, Versus
from .errors import BayesNullError, BayesNullWarning
from .priors import (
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
from .result import BayesFactor, Evidence, Prevalence
from .result.bayes_factor import plot_evidence
from .result.functions import bayes_factor_t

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
