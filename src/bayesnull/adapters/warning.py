"""Warn at the user's own line."""

import inspect
import warnings

from bayesnull.errors import BayesNullWarning


def warn(message: str) -> None:
    """Issue a `BayesNullWarning` from the first caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("bayesnull"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, BayesNullWarning, stacklevel=level)
