"""Bayes factors that tell evidence for no effect from no evidence at all."""

import lazy_loader

from bayesnull import accessor  # noqa: F401 (registers df.bayesnull)

# The public names are listed in __init__.pyi. Each loads on first use, which keeps import quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
