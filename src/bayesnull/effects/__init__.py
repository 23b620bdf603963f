"""The effects table: its schema and checks."""

from bayesnull.effects.columns import find_column
from bayesnull.effects.schema import COLUMNS, Effects, effects_table
from bayesnull.effects.terms import flat_terms, is_intercept

__all__ = ["COLUMNS", "Effects", "effects_table", "find_column", "flat_terms", "is_intercept"]
