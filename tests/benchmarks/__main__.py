"""Measure speed and memory: ``python tests/benchmarks [part] [--only TEXT] [--seed N]``."""

import argparse
import importlib

import numpy as np

PARTS = ("targets", "features", "scaling")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("part", nargs="?", choices=PARTS)
parser.add_argument("--only", default="", help="run the jobs whose names hold this text")
parser.add_argument("--seed", type=int, default=0, help="of the simulated inputs")
arguments = parser.parse_args()
for part in [arguments.part] if arguments.part else PARTS:
    importlib.import_module(part).main(np.random.default_rng(arguments.seed), arguments.only)
    print()
