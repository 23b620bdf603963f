"""When H0 is true, B passes k in at most 1 / k of studies."""

import numpy as np
import pytest

from calibration import passes, routes


@pytest.mark.parametrize(
    ("route", "studies"), [pytest.param(route, n, id=name) for name, route, n in routes()]
)
def test_b_seldom_passes_k(route, studies):
    log_bf = route(np.random.default_rng(0), studies)
    assert np.isfinite(log_bf).mean() > 0.5
    counts, most = passes(log_bf)
    assert (counts <= most).all()
