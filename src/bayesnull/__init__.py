"""Bayes factors that tell evidence for no effect from no evidence at all."""

from bayesnull.adapters import log_odds_ratio, register_adapter, tidy
from bayesnull.errors import BayesNullError, BayesNullWarning

__all__ = ["BayesNullError", "BayesNullWarning", "log_odds_ratio", "register_adapter", "tidy"]
