"""Bayes factors that tell evidence for no effect from no evidence at all."""

# A package's first import binds its name here. Any later, this one would hide a function.
import bayesnull.awareness  # noqa: F401
from bayesnull.accessor import BayesNullAccessor
from bayesnull.errors import BayesNullError, BayesNullWarning
lazy import bayesnull.heuristics as heuristics
lazy from bayesnull.adapters import log_odds_ratio, register_adapter
lazy from bayesnull.api.anova import anova
lazy from bayesnull.api.attach import attach
lazy from bayesnull.api.bayes_factor import bayes_factor, bayes_factor_t
lazy from bayesnull.api.binomial import bayes_factor_binomial
lazy from bayesnull.api.compare_models import compare_models
lazy from bayesnull.api.contingency import contingency
lazy from bayesnull.api.correlation import bayes_factor_r
lazy from bayesnull.api.intervals import interval_test
lazy from bayesnull.api.joint import bayes_factor_f
lazy from bayesnull.api.proportions import proportion_difference
lazy from bayesnull.api.ranks import rank_test
lazy from bayesnull.api.raw_data import contrast, ttest
lazy from bayesnull.api.reports import (
    methods,
    plot,
    plot_forest,
    plot_sensitivity,
    report,
    table,
    to_docx,
)
lazy from bayesnull.api.shapes import shape_check
lazy from bayesnull.api.summaries import mean_difference
lazy from bayesnull.api.tidy import tidy
lazy from bayesnull.awareness.criteria import awareness, awareness_measures
lazy from bayesnull.designs.weights import AsGiven, Pairwise, Trend, Versus
lazy from bayesnull.gallistel.additivity import additivity
lazy from bayesnull.gallistel.comparison import TheoryComparison
lazy from bayesnull.gallistel.deviations import plot_deviations
lazy from bayesnull.gallistel.homogeneity import Homogeneity, homogeneity
lazy from bayesnull.gallistel.rivals import Factor
lazy from bayesnull.gallistel.theories import compare_theories, plot_cumulative, plot_theories
lazy from bayesnull.planning.monitoring import RunningBayesFactor, sequential
lazy from bayesnull.planning.outcomes import outcome_probabilities
lazy from bayesnull.planning.sizes import sample_size
lazy from bayesnull.planning.stopping import StoppingSimulation, simulate_stopping
lazy from bayesnull.priors import (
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
    StretchedBeta,
    StudentT,
    Uniform,
)
lazy from bayesnull.result import BayesFactor, Evidence, Prevalence
lazy from bayesnull.result.bayes_factor import plot_evidence
lazy from bayesnull.result.contingency import Contingency
lazy from bayesnull.result.posterior import Posterior

__all__ = [
    "JZS",
    "AsGiven",
    "BayesFactor",
    "BayesNullAccessor",
    "BayesNullError",
    "BayesNullWarning",
    "Beta",
    "Cauchy",
    "Contingency",
    "Evidence",
    "Factor",
    "Form",
    "HalfCauchy",
    "HalfNormal",
    "Homogeneity",
    "Normal",
    "Pairwise",
    "Point",
    "Posterior",
    "Prevalence",
    "Prior",
    "RunningBayesFactor",
    "Standardized",
    "StoppingSimulation",
    "StretchedBeta",
    "StudentT",
    "TheoryComparison",
    "Trend",
    "Uniform",
    "Versus",
    "additivity",
    "anova",
    "attach",
    "awareness",
    "awareness_measures",
    "bayes_factor",
    "bayes_factor_binomial",
    "bayes_factor_f",
    "bayes_factor_r",
    "bayes_factor_t",
    "compare_models",
    "compare_theories",
    "contingency",
    "contrast",
    "heuristics",
    "homogeneity",
    "interval_test",
    "log_odds_ratio",
    "mean_difference",
    "methods",
    "outcome_probabilities",
    "plot",
    "plot_cumulative",
    "plot_deviations",
    "plot_evidence",
    "plot_forest",
    "plot_sensitivity",
    "plot_theories",
    "proportion_difference",
    "rank_test",
    "register_adapter",
    "report",
    "sample_size",
    "sequential",
    "shape_check",
    "simulate_stopping",
    "table",
    "tidy",
    "to_docx",
    "ttest",
]
