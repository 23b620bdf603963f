"""What every prior can do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self, dataclass_transform

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats, Values, magnitude
from bayesnull._util.checks import Labels, aligned
from bayesnull.errors import BayesNullError
from bayesnull.priors.form import Form
from bayesnull.priors.parameters import Parameter, as_text, expression, frozen
lazy from bayesnull.priors.cuts import Outside, Truncated

type Quantity = Literal["effect", "d", "proportion", "correlation"]

FAMILIES: dict[str, type[Prior]] = {}
"""Every prior class, by the name that it is stored under."""


@dataclass_transform(frozen_default=True, eq_default=False)
class Prior:
    """A model of H1: how plausible each size of effect is, if the theory is true.

    A family is a subclass that lists its parameters and defines `form` and `log_kernel`.

    Examples
    --------
    >>> import bayesnull as bn
    >>> class Laplace(bn.Prior):
    ...     location: float
    ...     scale: float
    ...
    ...     def form(self):
    ...         return bn.Form(Laplace, self.location, self.scale)
    ...
    ...     @staticmethod
    ...     def log_kernel(u):
    ...         return -abs(u)
    >>> round(bn.bayes_factor(2, 1, prior=Laplace(0, 1)).bf10, 3)
    1.891
    """

    _options: ClassVar[tuple[str, ...]] = ()
    """Fields that are not numbers."""
    _optional: ClassVar[tuple[str, ...]] = ()
    """Fields that may be None."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)
        FAMILIES[stored_name(cls)] = cls

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if self._is_parameter(name, value):
                vars(self)[name] = frozen(value, name)
        if self.is_fixed():
            self.check(None)
            return
        values = list(self.parameters())
        if any(isinstance(value, str) for value in values):
            return  # Checked once a table supplies the column.
        labels = next((value.index for value in values if isinstance(value, pd.Series)), None)
        if labels is None:
            self._check_all(None)
        else:
            self.bound(lambda value: on_index(value, labels), labels)

    def form(self) -> Form:
        """Describe the density to the engine."""
        raise NotImplementedError

    def check(self, labels: Labels) -> None:
        """Refuse parameters that make no distribution."""

    @staticmethod
    def log_kernel(u: Values, /, *args: Any, **kwargs: Any) -> Values:
        """Give the log density, up to a constant, at u = (effect − location) / scale."""
        raise NotImplementedError

    @staticmethod
    def log_mass(lower: Values, upper: Values, /, *args: Any, **kwargs: Any) -> Values:
        """Give the log of the kernel's integral, or NaN to have the engine integrate it."""
        return np.nan

    @staticmethod
    def bulk(*args: Any, **kwargs: Any) -> tuple[Values, Values]:
        """Give the kernel's centre and spread in u. A flat kernel has an infinite spread."""
        return 0.0, 1.0

    @staticmethod
    def stretch(form: Form, factor: Values) -> Form:
        """Multiply the size by `factor`."""
        return form.times(factor)

    @property
    def size(self) -> Any:
        """How large an effect H1 predicts: what robustness regions are stated in."""
        form = self.form()
        return np.where(form.location == 0, form.scale, magnitude(form.location))[()]

    @property
    def quantity(self) -> Quantity:
        """What it is on: the raw "effect", Cohen's "d", a "proportion" or a "correlation"."""
        return "effect"

    @property
    def standardized(self) -> bool:
        """Whether the prior is on Cohen's d, not on the raw effect."""
        return self.quantity == "d"

    @property
    def notation(self) -> Any:
        """The prior as papers write it, such as ``H(0, 5)``; an array if it varies by row."""
        return self._written(f"{type(self).__name__}(", *vars(self).values())

    def truncate(self, lower: Parameter = -np.inf, upper: Parameter = np.inf) -> Prior:
        """Cut the prior to a range, and renormalise it.

        Parameters
        ----------
        lower, upper : float, array, Series or column name
            The limits, on the prior's own scale.

        Returns
        -------
        Prior

        Examples
        --------
        >>> import bayesnull as bn
        >>> bn.StudentT(0.35, 0.1, 3).truncate(lower=0).notation
        't(0.35, 0.1, 3) on [0, inf]'
        """
        return Truncated(self, lower, upper)

    def outside(self, lower: Parameter, upper: Parameter) -> Prior:
        """Leave out an interval, such as effects too small to matter, and renormalise.

        Parameters
        ----------
        lower, upper : float, array, Series or column name
            The interval, on the prior's own scale.

        Returns
        -------
        Prior

        Examples
        --------
        >>> import bayesnull as bn
        >>> parent = bn.Normal(0, 3)
        >>> large, small = parent.outside(-1, 1), parent.truncate(-1, 1)
        >>> round(bn.bayes_factor(2.5, 1, prior=large, against=small).bf10, 5)
        3.42584
        """
        return Outside(self, lower, upper)

    def parameters(self) -> Iterator[Parameter]:
        """List every parameter, those of wrapped priors too."""
        for name, value in vars(self).items():
            if isinstance(value, Prior):
                yield from value.parameters()
            elif self._is_parameter(name, value):
                yield value

    def is_fixed(self) -> bool:
        """Say whether every parameter is one number."""
        for name, value in vars(self).items():
            if type(value) is float:
                continue
            if not (
                value.is_fixed()
                if isinstance(value, Prior)
                else isinstance(value, float) or not self._is_parameter(name, value)
            ):
                return False
        return True

    def mapped(self, change: Callable[[Parameter], Parameter]) -> Self:
        """Apply `change` to each parameter that is not a constant, without checks."""
        copy = object.__new__(type(self))
        for name, value in vars(self).items():
            if isinstance(value, Prior):
                value = value.mapped(change)
            elif self._is_parameter(name, value) and not isinstance(value, float):
                value = change(value)
            vars(copy)[name] = value
        return copy

    def bound(self, resolve: Callable[[Parameter], Values], labels: Labels) -> Self:
        """Replace Series and column names by the arrays that `resolve` gives, and check them."""
        if self.is_fixed():
            return self
        prior = self.mapped(resolve)
        prior._check_all(labels)
        return prior

    def _is_parameter(self, name: str, value: object) -> bool:
        return name not in self._options and not (value is None and name in self._optional)

    def _check_all(self, labels: Labels) -> None:
        shapes = {value.shape for value in self.parameters() if isinstance(value, np.ndarray)}
        if len(shapes) > 1:
            common_shape(shapes, f"The parameters of {type(self).__name__}")
        for value in vars(self).values():
            if isinstance(value, Prior):
                value._check_all(labels)
        self.check(labels)

    @staticmethod
    def _written(opening: Any, first: Parameter, *rest: Parameter, closing: str = ")") -> Any:
        text = opening + as_text(first)
        for value in rest:
            text = text + ", " + as_text(value)
        return text + closing

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(expression, vars(self).values()))})"

    def __eq__(self, other: object) -> bool:
        return (
            type(other) is type(self)
            and repr(other) == repr(self)
            and all(
                isinstance(mine, str) or np.array_equal(mine, theirs, equal_nan=True)
                for mine, theirs in zip(self.parameters(), other.parameters(), strict=True)
            )
        )

    def __hash__(self) -> int:
        return hash(repr(self))


def stored_name(family: type[Prior]) -> str:
    """Name a prior class so that a user's own never passes for one of ours."""
    is_ours = family.__module__.startswith("bayesnull.")
    return family.__name__ if is_ours else f"custom.{family.__name__}"


def on_index(value: Parameter, index: Labels) -> Floats:
    """Turn a prior's parameter into an array, aligning a Series on `index`."""
    if isinstance(value, str):
        raise BayesNullError(
            f"The prior names a column, {value!r}, but there is no table. "
            "Use frame.bayesnull.attach(prior), or give the prior numbers."
        )
    if isinstance(value, pd.Series) and index is not None:
        value = aligned(value, index, "A parameter of the prior")
    return np.asarray(value)


def common_shape(shapes: set[tuple[int, ...]], subject: str) -> tuple[int, ...]:
    """Broadcast shapes, or say that they do not fit."""
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        found = " and ".join(" × ".join(map(str, shape)) for shape in sorted(shapes - {()}))
        raise BayesNullError(
            f"{subject} differ in length: {found}. Give one value, or one per row."
        ) from None


def check_prior(prior: object, name: str = "prior") -> None:
    """Refuse what is not a prior."""
    if not isinstance(prior, Prior):
        raise BayesNullError(
            f"{name} must be a model of the effect, such as bn.HalfNormal(5), not {prior!r}. "
            "There is no default in raw units: state what the theory predicts."
        )
