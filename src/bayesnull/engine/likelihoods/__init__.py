"""One small class for each kind of data, and the rule that chooses among them."""

from typing import Literal

from bayesnull._util.arrays import Mask
from bayesnull.engine.likelihoods import joint
from bayesnull.engine.likelihoods.base import Likelihood, Observed
from bayesnull.engine.likelihoods.binomial import BinomialLikelihood
from bayesnull.engine.likelihoods.correlation import CorrelationLikelihood
from bayesnull.engine.likelihoods.noncentral import NoncentralLikelihood
from bayesnull.engine.likelihoods.normal import (
    CorrectedLikelihood,
    GuardedLikelihood,
    MatchedLikelihood,
    NormalLikelihood,
)
from bayesnull.engine.likelihoods.student import PoolingLikelihood, StudentLikelihood
from bayesnull.priors.base import Quantity

type LikelihoodName = Literal["auto", "corrected", "t", "normal"]
LIKELIHOODS = ("auto", "corrected", "t", "normal")
DEFAULT_LIKELIHOOD: LikelihoodName = "auto"

type Purpose = Literal["test", "estimation", "pooling", "random", "product"]

# The larger SE that suits a test of the point null must never widen an interval or weight a study.
# In a product of many Bayes factors, even its slight excess would add up.
_AUTO = frozendict(
    test=GuardedLikelihood,
    estimation=StudentLikelihood,
    pooling=PoolingLikelihood,
    random=CorrectedLikelihood,
    product=MatchedLikelihood,
)

_BY_NAME = frozendict(
    (kind.name, kind)
    for kind in (
        CorrectedLikelihood,
        NormalLikelihood,
        StudentLikelihood,
        BinomialLikelihood,
        CorrelationLikelihood,
    )
)
_BY_QUANTITY = frozendict(d=NoncentralLikelihood, correlation=CorrelationLikelihood)
_JOINT: frozendict[type[Likelihood], type[Likelihood]] = frozendict(
    {
        CorrectedLikelihood: joint.CorrectedJointLikelihood,
        NormalLikelihood: joint.NormalJointLikelihood,
        MatchedLikelihood: joint.MatchedJointLikelihood,
        NoncentralLikelihood: joint.NoncentralJointLikelihood,
    }
)


def likelihood_for(
    name: str, quantity: Quantity, purpose: Purpose = "test", is_joint: bool = False
) -> type[Likelihood]:
    """Give the likelihood that was asked for, unless what the prior is on has its own."""
    signed = _BY_QUANTITY.get(quantity) or (_AUTO[purpose] if name == "auto" else _BY_NAME[name])
    return _JOINT.get(signed, joint.JointLikelihood) if is_joint else signed


def joint_rows(observed: Observed) -> Mask | bool:
    """Mark the rows that test several differences at once."""
    return observed.get("df1", 1.0) > 1
