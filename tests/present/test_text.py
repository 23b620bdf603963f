import math
import re
from decimal import Decimal
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayesnull as bn

CORRECT = [14, 17, 16, 15, 18, 13, 16, 27]
MODEL = pd.DataFrame(
    {
        "term": ["Intercept", "dose", "age", "sex"],
        "estimate": [3, -14, 0.1, np.nan],
        "se": [1, 5, 0.2, 1],
        "df": 40,
    }
)
PRIORS = {"dose": bn.HalfNormal(-20), "age": bn.Uniform(0, 3), "sex": bn.Point(1)}


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        (
            "text",
            "M = -6.00, SE = 1.00 (corrected to 1.09), t(15) = -6.00, p < .001, "
            "B_N(0, 5) = 4.19e5, RR [0.31, 1.42e6]: the data support H1.",
        ),
        (
            "markdown",
            "*M* = −6.00, *SE* = 1.00 (corrected to 1.09), *t*(15) = −6.00, *p* &lt; .001, "
            "*B*<sub>N(0, 5)</sub> = 4.19 × 10<sup>5</sup>, RR [0.31, 1.42 × 10<sup>6</sup>]: "
            "the data support H<sub>1</sub>.",
        ),
        (
            "html",
            "<i>M</i> = −6.00, <i>SE</i> = 1.00 (corrected to 1.09), <i>t</i>(15) = −6.00, "
            "<i>p</i> &lt; .001, <i>B</i><sub>N(0, 5)</sub> = 4.19 × 10<sup>5</sup>, "
            "RR [0.31, 1.42 × 10<sup>6</sup>]: the data support H<sub>1</sub>.",
        ),
        (
            "latex",
            r"\textit{M} = \ensuremath{-}6.00, \textit{SE} = 1.00 (corrected to 1.09), "
            r"\textit{t}(15) = \ensuremath{-}6.00, \textit{p} \textless{} .001, "
            r"\textit{B}\textsubscript{N(0, 5)} = 4.19\ensuremath{{}\times 10^{5}}, "
            r"RR [0.31, 1.42\ensuremath{{}\times 10^{6}}]: the data support H\textsubscript{1}.",
        ),
    ],
)
def test_a_sentence_in_each_format(format, expected):
    result = bn.bayes_factor(-6, 1, 15, bn.Normal(0, 5), likelihood="corrected")
    assert result.report(format) == expected


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        (
            "text",
            "Term     b    SE  H1           B  RR         Evidence\n"
            "x_1   2.00  6.00  U[0, 21]  0.48  [0, 30.1]  insensitive",
        ),
        (
            "markdown",
            "| Term | *b* | *SE* | H<sub>1</sub> | *B* | RR | Evidence |\n"
            "| :-- | --: | --: | :-- | --: | :-- | :-- |\n"
            "| x_1 | 2.00 | 6.00 | U[0, 21] | 0.48 | [0, 30.1] | insensitive |",
        ),
        (
            "latex",
            "\\begin{tabular}{lrrlrll}\n\\hline\n"
            r"{}Term & \textit{b} & \textit{SE} & H\textsubscript{1} & \textit{B} & RR & "
            r"Evidence \\"
            "\n\\hline\n"
            r"{}x\_1 & 2.00 & 6.00 & U[0, 21] & 0.48 & [0, 30.1] & insensitive \\"
            "\n\\hline\n\\end{tabular}",
        ),
        (
            "html",
            "<table>\n<thead><tr><th>Term</th><th><i>b</i></th><th><i>SE</i></th>"
            "<th>H<sub>1</sub></th><th><i>B</i></th><th>RR</th><th>Evidence</th></tr></thead>\n"
            "<tbody>\n<tr><td>x_1</td><td>2.00</td><td>6.00</td><td>U[0, 21]</td><td>0.48</td>"
            "<td>[0, 30.1]</td><td>insensitive</td></tr>\n</tbody>\n</table>",
        ),
    ],
)
def test_a_table_in_each_format(format, expected):
    table = bn.bayes_factor(pd.Series({"x_1": 2}), 6, prior=bn.Uniform(0, 21)).table(format, "b")
    assert re.sub(' style="text-align: (left|right)"', "", table) == expected


@pytest.mark.parametrize(
    ("result", "start"),
    [
        (
            bn.bayes_factor(2e-9, 6e-9, prior=bn.Uniform(0, 21e-9)),
            "M = 2.00e-9, SE = 6.00e-9, B_U[0, 2.1e-8] = 0.48, RR [0, 3.01e-8]:",
        ),
        (
            bn.bayes_factor(0.002, 0.006, prior=bn.Point(0.004)),
            "M = 0.0020, SE = 0.0060, B_Point(0.004) = 1.00,",
        ),
        (
            bn.bayes_factor(-0.001, 1, 40, prior=bn.Point(1)),
            "M = 0.00, SE = 1.00, t(40) = 0.00, p > .999,",
        ),
        (
            bn.bayes_factor(100, 1, prior=bn.Point(100)),
            "M = 100.00, SE = 1.00, B_Point(100) = 2.97e2171,",
        ),
        (
            bn.bayes_factor(0, 1, prior=bn.Point(100)),
            "M = 0.00, SE = 1.00, B_Point(100) = 3.37e-2172,",
        ),
        (
            bn.bayes_factor(1234569, 1, null=1234567.5, prior=bn.Point(1)),
            "M = 1234569.00 (null = 1234567.5),",
        ),
        (
            bn.bayes_factor(1, 1, 31.456, prior=bn.Point(1)),
            "M = 1.00, SE = 1.00, t(31.46) = 1.00, p = .325,",
        ),
        (
            bn.bayes_factor(1, 1, prior=bn.Point(1), against=bn.Point(-1)),
            "M = 1.00, SE = 1.00, B_Point(1) = 7.39 against Point(-1),",
        ),
        (
            bn.bayes_factor_t(0.58, 20, 20, prior=bn.JZS(alternative="less")),
            "t(38) = 0.58, p = .565, B_JZS- = 0.22,",
        ),
        (
            bn.bayes_factor_binomial(27, 32, prior=bn.Uniform(0, 0.5)),
            "27 successes in 32 trials (null = 0.5), B_U[0, 0.5] = 1293,",
        ),
        (bn.bayes_factor(np.nan, 1, prior=bn.Point(1)), "no result, because a value is missing."),
        (
            bn.homogeneity(CORRECT, 32, "schwarz"),
            "8 subjects, B = 5.62 for one rate each over a common rate (Schwarz criterion): "
            "the data support different rates.",
        ),
    ],
)
def test_unusual_results_read_sensibly(result, start):
    assert result.report()[: len(start)] == start


@pytest.mark.parametrize("threshold", [3, 1.05, 10, 6.5, 1e6])
def test_a_printed_b_gives_the_printed_verdict(threshold):
    rng = np.random.default_rng(0)
    signs = rng.choice([-1, 1], (2, 400))
    log_bf = signs[0] * math.log(threshold) + signs[1] * 10 ** rng.uniform(-12, 1.5, 400)
    result = bn.bayes_factor(log_bf + 0.5, 1, prior=bn.Point(1), threshold=threshold)
    lines = result.report().splitlines()
    for line, exact, verdict in zip(lines, result.bf10, result.evidence, strict=True):
        b, lower, upper = map(Decimal, re.search(r"= (\S+), RR \[(.+), (.+)\]", line).groups())
        level = Decimal(str(threshold))
        assert verdict == ("H1" if b > level else "H0" if b * level < 1 else "insensitive")
        assert line.endswith(f"{verdict}.") or (
            "opposite" in line and verdict in line.replace("against H1", "H0")
        )
        assert lower <= 1 <= upper
        assert abs(float(b) / exact - 1) < 0.05


def test_p_never_rounds_across_significance():
    p = 0.05 + np.array([-1e-3, -1e-4, -1e-8, 1e-8, 1e-4])
    report = bn.bayes_factor(stats.t.isf(p / 2, 9), 1, 9, prior=bn.Point(1)).report()
    assert re.findall(r"p = (\S+),", report) == [".049", ".0499", ".04999999", ".050", ".050"]


def test_a_models_report_leaves_out_terms_without_a_prior():
    result = bn.bayes_factor(MODEL, PRIORS)
    lines = result.report(symbol="b").splitlines()
    assert [line.split(",")[0] for line in lines] == [
        "dose: b = -14.00",
        "age: b = 0.10",
        "sex: no result",
    ]
    assert result["age"].report(symbol="b") == lines[1]
    assert result.table().splitlines()[-1].split() == ["sex", "no", "result"]


def test_repeated_terms_take_their_labels():
    table = MODEL.loc[[1, 1]].set_axis(pd.Index(["young", "old"]))
    result = bn.bayes_factor(table, bn.Point(1))
    assert result["old"].report().startswith("old: dose: ")
    for label, message in (
        ("dose", "Did you mean 'old: dose'"),
        ("olde", "No row"),
        (slice(1), "one row"),
    ):
        with pytest.raises(bn.BayesNullError, match=message):
            result[label]


def test_a_name_that_two_rows_share_is_refused():
    with pytest.raises(bn.BayesNullError, match="names 2 rows"):
        bn.bayes_factor(MODEL.loc[[1, 1]], bn.Point(1))["dose"]


def test_a_row_picked_by_position_has_no_name():
    result = bn.bayes_factor([1, 2], 1, prior=bn.Point(1))
    assert result[1].report() == bn.bayes_factor(2, 1, prior=bn.Point(1)).report()


def test_methods_name_a_custom_prior():
    class Laplace(bn.Prior):
        scale: float

        def form(self):
            return bn.Form(Laplace, 0.0, self.scale)

        @staticmethod
        def log_kernel(u):
            return -abs(u)

    methods = bn.bayes_factor(1, 1, prior=Laplace(2).truncate(lower=0)).methods()
    assert (
        "a custom distribution, truncated to [0, inf], written Laplace(2) on [0, inf]." in methods
    )


def test_long_results_are_reported_whole_and_printed_in_part():
    result = bn.bayes_factor(
        pd.Series(np.linspace(-3, 3, 10_000)).rename_axis("gene"), 1, prior=bn.Normal(2)
    )
    assert len(result.report().splitlines()) == 10_000
    title, header, *rows = repr(result).splitlines()
    assert title == "Bayes factors for 10,000 rows (the first 20 shown)"
    assert (header.split()[0], len(rows)) == ("gene", 20)
    assert result._repr_html_().startswith(f"<p>{title}</p>\n<table>")
    assert "10,000 data sets" in repr(result.combine("independent"))


def test_the_methods_paragraph():
    assert bn.bayes_factor(-6, 5, 15, prior=bn.HalfNormal(-5), threshold=6).methods() == (
        f"Bayes factors (B) for H1 over H0 were computed with bayesnull {version('bayesnull')}, "
        "using a normal likelihood. Standard errors with fewer than 30 degrees of freedom were "
        "multiplied by 1 + 20/df² (Dienes, 2015). H1 was modelled as a half-normal distribution "
        "with mode 0 and SD 5, for negative effects only, written H(0, -5). H0 was an effect of "
        "exactly 0. B above 6 was taken as evidence for H1, B below 1/6 as evidence for H0, and "
        "any value in between as showing that the data are insensitive. The robustness region "
        "(RR) is the range of sizes of H1, as measured by its SD, over which that conclusion "
        "holds. All p values are two-sided and unadjusted."
    )


@pytest.mark.parametrize(
    ("prior", "words", "size"),
    [
        (bn.Normal(4), "a normal distribution with mean 4 and SD 2,", "mean"),
        (bn.Normal(0, 3), "a normal distribution with mean 0 and SD 3,", "SD"),
        (bn.Uniform(-1, 2), "a uniform distribution from -1 to 2,", "outer limit"),
        (bn.Point(2), "an exact effect of 2,", "predicted effect"),
        (bn.Cauchy(0, 2), "a Cauchy distribution with location 0 and scale 2,", "scale"),
        (
            bn.HalfCauchy(2),
            "a half-Cauchy distribution with mode 0 and scale 2, for positive",
            "scale",
        ),
        (
            bn.StudentT(1, 2, 3).truncate(0, 9),
            "a t distribution with location 1, scale 2 and df = 3, truncated to [0, 9],",
            "location",
        ),
        (
            bn.Beta(2, 3),
            "a beta distribution on the proportion with a = 2 and b = 3,",
            "precision a + b",
        ),
        (
            bn.JZS(1),
            "a Cauchy distribution on Cohen's d with location 0 and scale 1 (Rouder",
            "scale",
        ),
        (
            bn.Standardized(bn.Uniform(0, 1)),
            "a uniform distribution on Cohen's d from 0 to 1,",
            "outer limit",
        ),
        (bn.HalfNormal([1, 2]), "a half-normal distribution, set separately for each test.", "SD"),
        (bn.HalfNormal([2, 2]), "a half-normal distribution with mode 0 and SD 2,", "SD"),
    ],
)
def test_methods_describe_every_prior(prior, words, size):
    table = pd.DataFrame({"estimate": [0.6, 0.7], "se": 0.1, "df": 19, "null": 0.5})
    methods = bn.bayes_factor(table, prior, n_eff=20).methods()
    assert f"H1 was modelled as {words}" in methods
    assert f"as measured by its {size}," in methods


def test_methods_state_only_what_was_done():
    by_term = bn.bayes_factor(MODEL, PRIORS)
    assert re.findall(r"For (\w+), H1", by_term.methods()) == ["dose", "age"]
    assert "half-normal" not in by_term["age"].methods()
    counts = bn.bayes_factor_binomial(CORRECT, 32, prior=bn.Uniform(0, 0.5))
    for effect, product in (("independent", "Bayes factors"), ("common", "likelihoods")):
        methods = counts.combine(effect).methods()
        assert "point null at 0.5," in methods
        assert f"their {product} were multiplied" in methods
        for df in (29, 30):
            rows = bn.bayes_factor([1, 2], 1, df, bn.Point(1), likelihood="corrected")
            pooled = rows.combine(effect)
            assert ("20/df²" in pooled.methods()) == (df < 30)
            assert "p values" not in pooled.methods()
    interval = bn.bayes_factor(
        1, 1, 9, prior=bn.Point(2), against=bn.Uniform(-1, 1), likelihood="t"
    )
    assert "H0 was modelled as a uniform distribution from -1 to 1" in interval.methods()
    assert "shifted t likelihood" in interval.methods()
    assert "20/df²" not in interval.methods()


@pytest.mark.parametrize("options", [{"format": "rtf"}, {"symbol": ""}, {"symbol": 3}])
def test_bad_options_are_refused(options):
    result = bn.bayes_factor(1, 1, prior=bn.Point(1))
    for write in (result.report, result.table):
        with pytest.raises(bn.BayesNullError, match=f"{next(iter(options))} must be"):
            write(**options)


@pytest.mark.parametrize(
    "result",
    [
        bn.bayes_factor(-12, 2, 40, bn.HalfNormal(10)),
        bn.bayes_factor(12, 2, 40, bn.Uniform(-10, 0), likelihood="t"),
        bn.bayes_factor(-8, 2, 40, bn.Normal(10)),
        bn.bayes_factor(-12, 2, 40, bn.HalfNormal(0.1)),
        bn.bayes_factor_t(-6, 40, bn.JZS(alternative="greater")),
        bn.bayes_factor_binomial(4, 32, bn.Uniform(0, 0.5)),
    ],
)
def test_a_clear_effect_the_other_way_is_not_called_a_null_effect(result):
    for text in (result.report(), result.table(), repr(result)):
        assert "opposite direction" in text
        assert "support H0" not in text


@pytest.mark.parametrize(
    "result",
    [
        bn.bayes_factor(-4, 2, 8, bn.HalfNormal(10)),
        bn.bayes_factor(12, 2, 40, bn.HalfNormal(10)),
        bn.bayes_factor(-12, 2, 40, bn.Normal(0, 10)),
        bn.bayes_factor(-12, 2, 40, bn.Uniform(-9, 10)),
        bn.bayes_factor_binomial([0, 14], [3, 32], bn.Uniform(0, 0.5)),
    ],
)
def test_other_effects_are_not_called_opposite(result):
    assert "opposite" not in result.report() + result.table()


def test_our_caveats_are_reported_and_a_users_note_is_not():
    numbers = {"term": "a", "estimate": [1.0], "se": 1, "df": 9, "null": 0, "n_eff": 10}
    ours = bn.attach(pd.DataFrame(numbers).assign(note="few <b>"), bn.HalfNormal(2)).bayesnull
    assert "few &lt;b&gt;" in ours.report("html")
    assert "few <b>" in ours.table()
    assert "few <b>" in ours.bayes_factor().combine("common").report()
    theirs = pd.DataFrame({"estimate": [1.0], "se": 1, "note": "private"})
    assert "private" not in bn.attach(theirs, bn.HalfNormal(2)).bayesnull.report()


def test_the_result_table_says_opposite_too():
    table = pd.DataFrame({"estimate": [-12, 1], "se": 2, "df": 40})
    said = ["the effect is in the opposite direction", ""]
    assert bn.attach(table, bn.HalfNormal(10))["note"].tolist() == said
    theirs = bn.attach(table.assign(Note="mine"), bn.HalfNormal(10))
    assert (theirs["Note"].tolist(), theirs["bayesnull_note"].tolist()) == (["mine"] * 2, said)
    assert "opposite" not in theirs.bayesnull.bayes_factor(bn.HalfNormal(-10))[0].report()
