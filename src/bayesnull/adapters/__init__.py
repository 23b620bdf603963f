"""Turn fitted models, test results and tables into effects."""

from bayesnull.adapters.counts import log_odds_ratio
from bayesnull.adapters.reading import read_effects, tidy
from bayesnull.adapters.registry import register_adapter

__all__ = ["log_odds_ratio", "read_effects", "register_adapter", "tidy"]
