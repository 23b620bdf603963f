"""Tables of counts."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from calibration import counts as counting
from docx import Document

import bayesnull as bn

CASES = pd.read_csv(Path(__file__).parents[1] / "engine" / "cases" / "contingency.csv")
RNG = np.random.default_rng(0)
DATA = pd.DataFrame(
    {
        "site": RNG.choice(["north", "south"], 150),
        "arm": RNG.choice(["drug", "placebo"], 150),
        "answer": RNG.choice(["None", "Some", "All"], 150),
    }
)


@pytest.mark.parametrize("case", list(CASES.itertuples()))
def test_values_and_regions_of_the_cases_from_r(case):
    counts = json.loads(case.counts)
    result = bn.contingency(counts, fixed=case.fixed, concentration=case.concentration)
    assert result.log_bf10 == pytest.approx(case.log_bf10, rel=1e-9, abs=1e-9)
    lower, upper = result.robustness_region()
    inside = np.geomspace(lower * 1.0001, min(upper / 1.0001, 1e9), 200)
    assert set(result.sensitivity(inside)["evidence"]) == {result.evidence}
    for end in {lower, upper} - {1, np.inf}:
        there = bn.contingency(counts, fixed=case.fixed, concentration=end)
        assert abs(there.log_bf10) == pytest.approx(np.log(3), rel=1e-5)


def test_every_form_of_the_data_gives_one_answer():
    table = pd.crosstab(DATA["arm"], DATA["answer"])
    untidy = DATA.assign(arm=DATA["arm"].mask(DATA.index % 2 == 0, DATA["arm"] + " "))
    tallies = DATA.value_counts().reset_index()
    results = [
        table.bayesnull.contingency(fixed="rows"),
        bn.contingency(table.T.astype(str), fixed="columns"),
        bn.contingency(table.reindex([*table.index, "blank"]), fixed="rows"),
        bn.contingency(table.assign(Total=table.sum(axis=1)), fixed="rows"),
        bn.contingency(pd.crosstab(DATA.arm, DATA.answer.str[0], margins=True), fixed="rows"),
        untidy.reindex(range(155)).bayesnull.contingency("Arm", "answer", fixed="rows"),
        bn.contingency(tallies, "arm", "answer", frequency="count", fixed="rows"),
    ]
    expected = bn.contingency(table.to_numpy(), fixed="rows").log_bf10
    assert [result.log_bf10 for result in results] == pytest.approx([expected] * len(results))


def test_each_group_has_its_own_table():
    data = DATA[(DATA["site"] == "north") | (DATA["answer"] != "All")]
    data = pd.concat([data, DATA[:1].assign(site="west")])
    result = bn.contingency(data, "arm", "answer", by="site", concentration=2)
    for site in ("north", "south"):
        alone = bn.contingency(data[data["site"] == site], "arm", "answer", concentration=2)
        assert result.log_bf10[site] == pytest.approx(alone.log_bf10)
        assert result[site].robustness_region() == pytest.approx(alone.robustness_region())
    frame = result.to_frame().set_index("site")
    assert frame["n_columns"].tolist() == [3, 2, 1]
    assert "fewer than two" in frame.loc["west", "note"]
    assert "west: no result" in result.report()
    assert set(result.sensitivity()["site"]) == {"north", "south"}
    assert [label.get_text() for label in result.plot().get_yticklabels()] == ["north", "south"]


def test_even_margins_alone_do_not_support_dependence():
    even = bn.contingency(1 + 3 * np.eye(5) + np.roll(np.eye(5), 1, axis=0))
    assert even.evidence == "insensitive"
    assert "capped" in even.report()
    assert "Note" not in bn.contingency([[30, 5], [5, 30]]).report()


def test_words_and_plot():
    result = bn.contingency([[15, 13], [21, 15]], fixed="rows")
    assert "<i>N</i> = 64, rows fixed" in result.report("html")
    assert "row totals were fixed" in result.methods("latex")
    assert "Concentration" in result.plot().get_xlabel()


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ([[1, -2], [3, 4]], {}, "whole numbers"),
        ([[0.2, 0.3], [0.1, 0.4]], {}, "whole numbers"),
        ([[1, np.nan], [3, 4]], {}, "0 for none"),
        ([1, 2, 3], {}, "rows and columns"),
        ([[1, 2, 3]], {}, "two or more"),
        ([[0, 5], [0, 9]], {}, "nothing to test"),
        ([[1, 2, 3], [3, 4, 7], [4, 6, 10]], {}, "margins"),
        (pd.DataFrame([[1, 2], [3, 4], [9, 9]], ["a", "b", "All"]), {}, "margin"),
        ([[1, 2], [3, 4]], {"concentration": 0.5}, "concentration"),
        ([[1, 2], [3, 4]], {"fixed": "both"}, "fixed must"),
        (DATA, {}, "name its columns"),
        (pd.DataFrame({"x": [0, 1] * 20, "y": [1, 1, 0, 1] * 10}), {}, "observations"),
        (DATA, {"rows": "arm"}, "both rows= and columns="),
        (DATA[:0], {"rows": "arm", "columns": "site"}, "nothing to test"),
        (DATA.assign(n=0.5), {"rows": "arm", "columns": "site", "frequency": "n"}, "whole"),
    ],
)
def test_bad_input_is_refused(counts, options, message):
    with pytest.raises(bn.BayesNullError, match=message):
        bn.contingency(counts, **options)


def test_sparse_tables_with_even_margins_pass_1000_seldom_enough():
    counts = np.random.default_rng(3).multinomial(36, np.full(16, 1 / 16), 40_000)
    passed = counting.tested(counts.reshape(-1, 4, 4), "total", 1).to_numpy() > np.log(
        [[100], [1000]]
    )
    assert (passed.mean(axis=1) <= [0.01, 0.001]).all()


def test_table_and_word_file():
    result = bn.contingency([[15, 13], [21, 15]], fixed="rows")
    assert "2 × 2 table, N = 64, rows fixed  Dirichlet(1)  0.33" in result.table()
    result.to_docx(file := io.BytesIO())
    document = Document(file)
    assert document.tables[0].cell(1, 2).text == "0.33"
    assert any("the data support H0" in each.text for each in document.paragraphs)
