"""How large a design may be. Both limits are checked before anything of that size is built."""

import math
from collections.abc import Sequence

from bayesnull.designs.labels import Labels
from bayesnull.errors import BayesNullError

MAX_CELLS = 10_000
MAX_WEIGHTS = 20_000_000


def count_cells(factors: Sequence[Labels]) -> int:
    """Count the cells of the full crossing, refusing too many."""
    cells = math.prod(len(factor.levels) for factor in factors)
    if cells > MAX_CELLS:
        sizes = ", ".join(f"{factor.name!r} has {len(factor.levels):,}" for factor in factors)
        raise BayesNullError(
            f"The design has {cells:,} cells, and the limit is {MAX_CELLS:,}. Of levels, {sizes}. "
            "Check that no ID or continuous column is used as a factor, or use fewer factors."
        )
    return cells


def check_contrast_count(contrasts: int, cells: int) -> None:
    """Refuse more weights than fit comfortably in memory."""
    if contrasts * cells > MAX_WEIGHTS:
        raise BayesNullError(
            f"{contrasts:,} contrasts on {cells:,} cells pass the limit of {MAX_WEIGHTS:,} "
            "weights. Ask for fewer, for example with bn.Pairwise(levels=[...])."
        )
