"""How confidence relates to accuracy, measured so that no relation gives zero on average.

With no metacognition, shuffling a subject's ratings among the trials of one response leaves the
data just as likely. The number of confident correct answers is then hypergeometric. Each measure
is a departure from that expectation, scaled by things that no shuffle changes. Who is left out
depends on such things too, so the mean is exactly zero however few the trials.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, log_ndtr, ndtri, ndtri_exp

from bayesnull._util.arrays import Codes, Floats, Values
from bayesnull.designs.groups import ratio

# The ideal observer only sets a scale, which has a limit as d′ nears zero but is 0 / 0 there.
_LEAST_D_PRIME = 0.01
_BISECTIONS = 24


@dataclass(frozen=True)
class Scores:
    """A value for each subject, and its variance over shuffles of their ratings."""

    values: Floats
    null_variance: Floats


@dataclass(frozen=True)
class Tables:
    """Accuracy by confidence, for each response that a subject gave."""

    counts: Codes
    """Axes: table, (wrong, correct), (guess, confident)."""
    subject: Codes
    side: Floats
    """−1 or 1 for the two responses of a subject who met two stimuli, and otherwise 0."""
    n_subjects: int

    def total(self, values: Floats) -> Floats:
        """Add up each subject's tables."""
        return np.bincount(self.subject, values, self.n_subjects).astype(float)

    def informative(self) -> Tables:
        """Keep the tables that a shuffle could change."""
        keep = (self.counts.sum(axis=1) > 0).all(axis=1) & (self.counts.sum(axis=2) > 0).all(axis=1)
        return Tables(self.counts[keep], self.subject[keep], self.side[keep], self.n_subjects)


def slope(tables: Tables) -> Scores:
    """Regress accuracy on confidence, with an intercept for each response."""
    wrong, right = tables.counts.sum(axis=2).T
    guesses, confident = tables.counts.sum(axis=1).T
    n = wrong + right
    spread = guesses * confident / n
    excess = tables.counts[:, 1, 1] - right * confident / n
    variance = spread * (wrong * right / n) / np.maximum(n - 1, 1)
    weight = tables.total(spread)
    return Scores(ratio(tables.total(excess), weight), ratio(tables.total(variance), weight**2))


def d_primes(tables: Tables, d_prime: Floats, criterion: Floats) -> tuple[Scores, Scores]:
    """Give type 2 d′ and meta-d′, from each subject's type 1 d′ and criterion.

    Sparse counts both shift and shrink z(hits) − z(false alarms). So it is read on the line
    between two of its expectations: under shuffles, where both measures are zero, and for an ideal
    observer with the same totals, whose type 2 d′ and meta-d′ are known.
    """
    tables = tables.informative()
    ideal = np.copysign(np.maximum(abs(d_prime), _LEAST_D_PRIME), d_prime)[tables.subject]
    log_rates = _ideal_log_rates(tables.counts, ideal, tables.side * criterion[tables.subject])
    log_odds = log_rates - np.log(-np.expm1(log_rates))
    excess, ideal_excess, variance = _against_shuffles(tables.counts, log_odds[1] - log_odds[0])

    def scaled(ideal_value: Floats) -> Scores:
        gain = ideal_excess / ideal_value
        information = tables.total(gain**2 / variance)
        score = tables.total(gain * excess / variance)
        return Scores(ratio(score, information), ratio(np.ones_like(score), information))

    return scaled(ndtri_exp(log_rates[1]) - ndtri_exp(log_rates[0])), scaled(ideal)


def _ideal_log_rates(counts: Codes, d_prime: Floats, criterion: Floats) -> Floats:
    """Give log P(confident) when wrong and when right, if ratings rest on the answer's evidence.

    The criterion for confidence lies where it gives each table's share of confident trials.
    """
    depth = np.array([[-0.5], [0.5]]) * d_prime - criterion
    log_response = log_ndtr(depth)
    outcomes, confident = counts.sum(axis=2).T, counts[..., 1].sum(axis=1)
    # The gap between the criteria that would give that share on errors, or on correct answers.
    gaps = depth - ndtri_exp(np.log(confident / outcomes.sum(axis=0)) + log_response)
    low, high = gaps.min(axis=0), gaps.max(axis=0)
    for _ in range(_BISECTIONS):
        gap = (low + high) / 2
        log_rates = log_ndtr(depth - gap) - log_response
        too_many = (outcomes * np.exp(log_rates)).sum(axis=0) > confident
        low, high = np.where(too_many, gap, low), np.where(too_many, high, gap)
    return log_rates


def _against_shuffles(counts: Codes, log_odds_ratio: Floats) -> tuple[Floats, Floats, Floats]:
    """Compare each table's z(hits) − z(false alarms) with its mean over shuffles.

    Gives the excess seen, the excess expected at this odds ratio, and the variance over shuffles.
    """
    wrong, right = counts.sum(axis=2).T
    confident = counts[..., 1].sum(axis=1)
    # Every table with the same totals, laid end to end: at most one more than half the trials.
    fewest = np.maximum(confident - wrong, 0)
    sizes = np.minimum(confident, right) - fewest + 1
    starts, table = np.cumsum(sizes) - sizes, np.arange(len(sizes)).repeat(sizes)
    hits = np.arange(len(table)) + (fewest - starts)[table]
    alarms = confident[table] - hits
    wrong, right = wrong[table], right[table]
    contrast = ndtri((hits + 0.5) / (right + 1)) - ndtri((alarms + 0.5) / (wrong + 1))
    log_ways = -gammaln(np.array([hits, alarms, right - hits, wrong - alarms]) + 1).sum(axis=0)

    def mean(values: Floats, tilt: Values = 0.0) -> Floats:
        log_weights = log_ways + tilt
        weights = np.exp(log_weights - np.maximum.reduceat(log_weights, starts)[table])
        return np.add.reduceat(weights * values, starts) / np.add.reduceat(weights, starts)

    excess = contrast - mean(contrast)[table]
    seen = excess[starts + counts[:, 1, 1] - fewest]
    return seen, mean(excess, hits * log_odds_ratio[table]), mean(excess**2)
