import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import integrate, stats

import bayesnull as bn

MEMORY = pg.read_dataset("mixed_anova")
PAIRED = {"within": "Time", "subject": "Subject", "levels": ("June", "August")}


def by_quadrature(likelihood, largest):
    shapes = [
        stats.uniform(0, largest),
        stats.norm(largest / 2, largest / 4),
        stats.halfnorm(0, largest / 2),
    ]
    return [
        integrate.quad(lambda x, s=shape: likelihood.pdf(x) * s.pdf(x), *shape.interval(1 - 1e-13))[
            0
        ]
        / likelihood.pdf(0)
        for shape in shapes
    ]


@pytest.mark.parametrize("sign", [1, -1])
def test_every_row_matches_an_independent_calculation(sign):
    check = bn.shape_check(50 - sign * 6, 5, 15, maximum=sign * 10, null=50, n_eff=16)
    expected = [
        *by_quadrature(stats.norm(-6, 5 * (1 + 20 / 15**2)), 10),
        *by_quadrature(stats.t(15, -6, 5), 10),
        pg.bayesfactor_ttest(-1.2, 16, r=2**-0.5),
    ]
    assert_allclose(check["bf10"], expected, rtol=1e-7)
    assert check["likelihood"].tolist() == ["corrected"] * 3 + ["t"] * 3 + ["noncentral t"]


@pytest.mark.parametrize(
    ("mean", "se", "largest", "printed", "shapes_agree", "all_agree"),
    [
        (2, 6, 21, [0.48, 0.45, 0.64, 0.13], True, False),
        (1, 2, 20, [0.20, 0.10, 0.30, 0.14], True, True),
        (11, 7, 17, [2.65, 2.80, 2.35, 0.39], True, True),
    ],
)
def test_rows_of_the_chapters_table(mean, se, largest, printed, shapes_agree, all_agree):
    check = bn.shape_check(mean, se, 40, maximum=largest, n_eff=41, jzs=bn.JZS(1))
    assert check["bf10"][[0, 1, 2, 6]].round(2).tolist() == printed
    assert (check["shapes_agree"] == shapes_agree).all()
    assert (check["all_agree"] == all_agree).all()


def test_the_threshold_decides_agreement():
    assert not bn.shape_check(1, 0.8, maximum=10)["shapes_agree"].any()
    assert bn.shape_check(1, 0.8, maximum=10, threshold=6)["shapes_agree"].all()


def test_groups_keep_their_labels_maxima_and_verdicts():
    table = bn.ttest(MEMORY, "Scores", by="Group", **PAIRED)
    check = table.bayesnull.shape_check(maximum=pd.Series({"Meditation": 3, "Control": 1.8}))
    assert check["Group"].tolist() == ["Control"] * 7 + ["Meditation"] * 7
    assert check["prior"][::7].tolist() == ["U[0, 1.8]", "U[0, 3]"]
    assert check["shapes_agree"].tolist() == [False] * 7 + [True] * 7


def test_terms_of_a_model():
    fit = smf.ols("Scores ~ Time + Group", MEMORY).fit()
    assert bn.shape_check(fit, maximum=1)["term"].unique().tolist() == list(fit.params.index[1:])
    for term in ("Intercept", "Time[T.June]"):
        check = bn.shape_check(fit, maximum={term: 8})
        expected = bn.shape_check(fit.params[term], fit.bse[term], fit.df_resid, maximum=8)
        assert set(check["term"]) == {term}
        assert_allclose(check["log_bf10"], expected["log_bf10"])


def test_incomplete_rows_are_left_out_and_jzs_needs_a_sample_size():
    table = pd.DataFrame(
        {
            "term": list("abcd"),
            "estimate": [1, np.nan, 1, 1],
            "se": 2,
            "df": 20,
            "n_eff": [21, 21, 21, np.nan],
            "limit": ["5", "5", "", " -4"],
        },
        index=[7, 7, 7, 7],
    )
    check = bn.shape_check(table, maximum="limit")
    assert check["term"].tolist() == ["a"] * 7 + ["d"] * 6
    assert check["prior"][7] == "U[-4, 0]"
    assert bn.shape_check(table[:0], maximum=1).empty


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"maximum": 0}, "must not be zero"),
        ({"maximum": None}, "maximum is missing"),
        ({"maximum": {"dose": 3}}, "not a term"),
        ({"maximum": 3, "jzs": bn.HalfNormal(1)}, "standardized"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.shape_check(1, 2, **arguments)
