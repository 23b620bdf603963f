"""Tables, designs and plans, on a small and a large simulated input."""

from functools import cache, partial
from itertools import chain

import analyses
import numpy as np
import pandas as pd
import pingouin as pg
import statsmodels.formula.api as smf
from timing import best_times, duration, effects

import bayesnull as bn

PRIOR = bn.HalfNormal(2)


def jobs(random):
    """Yield each job's name, its unit, its two sizes, and what makes the call for a size."""
    table = cache(partial(effects, random=random))

    @cache
    def trials(rows):
        subject, confidence = np.arange(rows) // 100, random.integers(0, 4, rows)
        stimulus = random.integers(0, 2, rows)
        correct = random.random(rows) < 0.52 + 0.08 * confidence
        return pd.DataFrame(
            {
                "subject": subject,
                "group": np.array(["a", "b"])[subject % 2],
                "time": random.choice(["pre", "mid", "post"], rows),
                "y": random.normal(size=rows),
                "confidence": confidence,
                "correct": correct,
                "stimulus": stimulus,
                "response": np.where(correct, stimulus, 1 - stimulus),
            }
        )

    def attach(prior, **options):
        return lambda rows: partial(bn.attach, table(rows), prior, **options)

    def result(rows, **options):
        return bn.bayes_factor(table(rows), PRIOR, **options)

    def pingouin_table(rows):
        one = pg.ttest(random.normal(5, 20, 30), 0)
        return partial(bn.attach, one.iloc[np.zeros(rows, dtype=int)], PRIOR, robustness=False)

    def per_row(rows):
        frame = table(rows).assign(expected=random.lognormal(size=rows))
        return partial(bn.attach, frame, bn.HalfNormal("expected"), robustness=False)

    def per_term(rows):
        frame = table(rows).assign(term=random.choice(["dose", "age", "sex"], rows))
        priors = {"dose": PRIOR, "age": bn.Uniform(0, 3)}
        return partial(bn.attach, frame, priors, robustness=False)

    def binomial(prior):
        def make(rows):
            tries = random.integers(20, 400, rows)
            hits = random.binomial(tries, 0.53)
            return partial(bn.bayes_factor_binomial, hits, tries, prior=prior)

        return make

    weights = {"time": {"post": 1, "pre": -1}, "group": {"a": 1, "b": -1}}
    design = {"dv": "y", "within": "time", "between": "group", "subject": "subject"}
    rated = {name: name for name in ("correct", "confidence", "subject", "stimulus", "response")}
    informed = bn.Standardized(bn.StudentT(0.35, 0.1, 3))
    by_rows = {
        "a `pg.ttest` table": (100_000, pingouin_table),
        "a prior per row": (1_000_000, per_row),
        "a prior per term": (1_000_000, per_term),
        "an interval null": (1_000_000, attach(PRIOR, against=bn.Uniform(-1, 1), robustness=False)),
        "binomial, `Beta`": (100_000, binomial(bn.Beta(6, 4))),
        "binomial, `Uniform`": (100_000, binomial(bn.Uniform(0, 0.3))),
        "binomial, cut half-normal": (100_000, binomial(bn.HalfNormal(0.1).truncate(0, 0.5))),
        "informed prior on d": (10_000, attach(informed, n_eff="df", robustness=False)),
        "regions, uniform": (100_000, attach(bn.Uniform(0, 4))),
        "regions, t likelihood": (10_000, attach(PRIOR, likelihood="t")),
        "regions, JZS": (10_000, attach(bn.JZS(), n_eff="df")),
        "regions, one-sided JZS": (10_000, attach(bn.JZS(alternative="greater"), n_eff="df")),
        "regions, informed prior on d": (1000, attach(informed, n_eff="df")),
        "`combine`, t likelihood": (
            100_000,
            lambda rows: partial(result(rows, likelihood="t").combine, "common"),
        ),
        "`prevalence`": (100_000, lambda rows: result(rows).prevalence),
        "`sensitivity`": (10_000, lambda rows: result(rows).sensitivity),
        "`report`": (10_000, lambda rows: result(rows).report),
        "`shape_check`": (100_000, lambda rows: partial(bn.shape_check, table(rows), maximum=4)),
        "`sequential`": (
            1_000_000,
            lambda rows: partial(bn.sequential, random.normal(size=rows), prior=PRIOR),
        ),
    }
    for name, (rows, make) in by_rows.items():
        yield name, "rows", (10, rows), make
    by_trials = {
        "`contrast`, long data": lambda rows: partial(
            bn.contrast, trials(rows), weights, **design, prior=PRIOR
        ),
        "`contrast`, a fit": lambda rows: partial(
            bn.contrast, smf.ols("y ~ time * group", trials(rows)).fit(), weights, prior=PRIOR
        ),
        "`awareness`, with meta-d′": lambda rows: partial(
            bn.awareness, trials(rows), **rated, guess=0
        ),
    }
    for name, make in by_trials.items():
        yield name, "trials", (2000, 1_000_000), make
    pilot = {"se": 3.0, "n": 40, "prior": PRIOR}
    yield (
        "`outcome_probabilities`",
        "sizes",
        (1, 100),
        lambda count: partial(bn.outcome_probabilities, **pilot, at=range(20, 20 + 5 * count, 5)),
    )
    yield (
        "`simulate_stopping`, to n = 200",
        "studies",
        (100, 10_000),
        lambda count: partial(bn.simulate_stopping, **pilot, max_n=200, studies=count),
    )
    on_d = bn.Standardized(bn.StudentT(0.35, 0.102, 3).truncate(lower=0))
    yield (
        "`simulate_stopping`, informed prior on d",
        "studies",
        (100, 10_000),
        lambda count: partial(bn.simulate_stopping, prior=on_d, max_n=200, studies=count),
    )
    for name, options in {
        "informed prior on d": {"prior": on_d},
        "uncertain effect": pilot | {"effect": PRIOR},
    }.items():
        yield (
            f"`sample_size`, {name}",
            "percent",
            (50, 95),
            lambda chance, options=options: partial(
                bn.sample_size, **options, probability=chance / 100
            ),
        )


def main(random, wanted):
    print("| job | small input | time | large input | time |")
    print("|---|--:|--:|--:|--:|")
    for name, unit, sizes, make in chain(jobs(random), analyses.jobs(random)):
        if wanted in name:
            times = best_times(*map(make, sizes), seconds=0.5)
            cells = (
                f"{n:,} {unit[:-1] if n == 1 else unit} | {duration(t)}"
                for n, t in zip(sizes, times, strict=True)
            )
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
