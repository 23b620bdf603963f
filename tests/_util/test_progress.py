"""Large tables run on threads."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import bayesnull as bn

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame({"estimate": RNG.normal(0, 3, 70_000), "se": 1.0, "n_eff": 20.0})
TABLE["df"] = RNG.integers(2, 90, len(TABLE))
SEEN = []


class Watched(bn.Prior):
    scale: float

    def form(self):
        return bn.Form(Watched, 0.0, self.scale, log_mass=0.0)

    @staticmethod
    def log_kernel(u):
        SEEN.append(threading.get_ident())
        if np.isin(0.5, u):
            raise KeyboardInterrupt
        return -abs(u)


@pytest.fixture
def cores(monkeypatch):
    return lambda count: monkeypatch.setattr(os, "process_cpu_count", lambda: count)


@pytest.mark.parametrize(
    ("prior", "options"),
    [
        (bn.HalfNormal(2), {}),
        (bn.HalfCauchy(2), {"likelihood": "t", "robustness": False}),
        (bn.JZS(alternative="less"), {"robustness": False}),
    ],
)
def test_results_are_identical_on_any_number_of_threads(prior, options, cores):
    tables = []
    for count in (1, 3):
        cores(count)
        tables.append(bn.attach(TABLE, prior, **options))
    pd.testing.assert_frame_equal(*tables, check_exact=True)
    few = bn.attach(TABLE[:500], prior, **options)
    pd.testing.assert_frame_equal(tables[0][:500], few, rtol=1e-7)


def test_small_calls_and_workers_start_no_threads(cores):
    cores(3)

    def threads(rows):
        SEEN.clear()
        bn.attach(TABLE[:rows], Watched(1), robustness=False)
        return set(SEEN) - {threading.get_ident()}

    assert threads(20_000)
    assert not threads(100)
    with ThreadPoolExecutor(1) as worker:
        assert not worker.submit(threads, 20_000).result()


def test_an_interrupt_stops_the_blocks_that_have_not_begun(cores):
    cores(2)
    SEEN.clear()
    with pytest.raises(KeyboardInterrupt):
        bn.bayes_factor(np.full(2_000_000, 1.0), 1, prior=Watched(1).truncate(lower=0.5))
    assert len(SEEN) < 10
