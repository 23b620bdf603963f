"""The last steps to a manuscript. The data are simulated."""

import io

import docx
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import bayesnull as bn

RNG = np.random.default_rng(0)
DATA = pd.DataFrame({"y": RNG.normal(size=60), "arm": list("abc") * 20, "site": [1, 2] * 30})
DATA["event"] = (RNG.random(60) < 0.5).astype(int)
NAMES = ["<i>A</i> & $co$", "*B*\x07", "C"]
STUDIES = bn.bayes_factor(pd.Series([0.6, -0.3, 0.1], NAMES), 0.12, 20, bn.HalfNormal(0.4))


def marks(ax, gid):
    return [each for each in ax.get_children() if each.get_gid() == gid]


def test_units_and_digits():
    result = bn.bayes_factor(2, 6, 9, bn.Uniform(0, 21))
    assert result.report(units="ms", digits=1).startswith(
        "M = 2.0 ms, SE = 6.0 ms (corrected to 7.5)"
    )
    assert result.report("latex", units="%", digits=0).startswith(r"\textit{M} = 2\%, ")
    assert result.table(units="ms", digits=1).split()[:4] == ["M", "(ms)", "SE", "(ms)"]
    assert "&lt;b&gt;" in result.to_frame().bayesnull.table("html", units="<b>")
    for options in ({"digits": -1}, {"digits": "2"}, {"digits": 1.5}, {"units": 3}):
        with pytest.raises(bn.BayesNullError, match="must be"):
            result.report(**options)


def test_the_symbol_follows_the_source():
    prior = bn.Normal(0, 1)
    fit, logit = smf.ols("y ~ arm", DATA).fit(), smf.logit("event ~ arm", DATA).fit(disp=0)
    for source in (fit, bn.tidy(fit), fit.summary2().tables[1]):
        assert "]: b = " in bn.attach(source, prior).bayesnull.report()
    assert "]: M = " in bn.attach(fit, prior).bayesnull.report(symbol="M")
    weights = {"arm": {"a": 1, "b": -1}}
    assert "a - b: M = " in bn.contrast(fit, weights, prior).bayesnull.report()
    assert "log OR = " in bn.contrast(logit, weights, prior).bayesnull.report()
    assert "OR = " not in bn.contrast(logit, {"arm": {"a": 1}}, prior).bayesnull.report()


def test_methods_list_what_they_cite():
    cited = STUDIES.methods(references=True).splitlines()[1:]
    assert [line[:17] for line in cited] == ["Dienes, Z. (2015)"]
    assert "<i>Psychonomic Bulletin &amp; Review, 16</i>(2)" in (
        bn.bayes_factor_t(1, 20).methods("html", references=True)
    )


def test_a_word_file_has_real_italics_and_keeps_text_as_text(tmp_path):
    STUDIES.to_docx(tmp_path / "results.docx", units="ms")
    STUDIES.to_docx(file := io.BytesIO())
    assert len(docx.Document(file).tables) == 1
    document = docx.Document(tmp_path / "results.docx")
    assert [cell.text for cell in document.tables[0].columns[0].cells][:2] == ["Term", NAMES[0]]
    sentence = next(each for each in document.paragraphs if each.text.startswith(NAMES[0]))
    assert [run.text for run in sentence.runs if run.italic] == ["M", "SE", "t", "p", "B"]
    assert [run.text for run in sentence.runs if run.font.subscript] == ["H(0, 0.4)", "1"]
    assert document.paragraphs[-1].text.startswith("Dienes, Z. (2015)")


def test_a_forest_plot_has_each_interval_its_b_and_the_pooled_effect():
    pooled = STUDIES.combine("random")
    ax = pooled.plot_forest()
    ends = stats.t.interval(0.95, 20, [0.6, -0.3, 0.1], 0.12)
    assert_allclose([line.get_xdata() for line in marks(ax, "interval")], np.transpose(ends))
    values = [text.get_text() for text in marks(ax, "value")]
    assert values[2] == f"B = {STUDIES['C'].bf10:.2f}, insensitive"
    assert values[3].startswith(f"B = {pooled.bf10:.2f}")
    assert marks(ax, "pooled")[0].get_xy()[1, 0] == pooled.to_frame()["estimate"][0]
    assert not marks(STUDIES.plot_forest(), "pooled")


def test_forest_plots_of_ratios_counts_and_t():
    ratios = bn.bayes_factor(
        [0.76, 0.9], ci=([0.56, 0.75], [1.03, 1.08]), ratio=True, prior=bn.Normal(0, 1)
    )
    ax = ratios.combine("common").plot_forest()
    assert ax.get_xscale() == "log"
    assert_allclose(marks(ax, "interval")[0].get_xdata(), [0.56, 1.03], atol=0.002)
    ax = bn.bayes_factor_binomial([7, 0], 10, bn.Beta(1, 1)).combine("independent").plot_forest()
    assert_allclose(marks(ax, "interval")[0].get_xdata(), stats.binomtest(7, 10).proportion_ci())
    ax = bn.bayes_factor_t([2, 3], 16).combine("common").plot_forest()
    assert_allclose(marks(ax, "estimate")[0].get_xdata(), 0.5)


def test_a_forest_plot_of_correlations():
    ax = bn.bayes_factor_r([0.2, 0.2], 52).combine("common").plot_forest()
    ends = np.tanh(stats.norm.interval(0.95, np.arctanh(0.2), 1 / 7))
    assert_allclose(marks(ax, "interval")[0].get_xdata(), ends)
    assert marks(ax, "pooled")[0].get_xy()[1, 0] == pytest.approx(0.2)


def test_a_bars_value_stands_at_its_end():
    result = bn.bayes_factor([0, 3], 1, prior=bn.HalfNormal(5))
    low, high = marks(result.plot(), "value")
    assert_allclose([low.xy[0], high.xy[0]], result.bf10)
    assert (low.get_ha(), high.get_ha()) == ("right", "left")


def test_a_prior_by_group_or_by_group_and_term():
    def priors(prior):
        table = bn.contrast(DATA, {"arm": bn.Versus("a")}, prior, dv="y", between="arm", by="site")
        return table["prior"].fillna("").tolist()

    small, large = bn.HalfNormal(1), bn.Uniform(0, 9)
    assert priors({1: small, "2": large}) == ["H(0, 1)"] * 2 + ["U[0, 9]"] * 2
    expected = ["", "H(0, 1)", "U[0, 9]", "U[0, 9]"]
    assert priors({(1, "C - A"): small, 2: large}) == expected
    assert priors({1: {"c - a": small}, 2: large}) == expected
    for prior, message in (({3: small}, "not a term"), ({1: small, (1, "b - a"): large}, "twice")):
        with pytest.raises(bn.BayesNullError, match=message):
            priors(prior)


def test_a_meta_analysis_in_word_lists_its_studies():
    studies = bn.bayes_factor(pd.Series([0.6, -0.3], ["A", "B"]), 0.12, 20, bn.HalfNormal(0.4))
    studies.combine("random").to_docx(file := io.BytesIO())
    rows = [[cell.text for cell in row.cells] for row in docx.Document(file).tables[0].rows]
    assert [row[0] for row in rows] == ["Term", "A", "B", "Random effects"]
    assert rows[2][rows[0].index("B")] == f"{studies['B'].bf10:.3f}"


@pytest.mark.parametrize("effect", ["random", "common", "independent"])
def test_a_combined_sentence_counts_the_rows_that_it_lacks(effect):
    studies = bn.bayes_factor([0.2, np.nan, 0.3], 0.12, prior=bn.HalfNormal(0.4))
    assert studies.combine(effect).report().endswith("Note: 1 row had no result to include.")


def test_a_row_is_found_by_its_name_in_print():
    terms = bn.anova(DATA, "y", bn.JZS(), between="arm")
    both = bn.bayes_factor(pd.concat([terms, bn.ttest(DATA, "y", bn.JZS(), by="site")]))
    assert both["arm"].bf10 == pytest.approx(terms["bf10"].item())
