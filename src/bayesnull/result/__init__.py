"""`BayesFactor`, and the functions that make one."""

from bayesnull.result.bayes_factor import BayesFactor
from bayesnull.result.evidence import Evidence
from bayesnull.result.prevalence import Prevalence

__all__ = ["BayesFactor", "Evidence", "Prevalence"]
