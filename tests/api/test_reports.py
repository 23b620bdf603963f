"""A result table gives what its result gives."""

import io

import matplotlib.pyplot as plt
import pandas as pd
import pingouin as pg
import pytest
from docx import Document
from statsmodels.stats.anova import AnovaRM

import bayesnull as bn

EFFECTS = pd.DataFrame({"term": ["a", "b"], "estimate": [2.0, 9.0], "se": [6.0, 2.0]})
PRIOR = bn.Uniform(0, 21)


@pytest.mark.parametrize(("name", "rows"), [("plot_forest", 2), ("plot_sensitivity", 1)])
def test_plots(name, rows):
    sources = bn.attach(EFFECTS[:rows], PRIOR).bayesnull, bn.bayes_factor(EFFECTS[:rows], PRIOR)
    drawn, expected = (
        [line.get_xydata().tolist() for line in getattr(source, name)().lines] for source in sources
    )
    plt.close("all")
    assert drawn
    assert drawn == expected


def test_word_file():
    bn.attach(EFFECTS, PRIOR).bayesnull.to_docx(file := io.BytesIO(), units="ms", digits=1)
    assert any(each.text.startswith("b: M = 9.0 ms") for each in Document(file).paragraphs)


def test_one_row_among_thousands_is_found_whatever_its_case():
    many = pd.DataFrame({"term": [f"Gene {at}" for at in range(3000)], "se": 1.0})
    result = bn.bayes_factor(many.assign(estimate=many.index / 1000), PRIOR)
    assert result[" gene 2500"].bf10 == result.bf10[2500]
    with pytest.raises(bn.BayesNullError, match="No row is called 'Gene 3000'"):
        result["Gene 3000"]


def test_a_word_file_has_a_limit():
    result = bn.bayes_factor([1.0] * 10_001, 1, prior=PRIOR)
    with pytest.raises(bn.BayesNullError, match="limited to 10,000"):
        result.to_docx(io.BytesIO())


def test_one_groups_row_keeps_its_name():
    scores = pd.DataFrame({"site": ["north"] * 3 + ["south"] * 3, "y": [1, 2, 4, 0, 1, 5]})
    table = bn.ttest(scores, "y", PRIOR, by="site")
    assert table[1:].bayesnull.report() == table.bayesnull.report().splitlines()[1]


def test_a_table_without_eps_says_what_it_assumes():
    memory = pg.read_dataset("mixed_anova")
    fit = AnovaRM(memory, "Scores", "Subject", ["Time"]).fit()
    assert "sphericity is assumed" in bn.bayes_factor(fit, bn.JZS()).report()
    corrected = pg.rm_anova(memory, "Scores", "Time", "Subject")
    assert "sphericity" not in bn.bayes_factor(corrected, bn.JZS()).report()
