"""Work through many rows in blocks: on all cores where that helps, and with a progress bar."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from typing import Any
lazy from concurrent.futures import ThreadPoolExecutor
lazy from multiprocessing import parent_process

import numpy as np
lazy from tqdm import tqdm

from bayesnull._util.arrays import EVERY


def blocks(rows: int, size: int, label: str | None = None) -> Iterable[slice]:
    """Cut `rows` into slices. With a label, a run of over two seconds shows a progress bar."""
    if 0 < rows <= size:
        return [slice(0, rows)]
    slices = [slice(start, min(start + size, rows)) for start in range(0, rows, size)]
    if label is None:
        return slices
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(slices, desc=label, unit="block", delay=2, leave=False, disable=not watched)


def each_block(
    work: Callable[[slice], object], rows: int, size: int, label: str | None = None
) -> None:
    """Do `work` on every block. The blocks, and so the results, are the same on any core count."""
    if rows <= size or (cores := _cores()) == 1:
        for block in blocks(rows, size, label):
            work(block)
        return
    # Each thread needs the caller's context, which holds numpy's error state.
    context = copy_context()
    with ThreadPoolExecutor(cores) as pool:
        # Few blocks are queued at a time, so an error or Ctrl-C stops the rest at once.
        done: Iterator[object] = pool.map(
            lambda block: context.copy().run(work, block), blocks(rows, size), buffersize=2 * cores
        )
        for _ in zip(blocks(rows, size, label), done, strict=True):
            pass


def block_size(rows: int, most: int = 65_536) -> int:
    """Make blocks large, so that threads seldom wait for the GIL, but several if rows allow."""
    return min(most, max(most // 4, -(-rows // 4)))


def by_blocks(
    compute: Callable[[slice], Any], rows: int, label: str | None = None, dtype: type = float
) -> Any:
    """Give one value for each row, from blocks that stay in the cache."""
    values: Any = np.empty(rows, dtype)
    if rows == 1:
        values[:] = compute(EVERY)
        return values

    def fill(block: slice) -> None:
        values[block] = compute(block)

    each_block(fill, rows, block_size(rows), label)
    return values


def _cores() -> int:
    """Use one core inside any worker, such as Dask's, since its pool already has the others."""
    is_worker = threading.current_thread() is not threading.main_thread() or parent_process()
    return 1 if is_worker else os.process_cpu_count() or 1
