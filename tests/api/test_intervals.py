import numpy as np
import pandas as pd
import pingouin as pg
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn

MEMORY = pg.read_dataset("mixed_anova")


def test_conclusions_are_those_of_one_sided_tests():
    rng = np.random.default_rng(0)
    samples = rng.normal(rng.normal(50, 1, (400, 1)), rng.uniform(0.3, 4, (400, 1)), (400, 12))

    def passes(bound, side):
        return stats.ttest_1samp(samples, bound, axis=1, alternative=side).pvalue < 0.05

    below, above = passes(50.6, "less"), passes(49.4, "greater")
    beyond = passes(50.6, "greater") | passes(49.4, "less")
    names = ["inside", "outside", "not positive", "not negative"]
    expected = np.select([below & above, beyond, below, above], names, "insensitive")
    table = bn.interval_test(
        samples.mean(axis=1), stats.sem(samples, axis=1), 11, smallest=0.6, null=50, level=0.9
    )
    assert len(set(expected)) == 5
    assert table["conclusion"].tolist() == expected.tolist()


def test_the_chapters_examples():
    table = bn.interval_test([0.2, 0, -0.2, 0.03], [0.25, 0.25, 0.25, 0.037], smallest=0.05)
    assert table["ci_upper"].round(1).tolist() == [0.7, 0.5, 0.3, 0.1]
    assert table["conclusion"].tolist() == ["insensitive"] * 3 + ["not negative"]


@pytest.mark.parametrize("options", [{}, {"cov_type": "HC3"}])
def test_terms_of_a_model(options):
    fit = smf.ols("Scores ~ Time + Group", MEMORY).fit(**options)
    table = bn.interval_test(fit, smallest=1)
    ends = stats.t.interval(0.95, table["df"] if options else fit.df_resid, fit.params, fit.bse)
    assert_allclose(table[["ci_lower", "ci_upper"]].T, ends)
    assert table["conclusion"].isna().tolist() == [True, False, False, False]
    named = bn.interval_test(fit, smallest={"Time[T.June]": 0.1, "Group[T.Meditation]": 1})
    assert named["conclusion"].dropna().to_dict() == {2: "outside", 3: "inside"}


def test_a_table_keeps_its_rows_and_gaps_give_no_conclusion():
    table = pd.DataFrame(
        {"estimate": [0, None, 0, 0], "se": 0.1, "least": [1, 1, None, 0.1]}, index=[3, 3, 1, 0]
    ).convert_dtypes()
    before = table.copy()
    found = table.bayesnull.interval_test(smallest="least")
    assert found["conclusion"].dropna().to_dict() == {3: "inside", 0: "insensitive"}
    assert found.index.equals(table.index)
    pd.testing.assert_frame_equal(table, before)
    assert table[:0].bayesnull.interval_test(smallest=1).empty
    with pytest.raises(bn.BayesNullError, match="already has"):
        found.bayesnull.interval_test(smallest=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"smallest": 0}, "smallest must be positive"),
        ({"smallest": -1}, "smallest must be positive"),
        ({"smallest": np.inf}, "finite"),
        ({"smallest": None}, "smallest is missing"),
        ({"smallest": 1, "level": 95}, "between 0 and 1"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.interval_test(1, 2, **arguments)
