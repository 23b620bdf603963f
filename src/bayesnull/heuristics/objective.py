"""How well people would classify if their knowledge were conscious."""

from typing import Any

import numpy as np

from bayesnull._util.checks import as_number, refuse
from bayesnull.heuristics.inputs import above_chance, forbid, nonzero, positive, read
from bayesnull.heuristics.lines import line_at, read_pairs
from bayesnull.heuristics.sizes import PeakedShape, expected_effect, maximum
from bayesnull.priors import Normal, Prior
from bayesnull.priors.parameters import Parameter


def items_learned(
    learned: Parameter, total: Parameter, chance: float = 0.5, perfect: float = 1.0
) -> Prior:
    """Bound accuracy by the share of items that another measure shows were learned (Dienes 2015).

    Use it when learning shows item by item, as in reaction times, and the test covers the same
    items. Do not use it if the test could tap knowledge that the other measure misses.

    Parameters
    ----------
    learned, total : float, array or Series
        The items learned, and all items.
    chance, perfect : float
        Accuracy from guessing and from full knowledge. For percentages give 50 and 100.

    Returns
    -------
    Prior
        Uniform from 0 to the best accuracy minus chance.

    Examples
    --------
    Five of twelve items allow 70.8% correct.

    >>> import bayesnull as bn
    >>> bn.heuristics.items_learned(5, 12, chance=50, perfect=100).notation
    'U[0, 20.83]'
    """
    learned, total = read(learned=learned, total=total)
    positive(learned, "learned")
    forbid(learned > total, learned, "learned must be at most total", "Check their order.")
    room = above_chance(as_number(perfect, "perfect"), chance, "perfect")
    refuse(room <= 0, chance, "chance must be below perfect", "For percentages, pass perfect=100.")
    return maximum(learned / total * room)


def proportional(
    priming: Parameter,
    conscious_priming: Parameter,
    conscious_effect: Parameter,
    shape: PeakedShape = "half-normal",
) -> Prior:
    """Scale a conscious condition's effect by the ratio of the two primings (Dienes 2015).

    Use it when only means are known for the conscious condition, or `priming` lies outside its
    data. Do not use it if the two measures would not reach zero together. The two primings must
    have the same sign.

    Parameters
    ----------
    priming, conscious_priming : float, array or Series
        Priming in the condition under test, and where perception is conscious.
    conscious_effect : float, array or Series
        Classification above chance where perception is conscious.
    shape : {"half-normal", "normal"}
        As in `expected_effect`.

    Returns
    -------
    Prior

    Examples
    --------
    >>> import bayesnull as bn
    >>> bn.heuristics.proportional(20, 40, 20)
    HalfNormal(10)
    """
    priming, conscious_priming, conscious_effect = read(
        priming=priming, conscious_priming=conscious_priming, conscious_effect=conscious_effect
    )
    ratio = priming / nonzero(conscious_priming, "conscious_priming")
    return expected_effect(positive(ratio, "priming / conscious_priming") * conscious_effect, shape)


def regression_prediction(
    priming: float, conscious_priming: Any, conscious_effect: Any, null: float = 0
) -> Prior:
    """Predict the effect from a regression in the conscious condition (Dienes 2015, footnote 6).

    Use it when `priming` lies among the conscious data. Outside them the line is an
    extrapolation, and `proportional` is safer.

    Parameters
    ----------
    priming : float
        Priming in the condition under test.
    conscious_priming, conscious_effect : array or Series
        Priming and classification of each participant where perception is conscious.
    null : float
        Chance level, unless `conscious_effect` already has it subtracted.

    Returns
    -------
    Prior
        Normal, with the prediction as its mean and the SE of prediction as its SD.

    Examples
    --------
    >>> import bayesnull as bn
    >>> priming, correct = [10, 20, 30, 40, 50], [56, 59, 67, 69, 76]
    >>> bn.heuristics.regression_prediction(20, priming, correct, null=50).notation
    'N(10.4, 1.766)'
    """
    x, y = read_pairs(conscious_priming=conscious_priming, conscious_effect=conscious_effect)
    fitted, se, residual_sd = line_at(as_number(priming, "priming"), x, y)
    spread = positive(np.hypot(se, residual_sd), "The SE of prediction")
    return Normal(fitted - as_number(null, "null"), spread)
