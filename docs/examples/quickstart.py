"""Bayes factors on real data sets that ship with statsmodels and pingouin.

The sizes of H1 are illustrations.
"""

import pingouin as pg
import statsmodels.api as sm
import statsmodels.formula.api as smf

import bayesnull as bn

print("A regression: ammonia lost by a plant, with one model of H1 per term")
plant = sm.datasets.stackloss.load_pandas().data
fit = smf.ols("STACKLOSS ~ AIRFLOW + WATERTEMP + ACIDCONC", plant).fit()
table = bn.attach(fit, {"AIRFLOW": bn.HalfNormal(1), "ACIDCONC": bn.HalfNormal(1)})
columns = ["term", "estimate", "se", "df", "prior", "bf10", "evidence", "rr_lower", "rr_upper"]
print(table[columns].to_string(index=False, float_format="{:.3g}".format, na_rep=""))

print("\nA pingouin table: the wish to kill an insect, rated 0 to 10 (Ryan et al. 2013)")
insects = pg.read_dataset("rm_anova")
pairs = pg.pairwise_tests(
    insects, dv="DesireToKill", within="Disgustingness", subject="Subject", return_desc=True
)
print(pairs.bayesnull.bayes_factor(bn.HalfNormal(1)).table())

print("\nAn ANOVA contrast from the same data: does fear change the effect of disgust?")
rise = {"High": 1, "Low": -1}
interaction = insects.bayesnull.contrast(
    {"disgust x fear": {"Disgustingness": rise, "Frighteningness": rise}},
    dv="DesireToKill",
    within=["Disgustingness", "Frighteningness"],
    subject="Subject",
    prior=bn.Normal(0, 1),
)
print(interaction.bayesnull.report())
