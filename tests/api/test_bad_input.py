"""Each refusal names the cause and the fix, and leaves the caller's frame as it was."""

import copy

import numpy as np
import pandas as pd
import pingouin as pg
import pytest
from adapters.samples import DATA, r_table

import bayesnull as bn

PRIOR = bn.HalfNormal(4)
FRAME = pd.DataFrame(
    {"term": ["dose", "age"], "estimate": [3.0, -1.0], "se": [2.0, 1.0], "df": [9, 9]},
    index=["p", "q"],
)
ENTRIES = {
    "attach": bn.attach,
    "accessor": lambda frame, *args, **options: frame.bayesnull.attach(*args, **options),
    "bayes_factor": bn.bayes_factor,
}
CASES = {
    "zero se": (FRAME.assign(se=[2, 0]), {}, r"'se' must be positive.* row 'q'\. Give"),
    "negative se": (FRAME.assign(se=-1), {}, r"'se' must be positive.* rows 'p', 'q'\. Give"),
    "infinite se": (FRAME.assign(se=[np.inf, 1]), {}, r"'se' must be .*finite.* row 'p'"),
    "zero df": (FRAME.assign(df=[0, 9]), {}, r"'df' must be positive.* row 'p'\. Give"),
    "infinite estimate": (FRAME.assign(estimate=[1, -np.inf]), {}, r"'estimate'.* row 'q'\. Check"),
    "text": (FRAME.assign(estimate=["3", "big"]), {}, r"'estimate'.*'big' in row 'q'\. Correct"),
    "decimal comma": (FRAME.assign(se=["0,25", "1"]), {}, r"'0,25' in row 'p'.*decimal=','"),
    "bound": (FRAME.assign(se=["1", "< .001"]), {}, r"'se' must hold numbers.* row 'q'"),
    "no se": (FRAME.drop(columns="se"), {}, "se= or t="),
    "no estimate": (FRAME.drop(columns="estimate"), {}, "estimate="),
    "unknown column": (FRAME, {"se": "see"}, "Did you mean 'se'"),
    "wrong length": (FRAME, {"df": [1, 2, 3]}, "one value per row"),
    "t without df": (FRAME.drop(columns="df").assign(t=[1.5, -1]), {}, "df="),
    "hidden null": (FRAME.assign(t=[0.25, -3.5]), {}, "null="),
    "exponentiated": (r_table("broom_glm_exp"), {}, r"np\.log"),
    "omnibus": (pg.anova(DATA, "y", "group"), {}, r"bayesnull\.anova"),
    "small units": (
        pg.ttest(DATA["x"] / 100, DATA["w"] / 100),
        {},
        r"estimate=.*frame\.bayesnull\.ttest",
    ),
    "unknown term": (FRAME, {"prior": {"dosee": PRIOR}}, "Did you mean 'dose'"),
    "no terms": (FRAME, {"prior": {}}, "names no term"),
    "not a prior": (FRAME, {"prior": 5}, "prior"),
    "unknown parameter": (FRAME, {"prior": bn.HalfNormal("size")}, "'size' is not a column"),
    "zero scale": (FRAME.assign(size=[1, 0]), {"prior": bn.HalfNormal("size")}, "scale.* row 'q'"),
    "unaligned": (FRAME, {"prior": bn.HalfNormal(pd.Series({"p": 1}))}, "lacks 'q'"),
    "too many scales": (FRAME, {"prior": bn.HalfNormal([1, 2, 3])}, "one per row"),
    "no sample size": (FRAME, {"prior": bn.JZS()}, "n_eff="),
    "unknown likelihood": (FRAME, {"likelihood": "z"}, "'corrected', 't', 'normal'"),
    "threshold": (FRAME, {"threshold": 0.5}, "threshold"),
}


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize("case", CASES)
def test_refusal(case, entry):
    frame, options, message = CASES[case]
    options, before = {"prior": PRIOR} | options, copy.deepcopy(frame)
    with pytest.raises(bn.BayesNullError, match=message):
        ENTRIES[entry](frame, options.pop("prior"), **options)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("name", ["bf10", "prior", "rr_upper"])
def test_a_column_is_never_overwritten(name):
    frame = FRAME.assign(**{name: "mine"})
    with pytest.raises(bn.BayesNullError, match=rf"'{name}'.*suffix="):
        bn.attach(frame, PRIOR)
    assert bn.attach(frame, PRIOR, suffix="_h")[name].tolist() == ["mine", "mine"]
