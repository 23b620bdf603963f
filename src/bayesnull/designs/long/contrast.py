"""Contrasts on long data from between-subject, within-subject and mixed designs."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from bayesnull.designs.columns import (
    Names,
    as_list,
    find_columns,
    read_factors,
    read_outcome,
    read_subjects,
)
from bayesnull.designs.contrasts import build_contrasts, level_grid, side_by_side
from bayesnull.designs.groups import split_by
from bayesnull.designs.long.scores import (
    EqualVariance,
    check_equal_var,
    error_terms,
    weighted_tests,
)
from bayesnull.designs.long.subjects import measured_rows, require_subject, subject_means
from bayesnull.designs.tables import join_notes, refuse_failures, with_keys
from bayesnull.designs.weights import Weights, match_factor, named_levels, read_requests
from bayesnull.effects import effects_table
from bayesnull.errors import BayesNullError

_HINT = "Name every factor's column in between= or within=."


def long_contrast_table(
    data: pd.DataFrame,
    weights: Weights,
    *,
    dv: Hashable | None,
    between: Names,
    within: Names,
    subject: Hashable | None,
    by: Names,
    null: float,
    equal_var: EqualVariance,
) -> pd.DataFrame:
    """Give the effects table of contrasts on long data.

    A `by=` column that is a factor gives simple effects within the one design. Any other splits
    the data.
    """
    if dv is None:
        raise BayesNullError("A contrast on long data needs dv=, the column of the outcome.")
    check_equal_var(equal_var)
    declared = as_list(between) + as_list(within)
    columns = find_columns(
        data,
        dv=[dv],
        between=as_list(between),
        within=as_list(within),
        subject=[] if subject is None else [subject],
        by=[name for name in as_list(by) if match_factor(name, declared) is None],
    )
    require_subject(columns["within"], columns["subject"])
    names = [column.name for column in columns["between"] + columns["within"]]
    requests = read_requests(weights, names, _HINT)
    values = read_outcome(columns["dv"][0])
    measured = measured_rows(values, dv)
    across = read_factors(columns["between"], measured, named_levels(requests))
    inside = read_factors(columns["within"], measured, named_levels(requests))
    factors = {factor.name: factor for factor in across + inside}
    held = dict.fromkeys(match_factor(name, names) for name in as_list(by))
    simple = [factors[name] for name in held if name is not None]
    parts = [build_contrasts(request, across + inside, simple) for request in requests]

    subjects = read_subjects(columns["subject"][0], measured) if columns["subject"] else None
    groups = split_by(columns["by"], len(data))
    means = subject_means(values, subjects, across, inside, groups, np.ones(len(data), dtype=bool))
    grid = level_grid(simple)
    fields = [
        (p.on_cells(inside), p.on_cells(across), p.terms, p.notes, p.compares_means(across))
        for p in parts
    ]
    on_within, on_between, terms, notes, standardized = side_by_side(fields, len(grid))
    tests = weighted_tests(means, on_within, on_between, equal_var)
    table = effects_table(
        np.tile(terms, len(groups)),
        tests["estimate"],
        tests["se"],
        tests["df"],
        null,
        np.where(np.tile(standardized, len(groups)), tests["n_eff"], np.nan),
        n=tests["n"],
        n_dropped=tests["n_dropped"],
        error_term=error_terms(tests["welch"], bool(inside), bool(across)),
        note=join_notes(np.tile(notes, len(groups)), tests["note"]),
    )
    refuse_failures(table, grouped=bool(as_list(by)))
    return with_keys(table, groups.keys.merge(grid, how="cross"))
