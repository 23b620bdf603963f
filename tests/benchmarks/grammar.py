"""Check `awareness` on real data: ``python tests/benchmarks/grammar.py PATH``.

PATH is data_Paulewicz_unpub1.csv, an artificial grammar study in the Confidence Database. The
file is not distributed with bayesnull.
"""

import argparse

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

import bayesnull as bn

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("path")
trials = pd.read_csv(parser.parse_args().path)
table = bn.awareness(
    trials,
    stimulus="Stimulus",
    response="Response",
    confidence="Confidence",
    guess=1,
    subject="Subj_idx",
).set_index("term")
found = table.loc[["slope", "guessing"], ["estimate", "se", "n", "n_dropped"]]
print(found)


def by_hand(one):
    """Give a subject's slope by least squares, and balanced accuracy on guesses."""
    right, sure = one["Stimulus"] == one["Response"], one["Confidence"] > 1
    predictors = np.c_[sure, pd.get_dummies(one["Response"])].astype(float)
    weights, _, rank, _ = np.linalg.lstsq(predictors, right.astype(float))
    recall = right[~sure].groupby(one["Stimulus"]).mean()
    return (
        weights[0] if rank == predictors.shape[1] else np.nan,
        recall.mean() if len(recall) == 2 else np.nan,
    )


complete = trials.dropna(subset=["Stimulus", "Response", "Confidence"])
each = pd.DataFrame([by_hand(one) for _, one in complete.groupby("Subj_idx")])
assert_allclose(found, np.c_[each.mean(), each.sem(), each.count(), each.isna().sum()])
