"""Each speed target, beside its baseline."""

import subprocess
import sys
from functools import partial

import baselines
import numpy as np
import pandas as pd
import pingouin as pg
import statsmodels.formula.api as smf
from timing import best_times, duration, effects

import bayesnull as bn

SCALE = 2.0
BASELINE_ROWS = 300


def each(function, rows):
    return lambda: [function(*row) for row in rows]


def jobs(random):
    """Yield each job's name, target ratio, our call and its rows, and the baseline's."""
    large = effects(1_000_000, random)
    table = large[:100_000]
    t, n = (table["estimate"] / table["se"]).to_numpy(), table["df"].to_numpy() + 1
    rows = table[:BASELINE_ROWS].assign(scale=SCALE).to_numpy().tolist()
    tests = list(
        zip(t[:BASELINE_ROWS].tolist(), n[:BASELINE_ROWS].astype(int).tolist(), strict=True)
    )
    half_normal = bn.HalfNormal(SCALE)
    pingouin = each(pg.bayesfactor_ttest, tests), BASELINE_ROWS

    def attach(frame, prior=half_normal, robustness=False, **options):
        return partial(bn.attach, frame, prior, robustness=robustness, **options), len(frame)

    def loop(function, count=BASELINE_ROWS):
        return each(function, rows[:count]), count

    yield (
        "`attach`, half-normal, 1e6 rows",
        "quad loop",
        300,
        attach(large),
        loop(baselines.half_normal),
    )
    yield (
        "`attach` with regions, 1e5 rows",
        "`brentq` over the quad loop",
        100,
        attach(table, robustness=True),
        loop(baselines.region, 100),
    )
    for name, target, prior, baseline in (
        ("half-normal", 30, half_normal, baselines.t_half_normal),
        ("half-Cauchy", 15, bn.HalfCauchy(SCALE), baselines.t_half_cauchy),
    ):
        ours = attach(table, prior, likelihood="t")
        yield f"t likelihood × {name}, 1e5 rows", "quad loop", target, ours, loop(baseline)
    for name, target, side in (("two-sided", 100, "two-sided"), ("one-sided", 10, "greater")):
        ours = partial(bn.bayes_factor_t, t, n, prior=bn.JZS(alternative=side)), len(t)
        yield f"{name} JZS, 1e5 rows", "pingouin, two-sided", target, ours, pingouin

    r = t / np.sqrt(t * t + n)
    pairs = list(zip(r[:100].tolist(), n[:100].astype(int).tolist(), strict=True))
    for name, target, side in (("two-sided", 10, "two-sided"), ("one-sided", 100, "greater")):
        ours = partial(bn.bayes_factor_r, r, n, bn.StretchedBeta(alternative=side)), len(r)
        theirs = each(partial(pg.bayesfactor_pearson, alternative=side), pairs), len(pairs)
        yield f"{name} correlation, 1e5 rows", f"pingouin, {name}", target, ours, theirs

    def one_half_normal(estimate, se, df, scale):
        return bn.bayes_factor(estimate, se, df, prior=bn.HalfNormal(scale)).bf10

    yield "one half-normal value", "one pingouin call", 2, loop(one_half_normal), pingouin
    ours = each(lambda t, n: bn.bayes_factor_t(t, n).bf10, tests), BASELINE_ROWS
    yield "one JZS value", "one pingouin call", 1, ours, pingouin

    data = pd.DataFrame(random.normal(size=(25, 3)), columns=["y", "a", "b"])
    fit = smf.ols("y ~ a + b", data).fit()
    priors = {"Intercept": bn.Normal(0, 1), "a": bn.HalfNormal(0.5), "b": bn.Uniform(0, 1)}
    fitting = lambda: smf.ols("y ~ a + b", data).fit(), 1
    for name, prior in (("one prior", bn.HalfNormal(0.5)), ("a prior each", priors)):
        ours = partial(bn.attach, fit, prior), 1
        yield f"`attach(fit)`, 3 terms, regions, {name}", "fitting the model", 0.5, ours, fitting

    long = pd.DataFrame(
        {
            "gene": np.repeat(np.arange(10_000), 40),
            "arm": np.tile(["a", "b"], 200_000),
            "y": random.normal(size=400_000),
        }
    )
    design = {"between": "arm", "levels": ("a", "b"), "by": "gene", "prior": bn.HalfNormal(0.5)}
    samples = long["y"].to_numpy().reshape(-1, 20, 2).transpose(0, 2, 1)[:50]
    ours, theirs = (partial(bn.ttest, long, "y", **design), 10_000), (each(pg.ttest, samples), 50)
    yield "`ttest(by=)`, 10,000 groups, regions", "a loop of `pg.ttest`", 100, ours, theirs

    memory = pg.read_dataset("mixed_anova")
    mixed = {"dv": "Scores", "between": "Group", "within": "Time", "subject": "Subject"}
    anova = partial(bn.anova, **mixed, prior=bn.JZS(), robustness=False)
    theirs = partial(pg.mixed_anova, memory, **mixed), 1
    yield "`anova`, 2 × 3 mixed", "`pg.mixed_anova`", 2, (partial(anova, memory), 1), theirs
    many = memory.merge(pd.DataFrame({"outcome": range(2000)}), how="cross")
    many["Scores"] = random.normal(size=len(many))
    ours = partial(anova, many, by="outcome"), 2000
    yield "`anova(by=)`, 2,000 outcomes", "a loop of `pg.mixed_anova`", 100, ours, theirs

    def importing(modules):
        return partial(subprocess.run, [sys.executable, "-c", f"import {modules}"], check=True), 1

    first_value = importing("bayesnull as bn; bn.bayes_factor(1, 2, prior=bn.HalfNormal(3))")

    baseline = importing("pandas, scipy.special")
    yield (
        "`import bayesnull`",
        "`import pandas, scipy.special`",
        0.8,
        importing("bayesnull"),
        baseline,
    )
    yield (
        "that import, then one value",
        "`import pandas, scipy.special`",
        0.8,
        first_value,
        baseline,
    )


def main(random, wanted):
    print("| job | time per row or call | baseline | its time | speed-up | target |")
    print("|---|--:|---|--:|--:|--:|")
    for name, baseline, target, (ours, rows), (theirs, their_rows) in jobs(random):
        if wanted in name:
            mine, other = np.divide(best_times(ours, theirs, seconds=4), [rows, their_rows])
            missed = "" if other / mine >= target else ", missed"
            cells = name, duration(mine), baseline, duration(other), f"{other / mine:.3g}×"
            print("|", " | ".join(cells), f"| {target}×{missed} |", flush=True)
