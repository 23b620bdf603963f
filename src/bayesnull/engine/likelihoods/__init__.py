"""One small class for each kind of data, and the rule that chooses among them."""

from typing import Literal

from bayesnull.engine.likelihoods.base import Likelihood
from bayesnull.engine.likelihoods.binomial import BinomialLikelihood
from bayesnull.engine.likelihoods.noncentral import NoncentralLikelihood
from bayesnull.engine.likelihoods.normal import CorrectedLikelihood, NormalLikelihood
from bayesnull.engine.likelihoods.student import StudentLikelihood
from bayesnull.priors.base import Quantity

type LikelihoodName = Literal["corrected", "t", "normal"]
LIKELIHOODS = ("corrected", "t", "normal")
DEFAULT_LIKELIHOOD: LikelihoodName = "corrected"

_BY_NAME = frozendict(
    (kind.name, kind)
    for kind in (CorrectedLikelihood, NormalLikelihood, StudentLikelihood, BinomialLikelihood)
)
_BY_QUANTITY = frozendict(d=NoncentralLikelihood)


def likelihood_for(name: str, quantity: Quantity) -> type[Likelihood]:
    """Give the likelihood that was asked for, unless what the prior is on has its own."""
    return _BY_QUANTITY.get(quantity) or _BY_NAME[name]
