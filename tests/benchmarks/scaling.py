"""Time and memory of `attach`, from a million rows to ten million."""

import tracemalloc
from functools import partial

import pyarrow as pa
from timing import best_times, duration, effects

import bayesnull as bn

JOBS = {
    "half-normal": {"robustness": False},
    "half-normal, with regions": {},
    "t likelihood": {"robustness": False, "likelihood": "t"},
}


def main(random, wanted):
    print("| job | 1e6 rows | 1e7 rows | growth | peak memory ÷ (input + output) |")
    print("|---|--:|--:|--:|--:|")
    tables = effects(1_000_000, random), effects(10_000_000, random)
    for name, options in JOBS.items():
        if wanted in name:
            calls = [partial(bn.attach, table, bn.HalfNormal(2), **options) for table in tables]
            small, large = best_times(*calls)
            share = memory_share(calls[1], tables[1])
            cells = name, duration(small), duration(large), f"{large / small:.1f}×", f"{share:.2f}"
            print(f"| {' | '.join(cells)} |", flush=True)


def memory_share(call, table):
    """Count as output only the new columns. Arrow's memory, which holds text, is not traced."""
    tracemalloc.start()
    before, added = pa.total_allocated_bytes(), call().drop(columns=table.columns)
    peak = tracemalloc.get_traced_memory()[1] + pa.total_allocated_bytes() - before
    tracemalloc.stop()
    given = table.memory_usage().sum()
    return (given + peak) / (given + added.memory_usage().sum())
