"""Tell intercepts from effects."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# The prefixes are a multinomial outcome ("b vs a: ") and a zero-inflated model's second part.
_INTERCEPT = r"(?i)\s*(?:.+ vs .+: |inflate_)?\(?(?:intercept|const|constant|_cons)\)?\s*ᵃ?\s*"


def is_intercept(term: pd.Index) -> NDArray[np.bool_]:
    """Mark the terms that name an intercept, in any source's spelling.

    Examples
    --------
    >>> is_intercept(pd.Index(["(Intercept)", "const", "dose", "b vs a: Intercept"])).tolist()
    [True, True, False, True]
    """
    if isinstance(term, pd.MultiIndex):
        levels = [is_intercept(term.get_level_values(level)) for level in range(term.nlevels)]
        return np.asarray(np.any(levels, axis=0))
    if term.dtype.kind != "O":
        return np.zeros(len(term), dtype=bool)
    return np.asarray(term.astype(str).str.fullmatch(_INTERCEPT, na=False), dtype=bool)
