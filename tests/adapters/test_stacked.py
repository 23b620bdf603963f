"""Real tables, stacked in the ways that a loop over outcomes or groups stacks them."""

import io
import re

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn

PRIOR = bn.Normal(0, 5)
SITES = ("north", "south")
rng = np.random.default_rng(1)
DATA = pd.DataFrame(rng.normal(50, 10, (72, 3)), columns=["y", "age", "pre"]).assign(
    arm=np.tile(["a", "b", "c"], 24), sex=np.tile(["f", "m"], 36), site=np.repeat(SITES, 36)
)


def fit(data, terms="age + pre"):
    return smf.ols(f"y ~ {terms}", data).fit()


SOURCES = {
    "ttest": lambda data: pg.ttest(data.y, data.pre),
    "corr": lambda data: pg.corr(data.y, data.pre),
    "pairwise_corr": lambda data: pg.pairwise_corr(data, ["y", "age", "pre"]),
    "pairwise_tests": lambda data: pg.pairwise_tests(data, "y", "arm", return_desc=True),
    "anova": lambda data: pg.anova(data, "y", ["arm", "sex"]),
    "anova_lm": lambda data: sm.stats.anova_lm(fit(data, "C(arm) * C(sex)"), typ=2),
    "summary2": lambda data: fit(data).summary2().tables[1],
    "tidy": lambda data: bn.tidy(fit(data)),
}
STACKS = {
    "keys": pd.concat,
    "reset": lambda parts: pd.concat(parts).reset_index(),
    "assign": lambda parts: pd.concat([part.assign(site=site) for site, part in parts.items()]),
    "csv": lambda parts: saved(pd.concat(parts)),
    "reset csv": lambda parts: saved(pd.concat(parts, names=["site"]).reset_index()),
}
every_source = pytest.mark.parametrize("source", SOURCES)
every_stack = pytest.mark.parametrize("stack", STACKS)


def saved(table):
    return pd.read_csv(io.StringIO(table.to_csv()))


def parts_of(source):
    return {site: SOURCES[source](data) for site, data in DATA.groupby("site")}


def names(result):
    return [re.split(r": (?:[Mbr] =|typical|no res)", s)[0] for s in result.report().splitlines()]


@every_source
@every_stack
@pytest.mark.parametrize("is_attached", [False, True])
def test_rows_keep_their_label_and_their_result(source, stack, is_attached):
    parts = parts_of(source)
    results = {site: bn.attach(part, PRIOR) for site, part in parts.items()}
    table = STACKS[stack](results if is_attached else parts)
    result = bn.bayes_factor(table) if is_attached else bn.bayes_factor(table, PRIOR)
    expected = pd.concat(results).log_bf10
    assert_allclose(result.log_bf10, expected)
    assert_allclose(bn.attach(table, PRIOR, suffix="_2").log_bf10_2, expected)

    own = names(bn.bayes_factor(results["north"]))
    for name, site, term in zip(names(result), np.repeat(SITES, len(own)), own * 2, strict=True):
        assert name in (f"{site}: {term}", f"{site}, {term}", site if len(own) == 1 else None)
    if len(own) > 1:
        with pytest.raises(bn.BayesNullError, match=r"independent|same"):
            result.combine("common")


def test_a_label_names_rows_that_have_only_numbers():
    table = STACKS["assign"](parts_of("ttest")).reset_index(drop=True)
    assert bn.tidy(table).term.tolist() == list(SITES)
    result = bn.attach(table, {"south": PRIOR})
    assert names(bn.bayes_factor(saved(result))) == ["south"]
    assert bn.attach(table, {1: PRIOR}, term=table.index).bf10.equals(result.bf10)


@pytest.mark.parametrize(
    "column", [{"expected": [5, 10]}, {"significant": ["yes", "no"]}, {"note": ["old", "new"]}]
)
def test_other_columns_do_not(column):
    table = pd.DataFrame({"estimate": [1.5, 2.5], "se": 1.0, **column})
    assert bn.tidy(table).term.tolist() == [0, 1]


def test_a_whole_number_tells_namesakes_apart():
    parts = enumerate(parts_of("ttest").values(), 1)
    table = pd.concat([part.assign(wave=wave) for wave, part in parts])
    assert bn.tidy(table).term.tolist() == ["wave 1: T_test", "wave 2: T_test"]


@pytest.mark.parametrize("source", ["anova", "anova_lm"])
def test_sorted_anovas_keep_their_own_error_rows(source):
    table = STACKS["assign"](parts_of(source))
    order = np.random.default_rng(0).permutation(len(table))
    assert_allclose(bn.tidy(table.iloc[order]).se, bn.tidy(table).se.iloc[order])


def test_results_of_different_sources_keep_their_names():
    table = pd.concat([bn.attach(each, PRIOR) for each in (SOURCES["ttest"](DATA), fit(DATA))])
    assert names(bn.bayes_factor(table)) == ["T_test", "age", "pre"]


def test_an_interval_is_no_name_in_an_old_result():
    table = bn.attach(STACKS["reset"](parts_of("corr")), PRIOR).drop(columns="bayesnull_record")
    assert bn.tidy(table).term.tolist() == ["north: pearson", "south: pearson"]


def test_a_coefficient_is_b_without_its_intercept():
    for source in (SOURCES["summary2"](DATA).loc[["age"]], stats.linregress(DATA.age, DATA.y)):
        assert ": b = " in bn.attach(source, PRIOR, df=70).bayesnull.report()
