"""Satterthwaite's df for a linear mixed model.

The df of a contrast with variance v are 2v² / var(v), where var(v) comes by the delta method from
the information about the variance parameters. The covariance V of the data is linear in those, with
derivatives Vₖ. The first is taken to be V itself, a change of scale, in place of the residual
variance. Then, with W = V⁻¹, all else follows from each group's small matrices Z′WZ and Z′WX.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
lazy from scipy import sparse

from bayesnull._util.arrays import Codes, Floats
from bayesnull.adapters.statsmodels.degrees.base import Joint, orthonormal

# The squared distance, in SEs, from a fit to the peak that it would reach if no bound stopped it.
_AT_PEAK = 1e-2
_NEGLIGIBLE = 1e-9


class Satterthwaite:
    """The df of a MixedLM's fixed effects."""

    rule = "Satterthwaite"

    def __init__(self, fit: Any):
        model = fit.model
        basis, to_basis = orthonormal(model.exog)
        residuals = (model.endog - model.exog @ np.asarray(fit.fe_params)) / np.sqrt(fit.scale)
        first, second, traces = _moments(fit, np.column_stack([basis, residuals]))
        # Whitening the fixed effects makes their covariance the identity.
        whiten = np.linalg.inv(np.linalg.cholesky(first[0, :-1, :-1])).T
        self.whitened = to_basis @ whiten
        """Takes contrasts to rows whose inner products are their covariances, up to scale."""
        self._slopes = whiten.T @ first[:, :-1, :-1] @ whiten
        lost = np.einsum("klab,ab->kl", second[..., :-1, :-1], whiten @ whiten.T)
        restricted = (traces - 2 * lost + np.einsum("kab,lab->kl", self._slopes, self._slopes)) / 2
        expected = restricted if fit.reml else traces / 2
        shifts = first[:, -1, :-1] @ whiten
        observed = second[..., -1, -1] - shifts @ shifts.T - expected
        score = first[:, -1, -1] / 2 - expected[0]
        self._spread = _spread(observed, expected, score, np.diag(traces))

    def each(self, contrasts: Floats) -> Floats:
        """See `Degrees`."""
        return self._df(contrasts @ self.whitened)

    def joint(self, hypothesis: Floats) -> Joint:
        """Match the mean of F to that of its independent t² terms, as lmerTest does."""
        df = self._df(np.linalg.svd(hypothesis @ self.whitened, full_matrices=False).Vh)
        if df.min() <= 2:
            return Joint(float(min(df.max(), 2)))
        return Joint(float(2 + len(df) / np.sum(1 / (df - 2))))

    def _df(self, rows: Floats) -> Floats:
        gradient = np.array([np.sum(rows @ slope * rows, axis=1) for slope in self._slopes])
        with np.errstate(invalid="ignore"):
            df: Floats = 2 * gradient[0] ** 2 / np.sum(gradient * (self._spread @ gradient), axis=0)
        return df


def _spread(observed: Floats, expected: Floats, score: Floats, sizes: Floats) -> Floats:
    """Give the covariance of the variance parameters, in the directions that the data determine.

    At a peak it comes from the observed information, as in lmerTest. A variance that stopped at
    zero is at no peak. lmerTest takes it as known, and so gives a few groups the df of all their
    rows just when their SE is too small. The expected information keeps it uncertain.
    """
    units = np.where(sizes > 0, sizes, 1) ** -0.5
    strengths, axes = np.linalg.eigh(expected * np.outer(units, units))
    kept = strengths > _NEGLIGIBLE
    root: Floats = units[:, None] * axes[:, kept] / np.sqrt(strengths[kept])
    curvature = root.T @ observed @ root
    if np.sum((score @ root) ** 2) < _AT_PEAK and np.linalg.eigvalsh(curvature)[0] > 0:
        return root @ np.linalg.solve(curvature, root.T)
    return root @ root.T


def _moments(fit: Any, columns: Floats) -> tuple[Floats, Floats, Floats]:
    """Give A′WVₖWA, A′WVₖWVₗWA and tr(WVₖWVₗ), for columns A, in units of the residual variance."""
    model, width = fit.model, columns.shape[1]
    count = 1 + len(_derivatives(fit, (1,) * model.k_vc))
    first, second = np.zeros((count, width, width)), np.zeros((count, count, width, width))
    traces = np.zeros((count, count))
    first[0], traces[0, 0] = columns.T @ columns, len(columns)
    for widths, products in _cross_products(model, columns):
        size = products.shape[1]
        random = np.diag(np.r_[np.zeros(model.k_re), np.repeat(np.asarray(fit.vcomp), widths)])
        random[: model.k_re, : model.k_re] = np.asarray(fit.cov_re)
        random /= fit.scale
        solved = np.linalg.solve(np.eye(size) + products[..., :size] @ random, products)
        zwz, zwa = solved[..., :size], solved[..., size:]
        first[0] -= _summed(products[..., size:], random @ zwa)
        derivatives = list(enumerate(_derivatives(fit, widths), start=1))
        for k, (left, right) in derivatives:
            first[k] += _summed(zwa[:, left], zwa[:, right])
            traces[0, k] += zwz[:, left, right].sum()
        for (k, (left, right)), (m, (near, far)) in product(derivatives, repeat=2):
            middle = zwz[:, right[:, None], near]
            second[k, m] += _summed(zwa[:, left], middle @ zwa[:, far])
            outer = zwz[:, left[:, None], far]
            trace = (middle * outer).sum()
            traces[k, m] += trace
    second[0], second[:, 0], traces[:, 0] = first, first, traces[0]
    return first, second, traces


def _summed(left: Floats, right: Floats) -> Floats:
    return np.tensordot(left, right, ((0, 1), (0, 1)))


def _derivatives(fit: Any, widths: tuple[int, ...]) -> list[tuple[Codes, Codes]]:
    """Give the cells of the random effects' covariance that each free parameter fills."""
    count, free = fit.model.k_re, fit.freepat
    cells = [
        np.unique([row, column])
        for row, column in zip(*np.tril_indices(count), strict=True)
        if free is None or free.cov_re[row, column]
    ]
    ends = count + np.cumsum(widths, dtype=np.intp)
    blocks = [
        np.arange(end - width, end)
        for number, (end, width) in enumerate(zip(ends, widths, strict=True))
        if free is None or free.vcomp[number]
    ]
    return [(cell, cell[::-1]) for cell in cells] + [(block, block) for block in blocks]


def _cross_products(model: Any, columns: Floats) -> Iterator[tuple[tuple[int, ...], Floats]]:
    """Stack Z′[Z A] for the groups whose variance components have the same numbers of levels."""
    stacks = defaultdict(list)
    for number, label in enumerate(model.group_labels):
        components = [matrices[number] for matrices in model.exog_vc.mats]
        parts = [model.exog_re_li[number], *components] if model.k_re else components
        own = columns[model.row_indices[label]]
        if any(map(sparse.issparse, components)):
            random = sparse.hstack([sparse.csr_array(part) for part in parts])
            square = (random.T @ random).toarray()
        else:
            random = np.hstack(parts)
            square = random.T @ random
        stacks[tuple(part.shape[1] for part in components)].append(
            np.hstack([square, random.T @ own])
        )
    return ((widths, np.array(stack)) for widths, stack in stacks.items())
