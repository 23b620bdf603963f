"""A t-test repeated after each subject, in one pass."""

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Mask
from bayesnull.designs.groups import ratio
from bayesnull.designs.long.scores import EqualVariance, compare_cells, subject_scores
from bayesnull.designs.long.ttest import TDesign
from bayesnull.designs.tables import refuse_failures
from bayesnull.errors import BayesNullError


def running_tests(design: TDesign, equal_var: EqualVariance) -> pd.DataFrame:
    """Give `n`, `estimate`, `se`, `df` and `n_eff` from the first n that has a standard error."""
    within, between = design.weights
    scores, rounding = (values.ravel() for values in subject_scores(design.means.means, within))
    used = ~np.isnan(scores) & (design.means.cell >= 0)
    if not used.any():
        raise BayesNullError(f"No subject has all the data that {design.term!r} needs.")
    member = design.means.cell[used, None] == np.arange(between.shape[1])
    moments = _running_moments(scores[used, None], member)
    floor = np.cumsum(member * np.square(rounding[used, None]), axis=0)
    tests = pd.DataFrame(compare_cells([*moments, floor], between, equal_var))
    refuse_failures(tests.tail(1).assign(term=design.term), grouped=False)
    tests = tests.loc[tests["se"].first_valid_index() :, ["n", "estimate", "se", "df", "n_eff"]]
    return tests.reset_index(drop=True)


def _running_moments(scores: Floats, member: Mask) -> tuple[Floats, Floats, Floats]:
    """Give each group's n, mean and sum of squares so far, by Welford's update."""
    n = np.cumsum(member, axis=0)
    # Measuring from each group's first score keeps the digits of data that lie far from zero.
    origin = scores[member.argmax(axis=0), 0]
    offsets = np.where(member, scores - origin, 0)
    mean = ratio(np.cumsum(offsets, axis=0), n)
    added = np.where(member & (n > 1), np.square(offsets - mean) * ratio(n, n - 1), 0)
    return n, origin + mean, np.cumsum(added, axis=0)
