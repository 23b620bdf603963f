"""Rules that turn what a theory predicts into a prior.

Every effect here is a distance from the null, in the units of the estimate under test, and its
sign is the predicted direction. An accuracy is given as observed, beside its chance level.
Numbers, arrays and Series all work. A rule may draw on other aspects of the same data, but never
on the very mean that is being tested.
"""

from bayesnull.heuristics.conscious import (
    confidence_intercept,
    confidence_slope,
    confident_accuracy,
    items_learned,
    proportional,
    regression_prediction,
    type1_d,
)
from bayesnull.heuristics.sizes import (
    basic_effect,
    expected_effect,
    maximum,
    ratio_of_means,
    ratio_of_scales,
    replication,
    room_to_move,
    total_effect,
    upper_limit,
)

__all__ = [
    "basic_effect",
    "confidence_intercept",
    "confidence_slope",
    "confident_accuracy",
    "expected_effect",
    "items_learned",
    "maximum",
    "proportional",
    "ratio_of_means",
    "ratio_of_scales",
    "regression_prediction",
    "replication",
    "room_to_move",
    "total_effect",
    "type1_d",
    "upper_limit",
]
