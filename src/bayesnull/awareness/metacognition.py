"""How confidence relates to accuracy, measured so that no relation gives zero on average.

With no metacognition, shuffling a subject's ratings among the trials of one response leaves the
data just as likely. The number of confident correct answers is then hypergeometric. Each measure
is a departure from that expectation, scaled by things that the subject's shuffles do not change.
Who is left out depends on such things too, so the mean is zero however few the trials.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, log_ndtr, ndtri, ndtri_exp

from bayesnull._util.arrays import Codes, Floats, Values
from bayesnull.designs.groups import ratio

# The model observer only sets a scale, which has a limit as meta-d′ nears zero but is 0 / 0 there.
_LEAST_META_D = 0.01
_EFFICIENCIES = np.linspace(0, 1, 5)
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

    def count_variance(self) -> Floats:
        """Give the variance over shuffles of each subject's number of confident errors."""
        n = self.counts.sum(axis=(1, 2))
        outcomes, ratings = (self.counts.sum(axis=axis).prod(axis=1) / n for axis in (2, 1))
        return self.total(outcomes * ratings / np.maximum(n - 1, 1))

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
    weight = tables.total(spread)
    return Scores(ratio(tables.total(excess), weight), ratio(tables.count_variance(), weight**2))


def d_primes(
    tables: Tables, d_prime: Floats, criterion: Floats, group: Codes
) -> tuple[Scores, Scores]:
    """Give type 2 d′ and meta-d′, from each subject's type 1 d′, criterion and `by=` group.

    Sparse counts both shift and shrink z(hits) − z(false alarms). So it is read on the line
    between two of its expectations: under shuffles, where both measures are zero, and for an
    observer who follows Maniscalco & Lau's model with the same totals and a known meta-d′.
    """
    tables = tables.informative()
    shuffles = _Shuffles(tables.counts)
    d_prime, criterion = d_prime[tables.subject], tables.side * criterion[tables.subject]

    def model(efficiency: Values) -> tuple[Floats, Floats, Floats]:
        """Give the expected excess, type 2 d′ and meta-d′ at this meta-d′ / d′."""
        meta_d = np.copysign(np.maximum(efficiency * abs(d_prime), _LEAST_META_D), d_prime)
        log_rates = _model_log_rates(tables.counts, meta_d, efficiency * criterion)
        wrong, right = log_rates - np.log(-np.expm1(log_rates))
        alarms, hits = ndtri_exp(log_rates)
        return shuffles.expected_excess(right - wrong), hits - alarms, meta_d

    curve = [np.zeros(len(d_prime)), *(model(each)[0] for each in _EFFICIENCIES[1:])]
    expected, type2_d, meta_d = model(_efficiency(tables, shuffles, curve, group)[tables.subject])

    def scaled(true_value: Floats) -> Scores:
        gain = expected / true_value
        information = tables.total(gain**2 / shuffles.variance)
        score = tables.total(gain * shuffles.excess / shuffles.variance)
        return Scores(ratio(score, information), ratio(np.ones_like(score), information))

    return scaled(type2_d), scaled(meta_d)


def _efficiency(tables: Tables, shuffles: _Shuffles, curve: list[Floats], group: Codes) -> Floats:
    """Find the meta-d′ / d′, from 0 to 1, that fits the rest of each subject's group.

    The shrinkage grows with the effect, so it must be taken near the true one. A subject's own
    ratings would bias their score, and are used only if there is nobody else.
    `curve` has each table's expected excess at `_EFFICIENCIES`.
    """
    usable = np.bincount(tables.subject, minlength=tables.n_subjects) > 0
    has_others = np.bincount(group, usable)[group] > 1

    def pooled(excess: Floats) -> Floats:
        own = tables.total(excess * curve[-1] / shuffles.variance)
        return np.bincount(group, own)[group] - own * has_others

    knots = np.array([pooled(excess) for excess in curve])
    passed = ratio(pooled(shuffles.excess) - knots[:-1], np.diff(knots, axis=0))
    return np.diff(_EFFICIENCIES) @ np.nan_to_num(passed).clip(0, 1)


def _model_log_rates(counts: Codes, meta_d: Floats, criterion: Floats) -> Floats:
    """Give log P(confident) when wrong and when right, for evidence of this sensitivity.

    The criterion for confidence lies where it gives each table's share of confident trials.
    """
    depth = np.array([[-0.5], [0.5]]) * meta_d - criterion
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


class _Shuffles:
    """The distribution of each table's z(hits) − z(false alarms), given the table's totals."""

    excess: Floats
    """The value seen, less its mean over shuffles."""
    variance: Floats

    def __init__(self, counts: Codes) -> None:
        wrong, right = counts.sum(axis=2).T
        confident = counts[..., 1].sum(axis=1)
        # Every table with the same totals, laid end to end: about half the trials at most.
        fewest = np.maximum(confident - wrong, 0)
        sizes = np.minimum(confident, right) - fewest + 1
        self._starts, self._table = np.cumsum(sizes) - sizes, np.arange(len(sizes)).repeat(sizes)
        self._hits = hits = np.arange(sizes.sum()) + (fewest - self._starts)[self._table]
        alarms = confident[self._table] - hits
        wrong, right = wrong[self._table], right[self._table]
        self._log_ways = -gammaln(np.array([hits, alarms, right - hits, wrong - alarms]) + 1).sum(0)
        contrast = ndtri((hits + 0.5) / (right + 1)) - ndtri((alarms + 0.5) / (wrong + 1))
        self._excesses = contrast - self._mean(contrast, self._log_ways)[self._table]
        self.excess = self._excesses[self._starts + counts[:, 1, 1] - fewest]
        self.variance = self._mean(self._excesses**2, self._log_ways)

    def expected_excess(self, log_odds_ratio: Floats) -> Floats:
        """Give the mean excess if confidence does go with accuracy, by this much."""
        return self._mean(self._excesses, self._log_ways + self._hits * log_odds_ratio[self._table])

    def _mean(self, values: Floats, log_weights: Floats) -> Floats:
        starts = self._starts
        weights = np.exp(log_weights - np.maximum.reduceat(log_weights, starts)[self._table])
        return np.add.reduceat(weights * values, starts) / np.add.reduceat(weights, starts)
