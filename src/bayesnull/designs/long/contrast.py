"""Contrasts on long data from between-subject, within-subject and mixed designs."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from bayesnull.designs.columns import (
    ColumnNames,
    as_list,
    find_columns,
    read_factors,
    read_measurements,
)
from bayesnull.designs.contrasts import (
    CellWeights,
    build_contrasts,
    level_grid,
    lone_levels,
    refuse_lone_level,
    side_by_side,
)
from bayesnull.designs.groups import refuse_failures, split_by
from bayesnull.designs.long.scores import EqualVariance, weighted_effects
from bayesnull.designs.long.subjects import subject_means
from bayesnull.designs.long.wide import Outcome, as_long
from bayesnull.designs.weights import Weights, match_factor, named_levels, read_requests
from bayesnull.effects import Effects
from bayesnull.errors import BayesNullError

_HINT = (
    "Name every factor's column in between= or within=. For wide data, within= names the factor "
    "that the columns in dv= stand for."
)


def long_contrast_effects(
    data: pd.DataFrame,
    weights: Weights,
    *,
    dv: Outcome | None,
    between: ColumnNames,
    within: ColumnNames,
    subject: Hashable | None,
    by: ColumnNames,
    equal_var: EqualVariance,
) -> Effects:
    """Test contrasts on long data.

    A `by=` column that is a factor gives simple effects within the one design. Any other splits
    the data.
    """
    if dv is None:
        raise BayesNullError("A contrast on long data needs dv=, the column of the outcome.")
    data, dv, within, subject = as_long(data, dv, between, within, subject, by)
    declared = as_list(between) + as_list(within)
    columns = find_columns(
        data,
        dv=[dv],
        between=as_list(between),
        within=as_list(within),
        subject=[] if subject is None else [subject],
        by=[name for name in as_list(by) if match_factor(name, declared) is None],
    )
    values, measured, subjects = read_measurements(columns, dv)
    names = [column.name for column in columns["between"] + columns["within"]]
    requests = read_requests(weights, names, _HINT)
    across = read_factors(columns["between"], measured, named_levels(requests))
    inside = read_factors(columns["within"], measured, named_levels(requests))
    factors = {factor.name: factor for factor in across + inside}
    held = dict.fromkeys(match_factor(name, names) for name in as_list(by))
    simple = [factors[name] for name in held if name is not None]
    parts = [build_contrasts(request, across + inside, simple) for request in requests]
    for factor in across + inside:
        if factor.name not in held and any(factor.name not in each.rules for each in requests):
            people = np.arange(len(data)) if subjects is None else subjects.codes
            lone = lone_levels(factor.codes[measured], people[measured], len(factor.levels))
            refuse_lone_level(factor, lone)

    groups = split_by(columns["by"], len(data))
    means = subject_means(values, subjects, across, inside, groups, np.ones(len(data), dtype=bool))
    grid = level_grid(simple)
    on_within, on_between = (
        CellWeights.joined([part.crossed(side) for part in parts], len(grid))
        for side in (inside, across)
    )
    fields = [(part.terms, part.notes, part.compares_means(across)) for part in parts]
    terms, notes, standardized = side_by_side(fields, len(grid))
    effects = weighted_effects(
        means,
        on_within,
        on_between,
        equal_var,
        factors=(bool(inside), bool(across)),
        terms=terms.tolist(),
        keys=groups.keys.merge(grid, how="cross"),
        notes=notes,
        standardized=standardized,
    )
    return refuse_failures(effects, grouped=bool(as_list(by)))
