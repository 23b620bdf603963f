"""The full calibration run: ``python tests/benchmarks/calibration_table.py [TEXT]``."""

import sys
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np

TIMES_THE_QUICK_RUN = 10

sys.path.append(str(Path(__file__).parents[1]))
calibration = import_module("calibration")
warnings.simplefilter("ignore")
print("| simulated studies with no effect | number | B > 3 | B > 10 | B > 100 |")
print("|---|--:|--:|--:|--:|")
for name, route, quick in calibration.routes():
    if "".join(sys.argv[1:]) in name:
        log_bf = route(np.random.default_rng(1), quick * TIMES_THE_QUICK_RUN)
        counts, most = calibration.passes(log_bf)
        shares = [
            f"{n / len(log_bf):.1%}{' !' if n > m else ''}"
            for n, m in zip(counts, most, strict=True)
        ]
        print(f"| {name} | {len(log_bf):,} | {' | '.join(shares)} |", flush=True)
