import html
import random
import re

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import bayesnull as bn

PIECES = [
    *"\\`*_{}[]()#+-.!|~$^@:<>&= \n1a",
    *(
        "1. ",
        "- ",
        "www.a.b",
        "&amp;",
        "<i>",
        "[1](x)",
        "__",
        "12) ",
        "![a](b)",
        "H1",
        "1e5",
        "inf",
    ),
]


def named(term):
    table = pd.DataFrame({"term": [term, "z"], "estimate": 1.0, "se": 1.0})
    return bn.bayes_factor(table, {term: bn.Uniform(0, 2), "z": bn.Point(1)})


def check_terms_survive(format, render):
    rng = random.Random(0)
    for _ in range(150):
        term = "".join(rng.choices(PIECES, k=rng.randint(1, 5))) + "x"
        result = named(term)
        for text, pattern in (
            (result.report(format), r"<p>([^<]*): <\w+>M<"),
            (result.table(format), r"<td[^>]*>([^<]*)</td>"),
            (result.methods(format), r"For ([^<]*), H<sub>"),
        ):
            found = re.search(pattern, re.sub("</?span>", "", render(text)))
            assert html.unescape(found[1]) == " ".join(term.split())


def test_terms_stay_text_in_html():
    check_terms_survive("html", str)
    for shown in (named("<b>$x$"), named("<b>$x$")["<b>$x$"]):
        assert "&lt;b&gt;<span>$</span>x<span>$</span>" in shown._repr_html_()


def test_terms_stay_text_in_rendered_markdown():
    parser = MarkdownIt().enable(["table", "strikethrough"])
    check_terms_survive("markdown", parser.render)


@pytest.mark.parametrize(
    ("format", "term", "expected"),
    [
        ("text", "a\n 1e-05 H1", "a 1e-05 H1"),
        ("markdown", "$a|b$ *c* rt_ms", "&#36;a&#124;b&#36; &#42;c&#42; rt_ms"),
        ("latex", "50% & $a_b$ #1 {c}", r"50\% \& \$a\_b\$ \#1 \{c\}"),
        ("latex", r"\a^b~", r"\textbackslash{}a\textasciicircum{}b\textasciitilde{}"),
        (
            "latex",
            "Δλ ≤ a---b",
            r"\ensuremath{\Delta}\ensuremath{\lambda} \ensuremath{\le} a-{}-{}-b",
        ),
    ],
)
def test_terms_and_symbols_are_escaped(format, term, expected):
    sentence = named(term).report(format, symbol=term)
    assert sentence.startswith(f"{expected}: ")
    assert sentence.count(expected) == 3
