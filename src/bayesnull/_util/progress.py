"""Tell the user about long waits."""

import sys
from collections.abc import Iterable


def blocks(rows: int, size: int, label: str | None = None) -> Iterable[slice]:
    """Cut `rows` into slices. With a label, a run of over two seconds shows a progress bar."""
    if 0 < rows <= size:
        return [slice(0, rows)]
    slices = [slice(start, min(start + size, rows)) for start in range(0, rows, size)]
    if label is None:
        return slices
    from tqdm import tqdm

    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(slices, desc=label, unit="block", delay=2, leave=False, disable=not watched)
