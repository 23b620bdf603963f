"""Write result tables as users store them: ``python make_tables.py FOLDER``.

format1/ was written by commit fac56a3. Never write a released format's folder again.
The regression's data are simulated, and the others come with pingouin.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pingouin as pg
import statsmodels.formula.api as smf

import bayesnull as bn

MEMORY = pg.read_dataset("mixed_anova")
MONTHS = {"within": "Time", "subject": "Subject"}
PRIORS = {
    "plain": bn.HalfNormal(1 / 3),
    "regression": {"dose": bn.HalfNormal(-2), "age": bn.Uniform(0, 1)},
    "ttest": bn.HalfNormal(0.9),
    "contrast": bn.Normal(0, 0.9).truncate(lower=-1),
    "pairwise": bn.JZS(),
    "correlation": bn.HalfNormal(0.3),
    "bare_t": bn.JZS(alternative="greater"),
    "null": bn.Uniform(0, 0.5),
}


def tables():
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.normal(size=(20, 3)), columns=["y", "dose", "age"])
    plain = pd.DataFrame({"Predictor": ["a", "b", "c"], "B": [0.8, 0.01, np.nan], "SE": 0.1})
    pairs = pg.pairwise_tests(MEMORY, "Scores", **MONTHS, return_desc=True)
    accuracy = pd.DataFrame({"estimate": [0.62, 0.51], "se": 0.03, "df": 19})
    sources = {
        "plain": (plain, {"df": 11}),
        "regression": (smf.ols("y ~ dose + age", data).fit(), {}),
        "pairwise": (pairs, {}),
        "correlation": (pg.corr(data["y"], data["dose"]), {}),
        "bare_t": (pd.DataFrame({"t": [2.5, 0.1], "df": 19, "n_eff": 20}), {}),
        "null": (accuracy, {"null": 0.5}),
    }
    for name, (source, options) in sources.items():
        yield name, bn.attach(source, PRIORS[name], likelihood="corrected", **options)
    design = {**MONTHS, "by": "Group", "likelihood": "corrected"}
    levels = ("June", "August")
    yield "ttest", bn.ttest(MEMORY, "Scores", levels=levels, prior=PRIORS["ttest"], **design)
    weights = {"Time": "pairwise"}
    yield "contrast", bn.contrast(MEMORY, weights, dv="Scores", prior=PRIORS["contrast"], **design)


if __name__ == "__main__":
    for name, table in tables():
        table.to_csv(Path(sys.argv[1]) / f"{name}.csv", index=False)
        table.to_parquet(Path(sys.argv[1]) / f"{name}.parquet")
