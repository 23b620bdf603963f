"""Bell and McCaffrey's (2002) df for a sandwich covariance.

The bias-reduced variance of a contrast is a quadratic form in the errors. Its df are those of the
χ² with the same mean and variance, if the working model holds. For several contrasts the χ²
becomes a Wishart, which is the approximate Hotelling test of Pustejovsky and Tipton (2018).
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats
from bayesnull.adapters.statsmodels.degrees.base import Joint, orthonormal

# Where leverage is this close to 1, the residual is zero whatever the error.
_FITTED_EXACTLY = 1e-9
# A sandwich omits the variance that lies there. Past this share, B would overstate the evidence.
_MOST_UNSEEN = 0.25
# Multiplications to spend on the covariances between clusters. Beyond it they are bounded.
_MOST_WORK = 2e10


class BellMcCaffrey:
    """The df of a whitened design whose rows are clustered in one or more ways.

    A way of None gives each row its own cluster. With several ways, the fewest df count.
    """

    rule = "Bell and McCaffrey"

    def __init__(self, design: Floats, ways: Sequence[Codes | None], *, is_sandwich: bool = True):
        basis, self._to_basis = orthonormal(design)
        most_unseen = _MOST_UNSEEN if is_sandwich else 1 - _FITTED_EXACTLY
        self._ways = [_Clusters(basis, codes, most_unseen) for codes in ways]

    def each(self, contrasts: Floats) -> Floats:
        """See `Degrees`."""
        return np.array([self._wishart_df(row[None]) for row in contrasts])

    def joint(self, hypothesis: Floats) -> Joint:
        """See `Degrees`. With too few clusters for so many constraints, the df are NaN."""
        wishart = self._wishart_df(hypothesis)
        df = wishart - len(hypothesis) + 1
        return Joint(df, df / wishart) if df > 0 else Joint(np.nan, np.nan)

    def _wishart_df(self, rows: Floats) -> float:
        # The design may end in a constant that the model absorbs.
        directions = (rows @ self._to_basis[: rows.shape[1]]).T
        if not directions.any():
            return np.nan
        directions = np.linalg.qr(directions).Q
        return float(np.min([way.wishart_df(directions) for way in self._ways]))


class _Clusters:
    """An orthonormal design, rotated so that each cluster's block of the hat matrix is diagonal."""

    def __init__(self, basis: Floats, codes: Codes | None, most_unseen: float):
        self.rows, sizes = (basis, None) if codes is None else _rotated(basis, codes)
        self.starts = None if sizes is None else np.cumsum(sizes) - sizes
        leverage = np.einsum("ij,ij->i", self.rows, self.rows)
        self.unseen = leverage > 1 - _FITTED_EXACTLY
        self.inflation = np.where(self.unseen, 0, np.maximum(1 - leverage, _FITTED_EXACTLY) ** -0.5)
        self.is_heavy = self._totals(1.0 * (self.inflation > 2)) > 0
        self.most_unseen = most_unseen

    def wishart_df(self, directions: Floats) -> float:
        """Match the total variance of the estimated covariance of orthonormal contrasts."""
        rank, count = directions.shape
        influence = self.rows @ directions
        influence[self.unseen] = 0
        seen, axes = np.linalg.eigh(influence.T @ influence)
        if seen[0] < 1 - self.most_unseen:
            return np.nan
        influence = influence @ (axes / np.sqrt(seen))
        adjusted = influence * self.inflation[:, None]
        own = self._outer(influence, influence)
        clusters, width = len(own), rank * count
        if clusters * width * min(clusters, width) * max(rank / count, count) > _MOST_WORK:
            # Residuals vary no more than errors do. The bound is close unless leverage is high.
            variance = _paired(own, self._outer(adjusted, adjusted))
        else:
            variance = _paired(own, own) + self._between(self._outer(adjusted, self.rows))
        return count * (count + 1) / variance

    def _between(self, loadings: Floats) -> float:
        """Sum `_paired` over the covariances of all pairs of different clusters."""
        clusters, count, rank = loadings.shape
        # Summing over all pairs and taking off each cluster's own term loses the digits of those
        # with high leverage. They are few, and are paired directly.
        is_direct = self.is_heavy | (clusters <= count * rank)
        direct, rest = loadings[is_direct], loadings[~is_direct]
        pairs = np.tensordot(direct, direct, (2, 2)).transpose(0, 2, 1, 3)
        pairs = pairs[~np.eye(len(direct), dtype=bool)]
        total = _paired(pairs, pairs)
        if len(rest):
            own = np.einsum("gsa,gta->gst", rest, rest)
            moments = np.tensordot(rest, rest, (0, 0))
            both = moments + 2 * np.tensordot(direct, direct, (0, 0))
            total += np.sum(moments * (both + both.transpose(2, 1, 0, 3))) - _paired(own, own)
        return total

    def _outer(self, left: Floats, right: Floats) -> Floats:
        return self._totals(left[:, :, None] * right[:, None, :])

    def _totals(self, values: Floats) -> Floats:
        return values if self.starts is None else np.add.reduceat(values, self.starts)


def _paired(first: Floats, second: Floats) -> float:
    """Sum tr(AB) + tr(A) tr(B) over two stacks of matrices."""
    traces = np.einsum("gss->g", first) @ np.einsum("gss->g", second)
    return float(np.einsum("gst,gts->", first, second) + traces)


def _rotated(basis: Floats, codes: Codes) -> tuple[Floats, Codes]:
    """Give orthogonal rows with each cluster's cross-products, and how many each cluster has."""
    order, sizes = np.argsort(codes, kind="stable"), np.bincount(pd.factorize(codes, sort=True)[0])
    starts, rows, counts = np.cumsum(sizes) - sizes, [], []
    for size in np.unique(sizes):
        blocks = basis[order[starts[sizes == size, None] + np.arange(size)]]
        _, strengths, directions = np.linalg.svd(blocks, full_matrices=False)
        rows.append((strengths[..., None] * directions).reshape(-1, basis.shape[1]))
        counts.append(np.full(len(blocks), strengths.shape[1], dtype=np.intp))
    return np.concatenate(rows), np.concatenate(counts)
