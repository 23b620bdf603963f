"""What bayesnull is measured against: one call per row, on plain floats."""

import math

from scipy.integrate import quad
from scipy.optimize import brentq


def half_normal(estimate, se, df, scale):
    if df < 30:
        se *= 1 + 20 / df**2

    def integrand(effect):
        return math.exp(effect * (estimate - effect / 2) / se**2 - (effect / scale) ** 2 / 2)

    return quad(integrand, 0, math.inf)[0] * math.sqrt(2 / math.pi) / scale


def t_half_normal(estimate, se, df, scale):
    power = -(df + 1) / 2

    def integrand(effect):
        likelihood = (1 + ((estimate - effect) / se) ** 2 / df) ** power
        return likelihood * math.exp(-((effect / scale) ** 2) / 2)

    at_null = (1 + (estimate / se) ** 2 / df) ** power
    return quad(integrand, 0, math.inf)[0] * math.sqrt(2 / math.pi) / scale / at_null


def t_half_cauchy(estimate, se, df, scale):
    power = -(df + 1) / 2

    def integrand(effect):
        return (1 + ((estimate - effect) / se) ** 2 / df) ** power / (1 + (effect / scale) ** 2)

    at_null = (1 + (estimate / se) ** 2 / df) ** power
    return quad(integrand, 0, math.inf)[0] * 2 / math.pi / scale / at_null


def region(estimate, se, df, scale):
    """Find each end that one wide bracket holds. This can miss a narrow run, so it is quick."""
    level = math.log(3)
    own = math.log(half_normal(estimate, se, df, scale))
    ends = []
    for far, open_end in ((se / 100, 0.0), (se * 1000, math.inf)):
        there = math.log(half_normal(estimate, se, df, far))
        crossed = [goal for goal in (level, -level) if (own > goal) != (there > goal)]
        if not crossed:
            ends.append(open_end)
            continue
        goal = min(crossed, key=lambda goal: abs(goal - own))

        def excess(log_size, goal=goal):
            return math.log(half_normal(estimate, se, df, math.exp(log_size))) - goal

        ends.append(math.exp(brentq(excess, math.log(scale), math.log(far), xtol=1e-6)))
    return ends
