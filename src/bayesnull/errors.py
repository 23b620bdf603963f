"""The package's one error and one warning."""

import os
import warnings
from pathlib import Path


class BayesNullError(ValueError):
    """Input that cannot give a trustworthy Bayes factor. The message names the fix.

    Examples
    --------
    >>> import bayesnull as bn
    >>> try:
    ...     bn.HalfNormal(0)
    ... except bn.BayesNullError as error:
    ...     print(error)
    scale must be finite and not zero, but is 0. Give the expected effect, with its predicted sign.
    """


class BayesNullWarning(UserWarning):
    """Part of the input has no result, such as an aliased coefficient.

    Examples
    --------
    >>> import warnings
    >>> import bayesnull as bn
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", bn.BayesNullWarning)
    """


def warn(message: str) -> None:
    """Issue a `BayesNullWarning` at the user's own line."""
    warnings.warn(
        message, BayesNullWarning, skip_file_prefixes=(f"{Path(__file__).parent}{os.sep}",)
    )
