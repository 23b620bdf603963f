"""The methods paragraph stays true when rows were analysed in different ways."""

import pytest

import bayesnull as bn
from bayesnull.present.markup import markup_for
from bayesnull.present.methods import Method, Model, methods_paragraph

PLAIN = Method(
    guarded=False,
    ratios=False,
    df_rules=[],
    likelihoods=["corrected"],
    corrected=True,
    fisher_z=False,
    has_p=False,
    models=[Model(bn.HalfNormal(5), 2, [])],
    against=[None],
    null=0.0,
    thresholds=[3.0],
    combined=None,
)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (
            {"thresholds": [3, 6, 10]},
            "B above each test's own threshold (3, 6 or 10) was taken as evidence for H1, "
            "B below its reciprocal as evidence for H0",
        ),
        ({"thresholds": range(2, 30)}, "own threshold (from 2 to 29) was"),
        (
            {"against": [None, bn.Uniform(-1, 1)], "null": 50},
            "Depending on the test, H0 was an effect of exactly 0, or was modelled as a uniform "
            "distribution from -1 to 1, written U[-1, 1]. Effects were measured from 50.",
        ),
        ({"against": [bn.Point(1), bn.Point(1)]}, ". H0 was modelled as an exact effect of 1,"),
        ({"against": [bn.Point(x) for x in range(1, 12)]}, "H0 was set separately for each test."),
        ({"likelihoods": ["corrected", "normal"]}, "likelihood. In some tests, standard errors"),
    ],
)
def test_settings_that_differ_between_rows(change, expected):
    assert expected in methods_paragraph(PLAIN._replace(**change), markup_for("text"))
