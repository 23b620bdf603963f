"""Priors as exact text, such as ``Truncated(Normal(0, 3), [-2.5], inf)``.

A call lists every field in order. A number in brackets is one row's value of a parameter that
varies by row. The text is parsed, and never run.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import groupby
from operator import add
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats, Values
from bayesnull.errors import BayesNullError
from bayesnull.priors.base import FAMILIES, Prior, stored_name

_PER_ROW = re.compile(r"(?<=\[)[^][]*(?=\])")
_LONGEST = 2000


def exact_number(values: Values) -> Any:
    """Write a number, or each of an array's, so that it reads back bit for bit."""
    if not np.ndim(values):
        return repr(float(values)).removesuffix(".0")
    codes, distinct = pd.factorize(np.asarray(values), use_na_sentinel=False)
    return np.array([repr(v).removesuffix(".0") for v in distinct.tolist()], dtype=object)[codes]


def exact_text(prior: Prior, before: str, after: str) -> Any:
    """Write a prior whose parameters are numbers: one text, or an array with one per row."""
    return joined([before, *_pieces(prior), after])


def joined(pieces: Iterable[Any]) -> Any:
    """Join texts and arrays of texts, in as few passes over the rows as can be."""
    runs = groupby(pieces, key=lambda piece: isinstance(piece, str))
    return reduce(add, (*(["".join(run)] if is_text else run) for is_text, run in runs))


def _pieces(prior: Prior) -> Iterator[Any]:
    yield f"{stored_name(type(prior))}("
    for at, value in enumerate(vars(prior).values()):
        yield ", " if at else ""
        if isinstance(value, Prior):
            yield from _pieces(value)
        elif value is None or isinstance(value, str):
            yield repr(value)
        else:
            yield from ("[", exact_number(value), "]") if np.ndim(value) else [exact_number(value)]
    yield ")"


def read_priors(texts: Sequence[str | None], codes: Codes) -> Iterator[tuple[Prior, Codes]]:
    """Give each prior and its rows. Row i has the text at `codes[i]`, or none if that is None."""
    outlines = [text and _PER_ROW.sub("", text) for text in texts]
    outline_of, distinct = pd.factorize(np.array(outlines, dtype=object))
    outline_of = outline_of[codes]
    # Rows without a prior sort first, and are passed over.
    ends = np.cumsum(np.bincount(outline_of + 1, minlength=len(distinct) + 1))
    groups = np.split(np.argsort(outline_of, kind="stable"), ends[:-1])[1:]
    for outline, rows in zip(distinct, groups, strict=True):
        if len(outline) > _LONGEST:
            raise ValueError(f"its prior is {len(outline):,} characters long")
        used, place = np.unique(codes[rows], return_inverse=True)
        numbers = [list(map(float, _PER_ROW.findall(texts[at] or ""))) for at in used.tolist()]
        prior = _built(ast.parse(outline, mode="eval").body, iter(np.array(numbers)[place].T))
        if not isinstance(prior, Prior):
            raise ValueError(f"{outline!r} is not a prior")
        yield prior, rows


def _built(node: ast.expr, per_row: Iterator[Floats]) -> Any:
    match node:
        case ast.Call(func=function, args=arguments, keywords=[]):
            if (name := ast.unparse(function)) in FAMILIES:
                prior = FAMILIES[name](*[_built(each, per_row) for each in arguments])
                if any(isinstance(value, str) for value in prior.parameters()):
                    raise ValueError("its prior has text in place of a number")
                return prior
            if name.startswith("custom."):
                raise BayesNullError(
                    f"its prior is of your own class {name.removeprefix('custom.')}, which must be "
                    "defined or imported first"
                )
            raise ValueError(f"there is no prior called {name!r}")
        case ast.List(elts=[]):
            return next(per_row)
        case ast.Constant(value=None | str() as option):
            return option
    return float(ast.unparse(node))
