"""Bayes factors that tell evidence for no effect from no evidence at all."""

from bayesnull.errors import BayesNullError, BayesNullWarning

__all__ = ["BayesNullError", "BayesNullWarning"]
