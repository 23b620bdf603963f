"""Correlated rows of one fit cannot be combined, and independent rows can."""

import io

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.meta_analysis import combine_effects
from statsmodels.stats.multicomp import pairwise_tukeyhsd

import bayesnull as bn
from adapters.samples import DATA

PRIOR = bn.Normal(0, 1)
GROUPS = smf.ols("y ~ group", DATA).fit()


def combined(table):
    return table.bayesnull.bayes_factor().combine("independent")


@pytest.mark.parametrize(
    "source",
    [
        lambda: smf.ols("y ~ x + w", DATA).fit(),
        lambda: smf.mixedlm("y ~ x + w", DATA, groups="cluster").fit(),
        lambda: smf.mnlogit("rating ~ x", DATA).fit(disp=0),
        lambda: smf.logit("event ~ x + w", DATA).fit(disp=0).get_margeff(),
        lambda: GROUPS.t_test(np.eye(3)[1:]),
        lambda: GROUPS.t_test_pairwise("group"),
        lambda: pairwise_tukeyhsd(DATA["y"], DATA["group"]),
    ],
)
def test_rows_of_one_fit_are_refused(source):
    with pytest.raises(bn.BayesNullError, match="not independent"):
        combined(bn.attach(source(), PRIOR))


def test_contrasts_on_one_fit_are_refused_even_from_two_calls():
    apart = [bn.contrast(GROUPS, {"group": {level: 1, "a": -1}}, prior=PRIOR) for level in "bc"]
    for table in (pd.concat(apart), bn.contrast(GROUPS, {"group": "pairwise"}, prior=PRIOR)):
        with pytest.raises(bn.BayesNullError, match="not independent"):
            combined(table)


@pytest.mark.parametrize("kind", ["nonrobust", "HC3"])
def test_uncorrelated_rows_and_separate_fits_are_combined(kind):
    slopes = bn.attach(smf.ols("y ~ 0 + group + group:x", DATA).fit(cov_type=kind), PRIOR)
    cells = smf.ols("y ~ group * C(event)", DATA).fit(cov_type=kind)
    simple = bn.contrast(cells, {"event": {1: 1, 0: -1}}, by="group", prior=PRIOR)
    fits = (smf.ols("y ~ x + w", part).fit(cov_type=kind) for _, part in DATA.groupby("group"))
    for table in (slopes[3:], simple, pd.concat(bn.attach(fit, PRIOR)[1:2] for fit in fits)):
        assert len(table) == 3
        assert np.isfinite(combined(table).log_bf10)


def test_pooled_rows_of_a_meta_analysis_are_marked():
    se = np.array([0.12, 0.12, 0.1, 0.1, 0.18])
    result = combine_effects(np.array([0.6, -0.3, 0.45, -0.1, 0.2]), se**2)
    for source in (result, result.summary_frame()):
        records = bn.attach(source, PRIOR)["bayesnull_record"]
        assert records.str.contains('"overlap":"pooled"').tolist() == [False] * 5 + [True] * 4


def test_correlations_of_one_sample_are_refused():
    matrix = pg.pairwise_corr(DATA, ["x", "y", "w"])
    methods = pd.concat(pg.corr(DATA["x"], DATA["y"], method=m) for m in ("pearson", "spearman"))
    for table in (matrix, methods, pg.pairwise_corr(DATA, ["x", "y", "w"], covar="y2")):
        for copy in (table, pd.read_csv(io.StringIO(table.to_csv()))):
            with pytest.raises(bn.BayesNullError, match="not independent"):
                combined(bn.attach(copy, PRIOR))


def test_correlations_of_separate_samples_are_combined():
    parts = dict(list(DATA.groupby("group")))
    matrices = {name: pg.pairwise_corr(part, ["x", "y", "w"]) for name, part in parts.items()}
    one_each = {name: rows[at : at + 1] for at, (name, rows) in enumerate(matrices.items())}
    for table in (
        bn.attach(pd.concat(matrices.values()), PRIOR)[::3],
        bn.attach(pd.concat(one_each), PRIOR),
        bn.attach(pd.concat(rows.assign(site=name) for name, rows in one_each.items()), PRIOR),
        bn.attach(pd.concat(pg.corr(p.x, p.y, method="spearman") for p in parts.values()), PRIOR),
        bn.attach(pd.DataFrame({"study": list("abc"), "r": [0.1, 0.3, 0.2], "n": 40}), PRIOR),
    ):
        assert len(table) == 3
        assert np.isfinite(combined(table).log_bf10)
