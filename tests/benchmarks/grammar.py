"""Check `awareness` on real data: ``python tests/benchmarks/grammar.py PATH``.

PATH is data_Paulewicz_unpub1.csv, an artificial grammar study in the Confidence Database. The
file is not distributed with bayesnull.
"""

import argparse

import pandas as pd
from numpy.testing import assert_allclose

import bayesnull as bn

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("path")
table = bn.awareness(
    pd.read_csv(parser.parse_args().path),
    stimulus="Stimulus",
    response="Response",
    confidence="Confidence",
    guess=1,
    subject="Subj_idx",
).set_index("term")
found = table.loc[["slope", "guessing"], ["estimate", "se", "n", "n_dropped"]]
print(found)
assert_allclose(found, [[0.12387, 0.03532, 50, 3], [0.54533, 0.03273, 50, 3]], atol=5e-6)
