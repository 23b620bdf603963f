import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt

import bayesnull as bn

PLAN = {"sd": 7, "prior": bn.HalfNormal(2)}
RULE = {"min_n": 20, "max_n": 95, "step": 10, "threshold": 6, "h0_threshold": 0.25, "studies": 200}


def lines(ax, gid):
    return [line for line in ax.lines if line.get_gid() == gid]


@pytest.mark.parametrize(
    ("effect", "words"), [(None, "exactly 2"), (bn.Uniform(0, 3), "drawn from U[0, 3]")]
)
def test_every_printed_plan_states_its_truth(effect, words):
    table = bn.outcome_probabilities(**PLAN, effect=effect, at=50)
    run = bn.simulate_stopping(**PLAN, effect=effect, **RULE)
    for plan in (bn.sample_size(**PLAN, effect=effect), table, table.round(2), run):
        assert f"the effect is {words}" in str(plan)
        assert "the effect is exactly 0" in str(plan)
        assert repr(pickle.loads(pickle.dumps(plan))) == repr(plan)
    for text in (table._repr_html_(), run._repr_html_(), run.report()):
        assert f"the effect is {words}" in text


def test_chances_are_still_a_data_frame():
    table = bn.outcome_probabilities(**PLAN, at=[200, 50])
    plain = pd.DataFrame(table)
    pd.testing.assert_frame_equal(table.reset_index(), plain.reset_index())
    assert type(pd.concat([table, table])) is type(table.loc["H1"]) is pd.DataFrame
    assert table.to_csv() == plain.to_csv()
    assert len(table.plot.bar().patches) == len(table.plot(kind="bar").patches) == 12


def test_chances_are_drawn_against_n():
    table, ax = bn.outcome_probabilities(**PLAN, at=[200, 50]), plt.subplots()[1]
    assert table.plot(ax=ax) is ax
    for (truth, n, verdict), chance in table.stack().items():
        (line,) = lines(ax, f"{verdict} if {truth}")
        assert dict(line.get_xydata())[n] == chance


def test_stopping_plot_shows_the_studies():
    run = bn.simulate_stopping(**PLAN, **RULE)
    paths, sizes = run.plot().figure.axes
    for truth, studies in run.studies.groupby("truth"):
        ends = [line.get_xdata()[-1] for line in lines(paths, f"path if {truth}")]
        assert ends == studies["n"].head(30).tolist()
        n, ended = lines(sizes, f"n if {truth}")[0].get_xydata()[1:].T
        np.testing.assert_allclose(ended, [np.mean(studies["n"] <= each) for each in n])
    assert [label.get_text() for label in paths.get_yticklabels()] == ["1/4", "1", "6"]


def test_report_states_the_rule_and_its_rates():
    run = bn.simulate_stopping(**PLAN, **RULE)
    text = run.report()
    assert "at n = 20, then after every 10 participants, up to n = 95" in text
    assert "for H1 if B > 6, or for H0 if B < 1/4" in text
    assert f"{100 * run.summary.loc['H1', 'H1']:g}% of the studies stopped for H1" in text
    assert "*B* &gt; 6" in run.report("markdown")
    assert "<i>B</i> &lt; 1/4" in run.report("html")
    assert run.report("latex").count(r"\%") == text.count("%")
    with pytest.raises(bn.BayesNullError, match="format"):
        run.report("word")


@pytest.mark.parametrize("seed", range(5))
def test_the_n_by_which_most_studies_end_is_one_of_the_looks(seed):
    run = bn.simulate_stopping(
        sd=10, prior=bn.HalfNormal(5), min_n=20, max_n=300, step=10, studies=20, seed=seed
    )
    for truth, n in run.summary["n_90"].items():
        assert n % 10 == 0
        assert (run.studies.loc[run.studies["truth"] == truth, "n"] <= n).mean() >= 0.9
        assert f"90% had ended by n = {n:.0f}." in run.report()
