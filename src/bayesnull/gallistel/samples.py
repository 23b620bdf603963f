"""Independent groups, as samples or as means with a pooled SD."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull.designs.columns import (
    as_list,
    find_columns,
    read_factors,
    read_outcome,
    read_subjects,
)
from bayesnull.designs.groups import group_moments, split_by
from bayesnull.designs.labels import Labels
from bayesnull.designs.long.subjects import measured_rows, subject_means
from bayesnull.effects import effects_table
from bayesnull.errors import BayesNullError


def group_samples(
    data: pd.DataFrame, dv: Hashable, between: Hashable, subject: Hashable | None
) -> tuple[Labels, Floats]:
    """Give each subject's group and score, leaving out those who lack either."""
    columns = find_columns(data, dv=[dv], between=[between], subject=as_list(subject))
    values = read_outcome(columns["dv"][0])
    measured = measured_rows(values, dv)
    subjects = read_subjects(columns["subject"][0], measured) if columns["subject"] else None
    (factor,) = read_factors(columns["between"], measured, {})
    rows = measured & (factor.codes >= 0)
    if not rows.any():
        raise BayesNullError(f"No measurement has a label in {between!r}. Check that column.")
    means = subject_means(values, subjects, [factor], [], split_by([], len(data)), rows)
    return Labels(factor.name, means.cell, factor.levels), means.means.toarray().ravel()


def pooled_means(
    data: pd.DataFrame, dv: Hashable, between: Hashable, subject: Hashable | None
) -> pd.DataFrame:
    """Give an effects table of group means, whose SEs come from the pooled SD."""
    groups, values = group_samples(data, dv, between, subject)
    n, mean, squares = group_moments(groups.codes, values, len(groups.levels))
    df = n.sum() - len(n)
    if not squares.sum() > 0:
        raise BayesNullError(f"{dv!r} does not vary within groups, so it has no SE. Add data.")
    return effects_table(groups.levels, mean, np.sqrt(squares.sum() / df / n), df)
