"""ANOVA on long data, against afex, pingouin, statsmodels and the formulas written out in full."""

import tracemalloc
from functools import reduce
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula.api as smf
from scipy.linalg import block_diag
from scipy.stats import chi2
from statsmodels.stats.anova import anova_lm

import bayesnull as bn

REFERENCE = Path(__file__).parents[1] / "reference"
AFEX = pd.read_csv(REFERENCE / "afex.csv", keep_default_na=False)
DATA = pd.read_csv(REFERENCE / "afex_simulated_data.csv")
MEMORY = {"dv": "Scores", "between": "Group", "within": "Time", "subject": "Subject"}
MIXED = {"dv": "y", "between": "group", "within": ["time", "cue"], "subject": "subject"}
NUMBERS = ["estimate", "se", "df", "n_eff", "f", "df1", "n", "n_dropped"]


def simulate(seed, between, within, sizes=(3, 8)):
    """Give long data with unequal groups, unequal variances and no sphericity."""
    rng = np.random.default_rng(seed)
    cells = list(product(*map(range, within)))
    rows = []
    for group in product(*map(range, between)):
        mixing = rng.normal(size=(len(cells), len(cells))) * rng.uniform(0.5, 3)
        for _ in range(rng.integers(*sizes)):
            scores, person = mixing @ rng.normal(size=len(cells)), len(rows)
            rows += [(person, *group, *cell, y) for cell, y in zip(cells, scores, strict=True)]
    across, inside = list("ABD"[: len(between)]), list("UVW"[: len(within)])
    design = {"dv": "y", "between": across, "within": inside, "subject": "id"}
    return pd.DataFrame(rows, columns=["id", *across, *inside, "y"]), design


@pytest.mark.parametrize(
    ("between", "within"), sorted(set(zip(AFEX.between, AFEX.within, strict=True)))
)
def test_pooled_tests_are_those_of_afex(between, within):
    expected = AFEX[(AFEX.between == between) & (AFEX.within == within)]
    table = DATA.bayesnull.anova(
        "y", between=between.split(), within=within.split(), subject="subject", equal_var=True
    )
    assert len(table) == len(expected)
    found = table.set_index("term").loc[expected.term.str.replace(":", " x ")]
    np.testing.assert_allclose(found[["f", "df1", "df"]], expected[["f", "df1", "df2"]], rtol=1e-10)


def test_published_example():
    data = pg.read_dataset("mixed_anova")
    table = bn.anova(data, **MEMORY, prior=bn.JZS())
    np.testing.assert_allclose(table.bf10, [2.0959, 1.17279, 0.856367], rtol=2e-5)
    row = bn.anova(data, **MEMORY, prior=bn.Normal(0, 0.9)).iloc[2]
    found = [row.se, row.estimate, row.df1 / 2, row.bf10]
    assert found == pytest.approx([0.355353, 0.586924, 0.99812, 1.40266], rel=1e-5)


def test_type_three_in_an_unbalanced_three_way_design():
    data, design = simulate(1, (3, 2, 4), (), sizes=(1, 6))
    expected = anova_lm(smf.ols("y ~ C(A, Sum) * C(B, Sum) * C(D, Sum)", data).fit(), typ=3)
    table = bn.anova(data, **design, equal_var=True)
    np.testing.assert_allclose(table.f, expected.F[1:-1])


@pytest.mark.parametrize(
    ("between", "within"), [((3,), ()), ((2, 3), (3,)), ((4,), (2, 3)), ((), (3, 4)), ((2,), (25,))]
)
def test_unpooled_tests_follow_the_matrix_formulas(between, within):
    data, design = simulate(2, between, within)
    table = bn.anova(data, **design, equal_var=False).set_index("term")
    width, names = int(np.prod(within)), design["between"] + design["within"]
    parts = [part for _, part in data.groupby(design["between"])] if between else [data]
    scores = [part.y.to_numpy().reshape(-1, width) for part in parts]
    m = np.concatenate([each.mean(axis=0) for each in scores])
    blocks = [np.atleast_2d(np.cov(each.T)) / len(each) for each in scores]
    v = block_diag(*blocks)
    for term, row in table.iterrows():
        factors = [
            (k, name in term.split()) for k, name in zip(between + within, names, strict=True)
        ]
        t = reduce(
            np.kron, [np.eye(k) - 1 / k if used else np.ones((k, k)) / k for k, used in factors]
        )
        trace, own = np.trace(t @ v), [t[:width, :width] @ block for block in blocks]
        df = trace**2 / sum(
            np.trace(b @ b) / (len(s) - 1) for b, s in zip(own, scores, strict=True)
        )
        pairs = [
            [a - b for a, b in combinations(np.eye(k), 2)] if used else [np.ones((1, k)) / k]
            for k, used in factors
        ]
        simple = reduce(np.kron, map(np.vstack, pairs))
        se = np.sqrt(np.mean(((simple @ v) * simple).sum(axis=1)))
        expected = [m @ t @ m / trace, trace**2 / np.trace(t @ v @ t @ v), df, se]
        assert [row.f, row.df1, row.df, row.se] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("equal_var", ["auto", True, False])
@pytest.mark.parametrize("sizes", [(3, 9), (5, 6)])
@pytest.mark.parametrize("prior", [bn.Normal(0, 1), bn.JZS()])
def test_a_term_with_one_df_is_its_contrast(equal_var, sizes, prior):
    data, design = simulate(3, (2, 3), (2,), sizes)
    design |= {"equal_var": equal_var, "prior": prior}
    table = bn.anova(data, **design).set_index("term")
    for term in ("A", "U", "A x U"):
        weights = {name: {0: 1, 1: -1} for name in term.split(" x ")}
        expected, row = bn.contrast(data, weights, **design).iloc[0], table.loc[term]
        assert row.df1 == 1
        assert row.estimate == pytest.approx(abs(expected.estimate))
        for name in ("se", "df", "n_eff", "bf10"):
            assert row[name] == pytest.approx(expected[name])


@pytest.mark.parametrize("equal_var", ["auto", True])
def test_each_group_is_analysed_as_if_alone(equal_var):
    shapes = [((3,), (2,)), ((2,), (4,)), ((3,), (2,)), ((4,), (3,)), ((2,), (4,))]
    parts = [simulate(seed, *shape)[0].assign(site=seed) for seed, shape in enumerate(shapes)]
    parts[2]["A"] += 7
    parts[3].loc[0, "y"] = np.nan
    design = {"dv": "y", "between": "A", "within": "U", "subject": "id", "equal_var": equal_var}
    table = bn.anova(pd.concat(parts).sample(frac=1, random_state=0), **design, by="site")
    expected = pd.concat([bn.anova(part, **design) for part in parts])
    np.testing.assert_allclose(table[NUMBERS], expected[NUMBERS], rtol=1e-9)
    assert table.n_dropped.tolist() == [0] * 9 + [1] * 3 + [0] * 3


def test_a_group_that_cannot_be_tested_gets_a_note():
    data, design = simulate(4, (2, 2), ())
    parts = {
        "": data,
        "one level": data[data.A == 0],
        "no subject": data[(data.A == 0) | (data.B == 0)],
        "do not vary": data.assign(y=0.1 + data.A),
        "too few": data.drop_duplicates(["A", "B"]),
        "only one subject": data[(data.A + data.B > 0) | (data.id == 0)],
        "complete data": data.assign(y=np.nan),
    }
    stacked = pd.concat([part.assign(site=at) for at, part in enumerate(parts.values())])
    table = bn.anova(stacked, **design, by="site", prior=bn.JZS())
    for at, note in enumerate(parts):
        assert table.note[table.site == at].str.contains(note).all()
    assert (table.bf10.notna() == (table.site == 0)).all()


def test_trials_order_and_offset_change_nothing():
    trials = pd.concat([DATA.assign(y=DATA.y + shift + 1e7) for shift in (-3, 1, 2)])
    found = bn.anova(trials.sample(frac=1, random_state=1), **MIXED)
    np.testing.assert_allclose(found[NUMBERS], bn.anova(DATA, **MIXED)[NUMBERS], rtol=1e-7)


def test_terms_of_one_data_set_are_not_independent_studies():
    result = bn.anova(DATA, **MIXED, prior=bn.JZS()).bayesnull.bayes_factor()
    with pytest.raises(bn.BayesNullError, match="same"):
        result.combine("independent")


def test_memory_is_linear_when_each_site_has_its_own_levels():
    site = np.arange(3000).repeat(6)
    y = np.random.default_rng(5).normal(size=len(site))
    data = pd.DataFrame({"site": site, "arm": np.arange(len(site)) // 2, "y": y})
    bn.anova(data[:60], "y", between="arm", by="site")
    tracemalloc.start()
    table = bn.anova(data, "y", between="arm", by="site")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert table.f.notna().all()
    assert peak < 20e6


@pytest.mark.parametrize(
    ("data", "changes", "message"),
    [
        (
            DATA[(DATA.group != "ctl") | (DATA.sex != "m")],
            {"between": ["group", "sex"]},
            "group = 'ctl', sex = 'm' is empty",
        ),
        (
            DATA[(DATA.time != "t1") | (DATA.cue != "cued")],
            {},
            "time = 't1', cue = 'cued' is empty",
        ),
        (DATA, {"between": None, "within": "group"}, "pass it as between="),
        (DATA.assign(subject=DATA.subject.str[-1]), {}, "two groups"),
        (DATA[DATA.cue == "cued"], {}, "'cue' has only one level"),
        (DATA.assign(cue=None), {}, "label in 'cue'"),
        (DATA.assign(y=0.1), {}, "do not vary"),
        (DATA, {"between": None, "within": None}, "needs a factor"),
        (DATA, {"subject": None}, "needs subject="),
        (DATA, {"dv": None}, "needs dv="),
        (DATA, {"prior": bn.HalfNormal(5)}, "contrast"),
        (DATA, {"within": "cue", "between": "sex", "prior": bn.HalfNormal(5)}, "contrast"),
    ],
)
def test_refusals(data, changes, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.anova(data, **MIXED | changes)


def test_a_tiny_group_does_not_borrow_the_df_of_the_others():
    sizes = np.array([3, 10, 10, 10])
    data = pd.DataFrame({"arm": np.repeat(list("abcd"), sizes)})
    data["y"] = np.random.default_rng(4).normal(size=len(data))
    variances = data.groupby("arm")["y"].var().to_numpy() / sizes
    raised = variances * (sizes - 1) / chi2.ppf(0.1, sizes - 1)
    for equal_var, parts in {"auto": raised, False: variances}.items():
        df = bn.anova(data, "y", between="arm", equal_var=equal_var)["df"].item()
        assert df == pytest.approx(parts.sum() ** 2 / (parts**2 / (sizes - 1)).sum())
