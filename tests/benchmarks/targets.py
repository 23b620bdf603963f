"""Each speed target, beside its baseline."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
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
        800,
        attach(large),
        loop(baselines.half_normal),
    )
    yield (
        "`attach` with regions, 1e5 rows",
        "`brentq` over the quad loop",
        300,
        attach(table, robustness=True),
        loop(baselines.region, 100),
    )
    for name, target, prior, baseline in (
        ("half-normal", 120, half_normal, baselines.t_half_normal),
        ("half-Cauchy", 120, bn.HalfCauchy(SCALE), baselines.t_half_cauchy),
    ):
        ours = attach(table, prior, likelihood="t")
        yield f"t likelihood × {name}, 1e5 rows", "quad loop", target, ours, loop(baseline)
    for name, target, side in (("two-sided", 1000, "two-sided"), ("one-sided", 50, "greater")):
        ours = partial(bn.bayes_factor_t, t, n, prior=bn.JZS(alternative=side)), len(t)
        yield f"{name} JZS, 1e5 rows", "pingouin, two-sided", target, ours, pingouin

    r = t / np.sqrt(t * t + n)
    pairs = list(zip(r[:100].tolist(), n[:100].astype(int).tolist(), strict=True))
    for name, target, side in (("two-sided", 10, "two-sided"), ("one-sided", 100, "greater")):
        ours = partial(bn.bayes_factor_r, r, n, bn.StretchedBeta(alternative=side)), len(r)
        theirs = each(partial(pg.bayesfactor_pearson, alternative=side), pairs), len(pairs)
        yield f"{name} correlation, 1e5 rows", f"pingouin, {name}", target, ours, theirs

    informed = bn.Standardized(bn.StudentT(0.35, 0.102, 3).truncate(lower=0))
    ours = partial(bn.bayes_factor_t, t[:30_000], n[:30_000], informed), 30_000
    yield "informed prior on d, 3e4 rows", "pingouin, two-sided", 12, ours, pingouin
    ours = bn.bayes_factor_t(t[:3000], n[:3000], informed).robustness_region, 3000
    yield "its regions, 3,000 rows", "pingouin, two-sided", 1, ours, pingouin
    df1 = random.integers(2, 7, len(t))
    f = (t * t + random.chisquare(df1 - 1)) / df1
    ours = partial(bn.bayes_factor_f, f, df1, n * df1, design="between"), len(t)
    yield "joint F, JZS, 1e5 rows", "pingouin, two-sided", 100, ours, pingouin

    def one_half_normal(estimate, se, df, scale):
        return bn.bayes_factor(estimate, se, df, prior=bn.HalfNormal(scale)).bf10

    yield "one half-normal value", "one pingouin call", 6, loop(one_half_normal), pingouin
    ours = each(lambda t, n: bn.bayes_factor_t(t, n).bf10, tests), BASELINE_ROWS
    yield "one JZS value", "one pingouin call", 4, ours, pingouin

    data = pd.DataFrame(random.normal(size=(25, 3)), columns=["y", "a", "b"])
    fit = smf.ols("y ~ a + b", data).fit()
    priors = {"Intercept": bn.Normal(0, 1), "a": bn.HalfNormal(0.5), "b": bn.Uniform(0, 1)}
    fitting = lambda: smf.ols("y ~ a + b", data).fit(), 1
    for name, prior in (("one prior", bn.HalfNormal(0.5)), ("a prior each", priors)):
        ours = partial(bn.attach, fit, prior), 1
        yield f"`attach(fit)`, 3 terms, regions, {name}", "fitting the model", 2, ours, fitting

    nested = pd.DataFrame(random.normal(size=(2000, 2)), columns=["y", "x"])
    nested["id"] = np.arange(2000) // 10
    nested["y"] += random.normal(size=200)[nested["id"]]
    fitting = lambda: smf.mixedlm("y ~ x", nested, groups="id").fit(), 1
    ours = partial(bn.tidy, fitting[0]()), 1
    yield "Satterthwaite's df, 200 groups", "fitting the MixedLM", 2, ours, fitting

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
        # An installed package has its bytecode, so a checkout must be allowed to keep it too.
        options = {"check": True, "env": os.environ | {"PYTHONDONTWRITEBYTECODE": ""}}
        return partial(subprocess.run, [sys.executable, "-c", f"import {modules}"], **options), 1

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
    print("| job | time per row or call | baseline | speed-up | on one thread | target |")
    print("|---|--:|---|--:|--:|--:|")
    for name, baseline, target, (ours, rows), (theirs, their_rows) in jobs(random):
        if wanted in name:
            # bayesnull starts no threads of its own inside a worker.
            with ThreadPoolExecutor(1) as worker:
                alone = partial(lambda job, pool: pool.submit(job).result(), ours, worker)
                times = best_times(ours, alone, theirs, seconds=3)
            mine, single, other = np.divide(times, [rows, rows, their_rows])
            missed = "" if other / mine >= target else ", missed"
            one = f"{other / single:.3g}×" if rows >= 2000 else ""
            cells = name, duration(mine), baseline, f"{other / mine:.3g}×", one
            print("|", " | ".join(cells), f"| {target}×{missed} |", flush=True)
