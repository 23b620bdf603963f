"""Stand in for a smooth function that is slow to evaluate, wherever it is asked for often."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from numpy.polynomial import Chebyshev

from bayesnull._util.arrays import Floats

_DEGREE = 23
_MOST_HALVINGS = 6


class Tabulated:
    """A function that turns into Chebyshev series, panel by panel, to within rounding error.

    Panels are `scale` wide near `centre`, and widen away from it. One is fitted once it has been
    asked for more points than a fit takes, so the cost is at most a few times the direct one.
    """

    def __init__(self, function: Callable[[Floats], Floats], centre: float, scale: float) -> None:
        self._function, self._centre, self._scale = function, centre, scale
        self._asked: Counter[tuple[float, float]] = Counter()
        self._series: dict[tuple[float, float], Chebyshev | None] = {}

    def __call__(self, x: Floats) -> Floats:
        """Evaluate at the points of a flat array."""
        values = self._look_up(np.arcsinh((x - self._centre) / self._scale) + 0.5, 1.0)
        left = np.isnan(values)
        values[left] = self._function(x[left])
        return values

    def _look_up(self, u: Floats, width: float) -> Floats:
        """Give NaN where there is no series."""
        values, starts = np.full(len(u), np.nan), np.floor(u / width) * width
        for start in np.unique(starts[np.isfinite(starts)]):
            inside, panel = starts == start, (start, start + width)
            self._asked[panel] += int(inside.sum())
            if self._asked[panel] <= _DEGREE:
                continue
            if panel not in self._series:
                self._series[panel] = self._fit(panel)
            if (series := self._series[panel]) is not None:
                values[inside] = series(u[inside])
            elif width > 0.5**_MOST_HALVINGS:
                values[inside] = self._look_up(u[inside], width / 2)
        return values

    def _fit(self, panel: tuple[float, float]) -> Chebyshev | None:
        series = Chebyshev.interpolate(
            lambda u: self._function(self._centre + self._scale * np.sinh(u - 0.5)), _DEGREE, panel
        )
        sizes = np.abs(np.asarray(series.coef, dtype=float))
        converged = np.isfinite(sizes).all() and sizes[-4:].max() < 1e-11 + 5e-14 * sizes.max()
        return series if converged else None
