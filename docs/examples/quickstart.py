"""Bayes factors on real data sets that ship with statsmodels and pingouin."""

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

print("\nA pingouin table: test scores at three times of year")
scores = pg.read_dataset("mixed_anova")
pairs = pg.pairwise_tests(scores, dv="Scores", within="Time", subject="Subject", return_desc=True)
print(pairs.bayesnull.bayes_factor(bn.Normal(0, 0.9)).table())

print("\nAn ANOVA contrast from the same long data, written up")
interaction = scores.bayesnull.contrast(
    {"Time": {"June": 1, "August": -1}, "Group": {"Meditation": 1, "Control": -1}},
    dv="Scores",
    within="Time",
    between="Group",
    subject="Subject",
)
print(interaction.bayesnull.bayes_factor(bn.HalfNormal(0.9)).report())
