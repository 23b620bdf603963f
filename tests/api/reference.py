"""Bayes factors by direct integration, sharing no code with the package."""

import numpy as np
from scipy import integrate, stats


def half_normal_bf(estimate, se, df, scale):
    """Give B for a half-normal H1, with the SE enlarged as by default."""
    t = abs(estimate / se)
    factor = max(1 + 20 / df**2 * (df < 30), t / stats.norm.isf(stats.t.sf(t, df) / 2))
    likelihood = stats.norm(estimate, se * factor).pdf
    marginal, _ = integrate.quad(
        lambda size: stats.halfnorm.pdf(size) * likelihood(size * scale),
        0,
        12,
        points=[min(abs(estimate / scale), 11)],
        epsabs=0,
        epsrel=1e-11,
    )
    return marginal / likelihood(0)


def half_normal_bfs(estimate, se, df, scale):
    return np.array([half_normal_bf(*row) for row in np.broadcast(estimate, se, df, scale)])
