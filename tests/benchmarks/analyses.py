"""Joint tests, counts, ranks, pooling and output, on a small and a large simulated input."""

import io
from functools import cache, partial

import numpy as np
import pandas as pd
import polars as pl
import statsmodels.formula.api as smf
from matplotlib.figure import Figure
from timing import effects

import bayesnull as bn

PRIOR = bn.HalfNormal(2)


def jobs(random):
    """Yield what `features.jobs` does."""
    table = cache(partial(effects, random=random))

    def result(rows):
        return bn.bayes_factor(table(rows), PRIOR)

    def counts(rows):
        tries = random.integers(20, 400, rows)
        return random.binomial(tries, 0.53), tries

    def raw_f(rows):
        f, prior = random.f(3, 40, rows), bn.Cauchy(0, 2)
        return partial(bn.bayes_factor_f, f, 3, 40, prior=prior, se=table(rows)["se"])

    def interval(rows):
        frame = table(rows)[["estimate", "df"]]
        ends = {"lo": frame["estimate"] - 2, "hi": frame["estimate"] + 2}
        return partial(bn.attach, frame.assign(**ends), PRIOR, ci=("lo", "hi"), robustness=False)

    def drawing(name):
        def make(rows):
            plot = getattr(result(rows), name)
            return lambda: plot(Figure().subplots()).figure.savefig(io.BytesIO())

        return make

    def call(name, *arguments):
        return lambda rows: partial(getattr(result(rows), name), *arguments)

    by_rows = {
        "`bayes_factor_f`, raw Cauchy": (100_000, raw_f),
        "`attach(ci=)`": (1_000_000, interval),
        "`attach`, Polars": (
            1_000_000,
            lambda rows: partial(bn.attach, pl.from_pandas(table(rows)), PRIOR, robustness=False),
        ),
        "a result from its record": (
            1_000_000,
            lambda rows: partial(bn.bayes_factor, bn.attach(table(rows), PRIOR, robustness=False)),
        ),
        "`interval_test`": (
            1_000_000,
            lambda rows: partial(bn.interval_test, table(rows), smallest=1),
        ),
        "`proportion_difference`": (
            1_000_000,
            lambda rows: partial(bn.proportion_difference, *counts(rows), *counts(rows)),
        ),
        "`homogeneity`": (10_000, lambda rows: partial(bn.homogeneity, *counts(rows))),
        "`posterior`": (
            10_000,
            lambda rows: partial(lambda made: made.posterior().median, result(rows)),
        ),
        "`largest_bf`": (10_000, call("largest_bf")),
        '`combine("random")`': (10_000, call("combine", "random")),
        '`probability("estimated")`': (100_000, call("probability", "estimated")),
        "`table`": (10_000, call("table")),
        "`to_docx`": (300, call("to_docx", io.BytesIO())),
        "`plot`": (10_000, drawing("plot")),
        "`plot_forest`": (200, drawing("plot_forest")),
    }
    for name, (rows, make) in by_rows.items():
        yield name, "rows", (10, rows), make

    @cache
    def people(rows):
        at = np.arange(rows)
        labels = {"site": at // 60, "arm": np.array(["a", "b", "c"])[at % 3], "x": at // 3 % 4}
        outcomes = {"y": random.normal(size=rows), "ill": random.random(rows) < 0.4}
        return pd.DataFrame(labels | outcomes)

    def fit(formula, rows, **options):
        return smf.ols(formula, people(rows)).fit(**options)

    def clustered(rows):
        options = {"cov_type": "cluster", "cov_kwds": {"groups": people(rows)["site"]}}
        return partial(bn.attach, fit("y ~ arm + x", rows, **options), PRIOR)

    def on_people(function, *arguments, **options):
        return lambda rows: partial(function, people(rows), *arguments, **options)

    pair = {"levels": ("a", "b")}
    theories = {"same": {"b": bn.Point(0)}, "more": {"b": PRIOR}}
    by_people = {
        "`anova`, a fit": lambda rows: partial(bn.anova, fit("y ~ arm * x", rows), bn.JZS()),
        "`compare_models`": lambda rows: partial(
            bn.compare_models, fit("y ~ x", rows), fit("y ~ arm * x", rows), bn.JZS()
        ),
        "`attach(fit)`, clustered": clustered,
        "`contrast(by=)`": on_people(
            bn.contrast, {"arm": {"a": 1, "b": -1}}, PRIOR, dv="y", between="arm", by="site"
        ),
        "`rank_test(by=)`": on_people(
            bn.rank_test, "y", bn.JZS(), between="arm", **pair, by="site"
        ),
        "`contingency(by=)`": on_people(bn.contingency, "arm", "ill", by="site"),
        "`additivity`": on_people(bn.additivity, "y", x="x", factor="arm", **pair, converge="high"),
        "`compare_theories`": on_people(
            bn.compare_theories, theories, control="a", dv="y", between="arm"
        ),
    }
    for name, make in by_people.items():
        yield name, "people", (600, 600_000), make
