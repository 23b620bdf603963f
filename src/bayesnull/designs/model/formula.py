"""What a fit's formula reads, and the design rows that it gives, under patsy or formulaic."""

import ast
import re
from collections.abc import Collection, Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
lazy from patsy import build_design_matrices

from bayesnull._util.frames import as_pandas
from bayesnull.errors import BayesNullError


class Term(NamedTuple):
    """One expression of a formula, such as `C(dose)` or `np.log(age)`."""

    code: str
    columns: list[Hashable]
    categories: int | None
    """How many levels it has; None if it is numerical."""


def formula_spec(fit: Any) -> Any:
    """Get the fit's patsy DesignInfo or formulaic ModelSpec."""
    data = fit.model.data
    spec = getattr(data, "model_spec", None)
    if spec is None or getattr(data, "frame", None) is None:
        raise BayesNullError(
            "This fit has no formula and data from which to find its factors. Fit it with "
            "statsmodels.formula.api, as in smf.ols('y ~ group', data).fit()."
        )
    return spec


def formula_terms(spec: Any, columns: Collection[Hashable]) -> list[Term]:
    """List the expressions on the formula's right-hand side."""
    if hasattr(spec, "factor_infos"):
        levels = {factor.name(): info.categories for factor, info in spec.factor_infos.items()}
    else:
        levels = {factor.expr: None for factor in spec.factors}
        levels |= {factor.expr: state.levels for factor, state in spec.factor_contrasts.items()}
    return [
        Term(code, _columns_in(code, columns), None if found is None else len(found))
        for code, found in levels.items()
    ]


class Product(NamedTuple):
    """One term of a formula, such as `C(dose):age`, and its columns in the design."""

    parts: list[Term]
    names: list[str]


def formula_products(spec: Any, columns: Collection[Hashable]) -> list[Product]:
    """List the formula's terms, without the intercept."""
    by_code = {term.code: term for term in formula_terms(spec, columns)}
    products = []
    for term, place in spec.term_slices.items():
        codes = [f.name() if hasattr(spec, "factor_infos") else f.expr for f in term.factors]
        if parts := [by_code[code] for code in codes if code in by_code and code != "1"]:
            products.append(Product(parts, list(spec.column_names[place])))
    return products


def _columns_in(code: str, columns: Collection[Hashable]) -> list[Hashable]:
    if code in columns:
        return [code]
    quoted = re.sub(r"`([^`]*)`", lambda match: f"Q({match[1]!r})", code)
    nodes = list(ast.walk(ast.parse(quoted.strip(), mode="eval")))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    functions = [call.func for call in calls]
    names: list[Any] = [n.id for n in nodes if isinstance(n, ast.Name) and n not in functions]
    for call in calls:
        if isinstance(call.func, ast.Name) and call.func.id == "Q":
            names += [arg.value for arg in call.args if isinstance(arg, ast.Constant)]
    return [name for name in dict.fromkeys(names) if name in columns]


def design_rows(spec: Any, frame: pd.DataFrame) -> pd.DataFrame:
    """Apply the formula to new rows, with the coding and transforms that the fit learned."""
    try:
        with np.errstate(all="ignore"):
            if not hasattr(spec, "factor_infos"):
                return pd.DataFrame(
                    spec.get_model_matrix(frame, na_action="raise", output="pandas")
                )
            return build_design_matrices([spec], frame, NA_action="raise", return_type="dataframe")[
                0
            ]
    except Exception as error:  # The formula may call any function, which may raise anything.
        raise BayesNullError(
            f"The formula cannot be applied to the cells of the design: {error}\n"
            "Check any covariate values in weights. Make each predictor that the formula "
            "computes or takes from outside the data a column of its own, and refit."
        ) from error


def given_rows(fit: Any) -> pd.DataFrame:
    """Get the frame that the formula was given."""
    return pd.DataFrame(as_pandas(fit.model.data.frame))


def fitted_rows(fit: Any) -> pd.DataFrame:
    """Get the rows of the caller's frame that the model used, in its order."""
    data, used = fit.model.data, len(fit.model.exog)
    frame = given_rows(fit)
    if len(frame) == used:
        return frame
    if frame.index.is_unique and data.row_labels is not None:
        positions = frame.index.get_indexer(data.row_labels)
    else:
        positions = np.setdiff1d(np.arange(len(frame)), getattr(data, "missing_row_idx", []))
    if len(positions) != used or (positions < 0).any():
        raise BayesNullError(
            "The rows that the model used cannot be found in its data. Drop incomplete rows, "
            "call .reset_index(drop=True), and refit."
        )
    return frame.take(positions)
