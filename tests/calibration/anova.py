"""Simulated ANOVAs in which H0 is true, with unequal variances and no sphericity."""

from functools import partial

import bayesnull as bn
from calibration.designs import groups, repeated

MIXED = {"between": "arm", "within": "time", "subject": "id"}


def term(name, data, prior, **design):
    table = bn.anova(data, "y", prior, by="study", robustness=False, **design)
    return table.loc[table["term"] == name, "log_bf10"].to_numpy()


def one_way(sizes, sds, prior, rng, studies):
    return term("arm", groups(rng, studies, sizes, sds), prior, between="arm")


def two_way(prior, rng, studies):
    data = groups(rng, studies, [4, 12, 20, 15, 5, 25], [3, 1, 0.5, 1, 3, 0.5])
    data = data.assign(a=data["arm"] // 3, b=data["arm"] % 3)
    return term("a x b", data, prior, between=["a", "b"])


def within(prior, rng, studies):
    return term("time", repeated(rng, studies, [8], [1]), prior, within="time", subject="id")


def mixed(name, sizes, sds, prior, rng, studies):
    return term(name, repeated(rng, studies, sizes, sds), prior, **MIXED)


DESIGNS = {
    "groups of 2 and 30, SDs 3 and 1": partial(one_way, [2, 30], [3, 1]),
    "groups of 3, 15 and 30, SDs 3, 1 and 0.5": partial(one_way, [3, 15, 30], [3, 1, 0.5]),
    "groups of 3, 10, 10, 10 and 10, SDs 5 and 1": partial(one_way, [3] + [10] * 4, [5] + [1] * 4),
    "groups of 5, 15 and 30, SDs 3, 1 and 0.5": partial(one_way, [5, 15, 30], [3, 1, 0.5]),
    "4 groups of 5, one with 6 times the SD": partial(one_way, [5] * 4, [3, 0.5, 0.5, 0.5]),
    "2 × 3 interaction, the small cells noisy": two_way,
    "8 subjects, non-spherical": within,
    "interaction, groups of 5, 10 and 20": partial(mixed, "arm x time", [5, 10, 20], [2, 1, 0.5]),
    "time, groups of 6 and 6, SDs 2 and 0.5": partial(mixed, "time", [6, 6], [2, 0.5]),
}

ROUTES = {
    f"anova: {kind}, {name}": partial(design, prior)
    for name, design in DESIGNS.items()
    for kind, prior in {"JZS": bn.JZS(), "raw": bn.Normal(0, 2)}.items()
}
