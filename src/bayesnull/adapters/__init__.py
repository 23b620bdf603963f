"""Turn fitted models, test results and tables into effects."""

from bayesnull.adapters.counts import log_odds_ratio
from bayesnull.adapters.reading import is_effects_table, read_effects
from bayesnull.adapters.registry import register_adapter

__all__ = ["is_effects_table", "log_odds_ratio", "read_effects", "register_adapter"]
